"""Which record a token joins when it is given a field."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence

from clustex.errors import ClusTexError
from clustex.notebook.rows import Cell, Row, joined_cell, own_places, whole_cell
from clustex.page.tree import Page


def without_tokens(page: Page, row: Row, places: set[int]) -> Row:
    if places.isdisjoint(row.places):
        return row
    cells = {}
    for field, cell in row.cells.items():
        if places.isdisjoint(cell.places):
            cells[field] = cell
        elif left := set(cell.places) - places:
            cells[field] = whole_cell(page, left)
    return row._replace(cells=cells)


def place_tokens(
    page: Page, rows: Sequence[Row], places: list[int], field: str, part: str, in_one_piece: bool
) -> list[Row]:
    """The rows with these tokens in `field`. A `part` of their text leaves other fields theirs."""
    homes = _Homes(page, rows, field)
    given = defaultdict(list)
    last: list[int] = []
    for index, place in enumerate(places):
        follows = in_one_piece and index > 0 and (bool(part) or places[index - 1] == place - 1)
        last = homes.owners.get(place) or (last if follows else [homes.find(place)])
        for number in last:
            homes.note(number, place)
            given[number].append(place)
    result = [*rows, *(Row({}) for _ in range(len(homes.spans) - len(rows)))]
    for number, taken in given.items():
        row, new = result[number], whole_cell(page, taken)
        if part and part not in new.text:
            raise ClusTexError("a part of the text can go to one record at a time")
        rest = without_tokens(page, row, set(taken)).cells
        cell = joined_cell(page, rest.get(field), Cell(part, new.places) if part else new)
        result[number] = row._replace(cells=(row.cells if part else rest) | {field: cell})
    return result


def carry_down(page: Page, rows: Sequence[Row], places: list[int], field: str) -> list[Row]:
    """The rows with each line of these tokens as `field` of those below, down to the next."""
    taken = set(places)
    runs: list[list[int]] = []
    for place in places:
        if place - 1 not in taken or page.starts_line(place):
            runs.append([])
        runs[-1].append(place)
    rest = [without_tokens(page, row, taken) for row in rows]
    headings = {run[0]: whole_cell(page, run) for run in runs}
    others = {row.cells[field].places[:1] for row in rest if field in row.cells}
    starts = sorted({*headings, *(place for first in others for place in first)})
    result = []
    for row, own in zip(rest, own_places(rest), strict=True):
        above = bisect_right(starts, own[-1]) - 1 if own else -1
        heading = headings.get(starts[above]) if above >= 0 else None
        result.append(row._replace(cells=row.cells | {field: heading}) if heading else row)
    if result == rest:
        raise ClusTexError("there is no record below the selected heading")
    return result


class _Homes:
    """Where the records stand, as tokens are given to one field in page order."""

    def __init__(self, page: Page, rows: Sequence[Row], field: str) -> None:
        self.page = page
        self.owners: dict[int, list[int]] = defaultdict(list)
        for number, row in enumerate(rows):
            for place in row.places:
                self.owners[place].append(number)
        self.spans = [[own[0], own[-1]] if own else [] for own in own_places(rows)]
        self.order = [number for number, span in enumerate(self.spans) if span]
        self.filled = {
            number: set(row.cells[field].places)
            for number, row in enumerate(rows)
            if field in row.cells
        }

    def find(self, place: int) -> int:
        """The record around the token, else a neighbour that lacks the field, else a new one."""
        index = bisect_right(self.order, place, key=lambda number: self.spans[number][0])
        neighbours = self.order[max(index - 1, 0) : index + 1]
        for number in neighbours:
            first, last = self.spans[number]
            if first < place < last or self._continues(number, place):
                return number
        if free := [number for number in neighbours if number not in self.filled]:
            return min(free, key=lambda number: self._distance(number, place))
        self.order.insert(index, len(self.spans))
        self.spans.append([place, place])
        return len(self.spans) - 1

    def note(self, number: int, place: int) -> None:
        self.filled.setdefault(number, set()).add(place)
        if place not in self.owners:
            first, last = self.spans[number]
            self.spans[number] = [min(first, place), max(last, place)]

    def _continues(self, number: int, place: int) -> bool:
        """Whether the token is next to the record's value for the field, on the same line."""
        value, starts_line = self.filled.get(number, ()), self.page.starts_line
        return (place - 1 in value and not starts_line(place)) or (
            place + 1 in value and not starts_line(place + 1)
        )

    def _distance(self, number: int, place: int) -> int:
        """How many tokens there are in the smallest element that holds the token and the record."""
        first, last = self.spans[number]
        near = last if last < place else first
        around = self.page.tokens[place].ancestors()
        return next(node.end - node.start for node in around if node.start <= near < node.end)
