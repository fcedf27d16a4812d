"""The errors that clustex raises."""


class ClusTexError(Exception):
    """Input that clustex cannot use. The message is one line that names the cause."""


class NoListingError(ClusTexError):
    """The page was read, but nothing on it repeats as records do."""
