"""What a page states beside its name: codes that confirm a merge and facts that veto one."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import islice, pairwise
from math import comb, fsum, isclose

from clustex.entities.vocabulary import Vocabulary
from clustex.entities.words import BREAK, Words, is_code, is_plain, quantity, shape, split

Values = tuple[float | str, ...]
Facts = dict[str, Values]  # a unit or a code's shape -> its values in order of mention

_CONVERSIONS = {"kg": (1000, "g"), "l": (1000, "ml"), "cl": (10, "ml"), "tb": (1000, "gb")}
_ROUNDING = 0.05  # shops call one screen 15.6 or 16 inches
_SLIPS = 0.05  # fewer dissenters than this are shops' mistakes
_LONGEST_VALUE = 100


class Specifications:
    """Each page's facts and identifying codes. `models` holds a first guess at its product."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        tables: Sequence[Mapping[str, str]],
        models: Sequence[Hashable],
    ) -> None:
        self._vocabulary = vocabulary
        self._read = cache(self._read_value)
        self._fact = cache(self._read_word)
        self.facts = list(map(self._facts, vocabulary.titles, vocabulary.names, tables))
        captions = self._identifying_captions(tables, models)
        self.codes = [
            {
                code
                for caption, value in table.items()
                for code in self._read(value)[0]
                if caption in captions or is_bar_code(code)
            }
            for table in tables
        ]

    def _read_word(self, word: str) -> tuple[str, float | str] | None:
        """A measure, or a short code that describes rather than names, such as a processor."""
        if word in self._vocabulary.measures:
            number, unit = quantity(word) or (0, "")
            factor, unit = _CONVERSIONS.get(unit, (1, unit))
            return (unit, number * factor) if unit else None
        if 3 < len(word) < 7 and is_code(word) and not word.isdigit():
            return f"{shape(word)}{len(word)}", word
        return None

    def _read_value(self, value: str) -> tuple[set[str], Words]:
        """A table value's possible identifiers, and its words that are descriptive codes."""
        words = split(value[:_LONGEST_VALUE])
        if is_plain("".join(words)):
            return set(), ()
        codes = {
            word.lstrip("0")
            for word in {*words, "".join(words)}
            if word.isalnum() and is_code(word) and len(value) < _LONGEST_VALUE
            if (len(word) > 6 if word.isdigit() else not self._vocabulary.is_measure(word))
        }
        # Tables are full of stray codes: take those that titles use too, or that follow a series.
        descriptive = (
            word
            for before, word in pairwise((BREAK, *words))
            if word in self._vocabulary.loose or (len(before) == 2 and shape(before) == "a0")
        )
        return codes, tuple(w for w in descriptive if (fact := self._fact(w)) and fact[1] == w)

    def _facts(self, title: Words, name: Words, table: Mapping[str, str]) -> Facts:
        facts: Facts = {}
        loose = self._vocabulary.loose
        words = [
            BREAK,
            *(w if w in loose or len(w) < 4 or w.isdigit() else BREAK for w in title),
            BREAK,
        ]
        for caption in sorted(table):
            words += self._read(table[caption])[1]
        for at, fact in enumerate(map(self._fact, words)):
            if fact is None or words[at] in name:
                continue
            slot, value = fact
            if isinstance(value, float):
                if words[at - 1].isdigit() and words[at - 1] not in name:  # a range: 18-55mm
                    continue
                if words[at - 1] == "x" and words[at - 2].isdecimal():  # a pack: 4 x 400g
                    value *= float(words[at - 2])
            if value not in (known := facts.get(slot, ())):
                facts[slot] = (*known, value)
        return facts

    def _identifying_captions(
        self, tables: Sequence[Mapping[str, str]], models: Sequence[Hashable]
    ) -> set[str]:
        """Captions whose codes, when they recur, mostly do so on pages of the same model."""
        owners: dict[str, Counter[Hashable]] = defaultdict(Counter)
        stated: Counter[tuple[str, str, Hashable]] = Counter()
        for table, model in zip(tables, models, strict=True):
            found = [(c, code, model) for c, v in table.items() for code in self._read(v)[0]]
            stated.update(found)
            for code in {code for _, code, _ in found}:
                owners[code][model] += 1
        totals = {code: counts.total() for code, counts in owners.items()}
        recurring: Counter[str] = Counter()
        same: dict[str, list[float]] = defaultdict(list)
        for (caption, code, model), count in stated.items():
            if totals[code] > 1:
                recurring[caption] += count
                same[caption].append(count * (owners[code][model] - 1) / (totals[code] - 1))
        captions = {caption for caption, _, _ in stated}
        return {c for c in captions if fsum(same[c]) + 2 >= 0.6 * (recurring[c] + 2)}


