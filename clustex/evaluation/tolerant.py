"""The tolerant measure: a table's content, whatever was done with captions and punctuation."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from itertools import takewhile

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_flow

from clustex.evaluation.measures import f_measure
from clustex.page.patterns import BLANKS, SEPARATORS

Cells = list[str]  # a column; a missing value is ""
Row = tuple[str, ...]

TOLERANT = ["record", "cell", "found", "whole", "tidy"]

_UNCOUNTED = re.compile(f"[{SEPARATORS};{BLANKS}]+")
_PARTED = re.compile(rf"\w\W*[{SEPARATORS}]\W*\w")
_WIDEST = 3  # neighbouring columns that may make up one field
_MOSTLY = 0.8


def tolerant_scores(columns: list[Cells], labelled: list[Cells]) -> dict[str, float]:
    """Record, cell and found F1, and the shares of whole fields and of tidy columns.

    >>> labelled = [["Views: 12", "Views: 7"], ["Ann Lee", "Bo Day"]]
    >>> tolerant_scores([["Ann", "Bo"], ["Lee", "Day"], ["12", "7"], ["Buy", "Buy"]], labelled)
    {'record': 1.0, 'cell': 1.0, 'found': 1.0, 'whole': 0.5, 'tidy': 0.75}
    """
    if not columns or not columns[0]:
        return dict.fromkeys(TOLERANT, 0.0)
    columns = [[_essence(text) for text in cells] for cells in columns]
    fields = [_Field.of(cells) for cells in labelled]
    spans = _match(fields, columns)
    blank = [""] * len(columns[0])
    read = (f.read(columns, spans[n]) if n in spans else blank for n, f in enumerate(fields))
    ours = Counter(zip(*read, strict=True))
    true = Counter(zip(*(field.values for field in fields), strict=True))
    found = correct = (ours & true).total()
    if correct < min(ours.total(), true.total()):
        found = _records_held(Counter(map("".join, zip(*columns, strict=True))), true)
    whole = [len(span) == 1 or _invites_a_split(labelled[n]) for n, span in spans.items()]
    return {
        "record": f_measure(ours.total(), correct, true.total()),
        "cell": f_measure(_filled(ours), _cells_in_common(ours, true), _filled(true)),
        "found": f_measure(ours.total(), found, true.total()),
        "whole": sum(whole) / max(len(whole), 1),
        "tidy": 1 - _junk(columns, {n for span in spans.values() for n in span}) / len(columns),
    }


def _essence(text: str) -> str:
    return _UNCOUNTED.sub("", unicodedata.normalize("NFKC", text))


@dataclass
class _Field:
    """A labelled field, without the words that all its values start with or end with."""

    caption: str
    unit: str
    values: Cells

    @classmethod
    def of(cls, cells: Cells) -> "_Field":
        distinct = [text.split() for text in set(cells) if text]
        first: list[str] = []
        last: list[str] = []
        if len(distinct) > 1:
            # Each value keeps at least one word.
            first = _shared_start([words[:-1] for words in distinct])
            last = _shared_start([words[len(first) + 1 :][::-1] for words in distinct])[::-1]
        field = cls(_essence(" ".join(first)), _essence(" ".join(last)), [])
        field.values = [field.trim(_essence(text)) for text in cells]
        return field

    def trim(self, text: str) -> str:
        return text.removeprefix(self.caption).removesuffix(self.unit).strip(".")

    def read(self, columns: list[Cells], span: range) -> Cells:
        """The field's value in each row, if these columns hold it."""
        return [
            self.trim("".join(parts)) for parts in zip(*(columns[n] for n in span), strict=True)
        ]


def _shared_start(values: list[list[str]]) -> list[str]:
    places = zip(*values, strict=False)
    return [words[0] for words in takewhile(lambda words: len(set(words)) == 1, places)]


