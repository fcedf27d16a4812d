"""A record as a sequence of values, each with its path and what parts it from the last."""

import re
from collections.abc import Container, Mapping, Sequence
from typing import Any

from clustex.page.tree import BREAKS, CELLS, NEW_LINE, TEXT, Node, Page
from clustex.template.classes import class_words
from clustex.template.kinds import CURRENCY
from clustex.template.paths import Column, Path, unordered

# What lies between two values.
TOUCHING, SPACE, LINE, BLANK_LINE = range(4)
_is_punctuation = re.compile(r"[-.,;:|·•–—/()\[\]，。：；、（）【】»›>\s]+").fullmatch
_CLOSINGS = frozenset({")", "%", ")%", "%)"})
_CENTS = frozenset({"cent", "cents", "decimal", "decimals", "fraction", "pence"})
_is_cents = re.compile(rf"\d\d ?{CURRENCY}?").fullmatch
_HAS_CENTS = re.compile(r"[.,]\d\d?$").search
_SIGN_BEFORE = re.compile(rf"{CURRENCY}\.? ?[\d.,]+$").search
_SIGN_AFTER = re.compile(rf" ?{CURRENCY}(?! ?\d)").match


class Value:
    """The page's tokens from `start` to `end`. It is one token until boundaries are judged."""

    __slots__ = (
        "after", "before", "caption", "end", "gap", "glue", "icon", "opens", "parts", "path",
        "record", "shared", "start", "text", "traits",
    )  # fmt: skip

    def __init__(
        self, text: str, start: int, path: Path, shared: Path, gap: int, glue: str = " "
    ) -> None:
        self.text = text
        self.start = start
        self.end = start + 1
        self.path = path
        self.shared = shared  # the path of the element that holds this and the value before it
        self.gap = gap
        self.glue = glue  # the space and punctuation since the value before it
        self.caption = ""
        self.opens = False  # it is its caption's first value
        self.icon = ""
        self.parts: list[Value] | None = None  # the values that were joined to make it
        self.before: Value | None = None
        self.after: Value | None = None
        self.traits: tuple[Any, ...] | None = None
        self.record = 0

    def __repr__(self) -> str:
        return f"<{self.path}: {self.text[:40]!r}>"


class Record:
    """Neighbouring siblings in the page, and their values."""

    __slots__ = ("columns", "end", "is_total", "marks", "nodes", "start", "values")

    def __init__(
        self, nodes: list[Node], values: list[Value], columns: Mapping[int, Column] | None = None
    ) -> None:
        self.nodes = nodes
        self.columns = columns or {}  # a row's columns that stand elsewhere in the template
        self.is_total = False
        self.marks: dict[str, list[str]] = {}  # as membership sees its tokens
        self.values = values
        self.start = nodes[0].start
        self.end = nodes[-1].end


class Reader:
    """Reads the tokens of a page's records. An element at a path in `folds` is one value."""

    def __init__(
        self,
        page: Page,
        folds: Container[str] = (),
        varying: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.root = Path(varying)
        self._page = page
        self._folds = folds
        self._values: list[Value] = []
        self._shared = self.root
        self._breaks = 0
        self._glue = ""

    def read(self, nodes: list[Node], inside: bool, columns: Mapping[int, Column]) -> Record:
        """Paths start `inside` the first node, or else with it. `columns` renumbers a row's."""
        self._values, self._shared, self._breaks, self._glue = [], self.root, 0, ""
        first = nodes[0]
        if first.tag == "tr":
            cells = first.children
            if carried := self._page.carried.get(first):
                cells = sorted([*carried, *cells], key=lambda cell: cell.rank)
            for cell in cells:
                column = columns.get(cell.rank, cell.rank + 1)
                self._walk(cell.children, self.root.child(cell.tag, cell.classes, column))
                self._shared = self.root
        else:
            self._walk(first.children if inside else [first], self.root)
        if len(nodes) > 1:
            self._walk(nodes[1:], self.root)
        return Record(nodes, self._values, columns)

    def _walk(self, nodes: list[Node], path: Path) -> None:
        for node in nodes:
            tag = node.tag
            if tag == TEXT:
                self._add(self._page.texts[node.start], node, path)
            elif node.end > node.start:
                inner = path.child(tag, node.classes, node.rank + 1 if tag in CELLS else 0)
                if self._folds and unordered(inner.style) in self._folds:
                    self._add(self._page.text(node.start, node.end), node, inner)
                else:
                    self._walk(node.children, inner)
                if path.depth < self._shared.depth:
                    self._shared = path
            elif tag in BREAKS:
                self._breaks += 1

    def _add(self, text: str, node: Node, path: Path) -> None:
        raw, start = self._page.raw, node.start
        first = raw[start][0]
        if first == NEW_LINE or self._breaks:
            gap = BLANK_LINE if self._breaks > 1 else LINE
        else:
            gap = SPACE if first.isspace() or raw[start - 1][-1].isspace() else TOUCHING
        glue = self._glue + " " if gap else self._glue
        if len(text) < 5 and self._values and self._values[-1].text[-1].isdigit():
            last = self._values[-1]
            closes = text in _CLOSINGS and path.cell != last.path.cell  # as accounts are set
            mark = "" if gap >= LINE or self._glue else self._decimal_mark(text, node, path, gap)
            if closes or mark:
                last.text, last.end = last.text + mark + text, node.end
                return
        if len(text) < 5 and _is_punctuation(text) and not self._is_alone(node, path):
            self._glue = glue + text
            self._breaks = self._breaks or int(gap == LINE)
            return
        value = Value(text, start, path, self._shared, max(gap, int(" " in glue)), glue)
        value.end, value.icon = node.end, self._page.icon(start)
        self._values.append(value)
        self._shared, self._breaks, self._glue = path, 0, ""

    def _decimal_mark(self, text: str, node: Node, path: Path, gap: int) -> str:
        """The mark that a page leaves out between a price and its raised or styled cents."""
        texts, start = self._page.texts, node.start
        before, after = (
            "".join(texts[max(start - 2, 0) : start]),
            "".join([text[2:], *texts[start + 1 : start + 2]]),
        )
        named = not _CENTS.isdisjoint(class_words(" ".join(path.classes)))
        if not _is_cents(text) or path.link > self._values[-1].path.link or _HAS_CENTS(before):
            return ""
        if not (
            named
            or (
                (gap == TOUCHING or path.tag == "sup")
                and (_SIGN_BEFORE(before) or _SIGN_AFTER(after))
            )
        ):
            return ""
        return (
            ","
            if "." in texts[start - 1]
            or (_SIGN_AFTER(after) and not _SIGN_BEFORE(before) and "," not in texts[start - 1])
            else "."
        )

    def _is_alone(self, node: Node, path: Path) -> bool:
        """Whether punctuation fills a table cell, as a dash for "none" does."""
        while node.tag not in CELLS and node.parent.end - node.parent.start == 1 and path.cell:
            node = node.parent
            if node.parent is node:
                break
        return node.tag in CELLS


def link_up(records: list[Record]) -> None:
    """Tell each value its record's number and its neighbours."""
    for number, record in enumerate(records):
        before = None
        for value in record.values:
            value.record, value.before, value.after = number, before, None
            if before is not None:
                before.after = value
            before = value
