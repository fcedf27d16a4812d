"""From a proposal to its records: strays leave, missed records join, headers are set aside."""

from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import chain

from clustex.page.grid import span
from clustex.page.tree import BLOCKS, Node, Page
from clustex.structure import tables
from clustex.structure.kinds import SHORT, has_digit, shape
from clustex.structure.markup import is_emphasised, lasting_classes, link_around, wrappers
from clustex.structure.proposals import Proposal, Record
from clustex.structure.ranking import is_furniture, is_preformatted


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


def settle(proposal: Proposal, page: Page) -> Region:
    proposal = _lifted(proposal)
    region = Region(proposal.records, proposal.cut)
    if proposal.cut == "alone" and region.is_table:
        return _settle_rows([row for (row,) in proposal.records], proposal.kin, page)
    if proposal.cut == "br" and is_preformatted(proposal.records[0][0]):
        return region  # its lines are judged by their columns
    looks = [_looks(record, page) for record in proposal.records]
    usual = _Usual(proposal.records, looks, page)
    records = [r for r, own in zip(proposal.records, looks, strict=True) if usual.admits(r, own)]
    if proposal.cut == "alone" and records:
        records = sorted(records + _missed(records, proposal, usual, page), key=_start)
    region.records = records = _without_loose_ends(records, page)
    if records and region.is_table:
        return _with_stacked_headers(region, page)
    if len(records) > 3 and _is_heading(records[0], records[1:30], page):
        region.heading, region.records = records[0], records[1:]
    return region


def _lifted(proposal: Proposal) -> Proposal:
    """Records that fill a paragraph or list item as those, whose inner markup may vary."""
    if proposal.cut != "alone" or proposal.records[0][0].tag in BLOCKS:
        return proposal
    blocks = [
        next((n for n in wrappers(node) if n.tag in BLOCKS), None) for (node,) in proposal.records
    ]
    lifted = [block for block in blocks if block and block.tag in ("li", "p")]
    if len(lifted) < 0.8 * len(blocks):
        return proposal
    return Proposal([[block] for block in lifted], "alone", lifted)


def _without_loose_ends(records: list[Record], page: Page) -> list[Record]:
    """Without a first or last record that stands apart and starts unlike all the others."""

    def opening(record: Record) -> str:
        return page.tokens[record[0].start].parent.tag

    def apart(end: Record, earlier: Record, later: Record) -> bool:
        lone = end[-1].end - end[0].start == 1 < records[2][-1].end - records[2][0].start
        return lone or earlier[-1].end < later[0].start

    if len(records) > 5 and len(usual := {opening(record) for record in records[2:-2]}) == 1:
        for _ in range(2):
            if opening(records[0]) not in usual and apart(records[0], records[0], records[1]):
                records = records[1:]
            if opening(records[-1]) not in usual and apart(records[-1], *records[-2:]):
                records = records[:-1]
    return records


def _with_stacked_headers(region: Region, page: Page) -> Region:
    """Headers for records of several rows. They may have been taken for the first record."""
    by_table = defaultdict(list)
    for rows in region.records:
        by_table[tables.table_of(rows[0])] += rows
    for table, rows in by_table.items():
        heads = (
            tables.header_rows(table, rows, page) if len(rows) > 2 * len(region.records[0]) else []
        )
        region.headers[table] = tables.header_of(heads)
        if rows[0] in heads:
            region.records = [record for record in region.records if record[0] not in heads]
    return region


def _start(record: Record) -> int:
    return record[0].start


def _looks(record: Record, page: Page) -> set[tuple]:
    """The tags and classes that a record's tokens sit in, wherever the record is."""
    tokens = page.tokens[record[0].start : record[-1].end]
    found = {(t.parent.tag, t.parent.classes or t.parent.parent.classes) for t in tokens}
    return {(tag, lasting_classes(classes)[:1]) for tag, classes in found}


def _mark(node: Node) -> tuple[str, tuple[str, ...]]:
    return node.tag, lasting_classes(node.classes)[:1]


def _opening(record: Record, page: Page) -> str:
    return shape(page.texts[record[0].start][:12])[:2]


