"""Selectors: which elements of a page hold records, and where each record ends."""

from collections.abc import Container, Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Literal, TypeAlias

from msgspec import Struct

from clustex.page.tree import BLOCKS, BREAKS, HEADINGS, Node, Page
from clustex.template.classes import class_words, lasting_classes
from clustex.template.groups import Test, passing, subgroups
from clustex.template.paths import BOLD

Cut: TypeAlias = Literal["element", "run", "rule", "blank line", "line"]
Nodes: TypeAlias = list[Node]  # neighbouring siblings
SEPARATORS: tuple[Cut, ...] = ("rule", "blank line", "line")
WHOLE_PAGE = ["html"]  # the paths of a selector for one record a page
_HEADING_WORDS = frozenset({"head", "header", "heading", "subhead", "section", "group", "divider"})
_MOST_NEAR = 6
_PHRASES = {
    "element": "each {}",
    "run": "each {} with the siblings that follow it",
    "rule": "the text between rules in {}",
    "blank line": "the text between blank lines in {}",
    "line": "each line of {}",
}


class Selector(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """The elements at `paths` that pass `test`, cut into records.

    Elements with all the `classes` count too wherever else they are, unless at an `ignored` path.
    A run takes the siblings named in `followers`, and the last one takes `longest` at most.
    """

    paths: list[str]
    cut: Cut = "element"
    test: Test | None = None
    classes: list[str] = []
    ignored: list[str] = []
    followers: list[str] = []
    longest: int = 1

    def select(self, page: Page) -> list[Nodes]:
        nodes = []
        for path, own in self._same_tag(page).items():
            if path in self.paths:
                nodes += passing(own, self.test, page) if self.test else own
            elif self.classes and path not in self.ignored:
                nodes += filter(self._has_classes, own)
        return self.records(outermost(nodes), page)

    def select_nearby(self, page: Page) -> Iterator[list[Nodes]]:
        """Where else the records may be, on a page that has none in their usual place."""
        groups, steps = self._same_tag(page), self.paths[0].split(" > ")
        distances = {path: _distance(path.split(" > "), steps) for path in groups}
        for path in sorted(groups, key=distances.__getitem__)[:_MOST_NEAR]:
            own = groups[path]
            parts = subgroups(own, page).items() if self.test else ()
            alike = [part for test, part in parts if self.test and test[0] == self.test[0]]
            if distances[path] <= 2:
                for nodes in [*sorted(alike, key=len, reverse=True)[:_MOST_NEAR], own]:
                    yield self.records(nodes, page)
            elif classed := list(filter(self._has_classes, own if self.classes else ())):
                yield self.records(classed, page)

    def records(self, nodes: list[Node], page: Page) -> list[Nodes]:
        if not nodes:
            return []
        if self.cut == "element":
            return _with_loose_ends(nodes, page)
        if self.cut == "run":
            return trimmed(runs(nodes), set(self.followers), self.longest, page)
        return [record for block in nodes for record in between(block, self.cut)]

    def _same_tag(self, page: Page) -> dict[str, list[Node]]:
        tag = self.paths[0].rpartition(" > ")[2]
        return {page.tag_paths[n]: own for n, own in page.by_path.items() if own[0].tag == tag}

    def _has_classes(self, node: Node) -> bool:
        return set(lasting_classes(node.classes)).issuperset(self.classes)

    @property
    def element(self) -> str:
        """The end of the path, such as `div > ul > li.item`."""
        return ".".join([" > ".join(self.paths[0].split(" > ")[-3:]), *self.classes[:1]])

    def __str__(self) -> str:
        return _PHRASES[self.cut].format(self.element)


def _distance(some: list[str], others: list[str]) -> int:
    if abs(len(some) - len(others)) > 2:
        return abs(len(some) - len(others))
    blocks = SequenceMatcher(None, some, others, autojunk=False).get_matching_blocks()
    return len(some) + len(others) - 2 * sum(block.size for block in blocks)


def outermost(nodes: list[Node]) -> list[Node]:
    kept: list[Node] = []
    for node in sorted(nodes, key=lambda node: (node.start, -node.end)):
        if not kept or node.start >= kept[-1].end:
            kept.append(node)
    return kept


def is_heading(node: Node, page: Page) -> bool:
    """Whether an element is short and set as a heading would be."""
    if node.tag in HEADINGS:
        return True
    if not 0 < node.end - node.start <= 2 or node.tag == "dd":
        return False
    inner = page.tokens[node.start]
    while inner is not node:
        inner = inner.parent
        if inner.tag in BOLD or not _HEADING_WORDS.isdisjoint(class_words(inner.classes)):
            return True
    return False


def _with_loose_ends(nodes: list[Node], page: Page) -> list[Nodes]:
    """Each element as a record, with the text that markup commonly leaves outside."""
    records = [[node] for node in nodes]
    first = nodes[0]
    if first.tag == "p":  # where <p> is used to end each record, the first has none
        before = first.parent.children[: first.parent.children.index(first)]
        blocks = [n for n, node in enumerate(before) if node.tag in BLOCKS and node.tag != "br"]
        if len(bare := _stripped(before[max(blocks, default=-1) + 1 :])) > 1:
            records.insert(0, [_as_element(bare)])
    elif first.tag == "tr":
        notes = _notes(nodes, page)
        taken = set(notes.values())
        records = [[n, notes[n]] if n in notes else [n] for n in nodes if n not in taken]
    return records


def _as_element(nodes: Nodes) -> Node:
    """A stand-in for the element that should have been around these."""
    box = Node()
    first = nodes[0]
    box.tag, box.classes, box.children, box.parent = "p", "", nodes, first.parent
    box.start, box.end, box.rank, box.path = first.start, nodes[-1].end, first.rank, first.path
    box.element = first.element
    return box


def _notes(rows: list[Node], page: Page) -> dict[Node, Node]:
    """The plain row across the table that some rows have under them."""
    wanted = set(rows)
    notes = {}
    for section in dict.fromkeys(row.parent for row in rows):
        for above, row in pairwise([section, *section.children]):
            if len(row.children) > 1 or row.end == row.start or row in page.carried:
                continue
            if is_heading(row, page) or page.tokens[row.start].parent.tag == "a":
                continue
            if above in wanted and len(above.children) > 1 and row.start < rows[-1].start:
                notes[above] = row
            elif not notes and row.end <= rows[min(2, len(rows) - 1)].start:
                return {}  # the same comes before the first record, so these are headings
    return notes


def runs(starters: list[Node]) -> list[Nodes]:
    """Each starter with all its following siblings, up to the next starter."""
    wanted = set(starters)
    records: list[Nodes] = []
    inline = starters[0].tag not in BLOCKS
    for parent in dict.fromkeys(node.parent for node in starters):
        record: Nodes | None = None
        line_starts = True
        for child in parent.children:
            if child in wanted and (line_starts or not inline):
                records.append(record := [child])
            elif record is not None and (child.end > child.start or child.tag in BREAKS):
                record.append(child)
            line_starts = child.tag in BLOCKS
    return sorted(records, key=lambda record: record[0].start)


def sibling_mark(node: Node) -> str:
    mark = ".".join([node.tag, *lasting_classes(node.classes)[:1]]) if node.classes else node.tag
    return f"{mark} of {len(node.children)}" if node.tag == "tr" else mark


def trimmed(records: list[Nodes], usual: Container[str], longest: int, page: Page) -> list[Nodes]:
    """The runs without what follows them: a section heading, or the rest of the page."""
    kept = []
    for record, following in zip(records, [*records[1:], None], strict=False):
        last = following is None or following[0].parent is not record[0].parent
        size = len(record)
        for place, node in enumerate(record[1:], 1):
            strange = sibling_mark(node) not in usual and node.tag not in ("br", "dd")
            starts_line = node.tag in BLOCKS or record[place - 1].tag in BLOCKS
            if (
                (following is not None and node.start <= following[0].start < node.end)
                or (strange and (node.tag == "hr" or (starts_line and is_heading(node, page))))
                or (last and strange and starts_line)
                or (last and place >= longest and starts_line)
            ):
                size = place
                break
        kept.append(_stripped(record[:size]))
    return kept


def _stripped(nodes: Nodes) -> Nodes:
    start, end = 0, len(nodes)
    while start < end and nodes[start].start == nodes[start].end:
        start += 1
    while start < end and nodes[end - 1].start == nodes[end - 1].end:
        end -= 1
    return nodes[start:end]


def between(block: Node, separator: Cut) -> list[Nodes]:
    """A block's children, cut at each rule, blank line or line break."""
    records: list[Nodes] = [[]]
    breaks: Nodes = []
    enough = {"line": 1, "blank line": 2}.get(separator, len(block.children))
    for child in block.children:
        if child.tag in BREAKS:
            breaks.append(child)
        elif child.end > child.start:
            if child.tag in HEADINGS and separator != "rule":
                records.append([])
            elif len(breaks) >= enough or not records[-1] or any(n.tag == "hr" for n in breaks):
                records.append([child])
            else:
                records[-1] += [*breaks, child]
            breaks = []
    return _without_margins([record for record in records if record])


def _without_margins(records: list[Nodes]) -> list[Nodes]:
    """Without the blocks that precede the first record, or follow the last, with no separator."""
    if len(records) < 3:
        return records
    usual = {sibling_mark(node) for record in records[1:-1][:50] for node in record}

    def strange(record: Nodes) -> list[int]:
        blocks = [n for n, node in enumerate(record) if node.tag in BLOCKS - BREAKS]
        return [n for n in blocks if sibling_mark(record[n]) not in usual]

    first, last = records[0], records[-1]
    first = _stripped(first[max(strange(first), default=-1) + 1 :])
    last = _stripped(last[: min(strange(last), default=len(last))])
    return [record for record in (first, *records[1:-1], last) if record]
