"""Proposals: the ways in which a page might be cut into records."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from clustex.page.tree import BLOCKS, BREAKS, CELLS, HEADINGS, TEXT, Node, Page
from clustex.structure import tables
from clustex.structure.markup import is_emphasised, lasting_classes

FEWEST = 2
Record = list[Node]  # neighbouring siblings
SEPARATORS = ("hr", "blank line", "br")
_NEVER_RECORDS = frozenset({"body", "br", "dd", "head", "hr", "html", "title"})


@dataclass
class Proposal:
    """Records that are elements (`alone`), that run on over an element's following siblings
    (`run`), or that lie between separators. `kin` are the like elements they were chosen from.
    """

    records: list[Record]
    cut: str
    kin: list[Node]


def by_path(page: Page) -> list[list[Node]]:
    """The elements with text, grouped by tag path."""
    groups = defaultdict(list)
    for node in page.elements:
        if node.end > node.start:
            groups[node.path].append(node)
    return list(groups.values())


def broken_blocks(page: Page) -> list[list[Node]]:
    """The elements that have line breaks among their children, grouped by tag path."""
    groups: dict[int, dict[Node, None]] = defaultdict(dict)
    for node in page.elements:
        if node.tag in BREAKS:
            groups[node.parent.path][node.parent] = None
    return [list(group) for group in groups.values()]


def from_elements(kin: list[Node], page: Page, labels: list[int]) -> Iterator[Proposal]:
    """Like elements as records: all, or those sharing a class, a beginning or a parent."""
    tag = kin[0].tag
    if tag in _NEVER_RECORDS:
        return
    # The cells of a data table are fields; those of a grid hold whole records.
    if tag in CELLS and sum([node.end - node.start > 1 for node in kin]) < FEWEST:
        return
    seen = set()
    for starters in _subsets(kin, page, labels):
        mark = (len(starters), starters[0].start, sum([node.start for node in starters]))
        if mark in seen:
            continue
        seen.add(mark)
        if tag in CELLS and sum(n.end - n.start for n in starters) < 2 * len(starters):
            continue
        yield Proposal([[node] for node in starters], "alone", kin)
        if has_gaps(starters) and tag not in CELLS:
            records = runs(starters[_is_header(starters, page) :])
            if _run_on(records):
                yield Proposal(_in_step(records), "run", kin)


def _in_step(records: list[Record]) -> list[Record]:
    """The records cut earlier, if the last lacks just the siblings that come before the first."""
    first = records[0]
    short = len(first) - len(records[-1])
    if short < 1 or any(
        len(r) != len(first) or r[0].parent is not first[0].parent for r in records[1:-1]
    ):
        return records
    before = [n for n in first[0].parent.children if n.start < n.end <= first[0].start][-short:]
    if list(map(sibling_mark, before)) != list(map(sibling_mark, first[-short:])):
        return records
    nodes = [*before, *(node for record in records for node in record)]
    return [nodes[start : start + len(first)] for start in range(0, len(nodes), len(first))]


def _is_header(rows: list[Node], page: Page) -> bool:
    """Whether the first row is a header, which would put each record's rows out of step."""
    if rows[0].tag != "tr" or len(rows) < 3:
        return False
    first, second = (all(map(is_emphasised, page.tokens[r.start : r.end])) for r in rows[:2])
    return first and not second


def has_gaps(nodes: list[Node]) -> bool:
    """Whether other text stands between any two of these that are siblings."""
    return any(a.end < b.start and a.parent is b.parent for a, b in pairwise(nodes))


def _run_on(records: list[Record]) -> bool:
    """Whether what follows these elements belongs to them, unlike an advert or a wrapped record."""
    tails = [record[-1] for record in records if len(record) > 1]
    if len(records) < FEWEST or not tails:
        return False
    if all(tail.tag in ("blockquote", "dd") or tail.tag not in BLOCKS for tail in tails):
        return True
    inner, starter = tails[0], records[0][0]
    if inner.tag in HEADINGS and any(
        node.end == starter.start and node.tag == inner.tag for node in starter.parent.children
    ):
        return False  # each heading belongs to what follows it
    while starter.classes and len(inner.children) == 1:
        if sibling_mark(inner := inner.children[0]) == sibling_mark(starter):
            return False
    return 2 * len(tails) >= len(records)


def from_separators(blocks: list[Node]) -> Iterator[Proposal]:
    for separator in SEPARATORS:
        parted = [(block, found) for block in blocks if len(found := between(block, separator)) > 2]
        records = [record for _, found in parted for record in _without_margins(found)]
        # Blocks that happen to have breaks between them are proposed as elements.
        flat = sum(len(record) > 1 or record[0].tag not in BLOCKS for record in records)
        if len(records) >= FEWEST and flat > 0.4 * len(records):
            yield Proposal(records, separator, [block for block, _ in parted])


def _without_margins(records: list[Record]) -> list[Record]:
    """Without the blocks that precede the first record, or follow the last, with no separator."""
    usual = {sibling_mark(node) for record in records[1:-1][:50] for node in record}

    def strange(record: Record) -> list[int]:
        blocks = (
            n.tag in BLOCKS and n.end > n.start and sibling_mark(n) not in usual for n in record
        )
        return [place for place, is_strange in enumerate(blocks) if is_strange]

    first, last = records[0], records[-1]
    first = first[max(strange(first), default=-1) + 1 :]
    last = last[: min(strange(last), default=len(last))]
    return [record for record in (_stripped(first), *records[1:-1], _stripped(last)) if record]


