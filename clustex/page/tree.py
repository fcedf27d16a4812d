"""A page: its document, mended to be what a reader sees, and the tree of its tokens."""

from collections.abc import Iterable
from functools import cached_property, partial
from typing import Any
from urllib.parse import urljoin

import turbohtml
from turbohtml import Document, Element, Text

from clustex.page.collector import collector_paused
from clustex.page.comparisons import turn_comparisons
from clustex.page.grid import place_cells
from clustex.page.hidden import remove_hidden
from clustex.page.nesting import mend_formatting, unnest
from clustex.page.nodes import (
    BLOCKS,
    BREAKS,
    CELLS,
    HEADINGS,
    NEW_LINE,
    PREFORMATTED,
    TEXT,
    Node,
    Tree,
)

__all__ = [
    "BLOCKS",
    "BREAKS",
    "CELLS",
    "HEADINGS",
    "NEW_LINE",
    "PREFORMATTED",
    "TEXT",
    "Node",
    "Page",
]

_SPANNING = ":is(td, th):is([colspan], [rowspan])"
_DEEPEST = 508  # near 512, past which the parser makes elements siblings
_MEANINGS = ("itemprop", "data-testid", "data-test", "data-qa", "data-cy")
_NOT_IN_ADDRESSES = str.maketrans("", "", "\t\n\r")  # browsers drop these

parse_document = partial(turbohtml.parse, positions=False, allow_declarative_shadow_roots=False)


class Page(Tree):
    """A page as `parse` gives it. A token is the text between two tags.

    In preformatted text a line's end counts as a `<br>`.

    Attributes
    ----------
    texts : list of str
        The tokens, with white space collapsed.
    tokens, root : list of Node, Node
        Each token's place in the tree, and the tree.
    html, name, url : str
        The markup, the file or address for messages, and what links are resolved against.
    """

    @collector_paused()
    def __init__(
        self,
        html: str,
        name: str = "<html>",
        url: str | None = None,
        parsed: Document | None = None,
    ) -> None:
        self.html = html
        self.name = name
        self.url = url
        self.document = parsed or parse_document(html)
        for shadow in self.document.select("template:is([shadowrootmode], [shadowroot])"):
            shadow.replace_with(*(own for content in shadow.children for own in content.children))
        remove_hidden(self.document)
        mend_formatting(self.document)
        _mark_line_ends(self.document)
        self._read([self.document])
        self.is_flattened = any(path.count(">") > _DEEPEST for path in self.tag_paths)
        if unnest(self) or turn_comparisons(self):
            self._read([self.document])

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

    def _read(self, documents: list[Document], top: Iterable[Any] | None = None) -> None:
        root = self.document.root
        assert root is not None  # an HTML5 parser always makes one
        self.read(root, top or root, _meanings(documents))
        self.carried: dict[Node, list[Node]] = {}  # the cells that reach down into a table row
        spanning = [cell for own in documents for cell in own.select(_SPANNING)]
        if sections := {cell.parent.parent for cell in spanning if cell.parent is not None}:
            for node in self.elements:
                if node.tag in ("tbody", "tfoot", "thead") and node.element in sections:
                    self.carried |= place_cells(node)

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


def _meanings(documents: list[Document]) -> dict[Element, str]:
    """What elements are said to be in attributes that outlast styling; these count as classes."""
    found = {}
    selector = ", ".join(f"[{name}]" for name in _MEANINGS)
    for element in (element for document in documents for element in document.select(selector)):
        written = next(filter(None, map(element.attr, _MEANINGS)), "")
        if written.replace("-", "").replace("_", "").isalpha():
            found[element] = written
    return found


def _mark_line_ends(document: Document) -> None:
    for block in list(document.iter_elements(PREFORMATTED)):
        for text in [n for n in block.descendants if isinstance(n, Text) and "\n" in n.data]:
            first, *lines = text.data.split("\n")
            rest = (node for line in lines for node in (Element("br"), Text(line)))
            text.replace_with(Text(first), *rest)
