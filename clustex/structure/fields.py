"""Fields: records are aligned level by level, down to the pieces that hold one value."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import groupby

from clustex.page.tree import CELLS, TEXT, Node, Page
from clustex.structure import tables
from clustex.structure.alignment import Slot, align
from clustex.structure.cutting import Cut
from clustex.structure.items import PLAIN, Item, Part, Wording, itemise
from clustex.structure.kinds import CURRENCY, kind
from clustex.structure.markup import ends_with_colon, is_emphasised
from clustex.structure.region import Region
from clustex.structure.repeats import attach_captions, fold_repeats, recurring_signs
from clustex.structure.unwrapping import levelled, unwrapped
from clustex.table.listing import Value

_DEEPEST = 25
_PROSE = 60  # characters, on average
_TYPED = ("date", "email", "phone", "price", "time", "website")
_PROSE_TAGS = frozenset({TEXT, "blockquote", "div", "ol", "p", "pre", "ul"})
_AMOUNT = re.compile(rf"{CURRENCY} ?\d[\d.,]*(?: \d\d)?\*?|\d[\d.,]* ?{CURRENCY}\*?").fullmatch


@dataclass(eq=False)
class Field:
    values: list[Value]
    repeated: bool = False
    header: str = ""  # what a table's header calls it
    caption: str = ""  # what the records call it
    whole_cell: bool = False
    cut: Cut | None = None
    merged_into: "Field | None" = None

    @property
    def filled(self) -> int:
        return len({value[0] for value in self.values}) if self.repeated else len(self.values)

    def absorb(self, other: "Field") -> None:
        self.values = sorted(self.values + other.values, key=lambda value: value[0])
        self.repeated |= other.repeated
        other.merged_into = self


def find_fields(region: Region, page: Page) -> list[Field]:
    wording = Wording(region.records, page)
    if region.is_table:
        return _table_fields(region, wording)
    return _split(list(enumerate(region.records)), wording, 0)


def _whole(parts: list[Part], page: Page) -> Field:
    text = page.text
    return Field(
        [
            (r, text(nodes[0].start, nodes[-1].end), nodes[0].start, nodes[-1].end)
            for r, nodes in parts
        ]
    )


def _table_fields(region: Region, wording: Wording) -> list[Field]:
    page = wording.page
    titles = {table: tables.titles(header, page) for table, header in region.headers.items()}
    moved = tables.column_keys(titles)
    cells: dict[tuple[int, int], list[Part]] = defaultdict(list)
    for record, rows in enumerate(region.records):
        places = moved.get(tables.table_of(rows[0]), {})
        for line, row in enumerate(rows):
            for cell in tables.filled_cells(row, page):
                if line == 0 or cell.parent is row:
                    cells[line, places.get(cell.rank, cell.rank)].append((record, [cell]))
    fields = []
    for (line, _), parts in sorted(cells.items()):
        heads = (region.header_cells(record, line, cell, page) for record, (cell,) in parts)
        head: list[Node] = next(filter(None, heads), [])
        found = _split(parts, wording, 1)
        lines = page.texts[head[-1].start : head[-1].end] if head else []
        if len(found) > 1 and len(lines) != len(found):
            found = _cell_fields(found, parts, bool(head), page)
        title = tables.titles({0: head}, page)[0]
        for place, field in enumerate(found):
            field.header = lines[place] if len(lines) == len(found) > 1 else title
            field.whole_cell = len(found) == 1 and (
                bool(head) or not ends_with_colon(field.values[0][1])
            )
        fields += found
    return fields


def _cell_fields(fields: list[Field], parts: list[Part], headed: bool, page: Page) -> list[Field]:
    """A table column is one field with markup in it, unless its cells plainly hold several."""
    holders = [page.tokens[field.values[0][2]].parent for field in fields]
    if any(map(_is_classed_in_cell, holders)):
        return fields
    regular = [
        node
        for node, field in zip(holders, fields, strict=True)
        if field.filled >= 0.7 * len(parts) and len({value[1] for value in field.values}) > 1
    ]
    plain = all(node.tag in ("p", "td", "th") for node in regular)
    if (len(regular) > 1 and not (headed and plain)) or (not headed and len(fields) > 3):
        return fields
    lead = fields[0]
    if not plain and not lead.repeated and len(lead.values) == len(parts):
        # A link or bold title, with now and then a remark after it.
        rest = [(v[0], v[3], cell.end) for v, (_, (cell,)) in zip(lead.values, parts, strict=True)]
        remarks = [(r, page.text(start, end), start, end) for r, start, end in rest if start < end]
        return [lead, Field(remarks)] if remarks else [lead]
    return [_whole(parts, page)]


def _is_classed_in_cell(node: Node) -> bool:
    while node.tag not in CELLS and not node.classes:
        node = node.parent
    return node.tag not in CELLS


def _split(parts: list[Part], wording: Wording, depth: int) -> list[Field]:
    page = wording.page
    if depth > _DEEPEST or all(nodes[-1].end - nodes[0].start == 1 for _, nodes in parts):
        return [_whole(parts, page)]
    if len(parts) == 1 and wording.size > 4 and parts[0][1][-1].end - parts[0][1][0].start > 4:
        return [_whole(parts, page)]
    if depth and all(_is_amount(nodes, page) for _, nodes in parts):
        return [_whole(parts, page)]
    parts = levelled(unwrapped(parts))
    if columns := _like_rows(parts):
        return [field for column in columns for field in _split(column, wording, depth + 1)]
    sequences = [items for items in itemise(parts, wording) if items]
    if depth and _is_list_of_names(sequences, page):
        return [_whole(parts, page)]
    if recurring := recurring_signs(sequences):
        attach_captions(sequences, recurring, wording)
        if depth and _is_free_lines(sequences, page):
            return [_whole(parts, page)]
        fold_repeats(sequences, recurring, wording)
    slots = align(sequences, recurring, page) if sequences else None
    if slots is None or (depth and _is_rich_text(slots, parts, page)):
        return [_whole(parts, page)]
    fields: list[Field] = []
    for record, group in groupby(slots, lambda slot: _only_record(slot, len(parts))):
        own = list(group)
        if record is not None and len(own) > 3:  # what one record alone has is one remark
            start, end = _span(own[0].items[0])[0], _span(own[-1].items[0])[1]
            fields.append(Field([(record, page.text(start, end), start, end)]))
            continue
        for slot in own:
            if fields and _continues_prose(fields[-1], slot, page):
                fields[-1] = _joined(fields[-1], slot, page)
            else:
                fields += _slot_fields(slot, wording, depth)
    return fields


def _only_record(slot: Slot, records: int) -> int | None:
    return slot.items[0].record if len(slot.items) == 1 and records > 4 else None


def _like_rows(parts: list[Part]) -> list[list[Part]]:
    """The columns, if these are table rows with as many cells each."""
    width = len(parts[0][1])
    if width < 2 or any(len(nodes) != width or nodes[0].tag not in CELLS for _, nodes in parts):
        return []
    columns = ([(r, [n[c]]) for r, n in parts if n[c].end > n[c].start] for c in range(width))
    return [column for column in columns if column]


def _is_list_of_names(sequences: list[list[Item]], page: Page) -> bool:
    """Whether a few records go on after a comma, where most have one name, linked or not."""
    longer = [items for items in sequences if len(items) > 1]
    if not longer or 2 * len(longer) > len(sequences):
        return False
    rest = [item for items in longer for item in items[1:]]
    unlinked = [item for item in rest if item.sign == PLAIN]
    listed = all(item.listed or page.texts[item.nodes[0].start][0] in ",&" for item in rest)
    return listed and bool(unlinked)


def _is_free_lines(sequences: list[list[Item]], page: Page) -> bool:
    """Whether these are plain lines, as many as each record needs, like those of an address."""
    lengths = Counter(map(len, sequences))
    if max(lengths) < 3 or max(lengths.values()) > 0.85 * len(sequences):
        return False
    for end in (0, -1):
        kinds = Counter(kind(page.texts[items[end].nodes[0].start]) for items in sequences[:30])
        if 2 * sum(kinds[sort] for sort in _TYPED) > kinds.total():
            return False
    return all(item.sign == PLAIN and not item.caption for items in sequences for item in items)


def _is_amount(nodes: list[Node], page: Page) -> bool:
    start, end = nodes[0].start, nodes[-1].end
    if not 1 < end - start <= 4:
        return end - start == 1
    return bool(_AMOUNT(page.text(start, end)))


def _span(item: Item) -> tuple[int, int]:
    return item.nodes[0].start, (item.repeats or [item])[-1].nodes[-1].end


def _slot_fields(slot: Slot, wording: Wording, depth: int) -> list[Field]:
    page = wording.page
    items = slot.items
    if any(item.repeats for item in items):
        paragraphs = all(item.sign[0] in ("p", TEXT) for item in items)
        if not paragraphs:
            each = [(one.record, one.nodes) for item in items for one in item.repeats or [item]]
            return [Field(_whole(each, page).values, repeated=True)]
    elif any(len(item.nodes) == 1 and item.nodes[0].tag != TEXT for item in items):
        return _split([(item.record, item.nodes) for item in items], wording, depth + 1)
    return [Field([(item.record, page.text(*_span(item)), *_span(item)) for item in items])]


def _is_rich_text(slots: list[Slot], parts: list[Part], page: Page) -> bool:
    """Whether these are paragraphs, lists and headings that each author arranged freely."""
    if len(slots) < 2 or sum(len(slot.items) >= 0.7 * len(parts) for slot in slots) > 1:
        return False
    marked = sum(len(slot.items) for slot in slots if slot.caption or slot.items[0].sign[1])
    if marked > (0.3 * sum(len(slot.items) for slot in slots) if len(slots) > 4 else 0):
        return False
    length = sum(len(page.text(nodes[0].start, nodes[-1].end)) for _, nodes in parts[:20])
    return length >= 2 * _PROSE * len(parts[:20])


def _continues_prose(field: Field, slot: Slot, page: Page) -> bool:
    """Whether a slot is a further paragraph that some records add to a long text."""
    if field.repeated or slot.caption or len(slot.items) > 0.7 * len(field.values):
        return False
    if any(item.sign[1] or item.sign[0] not in _PROSE_TAGS for item in slot.items):
        return False
    if sum(len(value[1]) for value in field.values) < _PROSE * len(field.values):
        return False
    ends = {record: end for record, _, _, end in field.values}
    spans = [(item.record, *_span(item)) for item in slot.items]
    if all(end - start == 1 and is_emphasised(page.tokens[start]) for _, start, end in spans):
        return False
    return all(ends.get(record) == start for record, start, _ in spans)


def _joined(field: Field, slot: Slot, page: Page) -> Field:
    ends = {item.record: _span(item)[1] for item in slot.items}
    spans = ((record, start, ends.get(record, end)) for record, _, start, end in field.values)
    return Field([(record, page.text(start, end), start, end) for record, start, end in spans])
