"""Finding, in another text, the place that matches where one text was trimmed or cut."""

import re
from itertools import pairwise

_CHUNK = re.compile(r"\d+(?:[.,:]\d+)*|[^\W\d]+|\S")

Gap = tuple[int, int]  # where a chunk ends and where the next one starts


def same_trim(model: str, start: int, end: int, text: str) -> tuple[int, int] | None:
    """The stretch of `text` that is to it as `model[start:end]` is to the model.

    >>> same_trim("Size: 4 kg (net)", 6, 10, "Size: 12.5 g (gross)")
    (6, 12)
    >>> same_trim("CS 1 Logic", 5, 10, "MATH 20 Set theory")
    (8, 18)
    >>> same_trim("Size: 4 kg", 6, 10, "Sold out") is None
    True
    """
    first, last = 0, len(text)
    if start:
        if not (gap := _same_gap(model, start, text, outside=0)):
            return None
        first = gap[1]
    if text.endswith(model[end:]):
        last -= len(model) - end
    elif gap := _same_gap(model[start:], end - start, text[first:], outside=1):
        last = first + gap[0]
    else:
        return None
    return (first, last) if first < last else None


def same_cuts(model: str, at: int, text: str) -> list[int]:
    """Where records start in `text`, if the model's second record starts at `at`.

    >>> same_cuts("Ann, 12, Bob, 9", 9, "Cy, 3, Di, 40, Ed, 5")
    [7, 15]
    """
    gaps, rank = _like_gaps(model, at, text, outside=0)
    return [start for _, start in gaps[rank :: rank + 1]]


def _same_gap(model: str, at: int, text: str, outside: int) -> Gap | None:
    gaps, rank = _like_gaps(model, at, text, outside)
    return gaps[rank] if rank < len(gaps) else None


def _like_gaps(model: str, at: int, text: str, outside: int) -> tuple[list[Gap], int]:
    """The text's gaps that are like the model's at `at`, and how many such come before that one.

    `outside` is 0 if the chunk before the gap is the one left out, and 1 if the one after it is.
    """
    own, others = _gaps(model, outside), _gaps(text, outside)
    here = next((gap for gap in own if gap[0] <= at <= gap[1]), None)
    for way in (0, 1):
        if here and (like := [gap for gap in others if others[gap][way] == own[here][way]]):
            return like, sum(gap < here and own[gap][way] == own[here][way] for gap in own)
    return [], 0


def _gaps(text: str, outside: int) -> dict[Gap, tuple[object, object]]:
    """Each gap, described by the chunk outside it, and more loosely by the shapes on both sides."""
    chunks = list(_CHUNK.finditer(text))
    described: dict[Gap, tuple[object, object]] = {}
    for before, after in pairwise(chunks):
        gap = before.end(), after.start()
        spaced, shapes = gap[0] < gap[1], (_shape(before[0]), _shape(after[0]))
        mark = (before, after)[outside][0]
        described[gap] = (shapes if mark[0].isdigit() else mark, spaced), (shapes, spaced)
    return described


def _shape(chunk: str) -> str:
    return "0" if chunk[0].isdigit() else "a" if chunk[0].isalpha() else chunk
