"""A page as nested blocks and lines, with its captioned values lifted out."""

import re
from functools import cached_property

from clustex.page.tree import BLOCKS, TEXT, Node, Page
from clustex.structure.details_captions import INLINE, SEPARATORS, Pair
from clustex.structure.kinds import LONG, kind
from clustex.structure.markup import lasting_classes

Values = list[tuple[str, int, int]]  # text, first token, end

LINE, LIFTED = "#line", "#lifted"
_DEEPEST = 150
_WIDEST = 80
_AMOUNT = re.compile(r"\W{0,2}\d+(?: ?[.,]\d+)*\W{0,2}")
_JOINING = re.compile(r",? ?(&|[a-z]{1,3})")
_NAMING = {"itemprop": "@", "property": "@", "id": "#"} | {
    f"data-{name}": "#" for name in ("field", "qa", "test", "test-id", "testid")
}
_CAPTION = object()
_SHAPES = [(re.compile(r"[^\W\d_]+(?:[ '’-][^\W\d_]+)*"), "a"), (re.compile(r"\d[\d.,]*"), "9")]


class Sheet:
    """A page, and the pair that each token belongs to."""

    def __init__(self, page: Page, pairs: list[Pair]) -> None:
        self.page = page
        self.raw = list(page.raw)
        self.owners: list[object] = [None] * len(page.raw)
        for pair in pairs:  # a pair inside another's value comes later, and wins
            if pair.kind != INLINE:
                self._claim(pair.node, _CAPTION)
            for node in pair.value:
                self._claim(node, pair)
            if pair.cut or pair.stop:
                first = pair.value[0].start
                space = " " if self.raw[first][-1].isspace() else ""
                self.raw[first] = page.texts[first][pair.cut : pair.stop] + space

    def _claim(self, node: Node, owner: object) -> None:
        self.owners[node.start : node.end] = [owner] * (node.end - node.start)

    def whole(self) -> "Part":
        return Part(self, None, "html", self.page.root.children, self.page.root, 0)

    def value(self, pair: Pair) -> "Part | None":
        part = Part(self, pair, "#value", pair.value, None, 0) if pair.value else None
        return part if part and part.text.strip(SEPARATORS) else None


