"""Learning a template from records. Each stage uses the code that will later apply it."""

from collections import Counter
from itertools import pairwise

from clustex.page.tree import PREFORMATTED, Node, Page
from clustex.structure import extras
from clustex.structure.cutting import Piece, cut_up, sample_of
from clustex.structure.merging import Group, find_fields, slot_groups
from clustex.structure.naming import meaning, name_columns
from clustex.structure.roles import Draft, data_columns
from clustex.structure.slots import learn_slots
from clustex.table.listing import Column
from clustex.table.names import unique
from clustex.template import boundaries, fixed_width
from clustex.template.applying import Reading
from clustex.template.captions import learn_captions
from clustex.template.fields import Aligned, Field, Heading, Link, Text, cut_cells, text_cells
from clustex.template.headers import (
    filled_cells,
    header_rows,
    table_of,
    title_key,
    titles_of,
    top_rows,
)
from clustex.template.kinds import LONG, SHORT, has_digit
from clustex.template.landmarks import landmarks_of, value_checksum
from clustex.template.membership import outline_of, sift
from clustex.template.paths import varying_classes
from clustex.template.records import Record
from clustex.template.selector import WHOLE_PAGE, Selector
from clustex.template.template import Template
from clustex.template.traits import Describer


def find_records(
    selector: Selector, page: Page, sifted: bool = True
) -> tuple[Template, list[Record], list[Record], list[Node]]:
    """A template that finds the records; the records; what it skips; and the header rows."""
    template = Template(selector)
    selected = selector.select(page)
    if (
        selected
        and selector.cut == "line"
        and any(n.tag in PREFORMATTED for n in selected[0][0].ancestors())
    ):
        template.offsets = fixed_width.find_offsets(
            [fixed_width.line_of(n, page) for n in selected]
        )
    records, headers = template.read(selected, page)
    template.varying = varying_classes([value.path for value in r.values] for r in records[:200])
    tables = Counter(table_of(r.nodes[0]) for r in records if r.nodes[0].tag == "tr")
    if headers:
        main = max(map(table_of, headers), key=tables.__getitem__)
        template.titles = titles_of([row for row in headers if table_of(row) is main], page)
    if template.varying or (headers and len(tables) > 1):
        records, headers = template.read(selected, page)
    records = [record for record in records if record.values]
    if not records or not sifted:
        return template, records, [], headers
    template.outline = outline_of(records, page)
    kept, skipped = sift(records, template.outline, page)
    if kept and not headers and (rows := _unmarked_header(kept, page)):
        template.titles = titles_of(rows, page)
        records, headers = template.read(selected, page)
        kept, skipped = sift(records, template.outline, page)
    return template, kept, skipped, headers


def _unmarked_header(records: list[Record], page: Page) -> list[Node]:
    """The row of plain cells above a table's first record, or in a table of its own."""
    first = records[0].nodes[0]
    if first.tag != "tr":
        return []
    above = [row for row in top_rows(table_of(first)) if row.end <= first.start]
    if not above and first.start:
        above = [node for node in page.tokens[first.start - 1].ancestors() if node.tag == "tr"][:1]
    return [
        row
        for row in above
        if row.end <= first.start
        and len(filled_cells(row)) > max(1, len(filled_cells(first)) / 2)
        and all(
            len(page.text(cell.start, cell.end)) < LONG
            for cell in row.children
            if cell.end > cell.start
        )
    ][-1:]


def learn_listing(selector: Selector, describe: Describer) -> Reading | None:
    """A template for the selected records, and what it reads from their page."""
    page = describe.page
    template, records, skipped, headers = find_records(selector, page)
    if len(records) < 2:
        return None
    template.landmarks = landmarks_of(page, records, skipped)
    aligned = learn_values(template, records, headers, describe)
    drafts = draft_columns(template, aligned, describe, skipped)
    if not (drafts := data_columns(drafts, len(records), page)):
        return None
    add_fields(template, drafts, aligned)
    if aligned.overflowed:  # such values go by the fields, which were not yet known
        aligned = template.align(records, headers, describe)
    return Reading(template, aligned, skipped, template.titles)


def learn_values(
    template: Template, records: list[Record], headers: list[Node], describe: Describer
) -> Aligned:
    """Give the template its captions, joins and slots."""
    template.captions = learn_captions(records)
    verdicts = template.make_values(records)
    template.joins = {boundaries.name_of(sort): join for sort, join in verdicts.items()}
    if template.selector.paths == WHOLE_PAGE:
        each = [{value_checksum(value) for value in record.values} for record in records]
        template.boilerplate = sorted(set.intersection(*each))
        template.drop_boilerplate(records)
    template.slots = learn_slots(records, describe)
    return template.align(records, headers, describe)


def draft_columns(
    template: Template, aligned: Aligned, describe: Describer, skipped: list[Record]
) -> list[Draft]:
    groups = find_fields(slot_groups(aligned.filled), len(aligned.records), describe)
    titles = _titles(template, groups, aligned, skipped)
    cells, lists, pieces = {}, {}, []
    for group in groups:
        lists[group] = is_list(group)
        cells[group] = text_cells(group.values, lists[group], aligned.page)
        texts = sample_of([cell[1] for cell in cells[group]])
        pieces.append(
            Piece(
                group, texts, titled=group in titles, done=lists[group] or group.path.tag == "title"
            )
        )
    drafts = []
    for piece in cut_up(pieces):
        if own := cut_cells(cells[piece.group], piece.cuts):
            drafts.append(Draft(piece, own, lists[piece.group], titles.get(piece.group, "")))
    return drafts


