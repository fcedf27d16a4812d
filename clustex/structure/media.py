"""The addresses of the records' links and images."""

from bisect import bisect_left, bisect_right

from clustex.page.tree import BLOCKS, Node, Page
from clustex.structure.proposals import Record
from clustex.table.listing import Value

# Pages that load images late keep a placeholder in `src`.
_IMAGE_SOURCES = ("data-src", "data-original", "data-lazy-src", "src", "srcset")


def addresses(
    records: list[Record], fields: list[list[Value]], page: Page
) -> dict[str, list[Value]]:
    """Addresses by where they stand: "field 2" for the links in that field's text, and "link 1"
    or "image 1" for a record's first other link or image."""
    holders: dict[int, list[tuple[int, Value]]] = {}
    linked = {node.start for node in page.media}
    for number, values in enumerate(fields):
        for value in values:
            if value[2] in linked or value[3] - value[2] > 1:
                for place in linked.intersection(range(value[2], value[3])):
                    holders.setdefault(place, []).append((number, value))
    starts = [record[0].start for record in records]
    first = bisect_left(page.media, starts[0], key=lambda node: node.start)
    last = bisect_right(page.media, records[-1][-1].end, key=lambda node: node.start)
    found: dict[str, list[Value]] = {}
    seen: dict[tuple[int, str], list[str]] = {}
    for node in page.media[first:last]:
        place = node.start if node.end > node.start else _place(node)
        record = bisect_right(starts, place) - 1
        if record < 0 or place >= records[record][-1].end or not (address := _address(node)):
            continue
        address = page.resolve(address)
        size = node.end - node.start
        in_text = size > 0 and BLOCKS.isdisjoint([child.tag for child in node.children])
        held = holders.get(place, []) if in_text and node is not records[record][0] else []
        held = [(n, value) for n, value in held if node.end <= value[3] and n == held[0][0]]
        for number, value in held:
            found.setdefault(f"field {number}", []).append((value[0], address, place, place))
        if not held:
            sort = "link" if node.tag == "a" else "image"
            earlier = seen.setdefault((record, sort), [])
            if len(earlier) < 8 and address not in earlier:
                earlier.append(address)
                found.setdefault(f"{sort} {len(earlier)}", []).append(
                    (record, address, place, place)
                )
    return found


def _place(node: Node) -> int:
    """The token that an element without text goes with."""
    holder = node
    while holder.end == holder.start:
        holder = holder.parent
    return min(node.start, holder.end - 1)


def _address(node: Node) -> str:
    element = node.element
    if node.tag == "a":
        address = (element.attr("href") or "").strip()
        return "" if address == "#" or address[:11].lower() == "javascript:" else address
    for attribute in _IMAGE_SOURCES:
        address = (element.attr(attribute) or "").strip()
        if address and not address.startswith("data:"):
            return address.split()[0].rstrip(",") if attribute == "srcset" else address
    return ""


def informative(found: dict[str, list[Value]], size: int) -> list[str]:
    """The keys of the columns worth having: not icons, and not repeats of another column."""
    kept = []
    known: set[tuple[int, str]] = set()
    for key in sorted(found, key=lambda key: (not key.startswith("field"), key)):
        pairs = {value[:2] for value in found[key]}
        distinct = len({address for _, address in pairs})
        if key.startswith("field"):
            useful = not pairs <= known
        else:
            useful = distinct > 1 and len(pairs - known) >= 0.2 * size
            useful = useful and (key.endswith(" 1") or distinct > 0.5 * len(pairs))
        if useful:
            kept.append(key)
            known |= pairs
    return kept
