"""AllRight's first half: PREPARE, X-MEANS, SELECT and TRANSFORM give each page an identifier."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import lru_cache
from math import fsum

import numpy as np
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from clustex.clusterers.xmeans import XMeans
from clustex.entities.documents import Document

PLACES = ("title", "headings", "metadata", "address", "links")

Counts = dict[str, tuple[int, ...]]  # a word -> its appearances in each of the PLACES


def prepare(text: str) -> list[str]:
    """Lower-case words without punctuation or stop words.

    >>> prepare("The Canon EOS-400D, with lens")
    ['canon', 'eos', '400d', 'lens']
    """
    return [w for w in re.findall(r"[^\W_]+", text.casefold()) if w not in ENGLISH_STOP_WORDS]


class Mentions:
    """Counts the pages that have every word of some names, as a search engine would."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.size = len(documents)
        self._pages: dict[str, set[int]] = defaultdict(set)
        for page, d in enumerate(documents):
            parts = [d.title, d.text, *d.places.values(), *d.table, *d.table.values()]
            for word in set(prepare(" ".join(parts))):
                self._pages[word].add(page)

    def __call__(self, *names: str) -> int:
        pages = sorted((self._pages[w] for name in names for w in name.split()), key=len)
        return len(set.intersection(*pages))


def name_words(documents: Sequence[Document]) -> list[Counts]:
    """The words that may name each page. One on nearly all of a site is a stop word there."""
    found = [_count(document) for document in documents]
    sizes = Counter(document.site for document in documents)
    uses = Counter(
        (d.site, word) for d, words in zip(documents, found, strict=True) for word in words
    )
    return [
        {w: v for w, v in words.items() if uses[d.site, w] < max(5, 0.8 * sizes[d.site])} or words
        for d, words in zip(documents, found, strict=True)
    ]


def _count(document: Document) -> Counts:
    """In the title's order, and then as the words first appear."""
    places = document.places or {"title": document.title}
    counts: dict[str, list[int]] = defaultdict(lambda: [0] * len(PLACES))
    for at, place in enumerate(PLACES):
        for word in prepare(places.get(place, "")):
            counts[word][at] += 1
    return {word: tuple(vector) for word, vector in counts.items()}


def name_clusters(counts: Counts) -> list[list[str]]:
    """X-MEANS: clusters of words that appear in the same places."""
    clusters = defaultdict(list)
    for word, label in zip(counts, _labels(tuple(counts.values())), strict=True):
        clusters[label].append(word)
    return list(clusters.values())


@lru_cache(maxsize=4096)
def _labels(vectors: tuple[tuple[int, ...], ...]) -> list[int]:
    if len(set(vectors)) < 2:
        return [0] * len(vectors)
    # Counts repeat exactly, so without a high floor every distinct vector is its own cluster.
    return XMeans(variance_floor=0.1).fit(np.array(vectors, dtype=float)).labels_.tolist()


def select(weights: Sequence[float]) -> int:
    """The cluster whose weight is nearest the mean. Of two as near, the first has earlier words.

    >>> select([0.9, 0.3, 0.1]), select([0.1, 0.7])
    (1, 0)
    """
    mean = fsum(weights) / len(weights)
    return min(range(len(weights)), key=lambda at: round(abs(weights[at] - mean), 12))


def transform(cluster: list[str]) -> str:
    """The identifier. `name_words` has kept the words in order."""
    return " ".join(cluster)
