"""Which of a page's listings, and which of its records, hold an example."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import log
from statistics import fmean

from clustex.page.tree import Page
from clustex.structure import choose
from clustex.structure.clusters import Tokens
from clustex.structure.locating import ExampleRecord, key
from clustex.structure.propose import Proposal, propose
from clustex.template.records import Record

# What a proposal gains in log odds: for each of the example's values in its record, and for the
# logarithms of that record's size, of the records like it, and of their share.
_HELD = 2.0
_SIZE = -2.0
_ALIKE = 1.0
_PURE = 1.0
_ENDS = 25  # characters at each end by which a value is recognised, whatever is left out between


class PageText:
    """The page's text as examples are matched with it."""

    def __init__(self, page: Page) -> None:
        self.page = page
        keys = list(map(key, page.texts))
        self.whole = "".join(keys)
        self._offsets = list(accumulate(map(len, keys), initial=0))

    def places(self, example: ExampleRecord) -> list[int]:
        """The tokens at which the example's rarest values start."""
        keys = [own for own in map(key, example.values()) if own and own[:40] in self.whole]
        found: list[int] = []
        for wanted in sorted(keys, key=lambda own: (self.whole.count(own[:40]), -len(own)))[:3]:
            at = -1
            while (at := self.whole.find(wanted[:40], at + 1)) >= 0 and len(found) < 200:
                found.append(bisect_right(self._offsets, at) - 1)
        return found

    def best_of(
        self, example: ExampleRecord, spans: list[tuple[int, int]]
    ) -> tuple[int, int] | None:
        """Which of these records has most of the example, and how many of its values."""
        starts = [start for start, _ in spans]
        near = {
            n
            for at in self.places(example)
            if (n := bisect_right(starts, at) - 1) >= 0 and at < spans[n][1]
        }
        wanted, offsets = list(map(key, example.values())), self._offsets
        texts = {n: self.whole[offsets[spans[n][0]] : offsets[spans[n][1]]] for n in near}
        scores = [(*_held(wanted, text), -n) for n, text in texts.items()]
        return (-max(scores)[2], max(scores)[0]) if scores else None

    def records_like(
        self, example: ExampleRecord, spans: list[tuple[int, int]], holder: int
    ) -> float:
        """How many records have text at the paths where the example's values start."""
        start, end = (self._offsets[edge] for edge in spans[holder])
        found = (self.whole.find(key(value)[:_ENDS], start, end) for value in example.values())
        tokens = self.page.tokens
        paths = {tokens[bisect_right(self._offsets, at) - 1].path for at in found if 0 <= at < end}
        sample = spans[:: len(spans) // 50 + 1]
        shared = [len(paths.intersection([t.path for t in tokens[a:b]])) for a, b in sample]
        return max(1, len(spans) * fmean([(own / (len(paths) or 1)) ** 2 for own in shared]))


def likely_proposals(example: ExampleRecord, text: PageText) -> Iterator[Proposal]:
    """The proposals with a record that holds the example, likeliest first."""
    page = text.page
    tokens = Tokens(page)
    around = {node.path for at in text.places(example)[:5] for node in page.tokens[at].ancestors()}
    if not (proposals := propose(page, tokens, around)):
        return
    proposals, features = choose.features(proposals, page, tokens, every=True)
    odds = choose.log_odds(choose.is_best, features)
    merits = {}
    for number, proposal in enumerate(proposals):
        spans = [(own[0].start, own[-1].end) for own in proposal.records]
        if best := text.best_of(example, spans):
            record = proposal.records[best[0]]
            size = tokens.weight(record[0].start, record[-1].end)
            alike = text.records_like(example, spans, best[0])
            merits[number] = (
                odds[number] + _HELD * best[1] + _SIZE * log(size)
                + _ALIKE * log(alike) + _PURE * log(alike / len(spans))
            )  # fmt: skip
    yield from (proposals[number] for number in sorted(merits, key=lambda n: -merits[n]))


def records_of(examples: Sequence[ExampleRecord], records: list[Record]) -> Iterator[int | None]:
    """For each example, the record with most of its values, and most of them as whole tokens."""
    keys = [[key(value.text) for value in record.values] for record in records]
    texts = list(map("".join, keys))
    for example in examples:
        wanted = [own for own in map(key, example.values()) if own]
        held = [_held(wanted, text) for text in texts]
        most = max(held, default=(0, 0))
        best = (number for number, own in enumerate(held) if own == most and most[0])
        yield max(best, key=lambda n: sum(own in keys[n] for own in wanted), default=None)


def _held(wanted: list[str], text: str) -> tuple[int, int]:
    """How many of these keys, and of their characters, a text has."""
    found = [own for own in wanted if own[:_ENDS] in text and own[-_ENDS:] in text]
    return len(found), sum(min(len(own), _ENDS) for own in found)
