"""The labelled sets of offers that grouping_fit.py learns from."""

from collections import Counter
from functools import cache

import numpy as np
import pandas as pd
from grouping_catalogues import KINDS, generate
from grouping_sets import INPUT

from clustex.entities.arrays import at, matrix, unit_rows
from clustex.entities.blocking import distinct_pairs, nearest, rarity
from clustex.entities.offers import Offers
from clustex.entities.tables import Table, from_tables
from clustex.entities.word_features import WordEvidence
from clustex.entities.words import parts, split
from clustex.template.kinds import has_digit

CATALOGUES = 72  # of each kind
GENERATED = 1.25  # each kind's weight beside a public set's
# These three come from one publisher, whose labels often part offers of one model.
WEIGHTS = {"processors": 0.4, "fridges": 0.8, "microwaves": 0.8}


class Example:
    """A labelled set of offers. `share` is its part in the cases that are drawn.

    Words are labelled by `hidden` offers, which the features never see. Otherwise a word that no
    other title has would always be unimportant, though it may be the code of a lone offer.
    """

    def __init__(self, source, share, pages, hidden):
        self.source, self.share = source, share
        pages = pages.sort_values(["title", "site"], kind="stable")
        self.offers = o = Offers(from_tables([Table(pages[INPUT], source)])[0])
        self.evidence = WordEvidence(o)
        self.entity, products = pd.factorize(pages["entity"])
        self.weight = 1 / np.sqrt(np.bincount(self.entity)[self.entity])
        owners = products.get_indexer(hidden["entity"])
        fellows = np.bincount(owners[owners >= 0], minlength=len(products))[self.entity[o.offer]]
        self.known = fellows > 0
        self.repeated = self._repeats(
            hidden["title"][owners >= 0], owners[owners >= 0]
        ) / np.maximum(fellows, 1)
        has = o.words.maximum(o.parts.sign())
        self.naming = self.repeated**2 / (self.repeated + self._other_products(has) + 1e-3)
        self.telling = self.repeated - self._in_rivals(has)

    def _repeats(self, titles, owners):
        """How many hidden titles of its product have each word, or most of it if it is a code."""
        o = self.offers
        counts = Counter(
            (p, word)
            for p, title in zip(owners.tolist(), titles, strict=True)
            for word in spellings(title)
        )
        forms = []
        for word, measure in zip(o.vocabulary, o.measure, strict=True):
            word = word.replace(".", "")
            inner = parts(word) if has_digit(word) and not measure else ()
            forms.append([word, *(part for part in inner if len(part) > max(4, len(word) / 2))])
        entries = zip(self.entity[o.offer].tolist(), o.word.tolist(), strict=True)
        return np.array([max(counts[p, form] for form in forms[word]) for p, word in entries])

    def _other_products(self, has):
        """How many other products have each word."""
        o, sizes = self.offers, np.bincount(self.entity)
        shown = (
            matrix(1 / sizes[self.entity], self.entity, np.arange(o.size), (len(sizes), o.size))
            @ has
        )
        return np.maximum(shown.sum(axis=0)[o.word] - at(shown, self.entity[o.offer], o.word), 0)

    def _in_rivals(self, has):
        """The share of the nearest offers of other products that have each word."""
        o = self.offers
        a, b = distinct_pairs(o.size, nearest(unit_rows(o.words.multiply(rarity(o.words))), 10))
        rivals = matrix(self.entity[a] != self.entity[b], a, b, (o.size, o.size))
        rivals += rivals.T
        found = at(rivals @ has, o.offer, o.word) + 0.01 * self.repeated
        return found / (rivals.sum(axis=1)[o.offer] + 0.01)


@cache
def spellings(title):
    """Whatever another title may write as one word."""
    words = [word.replace(".", "") for word in split(title)]
    joined = {"".join(words[at : at + size]) for at in range(len(words)) for size in (1, 2, 3, 4)}
    return joined.union(*(parts(word) for word in words if has_digit(word)))


def cuts(pages):
    """A public set whole, thinned, as bare titles, and in handfuls; each with its share."""
    yield 0.4, pages
    rng = np.random.default_rng(len(pages))
    products = pages.sort_values("title", kind="stable")["entity"].unique()  # rivals are adjacent
    stripes = np.arange(len(products)) // 20 % (2 + len(pages) // 2000)
    for stripe in range(2):
        part = (
            pages[pages["entity"].isin(products[stripes == stripe])] if len(pages) > 2000 else pages
        )
        part = part.sample(frac=0.6, random_state=stripe)
        yield 0.2, part.assign(site="", attributes=[{}] * len(part)) if stripe else part
    for number in range(8):
        start, count = rng.integers(len(products) - 12), rng.choice([4, 8, 12, 40])
        few = pages[
            pages["entity"].isin([*products[start : start + count], *rng.choice(products, 3)])
        ]
        few = few.sample(frac=1, random_state=0).groupby("entity").head(rng.integers(2, 6))
        yield 0.025, few.assign(site="") if number % 2 else few


def examples(domains):
    found = []
    for name, pages in domains.items():
        for share, part in cuts(pages):
            hidden = pages[~pages["title"].isin(part["title"])]
            found.append(Example(name, share * WEIGHTS.get(name, 1), part, hidden))
    for kind in KINDS:
        catalogues = [generate(kind, seed) for seed in range(CATALOGUES)]
        sizes = np.array([len(shown) for shown, _ in catalogues]) ** 0.25
        for share, catalogue in zip(GENERATED * sizes / sizes.sum(), catalogues, strict=True):
            found.append(Example(kind, share, *catalogue))
    return found
