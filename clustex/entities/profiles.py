"""Groups of offers as weighted words. A single offer is a group of one."""

import numpy as np

from clustex.entities.arrays import Array, at, best, matrix, products, ranks, unit_rows
from clustex.entities.blocking import distinct_pairs, nearest, rarity
from clustex.entities.offers import Offers
from clustex.entities.word_features import WordWeights

_WORDS = 12  # of each group, that are looked for in another


class Profiles:
    """Sparse matrices have a row a group. `word`, `weight` and the like have a column a group,
    for its weightiest words."""

    def __init__(self, offers: Offers, words: WordWeights, labels: Array) -> None:
        self.offers, self.words, self.labels = offers, words, labels
        o = offers
        self.sizes = np.bincount(labels).astype(np.float32)
        self.size = len(self.sizes)
        mean = matrix(1 / self.sizes[labels], labels, np.arange(o.size), (self.size, o.size))
        # The share of a group's offers that have each word: as such, inside another, in a table.
        self.shares, self.parts, self.mentions = mean @ o.words, mean @ o.parts, mean @ o.mentions
        self.bar_codes = mean @ o.bar_codes
        self.facts, self.fact_slots = mean @ o.facts, mean @ o.fact_slots
        self.rarity = rarity(self.shares)
        self.plain = unit_rows(self.shares.multiply(self.rarity))
        self.sites = matrix(np.sign(o.site), labels, o.site, (self.size, o.site.max() + 1))
        self.price = np.bincount(labels, o.price) / np.maximum(np.bincount(labels, o.price > 0), 1)
        self.member = best(self.size, labels, np.arange(o.size))  # one offer of each group
        self._weigh_words()

    def _weigh_words(self) -> None:
        o, shape = self.offers, self.shares.shape
        keys = self.labels[o.offer].astype(np.int64) * shape[1] + o.word
        _, entry, inverse, counts = np.unique(keys, True, True, True)
        group, word = self.labels[o.offer[entry]], o.word[entry]
        # Offers were grouped for being alike, so only their differences are news.
        fading = (counts / self.sizes[group]) ** 0.6
        weight, naming, codelike, telling = (
            np.bincount(inverse, values) / counts * fading for values in self.words
        )
        self.weights = matrix(weight, group, word, shape)
        self.namings = matrix(naming, group, word, shape)
        self.naming_power = best(self.size, group, naming)
        self.name = best(self.size, group, word * (naming == self.naming_power[group]))

        relative = naming / np.maximum(self.naming_power[group], 0.4)
        strength = weight**2 * self.rarity[word] + 3 * relative
        # A longer code also stands for the one inside it, so that the two are compared.
        core = o.core[word]
        inner = np.where(core > 0, 0.7 * strength * self.rarity[core] / self.rarity[word], 0)
        vectors = matrix(strength, group, word, shape) + matrix(inner, group, core, shape)
        vectors.eliminate_zeros()
        self.vectors = unit_rows(vectors)

        rank = ranks(group, weight + 2 * relative + 0.5 * codelike + np.maximum(telling, 0))
        kept = rank < _WORDS

        def columns(values: Array) -> Array:
            table = np.zeros(
                (_WORDS, self.size), np.int32 if values.dtype.kind == "i" else np.float32
            )
            table[rank[kept], group[kept]] = values[kept]
            return table

        self.word, self.weight, self.naming = columns(word), columns(weight), columns(naming)
        self.codelike, self.telling = columns(codelike), columns(telling)
        self.slot, self.position = columns(o.slot[entry]), columns(o.position[entry])
        self.before = columns(o.before[entry])
        self.place = columns(np.bincount(inverse, o.place) / counts)

    def candidates(
        self, count: int, *more: tuple[Array, Array], rows: Array | None = None
    ) -> tuple[Array, Array, Array]:
        """Pairs with like titles or one bar code, and their cosines. `rows` seek new partners."""
        coded = distinct_pairs(self.size, nearest(self.bar_codes, 2))
        a, b = distinct_pairs(self.size, nearest(self.vectors, count, rows), coded, *more)
        cosine = products(self.vectors, self.vectors, a, b)
        closest = best(self.size, np.concatenate([a, b]), np.tile(cosine, 2))
        near = cosine > np.maximum(0.15, 0.4 * np.minimum(closest[a], closest[b]))
        near |= at(matrix(1, *coded, (self.size, self.size)), a, b) > 0
        return a[near], b[near], cosine[near]
