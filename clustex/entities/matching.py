"""How alike two names are: the chance that none of their differences matters."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from heapq import nlargest
from itertools import combinations, pairwise, product
from math import fsum

from clustex.entities.names import EDITION, LINE, MODEL, PART, SUFFIX, VERSION, WORD, Name, Names
from clustex.entities.specifications import agree
from clustex.entities.words import EDITIONS, Words, is_code, is_plain, numbers, shape

_LARGEST_BLOCK = 30  # a word in more names than this says too little to compare them all
_USUAL = 5
_RIVALRY = 0.9
_UNLIKE = 0.1


class Matcher:
    """Compares names. `steady` says how often pages of one name agree on each fact."""

    def __init__(self, names: Names, sites: Sequence[str], steady: dict[str, float]) -> None:
        self._names = names
        self._steady = {slot: share for slot, share in steady.items() if share > 0.7}
        self._models_of: dict[str, set[str | Words]] = defaultdict(set)
        for name in names.all:
            for code in name.codes:
                self._models_of[code].add(name.model or name.words)
        # A catalogue lists a product once and a marketplace many times.
        listed = Counter(site for name in names.all for site in name.sites)
        self._lists_once = {
            site: (listed[site] / pages) ** 4 * pages / (pages + 1) if site else 0
            for site, pages in Counter(sites).items()
        }

    def candidates(self) -> list[tuple[int, int]]:
        """The pairs of names that share something rare."""
        names = self._names.all
        blocks: dict[str | Words, list[int]] = defaultdict(list)
        for place, name in enumerate(names):
            for key in _keys(name):
                blocks[key].append(place)
        pairs: set[tuple[int, int]] = set()
        for key, block in blocks.items():
            if len(block) <= _LARGEST_BLOCK:
                pairs.update(combinations(block, 2))
            elif len(owners := [p for p in block if names[p].model == key]) > 1:
                # A popular model has many spellings: compare each with the commonest.
                usual = nlargest(_USUAL, owners, key=lambda place: len(names[place].pages))
                pairs.update((min(a, b), max(a, b)) for a in owners for b in usual if a != b)
        return sorted(pairs)

    def shared_code(self, a: Name, b: Name) -> tuple[float, str]:
        """How far a bar code, or one's model on the other's pages, proves a match; and the code."""
        best, support = (0.0, ""), self._names.support
        for code in a.codes.keys() & b.codes.keys():
            named = (code in a.needs) + (code in b.needs)
            if named == 1 or (not named and code.isdigit() and len(code) > 6):
                # One stray page must not tie two models that several pages name.
                known = min(support[a.model], support[b.model]) > 1.5
                usual = (min if known or named else max)(a.codes[code], b.codes[code])
                best = max(best, (0.9 * usual * min(1, 2 / len(self._models_of[code])), code))
        return best if best[0] > 0.4 else (0, "")

    def likeness(self, a: Name, b: Name) -> float:
        """From 0 to 1."""
        if _plainly_different(a, b):
            return 0
        shared = [word for word in a.words if word in b.needs]
        variants = _variants(a, b, bool(shared))
        link, code = self.shared_code(a, b)
        if len(code) > 10 and code.isdigit() and not (a.model and b.model):
            return link  # a bar code outweighs words, though not a model
        alike = shared + [word for word, likeness in variants.items() if likeness > 0.5]
        if not (alike or link):
            return 0
        strength = max([0, *map(_strength, alike)])
        proof = max(strength, link)
        absent_a, absent_b = _absent(a, b, variants), _absent(b, a, variants)
        likeness = self._harmless(a, b, absent_a, shared, strength, link)
        if likeness > _UNLIKE:
            likeness *= self._harmless(b, a, absent_b, shared, strength, link)
        if likeness > _UNLIKE:
            for kind in sorted(self._rivals(a, b, absent_a, absent_b)):
                likeness *= 1 - _RIVALRY * (1 - proof if kind == "word" else 1 - link / 2)
        if likeness <= _UNLIKE:
            return 0
        return likeness * self._vetoes(a, b, doubt=min(1, 5 * (1 - likeness)))

    def _harmless(
        self,
        ours: Name,
        theirs: Name,
        absent: dict[str, float],
        shared: list[str],
        strength: float,
        link: float,
    ) -> float:
        """The chance that no word of ours which their pages lack is needed."""
        harmless, suffix, proof = 1.0, 0.0, max(strength, link)
        for word, absence in absent.items():
            role, need = ours.needs[word]
            if role == MODEL:
                named_too = ours.mentions.get(theirs.model, 0) > 0.5
                need *= (1 - (link if is_code(word) and len(word) > 2 else proof)) * (
                    0.3 if named_too else 1
                )
            elif role == LINE:
                implied = max([self._names.implied(word, by) for by in shared], default=0)
                need *= (1 - proof) * (1 - implied)
            elif role != EDITION:  # shops mix up the bar codes of short models' variants
                need *= 1 - (proof if role in (PART, WORD) or len(ours.model) > 3 else strength)
            if role == SUFFIX:  # a phrase is one difference, however long
                suffix = max(suffix, need * absence)
            else:
                harmless *= 1 - need * absence
        return harmless * (1 - suffix)

    def _rivals(
        self, a: Name, b: Name, absent_a: dict[str, float], absent_b: dict[str, float]
    ) -> set[str]:
        """The kinds of word of which each name has its own: two brands, two part numbers."""
        names = self._names
        kinds = set()
        for x, y in product(absent_a, absent_b):
            roles = {a.needs[x][0], b.needs[y][0]}
            if min(absent_a[x], absent_b[y]) <= 0.5:
                continue
            if roles == {PART}:
                kinds.add("part")
            elif roles <= {VERSION, PART}:
                if shape(x) == shape(y):
                    kinds.add(shape(x))
            elif roles <= {LINE, WORD} and is_plain(x + y) and not names.implied(x, y):
                if roles != {LINE}:
                    telling = min(names.early(x), names.early(y)) > 0.3
                elif is_code(a.model) and (x, y) != (a.words[0], b.words[0]):
                    # Between a brand and a code, a word seen once is more likely sales talk.
                    telling = min(names.support[x], names.support[y]) > 1
                else:
                    telling = True
                if telling:
                    kinds.add("word")
        return kinds

    def _vetoes(self, a: Name, b: Name, doubt: float) -> float:
        """What is left of a doubtful match if a catalogue lists both, or their facts disagree."""
        both = fsum(self._lists_once[site] for site in a.sites & b.sites)
        left = 1 - 0.5 * doubt * both / min(len(a.sites), len(b.sites))
        for slot in sorted(a.facts.keys() & b.facts.keys() & self._steady.keys()):
            if not any(agree(x, y) for x in a.facts[slot] for y in b.facts[slot]):
                left *= 1 - 0.6 * doubt * self._steady[slot]
        return left


def _strength(word: str) -> float:
    """How far sharing a code proves a match: not at all for "s8", nearly wholly for "u2414h"."""
    if word.isalpha():
        return 0
    return min(0.95, (len(word) - 2.5) / 3) * (0.5 if word.isdigit() else 1)


def _keys(name: Name) -> set[str | Words]:
    """What a name would share with another spelling of it."""
    words = name.words
    numbered = [(words[0], *digits) for digits in [(name.model,), *name.numbers]]
    if len(name.model) < 4:
        return {*words, *pairwise(words), words[:3], *name.codes, *numbered}
    coded = [word for word in words if not is_plain(word)]
    return {
        *coded,
        *name.codes,
        *(pair for pair in pairwise(words) if name.model in pair),
        *(end for word in coded if len(word) > 5 for end in (word[:5], word[-5:])),
        *numbered,
    }


def _plainly_different(a: Name, b: Name) -> bool:
    """Whether the models have other numbers, and nothing on the pages ties one to the other."""
    tied = a.model in b.mentions or b.model in a.mentions or not a.codes.keys().isdisjoint(b.codes)
    return not tied and bool(a.model and b.model) and a.numbers.isdisjoint(b.numbers)


def _absent(ours: Name, theirs: Name, variants: dict[str, float]) -> dict[str, float]:
    """Our words that their pages lack, each with the share of pages that do."""
    present = theirs.mentions
    return {
        word: 1 - max(present.get(word, 0), variants.get(word, 0))
        for word in ours.words
        if word not in theirs.needs
    }


def _variants(a: Name, b: Name, related: bool) -> dict[str, float]:
    """The words of either name that the other spells a little differently, and how nearly."""
    found = {}
    theirs = [word for word in b.words if word not in a.needs]
    for word in a.words:
        if word not in b.needs:
            for other in theirs:
                short, long = (word, other) if len(word) <= len(other) else (other, word)
                if likeness := _spelling(short, long, related):
                    found[word] = found[other] = likeness
    for one, another in ((a, b), (b, a)):  # "SX600 HS" and "SX600HSR"
        if one.model in found and one.model != one.words[-1]:
            following = one.words[one.words.index(one.model) + 1]
            if another.model.startswith(one.model + following):
                found |= dict.fromkeys([one.model, following, another.model], 0.9)
    return found


def _spelling(short: str, long: str, related: bool) -> float:
    """How likely two spellings are one word.

    >>> [_spelling(*pair, True) for pair in [("d40", "d40x"), ("wx300", "dscwx300")]]
    [0, 0.99]
    """
    if len(short) < 4:
        return 0
    if short.isalpha():
        return 0.9 if long.isalpha() and long.startswith(short) else 0
    digits = numbers(short)
    if digits != numbers(long):
        return 0
    if long.endswith(short) and not short.isdigit():
        return 0.99
    bare = len(digits) == 1 and len(digits[0]) > 2 and short[0].isdigit() != long[0].isdigit()
    if related and bare and max(short, long)[-1].isdigit():  # A3000 and 3000K
        return 0.85
    if short in long:  # the longer the code, the likelier that more letters are only a colour
        return 0 if long.endswith(EDITIONS) else {4: 0, 5: 0.6, 6: 0.8}.get(len(short), 0.9)
    return 0.95 if len(short) > 10 and short[:10] == long[:10] else 0
