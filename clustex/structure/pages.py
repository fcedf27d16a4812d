"""One record a page: the same learner, with a site's pages as its records."""

from collections import Counter, defaultdict
from itertools import chain, pairwise

from clustex.errors import ClusTexError
from clustex.page.collector import collector_paused
from clustex.page.tree import CELLS, Node, Page
from clustex.structure.learn import add_fields, draft_columns, learn_values
from clustex.structure.roles import Draft, data_columns
from clustex.template.kinds import SHORT
from clustex.template.landmarks import Landmarks, spread
from clustex.template.paths import Path, varying_classes
from clustex.template.records import Record
from clustex.template.selector import WHOLE_PAGE, Selector
from clustex.template.sites import Sites
from clustex.template.template import Template
from clustex.template.traits import Describer

_SAME_SITE = 0.4  # of the smaller page's nestings are on the other page too


@collector_paused()
def learn_sites(pages: list[Page]) -> Sites:
    """A template for each site among the pages. A page with no fellow teaches nothing."""
    sites = [own for own in _by_site(pages) if len(own) > 1]
    if not sites:
        raise ClusTexError("one record a page needs at least two pages of the same site to compare")
    if not (templates := [template for own in sites if (template := _learn(own))]):
        raise ClusTexError("the pages all have the same text, so their data cannot be told apart")
    names = dict.fromkeys(name for template in templates for name in template.columns)
    last = {name: name.endswith("_url") + 2 * (name == "page_title") for name in names}
    return Sites(sorted(names, key=lambda name: (name != "title", last[name])), templates)


def page_records(whole: Page) -> tuple[Template, list[Record]]:
    """A template that knows the pages' inner listings, and their tokens."""
    selected = [[root] for root in whole.root.children]
    template = Template(Selector(WHOLE_PAGE))
    template.varying = varying_classes(
        [v.path for v in r.values] for r in template.read(selected, whole)[0]
    )
    template.folds = _folds(whole, Path(template.varying))
    return template, [record for record in template.read(selected, whole)[0] if record.values]


def _learn(pages: list[Page]) -> Template | None:
    describe = Describer(whole := Page.of_many(pages))
    template, records = page_records(whole)
    if len(records) < 2:
        return None
    aligned = learn_values(template, records, [], describe)
    drafts = draft_columns(template, aligned, describe, [])
    titles = [draft for draft in drafts if draft.piece.group.path.tag == "title"]
    drafts = data_columns([draft for draft in drafts if draft not in titles], len(records), whole)
    drafts += [draft for draft in titles if not draft.is_constant]
    if all(draft.is_constant for draft in drafts):
        return None
    add_fields(
        template,
        sorted(drafts, key=lambda draft: _distance(draft, template, len(records))),
        aligned,
    )
    if "title" not in template.columns:  # so that sites share the column
        for field in template.fields:
            field.name = {"name": "title", "name_url": "title_url"}.get(field.name, field.name)
    texts = set.intersection(
        *({text for text in page.texts if len(text) < SHORT} for page in pages)
    )
    classes = set.intersection(*({node.classes for node in page.elements} for page in pages))
    template.landmarks = Landmarks(spread(sorted(texts)), spread(sorted(classes - {""})))
    return template


def _distance(draft: Draft, template: Template, size: int) -> tuple[bool, bool]:
    """The item's own fields come before lists of other things, and the usual before the rare."""
    return draft.piece.group.path.style in template.folds, 5 * len(draft.texts) < size


def _folds(whole: Page, root: Path) -> list[str]:
    """The paths of the items of inner listings, such as reviews and related products.

    These are like siblings of several tokens, which do not each start with their own caption.
    """
    lists: dict[Path, list[list[Node]]] = defaultdict(list)
    stack = [(page, root) for page in whole.root.children]
    while stack:
        node, path = stack.pop()
        siblings = defaultdict(list)
        for child in node.children:
            if child.children and child.end > child.start:
                own = path.child(
                    child.tag, child.classes, child.rank + 1 if child.tag in CELLS else 0
                )
                siblings[own].append(child)
                stack.append((child, own))
        for own, nodes in siblings.items():
            lists[own].append(nodes)
    return sorted(path.style for path, each in lists.items() if _is_listing(each, whole))


def _is_listing(each: list[list[Node]], whole: Page) -> bool:
    several = [nodes for nodes in each if len(nodes) > 1]
    if not several or (max(map(len, several)) < 3 and len(several) == len(each)):
        return False
    items = [node for nodes in several for node in nodes]
    if sum(node.end - node.start > 1 for node in items) < 0.7 * len(items):
        return False

    def paths(node: Node) -> set[tuple[int, str]]:
        return {
            (token.path, token.parent.classes.partition(" ")[0])
            for token in whole.tokens[node.start : node.end]
        }

    pairs = [(paths(a), paths(b)) for nodes in several[:20] for a, b in pairwise(nodes[:10])]
    if sum(len(a & b) / len(a | b) for a, b in pairs) < 0.6 * len(pairs):
        return False
    if sum(node.end - node.start for node in items) < 2 * len(items):
        return False
    for end in (0, -1):  # a caption comes before its value, or after a number
        texts = [{whole.texts[(n.start, n.end - 1)[end]] for n in nodes} for nodes in several]
        counts = Counter(chain(*texts))
        recurring = sum(count for count in counts.values() if count > max(1, len(several) / 4))
        if recurring > 0.6 * len(items):
            return False
    return True


def _by_site(pages: list[Page]) -> list[list[Page]]:
    groups: list[list[tuple[Page, set[tuple[str, ...]]]]] = []
    for page in (page for page in pages if page.texts):
        own = _nestings(page)
        scores = [max(_overlap(own, theirs) for _, theirs in group[:5]) for group in groups]
        if scores and max(scores) >= _SAME_SITE:
            groups[scores.index(max(scores))].append((page, own))
        else:
            groups.append([(page, own)])
    return [[page for page, _ in group] for group in groups]


def _nestings(page: Page) -> set[tuple[str, ...]]:
    """How the page nests its elements and what it calls them."""
    return {
        (node.parent.tag, node.tag, node.classes.partition(" ")[0])
        for node in page.elements
        if node.tag not in ("html", "head", "title", "body", "tbody")
    }


def _overlap(some: set, others: set) -> float:
    return len(some & others) / min(len(some), len(others)) if some and others else 1.0
