"""Preformatted text whose columns are lined up with spaces or tabs."""

import re
from bisect import bisect_right
from collections import Counter
from itertools import accumulate, pairwise
from unicodedata import east_asian_width

from clustex.page.tree import NEW_LINE, Page
from clustex.structure.kinds import has_digit, has_word
from clustex.structure.proposals import Record
from clustex.table.listing import Value

_WORD = re.compile(r"\S+")
_WIDEST = 500
_FILLER = "\0"  # the second place of a wide character; parsed pages have no NUL
TABS = [-1]  # in place of offsets: the cells are parted by tabs
Row = dict[int, str]


def line_of(record: Record, page: Page) -> str:
    return "".join(page.raw[record[0].start : record[-1].end]).lstrip(NEW_LINE).rstrip()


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


def cells(line: str, offsets: list[int]) -> Row:
    if offsets == TABS:
        return {
            n: " ".join(cell.split()) for n, cell in enumerate(line.split("\t")) if cell.strip()
        }
    line = _as_shown(line)
    found: Row = {}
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


def read_lines(
    lines: list[Record], offsets: list[int], page: Page, core: set[int] | None = None
) -> tuple[list[Record], dict[int, list[Value]], Row]:
    """The lines that are records, each column's values, and the header.

    `core` is the columns that most records fill, if that is known.
    """
    texts = [line_of(record, page) for record in lines]
    rows = [cells(text, offsets) if has_word(text) else {} for text in texts]
    if core is None:
        counts = Counter(column for row in rows for column in row)
        core = {column for column, count in counts.items() if 2 * count > sum(map(bool, rows))}
    fitting = [
        2 * len(core & row.keys()) > len(core) or (len(row) > 1 and min(core, default=0) in row)
        for row in rows
    ]
    fitting = [fits and _keeps_gutters(t, offsets) for fits, t in zip(fitting, texts, strict=True)]
    header = _header(rows, fitting)
    # A title over an empty column is not part of the title before it.
    titles = re.split(r"\s{2,}", texts[rows.index(header)]) if header else []
    records: list[Record] = []
    columns: dict[int, list[Value]] = {}
    follows = False
    for line, row, fits in zip(lines, rows, fitting, strict=True):
        start, end = line[0].start, line[-1].end
        if fits and row != header:
            place = start
            for column, text in row.items():
                first, place = _tokens_of(text, place, end, page)
                columns.setdefault(column, []).append((len(records), text, first, place + 1))
            records.append(line)
            follows = True
        elif follows and row and all(_is_open(columns.get(c), c, len(records)) for c in row):
            for column, text in row.items():  # a cell wrapped onto the next line
                number, before, first, _ = columns[column][-1]
                columns[column][-1] = (number, f"{before} {text}", first, end)
        else:
            follows = False
    named = {
        n: next((t for t in titles if t and text.startswith(t)), text) for n, text in header.items()
    }
    return records, dict(sorted(columns.items())), named


def _tokens_of(text: str, start: int, end: int, page: Page) -> tuple[int, int]:
    """The first and last of a line's tokens that a cell has text from."""
    if not 1 < end - start < 50:
        return start, end - 1
    last = next((n for n in range(start, end) if text in page.text(start, n + 1)), end - 1)
    return next((n for n in range(last, start, -1) if text in page.text(n, last + 1)), start), last


def _is_open(values: list[Value] | None, column: int, count: int) -> bool:
    return bool(column and values and values[-1][0] == count - 1)


def _keeps_gutters(line: str, offsets: list[int]) -> bool:
    """False for a sentence that runs across the columns."""
    if offsets == TABS or "  " in line.strip():
        return True
    shown = _as_shown(line)
    return all(shown[offset - 1 : offset] == " " for offset in offsets)


def _header(rows: list[Row], fitting: list[bool]) -> Row:
    places = [place for place, fits in enumerate(fitting) if fits]
    if len(places) < 2 or any(map(has_digit, rows[places[0]].values())):
        return {}
    underlined = not rows[places[0] + 1] and all(b - a == 1 for a, b in pairwise(places[1:4]))
    numeric = sum(any(map(has_digit, rows[place].values())) for place in places[1:])
    return rows[places[0]] if underlined or numeric >= 0.8 * (len(places) - 1) else {}
