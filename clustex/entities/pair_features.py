"""Evidence for the pair judgement: do these two offers, or groups of them, read as one product?"""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import Indel, Prefix
from rapidfuzz.process import cpdist

from clustex.entities.arrays import Array, at, batches, best, matrix, products
from clustex.entities.judgements import Features
from clustex.entities.profiles import Profiles


def pair_features(groups: Profiles, a: Array, b: Array, cosine: Array) -> Iterator[Features]:
    """The features of the pairs, a batch at a time."""
    owners, others = np.concatenate([a, b]), np.concatenate([b, a])
    closest = best(groups.size, owners, np.tile(cosine, 2))
    vague, torn = _vagueness(groups, owners, others, np.tile(cosine, 2) / (closest[owners] + 1e-6))
    texts = np.array(groups.offers.vocabulary, object)
    for part in batches(len(a)):
        x, y = a[part], b[part]
        yield {
            **_compare(groups, x, y, texts),
            "cosine": cosine[part],
            **both_ways("vague", vague[x], vague[y]),
            **both_ways("torn", torn[x], torn[y]),
        }


def both_ways(name: str, one: Array, other: Array) -> Features:
    """A feature of each side, in a form that does not depend on the pair's order."""
    return {f"least {name}": np.minimum(one, other), f"most {name}": np.maximum(one, other)}


def _vagueness(groups: Profiles, owners: Array, others: Array, near: Array) -> tuple[Array, Array]:
    """Whether the titles nearest to each have names that it lacks, and whether those differ."""
    say = near**3 / (np.bincount(owners, near**3)[owners] + 0.3)
    name = groups.name[others]
    lacked = say * groups.naming_power[others] * (at(groups.shares, owners, name) < 0.3)
    names = matrix(lacked, owners, name, groups.shares.shape)
    total = names.sum(axis=1)
    variety = np.sqrt(np.maximum(total**2 - names.power(2).sum(axis=1), 0))
    return total - groups.naming_power, variety * (1 - groups.naming_power)


class _Side:
    """One group's words, as the other group has them. Arrays are words by pairs."""

    def __init__(self, groups: Profiles, ours: Array, theirs: Array) -> None:
        o = groups.offers
        self.word, self.weight = groups.word[:, ours], groups.weight[:, ours]
        self.slot, self.position = groups.slot[:, ours], groups.position[:, ours]
        self.place, self.naming = groups.place[:, ours], groups.naming[:, ours]
        self.codelike, self.telling = groups.codelike[:, ours], groups.telling[:, ours]
        self.rarity = groups.rarity[self.word]
        self.numbered = o.digits[self.word] > 0
        self.measure = o.measure[self.word]
        self.found = at(groups.shares, theirs, self.word)
        # A word is missing if they do not write it so, and absent if they have no form of it.
        self.missing = np.maximum(1 - 2 * self.found, 0) * (self.word > 0)
        rows, pairs = np.nonzero(self.missing)
        word, group = self.word[rows, pairs], theirs[pairs]
        self.inside, self.core, tabled = np.zeros((3, *self.word.shape), np.float32)
        self.inside[rows, pairs] = at(groups.parts, group, word)
        self.core[rows, pairs] = at(groups.shares, group, o.core[word]) * o.core_likeness[word]
        tabled[rows, pairs] = at(groups.mentions, group, word)
        self.absent = self.missing * (
            1 - np.max([self.inside, self.core, tabled], axis=0).clip(max=1)
        )
        self.in_part = np.maximum(self.inside, self.core)
        self.name_in_part = (self.naming * self.in_part).max(axis=0)
        self.absent_weight = self.absent * self.weight
        # A word just after the shared model may be its edition; later ones are often remarks.
        model = self.naming + self.codelike + 0.3 * self.numbered * ~self.measure * self.weight
        self.beyond = self.place - _of_top(self.place, model * (1 - self.absent))
        self._offers = o
        self._follows = at(groups.shares, theirs, groups.before[:, ours]) > 0.5

    def features(self) -> Features:
        mass = self.weight**2 * self.rarity
        total = mass.sum(axis=0) + 1e-6
        weight, name, beyond = self.absent_weight, self.absent * self.naming, self.beyond
        return {
            "absent just after the name": (weight * ((beyond > 0) & (beyond < 1.6))).max(axis=0),
            "absent best name": _of_top(self.absent, self.naming),
            "absent name": name.max(axis=0),
            "absent name beyond the shared": name.max(axis=0)
            - ((1 - self.absent) * self.naming).max(axis=0),
            "absent code": (self.absent * self.codelike).max(axis=0),
            "absent telling word": (self.telling * weight * ~self.numbered).max(axis=0),
            "absent telling word beside the name": (
                self.telling * self.absent * ~self.measure * (np.abs(beyond - 1) < 1.1)
            ).max(axis=0),
            "absent number": (weight * self.numbered).max(axis=0),
            "absent word": (weight * ~self.numbered).max(axis=0),
            "absent rare word": (weight**2 * self.rarity * ~self.numbered).max(axis=0),
            "absent mass": (self.absent * mass).sum(axis=0) / total,
            "absent in all": -np.log1p(-0.99 * weight).sum(axis=0),
            "missing word": (self.missing * self.weight).max(axis=0),
        } | self._plain_signs()

    def _plain_signs(self) -> Features:
        """What `evident` reads, and the models do not."""
        o, place, code = self._offers, self.place, self.codelike.max(axis=0)
        # Without a code, the first few words are the name.
        beside = np.where(code > 0.2, np.abs(self.beyond - 0.8) < 0.8, np.abs(place - 2) < 1.5)
        edition = self.telling * beside * (o.letters[self.word] > 1) * ~self.numbered
        # Far from a model code, a pack or a mark is that of an accessory.
        count = (self.slot == o.pack_slot) | (self.position == o.mark_slot)
        count &= (code < 0.2) | (self.beyond < 2.5)
        count |= (code < 0.2) & (self.slot == o.last_slot) & self._follows & beside  # Toy Story 2
        # A new word straight after a shared one, as in "Dune Messiah", or "Children of" before it.
        sequel = self._follows & (self.telling == 0) & (place < 3.5)
        sequel |= (self.word == o.of) & (place == 1)
        present = np.maximum(2 * self.found, self.in_part).clip(max=1)
        return {
            "absent edition": (self.absent * edition).max(axis=0),
            "absent count": (self.absent * count).max(axis=0),
            "absent sequel": (self.absent_weight * sequel).max(axis=0),
            "any code": code,
            "lead code": _of_top(present * self.codelike, self.codelike * (0.2 + self.weight)),
        }


