"""The part of a page that is a listing."""

from dataclasses import dataclass, field

from clustex.page.tree import Node, Page
from clustex.structure import tables
from clustex.structure.proposals import Record


@dataclass
class Region:
    """A listing's records and what heads them."""

    records: list[Record]
    cut: str
    headers: dict[Node, tables.Header] = field(default_factory=dict)  # by table
    heading: Record | None = None  # a header that is not a table's

    @property
    def is_table(self) -> bool:
        """Whether each record is a table row, or the same number of them."""
        height = len(self.records[0])
        return all(len(rows) == height and rows[-1].tag == "tr" for rows in self.records)

    def header_cells(self, record: int, line: int, cell: Node, page: Page) -> list[Node]:
        """What heads a cell in one of a record's rows."""
        rows = self.records[record]
        cells = self.headers.get(tables.table_of(rows[0]), {}).get(cell.rank, [])
        if len(rows) == 1:
            return cells
        # A stacked header mirrors the rows of a record.
        width = tables.width(rows[line], page)
        alike = [row for row in rows[: line + 1] if tables.width(row, page) == width]
        heads = [head for head in cells if tables.width(head.parent, page) == width]
        return heads[len(alike) - 1 : len(alike)]
