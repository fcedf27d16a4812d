"""Reading a CSV file as spreadsheets save it and as people type it."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import pandas as pd

from clustex.errors import ClusTexError
from clustex.page.decoding import decode_file
from clustex.table.formulas import unguarded
from clustex.table.frames import TEXT
from clustex.table.names import unique

_SEPARATORS = "\t;,|"  # on a tie the earlier wins: commas also occur inside values
_DECLARED = re.compile(r'\s*"?sep=([^\r\n])[^\r\n]*', re.IGNORECASE)
_FENCED = re.compile(r"\s*```\w*(.*)```\s*", re.DOTALL)  # pasted from Markdown
_SAMPLE_ROWS = 200

Row = list[str]


def read_table(path: str | os.PathLike[str], encoding: str | None = None) -> pd.DataFrame:
    """A CSV file's table, with columns named as in its header. All is text; an empty cell is NA.

    Empty rows and columns, and any title above the header, are left out.
    """
    try:
        raw = Path(path).expanduser().read_bytes()
    except OSError as error:
        raise ClusTexError(f"cannot read {path}: {error.strerror}") from None
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise ClusTexError(f"{path} is a workbook or an archive; save the sheet as CSV")
    return parse_table(decode_file(raw, str(path), encoding) if raw else "", str(path))


def parse_table(text: str, name: str = "the table") -> pd.DataFrame:
    r"""The table in a CSV file's text; `name` is for messages.

    >>> parse_table("Stock;\n\nitem;price\nbolt;0,40\n").to_dict("records")
    [{'item': 'bolt', 'price': '0,40'}]
    """
    # The module's own cap on a cell is below what a page's description can reach.
    csv.field_size_limit(max(csv.field_size_limit(), len(text) + 10))
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    if declared := _DECLARED.match(text):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = _separator(text)
    rows = _rows(text, separator, name)
    start = _header_place(rows)
    if start is None:
        raise ClusTexError(f"{name} is empty")
    header, width = rows[start], len(rows[start])
    for number, row in enumerate(rows[start:], start + 1):
        if any(row[width:]):
            raise ClusTexError(
                f"{name}, row {number}: more cells than the header's {width}; "
                f"put quotes around values that hold {separator!r}"
            )
    body = [row + [""] * (width - len(row)) for row in rows[start + 1 :] if any(row)]
    for c in range(1, width):
        if not header[c] and body and all(row[c] for row in body):
            raise ClusTexError(
                f"{name}, row {start + 1}: column {c + 1} has no name; "
                "name it, or delete the row if the header is below"
            )
    used = [c for c in range(width) if header[c] or any(row[c] for row in body)]
    names = unique(header[c] or f"column_{c + 1}" for c in used)
    cells = {name: [row[c] or None for row in body] for name, c in zip(names, used, strict=True)}
    return pd.DataFrame(cells, dtype=TEXT)


def _reader(text: str, separator: str) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    return csv.reader(lines, delimiter=separator, skipinitialspace=True)


def _rows(text: str, separator: str, name: str) -> list[Row]:
    *rows, last = _reader(f"{text}\nend", separator)
    if last != ["end"]:  # an open quote swallowed the rest of the file
        raise ClusTexError(f"{name}, row {len(rows) + 1}: a quote is never closed")
    return [[unguarded(cell.strip()) for cell in row] for row in rows]


def _separator(text: str) -> str:
    """The mark that cuts most rows into equally many cells."""
    shares = {separator: _agreement(text, separator) for separator in _SEPARATORS}
    best = max(shares, key=shares.__getitem__)
    return best if shares[best] else "\x1f"  # one column: cut at a mark that text never has


def _agreement(text: str, separator: str) -> float:
    rows = list(islice(_reader(text, separator), _SAMPLE_ROWS))
    widths = [len(row) for row in rows if len(row) > 1 or any(row)]
    if not (cut := Counter(width for width in widths if width > 1)):
        return 0
    ((width, count),) = cut.most_common(1)
    header = next(place for place, row in enumerate(rows) if len(row) > 1)
    # Straight under a lone cell, this is either a header under its title or one column's
    # punctuation. Punctuation is followed by a space, or is missing from many rows.
    if header and any(rows[header - 1]):
        line = next(line for line in text.splitlines() if separator in line)
        spaced = f"{separator} " in line and line.count(" ") >= width
        if spaced or cut.total() < 0.8 * sum(map(any, rows[header:])):
            return 0
    return count / len(widths)


def _header_place(rows: list[Row]) -> int | None:
    """The first row that is no title: neither a lone cell nor a narrow block above a gap."""
    filled = [sum(map(bool, row)) for row in rows[:_SAMPLE_ROWS]]
    widest = max(filled, default=0)
    if widest == 0:
        return next((place for place, row in enumerate(rows) if any(row)), None)
    first = next(place for place, count in enumerate(filled) if count)
    gap = next((p for p in range(first, len(filled)) if not filled[p]), len(filled))
    below = next((p for p in range(gap, len(filled)) if filled[p]), None)
    if below is not None and filled[below] == widest > max(filled[first:gap]):
        return below
    # A header that names only its last column is what pandas writes above a row index.
    return next(
        place
        for place, count in enumerate(filled)
        if count >= min(2, widest) or (count and widest == len(rows[place]) and rows[place][-1])
    )