class _Usual:
    """What most of a proposal's records have in common."""

    def __init__(self, records: list[Record], looks: list[set[tuple]], page: Page) -> None:
        self.page = page
        counts = Counter(chain.from_iterable(looks))
        self.core = {look: n / len(looks) for look, n in counts.items() if 2 * n > len(looks)}
        self.known = {look for look, n in counts.items() if n > 2}
        self.mark = Counter(_mark(record[0]) for record in records).most_common(1)[0][0]
        opening, count = Counter(_opening(r, page) for r in records).most_common(1)[0]
        self.opening = opening if count >= 0.8 * len(records) else None
        self.size = sorted(r[-1].end - r[0].start for r in records)[len(records) // 2]

    def coverage(self, looks: set[tuple]) -> float:
        shared = sum([share for look, share in self.core.items() if look in looks])
        return shared / sum(self.core.values()) if self.core else 1.0

    def admits(self, record: Record, looks: set[tuple]) -> bool:
        """A sparse record passes if it is made like the rest and does not read as a heading."""
        size = record[-1].end - record[0].start
        coverage = self.coverage(looks)
        if coverage >= 0.6 and 2 * size > self.size:
            return True
        alike = _mark(record[0]) == self.mark
        if size < 3 and self.opening is not None and _opening(record, self.page) != self.opening:
            return alike and coverage >= 0.5 and size > 1
        if self.size == 1:  # one value, linked or not
            return alike and (coverage > 0 or not is_emphasised(self.page.tokens[record[0].start]))
        if coverage >= 0.5:
            return alike or size > 1
        if alike and self.mark[1] and coverage >= 0.25 and size > 2 and 2 * size >= self.size:
            return True  # a record in another design, such as a promoted one
        return alike and coverage > 0 and 2 * len(looks & self.known) > len(looks)


def _missed(records: list[Record], proposal: Proposal, usual: _Usual, page: Page) -> list[Record]:
    """Like elements that the proposal left out, some of them wrapped differently."""
    starts = [record[0].start for record in records]
    parents = {record[0].parent for record in records}
    proposed = {record[0] for record in proposal.records}
    top = next(n for n in records[0][0].ancestors() if n.end >= records[-1][0].end)
    tag = usual.mark[0]
    found: list[Record] = []
    for node in page.elements:
        if node.tag != tag or node in proposed or not top.start <= node.start < node.end <= top.end:
            continue
        before = bisect_right(starts, node.end - 1) - 1
        if before >= 0 and records[before][0].end > node.start:
            continue  # inside a record, or around one
        if found and found[-1][0].end > node.start:
            continue
        looks = _looks([node], page)
        coverage = usual.coverage(looks)
        alike = _mark(node) == usual.mark
        if node.end - node.start > 4 * usual.size + 4:
            continue
        if node.parent in parents:
            fits = usual.admits([node], looks) and (alike or coverage >= 0.6)
        else:
            distinctive = len(usual.core) > 1 and (usual.mark[1] or starts[0] < node.start)
            fits = bool(alike and distinctive and coverage >= 0.75)
            fits = fits and not is_furniture(node.ancestors(), page)
        if fits:
            found.append([node])
    return found


def _is_heading(first: Record, others: list[Record], page: Page) -> bool:
    """Whether the first record is only short words, where all the others have numbers."""
    texts = page.texts[first[0].start : first[-1].end]
    if len(texts) < 2 or any(len(text) > SHORT or has_digit(text) for text in texts):
        return False
    if not all(has_digit(page.text(record[0].start, record[-1].end)) for record in others):
        return False
    tokens = page.tokens[first[0].start : first[-1].end]
    later = [page.tokens[record[0].start : record[-1].end] for record in others]
    bolder = all(map(is_emphasised, tokens)) and not all(map(is_emphasised, later[0]))
    unlinked = not any(map(link_around, tokens)) and all(any(map(link_around, t)) for t in later)
    return bolder or unlinked or first[0].classes not in {record[0].classes for record in others}


def _settle_rows(rows: list[Node], kin: list[Node], page: Page) -> Region:
    by_table = defaultdict(list)
    for row in rows:
        by_table[tables.table_of(row)].append(row)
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
    return Region(
        records, "alone", {table: headers[table] for table in by_table if table in chosen}
    )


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
