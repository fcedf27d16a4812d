"""The rows that a template taught by examples leaves out, beyond those unlike its records."""

from collections.abc import Iterator, Sequence
from itertools import chain

from msgspec import Struct

from clustex.page.tree import Page
from clustex.template.classes import lasting_classes
from clustex.template.fields import Aligned, Field, Heading, Inherited
from clustex.template.landmarks import checksum
from clustex.template.records import Record


class Exclusions(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """A row is left out if it is empty, has a mark in `having`, or lacks one in `lacking`."""

    having: list[str] = []
    lacking: list[str] = []

    def found_in(self, aligned: Aligned, fields: Sequence[Field]) -> set[int]:
        """The numbers of such rows."""
        own = (field for field in fields if not isinstance(field, Heading | Inherited))
        filled = {cell[0] for field in own for cell in field.cells(aligned)}
        return {
            number
            for number, record in enumerate(aligned.records)
            if number not in filled or self._hold(record, aligned.page)
        }

    def add(self, unwanted: Record, kept: Sequence[Record], page: Page) -> bool:
        """Leave out rows like one, by its most general mark that spares the others, if any does."""
        if self._hold(unwanted, page):
            return True
        others = [set(_marks(record, page)) for record in kept]
        used, own = set().union(*others), list(_marks(unwanted, page))
        # A row that merely lacks a field may be sparse, so that is the last reason but its text.
        shared = set.intersection(*others) if len(others) > 2 else set()
        reasons = chain(
            ((self.having, mark) for mark in own if mark not in used and mark[:4] != "text"),
            ((self.lacking, mark) for mark in sorted(shared) if mark not in own and mark[:4] == "tags"),
            ((self.having, mark) for mark in own if mark not in used),
        )
        for marks, mark in reasons:
            marks.append(mark)
            return True
        return False

    def _hold(self, record: Record, page: Page) -> bool:
        marks = set(_marks(record, page)) if self.having or self.lacking else set()
        return not (marks.isdisjoint(self.having) and marks.issuperset(self.lacking))


def _marks(record: Record, page: Page) -> Iterator[str]:
    yield from (f"class {name}" for name in lasting_classes(record.nodes[0].classes))
    yield from (f"style {value.path.style}" for value in record.values)
    yield from (f"tags {value.path.tags}" for value in record.values)
    yield f"text {checksum(page.text(record.start, record.end))}"
