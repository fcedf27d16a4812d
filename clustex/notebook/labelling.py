"""A labelling session: the records, the selection, and edits that can be undone."""

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import NamedTuple

from clustex.errors import ClusTexError
from clustex.notebook.placing import carry_down, place_tokens, without_tokens
from clustex.notebook.rows import Cell, Row, joined_cell, own_places, whole_cell
from clustex.page.tree import Page
from clustex.structure.clusters import cluster_by_place


class Step(NamedTuple):
    fields: list[str]
    rows: list[Row]


class Session:
    """An edit acts on the selection. One that cannot raises a ClusTexError and changes nothing."""

    def __init__(self, page: Page, fields: list[str], rows: list[Row]) -> None:
        self.page = page
        self.selected: list[int] = []  # tokens
        self._picked: int | None = None  # a record chosen as such; it may have no tokens
        self._pivot = 0  # where a range starts
        self._in_one_piece = True  # whether neighbouring selected tokens make one value
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._take(Step(fields, _in_page_order(rows)))

    @property
    def fields(self) -> list[str]:
        return self.step.fields

    @property
    def rows(self) -> list[Row]:
        return self.step.rows

    @property
    def selected_rows(self) -> list[int]:
        """The records that own a selected token, or else have one between their own."""
        if self._picked is not None:
            return [self._picked]
        chosen = set(self.selected)
        owners = [number for number, own in enumerate(self.own) if not chosen.isdisjoint(own)]
        return owners or [
            number
            for number, own in enumerate(self.own)
            if own and self.selected and own[0] < self.selected[0] < own[-1]
        ]

    def select(self, place: int, extend: bool = False, toggle: bool = False) -> None:
        """Select a token, all from the last one to it, or it as well as the others."""
        if extend and self.selected:
            self._select(range(min(place, self._pivot), max(place, self._pivot) + 1))
        else:
            self._select({*self.selected} ^ {place} if toggle else [place])
            self._pivot = place

    def select_alike(self) -> None:
        """Select every token in the same cluster as a selected one."""
        wanted = {self._clusters[place] for place in self._tokens()}
        self._select(place for place, cluster in enumerate(self._clusters) if cluster in wanted)
        self._in_one_piece = False

    def select_row(self, number: int) -> None:
        self._require_row(number)
        self._select(self.own[number])
        self._picked, self._pivot = number, min(self.selected, default=0)

    def add_field(self, name: str) -> None:
        if (name := _field_name(name)) in self.fields:
            raise ClusTexError(f"there is already a field named {name!r}")
        self._commit(self.rows, [*self.fields, name])

    def rename_field(self, old: str, new: str) -> None:
        """Name a whole column. The name of another joins the two."""
        self._require_field(old)
        if (new := _field_name(new)) == old:
            return

        def renamed(row: Row) -> Row:
            cells = dict(row.cells)
            if old in cells:
                cells[new] = joined_cell(self.page, cells.get(new), cells.pop(old))
            return row._replace(cells=cells)

        fields = dict.fromkeys(new if field == old else field for field in self.fields)
        self._commit(map(renamed, self.rows), list(fields))

    def drop_field(self, name: str) -> None:
        self._require_field(name)
        rows = (
            row._replace(cells={field: cell for field, cell in row.cells.items() if field != name})
            for row in self.rows
        )
        self._commit(rows, [field for field in self.fields if field != name])

    def assign(self, field: str, part: str = "") -> None:
        """Give the selected tokens to a field; with `part`, only that much of their text."""
        self._require_field(field)
        places, part = self._tokens(), " ".join(part.split())
        whole = whole_cell(self.page, places).text
        if part and part not in whole:
            raise ClusTexError(f"the selected text does not hold {part!r}")
        part = "" if part == whole else part
        self._commit(place_tokens(self.page, self.rows, places, field, part, self._in_one_piece))

    def unassign(self) -> None:
        places = set(self._tokens())
        self._commit(without_tokens(self.page, row, places) for row in self.rows)

    def carry_down(self, field: str) -> None:
        """Take the selected tokens as headings: the records below each share it as this field."""
        self._require_field(field)
        self._commit(carry_down(self.page, self.rows, self._tokens(), field))

    def split(self) -> None:
        """Start a record at the first selected token."""
        place = self._tokens()[0]
        number = self._records()[0]
        row, own = self.rows[number], self.own[number]
        if not own[0] < place <= own[-1]:
            raise ClusTexError("a record already starts there")
        parts = [{p for p in own if p >= place}, {p for p in own if p < place}]
        halves = [without_tokens(self.page, row, part) for part in parts]
        self._commit([*self.rows[:number], *halves, *self.rows[number + 1 :]])

    def join(self) -> None:
        """Make one record of those selected, or of the one selected and the one before it."""
        numbers = self._records()
        numbers = numbers if len(numbers) > 1 else [numbers[0] - 1, *numbers]
        if numbers[0] < 0:
            raise ClusTexError("there is no record before the first")
        cells: dict[str, Cell] = {}
        for number in numbers:
            for field, cell in self.rows[number].cells.items():
                cells[field] = joined_cell(self.page, cells.get(field), cell)
        joined = Row(cells, all(self.rows[number].reviewed for number in numbers))
        self._replace(numbers, lambda number: joined if number == numbers[0] else Row({}))

    def delete(self) -> None:
        self._replace(self._records(), lambda _: Row({}))

    def review(self, numbers: Iterable[int], reviewed: bool = True) -> None:
        """Only this marks a record as reviewed: one corrected value says nothing of the rest."""
        numbers = list(numbers)
        for number in numbers:
            self._require_row(number)
        self._replace(numbers, lambda number: self.rows[number]._replace(reviewed=reviewed))

    def review_selected(self) -> None:
        self.review(self._records())

    def review_down_to_selected(self) -> None:
        self.review(range(self._records()[-1] + 1))

    def undo(self) -> None:
        self._travel(self._done, self._undone, "undo")

    def redo(self) -> None:
        self._travel(self._undone, self._done, "redo")

    @cached_property
    def _clusters(self) -> list[int]:
        return cluster_by_place(self.page)

    def _select(self, places: Iterable[int]) -> None:
        self.selected, self._picked, self._in_one_piece = sorted(places), None, True

    def _tokens(self) -> list[int]:
        if not self.selected:
            raise ClusTexError("click a token first")
        return self.selected

    def _records(self) -> list[int]:
        if not (numbers := self.selected_rows):
            raise ClusTexError("click a token of a record, or its row, first")
        return numbers

    def _require_field(self, name: str) -> None:
        if name not in self.fields:
            raise ClusTexError(f"there is no field named {name!r}")

    def _require_row(self, number: int) -> None:
        if not 0 <= number < len(self.rows):
            raise ClusTexError(f"there is no record {number + 1}")

    def _replace(self, numbers: list[int], new: Callable[[int], Row]) -> None:
        chosen = set(numbers)
        self._commit(new(n) if n in chosen else row for n, row in enumerate(self.rows))

    def _commit(self, rows: Iterable[Row], fields: list[str] | None = None) -> None:
        kept = _in_page_order([row for row in rows if row.cells])
        step = Step(self.fields if fields is None else fields, kept)
        if step != self.step:
            self._done.append(self.step)
            self._undone.clear()
            self._take(step)

    def _travel(self, source: list[Step], target: list[Step], verb: str) -> None:
        if not source:
            raise ClusTexError(f"there is nothing to {verb}")
        target.append(self.step)
        self._take(source.pop())

    def _take(self, step: Step) -> None:
        self.step, self.own, self._picked = step, own_places(step.rows), None


def _field_name(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise ClusTexError("a field needs a name")
    if name.endswith("_url"):
        raise ClusTexError("names that end in _url are for addresses, which are not scored")
    return name


def _in_page_order(rows: list[Row]) -> list[Row]:
    """A record that the page lacks stays after the one before it."""
    starts = [-1]
    for own in own_places(rows):
        starts.append(own[0] if own else starts[-1])
    return [rows[number] for number in sorted(range(len(rows)), key=lambda n: starts[n + 1])]
