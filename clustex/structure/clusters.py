"""Clusters: tokens that stand in the same place in the tree, and what each is worth."""

from itertools import accumulate

from clustex.page.tree import CELLS, Page
from clustex.structure.markup import lasting_classes

_LONGEST_COUNTED = 150
_REPEAT_WORTH = 0.4


class Clusters:
    """A token's cluster is its tag path, its nearest classes and, in a table, its column.

    A token is worth the square root of its length, so that a row of short values outweighs a
    paragraph, and much less when its cluster has had that text before.
    """

    def __init__(self, page: Page) -> None:
        numbers: dict[tuple, int] = {}
        self.labels: list[int] = []
        self.in_link: list[bool] = []
        worths = []
        seen = set()
        for token, text in zip(page.tokens, page.texts, strict=True):
            node = token.parent
            outer = node.parent
            column = -1
            cell = node
            while cell.end - cell.start == 1 and cell.parent is not cell:
                if cell.tag in CELLS:
                    column = cell.rank
                    break
                cell = cell.parent
            classes = node.classes or outer.classes
            place = (node.path, lasting_classes(classes)[:1] if classes else (), column)
            label = numbers.setdefault(place, len(numbers))
            self.labels.append(label)
            self.in_link.append(node.tag == "a" or outer.tag == "a" or outer.parent.tag == "a")
            # Bytes, since a Chinese character says as much as three Latin letters.
            size = len(text) if text.isascii() else len(text.encode(errors="replace"))
            worth = (size if size < _LONGEST_COUNTED else _LONGEST_COUNTED) ** 0.5
            if (label, text) in seen:
                worth *= _REPEAT_WORTH
            else:
                seen.add((label, text))
            worths.append(worth)
        self.worth_before = list(accumulate(worths, initial=0.0))
        totals, sizes = [0.0] * len(numbers), [0] * len(numbers)
        for label, worth in zip(self.labels, worths, strict=True):
            totals[label] += worth
            sizes[label] += 1
        self.mean_worth = [total / size for total, size in zip(totals, sizes, strict=True)]

    def worth(self, start: int, end: int) -> float:
        return self.worth_before[end] - self.worth_before[start]
