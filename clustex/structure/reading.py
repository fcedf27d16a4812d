"""Reading a set of elements as a template's records."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from clustex.page.tree import Node, Page
from clustex.structure import fixed_width, proposals
from clustex.structure.kinds import has_word
from clustex.structure.labelling import UNKNOWN, Labeller
from clustex.structure.locating import cut_records, table_headers
from clustex.structure.markup import is_emphasised
from clustex.structure.places import Place, column_names, places
from clustex.structure.proposals import Proposal, Record
from clustex.structure.records import settle
from clustex.structure.region import Region
from clustex.structure.template import RecordsData, TemplateData, core_fields
from clustex.table.listing import Value


@dataclass
class Reading:
    """What a template finds among one set of elements."""

    region: Region
    values: dict[int, list[Value]] = field(default_factory=lambda: defaultdict(list))
    unknown: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    left_out: list[str] = field(default_factory=list)

    filled: int = 0  # the usual fields, over all records
    strange: int = 0  # tokens with no slot


def read_records(nodes: list[Node], data: TemplateData, labeller: Labeller, page: Page) -> Reading:
    wanted = data["records"]
    cut, core = wanted["cut"], core_fields(data)
    reading = Reading(region := Region([], cut))
    if wanted["offsets"]:
        lines = [line for block in nodes for line in proposals.between(block, cut)]
        lines = [r for r in lines if not _is_header(r, wanted, page)]
        region.records, columns, _ = fixed_width.read_lines(lines, wanted["offsets"], page, core)
        reading.values.update(columns)
        return reading
    inside = set(wanted["parent_classes"])
    nodes = [node for node in nodes if inside.issubset(node.parent.classes.split())] or nodes
    heads: set[Node] = set()
    if cut == "alone" and nodes[0].tag == "tr":
        heads, region.headers = table_headers(nodes, wanted, page)
    names = column_names(region.headers, page)
    fitting, strays = [], []
    for record in cut_records(nodes, wanted, labeller, page):
        if record[0] not in heads and not _is_header(record, wanted, page):
            match = _match(record, core, data, labeller, names, page)
            if _fits(match, core, wanted, page):
                fitting.append(match)
            else:
                strays.append(record)
    if len(fitting) > 5 and any(2 * match.filled <= len(core) for match in fitting):
        # There are enough records to tell sparse ones from headings, as extraction does.
        proposal = Proposal([match.record for match in fitting], cut, nodes)
        settled = {record[0] for record in settle(proposal, page).records}
        strays += [match.record for match in fitting if match.record[0] not in settled]
        fitting = [match for match in fitting if match.record[0] in settled]
    for match in fitting:
        _gather(match.places, match.labels, reading, data, page)
        region.records.append(match.record)
        reading.filled += match.filled
        reading.strange += match.strange
    classes = set(wanted["classes"])
    reading.left_out = [
        page.text(record[0].start, record[-1].end)
        for record in strays
        if classes and classes.issubset(record[0].classes.split())
    ]
    return reading


def _is_header(record: Record, wanted: RecordsData, page: Page) -> bool:
    return (
        bool(wanted["headers"]) and page.text(record[0].start, record[-1].end) in wanted["headers"]
    )


class _Match(NamedTuple):
    record: Record
    places: list[Place]
    labels: list[int]
    filled: int
    strange: int


def _match(
    record: Record,
    core: set[int],
    data: TemplateData,
    labeller: Labeller,
    names: dict[Node, dict[int, str]],
    page: Page,
) -> _Match:
    slots, alone = data["slots"], data["records"]["cut"] == "alone"
    found = places(record, alone, names, page)
    labels = labeller.label(found, record, alone, page)
    used = [number for number, _ in groupby(labels) if number != UNKNOWN]
    # A field with one value that turns up again means that this holds several records.
    once = [number for number in used if slots[number]["tokens"] == "one"]
    strange = len(once) - len(set(once))
    if UNKNOWN in labels:
        unknown = (place for (place, _), n in zip(found, labels, strict=True) if n == UNKNOWN)
        strange += sum(bool(has_word(page.texts[place])) for place in unknown)
    return _Match(
        record, found, labels, len(core.intersection([slots[n]["field"] for n in used])), strange
    )


def _fits(match: _Match, core: set[int], wanted: RecordsData, page: Page) -> bool:
    if match.filled < max(1, wanted["least_coverage"] * len(core)):
        return False
    if match.strange > 1 + len(match.labels) / 2:
        return False
    return not (match.filled == 1 < len(core) and _is_interruption(match.record, wanted, page))


def _is_interruption(record: Record, wanted: RecordsData, page: Page) -> bool:
    """Whether something with a single field is a heading or a note, not a sparse record."""
    if record[0].tag == "tr":
        return len(record[0].children) == 1 or is_emphasised(page.tokens[record[0].start])
    return not wanted["classes"] and wanted["least_coverage"] == 0.5 and record[0].tag != "li"


def _gather(
    found: list[Place], labels: list[int], reading: Reading, data: TemplateData, page: Page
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
