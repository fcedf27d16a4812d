"""Applying a template to another page of its site."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from weakref import WeakKeyDictionary

from clustex.errors import ClusTexError
from clustex.page.tree import Node, Page
from clustex.structure import fixed_width, media, proposals, sections, tables
from clustex.structure.cutting import divided, trimmed
from clustex.structure.kinds import WORDY, has_digit, has_word
from clustex.structure.labelling import UNKNOWN, Labeller, Labellers
from clustex.structure.layout import header_tokens
from clustex.structure.markup import is_emphasised, lasting_classes
from clustex.structure.places import JOINT, Place, column_names, places, tag_path
from clustex.structure.proposals import SEPARATORS, Proposal, Record, sibling_mark
from clustex.structure.ranking import is_furniture
from clustex.structure.records import Region, settle
from clustex.structure.template import RecordsData, Template, TemplateData
from clustex.table.listing import Column, Listing, Value

_MOST_TRIED = 6
_ALWAYS = 0.95
_labellers: WeakKeyDictionary[Template, Labellers] = WeakKeyDictionary()


@dataclass
class _Reading:
    """What a template finds among one set of elements."""

    region: Region
    values: dict[int, list[Value]] = field(default_factory=lambda: defaultdict(list))
    unknown: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    left_out: list[str] = field(default_factory=list)

    filled: int = 0  # the usual fields, over all records
    strange: int = 0  # tokens with no slot


def apply_template(template: Template, page: Page) -> tuple[Listing, list[str]]:
    """The template's columns on this page, and notes on what it has no column for."""
    data = template.data
    complaint = f"it has no records at {JOINT.join(data['records']['path'].split(JOINT)[-3:])}"
    complaint = ".".join([complaint, *data["records"]["classes"][:1]])
    wanted = ", ".join(_names(data, _core(data)))
    complaints = []
    readings = []
    if template not in _labellers:
        _labellers[template] = Labellers(data["slots"])
    labeller = _labellers[template].for_page(page)
    for nodes in _candidates(data["records"], page):
        reading = _read(nodes, data, labeller, page)
        size = len(reading.region.records)
        missing = _missing(reading, data) if size else set()
        if missing and (size > 2 or 2 * len(missing) >= len(_core(data))):
            complaints.append(f"its records lack {', '.join(_names(data, missing))}")
        elif size:
            readings.append(reading)
            if not missing and reading.strange <= reading.filled / 2:
                break
    if readings:
        reading = max(readings, key=lambda reading: reading.filled - reading.strange)
        notes = [f"no record has {name}" for name in _names(data, _missing(reading, data))]
        notes += [
            f"new field at {path or 'bare text'} in {len(texts)} places, such as {texts[0][:60]!r}"
            for path, texts in reading.unknown.items()
        ]
        if reading.left_out:
            count, example = len(reading.left_out), reading.left_out[0][:60]
            notes.append(f"left out {count} that look like records, such as {example!r}")
        size = len(reading.region.records)
        columns = _columns(reading, data, page)
        return Listing(size, columns, template, [token.path for token in page.tokens]), notes
    reason = complaints[0] if complaints else f"{complaint} with {wanted}"
    raise ClusTexError(f"{page.name} does not fit the wrapper: {reason}")


def _data_fields(data: TemplateData) -> dict[int, str]:
    """The name of each field's first column, by slot."""
    named: dict[int, str] = {}
    for column in data["columns"]:
        if column["source"].startswith("field"):
            named.setdefault(int(column["source"].split()[1]), column["name"])
    return named


def _names(data: TemplateData, numbers: set[int]) -> list[str]:
    return [name for number, name in _data_fields(data).items() if number in numbers]


def _core(data: TemplateData) -> set[int]:
    fields = _data_fields(data)
    return {number for number in fields if data["slots"][number]["fill"] > 0.5} or set(fields)


def _missing(reading: _Reading, data: TemplateData) -> set[int]:
    """The fields that every record had, if none has them now or their numbers became words."""
    missing = set()
    for number in _core(data):
        slot, values = data["slots"][number], reading.values[number]
        numeric = WORDY.isdisjoint(slot["kinds"]) and not {"mark", "email", "website"} & {
            *slot["kinds"]
        }
        words = numeric and len(values) > 2 and not any(has_digit(value[1]) for value in values)
        if words or (slot["fill"] >= _ALWAYS and not values):
            missing.add(number)
    return missing


