"""Which of a table's rows are records."""

from collections import Counter
from itertools import chain

from clustex.page.grid import span
from clustex.page.tree import Node, Page
from clustex.structure import tables
from clustex.structure.markup import is_emphasised
from clustex.structure.region import Region


def settle_rows(rows: list[Node], kin: list[Node], page: Page) -> Region:
    by_table = tables.by_table(rows)
    heads = {table: tables.header_rows(table, own, page) for table, own in by_table.items()}
    headers = {table: tables.header_of(found) for table, found in heads.items()}
    main = max(by_table, key=lambda table: sum(row.end - row.start for row in by_table[table]))
    chosen = {t for t in by_table if _same_columns(t, main, by_table, headers, page)}
    head_rows = {row for table in chosen for row in heads[table]}
    head_texts = {tuple(page.texts[row.start : row.end]) for row in head_rows}
    body = [row for row in rows if tables.table_of(row) in chosen and row not in head_rows]
    if not body:
        return Region([], "alone")
    filled = Counter(cell.rank for row in body for cell in tables.filled_cells(row, page))
    core = {column for column, count in filled.items() if 2 * count > len(body)}
    width = Counter(tables.width(row, page) for row in body).most_common(1)[0][0]
    for table in chosen:
        if _heads_a_section(heads[table], kin, width, page):
            headers[table] = {}
    proposed = set(body)
    records = [
        [row]
        for row in kin
        if tables.table_of(row) in chosen
        and row.parent.tag not in ("tfoot", "thead")
        and tuple(page.texts[row.start : row.end]) not in head_texts
        and _is_data_row(row, core, width, row in proposed, page)
    ]
    if records and not headers[main] and (apart := _header_apart(records[0][0], width, page)):
        headers = dict.fromkeys(headers, tables.header_of([apart]))
    return Region(
        records, "alone", {table: headers[table] for table in by_table if table in chosen}
    )


def with_stacked_headers(region: Region, page: Page) -> Region:
    """Headers for records of several rows. They may have been taken for the first record."""
    for table, rows in tables.by_table(chain.from_iterable(region.records)).items():
        heads = (
            tables.header_rows(table, rows, page) if len(rows) > 2 * len(region.records[0]) else []
        )
        region.headers[table] = tables.header_of(heads)
        if rows[0] in heads:
            region.records = [record for record in region.records if record[0] not in heads]
    return region


def _header_apart(first: Node, width: int, page: Page) -> Node | None:
    """A header row in a table of its own just above, as keeps it in view while rows scroll."""
    above = page.tokens[first.start - 1] if first.start else page.root
    row = next((node for node in above.ancestors() if node.tag == "tr"), None)
    if row is None or len(row.children) != width or row.end != first.start or width < 2:
        return None
    return row if all(map(is_emphasised, page.tokens[row.start : row.end])) else None


def _heads_a_section(head: list[Node], rows: list[Node], width: int, page: Page) -> bool:
    """Whether a seeming header is only the first of several section rows."""
    if len(head) != 1 or len(head[0].children) >= width:
        return False
    table, cells = tables.table_of(head[0]), len(head[0].children)
    alike = (r for r in rows if len(r.children) == cells and tables.table_of(r) is table)
    return len({page.texts[r.start] for r in alike if is_emphasised(page.tokens[r.start])}) > 1


def _same_columns(
    table: Node,
    main: Node,
    rows: dict[Node, list[Node]],
    headers: dict[Node, tables.Header],
    page: Page,
) -> bool:
    """Whether a table continues the main one: like headers, or else as many columns."""
    if table is main:
        return True
    if headers[table] and headers[main]:
        own, wanted = (set(tables.titles(headers[t], page).values()) for t in (table, main))
        return 2 * len(own & wanted) >= max(len(own), len(wanted))
    widths = ({tables.width(row, page) for row in rows[t][-3:]} for t in (table, main))
    return not next(widths).isdisjoint(next(widths))


def _is_data_row(row: Node, core: set[int], width: int, proposed: bool, page: Page) -> bool:
    cells = tables.filled_cells(row, page)
    own = [cell for cell in cells if cell.parent is row]
    shared = core.intersection([cell.rank for cell in cells])
    if len(shared) == len(core) and tables.width(row, page) == width and own[-1].tag != "th":
        return True
    if all(cell.tag == "th" for cell in own) and len(own) < len(core) + (not proposed):
        return False
    if len(core) < 2:
        return bool(shared) and (proposed or tables.width(row, page) == width)
    if len(own) == 1:
        if span(own[0], "colspan") > 1 or 2 * tables.width(row, page) <= width:
            return False
        if is_emphasised(page.tokens[row.start]) or len(core) > 3:
            return False
    if 2 * len(shared) > len(core):
        return True
    return min(core) in shared and (tables.width(row, page) == width or len(shared) > 1)
