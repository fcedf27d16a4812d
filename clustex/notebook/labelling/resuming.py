"""Taking up a label file again, on a page that may have changed since."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from clustex.errors import ClusTexError
from clustex.evaluation.labels import Labels
from clustex.notebook.rows import Row, placed_rows
from clustex.notebook.subject import Subject


def resumed_rows(subject: Subject, labels: Labels, name: str) -> list[Row]:
    """The labels' records. One with a value that has left the page is no longer reviewed."""
    if labels.kind != "hand":
        raise ClusTexError(f"{name} is {labels.credit}, so it is left as it is; give another path")
    records, located = labels.records, subject.locate(labels, name)
    before, now = _users(record.tokens for record in records), _users(located)
    placed, ticks = [], []
    for record, places in zip(records, located, strict=True):
        values, lost = [], False
        moves = {f: places[f][0] - at[0] for f, at in record.tokens.items() if at and places.get(f)}
        for field, text in record.values.items():
            stored, found = record.tokens.get(field, []), places.get(field, [])
            strayed = moves.get(field) and [*moves.values()].count(moves[field]) == 1
            if strayed and now[found[0]] > before[stored[0]]:
                found = []  # the text is on the page, but as another record's value
            # In a file that gives places, a value without any was never on the page.
            was_there = bool(stored) or not before
            lost |= was_there and not found and not field.endswith("_url")
            values.append((field, text, found))
        placed.append(values)
        ticks.append(record.reviewed and not lost)
    rows = placed_rows(subject.page, placed)
    return [row._replace(reviewed=tick) for row, tick in zip(rows, ticks, strict=True)]


def other_versions(subject: Subject, path: Path) -> Iterator[tuple[Path, Labels]]:
    """The page's hand-made label files named NAME-2.json, NAME-3.json and so on beside `path`."""
    numbered = re.compile(rf"{re.escape(path.stem)}(-\d+)+")
    for other in sorted(path.parent.glob(f"*{path.suffix}")):
        if numbered.fullmatch(other.stem):
            try:
                labels = Labels.load(other)
            except ClusTexError:
                continue
            if labels.page == subject.title and labels.kind == "hand":
                yield other, labels


def same_listing(one: Sequence[Row], other: Sequence[Row]) -> bool:
    """Whether most of the smaller one's tokens are the other's too."""
    places = [{span.place for row in rows for span in row.spans} for rows in (one, other)]
    return 2 * len(places[0] & places[1]) > min(map(len, places))


def _users(records: Iterable[Mapping[str, list[int]]]) -> Counter[int]:
    """How many records have each token."""
    return Counter(place for fields in records for place in set().union(*fields.values()))
