"""Giving tokens a field: which record each joins, and what becomes of its values."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import groupby

from clustex.errors import ClusTexError
from clustex.notebook.labelling.step import Step
from clustex.notebook.likeness import previous_item
from clustex.notebook.rows import Row, own_tokens
from clustex.notebook.selectable import Selectable
from clustex.notebook.values import Cell, Span, cell_at, cell_spans, merged, value_at
from clustex.page.tree import Node


def without_tokens(tokens: Selectable, row: Row, gone: Collection[Span]) -> Row:
    """The row without what it has of these tokens. The rest of a value stays as it was trimmed."""
    cells: dict[str, Cell] = {}
    for field, cell in row.cells.items():
        left = []
        for value in cell:
            if not any(tokens.at(span) in gone for span in value.spans):
                left.append(value)
                continue
            runs = groupby(value.spans, lambda span: tokens.at(span) in gone)
            left += [value_at(tokens.page, list(run)) for goes, run in runs if not goes]
        if left:
            cells[field] = tuple(left)
    return row.edited(cells)


def with_tokens(
    tokens: Selectable, row: Row, field: str, taken: Sequence[Span], part: Cell, across_lines: bool
) -> Row:
    """The row with these tokens in `field`. A `part` of their text leaves other fields theirs."""
    rest = without_tokens(tokens, row, set(taken)).cells
    new = part or cell_at(tokens.page, taken, across_lines)
    cell = merged(tokens.page, [rest.get(field, ()), new], across_lines)
    return row.edited((row.cells if part else rest) | {field: cell})


def find_homes(
    step: Step, selected: Sequence[Span], field: str, together: bool
) -> dict[int, list[Span]]:
    """The tokens that each record takes as `field`. New records are numbered after the rows.

    If `together`, a token that has no record goes where the token just before it goes.
    """
    homes = _Homes(step, field)
    given = defaultdict(list)
    last: list[int] = []
    for index, token in enumerate(selected):
        follows = together and index > 0 and token[:2] == (selected[index - 1].place + 1, 0)
        last = homes.owners.get(token) or (last if follows else [homes.find(token)])
        for number in last:
            homes.note(number, token)
            given[number].append(token)
    return given


def carry_down(
    tokens: Selectable, rows: Sequence[Row], selected: list[Span], field: str
) -> list[Row]:
    """The rows with each line of these tokens as `field` of those below, down to the next."""
    page, taken, places = tokens.page, set(selected), {token.place for token in selected}
    runs: list[list[Span]] = []
    for token in selected:
        if token.place - 1 not in places or token.start or page.starts_line(token.place):
            runs.append([])
        runs[-1].append(token)
    rest = [without_tokens(tokens, row, taken) for row in rows]
    headings = {run[0]: (value_at(page, run),) for run in runs}
    others = (cell_spans(row.cells.get(field, ()))[:1] for row in rest)
    starts = sorted({*headings, *(tokens.at(span) for first in others for span in first)})
    result = []
    for row, left, own in zip(rows, rest, own_tokens(tokens, rest), strict=True):
        above = bisect_right(starts, own[-1]) - 1 if own else -1
        heading = headings.get(starts[above]) if above >= 0 else None
        result.append(row.edited(left.cells | {field: heading}) if heading else left)
    if result == rest:
        raise ClusTexError("there is no record below the selected heading")
    return result


class _Homes:
    """Where the records stand, as tokens are given to one field in page order."""

    def __init__(self, step: Step, field: str) -> None:
        tokens, rows = step.tokens, step.rows
        self.page = tokens.page
        self.owners: dict[Span, list[int]] = defaultdict(list)
        for number, row in enumerate(rows):
            for token in set(map(tokens.at, row.spans)):
                self.owners[token].append(number)
        self.extents = [[own[0], own[-1]] if own else [] for own in step.own]
        self.order = [number for number, extent in enumerate(self.extents) if extent]
        self.filled = {
            number: set(row.places(field)) for number, row in enumerate(rows) if field in row.cells
        }

    def find(self, token: Span) -> int:
        """The record around the token, else a neighbour that lacks the field, else a new one."""
        index = bisect_right(self.order, token, key=lambda number: self.extents[number][0])
        # A cut in a token is the start of a record, so no record reaches across one.
        neighbours = [
            number
            for number in self.order[max(index - 1, 0) : index + 1]
            if token < self.extents[number][1] or not token.start
            if token > self.extents[number][0] or not self.extents[number][0].start
        ]
        for number in neighbours:
            first, last = self.extents[number]
            if first < token < last or self._continues(number, token.place):
                return number
        for number in neighbours:
            if self._encloses(number, token.place, self.order[max(index - 2, 0) : index + 2]):
                return number
        if free := [number for number in neighbours if number not in self.filled]:
            return min(free, key=lambda number: self._distance(number, token.place))
        self.order.insert(index, len(self.extents))
        self.extents.append([token, token])
        return len(self.extents) - 1

    def note(self, number: int, token: Span) -> None:
        self.filled.setdefault(number, set()).add(token.place)
        if token not in self.owners:
            first, last = self.extents[number]
            self.extents[number] = [min(first, token), max(last, token)]

    def _continues(self, number: int, place: int) -> bool:
        """Whether the token is next to the record's value on its line, or next in its list."""
        value, starts_line = self.filled.get(number, set()), self.page.starts_line
        has_more = any(token.place not in value for token in self.extents[number])
        return (
            (place - 1 in value and not starts_line(place))
            or (place + 1 in value and not starts_line(place + 1))
            or (has_more and previous_item(self.page, place) in value)
        )

    def _encloses(self, number: int, place: int, nearby: list[int]) -> bool:
        """Whether the record has an element to itself, and the token is in that."""
        first, last = self.extents[number]
        element = self._around(first.place, last.place)
        others = [token.place for n in nearby if n != number for token in self.extents[n]]
        inside = range(element.start, element.end)
        alone = bool(others) and not any(other in inside for other in others)
        return first.place < last.place and place in inside and alone

    def _distance(self, number: int, place: int) -> int:
        """How many tokens there are in the smallest element that holds the token and the record."""
        first, last = self.extents[number]
        element = self._around(place, last.place if last.place < place else first.place)
        return element.end - element.start

    def _around(self, place: int, other: int) -> Node:
        return next(n for n in self.page.tokens[place].ancestors() if n.start <= other < n.end)
