"""Things that repeat but are no listing: an article's paragraphs, a form, one item's details."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from clustex.page.tree import BLOCKS, HEADINGS, TEXT, Node, Page
from clustex.structure.clusters import Clusters
from clustex.structure.kinds import LONG, WORDY, has_digit, kind, shape
from clustex.structure.markup import link_around
from clustex.structure.proposals import Record
from clustex.structure.ranking import is_called_menu, is_furniture, is_menu
from clustex.structure.region import Region

_SAMPLE = 60
_INPUTS = (
    "select, textarea, input:is(:not([type]), [type=text i], [type=password i], [type=email i])"
)


def objection(region: Region, page: Page, clusters: Clusters) -> str | None:
    """What these records are instead of a listing, if anything."""
    records = region.records[:: len(region.records) // _SAMPLE + 1]
    worth = sum([clusters.worth(r[0].start, r[-1].end) for r in region.records])
    page_worth = clusters.worth(0, len(page.texts))
    fills_page = worth > 0.6 * page_worth
    middle = records[len(records) // 2]
    headed = any(region.headers.values())
    if len(records) < 3 and not headed and (middle[-1].end - middle[0].start == 1 or worth < 20):
        return "a pair of lines"
    titled = sum(page.tokens[r[0].start].parent is not r[0] for r in records) >= 0.8 * len(records)
    if _most(_is_running_text(record, titled, page) for record in records):
        return "running text"
    if _is_form(records, page):
        return "a form"
    menu = is_menu(records, page, clusters)
    if menu and is_called_menu(middle[0], page):
        return "a menu"
    if fills_page and not any(node.tag == "nav" for node in middle[0].ancestors()):
        return None
    minor = worth < 0.25 * page_worth
    if (
        (minor or fills_page)
        and not headed
        and is_furniture([middle[0], *middle[0].ancestors()], page)
    ):
        return "navigation"
    if menu or (minor and is_called_menu(middle[0], page)):
        return "a menu"
    if not headed and _is_one_item(records, page):
        return "the details of one item"
    if len(records) < 12 and _prose_outside(region.records, page, clusters) > 1.5 * worth:
        return "a small part of a page of running text"
    return None


def _most(answers: Iterable[bool]) -> bool:
    counts = Counter(answers)
    return counts[True] > 0.6 * counts.total()


def _is_running_text(record: Record, titled: bool, page: Page) -> bool:
    """Paragraphs that start with no title of their own, or several under a plain heading."""
    first = record[0]
    if first.tag in HEADINGS:
        paragraphs = [n for n in record[1:] if n.tag == "p" and _is_sentence(n, page)]
        return len(paragraphs) > 1 and link_around(page.tokens[first.start]) is None
    if first.tag != "p" or not _is_sentence(first, page):
        return False
    return (
        not titled
        and not any(child.tag in BLOCKS for child in first.children[:-1])
        and not _is_citation(first, page)
    )


def _is_citation(paragraph: Node, page: Page) -> bool:
    """A title in italics or bold, and a year or page number near the end."""
    titled = any(child.tag in ("b", "cite", "em", "i") for child in paragraph.children[:3])
    return titled and bool(has_digit(page.texts[paragraph.end - 1][-30:]))


def _is_sentence(node: Node, page: Page) -> bool:
    text = page.text(node.start, node.end)
    return (
        len(text.encode(errors="replace")) > LONG and text.rstrip("\"'”’»)")[-1:] in ".!?:…。！？"
    )


def _is_form(records: list[Record], page: Page) -> bool:
    """Questions with boxes to type in. A product with a box for the quantity has numbers too."""
    if not _most(not has_digit(page.text(r[0].start, r[-1].end)) for r in records):
        return False
    nodes = [node for record in records for node in record if node.tag != TEXT]
    inputs = sum(node.tag == "label" or len(node.element.select(_INPUTS)) for node in nodes)
    return inputs >= max(0.6 * len(records), sum(r[-1].end - r[0].start for r in records) / 6)


def _is_one_item(records: list[Record], page: Page) -> bool:
    """Captions, each with a value of another kind."""
    pairs = [(r[0].start, r[-1].end) for r in records if 2 <= r[-1].end - r[0].start <= 3]
    captions = [page.tokens[start] for start, _ in pairs]
    if len(pairs) < 0.7 * len(records) or _most(link_around(c) is not None for c in captions):
        return False
    texts = [page.texts[start] for start, _ in pairs]
    if _most(text[-1] in ":：" for text in texts):
        return len(set(texts)) > 0.7 * len(texts) and not _most(
            len(page.texts[s + 1]) > LONG for s, _ in pairs
        )
    values = [page.texts[start + 1] for start, _ in pairs]
    measures = Counter(shape(text) for text in values if kind(text) not in WORDY)
    mixed = 0.25 < measures.total() / len(pairs) < 0.75
    if not mixed or max(measures.values()) > 0.6 * measures.total():
        return False
    plain = sum(not has_digit(text) for text in texts) > 0.8 * len(texts)
    titles = _most(caption.parent.tag in HEADINGS for caption in captions)
    return plain and not titles and _most(end - start == 2 for start, end in pairs)


def _prose_outside(records: list[Record], page: Page, clusters: Clusters) -> float:
    """The worth of the page's paragraphs, apart from these records and the page's furniture."""
    first, last = records[0][0].start, records[-1][-1].end
    by_parent: dict[Node, float] = defaultdict(float)
    for node in page.elements:
        if node.tag == "p" and not first <= node.start < last and _is_sentence(node, page):
            by_parent[node.parent] += clusters.worth(node.start, node.end)
    # An article keeps its paragraphs together.
    blocks = sorted(by_parent.items(), key=lambda block: block[1])[-3:]
    return max((w for n, w in blocks if not is_furniture([n, *n.ancestors()], page)), default=0)
