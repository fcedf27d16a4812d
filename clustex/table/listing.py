"""What every extraction method returns: page text assigned to records and fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from clustex.page.tree import Page

JOINER = "; "

Value = tuple[int, str, int, int]  # record, text, start, end


@dataclass
class Column:
    """A field's values. A record may have none, or several.

    Parameters
    ----------
    name : str
    values : list of (record, text, start, end)
        The text is all or part of the page's tokens from `start` to `end`. A link's or an image's
        address has `start == end`.
    """

    name: str
    values: list[Value] = field(default_factory=list)

    def cells(self, size: int) -> list[str | None]:
        """One text a record, with repeated values joined."""
        cells: list[str | None] = [None] * size
        for record, text, _, _ in self.values:
            before = cells[record]
            cells[record] = text if before is None else before + JOINER + text
        return cells


@dataclass
class Listing:
    """What a method finds on a page.

    Parameters
    ----------
    size : int
        The number of records.
    columns : list of Column
    rule : object
        Says what repeats, and prints readably.
    clusters : sequence of int
        One a token.
    refined : sequence of int, optional
        The clusters after refinement. By default a token's column number, or -1.
    page : Page, optional
        Whose tokens these are, if not the visible page's.
    notes : sequence of str
    """

    size: int
    columns: list[Column]
    rule: Any
    clusters: Sequence[int]
    refined: Sequence[int] | None = None
    page: Page | None = None
    notes: Sequence[str] = ()
