"""A page's text in its own layout, rebuilt from the tree so that nothing else of it is shown."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import escape

from clustex.notebook.fragments import colour_class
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
from clustex.table.listing import JOINER

# Every other element becomes a div or a span, and no attribute is copied.
_ALLOWED = HEADINGS | {
    "b", "blockquote", "caption", "dd", "dl", "dt", "em", "i", "li", "ol", "s", "small", "strong",
    "sub", "sup", "table", "tbody", "tfoot", "thead", "tr", "u", "ul",
}  # fmt: skip
_EDGE = "<!---->"  # around each token, so that pane.js can redraw only those that change

Ink = tuple[str, int]  # a value, of which the token may hold a part or more, and its colour


@dataclass
class Paint:
    """How tokens are marked, by place."""

    inks: dict[int, list[Ink]] = field(default_factory=dict)
    notes: dict[int, object] = field(default_factory=dict)  # shown small, after the token
    records: dict[int, object] = field(default_factory=dict)  # shown before a record's first token
    styles: dict[int, str] = field(default_factory=dict)  # "wrong", "changed" or "reviewed"


class PageMarkup:
    """The layout is worked out once, and painted many times."""

    def __init__(self, page: Page) -> None:
        self._texts = [raw.strip() for raw in page.raw]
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
            style = f" clustex-{paint.styles[place]}" if place in paint.styles else ""
            marks = "".join(
                f' data-{name}="{escape(str(marked[place]))}"'
                for name, marked in (("note", paint.notes), ("record", paint.records))
                if place in marked
            )
            pieces.append(
                f'{self._between[place]}{_EDGE}<span class="clustex-token{style}" '
                f'data-action="token" data-key="{place}" data-place="{place}"{marks}>'
                f"{_inked(text, paint.inks.get(place, ()))}</span>{_EDGE}"
            )
        return "".join(pieces) + self._between[-1]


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
            waiting += [f"</{tag}>", *reversed(node.children)]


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


def _inked(text: str, inks: Iterable[Ink]) -> str:
    """The text with each value's stretch of it coloured; all of it, if the value is no part."""
    stretches: list[tuple[int, int, int]] = []
    for value, colour in inks:
        for start, end in _stretches(text, value, stretches[-1][1] if stretches else 0):
            stretches.append((start, end, colour))
    pieces, done = [], 0
    for start, end, colour in sorted(stretches):
        if start >= done:
            inked = f'<span class="clustex-ink {colour_class(colour)}">{escape(text[start:end])}'
            pieces += [escape(text[done:start]), inked, "</span>"]
            done = end
    return "".join(pieces) + escape(text[done:])


def _stretches(text: str, value: str, after: int) -> list[tuple[int, int]]:
    whole = [(0, len(text))]
    if not value or " ".join(text.split()) in value:
        return whole
    if found := _find(text, value, after):
        return [found]
    return [found for item in value.split(JOINER) if (found := _find(text, item, after))] or whole


def _find(text: str, part: str, after: int) -> tuple[int, int] | None:
    """Where the part stands, by preference from `after` on. The text's spacing may be wider."""
    if (start := text.find(part, after)) >= 0:
        return start, start + len(part)
    found = re.search(r"\s+".join(map(re.escape, part.split())), text)
    return found.span() if found else None
