"""What grouping needs to know about a page."""

import os
from dataclasses import dataclass, field
from urllib.parse import urlsplit


@dataclass(slots=True)
class Document:
    title: str
    site: str = ""  # empty if unknown
    table: dict[str, str] = field(default_factory=dict)
    source: str = ""
    # Only the published method reads these two: where a name may stand, and all the page says.
    places: dict[str, str] = field(default_factory=dict)
    text: str = ""
    failure: str = ""  # why the page could not be read


def site_of(source: str) -> str:
    """The host of an address, or the folder of a file.

    >>> site_of("https://www.shop.example/a/b"), site_of("saved/shop/1.html")
    ('shop.example', 'saved/shop')
    """
    if "://" not in source:
        return os.path.dirname(source)
    try:
        return (urlsplit(source).hostname or os.path.dirname(source)).removeprefix("www.")
    except ValueError:
        return ""
