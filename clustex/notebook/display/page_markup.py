"""A page's text in its own layout, rebuilt from the tree so that nothing else of it is shown."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from html import escape
from itertools import pairwise
from typing import NamedTuple

from clustex.notebook.display.fragments import colour_class
from clustex.page.grid import span
from clustex.page.tree import (
    BLOCKS,
    BREAKS,
    CELLS,
    HEADINGS,
    NEW_LINE,
    PREFORMATTED,
    TEXT,
    Node,
    Page,
)

# Every other element becomes a div or a span, and no attribute is copied.
_ALLOWED = HEADINGS | {
    "b", "blockquote", "caption", "dd", "dl", "dt", "em", "i", "li", "ol", "s", "small", "strong",
    "sub", "sup", "table", "tbody", "tfoot", "thead", "tr", "u", "ul",
}  # fmt: skip
_DIVISIBLE = BLOCKS - {"ol", "table", "tbody", "tfoot", "thead", "tr"}
_FIRST_SECTION, _SECTION = 600, 200  # tokens


class Ink(NamedTuple):
    """A colour on a token, or on its characters from `start` to `end`."""

    colour: int
    start: int = 0
    end: int | None = None


@dataclass
class Paint:
    """How tokens are marked. `inks` and `cuts` are by place, and the rest by key.

    A token's key is its place. One that is cut has a key for the part from each offset on.
    """

    inks: dict[int, list[Ink]] = field(default_factory=dict)
    notes: dict[int, object] = field(default_factory=dict)  # shown small, after the token
    records: dict[int, object] = field(default_factory=dict)  # shown before a record's first token
    styles: dict[int, str] = field(default_factory=dict)  # "wrong", "changed" or "reviewed"
    cuts: dict[int, dict[int, int]] = field(default_factory=dict)


class PageMarkup:
    """The layout is worked out once, and painted many times."""

    def __init__(self, page: Page) -> None:
        self._texts = [
            _characters(raw.strip(), text) for raw, text in zip(page.raw, page.texts, strict=True)
        ]
        self._between = [""]  # the markup before each token, and after the last
        pieces: list[str] = []
        for piece in _walk(page):
            if piece is None:
                self._between[-1:] = ["".join(pieces), ""]
                pieces = []
            else:
                pieces.append(piece)
        self._between[-1] = "".join(pieces)

    def painted(self, paint: Paint) -> str:
        pieces = []
        for place, text in enumerate(self._texts):
            pieces.append(self._between[place])
            keys = paint.cuts.get(place) or {0: place}
            for start, end in pairwise([*keys, len(text)]):
                inked = _inked(text, start, end, paint.inks.get(place, ()))
                pieces.append(_token(paint, keys[start], inked))
        return "".join(pieces) + self._between[-1]


def _characters(raw: str, text: str) -> Sequence[str]:
    """What shows each character of a token's text: in preformatted text a space may be wide."""
    return text if raw == text else re.findall(r"\s+|\S", raw)


def _token(paint: Paint, key: int, content: str) -> str:
    style = f" clustex-{paint.styles[key]}" if key in paint.styles else ""
    marks = "".join(
        f' data-{name}="{escape(str(marked[key]))}"'
        for name, marked in (("note", paint.notes), ("record", paint.records))
        if key in marked
    )
    return (
        f'<span class="clustex-token{style}" data-action="token" data-key="{key}" '
        f'data-place="{key}"{marks}>{content}</span>'
    )


def _walk(page: Page) -> Iterator[str | None]:
    """The page's markup in pieces, with None where a token goes."""
    waiting: list[Node | str] = [page.root]
    while waiting:
        node = waiting.pop()
        if isinstance(node, str):
            yield node
        elif node.tag == TEXT:
            raw = page.raw[node.start]
            before, after = raw[: len(raw) - len(raw.lstrip())], raw[len(raw.rstrip()) :]
            yield from (before.replace(NEW_LINE, ""), None, after)
        elif node.tag in BREAKS:
            yield f"<{node.tag}>"
        else:
            tag, attributes = _stand_in(node)
            yield f"<{tag}{attributes}>"
            waiting += [f"</{tag}>", *reversed(_in_sections(node, page))]


def _in_sections(node: Node, page: Page) -> list[Node | str]:
    """A long element's children in sections, which the browser lays out only while in view."""
    opening, closing = '<div class="clustex-section">', "</div>"
    if node.tag == "tbody" and not page.carried:  # a section cannot be a part of a table
        opening = f"</tbody></table>{opening}<table><tbody>"
        closing = f"</tbody></table>{closing}<table><tbody>"
    elif node.tag not in _DIVISIBLE:
        return [*node.children]
    parts: list[Node | str] = []
    start, end = node.start + _FIRST_SECTION, ""
    for child in node.children:
        if child.start >= start and child.tag in BLOCKS:
            parts += [end, opening]
            start, end = child.start + _SECTION, closing
        parts.append(child)
    return [*parts, end]


def _stand_in(node: Node) -> tuple[str, str]:
    if node.tag in CELLS:
        return node.tag, f' colspan="{span(node, "colspan")}" rowspan="{span(node, "rowspan")}"'
    if node.tag in _ALLOWED:
        return node.tag, ""
    if node.tag in PREFORMATTED:
        return "div", ' class="clustex-pre"'
    if node.tag == "p":
        return "div", ' class="clustex-paragraph"'
    return "div" if node.tag in BLOCKS else "span", ""


def _inked(text: Sequence[str], start: int, end: int, inks: Sequence[Ink]) -> str:
    """A stretch of the text in its colours. Where inks overlap, the shortest is on top."""
    if not inks or (len(inks) == 1 and inks[0].start == start and inks[0].end in (None, end)):
        return _coloured(text[start:end], inks[0].colour if inks else None)  # as most are
    spans = [(max(ink.start, start), min(ink.end or end, end), ink.colour) for ink in inks]
    spans = sorted((s for s in spans if s[0] < s[1]), key=lambda span: span[1] - span[0])
    pieces = []
    for first, last in pairwise(sorted({start, end, *(at for s in spans for at in s[:2])})):
        over = (colour for low, high, colour in spans if low <= first < high)
        pieces.append(_coloured(text[first:last], next(over, None)))
    return "".join(pieces)


def _coloured(text: Sequence[str], colour: int | None) -> str:
    shown = escape(text if isinstance(text, str) else "".join(text))
    if colour is None:
        return shown
    return f'<span class="clustex-ink {colour_class(colour)}">{shown}</span>'
