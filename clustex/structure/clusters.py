"""Clusters: tokens that stand in the same place in the tree, and what each is worth."""

from collections import Counter
from itertools import accumulate

from clustex.page.tree import CELLS, HEADINGS, Node, Page
from clustex.structure.kinds import has_digit
from clustex.structure.markup import lasting_classes

_LONGEST_COUNTED = 150
_REPEAT_WORTH = 0.4
_MENU_ENTRY = 30  # characters
_CAPTION_TAGS = frozenset({"dt", "label", "th"})


class Clusters:
    """A token's cluster is its nearest classes or its tag path, its caption and its column.

    A token is worth the square root of its length, so that a row of short values outweighs a
    paragraph. It is worth much less if it repeats its cluster's text or looks like a menu entry.
    """

    def __init__(self, page: Page) -> None:
        numbers: dict[tuple, int] = {}
        self.labels: list[int] = []
        self.in_link: list[bool] = []
        worths = []
        seen = set()
        counts = Counter([text.partition(": ")[0] for text in page.texts])
        pending = ""
        for token, text in zip(page.tokens, page.texts, strict=True):
            node = token.parent
            outer = node.parent
            in_link = node.tag == "a" or outer.tag == "a" or outer.parent.tag == "a"
            column = -1
            listed = False
            holder = node
            while holder.end - holder.start == 1 and holder.parent is not holder:
                if holder.tag in CELLS:
                    column = holder.rank
                    break
                listed = listed or holder.tag == "li"
                holder = holder.parent
            caption, pending = pending, ""
            if text[-1] in ":：" or node.tag in _CAPTION_TAGS:
                if counts[text] > 2 and not has_digit(text):
                    caption = pending = text
            elif ": " in text and counts[prefix := text.partition(": ")[0]] > 2:
                caption = prefix if node.tag != "a" and len(prefix) < 20 else caption
            classes = node.classes or outer.classes
            if outer.tag in HEADINGS:  # a title is a title however it is wrapped or linked
                node, classes = outer, outer.classes or node.classes
            if classes or node.tag in HEADINGS:
                place: tuple = (node.tag, lasting_classes(classes)[:2], column, caption)
            else:
                place = (node.path, column, caption)
            label = numbers.setdefault(place, len(numbers))
            self.labels.append(label)
            self.in_link.append(in_link)
            # A Chinese character says more than a Latin letter, and takes more bytes.
            size = (
                len(text)
                if text.isascii()
                else (len(text) + len(text.encode(errors="replace"))) / 2
            )
            worth = (size if size < _LONGEST_COUNTED else _LONGEST_COUNTED) ** 0.5
            if listed and in_link and size < _MENU_ENTRY:
                worth *= _REPEAT_WORTH
            if (label, text) in seen:
                worth *= _REPEAT_WORTH
            else:
                seen.add((label, text))
            worths.append(worth)
        self.main = _main_content(page)
        self.worth_before = list(accumulate(worths, initial=0.0))
        totals, sizes = [0.0] * len(numbers), [0] * len(numbers)
        for label, worth in zip(self.labels, worths, strict=True):
            totals[label] += worth
            sizes[label] += 1
        self.mean_worth = [total / size for total, size in zip(totals, sizes, strict=True)]

    def worth(self, start: int, end: int) -> float:
        return self.worth_before[end] - self.worth_before[start]


def _main_content(page: Page) -> Node:
    """The element that the page marks as its main content, or else the whole page."""
    marked = page.document.select_one("main, [role=main]")
    found = marked and next((node for node in page.elements if node.element == marked), None)
    return found if found and found.end - found.start > 8 else page.root
