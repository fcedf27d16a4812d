"""Row and column spans: which column a table cell is in."""

import re

from clustex.errors import ClusTexError
from clustex.page.nodes import Node

_NUMBER = re.compile(r"\s*\+?([0-9]{1,6})(?![0-9])")  # browsers ignore what follows, as in "2px"
_WIDEST = 1000  # as in browsers
_MOST_COPIES = 50  # for each cell that a table's markup has
_MOST_COLUMNS = 100_000


def span(cell: Node, attribute: str) -> int:
    """A cell's `colspan` or `rowspan`. A rowspan of 0 reaches the end of its section."""
    if not (match := _NUMBER.match(cell.element.attr(attribute) or "")):
        return 1
    written = match[1]
    if attribute == "colspan":
        return min(int(written), _WIDEST) or 1
    return int(written) or len(cell.parent.parent.children)


def place_cells(section: Node) -> dict[Node, list[Node]]:
    """Set each cell's rank to its column. Returns the cells that reach down into each row."""
    _refuse_runaway_spans(section)
    carried = {}
    reaching: list[tuple[Node, int, int]] = []  # cell, column after it, row after it
    for number, row in enumerate(section.children):
        reaching = [entry for entry in reaching if entry[2] > number]
        taken = {cell.rank: after for cell, after, _ in reaching}
        if reaching:
            carried[row] = [cell for cell, _, _ in reaching]
        column = 0
        for cell in row.children:
            while column in taken:
                column = taken[column]
            cell.rank = column
            column += span(cell, "colspan")
            if (rows := span(cell, "rowspan")) > 1:
                reaching.append((cell, column, number + rows))
    return carried


def _refuse_runaway_spans(section: Node) -> None:
    """Keep a table's cost in proportion to its markup. A span in every row would square it."""
    rows = section.children
    cells = copies = 0
    for number, row in enumerate(rows):
        cells += len(row.children)
        copies += sum(min(span(cell, "rowspan"), len(rows) - number) - 1 for cell in row.children)
        if sum(span(cell, "colspan") - 1 for cell in row.children) > _MOST_COLUMNS:
            raise ClusTexError(f"a table's colspans pass the limit of {_MOST_COLUMNS:,} columns")
    if copies > _MOST_COPIES * cells:
        raise ClusTexError(
            f"a table's rowspans make {copies:,} cells out of {cells:,}, "
            f"past the limit of {_MOST_COPIES} for each"
        )
