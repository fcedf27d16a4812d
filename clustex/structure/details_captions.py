"""Captions and their values on a page about one thing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from clustex.page.tree import BLOCKS, BREAKS, CELLS, HEADINGS, TEXT, Node, Page
from clustex.structure.markup import lasting_classes, link_around
from clustex.table.listing import JOINER
from clustex.table.names import column_name

# How a caption is marked. The markup vouches for the first two; for the others, other pages must.
HEADER, COLON, ROW, INLINE, BARE = "header", "colon", "row", "inline", "bare"

SEPARATORS = " |·•,;:：/>»›()[]–—-"
_COLONS = (":", "：")
_LONGEST = 70
_INLINE = re.compile(r"([^:：]{1,40}?) ?(?::(?: |(?=[^\d/]))|： ?)(?=\S)")
_NEXT_CAPTION = re.compile(r" ?[|·•,;] ?[^\W\d][^|·•,;:：]{1,30}[:：]$")
_NEVER_CAPTIONS = frozenset({"a", "button", "h1", "head", "li", "title", "tbody", "thead", "tr"})
_LAYOUT = HEADINGS | {"dl", "table"}
_has_letter = re.compile(r"[^\W\d_]").search


@dataclass(eq=False)
class Pair:
    """A possible caption, and once `settle` has run, its value."""

    caption: str
    kind: str
    node: Node
    index: int  # of `node` among its siblings
    place: str  # the tags above it
    value: list[Node] = field(default_factory=list)
    cut: int = 0  # characters of the value's first token that belong to the caption
    stop: int | None = None  # where that token's next caption starts

    def __post_init__(self) -> None:
        self.caption = self.caption.strip(" |·•,;:：")
        # "Author" and "Authors" are one caption.
        self.key = re.sub(r"(?<=\w\w\w)_?s$", "", column_name(self.caption))


def captioned_values(page: Page) -> list[tuple[str, str]]:
    """One page's (caption, value) pairs: table rows, definition lists and "Caption: value"."""
    pairs = settle([pair for pair in candidates(page) if pair.kind != BARE], page)
    found = []
    for pair in pairs:
        nodes = [node for node in pair.value if node.end > node.start]
        if nodes and all(node.tag in ("dd", "td") for node in nodes):
            text = JOINER.join(page.text(node.start, node.end) for node in nodes)
        else:
            text = page.text(nodes[0].start, nodes[-1].end)[pair.cut : pair.stop] if nodes else ""
        if text := text.strip(" |·•,;"):
            found.append((pair.caption, text))
    return found


def candidates(page: Page) -> list[Pair]:
    """Everything that stands as a caption might, in page order."""
    found: list[Pair] = []
    stack = [(page.root, "")]
    while stack:
        parent, place = stack.pop()
        if parent.tag == "table" and (columns := _column_pairs(parent, place, page)):
            found += columns
            continue
        for index, node in enumerate(parent.children):
            if node.end == node.start or node.tag in ("h1", "head"):
                continue
            if marked := _as_caption(node, index, page):
                marks = "".join(lasting_classes(node.classes)[:1]) if marked[1] == BARE else ""
                found.append(Pair(*marked, node, index, f"{place}/{node.tag}.{marks}"))
            elif node.children:
                stack.append((node, f"{place}/{node.tag}"))
            if marked and node.children and marked[1] in (ROW, BARE):
                stack.append((node, f"{place}/{node.tag}"))
    return sorted((pair for pair in found if pair.key), key=lambda pair: pair.node.start)


def _as_caption(node: Node, index: int, page: Page) -> tuple[str, str] | None:
    if node.tag == TEXT and (inline := _INLINE.match(page.texts[node.start])):
        return (inline[1], INLINE) if _is_wording(inline[1], 5) else None
    siblings = node.parent.children
    if node.end - node.start > 4 or node.end == node.parent.end:
        return None
    text = page.text(node.start, node.end)
    if not _is_wording(text, 9) or _INLINE.match(text):
        return None
    ahead = range(index + 1, len(siblings))
    after = next(siblings[i] for i in ahead if siblings[i].end > siblings[i].start)
    if node.tag == "dt":
        return (text, HEADER) if after.tag == "dd" else None
    if node.tag == "th" and after.tag == "td":
        return text, HEADER
    if text.endswith(_COLONS) or page.texts[node.end].startswith(_COLONS):
        whole = node.tag in CELLS or node.end - node.start == 1 or _is_one_line(node)
        return (text, COLON) if whole and node.tag not in ("tr", "tbody", "thead") else None
    if node.tag == "td":
        filled = [cell for cell in siblings[:9] if cell.end > cell.start]
        leads = len(filled) in (2, 4) and node in filled[::2]
        menu = link_around(page.tokens[node.start]) and link_around(page.tokens[after.start])
        if not leads or menu or not _is_one_line(node) or _holds_layout(after):
            return None
        return text, ROW
    if node.tag in _NEVER_CAPTIONS or node.tag in CELLS or node.end - node.start > 1:
        return None
    alike = (after.tag, after.classes) == (node.tag, node.classes)
    if node.tag == TEXT or link_around(page.tokens[node.start]) or (alike and len(siblings) > 2):
        return None
    first = siblings[0]
    leads = (first.tag, first.classes) == (node.tag, node.classes)
    if leads or node.tag in BLOCKS or siblings[index - 1].tag in BLOCKS:
        return text, BARE
    return None