def _match(fields: list[_Field], columns: list[Cells]) -> dict[int, range]:
    """The columns of each field. Most shared values win, then fewest columns and other values."""
    wanted = [Counter(field.values) for field in fields]
    candidates = []
    for width in range(1, _WIDEST + 1):
        for start in range(len(columns) - width + 1):
            held: dict[tuple[str, str], Counter[str]] = {}  # most fields read a column alike
            for number, field in enumerate(fields):
                if (ends := (field.caption, field.unit)) not in held:
                    values = field.read(columns, range(start, start + width))
                    held[ends] = Counter(filter(None, values))
                if shared := (held[ends] & wanted[number]).total():
                    candidates.append((-shared, width, held[ends].total(), number, start))
    spans: dict[int, range] = {}
    free = set(range(len(columns)))
    for _, width, _, number, start in sorted(candidates):
        if number not in spans and free.issuperset(span := range(start, start + width)):
            spans[number] = span
            free.difference_update(span)
    return spans


def _filled(rows: Counter[Row]) -> int:
    return sum(bool(text) for row in rows.elements() for text in row)


def _cells_in_common(ours: Counter[Row], true: Counter[Row]) -> int:
    """The most equal cells that a one-to-one pairing of rows gives."""
    # Pairing equal rows first never loses a cell, and leaves little to search. Rows also count as
    # equal if they differ only in values that the other side has nowhere.
    shared = 0
    for _ in range(2):
        ours, true = _only_values_of(true, ours), _only_values_of(ours, true)
        shared += _filled(ours & true)
        ours, true = ours - true, true - ours
    left, right = list(ours.elements()), list(true.elements())
    equal = np.zeros((len(left), len(right)), dtype=np.int16)
    for these, those in zip(zip(*left, strict=True), zip(*right, strict=True), strict=False):
        codes = {text: code for code, text in enumerate(these) if text}
        equal += np.equal.outer(
            [codes.get(t, -1) for t in these], [codes.get(t, -2) for t in those]
        )
    return shared + int(equal[linear_sum_assignment(equal, maximize=True)].sum())


def _only_values_of(other: Counter[Row], rows: Counter[Row]) -> Counter[Row]:
    known = map(set, zip(*other, strict=True))
    columns = zip(zip(*rows.elements(), strict=True), known, strict=False)
    return Counter(
        zip(*([t if t in own else "" for t in cells] for cells, own in columns), strict=True)
    )


def _records_held(rows: Counter[str], true: Counter[Row]) -> int:
    """How many records have a row of their own that holds all their values."""
    texts = list(rows)
    holders = defaultdict(set)
    for row, text in enumerate(texts):
        for trigram in _trigrams(text):
            holders[trigram].add(row)
    # A flow from the source through the distinct records and the rows that hold them to the sink.
    source, sink = len(texts) + len(true), len(texts) + len(true) + 1
    edges = [(row, sink, count) for row, count in enumerate(rows.values())]
    for node, (record, count) in enumerate(true.items(), len(texts)):
        rarest = sorted((holders[own] for value in record for own in _trigrams(value)), key=len)[:8]
        edges.append((source, node, count))
        edges += [
            (node, row, count)
            for row in (set.intersection(*rarest) if rarest else range(len(texts)))
            if all(value in texts[row] for value in record)
        ]
    starts, ends, capacities = np.array(edges, dtype=np.int32).T
    graph = csr_array((capacities, (starts, ends)), shape=(sink + 1, sink + 1))
    return int(maximum_flow(graph, source, sink).flow_value)


def _trigrams(text: str) -> list[str]:
    return [text[at : at + 3] for at in range(len(text) - 2)]


def _invites_a_split(cells: Cells) -> bool:
    values = [text for text in cells if text]
    return sum(_PARTED.search(text) is not None for text in values) >= _MOSTLY * len(values)


def _junk(columns: list[Cells], matched: set[int]) -> int:
    """How many unlabelled columns have one value throughout, or mostly copy another column."""
    kept = [columns[number] for number in matched]
    for number, cells in enumerate(columns):
        filled = [(row, text) for row, text in enumerate(cells) if text]
        if number in matched or len({text for _, text in filled}) < 2:
            continue
        repeats = (sum(other[row] == text for row, text in filled) for other in kept)
        if all(count < _MOSTLY * len(filled) for count in repeats):
            kept.append(cells)
    return len(columns) - len(kept)
