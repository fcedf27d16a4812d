"""Merging offers into products, a round at a time."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np

from clustex.entities.arrays import Array, at, best, components, matrix
from clustex.entities.blocking import adjacent
from clustex.entities.evident import FEW, bounds
from clustex.entities.judgements import Features, Judgements, chance
from clustex.entities.link_features import CONTENT, link_features
from clustex.entities.linkage import average_linkage
from clustex.entities.pair_features import pair_features
from clustex.entities.profiles import Profiles
from clustex.entities.sites import Sites
from clustex.fitted import Trees

# Sure merges come first, as a group tells more about its product than one offer does. The next
# need less than an even chance, since pairs that were never compared count as 0. The rest only
# gather the parts of popular products: a mixed group, left with one common word, would snowball.
THRESHOLDS = (0.6, 0.4, 0.35, 0.6, 0.6, 0.6, 0.6, 0.6)
_CANDIDATES = 8
_LATER_CANDIDATES = 4
_PLAUSIBLE = 0.1
_HOPELESS = 0.08
_CODE = 0.6


class FirstRound(NamedTuple):
    """Its pairs, as offers, with their likeness, and what that shows of the sites."""

    a: Array
    b: Array
    alike: Array
    sites: Sites


@dataclass
class Round:
    """Groups of offers, and the pairs of them, `a` and `b`, that are to be judged."""

    groups: Profiles
    a: Array
    b: Array
    cosine: Array
    first: FirstRound | None = None

    @classmethod
    def start(cls, groups: Profiles) -> "Round":
        return cls(groups, *groups.candidates(_CANDIDATES, adjacent(groups.size)))

    def pair_features(self) -> Iterator[Features]:
        return pair_features(self.groups, self.a, self.b, self.cosine)


class Judged:
    """A round whose pairs have been judged by their content, as `alike`.

    Fitting leaves out what is `evident`, so that the models do not depend on those limits.
    """

    def __init__(
        self, now: Round, batches: Iterable[Features], model: Trees, evident: bool = True
    ) -> None:
        self.groups, self.a, self.b = now.groups, now.a, now.b
        few = now.groups.offers.size <= FEW
        kept = [
            np.array([chance(model, f), *bounds(f, few), *(f[name] for name in CONTENT)], "f4")
            for f in batches
        ]
        alike, least, self._most, *content = np.hstack(kept)
        self.alike = np.clip(alike, least, self._most) if evident else alike
        self._least = least * few  # among many offers, a better match may still displace this one
        self._content = dict(zip(CONTENT, content, strict=True))
        links = self.groups.member[self.a], self.groups.member[self.b], self.alike
        self.first = now.first or FirstRound(*links, Sites(self.groups.offers.site, *links))

    def link_features(self) -> Iterator[Features]:
        first, alike = self.first, self.alike
        one, two = self.groups.labels[first.a], self.groups.labels[first.b]
        ends, shape = (np.minimum(one, two), np.maximum(one, two)), (self.groups.size,) * 2
        total, doubt, seen = (
            at(matrix(values, *ends, shape), self.a, self.b)
            for values in (first.alike, (1 - first.alike) ** 4, 1)
        )
        content = {
            "alike": alike,
            "offers opposed": (doubt + 0.1 * (1 - alike) ** 4) / (seen + 0.1),
            "offers alike": (total + 0.1 * alike) / (seen + 0.1),
        }
        return link_features(self.groups, first.sites, self.a, self.b, content | self._content)

    def linked(self, model: Trees) -> Array:
        """Each pair's chance of being one product, seen among the others."""
        found = np.hstack([chance(model, batch) for batch in self.link_features()])
        return np.clip(found, self._least, self._most)

    def merged(
        self, linked: Array, threshold: float, apart: Array, by_site: bool = True
    ) -> tuple[Round, Array]:
        """The next round, and for each of this round's groups the weakest link that joined it."""
        old = self.groups
        # Groups only merge along strong links, so the links between such families can be left out.
        strong = linked > threshold
        family = components(old.size, self.a[strong], self.b[strong])
        kept = (linked > _HOPELESS) & (family[self.a] == family[self.b])
        links = zip(*(side[kept].tolist() for side in (self.a, self.b, linked)), strict=True)
        barred = ((a, b, -np.inf) for a, b in old.labels[apart].tolist())
        sites = self._sites() if by_site else [0] * old.size
        merges = average_linkage(old.sizes.tolist(), chain(links, barred), threshold, sites)
        root, joined = list(range(old.size)), [1.0] * old.size
        for stays, joins, mean in reversed(merges):
            root[joins], joined[joins] = root[stays], min(mean, joined[stays])
        new = np.unique(root, return_inverse=True)[1]
        groups = Profiles(old.offers, old.words, new[old.labels]) if merges else old
        plausible = np.maximum(linked, self.alike) > _PLAUSIBLE
        again = new[self.a[plausible]], new[self.b[plausible]]
        grown = np.flatnonzero(np.bincount(new) > 1)
        pairs = groups.candidates(_LATER_CANDIDATES, again, rows=grown)
        return Round(groups, *pairs, self.first), np.array(joined)

    def _sites(self) -> list[int]:
        """For each group, a bit for each site that cannot have another offer of its product."""
        groups, site = self.groups, self.groups.offers.site
        # A shop that seldom repeats itself may still list one model code or bar code twice.
        coded = (groups.codelike.max(axis=0) > _CODE) | (groups.bar_codes.sum(axis=1) > 0)
        once = self.first.sites.once[site] & ~coded[groups.labels]
        bits = [0] * groups.size
        for label, number in zip(groups.labels[once].tolist(), site[once].tolist(), strict=True):
            bits[label] |= 1 << number
        return bits


class Merged(NamedTuple):
    groups: Profiles
    confidence: Array  # for each offer
    first: FirstRound


def merge_offers(groups: Profiles, judgements: Judgements, apart: Array) -> Merged:
    """Merge the groups, but never so that a pair of offers in `apart` meets."""
    now = Round.start(groups)
    joined = np.ones(groups.offers.size)
    for number, threshold in enumerate(THRESHOLDS):
        last = Judged(now, now.pair_features(), judgements.pairs)
        linked = last.linked(judgements.links)
        if number == 0:  # or an offer that names two models would chain them
            parted = np.column_stack([last.first.a, last.first.b])[linked == 0]
            apart = np.concatenate([apart, parted])
        # A shop may list a product in several colours, so a sure link holds even within a site.
        now, weakest = last.merged(linked, threshold, apart, by_site=threshold < THRESHOLDS[0])
        joined = np.minimum(joined, weakest[last.groups.labels])
        if number > 1 and now.groups is last.groups:
            break
    # An offer is as doubtful as the weakest link that joined it, or the strongest one refused.
    label = now.groups.labels[last.groups.member]
    refused = np.tile(linked * (label[last.a] != label[last.b]), 2)
    rival = best(last.groups.size, np.concatenate([last.a, last.b]), refused)
    return Merged(now.groups, np.minimum(joined, 1 - rival[last.groups.labels]), last.first)