def _is_wording(text: str, most_words: int) -> bool:
    return len(text) <= _LONGEST and text.count(" ") < most_words and bool(_has_letter(text))


def _is_one_line(node: Node) -> bool:
    while len(filled := [child for child in node.children if child.end > child.start]) == 1:
        node = filled[0]
    return not any(child.tag in BLOCKS and child.end < node.end for child in node.children)


def _holds_layout(node: Node) -> bool:
    stack = list(node.children)
    while stack:
        if (node := stack.pop()).tag in _LAYOUT:
            return True
        stack += node.children
    return False


def _column_pairs(table: Node, place: str, page: Page) -> list[Pair]:
    """The pairs of a table with one row of headers over one row of values."""
    rows = [row for part in table.children for row in part.children if row.tag == "tr"]
    if len(rows) != 2 or not 1 < len(rows[0].children) == len(rows[1].children):
        return []
    if {cell.tag for cell in rows[0].children} != {"th"} or rows[1].children[0].tag != "td":
        return []
    return [
        Pair(page.text(head.start, head.end), HEADER, head, -1, f"{place}/th", [cell])
        for head, cell in zip(rows[0].children, rows[1].children, strict=True)
    ]


def settle(pairs: list[Pair], page: Page) -> list[Pair]:
    """Give each accepted caption its value, and leave out those inside another's table cell."""
    starts = {pair.node.start for pair in pairs}
    settled: list[Pair] = []
    reach = 0
    for pair in pairs:
        node = pair.node
        if node.start < reach:
            continue
        reach = node.end
        if pair.kind == INLINE:
            pair.value = [node, *_rest_of_line(pair, starts, begun=True)]
            pair.cut = _INLINE.match(page.texts[node.start]).end()  # type: ignore[union-attr]
        elif pair.index >= 0:
            boxed = node.tag in CELLS or node.tag == "dt"
            pair.value = list(_boxes(pair, starts) if boxed else _beside(pair, starts, page))
            if boxed and pair.value and not any(map(_holds_layout, pair.value)):
                reach = pair.value[-1].end
            if pair.value and pair.value[0].end > pair.value[0].start:
                first = page.texts[pair.value[0].start]
                pair.cut = len(first) - len(first.lstrip(":： "))
        if pair.value and pair.value[0].tag == TEXT:
            following = _NEXT_CAPTION.search(page.texts[pair.value[0].start], pair.cut)
            if following:
                pair.value, pair.stop = pair.value[:1], following.start()
        settled.append(pair)
    return settled


def _later(pair: Pair) -> Iterator[Node]:
    siblings = pair.node.parent.children
    return (siblings[index] for index in range(pair.index + 1, len(siblings)))


def _boxes(pair: Pair, starts: set[int]) -> Iterator[Node]:
    """The cells or definitions after a caption."""
    begun = False
    for node in _later(pair):
        if node.end == node.start:
            continue
        if node.tag not in ("dd", "td") or (begun and node.tag == "td" and node.start in starts):
            return
        begun = True
        yield node


def _beside(pair: Pair, starts: set[int], page: Page) -> Iterator[Node]:
    """What follows a caption in running text: the rest of its line, or the blocks under it."""
    first = next((node for node in _later(pair) if node.end > node.start), None)
    if first is None or (first.tag not in BLOCKS and pair.node.tag not in HEADINGS):
        yield from _rest_of_line(pair, starts, begun=False)
        return
    section = pair.node.tag in HEADINGS or pair.node is pair.node.parent.children[0]
    for node in _later(pair):
        if node.end == node.start and node.tag != "hr":
            yield node
            continue
        alike = node.classes == first.classes and (section or node.tag == first.tag)
        opens = node.start in starts and not (node is first and node.end - node.start > 3)
        if opens or node.tag in HEADINGS or node.tag == "hr" or not alike:
            return
        yield node


def _rest_of_line(pair: Pair, starts: set[int], begun: bool) -> Iterator[Node]:
    """A value that starts on a new line, or has its element to itself, may run over several."""
    parent = pair.node.parent
    alone = pair.index == 0 and parent.end - parent.start < 9
    several = alone and starts.isdisjoint(range(pair.node.end, parent.end))
    after_break = False
    for node in _later(pair):
        if node.tag in BREAKS:
            several = several or not begun
            if not several or (begun and after_break):
                return
        elif node.start in starts or node.tag in BLOCKS:
            return
        else:
            begun = True
        after_break = node.tag in BREAKS
        if begun:
            yield node
