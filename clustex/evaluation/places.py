"""When two values are the same, and where labelled values stand in a page."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from itertools import accumulate, pairwise
from statistics import median_low

from clustex.evaluation.labels import Labels, Record
from clustex.page.tree import Page
from clustex.table.listing import JOINER

_GAPS = re.compile(r"[,;](?=\s|$)|[\s\u00ad\u200b-\u200f\ufeff]")
_ENDS = "-–—:,;|/·•.()[]"
_SIGNED = re.compile(r"[-–.]\d")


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


def locate(labels: Labels, page: Page) -> list[dict[str, list[int]]]:
    """For each record, the places of each value's tokens; none if the page lacks the value.

    Stored places are used where they still hold the value. The rest are found by their text.
    """
    finder = _Finder(page)
    stored = [finder.stored(record) for record in labels.records]
    anchors = {
        number: anchor
        for number, (record, places) in enumerate(zip(labels.records, stored, strict=True))
        if (anchor := finder.anchor(record, places)) is not None
    }
    order = sorted(anchors, key=anchors.__getitem__)
    starts = [anchors[number] for number in order]
    stride = median_low([b - a for a, b in pairwise(starts)] or [len(page.texts)])
    located: list[dict[str, list[int]]] = [{f: [] for f in r.values} for r in labels.records]
    taken: set[int] = set()
    low = max(0, starts[0] - stride + 1) if starts else 0
    for number, following in zip(order, [*starts[1:], len(page.texts)], strict=False):
        anchor = anchors[number]
        for field, text in labels.records[number].values.items():
            places = stored[number].get(field) or finder.near(text, low, anchor, following, taken)
            located[number][field] = places
            taken.update(places)
        low = max([anchor, *(p for places in located[number].values() for p in places)])
    return located


class _Finder:
    """A page's text, searchable by whole token and across tokens."""

    def __init__(self, page: Page) -> None:
        self.parts = [_squeezed(text).replace(",", "").replace(";", "") for text in page.texts]
        self.text = "".join(self.parts)
        self.offsets = [0, *accumulate(map(len, self.parts))]
        self.whole: dict[str, list[int]] = defaultdict(list)
        for place, part in enumerate(self.parts):
            self.whole[part.strip(_ENDS)].append(place)
        self._anchored: Counter[str] = Counter()
        self._cursor = 0

    @staticmethod
    def needle(text: str) -> str:
        return _squeezed(text).replace(",", "").replace(";", "").strip(_ENDS)

    def stored(self, record: Record) -> dict[str, list[int]]:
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

    def anchor(self, record: Record, stored: dict[str, list[int]]) -> int | None:
        """A token that surely belongs to the record: that of its most telling value."""
        if stored:
            return max(places[0] for places in stored.values())  # a shared heading comes first
        needles = sorted(filter(None, map(self.needle, record.values.values())), key=len)[::-1]
        whole = [needle for needle in needles if needle in self.whole]
        if whole and len(self.whole[rarest := min(whole, key=lambda n: len(self.whole[n]))]) == 1:
            self._anchored[rarest] += 1
            if self._anchored[rarest] == 1:
                self._cursor = self.offsets[self.whole[rarest][0] + 1]
                return self.whole[rarest][0]
        # Records are usually listed in page order, so look on from the last one.
        for start in (self._cursor, 0):
            for needle in needles:
                found = self.text.find(needle, start)
                places = self.whole.get(needle, [])
                later = bisect_left(places, bisect_left(self.offsets, start))
                if later < len(places):
                    found = self.offsets[places[later]]
                if found >= 0:
                    self._cursor = found + len(needle)
                    return bisect_right(self.offsets, found) - 1
        return None

    def near(self, text: str, low: int, anchor: int, high: int, taken: set[int]) -> list[int]:
        """The value's tokens in the stretch from `low` to `high` around its record's anchor."""
        if not (needle := self.needle(text)):
            return []
        low, high = min(low, anchor), max(high, anchor + 1)
        whole = self.whole.get(needle, [])
        first, middle = bisect_left(whole, low), bisect_right(whole, anchor)
        for place in [*whole[first:middle][::-1], *whole[middle : bisect_left(whole, high)]]:
            if place not in taken:
                return [place]
        at = self.offsets[low + (low in taken and low < anchor)]
        found = self.text.find(needle, at, self.offsets[high] + len(needle) - 1)
        if found < 0 and JOINER in text:
            items = (self.near(item, low, anchor, high, taken) for item in text.split(JOINER))
            return sorted({place for places in items for place in places})
        if found < 0:  # shared with earlier records, as a section heading is
            if middle:
                return [whole[middle - 1]]
            found = self.text.rfind(needle, 0, at + len(needle))
        if found < 0:
            return []
        ends = (bisect_right(self.offsets, offset) for offset in (found, found + len(needle) - 1))
        return list(range(next(ends) - 1, next(ends)))
