"""Column names."""

import re
import unicodedata
from collections.abc import Iterable

_LONGEST = 40
_SYMBOLS = {"#": "number", "№": "number", "%": "percent"}


def column_name(caption: str) -> str:
    """A caption as a lower-case name in its own script; empty if it has no letter or digit.

    >>> column_name("Price (EUR):"), column_name("Größe"), column_name("#"), column_name("--")
    ('price_eur', 'größe', 'number', '')
    """
    kept = (c if unicodedata.category(c)[0] in "LNM" else " " for c in caption[:200].lower())
    name = "_".join("".join(kept).split())
    if len(name) > _LONGEST:
        name = name[: _LONGEST + 1].rsplit("_", 1)[0]
    # The ending _url is kept for addresses taken from attributes.
    return re.sub("_url$", "_address", name) or _SYMBOLS.get(caption.strip(" :."), "")


def unique(names: Iterable[str]) -> list[str]:
    """The names, with repeats numbered.

    >>> unique(["price", "price", "image_url", "image_url", "price_2"])
    ['price', 'price_3', 'image_url', 'image_2_url', 'price_2']
    """
    names = list(names)
    taken = set(names)
    counts: dict[str, int] = {}
    for place, name in enumerate(names):
        if name in counts:
            stem = name.removesuffix("_url")
            while names[place] in taken:
                counts[name] += 1
                names[place] = f"{stem}_{counts[name]}{name[len(stem) :]}"
            taken.add(names[place])
        else:
            counts[name] = 1
    return names
