"""Each distinct name, with how much each of its words is needed to tell the product."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import log10

from clustex.entities.settings import Settings
from clustex.entities.specifications import Specifications, Values
from clustex.entities.vocabulary import Vocabulary
from clustex.entities.words import Words, is_long_code, is_plain

# A word's role in a name: "Samsung Galaxy" LINE, "A3" MODEL, "2017" VERSION, "Plus" SUFFIX,
# "A320F" PART. A name with no digit has only a LINE and WORDs.
LINE, MODEL, VERSION, SUFFIX, PART, WORD = "line", "model", "version", "suffix", "part", "word"

# A few pages cannot teach which words name an edition or start a remark, so some are given.
_EDITIONS = {"lite", "max", "mini", "plus", "pro", "ultra"}
_CONNECTIVES = {"by", "for", "from", "in", "with"}
_REMARKS = _CONNECTIVES | {
    "black", "blue", "gold", "gray", "green", "grey", "pink", "red", "silver", "white",
    "body", "bundle", "kit", "new", "refurbished", "used",
}  # fmt: skip


@dataclass
class Name:
    words: Words
    pages: list[int]
    model: str  # empty if no word has a digit
    needs: dict[str, tuple[str, float]]  # a word's role, and the chance that its absence matters
    mentions: dict[str, float] = field(default_factory=dict)  # share of the pages that have a word
    codes: set[str] = field(default_factory=set)
    facts: dict[str, set[Values]] = field(default_factory=dict)
    sites: set[str] = field(default_factory=set)


class Names:
    """The distinct names in a vocabulary's titles. A bare brand is no name."""

    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        self._vocabulary = vocabulary
        self.support = vocabulary.support(vocabulary.names)
        self._pair_support = vocabulary.support(map(pairwise, vocabulary.names))
        # In a small set even a real suffix is seen only once or twice.
        self._sightings = min(settings.sightings, 0.5 + log10(max(12, len(vocabulary.names))))
        pages = defaultdict(list)
        for page, words in enumerate(vocabulary.names):
            if len(words) > 1 or (
                words and not (is_plain(words[0]) and words[0] in vocabulary.stems)
            ):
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
        long_codes = {w for w in self._vocabulary.uses if len(w) > 4 and is_long_code(w)} - measures
        for name in self.all:
            mentions: Counter[str] = Counter()
            for page in name.pages:
                mentions.update(specifications.codes[page].union(titles[page]))
                name.codes.update(code for code in specifications.codes[page] if len(code) > 4)
                name.codes.update(w.lstrip("0") for w in long_codes.intersection(titles[page]))
                name.sites.add(sites[page])
                for slot, values in specifications.facts[page].items():
                    name.facts.setdefault(slot, set()).add(values)
            name.mentions = {word: count / len(name.pages) for word, count in mentions.items()}

    def _name(self, words: Words, pages: list[int]) -> Name:
        numbered = [at for at, word in enumerate(words) if not is_plain(word)]
        if not numbered:
            return Name(words, pages, "", self._plain_needs(words))
        model = numbered[0]
        for at in numbered[1:]:
            if self._outranks(words[at], words[model], words[at - 1]):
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
            elif remark := remark or word in _REMARKS:
                need = SUFFIX, 0
            elif not is_plain(word):
                counted = before == "mark"
                need = VERSION, 0.9 if counted else self._belief(self._pair_support[before, word])
            elif word in _EDITIONS:
                need = SUFFIX, self._belief(self.support[word] + 2) * self.early(word)
            elif word in stems and any(map(is_long_code, words[at + 1 : at + 2])):
                need = SUFFIX, 0  # the first half of a part number
            else:
                wordy = 0.5 if sum(map(is_plain, words[model:])) > 2 else 1
                need = SUFFIX, self._belief(self.support[word]) * self.early(word) * wordy
            needs[word] = need
        return Name(words, pages, words[model], needs)

    def _plain_needs(self, words: Words) -> dict[str, tuple[str, float]]:
        needs = {}
        line, remark = True, False
        for at, word in enumerate(words):
            belief = max(0.7, self._belief(self.support[word]))
            remark = remark or (at > 0 and word in _CONNECTIVES)
            remark = remark or (1 < at == len(words) - 1 and word in _REMARKS)
            if line := line and word in self._vocabulary.stems and at < len(words) - 1:
                needs[word] = LINE, belief
            else:
                needs[word] = WORD, 0 if remark else belief * self.early(word)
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
