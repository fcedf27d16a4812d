"""Table headers: which rows they are, and which column each title stands over."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from clustex.page.grid import span
from clustex.page.tree import Node, Page
from clustex.table.names import column_name
from clustex.template.paths import Column

_DEEPEST = 6  # rows at the top of a table that may be its title or header


@lru_cache(maxsize=4096)
def title_key(title: str) -> str:
    return column_name(title) or title


def table_of(row: Node) -> Node:
    return row.parent.parent


def filled_cells(row: Node) -> list[Node]:
    return [cell for cell in row.children if cell.end > cell.start]


def top_rows(table: Node) -> list[Node]:
    rows = (row for section in table.children[:4] for row in section.children[:_DEEPEST])
    return [row for row in rows if row.tag == "tr" and row.end > row.start][:_DEEPEST]


def header_rows(table: Node, page: Page, known: Collection[str] = ()) -> list[Node]:
    """The rows at a table's top that are marked as its header, or that have `known` titles."""
    found: list[Node] = []
    for row in top_rows(table):
        cells = filled_cells(row)
        titles = (
            sum(title_key(page.text(cell.start, cell.end)) in known for cell in cells)
            if known
            else 0
        )
        is_marked = row.parent.tag == "thead" or all(cell.tag == "th" for cell in row.children)
        if len(row.children) == 1 and row not in page.carried:
            continue  # the table's title
        is_marked = is_marked or bool(known and title_key(page.text(row.start, row.end)) in known)
        if not (is_marked or titles > max(1, len(cells) / 2)):
            return found
        found.append(row)
    # Some tables are made of header cells throughout.
    return found if len(found) < 3 else [row for row in found if row.parent.tag == "thead"]


def titles_of(rows: list[Node], page: Page) -> list[str]:
    """Each column's title, with stacked headers joined."""
    stacks: dict[int, dict[str, None]] = {}
    for row in rows:
        for cell in filled_cells(row):
            text = page.text(cell.start, cell.end)
            for column in range(cell.rank, cell.rank + span(cell, "colspan")):
                stacks.setdefault(column, {})[text] = None
    return [" ".join(stacks.get(column, ())) for column in range(max(stacks, default=-1) + 1)]


def renumbering(titles: Sequence[str], known: Sequence[str]) -> dict[int, Column]:
    """Where a table's columns stand among the `known` ones, if not in the same places.

    A title that changed while its neighbours stayed, as a year may, keeps its column.

    >>> renumbering(["Town", "Stock", "Item"], ["Item", "Town"])
    {0: 2, 1: 'stock', 2: 1}
    >>> renumbering(["Item", "Town", "2024"], ["Item", "Town", "2023"])
    {}
    """
    titles, known = list(map(title_key, titles)), list(map(title_key, known))
    staying = sum(a == b for a, b in zip(titles, known, strict=False))
    places: dict[str, list[int]] = {}
    for number, title in enumerate(known, 1):
        places.setdefault(title, []).append(number)
    in_place = len(titles) == len(known) and staying == sum(title in places for title in titles)
    if not titles or not known or (in_place and 2 * staying >= len(known)):
        return {}
    moved: dict[int, Column] = {}
    for column, title in enumerate(titles):
        if title and places.get(title):
            moved[column] = places[title].pop(0)
        elif known[column : column + 1] != [""]:  # a column with no title can only stay
            moved[column] = title or f"new {column}"
    return moved
