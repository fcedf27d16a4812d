"""When two values are the same, and where labelled values stand in a page."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from functools import cache
from itertools import accumulate, pairwise
from statistics import median_low
from typing import NamedTuple

from clustex.evaluation.labels import Labels, Record
from clustex.page.patterns import BLANKS
from clustex.page.tree import Page
from clustex.table.listing import JOINER

Places = dict[str, list[int]]  # by field

_GAPS = re.compile(rf"[,;](?=\s|$)|[{BLANKS}]")
_ENDS = "-–—:,;|/·•.()[]"
_SIGNED = re.compile(r"[-–.]\d")
_TELLING = 15  # characters
_CANDIDATES = 8
_LOOK_BACK = 20_000  # characters; keeps the search for values that the page lacks linear


def comparable(text: str) -> str:
    """The text without white space, the marks between listed items, and separators at its ends.

    >>> comparable(" - Data  Bases: "), comparable("Ames, Bell") == comparable("Ames; Bell")
    ('DataBases', True)
    >>> comparable("(-5)"), comparable("- 5"), comparable("4,2")
    ('-5', '5', '4,2')
    """
    bare = text.lstrip(_ENDS)
    # A sign or a decimal point belongs to its number.
    if len(bare) < len(text) and (signed := _SIGNED.match(text, len(text) - len(bare) - 1)):
        return signed[0][0] + _squeezed(bare).rstrip(_ENDS)
    return comparable(bare.lstrip()) if bare[:1].isspace() else _squeezed(bare).strip(_ENDS)


def _squeezed(text: str) -> str:
    return unicodedata.normalize("NFC", _GAPS.sub("", text))


def _searchable(text: str) -> str:
    return _squeezed(text).replace(",", "").replace(";", "")


def locate(labels: Labels, page: Page) -> list[Places]:
    """For each record, the places of each value's tokens; none if the page lacks the value.

    Stored places are used where they still hold the value. The rest are found by their text.
    """
    finder = _Finder(page)
    stored = [finder.stored(record) for record in labels.records]
    if all(len(places) == len(r.values) for places, r in zip(stored, labels.records, strict=True)):
        return stored
    anchors = {
        number: anchor
        for number, (record, places) in enumerate(zip(labels.records, stored, strict=True))
        if (anchor := finder.anchor(record, places)) is not None
    }
    order = sorted(anchors, key=anchors.__getitem__)
    starts = [anchors[number] for number in order]
    stride = median_low([b - a for a, b in pairwise(starts)] or [len(page.texts)])

    def sweep(expected: list[dict[str, int]]) -> list[Places]:
        located: list[Places] = [{field: [] for field in r.values} for r in labels.records]
        taken: set[int] = set()
        low = max(0, starts[0] - stride + 1) if starts else 0
        for number, high in zip(order, [*starts[1:], len(page.texts)], strict=False):
            anchor, values = anchors[number], labels.records[number].values
            fields = [field for field in labels.fields if field in values]
            # With nothing better known, the fields follow each other as the labels list them.
            there = finder.parts[anchor].strip(_ENDS)
            lead = next((n for n, f in enumerate(fields) if finder.needle(values[f]) == there), 0)
            for guess, field in enumerate(fields, anchor - lead):
                stretch = _Stretch(low, anchor, high, expected[number].get(field, guess))
                places = stored[number].get(field) or finder.near(values[field], stretch, taken)
                located[number][field] = places
                taken.update(places)
            low = max([anchor, *(p for places in located[number].values() for p in places)])
        return located

    # A short value may occur several times near its record. The first sweep shows where each
    # field usually stands, and the second chooses by that.
    return sweep(_usual_places(labels, sweep([{} for _ in stored])))


def _usual_places(labels: Labels, located: list[Places]) -> list[dict[str, int]]:
    """Where each record's fields would be, at their usual distance from the most varied field."""
    varied = max(labels.fields, key=lambda f: len({r.values.get(f) for r in labels.records}))
    firsts = [{field: at[0] for field, at in places.items() if at} for places in located]
    distances = defaultdict(list)
    for first in filter(lambda first: varied in first, firsts):
        for field, place in first.items():
            distances[field].append(place - first[varied])
    usual = {field: median_low(seen) for field, seen in distances.items()}
    return [
        {field: first[varied] + distance for field, distance in usual.items()}
        if varied in first
        else {}
        for first in firsts
    ]


