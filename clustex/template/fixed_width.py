"""Preformatted text whose columns are lined up with spaces or tabs."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import accumulate
from unicodedata import east_asian_width

from clustex.page.tree import NEW_LINE, Node, Page
from clustex.template.kinds import has_word
from clustex.template.paths import Path
from clustex.template.records import LINE, Record, Value

_WORD = re.compile(r"\S+")
_WIDEST = 500
_FILLER = "\0"  # the second place of a wide character; parsed pages have no NUL
TABS = [-1]  # in place of offsets: the cells are parted by tabs


def line_of(nodes: list[Node], page: Page) -> str:
    return "".join(page.raw[nodes[0].start : nodes[-1].end]).lstrip(NEW_LINE).rstrip()


def _as_shown(line: str) -> str:
    if not line.isascii():
        line = "".join(c + _FILLER if east_asian_width(c) in "WF" else c for c in line)
    return line.expandtabs()


def find_offsets(lines: list[str]) -> list[int]:
    """Where the columns after the first begin; empty if the lines have no common gutters."""
    lines = [line for line in lines[:1000] if has_word(line)]
    tabs = Counter(line.strip().count("\t") for line in lines).most_common(1)
    padded = any("\t\t" in line and "  " in line for line in lines)
    if tabs and tabs[0][0] and tabs[0][1] >= 0.7 * len(lines) and not padded:
        return TABS
    lines = [_as_shown(line)[:_WIDEST] for line in lines]
    lines = [line for line in lines if "  " in line.strip()]
    if len(lines) < 3 or sum("|" in line for line in lines) > 0.8 * len(lines):
        return []
    lines = lines[len(lines) > 3 :]  # a header is often out of line
    steps = [0] * (_WIDEST + 2)
    for line in lines:
        for word in _WORD.finditer(line):
            steps[word.start()] += 1
            steps[word.end()] -= 1
    inked = [count > 0.07 * len(lines) for count in accumulate(steps)]
    starts = [place for place in range(1, _WIDEST) if inked[place] and not inked[place - 1]]
    offsets = []
    for start in starts[not inked[0] :]:
        # A gutter is wide in some lines; a space inside every date is not.
        using = [line for line in lines if line[start : start + 3].strip()]
        wide = sum(not line[start - 2 : start].strip() for line in using) >= 0.2 * len(using)
        if wide or _parts_ragged_words(lines, start):
            offsets.append(start)
    return offsets


def _parts_ragged_words(lines: list[str], start: int) -> bool:
    """Whether words of several lengths meet a single space that every line has."""
    if len(lines) < 5 or any(line[start - 1 : start] != " " for line in lines):
        return False
    before = {len(line[: start - 1].rpartition(" ")[2]) for line in lines}
    after = {len(line[start:].partition(" ")[0]) for line in lines}
    return max(len(before - {0}), len(after - {0})) > 1


def cells(line: str, offsets: list[int]) -> dict[int, str]:
    if offsets == TABS:
        return {
            n: " ".join(cell.split()) for n, cell in enumerate(line.split("\t")) if cell.strip()
        }
    line = _as_shown(line)
    found: dict[int, str] = {}
    end = None
    for word in _WORD.finditer(line):
        # A word after a gap may be aligned right, so its middle says more than its start.
        after_gap = end is not None and word.start() - end > 1
        place = word.start() + (min(len(word[0]) - 1, 6) if after_gap else 0)
        column = bisect_right(offsets, place)
        text = word[0].replace(_FILLER, "")
        found[column] = f"{found[column]} {text}" if column in found else text
        end = word.end()
    return found


def read_lines(lines: list[list[Node]], offsets: list[int], page: Page) -> list[Record]:
    """A record a line, with a value for each cell. A cell may wrap onto the next line."""
    root = Path()
    records: list[Record] = []
    texts = [line_of(nodes, page) for nodes in lines]
    rows = [_row(text, offsets) for text in texts]
    indented = sum(0 not in row for row in rows) > len(rows) / 2
    above: dict[int, Value] = {}
    for nodes, row in zip(lines, rows, strict=True):
        start, end = nodes[0].start, nodes[-1].end
        wraps = row.keys() <= above.keys() and 2 * len(row) <= len(above) and 0 not in row
        if row and wraps and not indented and records[-1].end == start:
            for column, text in row.items():
                above[column].text += f" {text}"
                above[column].end = end
            records[-1] = Record(records[-1].nodes + nodes, records[-1].values)
            continue
        above = {}
        for column, text in row.items():
            first, start = _tokens_of(text, start, end, page)
            path = root.child("td", "", column + 1) if column >= 0 else root
            above[column] = Value(text, first, path, root, LINE)
            above[column].end = start + 1
        records.append(Record(nodes, list(above.values())))
    return records


def _row(line: str, offsets: list[int]) -> dict[int, str]:
    """The line's cells; none for a rule, and one in no column for a sentence across them."""
    if not has_word(line):
        return {}
    row = cells(line, offsets)
    if offsets == TABS or len(row) == 1 or "  " in line.strip():
        return row
    shown = _as_shown(line)
    if all(shown[offset - 1 : offset] in ("", " ") for offset in offsets):
        return row
    return {-1: line.strip()}


def _tokens_of(text: str, start: int, end: int, page: Page) -> tuple[int, int]:
    """The first and last of a line's tokens that a cell has text from."""
    if not 1 < end - start < 50:
        return start, end - 1
    last = next((n for n in range(start, end) if text in page.text(start, n + 1)), end - 1)
    return next((n for n in range(last, start, -1) if text in page.text(n, last + 1)), start), last
