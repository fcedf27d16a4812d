"""What the likeness of offers shows about their sites. Site 0 stands for the unknown."""

import numpy as np

from clustex.entities.arrays import Array, best

_SELDOM = 0.3
_OFTEN = 0.5
_ENOUGH = 50  # well-matched offers


class Sites:
    """Some sites list a product once, and others many times.

    Attributes
    ----------
    repeats
        How often each site's offers have as good a match at home as they have elsewhere. Site 0
        gets the mean.
    once
        Whether each site has shown, in many offers, that it seldom lists a product twice.
    home_links
        The sure links within sites, as a multiple of what the sites' sizes would give.
    """

    def __init__(self, site: Array, a: Array, b: Array, alike: Array) -> None:
        home = (site[a] == site[b]) & (site[a] > 0)
        at_home, away = (
            best(len(site), np.concatenate([a, b]), np.tile(alike * mask, 2))
            for mask in (home, ~home)
        )
        matched = away**3
        again = matched * (at_home >= away)
        mean = (again.sum() + 0.2) / (matched.sum() + 1)
        evidence = np.bincount(site, matched)
        self.repeats = (np.bincount(site, again) + 3 * mean) / (evidence + 3)
        self.repeats[0] = mean if site.any() else 0.35
        # Beside a marketplace, a product covers variants that other shops list one by one.
        market = (self.repeats > _OFTEN) & (evidence > _ENOUGH / 4)
        shown = matched.sum() > _ENOUGH and not market.any()
        self.once = shown & (self.repeats < _SELDOM)
        self.once[0] = False
        share = np.bincount(site)[site] / len(site)
        sure = alike**6 * (site[a] > 0) * (site[b] > 0)
        self.home_links = (sure @ home + 0.8) / (sure @ (share[a] + share[b]) / 2 + 1)
