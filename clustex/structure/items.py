"""Items: one level of a record, cut into the pieces that might be fields.

Inline markup is a field where records use it alike, and part of the sentence where they do not.
"""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from clustex.page.tree import BLOCKS, BREAKS, TEXT, Node, Page
from clustex.structure.kinds import CURRENCY, PUNCTUATION, has_word
from clustex.structure.markup import class_words, ends_with_colon, lasting_classes
from clustex.structure.proposals import Record

Part = tuple[int, list[Node]]  # a record's number, and siblings inside it
Sign = tuple[str, tuple[str, ...]]  # tag and classes
PLAIN: Sign = (TEXT, ())
_SCRIPTS = (("sub", ()), ("sup", ()))
_HIGHLIGHT_WORDS = frozenset({"highlight", "highlighted", "hilite", "hit", "hl", "match", "term"})
_SYMBOL = re.compile(rf"{CURRENCY}|%").fullmatch


@dataclass(slots=True)
class Item:
    record: int
    nodes: list[Node]
    sign: Sign
    line: int  # the line breaks before it
    listed: bool = False  # a comma or the like comes before it
    caption: str = ""
    repeats: list["Item"] | None = None


class Wording:
    """A listing's text, and which of it recurs too often to be data."""

    def __init__(self, records: list[Record], page: Page) -> None:
        self.page = page
        self.size = len(records)
        self._records = records

    @cached_property
    def counts(self) -> Counter[str]:
        """How many records have each text."""
        texts = self.page.texts
        return Counter(
            chain.from_iterable([{*texts[r[0].start : r[-1].end]} for r in self._records])
        )

    def recurs(self, text: str) -> bool:
        count = self.counts[text]
        return count > 1 and (count >= 0.3 * self.size or (count > 2 and len(text) < 16))

    def is_data(self, node: Node | None) -> bool:
        """Whether a node is bare text that belongs to its record alone."""
        if node is None or node.tag != TEXT:
            return False
        text = self.page.texts[node.start]
        return not (self.recurs(text) or self.is_caption(node.start)) and bool(has_word(text))

    def is_caption(self, place: int) -> bool:
        """Whether a token ends with a colon, and more records have it than chance would give."""
        text = self.page.texts[place]
        if not ends_with_colon(text) or self.counts[text] < 2:
            return False
        holder = self.page.tokens[place].parent
        return holder.end - holder.start == 1 or self.counts[text] >= 0.15 * self.size


def signs(parts: list[Part]) -> dict[tuple[str, str], Sign]:
    """A sign for each tag and class attribute, without the classes that few elements add."""
    written = Counter((node.tag, node.classes) for _, nodes in parts for node in nodes)
    counts: Counter[str] = Counter()
    for (_, classes), count in written.items():
        for name in lasting_classes(classes):
            counts[name] += count
    found = {}
    for tag, classes in written:
        names = lasting_classes(classes)
        common = tuple(name for name in names if 4 * counts[name] >= len(parts))
        found[tag, classes] = (tag, common or names[:1])
    return found


def itemise(parts: list[Part], wording: Wording) -> list[list[Item]]:
    """Each part's items, in order."""
    sign_of = signs(parts)
    tags = {tag for tag, _ in sign_of}
    mixed = TEXT in tags and not tags <= BLOCKS | {TEXT}
    flowing = _flowing(parts, sign_of, wording) if mixed else set()
    texts = wording.page.texts
    sequences = []
    for record, nodes in parts:
        items: list[Item] = []
        line, joins, listed = 0, False, False
        for node in nodes:
            if node.start == node.end:
                line += node.tag in BREAKS
                joins = False
            elif items and items[-1].line == line and _completes(items[-1], node, wording.page):
                items[-1].nodes.append(node)
                items[-1].sign, joins = PLAIN, node.tag == TEXT
            elif node.tag != TEXT and node not in flowing:
                items.append(Item(record, [node], sign_of[node.tag, node.classes], line, listed))
                joins = listed = False
            elif joins:
                items[-1].nodes.append(node)
            elif node.tag == TEXT and _is_punctuation(node, nodes, flowing, texts):
                listed = texts[node.start] in ",;/&|、，·•"
            else:
                items.append(Item(record, [node], PLAIN, line, listed))
                joins, listed = True, False
        sequences.append(items)
    return sequences


def _is_punctuation(node: Node, nodes: list[Node], flowing: set[Node], texts: list[str]) -> bool:
    text = texts[node.start]
    if len(nodes) == 1 or not PUNCTUATION.issuperset(text.replace(" ", "").replace("&", "")):
        return False
    return not flowing or not any(n.start == node.end and n in flowing for n in nodes[:50])


def _completes(item: Item, node: Node, page: Page) -> bool:
    """Whether a node goes on with the amount that an item starts, as in `$`, `19` and `.99`."""
    last = item.nodes[-1]
    if last.end != node.start or node.end - node.start > 2:
        return False
    left, right = page.texts[last.end - 1], page.texts[node.start]
    if right[0].isdigit():
        if len(item.nodes) == 1 and last.end - last.start == 1 and _SYMBOL(left):
            return True
        unspaced = not page.raw[node.start][0].isspace()
        return (
            unspaced
            and left[-1] in ".,"
            and page.text(item.nodes[0].start, last.end)[-2:-1].isdigit()
            and len(right) == 2
        )
    if not left[-1].isdigit() or node.end - node.start > 1:
        return False
    if _SYMBOL(right):
        following = page.texts[node.end : node.end + 1]
        return not (following and following[0][0].isdigit() and node.end < node.parent.end)
    return right[0] in ".," and right[1:3].isdigit() and not page.raw[node.start][0].isspace()


