"""AllRight's first half: PREPARE, X-MEANS, SELECT and TRANSFORM give each page an identifier."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import fsum, log
from typing import NamedTuple

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from clustex.clusterers.xmeans import XMeans
from clustex.entities.documents import Document
from clustex.entities.words import (
    BREAK,
    LONGEST_TITLE,
    is_measure,
    learn_units,
    respell,
    split,
)
from clustex.template.kinds import has_digit

PLACES = ("title", "headings", "metadata", "links")
COLUMNS = (*PLACES, "rarity", "digit")
_PUNCTUATION = (BREAK, "+")

Vectors = dict[str, tuple[float, ...]]  # a word -> its value in each of the COLUMNS


@dataclass(frozen=True)
class Choices:
    """What the paper leaves open in finding a name. experiments/grouping_allright.py chose them."""

    opening: bool = True  # whether X-means sees a title only up to a measure or punctuation
    words: int = 4  # and at most how many of its words
    places: float = 0.5  # the weights of the COLUMNS
    rarity: float = 3
    digit: float = 2
    clusters: int = 2  # at most
    lighter: bool = True  # whether a tie in SELECT goes to the lighter cluster, or the earlier


class Mentions:
    """Counts the pages that have every word of some names, as a search engine would."""

    def __init__(self, pages: Iterable[Iterable[str]]) -> None:
        self._pages: dict[str, set[int]] = defaultdict(set)
        for page, words in enumerate(pages):
            for word in set(words):
                self._pages[word].add(page)

    def __call__(self, *names: str) -> int:
        pages = sorted((self._pages[w] for name in names for w in name.split()), key=len)
        return len(set.intersection(*pages))


class Prepared:
    """PREPARE: each page's words, spelt alike and without stop words, by where they stand."""

    def __init__(self, documents: Sequence[Document]) -> None:
        size = len(documents)
        texts = [d.title[:LONGEST_TITLE] for d in documents]
        texts += [d.places.get(place, "") for place in PLACES[1:] for d in documents]
        texts += [d.text or " | ".join(d.table.values()) for d in documents]
        found = [split(text) for text in texts]
        self._units = learn_units(found[:size], [])
        words = [
            [w for w in text if w not in ENGLISH_STOP_WORDS] for text in respell(found, self._units)
        ]
        *places, unexamined = (words[start : start + size] for start in range(0, len(words), size))
        self.titles = places[0]
        self._places = [[set(place) for place in page] for page in zip(*places, strict=True)]
        self.subjects, self.unexamined = Mentions(self.titles), Mentions(unexamined)
        self._sites = [document.site for document in documents]
        self._site_sizes = Counter(self._sites)
        self._site_uses = Counter(
            (site, word)
            for site, title in zip(self._sites, self.titles, strict=True)
            for word in set(title)
        )

    def vectors(self, page: int, choices: Choices) -> Vectors:
        """What X-means is given: the title's first words, in order."""
        words: dict[str, None] = {}
        for word in self.titles[page]:
            ends = word in _PUNCTUATION or is_measure(word, self._units)
            if len(words) == choices.words or (choices.opening and ends and len(words) > 1):
                break
            if word not in _PUNCTUATION:
                words[word] = None
        # A word on nearly all of a site is a stop word there.
        site, size = self._sites[page], len(self.titles) + 1
        most = max(5, 0.8 * self._site_sizes[site])
        return {
            word: (
                *(choices.places * (word in place) for place in self._places[page]),
                choices.rarity * round(log(size / self.subjects(word), size), 1),
                choices.digit * bool(has_digit(word)),
            )
            for word in [w for w in words if self._site_uses[site, w] < most] or words
        }


class Candidate(NamedTuple):
    page: int
    words: str
    weight: float
    selected: bool


def candidates(prepared: Prepared, choices: Choices) -> list[Candidate]:
    """The for loop: each page's clusters of words, of which the selected one is its identifier."""
    found = []
    size = len(prepared.titles)
    for page in range(size):
        if clusters := name_clusters(prepared.vectors(page, choices), choices.clusters):
            names = [transform(cluster) for cluster in clusters]
            weights = [prepared.unexamined(name) / size for name in names]
            # Where the unexamined text cannot tell the clusters apart, the titles do.
            ties = [
                (weight, prepared.subjects(name))
                for name, weight in zip(names, weights, strict=True)
            ]
            order = sorted(range(len(names)), key=ties.__getitem__ if choices.lighter else None)
            chosen = order[select([weights[at] for at in order])]
            found += [
                Candidate(page, name, weights[at], at == chosen) for at, name in enumerate(names)
            ]
    return found


def name_clusters(vectors: Vectors, most: int) -> list[list[str]]:
    """X-MEANS: clusters of words that stand in like places and are about as rare."""
    clusters = defaultdict(list)
    for word, label in zip(vectors, _labels(tuple(vectors.values()), most), strict=True):
        clusters[label].append(word)
    return list(clusters.values())


@lru_cache(maxsize=4096)
def _labels(vectors: tuple[tuple[float, ...], ...], most: int) -> list[int]:
    if len(set(vectors)) < 2:
        return [0] * len(vectors)
    # Values repeat exactly, so without a high floor every distinct vector is its own cluster.
    model = XMeans(min_clusters=2, max_clusters=most, variance_floor=0.1)
    return model.fit(np.array(vectors, dtype=float)).labels_.tolist()


def select(weights: Sequence[float]) -> int:
    """The cluster whose weight is nearest the mean; of two as near, the first.

    >>> select([0.9, 0.3, 0.1]), select([0.1, 0.7])
    (1, 0)
    """
    mean = fsum(weights) / len(weights)
    return min(range(len(weights)), key=lambda at: round(abs(weights[at] - mean), 12))


def transform(cluster: list[str]) -> str:
    """The identifier. `Prepared.vectors` has kept the words in order."""
    return " ".join(cluster)
