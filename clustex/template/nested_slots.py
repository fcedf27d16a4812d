"""Slots that nest as a page's elements do, and are aligned level by level.

Version 1 stored whole pages so. It knew a field by the elements around it, and took all of the
text in it, whatever its markup; a flat list of slots can say neither.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter, itemgetter

from msgspec import Struct

from clustex.page.tree import BLOCKS, TEXT, Node, Page
from clustex.template.alignment import in_order
from clustex.template.captions import Candidate, candidates, caption_key, under_captions
from clustex.template.classes import lasting_classes
from clustex.template.headers import top_rows
from clustex.template.kinds import LONG, has_word, kind
from clustex.template.records import LINE, Record, Value

# A look's first character gives its sort: tag, class, id, itemprop, one of the first texts,
# text before, kind of text, first word, last word, and a tag or class inside.
WEIGHTS = {"<": 1, ".": 3, "#": 4, "@": 4, "=": 2, "^": 2, "?": 1, "[": 1, "]": 1, "/": 1}
_NAMING = {"class": ".", "id": "#", "itemprop": "@", "property": "@"}
_NAMING |= {f"data-{name}": "#" for name in ("field", "qa", "test", "test-id", "testid")}
_LINE = "#line"
_USUAL = 0.8
_NEXT_CAPTION = re.compile(r"(?<=\w) ?[|·•,;] ?[^\W\d][^|·•,;:：]{1,30}[:：]$")
_is_joining = re.compile(r",? ?(&|[a-z]{1,3})").fullmatch
_start = attrgetter("start")


@dataclass
class _Part:
    """An element, a line or a token, and those of its values that are still to be placed."""

    tag: str
    nodes: list[Node]  # what is in it
    values: list[Value]
    page: Page
    names: frozenset[str] = frozenset()
    before: "_Part | None" = None

    @cached_property
    def inner(self) -> list["_Part"]:
        """An element's blocks and lines, or a line's elements and tokens."""
        found: list[_Part] = []
        for inline, group in groupby(self.nodes, lambda node: node.tag not in BLOCKS):
            is_line, nodes = inline and self.tag != _LINE, list(group)
            for run in [nodes] if is_line else ([node] for node in nodes):
                if values := _within(self.values, run[0], run[-1]):
                    node, before = run[0], found[-1] if found else None
                    if is_line or node.tag == TEXT:
                        tag, inside, names = _LINE if is_line else TEXT, run, frozenset[str]()
                    else:
                        tag, inside, names = node.tag, node.children, _names(node, self.page)
                    found.append(_Part(tag, inside, values, self.page, names, before))
        return found if self.tag != TEXT else []

    @cached_property
    def text(self) -> str:
        """Its values, with the punctuation around them."""
        page, start = self.page, self.nodes[0].start
        texts = page.texts[start : self.nodes[-1].end]
        raw = [" " if has_word(text) else page.raw[n] for n, text in enumerate(texts, start)]
        for value in self.values:
            whole = value.text == page.texts[value.start]
            own = page.raw[value.start] if whole else f" {value.text} "
            raw[value.start - start : value.end - start] = [own] + [""] * (
                value.end - value.start - 1
            )
        return " ".join("".join(raw).split())

    @cached_property
    def looks(self) -> set[str]:
        words = self.text.lower().split() if len(self.text) <= LONG else ["", ""]
        found = {
            f"<{self.tag}",
            *self.names,
            f"?{kind(self.text)}",
            f"[{words[0]}",
            f"]{words[-1]}",
        }
        found.update(
            f"={text}" for text in self.page.texts[self.nodes[0].start : self.nodes[-1].end][:3]
        )
        found.add(f"^{self.before.text if self.before else ''}")
        stack = self.nodes[3::-1]
        for _ in range(10):
            if stack and (node := stack.pop()).tag != TEXT:
                found.update(f"/{name}" for name in (node.tag, *_names(node, self.page)))
                stack += node.children[3::-1]
        return found


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _within(values: list[Value], first: Node, last: Node) -> list[Value]:
    start, end = (bisect_left(values, edge, key=_start) for edge in (first.start, last.end))
    return values[start:end]


def _names(node: Node, page: Page) -> frozenset[str]:
    """Its classes, id and the like, and the classes of an icon that it starts with."""
    written = [(mark, node.attribute(key)) for key, mark in _NAMING.items()]
    if node.children and node.children[0].rank == 1 and node.tag != "tr":
        written.append((".", page.icon(node.start)))
    return frozenset(mark + name for mark, own in written for name in lasting_classes(own))


class Nested(Struct, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """A part of a page: one `slot`, a holder of `inner` parts, or else the site's own `text`."""

    looks: dict[str, float]  # the share of its instances that had each
    share: float = 1.0  # of the pages with its holder
    takes_runs: bool = False
    slot: int | None = None
    inner: list["Nested"] = []
    text: str = ""

    @cached_property
    def _usual(self) -> set[str]:
        return {look for look, share in self.looks.items() if share >= _USUAL}

    def gain(self, part: _Part) -> float:
        """How well a part fits here; 0 if it cannot."""
        if f"<{part.tag}" not in self.looks and not self.takes_runs:
            return 0
        lacks_name = any(look[0] in ".#@" for look in self._usual - part.names)
        if lacks_name and not part.names <= self.looks.keys() and self.share < 0.9:
            return 0
        met = sum(self.looks[look] * WEIGHTS[look[0]] for look in part.looks & self.looks.keys())
        missed = sum(self.looks[look] * WEIGHTS[look[0]] for look in self._usual - part.looks)
        return max(met - missed / 2, 0.1) + self.share * (0.5 if self.takes_runs else 2)

    def place(self, parts: list[_Part]) -> Iterator[tuple[int | None, Value]]:
        """The values of these parts, each with its slot if it has one."""
        if self.slot is not None:
            yield from ((self.slot, value) for value in _items(parts))
        elif self.inner:
            inner, chosen = self._aligned(parts[0].inner or parts)
            runs = defaultdict(list)
            for part, number in zip(inner, chosen, strict=True):
                runs[number].append(part)
            yield from ((None, _as_value([part])) for part in runs.pop(-1, ()))
            for number, run in runs.items():
                yield from self.inner[number].place(run)
        else:
            own = _letters(self.text)
            changed = (v for part in parts for v in part.values if _letters(v.text) not in own)
            yield from ((None, value) for value in changed)

    def _aligned(self, parts: list[_Part]) -> tuple[list[_Part], list[int]]:
        """The parts and their places, without any element that was put around the usual ones."""

        def attempt(parts: list[_Part]) -> tuple[float, list[_Part], list[int]]:
            gains = [[own.gain(part) for own in self.inner] for part in parts]
            chosen = in_order(gains, [own.takes_runs for own in self.inner])
            return (
                sum(own[n] for own, n in zip(gains, chosen, strict=True) if n >= 0),
                parts,
                chosen,
            )

        best = attempt(parts)
        if any(own.share == 1 and n not in best[2] for n, own in enumerate(self.inner)):
            opened = ([*parts[:n], *own.inner, *parts[n + 1 :]] for n, own in enumerate(parts[:20]))
            best = max([best, *map(attempt, opened)], key=itemgetter(0))
        return best[1:]


