"""Joining records, and splitting them between tokens or inside one."""

import re
from bisect import bisect_right
from collections.abc import Collection, Sequence
from itertools import groupby

from clustex.notebook.labelling.step import Step
from clustex.notebook.rows import Row
from clustex.notebook.selectable import RecordStart, Selectable
from clustex.notebook.values import Cell, PlacedText, Span, value_at


def joined_row(rows: Sequence[Row]) -> Row:
    """One record in which the rows' values repeat. A heading that they share comes once."""
    cells: dict[str, Cell] = {}
    for row in rows:
        for field, cell in row.cells.items():
            cells[field] = tuple(dict.fromkeys(cells.get(field, ()) + cell))
    return Row(cells, joined=tuple(rows))


def split_at(step: Step, starts: Collection[RecordStart]) -> Step:
    """With a record starting at each of these characters; one inside a token cuts the token."""
    if cuts := {(place, start) for place, start in starts if start} - step.tokens.cuts:
        tokens = Selectable(step.tokens.page, step.tokens.cuts | cuts)
        step = Step(tokens, step.fields, (_cut_row(tokens, row) for row in step.rows))
    firsts = sorted(step.tokens.at(Span(place, start, start)) for place, start in starts)
    owned = {token for own in step.own for token in own}
    rows = []
    for row, own in zip(step.rows, step.own, strict=True):
        inside = own and firsts[bisect_right(firsts, own[0]) : bisect_right(firsts, own[-1])]
        # Records that stand side by side reach around each other's tokens.
        inside = [token for token in inside if token not in owned or token in own]
        rows += _split_row(step.tokens, row, set(own), inside) if inside else [row]
    return step.with_rows(rows)


def like_starts(model: str, at: int, text: str) -> list[int]:
    """Where records start in `text`, if the model's second record starts at `at`.

    That is after the same mark, or with none, where words and numbers meet in the same way.

    >>> like_starts("Ann, 12, Bob, 9", 9, "Cy, 3, Di, 40, Ed, 5"), like_starts("A 1 B", 4, "C 2 D")
    ([7, 15], [4])
    """
    before = model[:at].rstrip()
    sides = [
        r"\d" if c.isdigit() else r"[^\W\d]" if c.isalpha() else re.escape(c)
        for c in before[-1:] + model[at]
    ]
    gap = r"\s+" if len(before) < at else ""
    ahead = rf"(?={sides[-1]})" if before[-1:].isalnum() else r"(?=\S)"
    boundary = re.compile(rf"(?<={sides[0]}){gap}{ahead}")
    earlier = sum(match.end() < at for match in boundary.finditer(model))
    return [match.end() for match in boundary.finditer(text)][earlier :: earlier + 1]


def _split_row(tokens: Selectable, row: Row, own: set[Span], starts: Sequence[Span]) -> list[Row]:
    """The row as records that start at these tokens. Each keeps what is not the row's `own`."""
    if len(starts) == 1 and (halves := _unjoined(tokens, row, own, starts[0])):
        return halves
    parts: list[dict[str, Cell]] = [{} for _ in range(len(starts) + 1)]
    for field, cell in row.cells.items():
        for value in cell:
            for number, share in _shares(tokens, value, own, starts):
                parts[number][field] = (*parts[number].get(field, ()), share)
    return [Row(cells) for cells in parts]


def _cut_row(tokens: Selectable, row: Row) -> Row:
    """The same record, with no span lying across a cut."""

    def cut(value: PlacedText) -> PlacedText:
        spans = []
        for span in value.spans:
            parts = [part for part in tokens.of(span.place) if part.overlaps(span)]
            clipped = [Span(p, max(a, span.start), min(b, span.end)) for p, a, b in parts]
            spans += clipped if len(parts) > 1 else [span]
        return PlacedText(value.text, tuple(spans))

    return row._replace(cells={field: tuple(map(cut, cell)) for field, cell in row.cells.items()})


def _shares(
    tokens: Selectable, value: PlacedText, own: set[Span], starts: Sequence[Span]
) -> list[tuple[int, PlacedText]]:
    """The records that get the value or a stretch of it, by number."""
    if not value.spans:
        return [(0, value)]
    if own.isdisjoint(map(tokens.at, value.spans)):
        return [(number, value) for number in range(len(starts) + 1)]
    runs = groupby(value.spans, lambda span: bisect_right(starts, tokens.at(span)))
    shares = [(number, value_at(tokens.page, list(run))) for number, run in runs]
    return shares if len(shares) > 1 else [(shares[0][0], value)]


def _unjoined(tokens: Selectable, row: Row, own: set[Span], start: Span) -> list[Row]:
    """The records as they were, if the row is an unedited join and this is one of its seams."""
    parts = _originals(row)
    held = [set(map(tokens.at, part.spans)) for part in parts]
    for seam in range(1, len(parts)):
        # A record starts at its first token, or at the first below a heading that it shares.
        new = held[seam].difference(*held[:seam])
        if start in (min(new, default=None), min(new & own, default=None)):
            halves = parts[:seam], parts[seam:]
            return [joined_row(half) if len(half) > 1 else half[0] for half in halves]
    return []


def _originals(row: Row) -> list[Row]:
    if not row.joined or joined_row(row.joined).cells != row.cells:
        return [row]
    return [part for whole in row.joined for part in _originals(whole)]
