"""The templates of sites with one record a page, which share the columns that have one name."""

from msgspec import Struct

from clustex.template.template import Template


class Sites(Struct, forbid_unknown_fields=True):
    columns: list[str]
    templates: list[Template]

    def __repr__(self) -> str:
        if len(self.templates) == 1:
            return repr(self.templates[0])
        more = f" and {len(self.columns) - 12} more" if len(self.columns) > 12 else ""
        names = ", ".join(self.columns[:12])
        return f"One record a page from {len(self.templates)} sites: {names}{more}"
