"""Each distinct name, with how much each of its words is needed to tell the product."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from math import log10

from clustex.entities.settings import Settings
from clustex.entities.specifications import Specifications, Values
from clustex.entities.vocabulary import Vocabulary
from clustex.entities.words import (
    CONNECTIVES,
    EDITIONS,
    REMARKS,
    Words,
    is_code,
    is_long_code,
    is_plain,
    numbers,
)

# A word's role in a name: "Samsung Galaxy" LINE, "A3" MODEL, "2017" VERSION, "Plus" EDITION,
# "Duos" SUFFIX, "A320F" PART. A name with no digit has only a LINE and WORDs.
LINE, MODEL, VERSION, EDITION, SUFFIX, PART, WORD = range(7)


@dataclass
class Name:
    words: Words
    pages: list[int]
    model: str  # empty if no word has a digit
    needs: dict[str, tuple[int, float]]  # a word's role, and the chance that its absence matters
    mentions: dict[str, float] = field(default_factory=dict)  # share of the pages that have a word
    codes: dict[str, float] = field(default_factory=dict)  # likewise, for identifying codes
    facts: dict[str, set[Values]] = field(default_factory=dict)
    sites: set[str] = field(default_factory=set)

    @cached_property
    def numbers(self) -> set[Words]:
        """The digits of the longer codes, which other spellings of them share."""
        return {tuple(numbers(word)) for word in self.words if len(word) > 3 and is_code(word)}


def _shares(found: list[str], name: Name) -> dict[str, float]:
    if len(name.pages) == 1:
        return dict.fromkeys(found, 1)
    return {word: count / len(name.pages) for word, count in Counter(found).items()}


def _could_follow_series(word: str) -> bool:
    return len(word) > 3 and not is_plain(word) and not re.fullmatch(r"20[0-3]\d", word)


def _possible_series(words: Words) -> list[Words]:
    return [
        words[at - 1 : at + 1]
        for at, word in enumerate(words)
        if at
        and len(word) < 3
        and not is_plain(word)
        and any(map(_could_follow_series, words[at + 1 : at + 2]))
    ]


class Names:
    """The distinct names in a vocabulary's titles. A bare brand is no name."""

    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        self._vocabulary = vocabulary
        self.support = vocabulary.support(vocabulary.names)
        self._pair_support = vocabulary.support(map(pairwise, vocabulary.names))
        # In a small set even a real suffix is seen only once or twice.
        self._sightings = min(settings.sightings, 0.5 + log10(max(12, len(vocabulary.names))))
        # "Core i7" and "Serie 4" look like models, but a longer code nearly always follows.
        followed = vocabulary.support(map(_possible_series, vocabulary.names))
        self._series = {p for p, n in followed.items() if n > max(1, 0.85 * self._pair_support[p])}
        pages = defaultdict(list)
        for page, words in enumerate(vocabulary.names):
            bare = len(words) == 1 and is_plain(words[0]) and words[0] in vocabulary.stems
            if words and (not bare or words == vocabulary.titles[page]):
                pages[words].append(page)
        self.all = [self._name(words, pages[words]) for words in sorted(pages)]
        self._together: dict[str, Counter[str]] = defaultdict(Counter)
        for name in self.all:
            for word in name.words:
                counts = self._together[word]
                for other in name.words:
                    counts[other] += len(name.pages)

    def implied(self, word: str, by: str) -> float:
        """The share of the names with `by` that also have `word`."""
        return self._together[by][word] / self._together[by][by]

    def describe(self, specifications: Specifications, sites: Sequence[str]) -> None:
        """Add to each name what else its pages say."""
        titles, measures = self._vocabulary.titles, self._vocabulary.measures
        models = {name.model for name in self.all}
        long_codes = set(filter(is_long_code, self._vocabulary.uses)) - measures
        long_codes = {word for word in long_codes if len(word) > 4 or word in models}
        for name in self.all:
            mentions: list[str] = []
            codes: list[str] = []
            for page in name.pages:
                stated = specifications.codes[page]
                mentions += stated.union(titles[page])
                titled = (word.lstrip("0") for word in long_codes.intersection(titles[page]))
                codes += {code for code in stated if len(code) > 3}.union(titled)
                name.sites.add(sites[page])
                for slot, values in specifications.facts[page].items():
                    name.facts.setdefault(slot, set()).add(values)
            name.mentions, name.codes = _shares(mentions, name), _shares(codes, name)

    def _name(self, words: Words, pages: list[int]) -> Name:
        numbered = [at for at, word in enumerate(words) if not is_plain(word)]
        if not numbered:
            return Name(words, pages, "", self._plain_needs(words))
        model = numbered[0]
        for at in numbered[1:]:
            series = words[model - 1 : model + 1] in self._series and _could_follow_series(
                words[at]
            )
            if series or self._outranks(words[at], words[model], words[at - 1]):
                model = at
        needs = {}
        stems, remark = self._vocabulary.stems, False
        for at, word in enumerate(words):
            before = words[at - 1]
            if at == model:
                need = MODEL, 0.95
            elif is_long_code(word):
                need = PART if at > model else LINE, 0.25 * self._belief(self.support[word])
            elif at < model:
                # "Redmi Note 5" needs "Note"; "Nikon Coolpix L30" can do without "Coolpix".
                telling = len(words[model]) < 3 or not is_plain(word)
                need = LINE, self._belief(self.support[word]) * telling
            elif remark := remark or word in REMARKS:
                need = SUFFIX, 0
            elif before == "mark":
                need = EDITION, 0.9
            elif not is_plain(word):
                need = VERSION, self._belief(self._pair_support[before, word])
            elif word in EDITIONS:
                need = EDITION, self._belief(self.support[word] + 2) * self.early(word)
            elif word in stems and any(map(is_long_code, words[at + 1 : at + 2])):
                need = SUFFIX, 0  # the first half of a part number
            else:
                wordy = 0.5 if sum(map(is_plain, words[model:])) > 1 else 1
                need = SUFFIX, self._belief(self.support[word]) * self.early(word) * wordy
            needs[word] = need
        return Name(words, pages, words[model], needs)

    def _plain_needs(self, words: Words) -> dict[str, tuple[int, float]]:
        needs = {}
        line, remark = True, False
        for at, word in enumerate(words):
            belief = max(0.8, self._belief(self.support[word]))
            remark = remark or (at > 0 and word in CONNECTIVES)
            remark = remark or (1 < at == len(words) - 1 and word in REMARKS)
            if line := line and word in self._vocabulary.stems and at < len(words) - 1:
                needs[word] = LINE, belief
            else:
                needs[word] = WORD, 0 if remark else belief * (self.early(word) if at else 1)
        return needs

    def _outranks(self, later: str, first: str, before_later: str) -> bool:
        """Whether a name's first code is a shop's stock number, and a later one the model."""
        support = self.support
        if first.isdigit() and len(first) < 5:
            mixed = is_long_code(later) and not later.isdigit()
            return len(first) > 2 and mixed and support[later] > 1
        if len(first) < 5 or not is_long_code(first):
            return False
        if later.isdigit() and not first.isdigit():
            return support[first] <= 1 < support[later] and before_later in self._vocabulary.stems
        tail = before_later == first and len(later) < 4 and support[first] > 1
        return first.isdigit() or (support[later] > support[first] and not tail)

    def _belief(self, support: float) -> float:
        """How far to believe that something seen this often is no accident."""
        return support**2 / (support**2 + self._sightings**2)

    def early(self, word: str) -> float:
        """Near 1 only for a word that hardly ever follows the name."""
        return (1 - self._vocabulary.late[word]) ** 4
