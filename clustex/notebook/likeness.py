"""Which tokens of a page are like each other."""

from collections import Counter
from collections.abc import Hashable

from clustex.page.tree import CELLS, Page
from clustex.structure.clusters import cluster_by_place

_CAPTION_TAGS = ("dt", "label", "th")


def token_kinds(page: Page) -> list[Hashable]:
    """Equal for tokens of one cluster after one caption, and for all the items of a list."""
    counts = Counter(page.texts)
    captions = [
        text if counts[text] > 1 and (text[-1] in ":：" or node.parent.tag in _CAPTION_TAGS) else ""
        for text, node in zip(page.texts, page.tokens, strict=True)
    ]
    kinds: list[Hashable] = []
    for place, cluster in enumerate(cluster_by_place(page)):
        before = previous_item(page, place)
        if captions[place]:
            kinds.append((cluster, "is", captions[place]))
        elif before is not None and not captions[before]:
            kinds.append(kinds[before])
        else:
            kinds.append((cluster, "after", captions[place - 1] if place else ""))
    return kinds


def previous_item(page: Page, place: int) -> int | None:
    """The token before this one in a list of like elements, such as a product's tags.

    >>> page = Page("<b>Tags</b> <a>oak</a>, <a>elm</a><a>ash</a>")
    >>> [previous_item(page, place) for place in range(5)]
    [None, None, None, 1, 3]
    """
    before = place - 1
    if before > 0 and not any(map(str.isalnum, page.texts[before])):
        before -= 1
    if before < 0:
        return None
    one, other = page.tokens[before].parent, page.tokens[place].parent
    if one is other or one.path != other.path:
        return None
    while one is not other:
        if one.classes != other.classes or one.tag in CELLS:
            return None
        one, other = one.parent, other.parent
    return before