def _of_top(values: Array, by: Array) -> Array:
    """For each pair, the value of the word that is greatest by another."""
    return np.take_along_axis(values, by.argmax(axis=0)[None], 0)[0]


def _rivalry(ours: Array, theirs: Array, our_slots: Array, their_slots: Array) -> Array:
    """For each of our words that they lack, its weight with that of theirs in the same slot."""
    rival = np.zeros_like(ours)
    for slots, weight in zip(their_slots, theirs, strict=True):
        np.maximum(rival, (our_slots == slots) * weight, out=rival)
    return np.sqrt(rival * ours)


def _compare(groups: Profiles, a: Array, b: Array, texts: Array) -> Features:
    o = groups.offers
    left, right = _Side(groups, a, b), _Side(groups, b, a)
    features: Features = {}
    for (name, one), other in zip(left.features().items(), right.features().values(), strict=True):
        features |= both_ways(name, one, other)

    codes = [
        _of_top(side.word * (gap > 0), gap)
        for side in (left, right)
        for gap in [side.missing * side.naming * side.numbered]
    ]
    both = np.flatnonzero((codes[0] > 0) & (codes[1] > 0))
    for name, metric in [("likeness", Indel), ("prefix", Prefix)]:
        values = features[f"other codes' {name}"] = np.full(len(a), -1, np.float32)
        values[both] = cpdist(
            *(texts[code[both]] for code in codes), scorer=metric.normalized_similarity
        )

    # A series may be spelt out in one title and be a letter in another: ILCE-3000K, A3000.
    number, prefix = o.long_number[codes], o.prefix[codes]
    respelt = (prefix[0] != prefix[1]) & (prefix.min(axis=0) < 2)
    features["same digits"] = (number[0] == number[1]) & (number[0] > 0) & respelt

    shared = np.minimum(left.weight, at(groups.weights, b, left.word))
    in_slot = _rivalry(left.absent_weight, right.absent_weight, left.slot, right.slot)
    in_place = _rivalry(left.absent_weight, right.absent_weight, left.position, right.position)
    as_codes = _rivalry(
        left.absent * left.codelike,
        right.absent * right.codelike,
        o.pattern[left.word],
        o.pattern[right.word],
    )
    bar_codes = groups.bar_codes[a], groups.bar_codes[b]
    coded = np.minimum(*(side.sum(axis=1) for side in bar_codes))
    slots, facts = (table[a].minimum(table[b]) for table in (groups.fact_slots, groups.facts))
    comparable, agreed = slots.sum(axis=1), facts.sum(axis=1)
    priced = (groups.price[a] > 0) & (groups.price[b] > 0)
    return features | {
        "plain cosine": products(groups.plain, groups.plain, a, b),
        "shared name": np.maximum(
            np.minimum(left.naming, at(groups.namings, b, left.word)).max(axis=0),
            np.minimum(left.name_in_part, right.name_in_part),
        ),
        "shared name inside another": np.maximum(
            *((side.naming * side.inside).max(axis=0) for side in (left, right))
        ),
        "shared code": (left.codelike * np.minimum(left.found, shared * 2)).max(axis=0),
        "shared number": (shared * left.rarity * left.numbered).max(axis=0),
        "shared word": (shared * left.rarity * ~left.numbered).max(axis=0),
        "rival codes": as_codes.max(axis=0),
        "rival numbers": (in_slot * ~left.measure).max(axis=0),
        "rival measures": (in_slot * left.measure).max(axis=0),
        "rival numbers in all": in_slot.sum(axis=0),
        "rival numbers in place": (in_place * left.numbered).max(axis=0),
        "rival words in place": (in_place * ~left.numbered).max(axis=0),
        "rival facts": np.maximum(comparable - agreed, 0) / (comparable + 0.5),
        "other version": (slots @ o.coded_slots > 0.5) & (facts @ o.coded_facts == 0),
        "bar code": bar_codes[0].minimum(bar_codes[1]).sum(axis=1) - 0.2 * coded,
        # Like prices are no evidence, as rivals have them too.
        "price gap": (np.abs(groups.price[a] - groups.price[b]) * priced).clip(0.4, 1.5),
    }
