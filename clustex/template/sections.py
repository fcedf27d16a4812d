"""What several records share: a section's heading, or the values of a record that holds them."""

from collections import Counter, defaultdict
from collections.abc import Container
from itertools import islice

from clustex.page.tree import BLOCKS, HEADINGS, Node, Page
from clustex.table.listing import Value as Cell
from clustex.template.classes import lasting_classes
from clustex.template.cuts import trim
from clustex.template.kinds import LONG, SHORT, has_word
from clustex.template.records import Record

_LOOK_BACK = 40  # tokens searched before a record
_MOST_IN_PARENT = 30  # tokens


def headings(
    records: list[Record], skipped: Container[int], page: Page
) -> dict[str, dict[int, Node]]:
    """By style, the last short line in the gap before each record."""
    found: dict[str, dict[int, Node]] = defaultdict(dict)
    reach = 0
    for number, record in enumerate(records):
        place = max(reach, record.start - _LOOK_BACK)
        while place < record.start:
            line = _line(page.tokens[place], record.start)
            if line.start >= reach and place not in skipped and line.end - line.start <= 3:
                text = page.text(line.start, line.end)
                alone = page.starts_line(line.start) and page.starts_line(line.end)
                longest = LONG if line.tag in HEADINGS else 1.5 * SHORT
                if len(text) <= longest and has_word(text) and (alone or line.tag in BLOCKS):
                    found[_style(line, page)][number] = line
            place = max(line.end, place + 1)
        reach = record.end
    return found


def _line(node: Node, stop: int) -> Node:
    while node.tag not in BLOCKS and node.parent.end <= min(stop, node.parent.start + 3):
        node = node.parent
    return node


def _style(line: Node, page: Page) -> str:
    if line.tag in HEADINGS:
        return line.tag
    style = ".".join([line.tag, *lasting_classes(line.classes)[:1]])
    if line.tag == "td" and len(line.parent.children) == 1:
        style = f"tr {style}"
    inner = page.tokens[line.start].parent
    return f"{style} {inner.tag}" if inner.tag in ("b", "strong") and inner is not line else style


def parent_values(
    records: list[Record], skipped: Container[int], page: Page, levels: int
) -> dict[str, list[Cell]]:
    """By their place, the tokens that are in a record's parent and in none of the records."""
    families = defaultdict(list)
    for number, record in enumerate(records):
        parent = record.nodes[0]
        for _ in range(min(levels, 20)):
            parent = parent.parent
        families[parent].append(number)
    found: dict[str, list[Cell]] = defaultdict(list)
    for parent, numbers in families.items():
        edges = [
            parent.start,
            *(edge for n in numbers for edge in (records[n].start, records[n].end)),
            parent.end,
        ]
        own = (
            n for start, end in zip(edges[::2], edges[1::2], strict=True) for n in range(start, end)
        )
        uses: Counter[str] = Counter()
        for token in islice(
            (n for n in own if n not in skipped and has_word(page.texts[n])), _MOST_IN_PARENT
        ):
            node = page.tokens[token].parent
            place = ".".join([node.tag, *lasting_classes(node.classes)[:1]])
            uses[place] += 1
            place += f" {uses[place]}" * (uses[place] > 1)
            found[place] += [
                (number, trim(page.texts[token]), token, token + 1) for number in numbers
            ]
    return found
