"""Judgement: does this value belong in this slot? And the aligner that asks it.

Values compete only within a block: those with one caption, or else with one path of tags.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Container, Sequence
from functools import cached_property
from typing import Any

from msgspec import Struct

from clustex.template import WEIGHTS
from clustex.template.captions import caption_key
from clustex.template.records import Record, Value
from clustex.template.traits import TRAITS, Describer

LONGEST = 60  # values of one block that are aligned in a record; any more go to a list
_COMMONEST = 6
_IN_BLOCK = -4.0  # the least score at which a value takes a free slot of its own block
_ELSEWHERE = -1.0  # and one of another block
_EXPECTED = 2.0  # in favour of a field that no record has lacked


class Weights:
    """For each trait, the weights of its three features (see `evidence`)."""

    file = WEIGHTS / "alignment.json"

    @cached_property
    def values(self) -> dict[str, Any]:
        return json.loads(self.file.read_text("utf-8"))


weights = Weights()


def evidence(counts: dict[str, int], size: int) -> tuple[dict[str, float], float]:
    """The features of one trait: the share of a slot's values that have each form of it, and
    how surprising any other form would be. The third is whether the form was seen at all."""
    recurring = sum([count * (count - 1) for count in counts.values()])
    surprise = (recurring + 0.5) / (size * (size - 1) + 1) * size / (size + 1)
    return {form: count / (size + 1) for form, count in counts.items()}, surprise


class Slot(Struct, dict=True, omit_defaults=True, forbid_unknown_fields=True):
    """A place in a record. `profile` counts the forms of each trait among `size` of its values.

    A slot from version 1 has no such counts. It has `scores` for forms instead ("*" for any
    other), and its block is a whole table cell or record.
    """

    block: str
    style: str
    size: int
    profile: dict[str, dict[str, int]]
    repeated: bool = False
    scores: dict[str, dict[str, float]] = {}

    @classmethod
    def like(cls, values: Sequence[Value], describe: Describer) -> "Slot":
        profile = {}
        for name, forms in zip(TRAITS, zip(*map(describe, values), strict=True), strict=False):
            if forms.count(forms[0]) == len(forms):
                profile[name] = {forms[0]: len(forms)}
            else:
                profile[name] = dict(Counter(forms).most_common(_COMMONEST))
        return cls(block_of(values[0]), next(iter(profile["style"])), len(values), profile)

    @cached_property
    def cell(self) -> str:
        """Its column in the record's own table, such as `td[2]`, if it has one."""
        return self.block.partition(" > ")[0] if self.block.startswith("td[") else ""

    @cached_property
    def _tables(self) -> tuple[list[dict[str, float]], list[float]]:
        if self.scores:
            given = [self.scores.get(name, {}) for name in TRAITS]
            misses = [own.get("*", 0.0) for own in given]
            return given, misses
        tables, misses = [], []
        for name in TRAITS:
            by_share, if_seen, by_surprise = weights.values[name]
            shares, surprise = evidence(counts := self.profile.get(name, {}), self.size)
            tables.append({form: by_share * share + if_seen for form, share in shares.items()})
            misses.append(by_surprise * surprise if counts else 0.0)
        return tables, misses

    def score(self, traits: tuple[str, ...]) -> float:
        """The log odds that a value with these traits belongs here."""
        tables, misses = self._tables
        bias = 0 if self.scores else weights.values["bias"]
        return bias + sum(map(dict.get, tables, traits, misses))


def block_of(value: Value) -> str:
    return f"{caption_key(value.caption)}:" if value.caption else value.path.tags


def by_block(record: Record) -> dict[str, list[Value]]:
    blocks = defaultdict(list)
    for value in record.values:
        blocks[block_of(value)].append(value)
    return blocks


def _by_cell(record: Record) -> dict[str, list[Value]]:
    cells = defaultdict(list)
    for value in record.values:
        cells[f"td[{value.path.cell}]" if value.path.cell else ""].append(value)
    return cells


def match(
    values: list[Value], slots: list[Slot], least: Sequence[float], describe: Describer
) -> list[int]:
    """The best order-keeping choice of a slot for each value; -1 where none scores its `least`."""
    if (
        describe.clusters is None
        and not (slots and slots[0].scores)
        and (plain := _by_style(values, slots)) is not None
    ):
        return plain
    gains = [
        [slot.score(traits) - own for slot, own in zip(slots, least, strict=True)]
        for traits in map(describe, values)
    ]
    return in_order(gains, [slot.repeated and bool(slot.scores) for slot in slots])


