"""Judgement: is this one of the listing's records, or a header, pager or advert among them?"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import chain
from math import log2
from statistics import fmean, median

from msgspec import Struct

from clustex.fitted import Judgement
from clustex.page.tree import Page
from clustex.template import WEIGHTS
from clustex.template.classes import lasting_classes
from clustex.template.kinds import has_digit, kind
from clustex.template.records import Record
from clustex.template.totals import totals

is_record = Judgement(WEIGHTS / "membership.json")
_SAMPLE = 100
_THRESHOLD = -0.3
_HEADER_REACH = 4  # lines at the top that may be a title or header
Shares = dict[str, float]
Marks = dict[str, list[str]]


class Outline(Struct, dict=True, forbid_unknown_fields=True):
    """What a listing's records are like: the share of them that have each mark, by sort of mark."""

    size: int
    marks: dict[str, Shares]
    values: float
    length: float
    links: float
    bold: float
    regularity: float = 1.0

    @cached_property
    def _core(self) -> dict[str, Shares]:
        return {
            sort: {mark: share for mark, share in shares.items() if share >= 0.5}
            for sort, shares in self.marks.items()
        }

    def coverage(self, sort: str, marks: Iterable[str], otherwise: float = 1) -> float:
        """How much of what most records have is among these marks."""
        if not (core := self._core.get(sort)):
            return otherwise
        return sum([core[mark] for mark in core.keys() & marks]) / sum(core.values())

    def novelty(self, sort: str, marks: list[str]) -> float:
        """The share of these marks that hardly any other record has."""
        shares, rare = self.marks.get(sort, {}), max(0.1, 1.5 / max(self.size, 2))
        return sum([shares.get(mark, 0) < rare for mark in marks]) / max(len(marks), 1)


def marks_of(record: Record, page: Page) -> Marks:
    values, first = record.values, record.nodes[0]
    record.marks = record.marks or {
        "tags": [value.path.tags for value in values],
        "style": [value.path.style for value in values],
        "blocks": [value.path.blocks for value in values],
        "digits": [value.path.blocks for value in values if has_digit(value.text)],
        "kinds": [f"{value.path.blocks} {kind(value.text)}" for value in values],
        "opening": [values[0].path.style],
        "outer": [
            *lasting_classes(first.classes),
            f"in {first.parent.tag}.{first.parent.classes}",
            f"{len(first.children)} cells" if first.tag == "tr" else first.tag,
        ],
    }
    return record.marks


