"""Records as places in a page: what both widgets paint, and what labelling edits."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from clustex.notebook.display.page_markup import Ink, Paint
from clustex.notebook.selectable import RecordStart, Selectable
from clustex.notebook.values import Cell, PlacedText, Span, cell_spans, cell_text, find_cell, whole
from clustex.page.tree import Page
from clustex.table.listing import Listing

Placed = tuple[str, str, Sequence[int]]  # a field, a text, and the places of its tokens


class Row(NamedTuple):
    """A record. Rows are shared between undo steps, so `cells` is never changed."""

    cells: dict[str, Cell]
    reviewed: bool = False
    joined: tuple["Row", ...] = ()  # the records that it was made of

    @property
    def texts(self) -> dict[str, str]:
        return {field: cell_text(cell) for field, cell in self.cells.items()}

    @property
    def spans(self) -> list[Span]:
        return [span for cell in self.cells.values() for value in cell for span in value.spans]

    def places(self, field: str) -> list[int]:
        return sorted({span.place for span in cell_spans(self.cells.get(field, ()))})

    def edited(self, cells: dict[str, Cell]) -> "Row":
        """With other cells. A tick vouches for the texts as they were, so a change removes it."""
        if cells == self.cells:
            return self
        return Row(cells, self.reviewed and Row(cells).texts == self.texts)


def text_fields(listing: Listing) -> list[str]:
    """The columns' names, without those of addresses, which are not text of the page."""
    return [c.name for c in listing.columns if any(start < end for _, _, start, end in c.values)]


def listing_rows(page: Page, listing: Listing) -> list[Row]:
    records: list[list[Placed]] = [[] for _ in range(listing.size)]
    for column in listing.columns:
        for record, text, start, end in column.values:
            if text and start < end:
                # A title that the page cuts short may have been completed from an attribute.
                shown = page.text(start, end)
                is_shown = text in shown or all(word in shown for word in re.findall(r"\w+", text))
                records[record].append((column.name, text, range(start, end) if is_shown else ()))
    return placed_rows(page, records)


def placed_rows(page: Page, records: Sequence[Sequence[Placed]]) -> list[Row]:
    """Rows of these very texts and tokens, with each text's characters found in its tokens."""
    texts = defaultdict(set)
    for field, text, places in (value for record in records for value in record if value[2]):
        texts[field, places[0]].add(text)
    # Records take turns in a token that gives a field several texts. They share any other.
    crowded = {place for (_, place), found in texts.items() if len(found) > 1}
    used: dict[int, int] = {}  # how far the earlier records reach into such a token
    rows = []
    for record in records:
        row = Row({})
        for field, text, places in record:
            within = tuple([whole(page, place) for place in places])
            cell: Cell = (PlacedText(text, within),)
            if places and text != page.texts[places[0]]:
                after = places[0], used.get(places[0], 0)
                found = find_cell(page, within, text, after, row.spans) or ()
                if {span.place for span in cell_spans(found)} == set(places):
                    cell = found
            row.cells[field] = row.cells.get(field, ()) + cell
        if crowded:
            used |= {place: end for place, _, end in sorted(row.spans) if place in crowded}
        rows.append(row)
    return rows


def cuts_between(rows: Sequence[Row]) -> set[RecordStart]:
    """Where a record starts in a token, clear of the records before it."""
    entered = {span.place for row in rows for span in row.spans if span.start}
    extents: set[Span] = set()
    for row in rows:
        reach: dict[int, Span] = {}
        for span in sorted(span for span in row.spans if span.place in entered):
            first = reach.get(span.place, span)
            reach[span.place] = Span(span.place, first.start, max(first.end, span.end))
        extents.update(reach.values())
    cuts = set()
    ends: dict[int, int] = {}
    for place, start, end in sorted(extents):
        if place in ends and ends[place] <= start:
            cuts.add((place, start))
        ends[place] = max(end, ends.get(place, 0))
    return cuts


def own_tokens(tokens: Selectable, rows: Sequence[Row]) -> list[list[Span]]:
    """Each row's tokens in order, without those it shares with others, such as a heading."""
    held = [set(map(tokens.at, row.spans)) for row in rows]
    users = Counter(token for used in held for token in used)
    return [sorted([token for token in used if users[token] == 1] or used) for used in held]


def paint_rows(tokens: Selectable, colours: Mapping[str, int], rows: Sequence[Row]) -> Paint:
    """Values coloured by field, and each record's first token numbered."""
    paint = Paint()
    for place in {place for place, _ in tokens.cuts}:
        paint.cuts[place] = {token.start: tokens.key(token) for token in tokens.of(place)}
    for field, colour in colours.items():
        for place, start, end in {p for row in rows for p in cell_spans(row.cells.get(field, ()))}:
            paint.inks.setdefault(place, []).append(Ink(colour, start, end))
    for number, (row, own) in enumerate(zip(rows, own_tokens(tokens, rows), strict=True), 1):
        if own:
            key = tokens.key(own[0])
            paint.records[key] = f"{number} ✓" if row.reviewed else number
            if row.reviewed:
                paint.styles[key] = "reviewed"
    return paint
