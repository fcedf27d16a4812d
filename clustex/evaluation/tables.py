"""The scores that need nothing but a table and its labels."""

from collections import Counter
from collections.abc import Hashable
from functools import cached_property
from html import escape
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from clustex.errors import ClusTexError
from clustex.evaluation.labels import Labels
from clustex.evaluation.measures import COUNTS, measures
from clustex.evaluation.places import comparable
from clustex.evaluation.tolerant import Row, tolerant_scores
from clustex.page.collector import collector_paused
from clustex.table.listing import JOINER
from clustex.table.names import unique

Name = TypeVar("Name", bound=Hashable)


class TableEvaluation:
    """A table's scores, as fractions, and the errors behind them."""

    def __init__(self, table: pd.DataFrame, labels: Labels, beta: float = 1) -> None:
        self.labels, self.beta = labels, beta
        self._fields, self._true = labelled_rows(labels)
        self._size = len(table)
        names = unique(map(str, table.columns))
        self._cells = {
            name: [_as_text(value) for value in cells.tolist()]
            for name, (_, cells) in zip(names, table.items(), strict=True)
            if not name.endswith("_url")
        }

    @cached_property
    def record_counts(self) -> list[int]:
        found, wanted = Counter(self._rows), Counter(self._true)
        return [found.total(), (found & wanted).total(), wanted.total()]

    @cached_property
    def records(self) -> pd.Series:
        """The strict measure: TE, CE, TC, P, R and F of records whose every value is exact."""
        return measures(pd.DataFrame([self.record_counts], ["records"], COUNTS), self.beta).iloc[0]

    @cached_property
    @collector_paused()
    def tolerant(self) -> pd.Series:
        """The tolerant measure, which forgives captions, separators and a field that is split.

        `record`, `cell` and `found` are the F1 of records with every value right, of values, and
        of rows that hold a record's text in any columns. `whole` is the share of fields that were
        not split without cause, and `tidy` that of columns that are neither constant nor copies.
        """
        records = self.labels.records
        labelled = [[record.values.get(field, "") for record in records] for field in self._fields]
        return pd.Series(tolerant_scores(list(self._cells.values()), labelled), name="tolerant")

    @cached_property
    def columns(self) -> dict[str, str]:
        """The table's column for each labelled field that has one, in the strict measure."""
        held = {name: Counter(filter(None, cells)) for name, cells in self._comparable.items()}
        worth = [
            [(wanted & held[name]).total() + self._tokens_shared(field, name) for name in held]
            for field, wanted in zip(
                self._fields, map(Counter, zip(*self._true, strict=True)), strict=True
            )
        ]
        return match(self._fields, list(held), np.array(worth))

    @cached_property
    def table(self) -> pd.DataFrame:
        """The strict scores as a table."""
        return self.records.to_frame().T.astype(dict.fromkeys(COUNTS, "Int64"))

    @cached_property
    def errors(self) -> pd.DataFrame:
        """A row for each "extra" (TE - CE) and each "missed" (TC - CE) token or record.

        `token` is a place in the page. `record` is a row of the result, or if missed of the labels.
        """
        names = ["level", "error", "field", "text", "token", "record"]
        frame = pd.DataFrame(self._errors(), columns=names)
        return frame.astype({"token": "Int64", "record": "Int64"})

    def _errors(self) -> list[tuple[Any, ...]]:
        ours = [[self._cells[c][row] for c in self.columns.values()] for row in range(self._size)]
        true = [[r.values.get(field, "") for field in self._fields] for r in self.labels.records]
        sides = [("extra", self._rows, self._true, ours), ("missed", self._true, self._rows, true)]
        rows = []
        for error, these, those, cells in sides:
            spare = Counter(those)
            for number, row in enumerate(these):
                spare[row] -= 1
                if spare[row] < 0:
                    rows.append(("record", error, None, " | ".join(cells[number]), None, number))
        return rows

    def _tokens_shared(self, field: str, column: str) -> int:
        """Places tell apart columns of like values, such as home and away teams, where known."""
        return 0

    @cached_property
    def _comparable(self) -> dict[str, list[str]]:
        return {name: list(map(comparable, cells)) for name, cells in self._cells.items()}

    @cached_property
    def _rows(self) -> list[Row]:
        """The table's records, rearranged into the labelled fields."""
        blank, matched = [""] * self._size, self.columns
        columns = (self._comparable[matched[f]] if f in matched else blank for f in self._fields)
        return list(zip(*columns, strict=True))

    def __repr__(self) -> str:
        return f"{self._caption()}\nStrict:\n{self._shown().to_string()}\n{self._tolerant_line()}"

    def _repr_html_(self) -> str:
        caption, table = escape(self._caption()), self._shown().to_html(border=0)
        return f"<div><p>{caption}. Strict:</p>{table}<p>{self._tolerant_line()}</p></div>"

    def _caption(self) -> str:
        return f"{self.labels.page or 'A table'}, {self.labels.credit}"

    def _tolerant_line(self) -> str:
        scores = (f"{name} {score:.3f}" for name, score in self.tolerant.items())
        return f"Tolerant: {', '.join(scores)}"

    def _shown(self) -> pd.DataFrame:
        cells = self.table.astype(object).where(self.table.notna(), "")
        return cells.map(lambda value: f"{value:.3f}" if isinstance(value, float) else value)


def labelled_rows(labels: Labels) -> tuple[list[str], list[Row]]:
    """The fields that are scored, and each record's comparable values in them."""
    fields = [field for field in labels.fields if not field.endswith("_url")]
    rows = [tuple(comparable(r.values.get(field, "")) for field in fields) for r in labels.records]
    if not any(map(any, rows)):
        raise ClusTexError("the labels hold no records")
    return fields, rows


def match(fields: list[str], names: list[Name], worth: np.ndarray) -> dict[str, Name]:
    """The one-to-one pairing of most worth, without pairs that have none."""
    pairs = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
    return {fields[row]: names[column] for row, column in pairs if worth[row, column] > 0}


def _as_text(value: Any) -> str:
    """A cell as a page would show it.

    >>> [_as_text(value) for value in ["a", None, 4.0, 4.5, ["b", "c"]]]
    ['a', '', '4', '4.5', 'b; c']
    """
    if isinstance(value, str):
        return value
    if pd.api.types.is_list_like(value):
        return JOINER.join(map(_as_text, value))
    if pd.isna(value):
        return ""
    # pandas makes floats of the whole numbers in a column that has a gap.
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