def outline_of(records: list[Record], page: Page) -> Outline:
    records = [record for record in records[:: len(records) // _SAMPLE + 1 | 1] if record.values]
    each = [marks_of(record, page) for record in records]
    shares = {}
    for sort in each[0]:
        counts = Counter(chain.from_iterable([dict.fromkeys(marks[sort]) for marks in each]))
        shares[sort] = {mark: round(n / len(each), 3) for mark, n in counts.most_common(150)}
    values = [value for record in records for value in record.values]
    outline = Outline(
        size=len(records),
        marks=shares,
        values=float(median(len(record.values) for record in records)),
        length=float(median(map(_length, records))),
        links=round(fmean([value.path.link for value in values]), 3),
        bold=round(fmean([value.path.bold for value in values]), 3),
    )
    outline.regularity = round(fmean([outline.coverage("tags", own["tags"]) for own in each]), 3)
    return outline


def _length(record: Record) -> int:
    return sum([len(value.text) for value in record.values])


def features(record: Record, outline: Outline, place: int, repeats: bool, page: Page) -> Shares:
    """`place` is -1 for the first sibling or a line above all numbers, 1 for the last, else 0."""
    marks, values = marks_of(record, page), record.values
    bold = sum([value.path.bold for value in values]) / len(values)
    links = sum([value.path.link for value in values]) / len(values)
    return {
        **{f"{sort} covered": outline.coverage(sort, own) for sort, own in marks.items()},
        **{f"{sort} novel": outline.novelty(sort, own) for sort, own in marks.items()},
        "words for numbers": outline.coverage(
            "digits", set(marks["blocks"]) - set(marks["digits"]), 0
        ),
        "short words only": not marks["digits"] and all(len(value.text) < 25 for value in values),
        "opens as usual": outline.marks.get("opening", {}).get(marks["opening"][0], 0),
        "values": len(values),
        "usual values": outline.values,
        "relative values": len(values) / max(outline.values, 1),
        "relative length": _relative_length(record, outline),
        "bolder": bold - outline.bold,
        "more linked": links - outline.links,
        "linked": links,
        "titled": values[0].path.heading,
        "place": place,
        "repeats another": repeats,
        "is a row": record.nodes[0].tag == "tr",
        "in a footer": record.nodes[0].parent.tag in ("tfoot", "thead"),
        "records": outline.size,
        "regularity": outline.regularity,
        "digits' regularity": max(outline.marks.get("digits", {}).values(), default=0)
        * outline.size
        / max(outline.size - 1, 1),
    }


def evident(case: Shares) -> bool | None:
    """A header has short words where all the rest have numbers. A record may only lack fields."""
    plain = case["short words only"] and not case["linked"] + case["titled"]
    if (
        plain
        and case["place"] > 0
        and case["values"] == 1 < case["usual values"] - 1
        and case["digits' regularity"] > 0.95
    ):
        return False  # a closing remark
    if case["words for numbers"] > 0.6 and case["short words only"] and not case["linked"]:
        if case["place"] < 0 and case["digits' regularity"] > 0.85 and case["records"] > 3:
            return False
        if case["place"] < 0 or case["relative values"] >= 1:
            return None
    if (
        case["opens as usual"] < 0.7
        or case["style novel"]
        or case["repeats another"] + case["in a footer"]
    ):
        return None
    complete = case["kinds covered"] > 0.99 and not case["short words only"]
    sparse = (case["values"] > 1 and case["bolder"] < 0.3) or (
        case["titled"] and not case["outer novel"]
    )
    return bool(complete or (sparse and case["place"] >= 0)) or None


def _relative_length(record: Record, outline: Outline) -> int:
    return round(log2(_length(record) / max(outline.length, 1)))


def cases(records: list[Record], outline: Outline, page: Page) -> tuple[list[Shares], list[int]]:
    """The features of each distinct shape of record, and each record's place among those."""
    texts = [tuple(page.texts[record.start : record.end]) for record in records]
    counts = Counter(texts)
    parents = [None, *(record.nodes[0].parent for record in records), None]
    shapes: dict[tuple, int] = {}
    found: list[Shares] = []
    places, leading = [], bool(outline.marks.get("digits"))
    for number, record in enumerate(records):
        before, parent, after = parents[number : number + 3]
        leading = leading and number < _HEADER_REACH and not any(map(has_digit, texts[number]))
        place = -1 if before is not parent or leading else int(after is not parent)
        repeats = counts[texts[number]] > 1
        shape = (
            *[(value.path, kind(value.text)) for value in record.values],
            lasting_classes(record.nodes[0].classes),
            parent,
            place,
            repeats,
            _relative_length(record, outline),
        )
        if shape not in shapes:
            shapes[shape] = len(found)
            found.append(features(record, outline, place, repeats, page))
        places.append(shapes[shape])
    return found, places


def sift(records: list[Record], outline: Outline, page: Page) -> tuple[list[Record], list[Record]]:
    """The listing's records, and the rest."""
    records = [record for record in records if record.values]
    shapes, places = cases(records, outline, page)
    verdicts = [
        odds > _THRESHOLD if (sure := evident(shape)) is None else sure
        for shape, odds in zip(shapes, is_record(shapes), strict=True)
    ]
    for record in totals(records):
        record.is_total = True
    headers = [
        n
        for n, place in enumerate(places[:_HEADER_REACH])
        if shapes[place]["place"] < 0 and evident(shapes[place]) is False
    ]
    kept: list[Record] = []
    rest: list[Record] = []
    for number, (record, place) in enumerate(zip(records, places, strict=True)):
        is_kept = verdicts[place] and not record.is_total and number > max(headers, default=-1)
        (kept if is_kept else rest).append(record)
    return kept, rest
