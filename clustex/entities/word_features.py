"""Evidence for the word judgements: would other offers of the product, and only those, have it?"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from clustex.entities.arrays import (
    Array,
    at,
    batches,
    best,
    best_other,
    matrix,
    products,
    ranks,
    unit_rows,
)
from clustex.entities.blocking import distinct_pairs, nearest, rarity
from clustex.entities.judgements import UNKNOWN_WORD, Features, Lexicon, chance
from clustex.entities.offers import Offers
from clustex.fitted import Trees

_NEIGHBOURS = 6


class WordWeights(NamedTuple):
    """A value for each word of each title."""

    repeated: Array  # the chance that another offer of the product has it
    naming: Array  # the chance that only offers of this product have it, and all of them
    codelike: Array  # how much it looks like a model code
    telling: Array  # how well it told like products apart in the fitted sets, as "Pro" does


class WordEvidence:
    """What the whole set of offers shows about each word of each title."""

    def __init__(self, offers: Offers) -> None:
        self.offers = o = offers
        self.uses, self.rarity = o.words.sum(axis=0), rarity(o.words)
        # A long code with a few more letters is attested by the code without them.
        length = o.digits + o.letters
        self._mostly_core = (
            o.core_likeness * (length[o.core] > np.maximum(4, length / 2)) * ~o.measure
        )
        slot_words = matrix(1, o.slot, o.word, (o.slot.max(initial=0) + 1, o.shape[1]))
        # A measure such as 1080p fills a slot that is used often and has few values.
        variety = ((np.diff(slot_words.indptr) + 1) / (slot_words.sum(axis=1) + 3))[o.slot]
        self._columns: Features = {}
        self._add({"values in its slot": variety})
        self._add(self._spread())
        self._add(self._survival())
        self.codelike = self._codelike(variety).astype(np.float32)
        self._add(self._among_codes())
        self._add(self._with_lead_code(variety))

    def _add(self, features: Features) -> None:
        self._columns |= {name: values.astype(np.float32) for name, values in features.items()}

    def _usual(self, values: Array) -> Array:
        """The mean over all the uses of each entry's word."""
        word = self.offers.word
        return np.bincount(word, values)[word] / self.uses[word]

    def _earlier(self, values: Array) -> Array:
        """The sum over the title's earlier words."""
        sums = np.cumsum(values, dtype=float) - values
        return sums - sums[self.offers.first[self.offers.offer]]

    def _spread(self) -> Features:
        """Where a word is used: in which sites and places, and beside which words."""
        o, uses = self.offers, self.uses[self.offers.word]
        site = o.site[o.offer]
        by_site = matrix(1, site, o.word, (o.site.max() + 1, o.shape[1]))
        travels = by_site.sign().sum(axis=0) > 1 if o.site.any() else self.uses > 1
        travelling = (np.bincount(o.pattern, travels) + 0.5) / (np.bincount(o.pattern) + 1)
        bigrams = matrix(1, o.before, o.word, (o.shape[1], o.shape[1]))
        in_site = at(by_site, site, o.word) / (np.bincount(o.site)[site] + 3)
        return {
            "uses": uses,
            "rarity": self.rarity[o.word],
            "usual place": self._usual(o.place),
            "breaks before": self._earlier(o.before == 0) + (o.before == 0),
            "share of its site": np.where(site > 0, in_site, -1),
            "its pattern travels": travelling[o.pattern[o.word]],
            "variety after it": np.diff(bigrams.indptr)[o.word] / (uses + 1),
            "bound to the previous": at(bigrams, o.before, o.word) / (uses + 1),
            "holds a code": self._mostly_core[o.word],
            "in its table": at(o.mentions, o.offer, o.word),
        }

    def _survival(self) -> Features:
        """How often the nearest titles repeat a word, and words of its kind."""
        o = self.offers
        vectors = unit_rows(o.words.multiply(self.rarity))
        a, b = distinct_pairs(o.size, nearest(vectors, _NEIGHBOURS))
        cosine = np.tile(products(vectors, vectors, a, b), 2)
        a, b = np.concatenate([a, b]), np.concatenate([b, a])
        # A copy of a title, or a neighbour in the same shop's wording, says little.
        one_site = (o.site[a] == o.site[b]) & (o.site[a] > 0)
        say = cosine**2 * np.where(one_site | (cosine > 0.99), 0.1, 1)
        kept = ranks(a, say) < _NEIGHBOURS
        neighbours = matrix(say[kept], a[kept], b[kept], (o.size, o.size))
        seen = neighbours @ o.words.maximum(o.parts)
        as_core = at(seen, o.offer, o.core[o.word]) * self._mostly_core[o.word]
        votes = np.maximum(at(seen, o.offer, o.word), as_core)
        total = neighbours.sum(axis=1)[o.offer]

        def pooled(kinds: Array) -> Array:
            return ((np.bincount(kinds, votes) + 0.05) / (np.bincount(kinds, total) + 0.1))[kinds]

        here, survival = (votes + 0.01) / (total + 0.02), pooled(o.word)
        return {
            "survival here": here,
            "survival": survival,
            "survival of its slot": pooled(o.slot),
            "survival of its pattern": pooled(o.pattern[o.word]),
            "previous survival": np.where(o.place > 0, np.roll(survival, 1), -1),
            "usual loose words before": self._usual(self._earlier(survival < 0.5).clip(max=2)),
            "lost words before": self._earlier(1 - here),
            "rank by rarity": ranks(o.offer, survival * self.rarity[o.word]),
        }

    def _code_shape(self) -> Array:
        """Letters with digits look most like a code, then "400d", then a bare number."""
        o = self.offers
        shape = np.where(o.letters > 0, np.where((o.prefix == 0) & (o.runs < 3), 0.7, 1), 0.3)
        return (shape * (o.digits > 0) * ~o.measure)[o.word]

    def _codelike(self, variety: Array) -> Array:
        o = self.offers
        length = np.minimum((o.digits + o.letters + 1) / 6, 1) * np.minimum(self.rarity / 2.5, 1)
        return self._code_shape() * np.minimum(2 * variety**0.3, 1) * length[o.word]

    def _among_codes(self) -> Features:
        """A word beside the title's other codes. Only one of them is likely to be the model."""
        o, codelike, uses = self.offers, self.codelike, self.uses[self.offers.word]
        other = best_other(o.size, o.offer, codelike)
        attested = best_other(o.size, o.offer, codelike * self._columns["survival"])
        leading = codelike * (codelike > other) + 1e-9
        typical = np.exp(np.log(uses) @ leading / (leading.sum() or 1))
        return {
            "codelike": codelike,
            "lead as a code": codelike - other,
            "usual other code": self._usual(other),
            "usual other attested code": self._usual(attested),
            "usual codes before": self._usual(self._earlier(codelike)),
            "uses beside a code's": uses / typical,
        }

    def _with_lead_code(self, variety: Array) -> Features:
        """The first code that neighbours repeat is a guess at the model: who else has the word?"""
        o = self.offers
        solid = self._code_shape() * variety**0.25 * self._columns["survival"]
        solid *= 0.25 ** self._earlier(solid) * self.rarity[o.word] ** 0.5
        leads = (ranks(o.offer, solid) == 0) & (solid > 0)
        lead = best(o.size, o.offer, o.word * leads)
        past = (o.place - best(o.size, o.offer, o.place * leads)[o.offer]) * (lead[o.offer] > 0)
        by_lead = matrix(np.sign(lead), lead, np.arange(o.size), o.shape[::-1]) @ o.words
        fellows = np.where(lead > 0, np.bincount(lead)[lead] - 1, 0)[o.offer]
        with_word = np.maximum(at(by_lead, lead[o.offer], o.word) - 1, 0)

        def pooled(kinds: Array) -> Array:
            kept, total = (np.bincount(kinds, n / (fellows + 1)) for n in (with_word, fellows))
            return ((kept + 0.5) / (total + 1))[kinds]

        return {
            "past the lead code": past,
            "usually just past the lead code": self._usual((past == 1) & (o.before > 0)),
            "kept with the lead code": (with_word + 0.5) / (fellows + 1),
            "word kept with lead codes": pooled(o.word),
            "slot kept with lead codes": pooled(o.slot),
            "uses with the lead code": (with_word + 0.5) / self.uses[o.word],
        }

    def features(self, lexicon: Lexicon) -> Iterator[Features]:
        """The features of all entries, a batch at a time."""
        o = self.offers
        known = [lexicon.get(mask, UNKNOWN_WORD) for mask in o.masks]
        repeated, following, telling = np.array(known, np.float32).T
        remarks = self._earlier(np.maximum(0.5 - following[o.word], 0))
        for part in batches(len(o.word)):
            word, after = o.word[part], o.after[part]
            yield {name: values[part] for name, values in self._columns.items()} | {
                "letters": o.letters[word],
                "digits": o.digits[word],
                "runs": o.runs[word],
                "place": o.place[part],
                "words after": o.length[o.offer[part]] - o.place[part] - 1,
                "next letters": o.letters[after],
                "usually repeated": repeated[word],
                "usually telling": telling[word],
                "usually repeated after the previous": following[o.before[part]],
                "next usually repeated": repeated[after],
                "after a remark": remarks[part],
            }

    def weights(self, lexicon: Lexicon, repeated: Trees, naming: Trees) -> WordWeights:
        found = [
            (chance(repeated, batch), chance(naming, batch), batch["usually telling"])
            for batch in self.features(lexicon)
        ]
        *chances, telling = np.hstack(found, dtype=np.float32)
        return WordWeights(chances[0], chances[1], self.codelike, telling)
