"""Clusters: tokens that stand in the same place in the tree, and how much each says."""

from collections import Counter

import numpy as np

from clustex.page.tree import CELLS, HEADINGS, Page
from clustex.template.classes import lasting_classes
from clustex.template.kinds import has_digit

_LONGEST_COUNTED = 150
_REPEAT_WEIGHT = 0.4
_MENU_ENTRY = 30  # characters


def cluster_by_place(page: Page) -> list[int]:
    """A number for each token, shared by those with one tag path, class and table column."""
    numbers: dict[tuple, int] = {}
    labels = []
    uses = Counter([node.classes for node in page.elements])
    firsts: Counter[tuple[str, ...]] = Counter()
    for classes, count in uses.items():
        firsts[lasting_classes(classes)[:1]] += count
    # A class that only one element has may be a record's own, such as its slug.
    shared = {c: first if firsts[first := lasting_classes(c)[:1]] > 1 else () for c in uses}
    for token in page.tokens:
        node = token.parent
        outer = node.parent
        cell = node if node.tag in CELLS else outer if outer.tag in CELLS else outer.parent
        column = cell.rank if cell.tag in CELLS and cell.end - cell.start < 3 else -1
        place = node.path, shared[node.classes] or shared[outer.classes], column
        labels.append(numbers.setdefault(place, len(numbers)))
    return labels


class Tokens:
    """Arrays with an entry for each token of a page.

    A token weighs the square root of its length, so that a row of short values outweighs a
    paragraph, and less if its cluster has had the same text before or it looks like a menu entry.
    """

    def __init__(self, page: Page) -> None:
        texts = page.texts
        labels = cluster_by_place(page)
        self.clusters = np.array(labels, np.intp)
        # A Chinese character says more than a Latin letter, and takes more bytes.
        sizes = [
            len(t) if t.isascii() else (len(t) + len(t.encode(errors="replace"))) // 2
            for t in texts
        ]
        self.lengths = np.array(sizes, float)
        firsts: dict[tuple[int, str], int] = {}
        first = list(map(firsts.setdefault, zip(labels, texts, strict=True), range(len(texts))))
        self.repeated = np.array(first, np.intp) != np.arange(len(texts))
        self.weights = np.sqrt(np.minimum(self.lengths, _LONGEST_COUNTED))
        self.weights[self.repeated] *= _REPEAT_WEIGHT
        self.digits = np.array([has_digit(text) is not None for text in texts], bool)
        self.colons = np.array([text[-1] in ":：" for text in texts], bool)
        paths = np.array([token.path for token in page.tokens], np.intp)
        steps = [set(path.split(" > ")) for path in page.tag_paths]
        self.linked = np.array(["a" in own for own in steps])[paths]
        self.headings = np.array([not HEADINGS.isdisjoint(own) for own in steps])[paths]
        self.controls = np.array(["label" in own or "button" in own for own in steps])[paths]
        listed = np.array(["li" in own or "nav" in own for own in steps])[paths]
        self.weights[
            listed & self.linked & (self.lengths < _MENU_ENTRY) & ~self.digits & ~self.headings
        ] *= _REPEAT_WEIGHT
        self.weight_before: list[float] = [0.0, *np.cumsum(self.weights).tolist()]
        order = np.argsort(self.clusters, kind="stable")
        follows = self.clusters[order[1:]] == self.clusters[order[:-1]]
        self.previous = np.full(len(texts), -1)  # the last token of the same cluster
        self.previous[order[1:][follows]] = order[:-1][follows]

    def weight(self, start: int, end: int) -> float:
        return self.weight_before[end] - self.weight_before[start]
