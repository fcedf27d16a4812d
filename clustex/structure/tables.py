"""Data tables: which rows are headers, and what they call each column."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from clustex.page.grid import span
from clustex.page.tree import Node, Page
from clustex.structure.kinds import SHORT, has_digit
from clustex.structure.markup import is_emphasised, link_around

_DEEPEST_HEADER = 4
Header = dict[int, list[Node]]  # a column's header cells, top first


def filled_cells(row: Node, page: Page) -> list[Node]:
    """A row's cells with text, those that reach down from the rows above included."""
    cells = [cell for cell in row.children if cell.end > cell.start]
    if above := page.carried.get(row):
        cells += [cell for cell in above if cell.end > cell.start]
    return cells


def width(row: Node, page: Page) -> int:
    return len(row.children) + len(page.carried.get(row, ()))


def table_of(row: Node) -> Node:
    return row.parent.parent


def by_table(rows: Iterable[Node]) -> dict[Node, list[Node]]:
    grouped = defaultdict(list)
    for row in rows:
        grouped[table_of(row)].append(row)
    return grouped


def header_rows(table: Node, body: list[Node], page: Page) -> list[Node]:
    """The rows at a table's top that name the columns of the `body` rows."""
    rows = []
    for section in table.children:
        rows += [r for r in section.children[:12] if r.tag == "tr" and r.end > r.start]
        if len(rows) >= 12:
            break
    sample = body[len(body) // 3 :][:30]
    found: list[Node] = []
    for row in rows[: _DEEPEST_HEADER + 2]:
        cells = [cell for cell in row.children if cell.end > cell.start]
        if len(cells) == 1 and row not in page.carried and len(sample[0].children) > 1:
            if found or row in sample:
                break
            continue  # the table's title
        marked = row.parent.tag == "thead" or all(cell.tag == "th" for cell in cells)
        marked = marked and (row.parent.tag == "thead" or not _all_header_cells(sample, row))
        if not (
            marked or ((not found or row in page.carried) and _unlike_body(cells, sample, page))
        ):
            break
        found.append(row)
    return found


def _all_header_cells(rows: list[Node], besides: Node) -> bool:
    others = [row for row in rows if row is not besides]
    return len(others) > 2 and all(cell.tag == "th" for row in others for cell in row.children)


def _unlike_body(cells: list[Node], body: list[Node], page: Page) -> bool:
    """Whether these cells are short words where the columns below have numbers, links or
    plainer type."""
    body = [row for row in body if row is not cells[0].parent]
    if not body or any(len(page.text(c.start, c.end)) > 2 * SHORT for c in cells):
        return False
    below: dict[int, list[Node]] = {cell.rank: [] for cell in cells}
    for row in body:
        for cell in row.children:
            if cell.end > cell.start and cell.rank in below:
                below[cell.rank].append(cell)
    against = marked = 0
    for cell in cells:
        if not (column := below[cell.rank]):
            continue
        token, tokens = page.tokens[cell.start], [page.tokens[c.start] for c in column]
        bolder = is_emphasised(token) and sum(map(is_emphasised, tokens)) < 0.5 * len(tokens)
        marked += bolder
        if sum(bool(has_digit(page.text(c.start, c.end))) for c in column) >= 0.8 * len(column):
            if has_digit(page.text(cell.start, cell.end)):
                against -= 2 * (not bolder)
            else:
                against += 1 + (len(column) > 3 and len(page.texts[cell.start].split()) < 3)
        elif all(map(link_around, tokens)):
            against += len(tokens) > 2 if link_around(token) is None else -2 * (not bolder)
    return against + marked >= min(2, max(1, len(cells) - 1))


def header_of(rows: list[Node]) -> Header:
    header: Header = {}
    for row in rows:
        for cell in row.children:
            if cell.end > cell.start:
                for column in range(cell.rank, cell.rank + span(cell, "colspan")):
                    header.setdefault(column, []).append(cell)
    return header


def titles(header: Header, page: Page) -> dict[int, str]:
    """Each column's header text, with stacked headers joined."""
    return {
        column: " ".join(dict.fromkeys(page.text(cell.start, cell.end) for cell in cells))
        for column, cells in header.items()
    }


def column_keys(named: dict[Node, dict[int, str]]) -> dict[Node, dict[int, int]]:
    """For tables whose headers come in another order: their columns' places in the widest."""
    widest = max(named.values(), key=len, default={})
    places = {title: column for column, title in widest.items()}
    moved = {}
    for table, own in named.items():
        distinct = (
            len(places) == len(widest) and max(Counter(own.values()).values(), default=1) == 1
        )
        if distinct and any(places.get(title, column) != column for column, title in own.items()):
            for title in own.values():
                places.setdefault(title, max(places.values()) + 1)
            widest = {column: title for title, column in places.items()}
            moved[table] = {column: places[title] for column, title in own.items()}
    return moved