def is_bar_code(code: str) -> bool:
    """Whether this is a UPC, EAN or ISBN with the right check digit. Leading zeros may be gone.

    >>> is_bar_code("9780306406157"), is_bar_code("9780306406158")
    (True, False)
    """
    if not (10 < len(code) < 15 and code.isdecimal()):
        return False
    return (sum(map(int, code[::-2])) + 3 * sum(map(int, code[-2::-2]))) % 10 == 0


def agree(ours: Values, theirs: Values) -> bool:
    """Whether either's first value is among the other's: "3GB 32GB" agrees with "32GB".

    >>> agree((3.0, 32.0), (32.0,)), agree((4.0, 500.0), (8.0, 500.0)), agree((15.6,), (16.0,))
    (True, False, True)
    """
    return _among(ours[0], theirs) or _among(theirs[0], ours)


def _among(value: float | str, others: Values) -> bool:
    if value in others or isinstance(value, str):
        return value in others
    return any(isclose(value, float(other), rel_tol=_ROUNDING) for other in others)


def _sides(pages: list[int], facts: Sequence[Facts]) -> dict[str, list[list[int]]]:
    """For each fact that several pages state, the pages that agree on it, most first."""
    if len(pages) < 2:
        return {}
    stated: dict[str, dict[Values, list[int]]] = defaultdict(lambda: defaultdict(list))
    for page in pages:
        for slot, values in facts[page].items():
            stated[slot][values].append(page)
    found = {}
    for slot, by_values in sorted(stated.items()):
        agreeing: dict[Values, list[int]] = {}
        for values in sorted(by_values, key=lambda v: (len(v) > 1, -len(by_values[v]), v)):
            side = next((other for other in islice(agreeing, 50) if agree(values, other)), values)
            agreeing.setdefault(side, []).extend(by_values[values])
        if sum(map(len, agreeing.values())) > 1:
            found[slot] = sorted(agreeing.values(), key=len, reverse=True)
    return found


def steadiness(groups: Iterable[list[int]], facts: Sequence[Facts]) -> dict[str, float]:
    """For each fact, how often two pages of one name agree on it. A kit's lens seldom does."""
    shares = defaultdict(list)
    for pages in groups:
        for slot, parts in _sides(pages, facts).items():
            agreeing = sum(comb(len(part), 2) for part in parts)
            shares[slot].append(agreeing / comb(sum(map(len, parts)), 2))
    return {slot: (fsum(found) + 1) / (len(found) + 1) for slot, found in shares.items()}


def divide(
    pages: list[int], facts: Sequence[Facts], optional: set[str], told: tuple[str, ...] = ()
) -> Iterator[tuple[list[int], tuple[str, ...]]]:
    """Split a group by the facts that most of its pages state; the silent join the majority.

    Each part comes with the values that set it apart.
    """
    for slot, (majority, *others) in _sides(pages, facts).items():
        dissenting = {page for part in others for page in part}
        stating = len(majority) + len(dissenting)
        if slot in optional or stating < 0.6 * len(pages) or len(dissenting) < _SLIPS * stating:
            continue
        rest = [page for page in pages if page not in dissenting]
        for part, side in zip([rest, *others], [majority, *others], strict=True):
            value = facts[side[0]][slot][0]
            text = value if isinstance(value, str) else f"{value:g} {slot}"
            yield from divide(part, facts, optional | {slot}, (*told, text))
        return
    yield pages, told
