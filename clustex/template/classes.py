"""What class names say about an element."""

import re
from functools import lru_cache

# Classes that tell records, or their states, apart rather than fields.
_PASSING = re.compile(
    r"(?:^|[-_])(?:odd|even|first|last|alt|active|selected|current)$|^\D*\d{3,}$|[a-z][-_]\d+[-_]\d",
    re.IGNORECASE,
)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@lru_cache(maxsize=8192)
def lasting_classes(classes: str) -> tuple[str, ...]:
    """
    >>> lasting_classes("row odd post-6032 price")
    ('row', 'price')
    """
    return tuple(name for name in classes.split() if not _PASSING.search(name))


@lru_cache(maxsize=8192)
def class_words(classes: str) -> tuple[str, ...]:
    """
    >>> class_words("card__oldPrice")
    ('card', 'old', 'price')
    """
    return tuple(word.lower() for word in _WORDS.findall(classes))
