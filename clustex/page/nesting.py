"""Records inside their like: after a tag that was never closed, or as replies in a thread."""

from collections import Counter
from collections.abc import Iterator

from turbohtml import Axis, Document, Element

from clustex.page.nodes import BREAKS, Node, Tree

_FORMATTING = ("b", "big", "center", "em", "font", "i", "small", "strong")
_NEVER = frozenset({"body", "html", "table", "tbody", "td", "th", "tr"})
_SAMPLE = 12  # tokens that are compared


def mend_formatting(document: Document) -> None:
    """Undo what the parser makes of a <font> or <b> that was never closed."""
    formatting = f":is({', '.join(_FORMATTING)})"
    doubled = [
        (outer, inner)
        for inner in document.select(f"{formatting} > {formatting}")
        if isinstance(outer := inner.parent, Element)
        and (outer.tag, outer.attrs) == (inner.tag, inner.attrs)
    ]
    # One that holds closed ones like it, and all the later lines, was meant for its own line.
    for outer in dict.fromkeys(outer for outer, inner in doubled if inner.next_sibling):
        line_end = outer.find(list(BREAKS), axis=Axis.CHILDREN)
        if line_end and not outer.next_sibling:
            outer.insert_after(line_end, *line_end.next_siblings)
    # The parser opens each again in every later block; one is enough.
    for _, inner in doubled:
        if not (inner.previous_sibling or inner.next_sibling):
            inner.unwrap()


def unnest(page: Tree) -> bool:
    """Move such records out, in the page's document, to follow the one that held them."""
    nested = dict(_nested(page))
    for inner, outer in nested.items():
        nested[inner] = nested.get(outer, outer)
    held = Counter(nested.values())
    # A part that each of several elements has as often is their layout, not their like.
    regular = Counter((outer.path, count) for outer, count in held.items())
    moved = False
    for inner, outer in reversed(nested.items()):
        peers = len(page.by_path[outer.path])
        if regular[outer.path, held[outer]] < max(2, 0.8 * peers) and (
            held[outer] > 1 or peers > 2
        ):
            outer.element.insert_after(inner.element)
            moved = True
    for box in _stray_boxes(page):
        box.element.unwrap()
        moved = True
    return moved


def _stray_boxes(page: Tree) -> Iterator[Node]:
    """A record's opening tag that is doubled wraps all the later ones, like the one before it."""
    for nodes in page.by_path.values():
        if len(nodes) > 1 and (box := nodes[-1]).classes and box.children:
            before, inner = nodes[-2], box.children[0]
            alike = inner.classes == box.classes and len(inner.children) > 1
            if (
                alike
                and before.end == box.start
                and _outline(before) == _outline(inner) != _outline(box)
            ):
                yield box


def _outline(node: Node) -> list[tuple[str, str]]:
    return [(own.tag, own.classes) for own in (node, *node.children[:2])]


def _nested(page: Tree) -> Iterator[tuple[Node, Node]]:
    """Each element that opens as one around it does, which has nothing after it but more such."""
    open_: dict[tuple[str, ...], list[Node]] = {}
    first_inner: dict[Node, Node] = {}
    found = []
    firsts = (nodes[0] for nodes in page.by_path.values())
    tags = {own.tag for own in firsts if f"> {own.tag} >" in page.tag_paths[own.path]} - _NEVER
    for node in page.elements if tags else ():
        if node.tag not in tags or node.end - node.start < (1 if node.tag in _FORMATTING else 2):
            continue
        first = node.children[0]
        key = node.tag, node.classes.partition(" ")[0], first.tag, first.classes.partition(" ")[0]
        if key == ("div", "", "div", ""):
            continue
        stack = open_.setdefault(key, [])
        while stack and stack[-1].end <= node.start:
            stack.pop()
        if stack and node.start >= stack[-1].children[0].end:
            first_inner.setdefault(stack[-1], node)
            found.append((node, stack[-1]))
        stack.append(node)
    inside: Counter[Node] = Counter()
    for node, outer in found:
        inside[outer] += node.end - node.start

    def looks(node: Node) -> set[str]:
        end = first_inner[node].start if node in first_inner else node.end
        cut = len(page.tag_paths[node.path])
        tokens = page.tokens[node.start : min(end, node.start + _SAMPLE)]
        return {page.tag_paths[t.path][cut:] + t.parent.classes.partition(" ")[0] for t in tokens}

    for node, outer in found:
        if first_inner[outer].start + inside[outer] == outer.end:
            ours, theirs = looks(node), looks(outer)
            fewest = 1 if node.tag in _FORMATTING else 2
            if len(ours & theirs) >= max(0.6 * len(ours | theirs), fewest):
                yield node, outer
