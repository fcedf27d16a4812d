"""A token's place in its record, written so that it means the same on another page."""

from clustex.page.tree import CELLS, TEXT, Node, Page
from clustex.structure import tables
from clustex.structure.markup import lasting_classes
from clustex.structure.proposals import Record
from clustex.table.names import column_name

JOINT = " > "
Place = tuple[int, str]  # a token, and the path down to it


def tag_path(node: Node) -> str:
    return JOINT.join([outer.tag for outer in [node, *node.ancestors()][::-1]])


def column_names(headers: dict[Node, tables.Header], page: Page) -> dict[Node, dict[int, str]]:
    """Headers that identify their columns, so that a column may move."""
    named = {}
    for table, header in headers.items():
        names = {n: column_name(title) for n, title in tables.titles(header, page).items()}
        listed = list(names.values())
        named[table] = {n: name for n, name in names.items() if name and listed.count(name) == 1}
    return named


def places(
    record: Record, alone: bool, names: dict[Node, dict[int, str]], page: Page
) -> list[Place]:
    """The record's tokens with their paths, such as `td[price] > span.old`."""
    found: list[Place] = []
    first = record[0]
    if alone and first.tag == "tr":
        own = names.get(tables.table_of(first), {})
        for cell in sorted(tables.filled_cells(first, page), key=lambda cell: cell.rank):
            _descend(cell.children, f"td[{own.get(cell.rank, cell.rank + 1)}]", found)
    elif first.tag == "tr":
        for line, row in enumerate(record):
            for cell in row.children:
                _descend(cell.children, f"td[{cell.rank + 1} of row {line + 1}]", found)
    else:
        _descend(first.children if alone and len(record) == 1 else record, "", found)
    return found


def _descend(nodes: list[Node], path: str, found: list[Place]) -> None:
    for node in nodes:
        if node.tag == TEXT:
            found.append((node.start, path))
        elif node.end > node.start:
            step = (
                ".".join([node.tag, *lasting_classes(node.classes)]) if node.classes else node.tag
            )
            _descend(node.children, f"{path}{JOINT}{step}" if path else step, found)


def ranks(token: Node, record: Record, alone: bool) -> str:
    """How many elements precede the token, and each element around it, inside the record."""
    alone = alone and len(record) == 1
    top = record[0] if alone else record[0].parent
    found = []
    node = token
    while node.parent is not top and node.parent is not node and node.tag != "tr":
        found.append(node.rank)
        node = node.parent
    if node.tag not in CELLS or not alone or top.tag != "tr":
        found.append(node.rank - (0 if alone else record[0].rank))
    return " ".join(map(str, found[::-1]))
