"""A labelling session: the records, the selection, and edits that can be undone."""

from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import Literal

from clustex.errors import ClusTexError
from clustex.notebook.labelling.offers import Correction, Offer
from clustex.notebook.labelling.placing import carry_down, find_homes, with_tokens, without_tokens
from clustex.notebook.labelling.splitting import joined_row, split_at
from clustex.notebook.labelling.step import Step
from clustex.notebook.likeness import token_kinds
from clustex.notebook.rows import Row, cuts_between
from clustex.notebook.selectable import Selectable
from clustex.notebook.values import Cell, Span, cell_at, cell_text, find_cell, merged
from clustex.page.tree import Page

Gesture = Literal["clicks", "range", "alike"]


class Session:
    """An edit acts on the selection. One that cannot raises a ClusTexError and changes nothing.

    After an edit of one record, `offer` may hold the same edit for the others.
    """

    def __init__(self, page: Page, fields: list[str], rows: list[Row]) -> None:
        self.page = page
        self.selected: list[Span] = []
        self.offer: Offer | None = None
        self._picked: int | None = None  # a record chosen as such; it may have no tokens
        self._pivot = Span(0, 0, 0)  # where a range starts
        self._gesture: Gesture = "clicks"
        self._done: list[Step] = []
        self._undone: list[Step] = []
        self._take(Step(Selectable(page, cuts_between(rows)), fields, rows))

    @property
    def fields(self) -> list[str]:
        return self.step.fields

    @property
    def rows(self) -> list[Row]:
        return self.step.rows

    @property
    def selected_text(self) -> str:
        """What an assignment would store."""
        return cell_text(cell_at(self.page, self.selected, self._gesture == "range"))

    @property
    def selected_rows(self) -> list[int]:
        """The records that own a selected token, or else have one between their own."""
        if self._picked is not None:
            return [self._picked]
        chosen = set(self.selected)
        owners = [number for number, own in enumerate(self.step.own) if not chosen.isdisjoint(own)]
        return owners or [
            number
            for number, own in enumerate(self.step.own)
            if own and self.selected and own[0] < self.selected[0] < own[-1]
        ]

    def select(self, key: int, extend: bool = False, toggle: bool = False) -> None:
        """Select a token, all from the last one to it, or it as well as the others."""
        token = self.step.tokens.by_key(key)
        if extend and self.selected:
            first, last = sorted([token, self.step.tokens.at(self._pivot)])
            self._select((t for t in self.step.tokens.all() if first <= t <= last), "range")
        else:
            self._select({*self.selected} ^ {token} if toggle else [token], "clicks")
            self._pivot = token

    def select_alike(self) -> None:
        wanted = {self._kinds[token.place] for token in self._tokens()}
        self._select((t for t in self.step.tokens.all() if self._kinds[t.place] in wanted), "alike")

    def select_row(self, number: int) -> None:
        self._require_row(number)
        self._select(self.step.own[number], "range")
        self._picked, self._pivot = number, min(self.selected, default=self._pivot)

    def add_field(self, name: str) -> None:
        if (name := _field_name(name)) in self.fields:
            raise ClusTexError(f"there is already a field named {name!r}")
        self._commit(self.rows, [*self.fields, name])

    def rename_field(self, old: str, new: str) -> str:
        """Name a whole column, and return the name. The name of another joins the two."""
        self._require_field(old)
        new = _field_name(new)

        def renamed(row: Row) -> Row:
            cells = dict(row.cells)
            if old in cells:
                cell = cells.pop(old)
                cells[new] = merged(self.page, [cells[new], cell]) if new in cells else cell
            return row._replace(cells=cells)

        fields = dict.fromkeys(new if field == old else field for field in self.fields)
        self._commit(map(renamed, self.rows), list(fields))
        return new

    def drop_field(self, name: str) -> None:
        self._require_field(name)
        rows = (
            row._replace(cells={field: cell for field, cell in row.cells.items() if field != name})
            for row in self.rows
        )
        self._commit(rows, [field for field in self.fields if field != name])

    def assign(self, field: str, text: str = "") -> None:
        """Give the selected tokens to a field; with `text`, only that part of them."""
        self._require_field(field)
        chosen, part, before = self._tokens(), self._part(text, field), self.step
        homes = find_homes(before, chosen, field, self._gesture != "alike")
        if part and any(taken != chosen for taken in homes.values()):
            raise ClusTexError("a part of the text can go to one record at a time")
        rows, lines = dict(enumerate(self.rows)), self._gesture == "range"
        for number, taken in homes.items():
            row = rows.get(number, Row({}))
            rows[number] = with_tokens(before.tokens, row, field, taken, part, lines)
        self._commit(rows.values())
        if edit := self._correction(before, list(homes)):
            self.offer = edit.assign(chosen, field, part, lines)

    def unassign(self) -> None:
        chosen, numbers, before = self._tokens(), self.selected_rows, self.step
        gone = set(chosen)
        self._commit(without_tokens(before.tokens, row, gone) for row in self.rows)
        if edit := self._correction(before, numbers):
            self.offer = edit.unassign(chosen)

    def carry_down(self, field: str) -> None:
        """Take the selected tokens as headings: the records below each share it as this field."""
        self._require_field(field)
        self._commit(carry_down(self.step.tokens, self.rows, self._tokens(), field))

    def split(self, text: str = "") -> None:
        """Start a record at the first selected token; with `text`, where that part starts."""
        part, before = self._part(text), self.step
        start = part[0].spans[0] if part else self._tokens()[0]
        token = before.tokens.at(start)
        inside = start.start > token.start
        numbers = [] if inside else self._records()[:1]
        if (after := split_at(before, [start[:2]])) == before:
            raise ClusTexError("a record already starts there; trim the Text box to split a token")
        self._advance(after)
        if inside:
            self._select([after.tokens.at(start)], "clicks")
            self.offer = Correction(self._kinds, before, after, 0).cut(token, start.start)
        elif edit := self._correction(before, numbers):
            self.offer = edit.split(token)

    def join(self) -> None:
        """Make one record of those selected, or of the one selected and the one before it."""
        numbers, before = self._records(), self.step
        numbers = numbers if len(numbers) > 1 else [numbers[0] - 1, *numbers]
        if numbers[0] < 0:
            raise ClusTexError("there is no record before the first")
        joined = joined_row([self.rows[number] for number in numbers])
        self._replace(numbers, lambda number: joined if number == numbers[0] else Row({}))
        if edit := self._correction(before, numbers[1:]):
            self.offer = edit.join()

    def delete(self) -> None:
        numbers, before = self._records(), self.step
        self._replace(numbers, lambda _: Row({}))
        if edit := self._correction(before, numbers):
            self.offer = edit.delete()

    def accept_offer(self) -> None:
        if self.offer is None:
            raise ClusTexError("correct one record first; no other needs the last correction")
        self._advance(self.offer.step)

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
    def _kinds(self) -> list[Hashable]:
        return token_kinds(self.page)

    def _select(self, tokens: Iterable[Span], gesture: Gesture) -> None:
        self.selected, self._picked, self._gesture = sorted(tokens), None, gesture

    def _tokens(self) -> list[Span]:
        if not self.selected:
            raise ClusTexError("click a token first")
        return self.selected

    def _part(self, text: str, field: str = "") -> Cell:
        """The text's place in the selection; nothing if it is all of it."""
        chosen, text = self._tokens(), " ".join(text.split())
        if text in ("", self.selected_text):
            return ()
        cells = (self.rows[number].cells.items() for number in self.selected_rows)
        others = Row({name: cell for items in cells for name, cell in items if name != field})
        if not (part := find_cell(self.page, chosen, text, taken=others.spans if field else ())):
            raise ClusTexError(f"the selected text does not hold {text!r}")
        return part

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

    def _correction(self, before: Step, numbers: list[int]) -> Correction | None:
        """The edit just made, if it changed one record that was there before."""
        if len(numbers) != 1 or numbers[0] >= len(before.rows) or self.step is before:
            return None
        return Correction(self._kinds, before, self.step, numbers[0])

    def _replace(self, numbers: list[int], new: Callable[[int], Row]) -> None:
        chosen = set(numbers)
        self._commit(new(n) if n in chosen else row for n, row in enumerate(self.rows))

    def _commit(self, rows: Iterable[Row], fields: list[str] | None = None) -> None:
        self._advance(Step(self.step.tokens, self.fields if fields is None else fields, rows))

    def _advance(self, step: Step) -> None:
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
        self.step, self._picked = step, None
        self.selected = sorted(set(map(step.tokens.at, self.selected)))
        self.offer = None


def _field_name(name: str) -> str:
    name = " ".join(name.split())
    if not name:
        raise ClusTexError("a field needs a name")
    if name.endswith("_url"):
        raise ClusTexError("names that end in _url are for addresses, which are not scored")
    return name
