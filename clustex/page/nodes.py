"""ParseHTML: a document's visible text as tokens, each with its place in the tree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from sys import intern
from typing import Any

from msgspec import Struct
from turbohtml import Element, Text

TEXT = "#text"
NEW_LINE = "\x1e"  # white space to Python, but unlike "\n" not found in markup
BREAKS = frozenset({"br", "hr"})
CELLS = frozenset({"td", "th"})
HEADINGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})
BLOCKS = HEADINGS | CELLS | BREAKS | {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "dialog", "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form",
    "header", "hgroup", "legend", "li", "listing", "main", "menu", "nav", "ol", "p", "plaintext",
    "pre", "section", "summary", "table", "tbody", "tfoot", "thead", "title", "tr", "ul", "xmp",
}  # fmt: skip
_NOT_TEXT = frozenset({
    "audio", "canvas", "datalist", "iframe", "link", "meta", "noembed", "noscript", "rp", "script",
    "select", "source", "style", "svg", "template", "textarea", "video",
})  # fmt: skip
PREFORMATTED = frozenset({"listing", "plaintext", "pre", "xmp"})
_NO_WIDTH = "\u200b\ufeff"
_ICONS = frozenset({"i", "img", "span"})
# Without text these still part lines or hold a column's place.
_KEPT_EMPTY = BREAKS | CELLS | {"tr"}


_UNSET: Any = None


class Node(Struct, eq=False, gc=False):
    """An element, or a token (tag `#text`). It covers the page's tokens from `start` to `end`.

    Elements without text are no one's children, except breaks, table rows and cells. Nodes are
    hidden from the cycle collector, and their links last only as long as their tree.
    """

    tag: str = ""
    classes: str = ""
    parent: "Node" = _UNSET  # the root is its own parent
    children: list["Node"] = _UNSET
    start: int = 0
    end: int = 0
    rank: int = 0  # place among the parent's elements, empty ones included; a cell's column
    path: int = 0  # shared by the elements with the same tags above them; a token has its parent's
    element: Element = _UNSET  # a token has its parent's

    def ancestors(self) -> Iterator["Node"]:
        """The enclosing elements, innermost first."""
        node = self
        while node.parent is not node:
            node = node.parent
            yield node

    def attribute(self, name: str) -> str:
        return (self.element.attr(name) or "").strip()

    def __repr__(self) -> str:
        return f"<{self.tag} tokens {self.start}:{self.end}>"


class Tree:
    """Tokens and the elements around them. A token is the text between two tags."""

    def read(self, root: Element, top: Iterable[Any], meanings: dict[Element, str]) -> None:
        """Make nodes of `top` and all that is in it, under one that stands for `root`."""
        self._unlink()
        texts = self.texts = list[str]()  # a token's text, with white space collapsed
        raw = self.raw = list[str]()  # a token as written, after the space or NEW_LINE before it
        tokens = self.tokens = list[Node]()  # a token's place
        self.root = Node("html", "", _UNSET, [], 0, 0, 0, 0, root)
        elements = self.elements = [self.root]  # in document order
        media = self.media = list[Node]()  # links and images, in document order
        tag_paths = self.tag_paths = ["html"]  # a node's `path`, written out
        icons = self._icons = dict[int, Element]()
        steps: list[dict[str, tuple[str, int, bool]]] = [{}]  # by path and tag, worked out once
        no_children: list[Node] = []
        count, gap = 0, ""

        # The parser caps depth at 512, well inside Python's recursion limit.
        def visit(node: Node, children: list[Node], path: int, element: Any) -> None:
            nonlocal count, gap
            rank = 0
            in_text = False
            for child in element:
                if type(child) is Text:
                    data = child.data
                    text = data.strip()
                    if "  " in text or not text.isprintable():
                        text = " ".join(text.split()) if text.strip(_NO_WIDTH) else ""
                    if not text:
                        gap += data
                        continue
                    if in_text:  # only a comment or a script parted it from the last token
                        raw[-1] += gap + data
                        texts[-1] = " ".join(raw[-1].split())
                    else:
                        start = count
                        count += 1
                        new = Node(TEXT, "", node, no_children, start, count, rank, path, element)
                        children.append(new)
                        tokens.append(new)
                        texts.append(text)
                        raw.append(gap + data)
                        in_text = True
                    gap = ""
                elif type(child) is Element:
                    if (step := steps[path].get(child.tag)) is None:
                        if (tag := intern(child.tag)) in _NOT_TEXT:
                            if tag == "svg":
                                icons[count] = child
                            continue
                        step = steps[path][tag] = tag, len(steps), tag in BLOCKS
                        steps.append({})
                        tag_paths.append(f"{tag_paths[path]} > {tag}")
                    tag, own_path, is_block = step
                    start = count
                    own: list[Node] = []
                    new = Node(tag, "", node, own, start, start, rank, own_path, child)
                    rank += 1
                    in_text = False
                    elements.append(new)
                    if is_block:
                        gap = NEW_LINE
                        visit(new, own, own_path, child)
                        gap = NEW_LINE
                    else:
                        if tag == "a" or tag == "img":
                            media.append(new)
                        visit(new, own, own_path, child)
                    if count > start or tag in _KEPT_EMPTY:
                        new.end = count
                        if classes := child.attr("class"):
                            new.classes = intern(classes)
                        if meanings and child in meanings:
                            new.classes = f"{meanings[child]} {new.classes}"
                        children.append(new)
                    else:
                        while (dropped := elements.pop()) is not new:
                            dropped.children = no_children
                        new.children = no_children
                        if tag in _ICONS:
                            icons[start] = child

        self.root.parent = self.root
        try:
            visit(self.root, self.root.children, 0, top)
        finally:
            visit = _UNSET  # it refers to itself, and so would keep all of this for the collector
        self.root.end = count
        by_path = defaultdict(list)
        for node in elements:
            if node.end > node.start:
                by_path[node.path].append(node)
        self.by_path = dict(by_path)  # the elements with text

    def __del__(self) -> None:
        self._unlink()

    def _unlink(self) -> None:
        """Free the nodes at once. Left to the cycle collector, they cost as much as building."""
        if hasattr(self, "elements"):
            for node in self.elements:
                node.children = _UNSET
            self.root.parent = _UNSET

    def text(self, start: int, end: int) -> str:
        """The tokens from `start` to `end` as a reader sees them."""
        if end - start == 1:
            return self.texts[start]
        return " ".join("".join(self.raw[start:end]).split())

    def starts_line(self, place: int) -> bool:
        """Whether a block's edge or a line break comes before this token, or the page ends."""
        return place in (0, len(self.raw)) or self.raw[place][0] == NEW_LINE

    def icon(self, place: int) -> str:
        """What the empty element or picture just before this token is called, if there is one."""
        if (element := self._icons.get(place)) is None:
            return ""
        return (element.attr("class") or element.attr("src") or "")[-60:]
