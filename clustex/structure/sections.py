"""Section headings and notes between the records, which become columns."""

import re
from collections import defaultdict
from itertools import pairwise

from clustex.page.tree import BLOCKS, HEADINGS, Node, Page
from clustex.structure.kinds import LONG, SHORT, has_word
from clustex.structure.markup import is_emphasised, lasting_classes, link_around
from clustex.structure.proposals import Record
from clustex.table.listing import Value

NOTE = "row below"
_LOOK_BACK = 40  # tokens searched before a record
_CLASS = re.compile(r"(?<=\.)\S+")
Heading = tuple[int, int, int]  # the first record under it, and its tokens


def section_styles(records: list[Record], skipped: set[int], page: Page) -> list[str]:
    """The styles of heading that come before the first record and again between records."""
    styles = []
    for style, found in _headings(records, skipped, page).items():
        texts = {page.text(start, end) for _, start, end in found.values()}
        if 0 in found and len(texts) > 1 and len(found) < len(records):
            bold = sum(is_emphasised(page.tokens[start]) for _, start, _ in found.values())
            if bold >= 0.8 * len(found) or style.startswith(("td.", "tr", "li.", "dt")):
                styles.append((len(found), style))
    return [style for _, style in sorted(styles)[:2]]


def section_values(
    records: list[Record], styles: list[str], skipped: set[int], page: Page
) -> list[list[Value]]:
    """For each style of heading, the one that each record stands under."""
    headings = _headings(records, skipped, page) if styles else {}
    columns = []
    for style in styles:
        if style not in headings:  # its class may have been renamed
            alike = [s for s in headings if _CLASS.sub("", s) == _CLASS.sub("", style)]
            style = max(alike, key=lambda s: headings[s].get(0, (0,)), default=style)
        values: list[Value] = []
        current = None
        for record in range(len(records)):
            if heading := headings.get(style, {}).get(record):
                current = (page.text(*heading[1:]), *heading[1:])
            if current:
                values.append((record, *current))
        columns.append(values)
    return columns


def notes_below(records: list[Record], page: Page) -> list[Value]:
    """The plain rows across a table that some records have under them."""
    rows = {record[0]: number for number, record in enumerate(records)}
    notes = []
    for section in dict.fromkeys(row.parent for row in rows):
        for above, row in pairwise([section, *section.children]):
            if row in rows or row.end == row.start or len(row.children) > 2:
                continue
            if not _is_note(row, page) or (
                len(row.children) >= len(above.children) > 1 and above in rows
            ):
                continue
            if above in rows:
                notes.append((rows[above], page.text(row.start, row.end), row.start, row.end))
            elif row.end <= records[0][0].start:
                return []  # the same comes before the first record, so these are headings
    return notes


def _is_note(row: Node, page: Page) -> bool:
    tokens = page.tokens[row.start : row.end]
    return not is_emphasised(tokens[0]) and not all(map(link_around, tokens))


def _headings(
    records: list[Record], skipped: set[int], page: Page
) -> dict[str, dict[int, Heading]]:
    """By style, the last short line in the gap before each record."""
    found: dict[str, dict[int, Heading]] = defaultdict(dict)
    reach = 0
    for number, record in enumerate(records):
        stop = record[0].start
        place = max(reach, stop - _LOOK_BACK)
        while place < stop:
            line = _line(page.tokens[place], stop, page)
            if line.start >= reach and place not in skipped and line.end - line.start <= 3:
                text = page.text(line.start, line.end)
                alone = page.starts_line(line.start) and page.starts_line(line.end)
                longest = LONG if line.tag in HEADINGS else 1.5 * SHORT
                if len(text) <= longest and has_word(text) and (alone or line.tag in BLOCKS):
                    found[_style(line, page)][number] = (number, line.start, line.end)
            place = max(line.end, place + 1)
        reach = record[-1].end
    return found


def _line(token: Node, stop: int, page: Page) -> Node:
    node = token
    while (
        node.tag not in BLOCKS
        and node.parent.end <= stop
        and node.parent.end - node.parent.start <= 3
    ):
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
