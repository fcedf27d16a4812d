"""Evidence for the last judgement: does a link stand, given the other links and the sites?"""

import numpy as np

from clustex.entities.arrays import Array, best, best_other, matrix, products
from clustex.entities.judgements import Features
from clustex.entities.pair_features import both_ways
from clustex.entities.profiles import Profiles

Links = tuple[Array, Array, Array]  # two ends and a chance

# The pair judgement's features that this one sees too.
CONTENT = (
    "cosine",
    "shared name",
    "least absent name",
    "most absent name",
    "plain cosine",
    "most absent telling word",
    "most absent telling word beside the name",
    "rival numbers in all",
    "rival facts",
    "bar code",
)


def link_features(
    groups: Profiles, a: Array, b: Array, alike: Array, cosine: Array, first: Links
) -> Features:
    """`alike` is the pair judgement's chance, and `first` has the same for single offers."""
    repeats = _site_repeats(groups.offers.site, *first)
    size = groups.size
    owners, others = np.concatenate([a, b]), np.concatenate([b, a])
    chance, cosine = np.tile(alike, 2), np.tile(cosine, 2)
    site = best(size, groups.labels, groups.offers.site)[others]
    in_site = np.unique(owners.astype(np.int64) * len(repeats) + site, return_inverse=True)[1]
    exclusive = (1 - repeats) ** 2

    def behind_in_site(values: Array) -> Array:
        return np.where(site > 0, best_other(len(owners), in_site, values) - values, 0)

    links = matrix(chance**2, owners, others, (size, size))
    refusals = matrix((1 - chance) ** 2, owners, others, (size, size))
    total = links.sum(axis=1)
    supported = np.tile(products(links, links, a, b), 2)
    opposed = products(links, refusals, owners, others)
    # A vague title is like several offers that are unlike each other.
    agree, differ = (np.bincount(owners, v * chance**2, size) for v in (supported, opposed))
    common = groups.sites[a].minimum(groups.sites[b])
    sited = groups.sites.sum(axis=1)
    sited = np.minimum(sited[a], sited[b])
    features = {
        "supported": supported[: len(a)] / (np.minimum(total[a], total[b]) + 0.5),
        "exclusive sites": np.where(sited > 0, common @ exclusive, 0.05),
        "same sites": np.where(sited > 0, common.sum(axis=1) / np.maximum(sited, 1), 0.25),
        "repeats": np.full(len(a), repeats[0]),
        "repeats beside chance": np.full(len(a), _home_links(groups.offers.site, *first)),
        "set size": np.full(len(a), min(groups.offers.size, 300)),
    }
    sides = {
        "closer title": best_other(size, owners, cosine) - cosine,
        "naming power": groups.naming_power[owners],
        "closer title in the site": behind_in_site(cosine),
        "better link": best_other(size, owners, chance) - chance,
        "better link to the site": behind_in_site(chance),
        "rival links to the site": (np.bincount(in_site, chance)[in_site] - chance)
        * exclusive[site]
        * (site > 0),
        "opposed": opposed / (supported + 1),
        "divided": (differ / (agree + differ + 0.3))[owners],
        "offers": groups.sizes[owners],
    }
    for name, values in sides.items():
        features |= both_ways(name, *values.reshape(2, len(a)))
    return features


def _site_repeats(site: Array, a: Array, b: Array, alike: Array) -> Array:
    """How often each site's offers have as good a match at home as they have elsewhere.

    Some sites list a product once, and others many times. Site 0, the unknown, gets the mean.
    """
    if not site.any():
        return np.array([0.35])
    owners, chance = np.concatenate([a, b]), np.tile(alike, 2)
    home = np.tile((site[a] == site[b]) & (site[a] > 0), 2)
    at_home, away = (best(len(site), owners, chance * mask) for mask in (home, ~home))
    matched = away**3
    again = matched * (at_home >= away)
    mean = (again.sum() + 0.2) / (matched.sum() + 1)
    repeats = (np.bincount(site, again) + 3 * mean) / (np.bincount(site, matched) + 3)
    repeats[0] = mean
    return repeats


def _home_links(site: Array, a: Array, b: Array, alike: Array) -> float:
    """The sure links within sites, as a multiple of what the sites' sizes would give."""
    share = np.bincount(site)[site] / len(site)
    sure = alike**6 * (site[a] > 0) * (site[b] > 0)
    return (sure @ (site[a] == site[b]) + 0.8) / (sure @ (share[a] + share[b]) / 2 + 1)
