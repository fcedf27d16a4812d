"""Records as places in a page: what both widgets paint, and what labelling edits."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from clustex.notebook.page_markup import Paint
from clustex.page.tree import Page
from clustex.table.listing import JOINER, Listing


class Cell(NamedTuple):
    """A value and its tokens. The text may be only a part of them."""

    text: str
    places: tuple[int, ...]


class Row(NamedTuple):
    """A record. Rows are shared between undo steps, so `cells` is never changed."""

    cells: dict[str, Cell]
    reviewed: bool = False

    @property
    def places(self) -> set[int]:
        return {place for cell in self.cells.values() for place in cell.places}


def listing_rows(listing: Listing) -> tuple[list[str], list[Row]]:
    """A listing's fields and records, without the addresses, which are not text of the page."""
    rows = [Row({}) for _ in range(listing.size)]
    fields = []
    for column in listing.columns:
        places: dict[int, set[int]] = {}
        for record, _, start, end in column.values:
            places.setdefault(record, set()).update(range(start, end))
        if any(places.values()):
            fields.append(column.name)
        for record, text in enumerate(column.cells(listing.size)):
            if text and places[record]:
                rows[record].cells[column.name] = Cell(text, tuple(sorted(places[record])))
    return fields, rows


def whole_cell(page: Page, places: Iterable[int]) -> Cell:
    """These tokens as one value. Those that stand apart are listed as repeated values are."""
    ordered = tuple(sorted(set(places)))
    runs: list[list[int]] = []
    for place in ordered:
        if runs and runs[-1][1] == place:
            runs[-1][1] += 1
        else:
            runs.append([place, place + 1])
    return Cell(JOINER.join(page.text(*run) for run in runs), ordered)


def joined_cell(page: Page, old: Cell | None, new: Cell) -> Cell:
    if old is None or old == new:
        return new
    both = whole_cell(page, old.places + new.places)
    if all(cell == whole_cell(page, cell.places) for cell in (old, new)):
        return both
    first, second = sorted([old, new], key=lambda cell: cell.places)
    return Cell(first.text + JOINER + second.text, both.places)


def own_places(rows: Sequence[Row]) -> list[list[int]]:
    """Each row's tokens in order, without those it shares with others, such as a heading."""
    places = [row.places for row in rows]
    users = Counter(place for used in places for place in used)
    return [sorted([place for place in used if users[place] == 1] or used) for used in places]


def paint_rows(fields: Sequence[str], rows: Sequence[Row]) -> Paint:
    """Tokens coloured by field, and each record's first token numbered."""
    paint = Paint()
    for colour, field in enumerate(fields):
        for text, places in {row.cells[field]: 0 for row in rows if field in row.cells}:
            for place in places:
                paint.inks.setdefault(place, []).append((text, colour))
    for number, (row, own) in enumerate(zip(rows, own_places(rows), strict=True), 1):
        if own:
            paint.records[own[0]] = f"{number} ✓" if row.reviewed else number
            if row.reviewed:
                paint.styles[own[0]] = "reviewed"
    return paint
