"""Fields with no markup between them: cutting a text at punctuation, a word or a kind of value."""

import re
from functools import lru_cache
from typing import Literal

from msgspec import Struct

from clustex.template.kinds import CURRENCY, DATE

_NUMBER = r"\d+(?:[.,]\d+)*"
# Where no mark stands between two fields, the space beside one of these may part them.
JUNCTURES = {
    "<after a number>": re.compile(rf"^#?{_NUMBER}[.):%]?( )(?=\D)"),
    "<before a number>": re.compile(rf"(?<=\D)( ){_NUMBER}%?$"),
    "<after a date>": re.compile(rf"{DATE}( )"),
    "<before a date>": re.compile(rf"( ){DATE}"),
    "<before a price>": re.compile(rf"( )(?:{CURRENCY} ?\d|{_NUMBER} ?{CURRENCY})"),
    "<before an address>": re.compile(r"( )(?:https?://|www\.|\S+@\w)"),
    "<after a code>": re.compile(r"^(?:[A-Z]{2,6} )?[A-Za-z]*\d[\w./-]*( )(?=\D)"),
    "<after a sentence>": re.compile(r"(?:[^\W\d]{2}|[\d)])[.?!]( )(?=[^a-z])"),
    "<before a bracket>": re.compile(r"(?<=\S)( ?)[(\[（【]"),
    "<after a bracket>": re.compile(r"[)\]）】]( ?)(?=.)"),
}
# Only an example can say that a field ends where digits touch other text, as in "12kg".
DIGIT_EDGES = {
    "<after digits>": re.compile(rf"(?>{_NUMBER})()(?=\D)"),
    "<before digits>": re.compile(rf"(?<=\D)(){_NUMBER}"),
}
_LEADING = re.compile(r"(?:[\s,;|·•，、：]|[-–—:./)\]]+(?=\s))*")
_TRAILING = re.compile(r"(?:[\s,;:|·•(\[，、：]|\s[-–—/]+)*$")


class Cut(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """The text before or after a `separator`: its first, last or anchored occurrence.

    A text without the separator is kept whole if `or_whole`, and otherwise gives nothing.
    """

    separator: str
    where: Literal["first", "last", "start", "end"]
    keep: Literal["before", "after"]
    or_whole: bool = False

    def __call__(self, text: str) -> str:
        if (span := find(self.separator, self.where, text)) is None:
            return text if self.or_whole else ""
        return trim(text[: span[0]] if self.keep == "before" else text[span[1] :])

    def __str__(self) -> str:
        at = self.separator.strip("<>") if self.separator in JUNCTURES else repr(self.separator)
        return f"{self.keep} the space {at}" if self.separator in JUNCTURES else f"{self.keep} {at}"


def find(separator: str, where: str, text: str) -> tuple[int, int] | None:
    """
    >>> find(", ", "last", "a, b, c"), find("by", "first", "Abbey by Jo"), find("a", "end", "a b")
    ((4, 6), (6, 8), None)
    """
    pattern = JUNCTURES.get(separator) or DIGIT_EDGES.get(separator) or _literal(separator, where)
    match = pattern.search(text)
    if match and where == "last":
        *_, match = pattern.finditer(text)
    return match.span(1) if match else None


@lru_cache(maxsize=1024)
def _literal(separator: str, where: str) -> re.Pattern[str]:
    """A word is matched whole, if its script puts spaces between words."""
    spaced = [c.isalpha() and c < "\u2e80" for c in (separator[:1], separator[-1:])]
    opening = "^" if where == "start" else r"(?<![^\W\d])" if spaced[0] else ""
    closing = "$" if where == "end" else r"(?![^\W\d])" if spaced[1] else ""
    return re.compile(f"{opening}({re.escape(separator)}){closing}")


def trim(text: str) -> str:
    """The text without the punctuation that parted it from its neighbours.

    >>> trim(", Oslo - "), trim("-5"), trim("(2003)")
    ('Oslo', '-5', '(2003)')
    """
    if text[:1].isalnum() and text[-1].isalnum():
        return text
    lead = _LEADING.match(text)
    text = text[lead.end() :] if lead else text
    text = text[:-8] + _TRAILING.sub("", text[-8:])
    for opening, closing in ("()", "[]"):  # a bracket whose partner went to another field
        if text.endswith(closing) and opening not in text and not text[:-1].isalnum():
            text = text[:-1]
    return text
