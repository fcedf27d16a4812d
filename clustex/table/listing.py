"""What every extraction method returns: page text assigned to records and fields."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from clustex.page.tree import Page

JOINER = "; "

# (record, text, start, end): the text comes from the page's tokens start to end. It may be only
# a part of them, and a link or image address has start == end.
Value = tuple[int, str, int, int]


@dataclass
class Column:
    """A field's values. A record may have none, or several."""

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
    """`size` records. `rule` says what repeats, and prints readably."""

    size: int
    columns: list[Column]
    rule: Any
    clusters: Sequence[int]  # one a token
    refined: Sequence[int] | None = None  # by default a token's column number, or -1
    page: Page | None = None  # whose tokens these are, if not the visible page's
    notes: Sequence[str] = ()
