"""Ranking proposals by how much varied text their template accounts for."""

import heapq
import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from typing import Any

from clustex.page.tree import CELLS, PREFORMATTED, TEXT, Node, Page
from clustex.structure import proposals, tables
from clustex.structure.clusters import Clusters
from clustex.structure.kinds import has_digit
from clustex.structure.markup import class_words, wrappers
from clustex.structure.proposals import Proposal, Record

Spans = tuple[tuple[int, int], ...]
_SAMPLE = 400  # records read to score a proposal
_REPEAT_POWER = 0.6  # n tokens of one cluster in a record count as n to this power
_DIVIDER = re.compile(r" [-–—|·] |[,;:] |\t|  ")
_OUTSIDE_MAIN = 0.5
_CLOSE = 0.6
_MENU = 0.3
_FURNITURE = 0.2
_FURNITURE_TAGS = frozenset({"aside", "footer", "header", "menu", "nav"})
_FURNITURE_WORDS = frozenset({
    "breadcrumb", "breadcrumbs", "consent", "cookie", "cookies", "dropdown", "facet", "facets",
    "filter", "filters", "footer", "megamenu", "modal", "nav", "navbar", "navigation", "pager",
    "pagination", "related", "side", "sidebar", "submenu",
})  # fmt: skip


def ranked(page: Page, clusters: Clusters) -> Iterator[tuple[float, Proposal]]:
    """Proposals and their scores, best first, but records ahead of the sections that hold them."""
    rest = _by_score(page, clusters)
    leaders = list(islice(rest, 1))
    if leaders and _may_be_sections(leaders[0][1].records):
        best, sections = leaders[0]
        for entry in islice(rest, 12):
            leaders.append(entry)
            if entry[0] < _CLOSE * best:
                break
            whole = entry[1].cut == "alone" and entry[1].records[0][0].tag not in CELLS
            if whole and _divides(entry[1].records, sections.records, page, clusters):
                leaders.insert(0, leaders.pop())
                break
    return chain(leaders, rest)


def _may_be_sections(records: list[Record]) -> bool:
    sizes = [record[-1].end - record[0].start for record in records]
    return len(records) < 40 and max(sizes) >= max(5, 1.4 * min(sizes))


def _divides(inner: list[Record], outer: list[Record], page: Page, clusters: Clusters) -> bool:
    """Whether most of the outer records' text is in inner ones, more in some than in others."""
    starts = [record[0].start for record in outer]
    held = Counter(bisect_right(starts, record[0].start) for record in inner)
    usual = Counter(held.values()).most_common(1)[0][1]
    if len(inner) < 1.5 * len(outer) or usual > 0.7 * len(held) or held[0] > len(inner) / 4:
        return False
    worths = [sum(clusters.worth(r[0].start, r[-1].end) for r in own) for own in (inner, outer)]
    several = sum(record[-1].end - record[0].start > 1 for record in inner)
    openings = {page.texts[record[0].start] for record in inner}
    return worths[0] > 0.65 * worths[1] and min(several, 2 * len(openings)) > 0.9 * len(inner)


def _by_score(page: Page, clusters: Clusters) -> Iterator[tuple[float, Proposal]]:
    """Proposals, highest score first.

    No proposal scores more than the text that it can reach, so most are never made or scored.
    """
    before = clusters.worth_before
    # Each entry has a bound on its score, and is replaced by something more exact when on top.
    heap: list[tuple[float, int, Any]] = []
    order = count()

    def push(bound: float, entry: object) -> None:
        heapq.heappush(heap, (-bound, next(order), entry))

    def worth(nodes: Iterable[Node]) -> float:
        return sum([before[node.end] - before[node.start] for node in nodes])

    for kin in proposals.by_path(page):
        if len(kin) >= proposals.FEWEST:
            reach = {node.parent for node in kin} if proposals.has_gaps(kin) else kin
            made = proposals.from_elements(kin, page, clusters.labels)
            push(worth(reach) * _sureness(len(kin)), made)
    for blocks in proposals.broken_blocks(page):
        push(worth(blocks), proposals.from_separators(blocks))
    known: set[Spans] = set()
    while heap:
        negative, _, entry = heapq.heappop(heap)
        if isinstance(entry, Proposal):
            yield -negative, entry
        elif isinstance(entry, tuple):
            push(-negative * _quality(entry[0], entry[1], page, clusters), entry[0])
        else:
            for proposal in entry:
                spans = tuple([(record[0].start, record[-1].end) for record in proposal.records])
                if spans not in known:
                    known.add(spans)
                    total = sum([before[end] - before[start] for start, end in spans])
                    push(total * _sureness(len(spans)), (proposal, spans))


def _sureness(records: int) -> float:
    """The first record only sets the pattern; the others confirm it."""
    return 1 - 1 / records


