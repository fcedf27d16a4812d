"""Your features. score.py gives FEATURES to the thesis's method as `features=`."""

FEATURES = [
    "generic",
    # These two are for a list of courses. Replace them with your own.
    {
        "is_code": r"^[A-Z]\w+[ .]\d+",
        "is_long_text": lambda token: len(token.split()) > 1 and not token.isupper(),
    },
]