def is_list(group: Group) -> bool:
    """Whether a record's several tokens are items, each in an element like the last."""
    values = [part for value in group.values[:200] for part in value.parts or (value,)]
    pairs = [(a, b) for a, b in pairwise(values) if a.record == b.record]
    items = sum(
        a.path.tags == b.path.tags
        and b.shared.depth < b.path.depth
        and (b.path.blocks.endswith("li") or (b.path.tag != "p" and len(b.text) < LONG))
        and (b.gap > 0 or b.path.link or b.path is a.path)
        for a, b in pairs
    )
    return items > 0.6 * len(pairs)


def _titles(
    template: Template, groups: list[Group], aligned: Aligned, skipped: list[Record]
) -> dict[Group, str]:
    """Each field's title: that of its table column, or its place in a skipped first line."""
    page, first = aligned.page, aligned.records[0]
    titles: dict[object, str] = dict(enumerate(template.titles, 1))
    above = [record for record in skipped if record.end <= first.start and len(record.values) > 1]
    if template.offsets and above:
        titles = {value.path.cell: value.text for value in above[-1].values}
    rows = [row for row in first.nodes if row.tag == "tr" and row.end > row.start]
    if len(rows) > 1 and template.selector.cut == "run":
        return _stacked_titles(template, groups, aligned)
    notes = {
        group: "note" for group in groups if rows and not group.path.cell and not group.caption
    }
    if titles:
        cells = ((group, group.path.cell) for group in groups)
        found = {
            g: title
            for g, cell in cells
            if (title := cell if isinstance(cell, str) else titles.get(cell))
        }
        return found | notes
    if rows:
        return notes
    siblings = first.nodes[0].parent.children
    lines = [record.nodes[0] for record in above] or [
        n for n in siblings[:5] if n.start < n.end == first.start
    ]
    texts = page.texts[lines[-1].start : lines[-1].end] if lines else []
    if len(texts) > 1 and all(len(text) < SHORT and not has_digit(text) for text in texts):
        for own in (groups, [g for g in groups if 2 * len(g.records) > len(aligned.records)]):
            if len(own) == len(texts):
                return dict(zip(own, texts, strict=True))
    return {}


def _stacked_titles(template: Template, groups: list[Group], aligned: Aligned) -> dict[Group, str]:
    """Where a record has several rows, the header's rows mirror them."""
    page, titles = aligned.page, {}
    header = header_rows(
        table_of(aligned.records[0].nodes[0]), page, set(map(title_key, template.titles))
    )
    for group in groups:
        value = group.values[0]
        rows = aligned.records[value.record].nodes
        line = next((n for n, row in enumerate(rows) if row.start <= value.start < row.end), 0)
        own = titles_of(header[line : line + 1], page)
        cell = next(
            (c.rank for c in rows[line].children if c.start <= value.start < c.end), len(own)
        )
        if cell < len(own) and own[cell]:
            titles[group] = own[cell]
    return titles


def new_columns(reading: Reading) -> list[Column]:
    """A column for each field that a page has and its template does not."""
    page = reading.aligned.page
    groups = (Group([], values) for values in reading.new_fields())
    drafts = [Draft(Piece(g, g.texts), text_cells(g.values, False, page), False) for g in groups]
    for draft in drafts:
        if isinstance(cell := draft.piece.group.path.cell, str):
            draft.title = cell
    return [
        Column(name, draft.cells)
        for name, draft in zip(name_columns(drafts, page), drafts, strict=True)
    ]


def add_fields(template: Template, drafts: list[Draft], aligned: Aligned) -> None:
    """Give the template its fields: shared ones, each text with its link, attributes, addresses."""
    fields: list[Field] = []
    names = name_columns(drafts, aligned.page)
    for own in extras.shared(aligned):
        if isinstance(own, Heading):
            fields.append(own)
            continue
        name = meaning(own.place.partition(".")[2].partition(" ")[0]) or own.name
        own.name = name if name and name not in names else f"parent_{name}".rstrip("_")
        fields.append(own)
    known: set[tuple[int, str]] = set()
    later: list[Field] = []
    for draft, after, name in zip(drafts, [*drafts[1:], None], names, strict=True):
        group = draft.piece.group
        fill = aligned.fill(draft.texts)
        fields.append(text := Text(name, group.slots, draft.piece.cuts, draft.listed, fill))
        later += extras.uncut(text, aligned)
        if len(group.values) > len(group.records):
            for slot in group.slots:
                template.slots[slot].repeated = True
        if not after or after.piece.group is not group:
            fields += extras.if_new(Link(f"{name}_url", group.slots), aligned, known, 0)
    used = {slot for draft in drafts for slot in draft.piece.group.slots}
    fields += [
        *later,
        *extras.attributes(aligned, template.titles),
        *extras.addresses(aligned, used, known),
    ]
    for field, name in zip(fields, unique(field.name for field in fields), strict=True):
        field.name = name
    template.fields = fields
