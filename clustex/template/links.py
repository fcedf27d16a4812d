"""The addresses of the records' links and images."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from itertools import islice
from typing import Literal

from clustex.page.tree import BLOCKS, Node, Page
from clustex.table.listing import Value as Cell
from clustex.template.classes import lasting_classes
from clustex.template.records import Record, Value

# Pages that load images late keep a placeholder in `src`.
_IMAGE_SOURCES = ("data-src", "data-original", "data-lazy-src", "src", "srcset")
Sort = Literal["link", "image"]
_MOST = 8  # loose links, and images, of one record


class Addresses:
    """The links in each slot's text, and the record's other links and images by their number."""

    def __init__(self, records: list[Record], filled: list[list[Value]], page: Page) -> None:
        self.in_slot: dict[int, list[Cell]] = defaultdict(list)
        self.loose: dict[tuple[Sort, int], list[Cell]] = defaultdict(list)
        starts = [record.start for record in records]
        first = bisect_left(page.media, starts[0], key=lambda node: node.start)
        last = bisect_right(page.media, records[-1].end, key=lambda node: node.start)
        media = page.media[first:last]
        holders = _holders(filled, {node.start for node in media})
        ends = [{value.end for value in values} for values in filled]
        seen: dict[tuple[int, str], list[str]] = defaultdict(list)
        for node in media:
            place = _place(node)
            record = bisect_right(starts, place) - 1
            if record < 0 or place >= records[record].end or not (address := address_of(node)):
                continue
            address = page.resolve(address)
            held = holders.get(place, []) if _is_in_text(node, records[record]) else []
            held = [
                (slot, v)
                for slot, v in held
                if slot == held[0][0] and (node.end <= v.end or node.end in ends[slot])
            ]
            for slot, value in held:
                self.in_slot[slot].append((value.record, address, place, place))
            sort: Sort = "link" if node.tag == "a" else "image"
            earlier = seen[record, sort]
            if not held and len(earlier) < _MOST and address not in earlier:
                earlier.append(address)
                self.loose[sort, len(earlier)].append((record, address, place, place))


def by_look(records: list[Record], page: Page) -> dict[str, list[Cell]]:
    """For whole pages: images by the elements around them, and links by their words."""
    found: dict[str, dict[tuple[int, str], Cell]] = defaultdict(dict)
    starts = [record.start for record in records]
    for node in page.media:
        place = _place(node)
        record = bisect_right(starts, place) - 1
        if record < 0 or not (address := page.resolve(own) if (own := address_of(node)) else ""):
            continue
        if node.tag == "img":
            around = [node, *islice(node.ancestors(), 3)]
            look = "image " + "<".join(
                ".".join([n.tag, *lasting_classes(n.attribute("class"))[:1]]) for n in around
            )
        else:
            look = f"link {page.text(node.start, node.end)}"
        found[look][record, address] = record, address, place, place
    return {look: list(cells.values()) for look, cells in found.items()}


def _holders(filled: list[list[Value]], places: set[int]) -> dict[int, list[tuple[int, Value]]]:
    holders = defaultdict(list)
    for slot, values in enumerate(filled if places else ()):
        for value in values:
            if value.start in places or value.end - value.start > 1:
                for place in places.intersection(range(value.start, value.end)):
                    holders[place].append((slot, value))
    return holders


def _is_in_text(node: Node, record: Record) -> bool:
    if node.end == node.start or (node is record.nodes[0] and len(record.nodes) == 1):
        return False
    return node.end - node.start == 1 or BLOCKS.isdisjoint([child.tag for child in node.children])


def _place(node: Node) -> int:
    """The token that an element goes with, even if it has no text."""
    holder = node
    while holder.end == holder.start and holder.parent is not holder:
        holder = holder.parent
    return min(node.start, holder.end - 1)


def address_of(node: Node) -> str:
    if node.tag == "a":
        address = node.attribute("href")
        return "" if address == "#" or address[:11].lower() == "javascript:" else address
    for attribute in _IMAGE_SOURCES:
        address = node.attribute(attribute)
        if address and not address.startswith("data:"):
            return address.split()[0].rstrip(",") if attribute == "srcset" else address
    return ""
