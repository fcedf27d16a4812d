"""Labelled values, and the characters of the page that they stand on."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from clustex.notebook.likeness import previous_item
from clustex.page.tree import Page
from clustex.table.listing import JOINER


class Piece(NamedTuple):
    """The characters from `start` to `end` of the token at `place`."""

    place: int
    start: int
    end: int

    def overlaps(self, other: "Piece") -> bool:
        return self.place == other.place and self.start < other.end and other.start < self.end


class Value(NamedTuple):
    text: str
    pieces: tuple[Piece, ...]  # none if the page lacks the text


Cell = tuple[Value, ...]  # several if the field repeats in the record


def cell_text(cell: Cell) -> str:
    return JOINER.join(value.text for value in cell)


def cell_pieces(cell: Cell) -> list[Piece]:
    return [piece for value in cell for piece in value.pieces]


def whole(page: Page, place: int) -> Piece:
    return Piece(place, 0, len(page.texts[place]))


def value_at(page: Page, pieces: Sequence[Piece]) -> Value:
    """The pieces as one value, spaced as a reader sees them."""
    return Value(_laid_out(page, pieces)[0], tuple(pieces))


def merged(page: Page, cells: Iterable[Cell], across_lines: bool = True) -> Cell:
    """One cell. Where a cell's value runs on into another cell's, the two become one."""
    sources = {value: number for number, cell in enumerate(cells) for value in cell}
    values: list[Value] = []
    last = -1
    for value in sorted(sources, key=lambda value: value.pieces):
        if values and sources[value] != last and _runs_on(page, values[-1], value, across_lines):
            before = values.pop()
            text = before.text + _gap(page, before.pieces[-1], value.pieces[0]) + value.text
            values.append(Value(text, before.pieces + value.pieces))
        else:
            values.append(value)
        last = sources[value]
    return tuple(values)


def cell_at(page: Page, pieces: Iterable[Piece], across_lines: bool = True) -> Cell:
    """The pieces as a value, or as several if they stand apart or are the items of a list.

    >>> page = Page("<p>Made of <a>oak</a> <a>elm</a>")
    >>> cell_text(cell_at(page, [whole(page, place) for place in range(3)]))
    'Made of oak; elm'
    """
    return merged(page, ((value_at(page, [piece]),) for piece in pieces), across_lines)


def find_cell(
    page: Page,
    within: Sequence[Piece],
    text: str,
    after: tuple[int, int] = (0, 0),
    taken: Collection[Piece] = (),
) -> Cell | None:
    """Where the text stands within some pieces, whole or as repeated values.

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
        after = value.pieces[-1].place, value.pieces[-1].end
    return tuple(values)


def _stretch(page: Page, within: Sequence[Piece], start: int, end: int) -> list[Piece]:
    """The pieces under the characters from `start` to `end` of `value_at(page, within)`."""
    clipped = (
        Piece(place, first + max(start - offset, 0), min(last, first + end - offset))
        for (place, first, last), offset in zip(within, _laid_out(page, within)[1], strict=True)
    )
    return [piece for piece in clipped if piece.start < piece.end]


def _find(
    page: Page, within: Sequence[Piece], text: str, after: tuple[int, int], taken: Collection[Piece]
) -> Value | None:
    there = _laid_out(page, within)[0]
    if not text.strip():
        return None
    if there == text:
        return Value(text, tuple(within))
    letters = [text] if text in there else "".join(text.split())
    found = []
    for match in re.finditer(r"\s*".join(map(re.escape, letters)), there):
        pieces = _stretch(page, within, *match.span())
        in_word = any(
            0 < at < len(there) and there[at - 1 : at + 1].isalnum() for at in match.span()
        )
        used = any(piece.overlaps(other) for piece in pieces for other in taken)
        found.append((in_word, pieces[0][:2] < after, used, pieces))
    return Value(text, tuple(min(found)[-1])) if found else None


def _laid_out(page: Page, pieces: Sequence[Piece]) -> tuple[str, list[int]]:
    """The pieces' text, and where each starts in it."""
    gaps = ["", *(_gap(page, *pair) for pair in pairwise(pieces))]
    text, offsets = "", []
    for gap, (place, start, end) in zip(gaps, pieces, strict=False):
        offsets.append(len(text) + len(gap))
        text += gap + page.texts[place][start:end]
    return text, offsets


def _gap(page: Page, before: Piece, after: Piece) -> str:
    if before.place == after.place:
        return page.texts[before.place][before.end : after.start]
    spaced = page.raw[before.place][-1].isspace() or page.raw[after.place][0].isspace()
    return " " if spaced or after.place > before.place + 1 else ""


def _runs_on(page: Page, before: Value, after: Value, across_lines: bool) -> bool:
    if not before.pieces or not after.pieces:
        return False
    last, first = before.pieces[-1], after.pieces[0]
    return (
        first[:2] == (last.place + 1, 0)
        and last.end == len(page.texts[last.place])
        and (across_lines or not page.starts_line(first.place))
        and previous_item(page, first.place) != last.place
    )
