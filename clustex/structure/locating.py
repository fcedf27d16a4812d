"""Finding a template's records on another page."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

from clustex.page.tree import Node, Page
from clustex.structure import proposals, tables
from clustex.structure.labelling import Labeller
from clustex.structure.markup import lasting_classes
from clustex.structure.places import JOINT, places, tag_path
from clustex.structure.proposals import SEPARATORS, Record, sibling_mark
from clustex.structure.ranking import is_furniture
from clustex.structure.template import ALWAYS, RecordsData

_MOST_TRIED = 6


def candidates(wanted: RecordsData, page: Page) -> Iterator[list[Node]]:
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


def table_headers(
    rows: list[Node], wanted: RecordsData, page: Page
) -> tuple[set[Node], dict[Node, tables.Header]]:
    heads: dict[Node, list[Node]] = {}
    for table, own in tables.by_table(rows).items() if wanted["headers"] else ():
        top = [row for section in table.children for row in section.children[:4] if row.tag == "tr"]
        known = [row for row in top if page.text(row.start, row.end) in wanted["headers"]]
        heads[table] = known or tables.header_rows(table, own, page)
    every = {row for found in heads.values() for row in found}
    every |= {row for row in rows if row.parent.tag in ("tfoot", "thead")}
    return every, {table: tables.header_of(found) for table, found in heads.items()}


def cut_records(
    nodes: list[Node], wanted: RecordsData, labeller: Labeller, page: Page
) -> list[Record]:
    if wanted["cut"] in SEPARATORS:
        return [record for block in nodes for record in proposals.between(block, wanted["cut"])]
    if wanted["cut"] == "alone":
        first = proposals.unmarked_first(nodes[0]) if wanted["longest"] > 1 else []
        return [first] * bool(first) + [[node] for node in nodes]
    starters = [node for node in nodes if sibling_mark(node) in wanted["starters"]]
    if len({path for slot in labeller.slots for path in slot["paths"]}) == 1:
        starters = starters[:: max(1, wanted["longest"])]  # only counting tells these apart
    elif not starters or not set(map(sibling_mark, starters)).isdisjoint(wanted["followers"]):
        starters = starters or nodes
        # What continues a record may look like its start, but has other fields.
        opening = next((n for n, slot in enumerate(labeller.slots) if slot["fill"] >= ALWAYS), 0)
        found = {node: places([node], False, {}, page) for node in starters}
        known = set(labeller.slots[opening]["paths"])
        exact = [node for node in starters if any(path in known for _, path in found[node])]
        starters = [
            n for n in exact or starters if opening in labeller.label(found[n], [n], False, page)
        ]
    usual = Counter(dict.fromkeys(wanted["followers"], len(starters) + 1))
    return proposals.runs(starters, usual, wanted["longest"]) if starters else []
