"""Labelled values, and the characters of the page that they stand on."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from clustex.notebook.likeness import previous_item
from clustex.page.tree import Page
from clustex.table.listing import JOINER


class Span(NamedTuple):
    """The characters from `start` to `end` of the token at `place`."""

    place: int
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.place == other.place and self.start < other.end and other.start < self.end


class PlacedText(NamedTuple):
    text: str
    spans: tuple[Span, ...]  # none if the page lacks the text


Cell = tuple[PlacedText, ...]  # several if the field repeats in the record


def cell_text(cell: Cell) -> str:
    return JOINER.join(value.text for value in cell)


def cell_spans(cell: Cell) -> list[Span]:
    return [span for value in cell for span in value.spans]


def whole(page: Page, place: int) -> Span:
    return Span(place, 0, len(page.texts[place]))


def value_at(page: Page, spans: Sequence[Span]) -> PlacedText:
    """The spans as one value, spaced as a reader sees them."""
    return PlacedText(_laid_out(page, spans)[0], tuple(spans))


def merged(page: Page, cells: Iterable[Cell], across_lines: bool = True) -> Cell:
    """One cell. Where a cell's value runs on into another cell's, the two become one."""
    sources = {value: number for number, cell in enumerate(cells) for value in cell}
    values: list[PlacedText] = []
    last = -1
    for value in sorted(sources, key=lambda value: value.spans):
        if values and sources[value] != last and _runs_on(page, values[-1], value, across_lines):
            before = values.pop()
            text = before.text + _gap(page, before.spans[-1], value.spans[0]) + value.text
            values.append(PlacedText(text, before.spans + value.spans))
        else:
            values.append(value)
        last = sources[value]
    return tuple(values)


def cell_at(page: Page, spans: Iterable[Span], across_lines: bool = True) -> Cell:
    """The spans as a value, or as several if they stand apart or are the items of a list.

    >>> page = Page("<p>Made of <a>oak</a> <a>elm</a>")
    >>> cell_text(cell_at(page, [whole(page, place) for place in range(3)]))
    'Made of oak; elm'
    """
    return merged(page, ((value_at(page, [span]),) for span in spans), across_lines)


def find_cell(
    page: Page,
    within: Sequence[Span],
    text: str,
    after: tuple[int, int] = (0, 0),
    taken: Collection[Span] = (),
) -> Cell | None:
    """Where the text stands within some spans, whole or as repeated values.

    White space need not match. Of several places it takes the first that is whole words, from
    `after` (a place and an offset) on and not `taken`, as far as there is one.
    """
    if value := _find(page, within, text, after, taken):
        return (value,)
    values = []
    for item in text.split(JOINER):
        if not (value := _find(page, within, item, after, taken)):
            return None
        values.append(value)
        after = value.spans[-1].place, value.spans[-1].end
    return tuple(values)


def _stretch(page: Page, within: Sequence[Span], start: int, end: int) -> list[Span]:
    """The spans under the characters from `start` to `end` of `value_at(page, within)`."""
    clipped = (
        Span(place, first + max(start - offset, 0), min(last, first + end - offset))
        for (place, first, last), offset in zip(within, _laid_out(page, within)[1], strict=True)
    )
    return [span for span in clipped if span.start < span.end]


def _find(
    page: Page, within: Sequence[Span], text: str, after: tuple[int, int], taken: Collection[Span]
) -> PlacedText | None:
    there = _laid_out(page, within)[0]
    if not text.strip():
        return None
    if there == text:
        return PlacedText(text, tuple(within))
    letters = [text] if text in there else "".join(text.split())
    found = []
    for match in re.finditer(r"\s*".join(map(re.escape, letters)), there):
        spans = _stretch(page, within, *match.span())
        in_word = any(
            0 < at < len(there) and there[at - 1 : at + 1].isalnum() for at in match.span()
        )
        used = any(span.overlaps(other) for span in spans for other in taken)
        found.append((in_word, spans[0][:2] < after, used, spans))
    return PlacedText(text, tuple(min(found)[-1])) if found else None


def _laid_out(page: Page, spans: Sequence[Span]) -> tuple[str, list[int]]:
    """The spans' text, and where each starts in it."""
    gaps = ["", *(_gap(page, *pair) for pair in pairwise(spans))]
    text, offsets = "", []
    for gap, (place, start, end) in zip(gaps, spans, strict=False):
        offsets.append(len(text) + len(gap))
        text += gap + page.texts[place][start:end]
    return text, offsets


def _gap(page: Page, before: Span, after: Span) -> str:
    if before.place == after.place:
        return page.texts[before.place][before.end : after.start]
    spaced = page.raw[before.place][-1].isspace() or page.raw[after.place][0].isspace()
    return " " if spaced or after.place > before.place + 1 else ""


def _runs_on(page: Page, before: PlacedText, after: PlacedText, across_lines: bool) -> bool:
    if not before.spans or not after.spans:
        return False
    last, first = before.spans[-1], after.spans[0]
    return (
        first[:2] == (last.place + 1, 0)
        and last.end == len(page.texts[last.place])
        and (across_lines or not page.starts_line(first.place))
        and previous_item(page, first.place) != last.place
    )