def _stripped(nodes: list[Node]) -> Record:
    places = [place for place, node in enumerate(nodes) if node.end > node.start]
    return nodes[places[0] : places[-1] + 1] if places else []


def unmarked_first(paragraph: Node) -> Record:
    """The inline text before a paragraph: the first record, where `<p>` is used to end each."""
    siblings = paragraph.parent.children if paragraph.tag == "p" else [paragraph]
    before = siblings[: siblings.index(paragraph)]
    blocks = [place for place, n in enumerate(before) if n.tag in BLOCKS and n.tag != "br"]
    found = _stripped(before[max(blocks, default=-1) + 1 :])
    return found if len(found) > 1 else []


def _subsets(kin: list[Node], page: Page, labels: list[int]) -> Iterator[list[Node]]:
    yield kin
    subsets = defaultdict(list)
    for node in kin:
        first = labels[node.start]
        subsets["start", first].append(node)
        subsets["parent", id(node.parent)].append(node)
        text = page.texts[node.start]
        if text[-1] == ":":
            subsets[text, first].append(node)
        if node.end - node.start > 1:
            subsets["several tokens", first].append(node)
        elif not text[0].isalpha():
            subsets["digit" if text[0].isdigit() else text[0], first].append(node)
        if node.tag == "tr":
            subsets["width", tables.width(node, page)].append(node)
        for name in lasting_classes(node.classes):
            subsets[f".{name}", 0].append(node)
    # Only the largest few can compete, and the cap keeps the work linear.
    smaller = [subset for subset in subsets.values() if FEWEST <= len(subset) < len(kin)]
    yield from sorted(smaller, key=len, reverse=True)[:10]


def runs(starters: list[Node], known: Counter[str] | None = None, longest: int = 1) -> list[Record]:
    """Each starter with its following siblings, up to the next starter or section heading.

    A template passes the siblings that it has seen in records, and how many a record had.
    """
    wanted = set(starters)
    records: list[Record] = []
    inline = starters[0].tag not in BLOCKS
    for parent in dict.fromkeys(node.parent for node in starters):
        record: Record | None = None
        line_starts = True
        for child in parent.children:
            if child in wanted and (line_starts or not inline):
                records.append(record := [child])
            elif record is not None and (child.end > child.start or child.tag in BREAKS):
                record.append(child)
            line_starts = child.tag in BLOCKS
    records.sort(key=lambda record: record[0].start)
    return _trimmed(records, known or Counter(), longest) if records else []


def _trimmed(records: list[Record], known: Counter[str], longest: int) -> list[Record]:
    """The records without what follows them: a section heading, or the rest of the page."""
    usual = known + Counter(
        mark for record in records for mark in set(map(sibling_mark, record[1:]))
    )
    inner = [a for a, b in pairwise(records) if a[0].parent is b[0].parent]
    longest = max([longest, *map(len, inner)])
    regular = len(set(map(len, inner))) < 2
    is_inner = set(map(id, inner))
    later = [*(record[0].start for record in records[1:]), -1]
    for record, following in zip(records, later, strict=True):
        last = id(record) not in is_inner
        for place, node in enumerate(record[1:], 1):
            uses = usual[sibling_mark(node)]
            rare = 3 * uses <= len(records) or uses == 1
            if (
                node.start < following < node.end  # it holds the next records
                or (rare and _ends_record(node, record[place - 1]))
                or (last and uses == 1 and node.tag not in ("dd", "br"))
                or (last and place >= longest and (regular or node.tag != "p"))
            ):
                del record[place:]
                break
        while len(record) > 1 and (
            record[-1].end == record[-1].start
            or (record[-1].tag in HEADINGS and usual[sibling_mark(record[-1])] < 0.9 * len(records))
        ):
            record.pop()
    return records


def sibling_mark(node: Node) -> str:
    mark = ".".join([node.tag, *lasting_classes(node.classes)[:1]]) if node.classes else node.tag
    return f"{mark} of {len(node.children)}" if node.tag == "tr" else mark


def _ends_record(node: Node, before: Node) -> bool:
    if node.tag == "hr" or node.tag in HEADINGS:
        return True
    if node.tag in (TEXT, "dd") or not 0 < node.end - node.start <= 2:
        return False
    token = node
    while token.children:
        token = next(child for child in token.children if child.end > child.start)
    return (node.tag in BLOCKS or before.tag in BLOCKS) and is_emphasised(token)


def between(block: Node, separator: str) -> list[Record]:
    """A block's children, cut at each rule, blank line or line break."""
    records: list[Record] = [[]]
    breaks: list[Node] = []
    for child in block.children:
        if child.tag in BREAKS:
            breaks.append(child)
            continue
        if child.end == child.start:
            continue
        enough = separator != "hr" and len(breaks) >= (1 if separator == "br" else 2)
        cut = enough or any(node.tag == "hr" for node in breaks)
        if child.tag in HEADINGS and separator != "hr":
            records.append([])
        elif cut or not records[-1]:
            records.append([child])
        else:
            records[-1] += [*breaks, child]
        breaks = []
    return [record for record in records if record]
