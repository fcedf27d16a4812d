"""Evidence for the last judgement: does a link stand, given the other links and the sites?"""

from collections.abc import Iterator

import numpy as np

from clustex.entities.arrays import Array, batches, best, best_other, matrix, products
from clustex.entities.judgements import Features
from clustex.entities.pair_features import both_ways
from clustex.entities.profiles import Profiles
from clustex.entities.sites import Sites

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
    groups: Profiles, sites: Sites, a: Array, b: Array, content: Features
) -> Iterator[Features]:
    """The pairs' features, a batch at a time. `content` has the pair judgement's, as "alike"."""
    size = groups.size
    owners, others = np.concatenate([a, b]), np.concatenate([b, a])
    chance, cosine = np.tile(content["alike"], 2), np.tile(content["cosine"], 2)
    site = best(size, groups.labels, groups.offers.site)[others]
    in_site = np.unique(owners * np.int64(len(sites.repeats)) + site, return_inverse=True)[1]
    exclusive = ((1 - sites.repeats) ** 2).astype(np.float32)

    def behind_in_site(values: Array) -> Array:
        return np.where(site > 0, best_other(len(owners), in_site, values) - values, 0)

    links = matrix(chance**2, owners, others, (size, size))
    refusals = matrix((1 - chance) ** 2, owners, others, (size, size))
    supported = np.tile(products(links, links, a, b), 2)
    opposed = products(links, refusals, owners, others)
    # A vague title is like several offers that are unlike each other.
    agree, differ = (np.bincount(owners, v * chance**2, size) for v in (supported, opposed))
    of_sides = {
        "closer title": best_other(size, owners, cosine) - cosine,
        "closer title in the site": behind_in_site(cosine),
        "better link": best_other(size, owners, chance) - chance,
        "better link to the site": behind_in_site(chance),
        "rival links to the site": (np.bincount(in_site, chance)[in_site] - chance)
        * exclusive[site]
        * (site > 0),
        "opposed": opposed / (supported + 1),
    }
    of_groups = {
        "naming power": groups.naming_power,
        "divided": differ / (agree + differ + 0.3),
        "offers": groups.sizes,
    }
    of_set = {
        "repeats": sites.repeats[0],
        "repeats beside chance": sites.home_links,
        "set size": min(groups.offers.size, 300),
    }
    total, sited = links.sum(axis=1), groups.sites.sum(axis=1)
    for part in batches(len(a)):
        x, y = a[part], b[part]
        common, fewer = groups.sites[x].minimum(groups.sites[y]), np.minimum(sited[x], sited[y])
        features = {name: values[part] for name, values in content.items()} | {
            "supported": supported[part] / (np.minimum(total[x], total[y]) + 0.5),
            "exclusive sites": np.where(fewer > 0, common @ exclusive, 0.05),
            "same sites": np.where(fewer > 0, common.sum(axis=1) / np.maximum(fewer, 1), 0.25),
        }
        for name, values in of_sides.items():
            features |= both_ways(name, *values.reshape(2, -1)[:, part])
        for name, values in of_groups.items():
            features |= both_ways(name, values[x], values[y])
        yield features | {name: np.full(len(x), value) for name, value in of_set.items()}