class _Stretch(NamedTuple):
    """The tokens between a record's neighbours, and where in them a value is expected."""

    low: int
    anchor: int
    high: int
    expected: int


class _Finder:
    """A page's text, searchable by whole token and across tokens."""

    def __init__(self, page: Page) -> None:
        self.parts = list(map(_searchable, page.texts))
        self.needle = cache(lambda text: _searchable(text).strip(_ENDS))
        self.text = "".join(self.parts)
        self.offsets = [0, *accumulate(map(len, self.parts))]
        self.whole: dict[str, list[int]] = defaultdict(list)
        for place, part in enumerate(self.parts):
            self.whole[part.strip(_ENDS)].append(place)
        self._anchored: Counter[str] = Counter()
        self._cursor = 0

    def stored(self, record: Record) -> Places:
        """The record's stored places, unless the page has changed under them."""
        sound = {}
        for field, places in record.tokens.items():
            if field in record.values and all(0 <= p < len(self.parts) for p in places):
                there = "".join(self.parts[p] for p in places)
                if places and all(
                    self.needle(i) in there for i in record.values[field].split(JOINER)
                ):
                    sound[field] = places
        return sound

    def anchor(self, record: Record, stored: Places) -> int | None:
        """A token that surely belongs to the record: that of its most telling value."""
        if stored:
            return max(places[0] for places in stored.values())  # a shared heading comes first
        # An address is seldom in the text, and to learn that takes a search of the whole page.
        shown = [text for field, text in record.values.items() if not field.endswith("_url")]
        needles = sorted(
            filter(None, map(self.needle, shown or record.values.values())), key=self._doubt
        )
        if needles and len(places := self.whole.get(needles[0], [])) == 1:
            self._anchored[needles[0]] += 1
            if self._anchored[needles[0]] == 1:
                self._cursor = self.offsets[places[0] + 1]
                return places[0]
        # Records are usually listed in page order, so look on from the last one.
        for start in (self._cursor, 0):
            for needle in needles:
                places = self.whole.get(needle, [])
                later = bisect_left(places, bisect_left(self.offsets, start))
                if candidates := places[later : later + _CANDIDATES]:
                    found = self.offsets[min(candidates, key=lambda at: self._spread(at, needles))]
                else:
                    found = self.text.find(needle, start)
                if found >= 0:
                    self._cursor = found + len(needle)
                    return bisect_right(self.offsets, found) - 1
        return None

    def _spread(self, place: int, needles: list[str]) -> int:
        """How far from this token the record's values stand. A menu's copy is far from them."""
        total = 0
        for places in filter(None, map(self.whole.get, needles)):
            after = bisect_left(places, place)
            nearest = min(abs(near - place) for near in places[max(0, after - 1) : after + 1])
            total += max(nearest, len(needles) - 1)  # within a record's length, all is as near
        return total

    def _doubt(self, needle: str) -> tuple[float, int]:
        """Rare tokens tell most about a record's place. Long text is taken to be nearly as good."""
        guess = 1.5 if len(needle) >= _TELLING else float("inf")
        return len(self.whole.get(needle, [])) or guess, -len(needle)

    def near(self, text: str, stretch: _Stretch, taken: set[int]) -> list[int]:
        """The value's tokens, by preference a whole and free one in its record's stretch."""
        if not (needle := self.needle(text)):
            return []
        low, anchor, high, expected = stretch
        low, high = min(low, anchor), max(high, anchor + 1)
        whole = self.whole.get(needle, [])
        within = whole[bisect_left(whole, low) : bisect_left(whole, high)]
        if free := [place for place in within if place not in taken]:
            return [min(free, key=lambda place: abs(place - expected))]
        at = self.offsets[low + (low in taken and low < anchor)]
        found = self.text.find(needle, at, self.offsets[high] + len(needle) - 1)
        if found < 0 and JOINER in text:
            items = (self.near(item, stretch, taken) for item in text.split(JOINER))
            return sorted({place for places in items for place in places})
        if found < 0:  # shared with earlier records, as a section heading is
            if before := bisect_right(whole, anchor):
                return [whole[before - 1]]
            found = self.text.rfind(needle, max(0, at - _LOOK_BACK), at + len(needle))
        if found < 0:
            return []
        ends = (bisect_right(self.offsets, offset) for offset in (found, found + len(needle) - 1))
        return list(range(next(ends) - 1, next(ends)))