def in_order(gains: list[list[float]], takes_runs: Sequence[bool]) -> list[int]:
    """The column for each row that gains most in all, keeping their order; -1 for none.

    >>> in_order([[2, 0], [2, 1], [2, 0]], [False, False])
    [0, 1, -1]
    >>> in_order([[2, 0], [2, 1], [2, 0]], [True, False])
    [0, 0, 0]
    """
    best = [[0.0] * (len(takes_runs) + 1)]  # best[i][j] is the gain of rows[:i] in columns[:j]
    for own in gains:
        above, row = best[-1], [0.0]
        for j, gain in enumerate(own):
            row.append(max(row[j], above[j + 1], above[j + takes_runs[j]] + gain))
        best.append(row)
    chosen = [-1] * len(gains)
    i, j = len(gains), len(takes_runs)
    while i and j:
        if best[i][j] == best[i][j - 1]:
            j -= 1
        elif best[i][j] == best[i - 1][j]:
            i -= 1
        else:
            i -= 1
            chosen[i] = j - 1
            j -= not takes_runs[j - 1]
    return chosen


def _by_style(values: list[Value], slots: list[Slot]) -> list[int] | None:
    """The choice, where markup alone leaves no doubt."""
    own, styles = [value.path.style for value in values], [slot.style for slot in slots]
    if own == styles:
        return list(range(len(own)))
    if all(styles.count(style) == 1 for style in own):
        places = list(map(styles.index, own))
        if all(map(int.__lt__, places, places[1:])):
            return places
    return None


def align(
    records: list[Record],
    slots: list[Slot],
    fields: list[int],
    expected: Container[int],
    describe: Describer,
) -> tuple[list[list[Value]], list[Value], bool]:
    """Each slot's values, those that fit none, and whether any found no room in its own block.

    The slots of one field have one number in `fields`. Every record had the `expected` ones.
    """
    numbers: dict[str, list[int]] = defaultdict(list)
    for number, slot in enumerate(slots):
        numbers[slot.block].append(number)
    blocks = {block: [slots[number] for number in own] for block, own in numbers.items()}
    filled: list[list[Value]] = [[] for _ in slots]
    strays: list[Value] = []
    overflowed = False
    pooled = bool(slots and slots[0].scores)
    for record in records:
        places: dict[Value, int] = {}
        for block, values in (_by_cell if pooled else by_block)(record).items():
            if (own := blocks.get(block)) is None:
                continue
            if len(values) == len(own) == 1 and values[0].path.style == own[0].style:
                places[values[0]] = numbers[block][0]
                continue
            chosen = match(
                values if pooled else values[:LONGEST], own, [_IN_BLOCK] * len(own), describe
            )
            places |= {v: numbers[block][n] for v, n in zip(values, chosen, strict=False) if n >= 0}
        if len(places) < len(record.values):
            overflowed = True
            _place_the_rest(record, places, slots, fields, expected, describe)
        for value in record.values:
            (filled[places[value]] if value in places else strays).append(value)
    return filled, strays, overflowed


def _place_the_rest(
    record: Record,
    places: dict[Value, int],
    slots: list[Slot],
    fields: list[int],
    expected: Container[int],
    describe: Describer,
) -> None:
    """Lengthen lists, and give values whose markup is new to the fields that are still empty."""
    taken = {fields[number] for number in places.values()}
    lists = {slots[n].block: n for n in range(len(slots)) if slots[n].repeated}
    last: dict[str, int] = {}
    rest = defaultdict(list)
    for value in record.values:
        block = block_of(value)
        if value in places:
            last[block] = places[value]
        elif block in last and slots[last[block]].repeated:
            places[value] = last[block]
        elif block in lists and slots[lists[block]].score(describe(value)) > _IN_BLOCK:
            places[value] = lists[block]
        elif not value.caption:
            rest[value.path.cell].append(value)
    # A caption or a table's column says what a value is, so such slots take no other.
    free = [n for n in range(len(slots)) if fields[n] not in taken and slots[n].block[-1:] != ":"]
    for cell, values in rest.items():
        start = f"td[{cell}]" if cell else ""
        own = [n for n in free if slots[n].cell == start][: 3 * LONGEST]
        least = [_ELSEWHERE - _EXPECTED * (fields[n] in expected) for n in own]
        chosen = match(values[:LONGEST], [slots[n] for n in own], least, describe)
        places |= {value: own[n] for value, n in zip(values, chosen, strict=False) if n >= 0}
