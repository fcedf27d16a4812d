"""Proposals: the ways in which a page might be cut into records."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from itertools import pairwise

from clustex.page.tree import BLOCKS, BREAKS, CELLS, Node, Page
from clustex.structure.clusters import Tokens
from clustex.template.classes import lasting_classes
from clustex.template.groups import Test, subgroups
from clustex.template.selector import (
    SEPARATORS,
    Cut,
    Nodes,
    Selector,
    between,
    outermost,
    runs,
    sibling_mark,
    trimmed,
)

FEWEST = 2
_NEVER_RECORDS = frozenset({"body", "br", "dd", "head", "hr", "html", "title"})
# Only the groups with most text can compete, and the caps keep the work linear.
_MOST_GROUPS = 24
_MOST_SUBGROUPS = 6
_LEAST_REACH = 0.03


@dataclass
class Proposal:
    """Records, and the like elements that they were chosen from by `test`."""

    records: list[Nodes]
    cut: Cut
    group: list[Node]
    test: Test | None = None
    followers: frozenset[str] = frozenset()
    longest: int = 1

    @property
    def edges(self) -> tuple[int, int]:
        """The first token of its first record, and the one after its last record."""
        return self.records[0][0].start, self.records[-1][-1].end

    def selector(self, page: Page) -> Selector:
        """What finds these records, here and on the site's other pages."""
        separated = self.cut in SEPARATORS
        nodes = [record[0].parent if separated else record[0] for record in self.records]
        counts = Counter(node.path for node in self.group)
        paths = [page.tag_paths[path] for path, _ in counts.most_common()]
        counted = Counter(c for n in nodes for c in dict.fromkeys(lasting_classes(n.classes)))
        classes = [name for name, count in counted.items() if count > 0.9 * len(nodes)]
        ignored = [
            page.tag_paths[path]
            for path, own in page.by_path.items()
            if classes and own[0].tag == self.group[0].tag and path not in counts
            and any(classes[0] in node.classes for node in own)
        ]  # fmt: skip
        followers = sorted(self.followers)
        return Selector(paths, self.cut, self.test, classes, ignored, followers, self.longest)


def propose(page: Page, tokens: Tokens, wanted: Container[int] = ()) -> list[Proposal]:
    """Like elements, alone or with the siblings that follow, and the text between breaks.

    The elements at `wanted` paths are proposed however little text they have.
    """
    groups = [
        (_reach(own, tokens), own)
        for own in page.by_path.values()
        if len(own) >= FEWEST and own[0].tag not in _NEVER_RECORDS
    ]
    groups.sort(key=lambda entry: -round(entry[0], 3))
    least = _LEAST_REACH * tokens.weight_before[-1]
    proposals: dict[tuple, Proposal] = {}
    seen: set[tuple] = set()
    for reach, group in groups:
        enough = len(seen) >= _MOST_GROUPS or (reach < least and len(seen) > _MOST_GROUPS / 2)
        if enough and group[0].path not in wanted:
            continue
        if (key := (*_extent(group), _has_gaps(group))) not in seen:
            seen.add(key)
            for proposal in _from_elements(group, page, tokens):
                proposals.setdefault(_spans(proposal), proposal)
    starts = {own.edges: len(own.records) for own in proposals.values() if own.cut == "run"}
    for proposal in [*_across_paths(page, tokens, least), *_from_breaks(page, tokens, least)]:
        # Where nearly every line starts a run, the other lines go on from those before them.
        if not (
            proposal.cut == "line"
            and 0.85 < starts.get(proposal.edges, 0) / len(proposal.records) < 1
        ):
            proposals.setdefault(_spans(proposal), proposal)
    return list(proposals.values())


def _extent(nodes: list[Node]) -> tuple[int, ...]:
    return len(nodes), sum([node.start for node in nodes]), sum([node.end for node in nodes])


def _spans(proposal: Proposal) -> tuple[int, ...]:
    records = proposal.records
    return len(records), sum([r[0].start for r in records]), sum([r[-1].end for r in records])


def _reach(nodes: list[Node], tokens: Tokens) -> float:
    """The weight of the elements, with what lies between those that are siblings."""
    before = tokens.weight_before
    ends = [b.start if a.parent is b.parent else a.end for a, b in pairwise(nodes)]
    return sum([before[end] for end in [*ends, nodes[-1].end]]) - sum(
        [before[n.start] for n in nodes]
    )


def _has_gaps(nodes: list[Node]) -> bool:
    return any(a.end < b.start and a.parent is b.parent for a, b in pairwise(nodes))


