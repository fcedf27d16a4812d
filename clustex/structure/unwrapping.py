"""Seeing through elements that only wrap, so that records which differ in them still align."""

from collections import defaultdict

from clustex.page.tree import HEADINGS, TEXT, Node
from clustex.structure.items import Part, Sign
from clustex.structure.markup import lasting_classes


def unwrapped(parts: list[Part]) -> list[Part]:
    """The parts without the elements that only wrap them. A lone field is no wrapper."""
    outermost = True
    while any(len(nodes) == 1 and nodes[0].tag != TEXT for _, nodes in parts):
        written = {(n.tag, n.classes) for _, nodes in parts if len(nodes) > 1 for n in nodes}
        beside = {(tag, lasting_classes(classes)) for tag, classes in written}
        lone = [nodes[0] for _, nodes in parts if len(nodes) == 1]
        opened = {(node.tag, node.classes) for node in lone if _wraps(node, beside, outermost)}
        deeper = [
            (
                record,
                nodes[0].children
                if len(nodes) == 1 and (nodes[0].tag, nodes[0].classes) in opened
                else nodes,
            )
            for record, nodes in parts
        ]
        if not opened:
            break
        parts, outermost = deeper, False
    return parts


def _wraps(node: Node, beside: set[Sign], outermost: bool) -> bool:
    """Whether a lone element is a wrapper, given what other records have side by side."""
    if node.tag == TEXT:
        return False
    inner = node.children
    if beside and (node.tag, lasting_classes(node.classes)) in beside:
        return len(inner) > 1 and all((n.tag, lasting_classes(n.classes)) in beside for n in inner)
    return outermost or not node.classes or len(inner) > 1 or inner[0].tag != TEXT


def levelled(parts: list[Part]) -> list[Part]:
    """The parts with an element opened if other records have its children without it."""
    for _ in range(3):
        if len({len(nodes) for _, nodes in parts}) == 1:
            break
        holders: dict[str, set[int]] = defaultdict(set)
        inside: dict[str, set[str]] = defaultdict(set)
        for record, nodes in parts:
            for node in nodes:
                if node.end > node.start:
                    holders[mark := _name(node)].add(record)
                    if node.end - node.start > 1:
                        inside[mark].update(map(_name, _opened(node)))
        named = {mark for mark in holders if mark[0] == "." or mark in HEADINGS}
        opened = {
            mark
            for mark, inner in inside.items()
            if any(holders[mark].isdisjoint(holders[child]) for child in inner & named)
        }
        if not opened:
            break
        parts = [
            (
                record,
                [
                    n
                    for node in nodes
                    for n in (
                        _opened(node)
                        if node.end - node.start > 1 and _name(node) in opened
                        else [node]
                    )
                ],
            )
            for record, nodes in parts
        ]
    return parts


def _name(node: Node) -> str:
    classes = node.classes and lasting_classes(node.classes)
    return f".{classes[0]}" if classes and node.tag not in HEADINGS else node.tag


def _opened(node: Node) -> list[Node]:
    while len(node.children) == 1:
        node = node.children[0]
    return node.children
