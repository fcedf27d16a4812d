"""Ranking proposals by how much varied text their template accounts for."""

import heapq
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from clustex.page.tree import PREFORMATTED, Node, Page
from clustex.structure import proposals
from clustex.structure.clusters import Clusters
from clustex.structure.markup import class_words
from clustex.structure.proposals import Proposal, Record

_SAMPLE = 400  # records read to score a proposal
_REPEAT_POWER = 0.6  # n tokens of one cluster in a record count as n to this power
_FURNITURE = 0.2
_FURNITURE_TAGS = frozenset({"aside", "footer", "header", "menu", "nav"})
_FURNITURE_WORDS = frozenset({
    "breadcrumb", "breadcrumbs", "consent", "cookie", "cookies", "dropdown", "facet", "facets",
    "filter", "filters", "footer", "megamenu", "modal", "nav", "navbar", "navigation", "pager",
    "pagination", "related", "sidebar", "submenu",
})  # fmt: skip


def ranked(page: Page, clusters: Clusters) -> Iterator[tuple[float, Proposal]]:
    """Proposals and their scores, best first.

    No proposal scores more than the text that it can reach, so most are never made.
    """
    groups = [(kin, True) for kin in proposals.by_path(page) if len(kin) >= proposals.FEWEST]
    groups += [(blocks, False) for blocks in proposals.broken_blocks(page)]
    worth = clusters.worth_before
    waiting = []
    for nodes, are_records in groups:
        reach = {node.parent for node in nodes} if are_records else nodes
        if are_records and len(reach) == len(nodes):  # with no like sibling, none runs on
            reach = nodes
        waiting.append((sum([worth[n.end] - worth[n.start] for n in reach]), nodes, are_records))
    waiting.sort(key=lambda entry: entry[0])
    scored: list[tuple[float, int, Proposal]] = []
    known: dict[tuple, float] = {}
    made = 0
    while waiting or scored:
        if scored and (not waiting or -scored[0][0] >= waiting[-1][0]):
            negative, _, proposal = heapq.heappop(scored)
            yield -negative, proposal
            continue
        _, nodes, are_records = waiting.pop()
        for proposal in (
            proposals.from_elements(nodes, page, clusters.labels)
            if are_records
            else proposals.from_separators(nodes)
        ):
            spans = tuple([(record[0].start, record[-1].end) for record in proposal.records])
            if spans not in known:
                known[spans] = score(proposal, spans, page, clusters)
                heapq.heappush(scored, (-known[spans], made := made + 1, proposal))


def score(
    proposal: Proposal, spans: tuple[tuple[int, int], ...], page: Page, clusters: Clusters
) -> float:
    """The worth of the records' text, each cluster's counted by the share of records it fills."""
    total = sum([clusters.worth(start, end) for start, end in spans])
    step = len(spans) // _SAMPLE + 1 | 1  # odd, so that alternating rows are both seen
    spans = spans[::step]
    count = len(spans)
    explained, fields = _fit([clusters.labels[a:b] for a, b in spans], clusters.mean_worth)
    if proposal.cut == "alone" and proposal.records[0][0].tag == "tr":
        explained, fields = max((explained, fields), _fit_by_column(proposal.records[::step]))
    middle = proposal.records[len(proposal.records) // 2][0]
    if proposal.cut == "br" and is_preformatted(middle):
        fields += sum("  " in page.raw[end - 1].strip() for _, end in spans) / count * 2
    tokens = sum([end - start for start, end in spans])
    links = sum([sum(clusters.in_link[start:end]) for start, end in spans]) / tokens
    return (
        total
        * explained
        * _richness(fields)
        * (1 - 1 / len(proposal.records))
        * _unlike_a_menu(links, total / step / tokens, fields)
        * (_FURNITURE if is_furniture([middle, *middle.ancestors()], page) else 1)
    )


def _fit(rows: list[list[int]], worth: Sequence[float]) -> tuple[float, float]:
    """The share of the rows' worth that a template explains, and how many fields it has."""
    uses = Counter(chain.from_iterable(rows))
    lengths = Counter(map(len, rows))
    # Several tokens from one cluster are several fields if every record has as many.
    extra = 2.0 if max(lengths.values()) >= 0.8 * len(rows) else 0.5
    explained = everything = fields = 0.0
    for label, filled in Counter(chain.from_iterable(map(set, rows))).items():
        share = (filled - 1) / (len(rows) - 1)
        each = uses[label] / filled
        everything += worth[label] * uses[label]
        explained += worth[label] * share * filled * each**_REPEAT_POWER
        fields += share * filled / len(rows) * (1 + min(each - 1, extra))
    return explained / everything, fields


def _fit_by_column(records: list[Record]) -> tuple[float, float]:
    """The fit of rows whose short cells are fields, however each is marked up inside."""
    rows = [[c.rank for c in row.children if c.end > c.start] for (row,) in records]
    tokens = sum([row.end - row.start for (row,) in records])
    explained, fields = _fit(rows, [1.0] * (max(map(max, rows)) + 1))
    return 0.95 * explained * (sum(map(len, rows)) / tokens) ** (1 - _REPEAT_POWER), fields


def _richness(fields: float) -> float:
    """One field may be a paragraph or a menu entry; two or three make a record."""
    if fields < 2:
        return 0.3 * fields if fields < 1 else 0.3 + 0.55 * (fields - 1)
    return min(1.0, 0.85 + 0.15 * (fields - 2))


def _unlike_a_menu(links: float, token_worth: float, fields: float) -> float:
    return 0.3 if links > 0.85 and token_worth < 5 and fields < 3.5 else 1.0


def is_furniture(nodes: Iterable[Node], page: Page) -> bool:
    """Whether any of these elements is marked as navigation or the like."""
    for node in nodes:
        if node.tag == "nav":
            return True
        if node.tag == "main" or node.end - node.start > 0.8 * len(page.texts):
            break  # its classes describe the whole page's layout
        names = f"{node.classes} {node.element.attr('id') or ''} {node.element.attr('role') or ''}"
        if node.tag in _FURNITURE_TAGS or not _FURNITURE_WORDS.isdisjoint(class_words(names)):
            return True
    return False


def is_preformatted(node: Node) -> bool:
    return any(outer.tag in PREFORMATTED for outer in node.ancestors())