class Captioned(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """What stands under a caption. One that pages have twice is known by where it is."""

    value: Nested
    tag: str = ""  # of a caption that nothing else marks as one
    around: str | None = None  # the tags down to the element that it is in
    heading: str | None = None  # the last one above it

    def fits(self, value: Value, is_marked: bool, heading: str) -> bool:
        tags = value.path.tags
        return (
            (self.tag in tags.split(" > ")[-3:] if self.tag else is_marked)
            and (self.around is None or tags.startswith(self.around))
            and self.heading in (None, heading)
        )


class Nesting(Struct, forbid_unknown_fields=True):
    """A page's parts. Captioned values are found by their captions, wherever they stand."""

    body: Nested
    captioned: dict[str, list[Captioned]]  # by the caption's key
    headings: list[str]

    def slots(self) -> Iterator[int]:
        rest = [self.body, *(own.value for each in self.captioned.values() for own in each)]
        while rest:
            rest += (own := rest.pop()).inner
            if own.slot is not None:
                yield own.slot

    def fill(self, record: Record, size: int, page: Page) -> tuple[list[list[Value]], list[Value]]:
        """The values of each of `size` slots, and those that fit none."""
        jobs = list(self._under_titles(record, page))
        found = list(self._captions(record.values))
        starts = [value.start for value in record.values]
        known = {start: own[1] for start, own in zip(starts, found, strict=True) if own}
        record.values = under_captions(record.values, [own and own[0] for own in found])
        _widen(record.values, known, page)
        plain = [value for value in record.values if not value.caption]
        jobs.append((self.body, _Part("html", page.root.children, plain, page)))
        captions = list(known)
        for number, own in groupby(
            (value for value in record.values if value.caption),
            lambda value: bisect_right(captions, value.start) - 1,
        ):
            run = list(own)
            jobs.append((known[captions[number]], _Part("#value", _nodes(run, page), run, page)))
        filled: list[list[Value]] = [[] for _ in range(size + 1)]
        said: set[tuple[int | None, str]] = set()  # a page may show a caption twice
        for nested, part in jobs:
            placed = [own for own in nested.place([part]) if (own[0], own[1].text) not in said]
            said.update((slot, value.text) for slot, value in placed)
            for slot, value in placed:
                filled[size if slot is None else slot].append(value)
        return filled[:size], filled[size]

    def _under_titles(self, record: Record, page: Page) -> Iterator[tuple[Nested, _Part]]:
        """Take out of the record the tables with one row of known titles over one of values."""
        for table in (node for node in page.elements if node.tag == "table"):
            rows = [row.children for row in top_rows(table)]
            if [{cell.tag for cell in row} for row in rows] == [{"th"}, {"td"}]:
                keys = [caption_key(page.text(cell.start, cell.end)) for cell in rows[0]]
                for key, cell in zip(keys, rows[1], strict=False):
                    if key in self.captioned and (own := _within(record.values, cell, cell)):
                        yield self.captioned[key][0].value, _Part("#value", [cell], own, page)
                if not self.captioned.keys().isdisjoint(keys):
                    inside = range(table.start, table.end)
                    record.values = [own for own in record.values if own.start not in inside]

    def _captions(self, values: list[Value]) -> Iterator[tuple[Candidate, Nested] | None]:
        """For each value, whether it is a known caption or starts with one."""
        heading, headings = "", set(self.headings)
        for value, own in zip(values, candidates(values), strict=True):
            is_marked = bool(own and own[0].startswith(("marked", "prefix")))
            own = own if own and is_marked else ("", value.text, len(value.text))
            is_marked = is_marked or bool(value.after and value.after.shared.tag == "tr")
            alike = self.captioned.get(caption_key(own[1]), ()) if len(own[1]) < LONG else ()
            fitting = [known for known in alike if known.fits(value, is_marked, heading)]
            if fitting and "h1" not in value.path.tags and value.path.tag != "title":
                _end_at_next_caption(value if own[2] < len(value.text) else value.after)
                yield own, max(fitting, key=lambda known: len(known.around or "")).value
            else:
                heading = value.text if value.text in headings else heading
                yield None


def _end_at_next_caption(value: Value | None) -> None:
    """In "Item: 12 | Made by:" the value ends at the bar, and what follows is not its own."""
    if value and value.after and (following := _NEXT_CAPTION.search(value.text)):
        value.text, value.after.gap = value.text[: following.start()], LINE


def _widen(values: list[Value], captions: Container[int], page: Page) -> None:
    """A caption that has a small element to itself heads all of that element's lines."""
    for last, value in pairwise(values):
        if last.caption and not value.caption and page.starts_line(value.start):
            holder = page.tokens[last.start].parent
            while holder.end <= value.start:
                holder = holder.parent
            tokens = range(holder.start, holder.end)
            alone = len(tokens) < 9 and [n for n in tokens if n in captions] == [holder.start]
            if alone and value.path.blocks == last.path.blocks == value.shared.blocks:
                value.caption = last.caption


def _nodes(values: list[Value], page: Page) -> list[Node]:
    """The outermost siblings that hold these values, without the caption before them."""
    start, end = values[0].start, values[-1].end
    node = page.tokens[start]
    while node.parent is not node and (node.end < end or node.parent.start == start):
        node = node.parent
    if node.start == start and node.parent is not node:
        return [node]
    return [own for own in node.children if own.start < end and own.end > start]


def _items(parts: list[_Part]) -> list[Value]:
    """Neighbouring parts as one value, or as several if they are the items of a list."""
    items = parts
    while len(items) == 1 and items[0].inner:
        items = items[0].inner
    if len(items) > 2 and items[0].tag != TEXT:  # without the "and" between two authors
        items = [item for item in items if item.tag != TEXT or not _is_joining(item.text)]
    first = items[0]
    if first.tag in BLOCKS or first.tag == _LINE:
        short = first.tag != "p" and all(len(item.text) <= LONG for item in items)
        listed = short or bool(first.names) or first.tag in ("dd", "dt", "li", "td", "tr")
    else:
        listed = first.tag == "a" or (
            bool(first.names) and all(i.names == first.names for i in items)
        )
    if listed and len(items) > 1 and all(item.tag == first.tag for item in items):
        return [_as_value([item]) for item in items]
    return [_as_value(parts)]


def _as_value(parts: list[_Part]) -> Value:
    first = parts[0].values[0]
    nodes = [node for part in parts for node in part.nodes]
    values = [value for part in parts for value in part.values]
    text = _Part("", nodes, values, parts[0].page).text.strip(" |·•,;").removeprefix(": ")
    value = Value(text or first.text, first.start, first.path, first.shared, first.gap)
    value.end, value.caption = values[-1].end, first.caption
    return value