def _candidates(wanted: RecordsData, page: Page) -> Iterator[list[Node]]:
    """Sets of elements that may be the records: those at the known place, then others near it."""
    tags = wanted["path"].split(JOINT)
    classes = set(wanted["classes"])
    groups: dict[int, list[Node]] = defaultdict(list)
    for node in page.elements:
        if node.tag == tags[-1] and node.end > node.start:
            groups[node.path].append(node)
    nearness = {}
    for path, nodes in groups.items():
        own = tag_path(nodes[0]).split(JOINT)
        blocks = (
            [] if own == tags else SequenceMatcher(None, own, tags, False).get_matching_blocks()
        )
        nearness[path] = len(own) + len(tags) - 2 * sum(b.size for b in blocks) if blocks else 0
    classed = {
        path: found
        for path, nodes in groups.items()
        if classes and (found := [n for n in nodes if classes.issubset(lasting_classes(n.classes))])
    }
    if classed:
        nearest = min(classed, key=nearness.__getitem__)
        near = [
            n
            for path in classed
            for n in classed[path]
            if path == nearest or _belongs(n, path, nearness, page)
        ]
        yield _outermost(sorted(near, key=lambda node: (node.start, -node.end)))
    for path in sorted(groups, key=nearness.__getitem__)[:_MOST_TRIED]:
        if nearness[path] <= 2 and not (classed and path == nearest):
            yield groups[path]


def _belongs(node: Node, path: int, nearness: dict[int, int], page: Page) -> bool:
    return nearness[path] <= 2 and not is_furniture(node.ancestors(), page)


def _outermost(nodes: list[Node]) -> list[Node]:
    kept: list[Node] = []
    for node in nodes:
        if not kept or node.start >= kept[-1].end:
            kept.append(node)
    return kept


def _read(nodes: list[Node], data: TemplateData, labeller: Labeller, page: Page) -> _Reading:
    wanted = data["records"]
    cut, core, slots = wanted["cut"], _core(data), data["slots"]
    reading = _Reading(region := Region([], cut))
    if wanted["offsets"]:
        lines = [line for block in nodes for line in proposals.between(block, cut)]
        lines = [r for r in lines if page.text(r[0].start, r[-1].end) not in wanted["headers"]]
        region.records, columns, _ = fixed_width.read_lines(lines, wanted["offsets"], page, core)
        reading.values.update(columns)
        return reading
    inside = set(wanted["parent_classes"])
    nodes = [node for node in nodes if inside.issubset(node.parent.classes.split())] or nodes
    heads: set[Node] = set()
    if cut == "alone" and nodes[0].tag == "tr":
        heads, region.headers = _headers(nodes, wanted, page)
    names = column_names(region.headers, page)
    fitting, sparse, strays = [], False, []
    for record in _cut(nodes, wanted, labeller, page):
        if record[0] in heads or (
            wanted["headers"] and page.text(record[0].start, record[-1].end) in wanted["headers"]
        ):
            continue
        found = places(record, cut == "alone", names, page)
        labels = labeller.label(found, record, cut == "alone", page)
        filled = len(core.intersection([slots[n]["field"] for n in labels if n != UNKNOWN]))
        strange = sum(
            [
                n == UNKNOWN and bool(has_word(page.texts[p]))
                for n, (p, _) in zip(labels, found, strict=True)
            ]
        )
        enough = filled >= max(1, wanted["least_coverage"] * len(core))
        if (
            enough
            and strange <= 1 + len(labels) / 2
            and not (filled == 1 < len(core) and _is_interruption(record, wanted, page))
        ):
            fitting.append((record, found, labels))
            reading.filled += filled
            reading.strange += strange
            sparse = sparse or 2 * filled <= len(core)
        else:
            strays.append(record)
    if sparse and len(fitting) > 5:  # enough of them to tell headings from records, as at first
        proposal = Proposal([record for record, _, _ in fitting], cut, nodes)
        settled = {record[0] for record in settle(proposal, page).records}
        strays += [record for record, _, _ in fitting if record[0] not in settled]
        fitting = [entry for entry in fitting if entry[0][0] in settled]
    for record, found, labels in fitting:
        _gather(found, labels, reading, data, page)
        region.records.append(record)
    classes = set(wanted["classes"])
    reading.left_out = [
        page.text(record[0].start, record[-1].end)
        for record in strays
        if classes and classes.issubset(record[0].classes.split())
    ]
    return reading


