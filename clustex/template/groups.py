"""The ways in which some of a page's like elements stand apart from the rest."""

from collections import defaultdict
from collections.abc import Iterator
from operator import attrgetter
from typing import Literal, TypeAlias

from clustex.page.tree import Node, Page
from clustex.template.classes import lasting_classes
from clustex.template.headers import header_rows, table_of, titles_of
from clustex.template.kinds import SHORT, kind

Trait: TypeAlias = Literal[
    "class", "header", "within", "width", "opening", "first text", "parent", "every", "number"
]
Test: TypeAlias = tuple[Trait, str]
_LEVELS = 8  # of ancestors that may set elements apart
_start = attrgetter("start")
_PERIODS = (2, 3, 4, 5, 6)


def subgroups(nodes: list[Node], page: Page) -> dict[Test, list[Node]]:
    """The nodes that pass each test. Tests that hold best on other pages come first."""
    found: dict[Test, list[Node]] = {}
    by_classes, by_parent, by_look = defaultdict(list), defaultdict(list), defaultdict(list)
    tokens, texts, carried = page.tokens, page.texts, page.carried
    for node in nodes:
        start, text = node.start, texts[node.start]
        width = len(node.children) + len(carried.get(node, ())) if node.tag == "tr" else 0
        first = text if text[-1] == ":" else "a" if text[0].isalpha() else text[0]
        by_look[width, node.path, tokens[start].path, node.end - start > 1, first].append(node)
        by_classes[node.classes].append(node)
        by_parent[node.parent].append(node)
    for classes, own in by_classes.items():
        for name in dict.fromkeys(lasting_classes(classes)):
            found.setdefault(("class", name), []).extend(own)
    for parent, own in by_parent.items():
        for test in dict.fromkeys(_surroundings(parent, len(own), page)):
            found.setdefault(test, []).extend(own)
    for look, own in by_look.items():
        for test in _looks(look, page):
            found.setdefault(test, []).extend(own)
    for own in found.values():
        own.sort(key=_start)
    for number, own in enumerate(by_parent.values(), 1):
        found["parent", str(number)] = own
    if period := _period(max(by_parent.values(), key=len), page):
        starts = (own[len(own) % period :: period] for own in by_parent.values())
        found["every", str(period)] = [node for own in starts for node in own]
    return found


def passing(nodes: list[Node], test: Test, page: Page) -> list[Node]:
    trait, value = test
    if trait == "number":
        return [node for number, node in enumerate(nodes, 1) if str(number) == value]
    if trait == "class":
        return [node for node in nodes if value in lasting_classes(node.classes)]
    if trait == "every" and value in map(str, _PERIODS):
        period, parents = int(value), dict.fromkeys(node.parent for node in nodes)
        siblings = (
            [n for n in p.children if n.path == nodes[0].path and n.end > n.start] for p in parents
        )
        return [node for own in siblings for node in own[len(own) % period :: period]]
    return subgroups(nodes, page).get(test, []) if nodes else []


def _surroundings(parent: Node, count: int, page: Page) -> Iterator[Test]:
    if parent.tag in ("tbody", "thead"):
        rows = header_rows(table_of(parent.children[0]), page)
        if titles := titles_of(rows, page):
            yield "header", " | ".join(titles)
    for _ in range(_LEVELS if count > 1 else 2):
        for name in lasting_classes(parent.classes)[:3]:
            yield "within", f".{name}"
        if name := parent.attribute("id"):
            yield "within", f"#{name}"
        parent = parent.parent


def _looks(look: tuple[int, int, int, bool, str], page: Page) -> Iterator[Test]:
    width, path, first_path, several, text = look
    if width:
        yield "width", str(width)
    opening = page.tag_paths[first_path][len(page.tag_paths[path]) + 3 :] or "text"
    yield "opening", opening
    if several:
        yield "opening", f"{opening} and more"
    if text[-1] == ":" and len(text) < SHORT:
        yield "first text", text
    elif not text[0].isalpha():
        yield "first text", "digit" if text[0].isdigit() else text[0]


def _period(siblings: list[Node], page: Page) -> int:
    """After how many siblings their looks recur, if they do and neighbours differ."""
    looks = [
        (page.tokens[node.start].path, len(node.children), kind(page.texts[node.start]))
        for node in siblings[-24:]
    ]

    def agreement(step: int) -> float:
        return sum(map(tuple.__eq__, looks, looks[step:])) / (len(looks) - step)

    if len(looks) < 6 or agreement(1) > 0.7:
        return 0
    return next((n for n in _PERIODS if len(looks) >= 3 * n and agreement(n) > 0.8), 0)
