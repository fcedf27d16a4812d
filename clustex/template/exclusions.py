"""The rows that a template taught by examples leaves out, beyond those unlike its records."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from clustex.page.tree import Page
from clustex.template.classes import lasting_classes
from clustex.template.fields import Aligned, Field, Heading, Inherited
from clustex.template.landmarks import checksum
from clustex.template.records import Record

_ENOUGH = 3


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

    def add(self, unwanted: Sequence[Record], kept: Sequence[Record], page: Page) -> int:
        """Leave out rows like these, but none of those kept. Returns how many cannot be."""
        others = [set(_marks(record, page)) for record in kept]
        used = set().union(*others)
        # A field that a few records all have may yet be optional.
        shared = sorted(set.intersection(*others)) if len(others) >= _ENOUGH else []
        for record in unwanted:
            if not self._hold(record, page):
                *markup, text = _marks(record, page)
                if new := [mark for mark in markup if mark not in used]:
                    self.having.append(new[0])
                elif gaps := [m for m in shared if m.startswith("tags") and m not in markup]:
                    self.lacking.append(gaps[0])
                elif text not in used:
                    self.having.append(text)
        return sum(not self._hold(record, page) for record in unwanted)

    def _hold(self, record: Record, page: Page) -> bool:
        marks = set(_marks(record, page)) if self.having or self.lacking else set()
        return not (marks.isdisjoint(self.having) and marks.issuperset(self.lacking))


def _marks(record: Record, page: Page) -> Iterator[str]:
    """What may set a row apart, the most telling first. The last is its very text."""
    yield from (f"class {name}" for name in lasting_classes(record.nodes[0].classes))
    yield from (f"style {value.path.style}" for value in record.values)
    yield from (f"tags {value.path.tags}" for value in record.values)
    yield f"text {checksum(page.text(record.start, record.end))}"
