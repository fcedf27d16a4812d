"""What tags and class names say about the text inside them."""

import re
from collections import Counter, defaultdict
from collections.abc import Container
from functools import lru_cache
from itertools import islice

from clustex.page.tree import BLOCKS, HEADINGS, Node, Page

# Classes that tell records, or their states, apart rather than fields.
_PASSING = re.compile(
    r"(?:^|[-_])(?:odd|even|first|last|alt|active|selected|current)$|\d{3}|[a-z][-_]\d+[-_]\d", re.I
)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
STRUCK = frozenset({"del", "s", "strike"})
_BOLD = HEADINGS | {"b", "big", "caption", "legend", "strong", "summary", "th"}
_HEADING_WORDS = frozenset({"head", "header", "heading", "subhead", "section", "group", "divider"})
_CAPTION_WORDS = frozenset({"caption", "key", "label", "lbl"})


@lru_cache(maxsize=8192)
def lasting_classes(classes: str) -> tuple[str, ...]:
    """
    >>> lasting_classes("row odd post-6032 price")
    ('row', 'price')
    """
    return tuple(name for name in classes.split() if not _PASSING.search(name))


@lru_cache(maxsize=8192)
def class_words(classes: str) -> frozenset[str]:
    """
    >>> sorted(class_words("card__oldPrice"))
    ['card', 'old', 'price']
    """
    return frozenset(word.lower() for word in _WORDS.findall(classes))


def forget_own_classes(page: Page, keep: Container[str] = ()) -> None:
    """Drop the classes that give each of several like elements its own name, such as a slug."""
    counts = Counter([node.classes for node in page.elements])
    by_path: dict[int, list[Node]] = defaultdict(list)
    for node in page.elements:
        if node.classes and counts[node.classes] < 4 and node.end > node.start:
            by_path[node.path].append(node)
    everywhere = Counter([node.path for node in page.elements])
    for path, nodes in by_path.items():
        if len(nodes) < max(4, 0.7 * everywhere[path]):
            continue
        sizes = sorted(node.end - node.start for node in nodes)
        if sizes[-1 - len(sizes) // 10] > 2 * sizes[len(sizes) // 10]:
            continue  # the parts of a page's layout have a name each too, but differ in size
        uses = Counter(name for node in nodes for name in node.classes.split())
        for node in nodes:
            node.classes = " ".join(n for n in node.classes.split() if uses[n] > 1 or n in keep)


def nearest_classes(token: Node) -> tuple[str, ...]:
    """The classes of the token's element, or else of one of the two around that."""
    node = token.parent
    classes = node.classes or node.parent.classes or node.parent.parent.classes
    return lasting_classes(classes) if classes else ()


def wrappers(node: Node) -> list[Node]:
    """The elements around a node that hold no other text, innermost first."""
    found = []
    size = node.end - node.start
    while node.parent.end - node.parent.start == size and node.parent is not node:
        node = node.parent
        found.append(node)
    return found


def link_around(token: Node) -> Node | None:
    """The link that a token is in, if that is near."""
    node = token
    for _ in range(5):
        node = node.parent
        if node.tag == "a":
            return node if node.element.attr("href") is not None else None
    return None


def is_emphasised(token: Node) -> bool:
    """Whether a token is set as a heading would be."""
    node = token
    for _ in range(5):
        node = node.parent
        if node.tag in _BOLD or not _HEADING_WORDS.isdisjoint(class_words(node.classes)):
            return True
        if node.tag in BLOCKS and node.parent.end - node.parent.start > node.end - node.start:
            break
    return False


def is_marked_as_caption(token: Node) -> bool:
    return any(
        node.tag in ("dt", "label", "th")
        or not _CAPTION_WORDS.isdisjoint(class_words(node.classes))
        for node in wrappers(token)[:2]
    )


def opens_pair(token: Node) -> bool:
    """Whether a token is the first of two in an element that has a like sibling, as "Rooms" is."""
    around = wrappers(token)
    pair = around[-1].parent if around else token
    if pair.start != token.start or pair.end - pair.start != 2:
        return False
    like = (n.tag == pair.tag and n.end - n.start == 2 for n in pair.parent.children[:30])
    return sum(like) > 1


def is_struck(token: Node) -> bool:
    """Whether a token is crossed out, as a former price is."""
    return any(node.tag in STRUCK for node in islice(token.ancestors(), 5))


def ends_with_colon(text: str) -> bool:
    return text[-1] in ":：" and 1 < len(text) <= 40