def _is_interruption(record: Record, wanted: RecordsData, page: Page) -> bool:
    """Whether something with a single field is a heading or a note, not a sparse record."""
    if record[0].tag == "tr":
        return len(record[0].children) == 1 or is_emphasised(page.tokens[record[0].start])
    return not wanted["classes"] and wanted["least_coverage"] == 0.5 and record[0].tag != "li"


def _headers(
    rows: list[Node], wanted: RecordsData, page: Page
) -> tuple[set[Node], dict[Node, tables.Header]]:
    by_table = defaultdict(list)
    for row in rows:
        by_table[tables.table_of(row)].append(row)
    heads = {table: tables.header_rows(table, own, page) for table, own in by_table.items()}
    for table in by_table:
        top = [row for section in table.children for row in section.children[:4] if row.tag == "tr"]
        known = [row for row in top if page.text(row.start, row.end) in wanted["headers"]]
        heads[table] = (known or heads[table]) if wanted["headers"] else []
    every = {row for found in heads.values() for row in found}
    every |= {row for row in rows if row.parent.tag in ("tfoot", "thead")}
    return every, {table: tables.header_of(found) for table, found in heads.items()}


def _cut(nodes: list[Node], wanted: RecordsData, labeller: Labeller, page: Page) -> list[Record]:
    if wanted["cut"] in SEPARATORS:
        return [record for block in nodes for record in proposals.between(block, wanted["cut"])]
    if wanted["cut"] == "alone":
        return [[node] for node in nodes]
    starters = [node for node in nodes if sibling_mark(node) in wanted["starters"]]
    if not starters or not set(map(sibling_mark, starters)).isdisjoint(wanted["followers"]):
        starters = starters or nodes
        # What continues a record may look like its start, but has other fields.
        opening = next((n for n, slot in enumerate(labeller.slots) if slot["fill"] >= _ALWAYS), 0)
        found = {node: places([node], False, {}, page) for node in starters}
        known = set(labeller.slots[opening]["paths"])
        exact = [node for node in starters if any(path in known for _, path in found[node])]
        starters = [
            n for n in exact or starters if opening in labeller.label(found[n], [n], False, page)
        ]
    usual = Counter(dict.fromkeys(wanted["followers"], len(starters) + 1))
    return proposals.runs(starters, usual, wanted["longest"]) if starters else []


def _gather(
    found: list[Place], labels: list[int], reading: _Reading, data: TemplateData, page: Page
) -> None:
    """Add a record's values: neighbouring tokens of one slot are one value, unless it repeats."""
    record = len(reading.region.records)
    spans: list[list[int]] = []
    opening = ""
    for (place, path), number in zip(found, labels, strict=True):
        text = page.texts[place]
        if number == UNKNOWN:
            if has_word(text):
                reading.unknown[path].append(text)
            elif spans and spans[-1][2] == place:
                spans[-1][3] = place + 1
            continue
        repeats = data["slots"][number]["tokens"] == "repeated"
        if (
            spans
            and spans[-1][0] == number
            and place in spans[-1][2:]
            and not (repeats and path == opening)
        ):
            spans[-1][2:] = [place + 1] * 2
        else:
            spans.append([number, place, place + 1, place + 1])
            opening = path
    for number, start, end, _ in spans:
        value = (record, page.text(start, end), start, end)
        reading.values[data["slots"][number]["field"]].append(value)


def _columns(reading: _Reading, data: TemplateData, page: Page) -> list[Column]:
    records = reading.region.records
    found: dict[str, list[Value]] = {}
    for number in _data_fields(data):
        values = reading.values[number]
        values = values if data["records"]["offsets"] else trimmed(values, page)
        for piece, own in enumerate(divided(data["slots"][number]["cut"], values)):
            found[f"field {number} piece {piece}"] = own
    sources = [column["source"] for column in data["columns"]]
    styles = [source.removeprefix("heading ") for source in sources if source.startswith("heading")]
    headings = sections.section_values(records, styles, header_tokens(reading.region), page)
    found |= {f"heading {style}": values for style, values in zip(styles, headings, strict=True)}
    if any(source.startswith("address") for source in sources):
        fields = [reading.values[number] for number in range(len(data["slots"]))]
        found |= {f"address {k}": v for k, v in media.addresses(records, fields, page).items()}
    return [Column(c["name"], found.get(c["source"], [])) for c in data["columns"]]