class Part:
    """An element, a token or a line of them. Its text leaves out what other pairs own."""

    def __init__(
        self,
        sheet: Sheet,
        owner: Pair | None,
        tag: str,
        nodes: list[Node],
        element: Node | None,
        depth: int,
    ) -> None:
        self.sheet, self.owner, self.tag = sheet, owner, tag
        self.nodes, self.element, self.depth = nodes, element, depth
        self.start, self.end = nodes[0].start, nodes[-1].end
        self.text = self.text_to(self)
        self.after = ""  # the short text before it

    def text_to(self, last: "Part") -> str:
        """The text from this part's start to the end of `last`."""
        raw, owners = (
            self.sheet.raw[self.start : last.end],
            self.sheet.owners[self.start : last.end],
        )
        if owners.count(self.owner) < len(owners):
            raw = [text if o is self.owner else " " for text, o in zip(raw, owners, strict=True)]
        return " ".join("".join(raw).split())

    @cached_property
    def children(self) -> list["Part"]:
        """An element's blocks and lines, or a line's elements and tokens."""
        if self.tag in (TEXT, LIFTED) or self.depth > _DEEPEST:
            return []
        runs: list[list[Node]] = []
        for node in self.nodes:
            if self.tag != LINE and runs and BLOCKS.isdisjoint((node.tag, runs[-1][0].tag)):
                runs[-1].append(node)
            else:
                runs.append([node])
        children: list[Part] = []
        for run in runs:
            if run[-1].end > run[0].start:
                self._add(self._child(run), children)
        if len(children) > _WIDEST:  # keeps alignment linear; so long a run is one list or text
            middle = children[_WIDEST // 2 : -_WIDEST // 2 + 1]
            nodes = [
                node for part in middle for node in ([part.element] if part.element else part.nodes)
            ]
            folded = Part(self.sheet, self.owner, middle[0].tag, nodes, None, _DEEPEST + 1)
            folded.children, folded.names, folded.folds = [], middle[0].names, middle
            children[_WIDEST // 2 : -_WIDEST // 2 + 1] = [folded]
        return children

    folds: list["Part"] | None = None  # the siblings that this part stands for

    def _child(self, run: list[Node]) -> "Part":
        node, depth = run[0], self.depth + 1
        if self.tag != LINE and node.tag not in BLOCKS:
            return Part(self.sheet, self.owner, LINE, run, None, depth)
        if node.tag == TEXT:
            return Part(self.sheet, self.owner, TEXT, run, None, depth)
        return Part(self.sheet, self.owner, node.tag, node.children, node, depth)

    def _add(self, child: "Part", children: list["Part"]) -> None:
        if not child.text.strip(SEPARATORS):
            owners = self.sheet.owners[child.start : child.end]
            if owners.count(self.owner) == len(owners) or (children and children[-1].tag == LIFTED):
                return
            child.tag, child.text, child.element = LIFTED, "", None
        if children and len(children[-1].text) <= 40:
            child.after = children[-1].text
        children.append(child)

    @property
    def is_amount(self) -> bool:
        """Whether it is one number, however its sign and cents are marked up."""
        return bool(_AMOUNT.fullmatch(self.text))

    @cached_property
    def names(self) -> frozenset[str]:
        """Its classes, id and itemprop, and the classes of its icon."""
        return _names(self.element) if self.element else frozenset()

    @cached_property
    def features(self) -> frozenset[str]:
        """What the same part would share on another page. The first character gives the sort."""
        features = {f"<{self.tag}", *self.names}
        if not self.text:
            return frozenset(features)
        text = self.text
        features.add(f"?{kind(text)}")
        if self.after:
            features.add(f"^{self.after}")
        if len(text) <= LONG:
            shape = text
            for pattern, mark in _SHAPES:
                shape = pattern.sub(mark, shape)
            words = text.lower().split()
            features |= {f"~{shape}", f"[{words[0]}", f"]{words[-1]}"}
        for text in self.sheet.page.texts[self.start : min(self.start + 3, self.end)]:
            if len(text) <= 40:
                features.add(f"={text}")
        stack = self.nodes[3::-1]
        for _ in range(10):
            if stack and (node := stack.pop()).tag != TEXT:
                features.update(f"/{name}" for name in (node.tag, *_names(node)))
                stack += node.children[3::-1]
        return frozenset(features)


def _unnumbered(value: str) -> tuple[str, ...]:
    """An id such as node-12 names the page, not the field."""
    return tuple(name for name in lasting_classes(value) if not re.search(r"[-_]\d+$", name))


def _names(node: Node) -> frozenset[str]:
    names = [f".{name}" for name in lasting_classes(node.classes)]
    for attribute, value in node.element.attrs.items():
        if attribute in _NAMING and isinstance(value, str):
            names += [f"{_NAMING[attribute]}{name}" for name in _unnumbered(value)]
    if node.children and node.children[0].rank == 1 and node.tag != "tr":
        icon = node.element.select_one("*")  # it has no text, but stands where a caption would
        if icon and icon.tag in ("i", "img", "span"):
            names += [f".{name}" for name in lasting_classes(icon.attr("class") or "")]
    return frozenset(names)


def values_of(parts: list[Part]) -> Values:
    """Neighbouring parts as one value, or as several if they are the items of a list."""
    parts = [each for part in parts for each in part.folds or [part] if each.text]
    if not parts:
        return []
    items = parts
    while len(items) == 1 and items[0].children and not items[0].is_amount:
        items = [each for part in items[0].children for each in part.folds or [part] if each.text]
    if len(items) > 2 and items[0].tag != TEXT:  # such as the "and" between two authors
        items = [item for item in items if item.tag != TEXT or not _JOINING.fullmatch(item.text)]
    if _is_list(items):
        return [(item.text, item.start, item.end) for item in items]
    text = parts[0].text_to(parts[-1]).strip(" |·•,;").removeprefix(": ")
    return [(text, parts[0].start, parts[-1].end)]


def _is_list(items: list[Part]) -> bool:
    if len(items) < 2 or len({item.tag for item in items}) > 1:
        return False
    tag = items[0].tag
    if tag in ("a", "dd", "dt", "li", "td", "tr"):
        return True
    if tag in BLOCKS or tag == LINE:
        short = tag != "p" and all(len(item.text) <= LONG for item in items)
        return short or bool(items[0].names)
    return bool(items[0].names) and len({item.names for item in items}) == 1
