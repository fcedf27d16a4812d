"""The ways in which some of a page's like elements stand apart from the rest."""

from collections import defaultdict
from collections.abc import Iterator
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
_PERIODS = (2, 3, 4, 5, 6)


def subgroups(nodes: list[Node], page: Page) -> dict[Test, list[Node]]:
    """The nodes that pass each test. Tests that hold best on other pages come first."""
    found: dict[Test, list[Node]] = {}
    by_classes, by_parent = defaultdict(list), defaultdict(list)
    for node in nodes:
        by_classes[node.classes].append(node)
        by_parent[node.parent].append(node)
    for classes, own in by_classes.items():
        for name in dict.fromkeys(lasting_classes(classes)):
            found.setdefault(("class", name), []).extend(own)
    if len(by_classes) > 1:
        for own in found.values():
            own.sort(key=_start)
    for parent, own in by_parent.items():
        for test in dict.fromkeys(_surroundings(parent, len(own), page)):
            found.setdefault(test, []).extend(own)
    for node in nodes:
        for test in _looks(node, page):
            found.setdefault(test, []).append(node)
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


def _start(node: Node) -> int:
    return node.start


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


def _looks(node: Node, page: Page) -> Iterator[Test]:
    token, text = page.tokens[node.start], page.texts[node.start]
    if node.tag == "tr":
        yield "width", str(len(node.children) + len(page.carried.get(node, ())))
    opening = page.tag_paths[token.path][len(page.tag_paths[node.path]) + 3 :] or "text"
    yield "opening", opening
    if node.end - node.start > 1:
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
