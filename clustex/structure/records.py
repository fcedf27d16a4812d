"""From a proposal to its records: strays leave, missed records join, headers are set aside."""

from bisect import bisect_right
from collections import Counter
from itertools import chain

from clustex.page.tree import BLOCKS, TEXT, Node, Page
from clustex.structure.kinds import SHORT, has_digit, shape
from clustex.structure.markup import is_emphasised, lasting_classes, link_around, wrappers
from clustex.structure.proposals import Proposal, Record, unmarked_first
from clustex.structure.ranking import is_furniture, is_preformatted
from clustex.structure.region import Region
from clustex.structure.rows import settle_rows, with_stacked_headers


def settle(proposal: Proposal, page: Page) -> Region:
    proposal = _lifted(proposal)
    region = Region(proposal.records, proposal.cut)
    if proposal.cut == "alone" and region.is_table:
        return settle_rows([row for (row,) in proposal.records], proposal.kin, page)
    if proposal.cut == "br" and is_preformatted(proposal.records[0][0]):
        return region  # its lines are judged by their columns
    looks = [_looks(record, page) for record in proposal.records]
    usual = _Usual(proposal.records, looks, page)
    records = [r for r, own in zip(proposal.records, looks, strict=True) if usual.admits(r, own)]
    if proposal.cut == "alone" and records:
        records = sorted(records + _missed(records, proposal, usual, page), key=_start)
        if (first := unmarked_first(records[0][0])) and usual.starts_like(first):
            records.insert(0, first)
    region.records = records = _without_loose_ends(records, page)
    if records and region.is_table:
        return with_stacked_headers(region, page)
    if len(records) > 3 and _is_heading(records[0], records[1:30], page):
        region.heading, region.records = records[0], records[1:]
    return region


def _lifted(proposal: Proposal) -> Proposal:
    """Records that fill a paragraph or list item as those, whose inner markup may vary."""
    if proposal.cut != "alone" or proposal.records[-1][0].tag in BLOCKS:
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

    def starts_like(self, record: Record) -> bool:
        tag = self.page.tokens[record[0].start].parent.tag
        return self.size > 1 and record[0].tag != TEXT and any(tag == own for own, _ in self.core)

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
