"""The names that a user gave a page's columns, and which were dropped, in any of its listings."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from clustex.errors import ClusTexError
from clustex.extraction.result import Extraction
from clustex.table.listing import Column


class Edit(NamedTuple):
    column: str  # the name that the method gave it
    values: frozenset[tuple[str, int, int]]
    name: str
    kept: bool

    def fits(self, column: Column) -> bool:
        """Whether this is the edited column: it has its name and mostly the same values."""
        if column.name != self.column:
            return False
        values = _values(column)
        return values == self.values or 2 * len(values & self.values) > len(values | self.values)


@dataclass(frozen=True)
class ColumnEdits:
    """Edits, the newest first. One is not forgotten while its column is out of view."""

    edits: tuple[Edit, ...] = ()

    @property
    def dropped(self) -> tuple[str, ...]:
        return tuple(edit.column for edit in reversed(self.edits) if not edit.kept)

    @property
    def names(self) -> dict[str, str]:
        return {edit.column: edit.name for edit in reversed(self.edits)}

    @property
    def renamed(self) -> dict[str, str]:
        return {old: new for old, new in self.names.items() if old not in (new, *self.dropped)}

    def adding(self, column: Column, name: str, kept: bool) -> "ColumnEdits":
        others = (edit for edit in self.edits if not edit.fits(column))
        return ColumnEdits((Edit(column.name, _values(column), name, kept), *others))

    def fitting(self, found: Extraction | None) -> "ColumnEdits":
        """Those that apply to a result, without the oldest ones if they cannot all be made."""
        columns = found.listing.columns if found else []
        newest = {next((edit for edit in self.edits if edit.fits(c)), None) for c in columns}
        fitting = ColumnEdits(tuple(edit for edit in self.edits if edit in newest))
        while found and fitting.edits:
            try:
                fitting.apply(found)
                break
            except ClusTexError:  # a new column has taken one of the names
                fitting = replace(fitting, edits=fitting.edits[:-1])
        return fitting

    def apply(self, found: Extraction) -> Extraction:
        found = found.drop(*self.dropped) if self.dropped else found
        return found.rename(self.renamed) if self.renamed else found


def _values(column: Column) -> frozenset[tuple[str, int, int]]:
    return frozenset(value[1:] for value in column.values)
