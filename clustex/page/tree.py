"""ParseHTML: a page's visible text as tokens, each with its place in the tree."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any
from urllib.parse import urljoin

import turbohtml
from turbohtml import Element, Text

from clustex.page.collector import collector_paused
from clustex.page.comparisons import turn_comparisons
from clustex.page.grid import place_cells
from clustex.page.hidden import remove_hidden
from clustex.page.nesting import unnest, unwrap_repeats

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
_DEEPEST = 508  # near 512, past which the parser makes elements siblings
PREFORMATTED = frozenset({"listing", "plaintext", "pre", "xmp"})
_MEANINGS = ("itemprop", "data-testid", "data-test", "data-qa", "data-cy")
_NOT_IN_ADDRESSES = str.maketrans("", "", "\t\n\r")  # browsers drop these
_SPANNING = "td[colspan], td[rowspan], th[colspan], th[rowspan]"
_ICONS = frozenset({"i", "img", "span"})
# Without text these still part lines or hold a column's place.
_KEPT_EMPTY = BREAKS | CELLS | {"tr"}


class Node:
    """An element, or a token (tag `#text`). It covers the page's tokens from `start` to `end`.

    Elements without text are no one's children, except breaks, table rows and cells.
    """

    __slots__ = ("children", "classes", "element", "end", "parent", "path", "rank", "start", "tag")

    tag: str
    classes: str
    parent: "Node"  # the root is its own parent
    children: list["Node"]
    start: int
    end: int
    rank: int  # place among the parent's elements, empty ones included; a cell's column
    path: int  # shared by the elements with the same tags above them; a token has its parent's
    element: Element  # a token has its parent's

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


class Page:
    """A parsed page. A token is the text between two tags, with white space collapsed.

    In preformatted text a line's end counts as a `<br>`.
    """

    @collector_paused()
    def __init__(self, html: str, name: str = "<html>", url: str | None = None) -> None:
        self.html = html
        self.name = name  # the file or address, for messages
        self.url = url
        self.document = turbohtml.parse(html, positions=False, allow_declarative_shadow_roots=False)
        for shadow in self.document.select("template[shadowrootmode], template[shadowroot]"):
            shadow.replace_with(*(own for content in shadow.children for own in content.children))
        remove_hidden(self.document)
        unwrap_repeats(self.document)
        _mark_line_ends(self.document)
        assert self.document.root is not None  # an HTML5 parser always makes one
        self._read([self.document], self.document.root)
        self.is_flattened = any(path.count(">") > _DEEPEST for path in self.tag_paths)
        if unnest(self) or turn_comparisons(self):
            self._read([self.document], self.document.root)

    @classmethod
    @collector_paused()
    def of_many(cls, pages: "list[Page]") -> "Page":
        """Pages as one, to compare them: the root has each one's `html` element as a child."""
        page = cls.__new__(cls)
        page.html, page.name, page.url, page.document = "", pages[0].name, None, pages[0].document
        documents = [own.document for own in pages]
        page._read(documents, [own.root.element for own in pages])
        return page

    @property
    def is_of_many(self) -> bool:
        """Whether `of_many` made it, and so it has no markup of its own."""
        return not self.html

    def _read(self, documents: list[turbohtml.Document], top: Iterable[Any]) -> None:
        self.texts: list[str] = []  # a token's text
        self.tokens: list[Node] = []  # a token's place
        self.raw: list[str] = []  # a token as written, after the space or NEW_LINE before it
        self.elements: list[Node] = []  # in document order
        self.media: list[Node] = []  # links and images, in document order
        self.tag_paths = ["html"]  # a node's `path`, written out
        self._icons: dict[int, Element] = {}
        self.root = self._build_tree(top, _meanings(documents))
        self.carried: dict[Node, list[Node]] = {}  # the cells that reach down into a table row
        self._place_spanning_cells(documents)
        self.by_path: dict[int, list[Node]] = {}  # the elements with text
        for node in self.elements:
            if node.end > node.start:
                self.by_path.setdefault(node.path, []).append(node)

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

    @cached_property
    def base_url(self) -> str:
        """What the page's links are relative to; empty if that is unknown."""
        return self.document.base_url(self.url or "")

    def resolve(self, address: str) -> str:
        """A link's full address. It stays as written if it is malformed or the base is unknown."""
        address = address.translate(_NOT_IN_ADDRESSES).strip()
        try:
            return urljoin(self.base_url, address) if self.base_url else address
        except ValueError:
            return address

    def __repr__(self) -> str:
        return f"<Page {self.name}: {len(self.texts)} tokens>"

    def __reduce__(self) -> tuple[type["Page"], tuple[str, str, str | None]]:
        return Page, (self.html, self.name, self.url)

    def _place_spanning_cells(self, documents: list[turbohtml.Document]) -> None:
        spanning = [cell for document in documents for cell in document.select(_SPANNING)]
        if sections := {cell.parent.parent for cell in spanning if cell.parent is not None}:
            for node in self.elements:
                if node.tag in ("tbody", "tfoot", "thead") and node.element in sections:
                    self.carried |= place_cells(node)

    def _build_tree(self, top: Iterable[Any], named: dict[Element, str]) -> Node:
        texts, tokens, raw = self.texts, self.tokens, self.raw
        elements, media, icons, tag_paths = self.elements, self.media, self._icons, self.tag_paths
        no_children: list[Node] = []
        paths: dict[tuple[int, str], int] = {}
        gap = ""

        # The parser caps depth at 512, well inside Python's recursion limit.
        def visit(node: Node, element: Any) -> None:
            nonlocal gap
            children = node.children = []
            path = node.path
            rank = 0
            in_text = False
            for child in element:
                if type(child) is Element:
                    tag = child.tag
                    if tag in _NOT_TEXT:
                        if tag == "svg":
                            icons[len(texts)] = child
                        continue
                    in_text = False
                    new = Node()
                    new.tag, new.parent, new.element, new.rank = tag, node, child, rank
                    if not (number := paths.get((path, tag))):
                        number = paths[path, tag] = len(tag_paths)
                        tag_paths.append(f"{tag_paths[path]} > {tag}")
                    new.path = number
                    rank += 1
                    start = new.start = len(texts)
                    if block := tag in BLOCKS:
                        gap = NEW_LINE
                    elif tag == "a" or tag == "img":
                        media.append(new)
                    mark = len(elements)
                    elements.append(new)
                    visit(new, child)
                    if block:
                        gap = NEW_LINE
                    end = new.end = len(texts)
                    if end > start or tag in _KEPT_EMPTY:
                        new.classes = child.attr("class") or ""
                        if named and child in named:
                            new.classes = f"{named[child]} {new.classes}"
                        children.append(new)
                    else:
                        new.classes = ""
                        del elements[mark:]
                        if tag in _ICONS:
                            icons[start] = child
                elif type(child) is Text:
                    data = child.data
                    if data.isspace() or not (text := " ".join(data.split())).strip("\u200b\ufeff"):
                        gap += data
                    elif in_text:  # only a comment or a script parted it from the last token
                        raw[-1] += gap + data
                        texts[-1] = " ".join(raw[-1].split())
                        gap = ""
                    else:
                        new = Node()
                        new.tag, new.parent, new.element, new.rank = TEXT, node, element, rank
                        new.classes, new.children, new.path = "", no_children, path
                        new.start = len(texts)
                        new.end = new.start + 1
                        children.append(new)
                        tokens.append(new)
                        texts.append(text)
                        raw.append(gap + data)
                        gap = ""
                        in_text = True

        root = Node()
        assert self.document.root is not None
        root.tag, root.classes, root.parent, root.element = "html", "", root, self.document.root
        root.start = root.rank = root.path = 0
        elements.append(root)
        visit(root, top)
        root.end = len(texts)
        return root


def _meanings(documents: list[turbohtml.Document]) -> dict[Element, str]:
    """What elements are said to be in attributes that outlast styling; these count as classes."""
    found = {}
    selector = ", ".join(f"[{name}]" for name in _MEANINGS)
    for element in (element for document in documents for element in document.select(selector)):
        written = next(filter(None, map(element.attr, _MEANINGS)), "")
        if written.replace("-", "").replace("_", "").isalpha():
            found[element] = written
    return found


def _mark_line_ends(document: turbohtml.Document) -> None:
    for block in document.find_all(list(PREFORMATTED)):
        for text in [n for n in block.descendants if isinstance(n, Text) and "\n" in n.data]:
            first, *lines = text.data.split("\n")
            rest = (node for line in lines for node in (Element("br"), Text(line)))
            text.replace_with(Text(first), *rest)