def _from_elements(group: list[Node], page: Page, tokens: Tokens) -> Iterator[Proposal]:
    tag = group[0].tag
    # The cells of a data table are fields; those of a grid hold whole records.
    if tag in CELLS and 4 * sum([node.end - node.start > 1 for node in group]) < len(group):
        return
    parts: dict[tuple, tuple[Test | None, list[Node]]] = {_extent(group): (None, group)}
    tests = subgroups(group, page) if len(group) > FEWEST else {}
    for part in tests.items():
        if FEWEST <= len(part[1]) < len(group):
            parts.setdefault(_extent(part[1]), part)
    titles = {
        node: test[1] for test, nodes in tests.items() if test[0] == "header" for node in nodes
    }
    related = (
        part
        for part in parts.values()
        if not titles or _are_related({titles.get(n) for n in part[1]})
    )
    ranked = sorted(related, key=lambda part: -round(_reach(part[1], tokens), 3))
    for test, nodes in ranked[: 1 + _MOST_SUBGROUPS]:
        if not test or (test[0] != "every" and not _is_most_by_looks(test, nodes, group)):
            yield Proposal([[node] for node in nodes], "element", group, test)
        if tag not in CELLS and _has_gaps(nodes) and len(records := runs(nodes)) >= FEWEST:
            if 2 * sum([_has_twin(record, page) for record in records[:9]]) > len(records[:9]):
                continue
            if _is_out_of_step(records):
                continue
            followers, longest = _followers(records)
            yield Proposal(
                trimmed(records, followers, longest, page), "run", group, test, followers, longest
            )


def _is_most_by_looks(test: Test, nodes: list[Node], group: list[Node]) -> bool:
    """A few siblings that look different may be records too, which sifting will decide."""
    if test[0] not in ("opening", "first text", "width"):
        return False
    parents = {node.parent for node in nodes}
    return 0.7 < len(nodes) / sum([node.parent in parents for node in group]) < 1


def _are_related(headers: set[str | None]) -> bool:
    """Whether tables share enough of their titles to be one listing."""
    titles = [set(header.split(" | ")) for header in headers if header]
    return len(titles) < 2 or 2 * len(set.intersection(*titles)) >= min(map(len, titles))


def _has_twin(run: Nodes, page: Page) -> bool:
    """Whether a run goes on with an element just like its first, as in a striped table."""
    if len(run) < 2 or not 2 < run[0].end - run[0].start < 200 or run[0].tag != run[1].tag:
        return False
    first, second = ({token.path for token in page.tokens[n.start : n.end]} for n in run[:2])
    return len(run[0].children) == len(run[1].children) and len(first & second) > 0.7 * len(
        first | second
    )


def _is_out_of_step(records: list[Nodes]) -> bool:
    """Whether runs start at their records' small last parts, so that the last run is only that."""
    usual = records[len(records) // 2]
    steady = sum([len(record) == len(usual) for record in records]) >= 0.8 * len(records)
    small = usual[0].end - usual[0].start < usual[-1].end - usual[-1].start
    return steady and small and len(records[-1]) == 1 < len(usual)


def _followers(records: list[Nodes]) -> tuple[frozenset[str], int]:
    """The siblings that many runs have, and the length of the longest run with a known end."""
    sample = records[:100]
    uses = Counter(mark for record in sample for mark in set(map(sibling_mark, record[1:50])))
    usual = frozenset(mark for mark, count in uses.items() if count > max(1, len(sample) / 3))
    inner = [len(a) for a, b in pairwise(records) if a[0].parent is b[0].parent]
    longest = max(inner, default=1)
    return usual, longest if len(set(inner)) < 2 else 2 * longest


def _across_paths(page: Page, tokens: Tokens, least: float) -> Iterator[Proposal]:
    """Elements of one class at several depths, as featured and ordinary records often are."""
    by_class = defaultdict(list)
    for node in [node for node in page.elements if node.classes and node.end - node.start > 1]:
        if node.tag not in CELLS:
            by_class[node.tag, lasting_classes(node.classes)[:1]].append(node)
    found = []
    for (_, names), nodes in by_class.items():
        if names and len(nodes) > FEWEST and len({node.path for node in nodes}) > 1:
            nodes = outermost(nodes)
            weight = sum([tokens.weight(node.start, node.end) for node in nodes])
            if len(nodes) > FEWEST and weight > least:
                found.append(
                    (weight, Proposal([[n] for n in nodes], "element", nodes, ("class", names[0])))
                )
    found.sort(key=lambda entry: -round(entry[0], 3))
    return (proposal for _, proposal in found[:_MOST_SUBGROUPS])


def _from_breaks(page: Page, tokens: Tokens, least: float) -> Iterator[Proposal]:
    breaks = Counter([node.parent for node in page.elements if node.tag in BREAKS])
    weights: dict[int, float] = defaultdict(float)
    for block, count in breaks.items():
        weights[block.path] += tokens.weight(block.start, block.end) * (count > 1)
    for path in sorted(weights, key=lambda path: -round(weights[path], 3))[:_MOST_SUBGROUPS]:
        if weights[path] <= least:
            break
        group = page.by_path[path]
        largest = max(group, key=breaks.__getitem__)
        choices: list[tuple[Test | None, list[Node]]] = [(None, group)]
        if len(group) > 1:
            choices.append((("number", str(group.index(largest) + 1)), [largest]))
        for test, blocks in choices:
            for cut in SEPARATORS:
                records = [record for block in blocks for record in between(block, cut)]
                # Blocks that happen to have breaks between them are proposed as elements.
                flat = sum([len(record) > 1 or record[0].tag not in BLOCKS for record in records])
                if len(records) > 1.5 * len(blocks) and flat > 0.4 * len(records):
                    yield Proposal(records, cut, group, test)
