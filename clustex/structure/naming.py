"""A name for each field, from the best evidence that the page gives."""

import re
from collections import Counter

from clustex.page.tree import HEADINGS, Node, Page
from clustex.structure.kinds import WORDY, kind
from clustex.structure.markup import is_struck, lasting_classes, link_around, wrappers
from clustex.table.listing import Value
from clustex.table.names import column_name

_WORDS = re.compile(r"[A-Z]?[a-z]+")
_UNIT = re.compile(r"^[\d.,]+ ?([^\W\d]\w*)\.?$", re.MULTILINE)
_FIELD_WORDS = frozenset(
    """abstract address age amount area artist author badge brand category city code comments
    company count country date day description discount district domain duration email excerpt
    headline id location model month name number phone price quantity quote rank rating region
    replies reviews salary score size source status stock subject subtitle summary tag tagline tags
    teaser time title type user venue views votes year""".split()
)
_LAYOUT_WORDS = frozenset(
    """align auto base big black block blue body bold border bottom box btn button card cell center
    clear clearfix col color column container content dark data default div ellipsis entry field
    fixed flex float font full gray green grey grid group heading hidden hover icon info inline
    inner item items large lead left light line link list listing main medium middle mobile module
    muted normal nowrap outer post primary product pull red relative result right rounded row
    secondary semibold small span style styled table text theme top truncate txt uppercase value
    views white wrap wrapper""".split()
)


def field_name(values: list[Value], record_start: Node, whole: bool, page: Page) -> str:
    """From `itemprop`, a class or the kind of value. Markup cannot name a part of a token."""
    token = page.tokens[values[0][2]]
    sort = Counter(kind(value[1]) for value in values[:7]).most_common(1)[0][0]
    around = _own_elements(token, values[0][3], record_start) if whole else []
    for node in around:
        name = column_name(" ".join(_WORDS.findall(node.element.attr("itemprop") or "")))
        if name not in ("", "url"):
            return name
    if sort == "price" and is_struck(token):
        return "old_price"
    named = [
        words for node in around for c in lasting_classes(node.classes) if (words := _meaning(c))
    ]
    for words in named:
        if words[-1] in _FIELD_WORDS:
            return "_".join(words)
    if sort in WORDY and any(node.tag in HEADINGS for node in around):
        return "title"
    if named and sort in (*WORDY, "number", "quantity", "mark"):
        return "_".join(named[0])
    if sort in WORDY and whole and link_around(token):
        return "title" if sum(len(v[1]) for v in values[:7]) > 18 * len(values[:7]) else "name"
    if sort == "quantity":
        units = Counter(_UNIT.findall("\n".join(value[1] for value in values[:20]))).most_common(1)
        if units and 2 * units[0][1] > len(values[:20]):
            return column_name(units[0][0]) or sort
        return sort if values[0][1][0].isdigit() else "text"
    return "text" if sort == "mark" else sort


def _own_elements(token: Node, end: int, record_start: Node) -> list[Node]:
    """The elements that hold this value and little else, innermost first."""
    node = token
    while node.end < end:
        node = node.parent
    around = [node, *wrappers(node)] if node is not token else wrappers(token)
    outer = (around[-1] if around else token).parent
    if outer.end - outer.start <= 2 or not around or around[-1].tag in ("a", "li"):
        around.append(outer)
    return [
        n
        for n in around
        if not (n.start <= record_start.start and n.end >= record_start.end and n.end > end)
    ]


def _meaning(name: str) -> list[str]:
    """
    >>> _meaning("product-card__oldPrice"), _meaning("col-md-4"), _meaning("text-right")
    (['old', 'price'], [], [])
    """
    if re.search(r"[\d:\[]", name):
        return []
    words = [word.lower() for word in _WORDS.findall(name.rpartition("__")[2])]
    if words[-1:] in (["base"], ["large"], ["medium"], ["small"]):
        return []
    words = words[2:] if words[:2] == ["views", "field"] else words  # Drupal's prefix
    if words and words[0] in ("bg", "font", "items", "justify", "text", "fa", "has", "is", "js"):
        return []
    return [
        w
        for w in words
        if w in _FIELD_WORDS or (len(w) > 3 and w not in _LAYOUT_WORDS) or w in ("new", "old")
    ][-2:]
