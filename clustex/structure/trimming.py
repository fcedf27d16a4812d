"""The cuts that leave an example's value of a longer text, and suit the other records too."""

import re
from collections.abc import Iterator
from statistics import fmean
from typing import Literal

from clustex.structure.locating import key
from clustex.template.cuts import DIGIT_EDGES, JUNCTURES, Cut
from clustex.template.kinds import has_word, kind, shape

_MOST_REPEATS = 6  # of one separator that may be passed


def cuts_for(known: list[tuple[str, str]], others: list[str]) -> list[Cut] | None:
    """`known` pairs each example's text with what is wanted of it."""
    text, wanted = known[0]
    starts = [
        own
        for own in _chains(text, wanted, "after")
        if key(apply(own, text)).startswith(key(wanted))
    ]
    offers = [
        first + last
        for first in sorted(starts, key=lambda own: -_reach(own, others))[:12]
        for last in _chains(apply(first, text), wanted, "before")
        if key(apply(first + last, text)) == key(wanted)
    ]

    def merit(cuts: list[Cut]) -> tuple[float, ...]:
        right = sum(key(apply(cuts, text)) == key(wanted) for text, wanted in known)
        pieces = [apply(cuts, text) for text in others]
        likeness = fmean([_likeness(piece, wanted) for piece in pieces] or [0])
        worded = sum(cut.separator == " " for cut in cuts)
        return right, likeness + _reach(cuts, others) - 0.02 * len(cuts) - 0.15 * worded

    return max(offers, key=merit, default=None)


def edge_cuts(text: str, wanted: str, marks: str = "") -> list[Cut]:
    """The cuts that take off the punctuation around a text that `wanted` lacks, or only `marks`.

    >>> apply(edge_cuts("[(Oslo)]", "Oslo"), "(Bergen)")
    'Bergen'
    """
    cuts = []
    while text and text[0] != wanted[:1] and (text[0] in marks if marks else not key(text[0])):
        cuts.append(Cut(text[0], "start", "after", True))
        text = text[1:].strip()
    while text and text[-1] != wanted[-1:] and (text[-1] in marks if marks else not key(text[-1])):
        cuts.append(Cut(text[-1], "end", "before", True))
        text = text[:-1].strip()
    return cuts


def apply(cuts: list[Cut], text: str) -> str:
    for cut in cuts:
        text = text and cut(text)
    return text


def _reach(cuts: list[Cut], texts: list[str]) -> float:
    """The share of the texts that have every separator."""
    strict = [Cut(cut.separator, cut.where, cut.keep) for cut in cuts]
    return fmean([bool(apply(strict, text)) for text in texts] or [0])


def _likeness(piece: str, wanted: str) -> float:
    if not piece:
        return 0.3
    lengths = sorted([len(piece), len(wanted)])
    return fmean(
        [kind(piece) == kind(wanted), shape(piece) == shape(wanted), lengths[0] / lengths[1]]
    )


def _chains(text: str, wanted: str, keep: Literal["before", "after"]) -> Iterator[list[Cut]]:
    """No cut, and the ways to cut at what stands just before the value, or just after it."""
    yield []
    if (span := _span(text, wanted)) is None:
        return
    if keep == "after":
        side = text[: span[0]]
        beside = [match[0] for pattern in _ENDINGS if (match := pattern.search(side[-40:]))]
    else:
        side = text[span[1] :]
        beside = [match[0] for pattern in _OPENINGS if (match := pattern.match(side))]
    if not key(side):
        return
    inner: Literal["first", "last"] = "first" if keep == "after" else "last"
    if beside and beside[0].strip() and not has_word(beside[0]):
        beside = [own for own in beside if own.strip()]  # a mark says more than the space by it
    for separator in dict.fromkeys([*beside, *JUNCTURES, *DIGIT_EDGES]):
        for or_whole in (True, False)[keep == "after" :]:
            yield [Cut(separator, "first", keep, or_whole)]
            yield [Cut(separator, "last", keep, or_whole)]
        if keep == "after" and side.strip() == separator.strip():
            yield [Cut(separator, "start", keep, True)]
        if 1 < (count := side.count(separator)) <= _MOST_REPEATS:
            yield [Cut(separator, inner, keep, keep == "before")] * count


def _span(text: str, wanted: str) -> tuple[int, int] | None:
    letters = [re.escape(letter) for letter in wanted if key(letter)][:400]
    pattern = r"\W*?".join(letters)
    match = re.search(rf"(?<!\w){pattern}(?!\w)", text, re.I) or re.search(pattern, text, re.I)
    return match.span() if match else None


# The punctuation, or else the word or words, next to a value.
_ENDINGS = [
    re.compile(own)
    for own in (
        r"\W+$",
        r"[^\w\s] ?$",
        r"[^\W\d]+(?=\W*$)",
        r"[^\W\d]+ [^\W\d]+(?=\W*$)",
        r"\D+$",
        r"\D$",
    )
]
_OPENINGS = [
    re.compile(own)
    for own in (r"\W+", r" ?[^\w\s]", r"\W*[^\W\d]+", r"\W*[^\W\d]+ [^\W\d]+", r"\D")
]
