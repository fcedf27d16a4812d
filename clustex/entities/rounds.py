"""Merging offers into products, a round at a time."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from clustex.entities.arrays import Array, at, best, matrix
from clustex.entities.blocking import adjacent
from clustex.entities.judgements import Features, Judgements, chances
from clustex.entities.link_features import CONTENT, Links, link_features
from clustex.entities.linkage import average_linkage
from clustex.entities.offers import Offers
from clustex.entities.pair_features import pair_features
from clustex.entities.profiles import Profiles
from clustex.entities.word_features import WordWeights
from clustex.fitted import Trees

# Sure merges come first, as a group tells more about its product than one offer does. The next
# need less than an even chance, since pairs that were never compared count as 0. The rest only
# gather the parts of popular products: a mixed group, left with one common word, would snowball.
THRESHOLDS = (0.6, 0.4, 0.35, 0.6, 0.6, 0.6, 0.6, 0.6)
_CANDIDATES = 8
_LATER_CANDIDATES = 4
_PLAUSIBLE = 0.1
_HOPELESS = 0.08


class Round:
    """Groups of offers, and the pairs of them, `a` and `b`, that are to be judged."""

    def __init__(
        self, groups: Profiles, a: Array, b: Array, cosine: Array, first: Links | None = None
    ) -> None:
        self.groups, self.a, self.b, self.cosine = groups, a, b, cosine
        self.first = first  # the first round's pairs, as offers, with their likeness

    @classmethod
    def start(cls, offers: Offers, words: WordWeights, labels: Array) -> "Round":
        groups = Profiles(offers, words, labels)
        return cls(groups, *groups.candidates(_CANDIDATES, adjacent(groups.size)))

    def pair_features(self) -> Iterator[Features]:
        return pair_features(self.groups, self.a, self.b, self.cosine)

    def link_features(self, batches: Iterator[Features], model: Trees) -> Features:
        """Judge the pairs by their content, and then see each among the others."""
        kept = [np.zeros((len(CONTENT), 0), np.float32)]

        def remembered() -> Iterator[Features]:
            for batch in batches:
                kept.append(np.array([batch[name] for name in CONTENT], np.float32))
                yield batch

        [alike] = chances(remembered(), model)
        first = self.first_links(alike)
        one, two = (self.groups.labels[offer] for offer in first[:2])
        ends, shape = (np.minimum(one, two), np.maximum(one, two)), (self.groups.size,) * 2
        total, seen = (at(matrix(values, *ends, shape), self.a, self.b) for values in (first[2], 1))
        doubt = at(matrix((1 - first[2]) ** 4, *ends, shape), self.a, self.b)
        return {
            "alike": alike,
            "offers opposed": (doubt + 0.1 * (1 - alike) ** 4) / (seen + 0.1),
            "offers alike": (total + 0.1 * alike) / (seen + 0.1),
            **dict(zip(CONTENT, np.concatenate(kept, axis=1), strict=True)),
            **link_features(self.groups, self.a, self.b, alike, self.cosine, first),
        }

    def first_links(self, alike: Array) -> Links:
        """The first round's links; if this is that round, with these chances."""
        if self.first is not None:
            return self.first
        member = np.unique(self.groups.labels, return_index=True)[1]
        return member[self.a], member[self.b], alike

    def merged(
        self, alike: Array, chance: Array, threshold: float, apart: Array
    ) -> tuple["Round", Array]:
        """The next round, and for each of this round's groups the weakest link that joined it."""
        old = self.groups
        kept = chance > _HOPELESS
        links = list(zip(*(side[kept].tolist() for side in (self.a, self.b, chance)), strict=True))
        barred = [(a, b, -np.inf) for a, b in old.labels[apart].tolist()]
        merges = average_linkage(old.sizes.tolist(), links + barred, threshold)
        root, joined = list(range(old.size)), [1.0] * old.size
        for stays, joins, mean in reversed(merges):
            root[joins], joined[joins] = root[stays], min(mean, joined[stays])
        new = np.unique(root, return_inverse=True)[1]
        groups = Profiles(old.offers, old.words, new[old.labels]) if merges else old
        plausible = np.maximum(chance, alike) > _PLAUSIBLE
        linked = new[self.a[plausible]], new[self.b[plausible]]
        pairs = groups.candidates(
            _LATER_CANDIDATES, linked, rows=np.flatnonzero(np.bincount(new) > 1)
        )
        return Round(groups, *pairs, self.first_links(alike)), np.array(joined)


@dataclass
class Merged:
    groups: Profiles
    confidence: Array  # for each offer
    first_links: Links


def merge_offers(
    offers: Offers, words: WordWeights, judgements: Judgements, labels: Array, apart: Array
) -> Merged:
    """Merge the groups of `labels`, but never so that a pair of offers in `apart` meets."""
    now = Round.start(offers, words, labels)
    joined = np.ones(offers.size)
    for number, threshold in enumerate(THRESHOLDS):
        features = now.link_features(now.pair_features(), judgements.pairs)
        [chance] = chances([features], judgements.links)
        last = now
        now, weakest = now.merged(features["alike"], chance, threshold, apart)
        joined = np.minimum(joined, weakest[last.groups.labels])
        if number > 1 and now.groups.size == last.groups.size:
            break
    # An offer is as doubtful as the weakest link that joined it, or the strongest one refused.
    label = now.groups.labels[np.unique(last.groups.labels, return_index=True)[1]]
    refused = np.tile(chance * (label[last.a] != label[last.b]), 2)
    rival = best(last.groups.size, np.concatenate([last.a, last.b]), refused)
    return Merged(
        now.groups,
        np.minimum(joined, 1 - rival[last.groups.labels]),
        last.first_links(features["alike"]),
    )
