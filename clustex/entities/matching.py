"""How alike two names are: the chance that none of their differences matters."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise, product
from math import fsum

from clustex.entities.names import LINE, MODEL, PART, SUFFIX, VERSION, WORD, Name, Names
from clustex.entities.specifications import agree
from clustex.entities.words import Words, is_code, is_long_code, is_plain, numbers, shape

_LARGEST_BLOCK = 30  # a word in more names than this says too little to compare them all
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
            site: ((listed[site] + 1) / (pages + 2)) ** 4 if site else 0
            for site, pages in Counter(sites).items()
        }

    def candidates(self) -> list[tuple[int, int]]:
        """The pairs of names that share something rare."""
        blocks = defaultdict(list)
        for place, name in enumerate(self._names.all):
            digits = (tuple(numbers(w)) for w in name.words if len(w) > 3 and not w.isalpha())
            for key in {*name.words, *pairwise(name.words), *name.codes, *digits, name.words[:3]}:
                blocks[key].append(place)
        small = (block for block in blocks.values() if len(block) <= _LARGEST_BLOCK)
        return sorted({pair for block in small for pair in combinations(block, 2)})

    def shared_code(self, a: Name, b: Name) -> tuple[float, str]:
        """How far a bar code, or one's model on the other's pages, proves a match; and the code."""
        best = 0.0, ""
        for code in a.codes & b.codes:
            named = (code in a.needs) + (code in b.needs)
            if named == 1 or (not named and code.isdigit() and len(code) > 6):
                usual = max(a.mentions.get(code, 1), b.mentions.get(code, 1))
                best = max(best, (0.9 * usual * min(1, 2 / len(self._models_of[code])), code))
        return best if best[0] > 0.4 else (0, "")

    def likeness(self, a: Name, b: Name) -> float:
        """From 0 to 1."""
        shared = [word for word in a.words if word in b.needs]
        variants = _variants(a, b, bool(shared))
        link = self.shared_code(a, b)[0]
        alike = shared + [word for word, likeness in variants.items() if likeness > 0.5]
        if not (alike or link):
            return 0
        proof = max(0, link, *map(_strength, alike))
        absent_a, absent_b = _absent(a, b, variants), _absent(b, a, variants)
        likeness = self._harmless(a, b, absent_a, shared, proof, link)
        if likeness > _UNLIKE:
            likeness *= self._harmless(b, a, absent_b, shared, proof, link)
        if likeness > _UNLIKE:
            for kind in sorted(self._rivals(a, b, absent_a, absent_b)):
                likeness *= 1 - _RIVALRY * (1 - proof if kind == WORD else 1 - link / 2)
        if likeness <= _UNLIKE:
            return 0
        return likeness * self._vetoes(a, b, doubt=min(1, 5 * (1 - likeness)))

    def _harmless(
        self,
        ours: Name,
        theirs: Name,
        absent: dict[str, float],
        shared: list[str],
        proof: float,
        link: float,
    ) -> float:
        """The chance that no word of ours which their pages lack is needed."""
        harmless, suffix = 1.0, 0.0
        for word, absence in absent.items():
            role, need = ours.needs[word]
            if role == MODEL:
                named_too = ours.mentions.get(theirs.model, 0) > 0.5
                need *= (1 - link) * (0.3 if named_too else 1)
            elif role == LINE:
                implied = max([self._names.implied(word, by) for by in shared], default=0)
                need *= (1 - proof) * (1 - implied)
            elif role in (PART, WORD) or is_long_code(ours.model):
                need *= 1 - proof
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
            if roles <= {VERSION, PART}:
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
                    kinds.add(WORD)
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
        return {4: 0.4, 5: 0.75}.get(len(short), 0.95)
    return 0.95 if len(short) > 10 and short[:10] == long[:10] else 0