def _quality(proposal: Proposal, spans: Spans, page: Page, clusters: Clusters) -> float:
    """The share of the records' worth that counts, from 0 to 1."""
    step = len(spans) // _SAMPLE + 1 | 1  # odd, so that alternating rows are both seen
    spans = spans[::step]
    explained, fields = _fit([clusters.labels[a:b] for a, b in spans], clusters.mean_worth)
    if proposal.records[0][0].tag == "tr":
        explained, fields = max((explained, fields), _fit_by_column(proposal.records[::step], page))
    middle = proposal.records[len(proposal.records) // 2][0]
    if fields < 2 and is_illustrated(proposal.records):
        fields += 1
    if fields < 2:  # punctuation or, in preformatted text, spaces may part further fields
        fixed = proposal.cut == "br" and is_preformatted(middle)
        lasts = [page.raw[end - 1].strip() if fixed else page.texts[end - 1] for _, end in spans]
        marks = Counter(tuple(_DIVIDER.findall(text)[:5]) for text in lasts if len(text) < 200)
        if fixed and sum(n for found, n in marks.items() if found) > 0.6 * len(spans):
            fields += 2
        elif any(found and n > 0.8 * len(spans) for found, n in marks.items()):
            fields += 0.7

    return (
        explained
        * _richness(fields)
        * (_MENU if is_menu(proposal.records[::step], page, clusters) else 1)
        * (_FURNITURE if is_furniture([middle, *middle.ancestors()], page) else 1)
        * (1 if clusters.main.start <= middle.start < clusters.main.end else _OUTSIDE_MAIN)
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


def _fit_by_column(records: list[Record], page: Page) -> tuple[float, float]:
    """The fit of rows whose short cells are fields, however each is marked up inside."""
    cells = [[c for row in record for c in tables.filled_cells(row, page)] for record in records]
    rows = [[cell.rank for cell in own] for own in cells]
    if any(len(record) > 1 for record in records):  # a row of another width has other fields
        numbers: dict[tuple[int, int], int] = {}
        places = ([(c.rank, tables.width(c.parent, page)) for c in own] for own in cells)
        rows = [[numbers.setdefault(place, len(numbers)) for place in own] for own in places]
    tokens = sum([cell.end - cell.start for own in cells for cell in own])
    explained, fields = _fit(rows, [1.0] * (max(map(max, rows)) + 1))
    return 0.95 * explained * (sum(map(len, rows)) / tokens) ** (1 - _REPEAT_POWER), fields


def _richness(fields: float) -> float:
    """One field may be a paragraph or a menu entry; two or three make a record."""
    if fields < 2:
        return 0.3 * fields if fields < 1 else 0.3 + 0.55 * (fields - 1)
    return min(1.0, 0.85 + 0.15 * (fields - 2))


def is_menu(records: list[Record], page: Page, clusters: Clusters) -> bool:
    """Whether the records are nearly all links, and short or called a menu."""
    spans = [(record[0].start, record[-1].end) for record in records]
    tokens = sum([end - start for start, end in spans])
    links = sum([sum(clusters.in_link[start:end]) for start, end in spans]) / tokens
    if links < 0.5:
        return False
    if is_called_menu(records[0][0], page):
        return True
    if links <= 0.85 or is_illustrated(records):
        return False
    texts = [text for start, end in spans[:30] for text in page.texts[start:end]]
    numbers = sum(map(bool, map(has_digit, texts))) > 0.5 * len(spans[:30]) and tokens > 1.5 * len(
        spans
    )
    return not numbers and sum([clusters.worth(start, end) for start, end in spans]) < 5 * tokens


def is_illustrated(records: list[Record]) -> bool:
    """Whether records have a picture each, unlike a menu with its one icon."""
    sample = [record[0] for record in records[:: len(records) // 4 + 1] if record[0].tag != TEXT]
    images = ([node, *wrappers(node)][-1].element.select_one("img") for node in sample)
    sources = {image.attr("data-src") or image.attr("src") for image in images if image is not None}
    return len(sources) == len(sample) > 2


def is_called_menu(node: Node, page: Page) -> bool:
    around = islice(chain([node], node.ancestors()), 6)
    return any("menu" in n.classes.lower() and not _frames_page(n, page) for n in around)


def is_furniture(nodes: Iterable[Node], page: Page) -> bool:
    """Whether any of these elements is marked as navigation or the like."""
    for node in nodes:
        if node.tag == "nav":
            return True
        if node.tag == "main" or node.end - node.start > 0.8 * len(page.texts):
            break
        names = f"{node.classes} {node.element.attr('id') or ''} {node.element.attr('role') or ''}"
        if node.tag in _FURNITURE_TAGS or not _FURNITURE_WORDS.isdisjoint(class_words(names)):
            return not _frames_page(node, page)
    return False


def _frames_page(node: Node, page: Page) -> bool:
    """Whether an element holds the main content, so that its classes describe the layout."""
    return node.tag == "body" or (
        node.tag != "header" and node.element.select_one("h1, main") is not None
    )


def is_preformatted(node: Node) -> bool:
    return any(outer.tag in PREFORMATTED for outer in node.ancestors())