@dataclass(slots=True)
class _Use:
    """An inline element, and how it touches the text beside it."""

    node: Node
    record: int
    first_on_line: bool  # the first of its sign
    left: bool
    right: bool
    mid_sentence: bool
    mid_word: bool


def _flowing(
    parts: list[Part], sign_of: dict[tuple[str, str], Sign], wording: Wording
) -> set[Node]:
    """The inline elements that are part of the sentence around them."""
    uses: dict[Sign, dict[str, list[_Use]]] = defaultdict(lambda: defaultdict(list))
    for record, nodes in parts:
        on_line: set[Sign] = set()
        opened = False
        for before, node, after in zip([None, *nodes], nodes, [*nodes[1:], None], strict=False):
            if node.tag in BLOCKS:
                on_line, opened = set(), True
            elif node.tag != TEXT:
                sign = sign_of[node.tag, node.classes]
                use = _use(record, before, node, after, sign not in on_line, wording)
                on_line.add(sign)
                if before is None or before.tag in BLOCKS:
                    place = "later line" if opened else "first line"
                else:
                    worded = before.tag == TEXT and has_word(wording.page.texts[before.start])
                    place = "after text" if worded else "after markup"
                uses[sign][place].append(use)
    flowing: set[Node] = set()
    for sign, by_place in uses.items():
        every = [use for found in by_place.values() for use in found]
        touching = [use for use in every if use.left or use.right]
        if sign in _SCRIPTS:
            flowing.update(use.node for use in every if use.node.children[0].tag == TEXT)
            continue
        if not touching or _keeps_to_one_edge(sign, touching):
            continue
        crowded = sum(not use.first_on_line for use in every) > 0.5 * len(parts)
        loose = []
        once_each = len({use.record for use in every}) >= 0.9 * len(every)
        for found in [every] if once_each else by_place.values():
            if _is_anchor(found, len(parts), crowded, wording):
                found = [use for use in found if not use.first_on_line]
            loose += found
        joined = [use for use in loose if use.left or use.right]
        in_prose = 2 * len(joined) >= len(loose) and sign[0] != "a"
        flowing.update(use.node for use in (loose if in_prose else joined))
    return flowing


def _use(
    record: int, before: Node | None, node: Node, after: Node | None, first: bool, wording: Wording
) -> _Use:
    texts, raw = wording.page.texts, wording.page.raw
    own = texts[node.end - 1]
    left = wording.is_data(before)
    right = wording.is_data(after) and own[-1] not in ":："
    if own[-1] in ":：" and wording.counts[own] > 1:
        left = False
    mid_sentence = (left and texts[node.start - 1][-1] not in PUNCTUATION) or (
        right and texts[node.end][0] not in PUNCTUATION and own[-1] not in PUNCTUATION
    )
    if node.tag == "a" and not mid_sentence and wording.counts[own] >= max(3, 0.3 * wording.size):
        left = right = False  # a button, such as [PDF]
    mid_word = right and own[-1].lower() != own[-1].upper() and raw[node.end][0].islower()
    return _Use(node, record, first, left, right, mid_sentence, mid_word)


def _is_highlight(sign: Sign) -> bool:
    return sign[0] == "mark" or not _HIGHLIGHT_WORDS.isdisjoint(class_words(" ".join(sign[1])))


def _keeps_to_one_edge(sign: Sign, touching: list[_Use]) -> bool:
    """Whether a classed element only ever comes before text, or only after: a badge, a date."""
    if _is_highlight(sign) or not (sign[1] or sign[0] in ("del", "s", "small", "strike", "time")):
        return False
    left, right = sum(use.left for use in touching), sum(use.right for use in touching)
    return min(left, right) <= 0.1 * len(touching) and not any(u.mid_word for u in touching)


def _is_anchor(uses: list[_Use], parts: int, crowded: bool, wording: Wording) -> bool:
    """Whether most records have such an element at this place, with a text of their own."""
    uses = [use for use in uses if use.first_on_line]
    if len({use.record for use in uses}) < 0.7 * parts or any(use.mid_word for use in uses[:3]):
        return False
    if crowded and sum(use.right or use.left for use in uses) < 0.7 * len(uses):
        return False
    if 2 * sum(use.mid_sentence for use in uses) < len(uses):
        return True
    texts = wording.page.texts
    if all(use.left and texts[use.node.start - 1][-1].isdigit() for use in uses[:10]):
        return True  # what a number counts
    interior = 2 * sum(use.left and use.right for use in uses) >= len(uses)
    distinct = {texts[use.node.start].lower() for use in uses}
    highlighted = uses[0].node.tag != "a" and len(distinct) <= max(1, 0.2 * len(uses))
    return not interior and not highlighted
