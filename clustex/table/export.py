"""Writing a table in the format that a file's ending names."""

import csv
import math
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date, datetime
from itertools import chain, islice, repeat
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO

import msgspec

from clustex.errors import ClusTexError
from clustex.table.files import is_stream, replacing
from clustex.table.formulas import guarded
from clustex.table.listing import JOINER

if TYPE_CHECKING:
    import pandas as pd

# A table comes in parts, each a list of columns of equally many cells. A cell is None, text, a
# list of texts, a finite number or a date.
Parts = Iterable[Sequence[Sequence[Any]]]
Target = str | os.PathLike[str] | None

WITH_LISTS = ("json", "jsonl", "xml", "parquet")  # the other formats join repeated values
_RUN = 200  # records that are encoded together
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_XML_ESCAPES = str.maketrans({c: f"&#{ord(c)};" for c in "\t\n\r"} | {
    "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;",
})  # fmt: skip


def write_frame(frame: "pd.DataFrame", path: Target = None, format: str | None = None) -> None:
    """Write a DataFrame, without its index; see `write_parts`."""
    if path is not None and format_of(path, format) == "parquet":
        with replacing(path) as draft, draft.open("wb") as file:
            _parquet(frame, file)
    else:
        columns = [_plain_cells(column) for _, column in frame.items()]
        write_parts([str(name) for name in frame.columns], [columns], path, format)


def write_parts(
    names: Sequence[str], parts: Parts, path: Target = None, format: str | None = None
) -> None:
    """Write a table's parts as they come, to a file or else to standard output.

    A failure leaves an existing file as it was.
    """
    format = format_of(path, format)
    if len(set(names)) < len(names):
        twice = next(name for name in names if names.count(name) > 1)
        raise ClusTexError(f"two columns are named {twice!r}; rename one")
    if path is None:
        _TEXT_WRITERS[format](names, parts, sys.stdout)
        return
    with replacing(path) as draft:
        if format in _BINARY_WRITERS:
            with draft.open("wb") as binary:
                _BINARY_WRITERS[format](names, parts, binary)
        else:
            with draft.open("w", encoding="utf-8", errors="replace", newline="") as file:
                _TEXT_WRITERS[format](names, parts, file)


def format_of(path: Target, format: str | None = None) -> str:
    """The format to write; call it early to refuse a bad name before any work is done."""
    if not format and path is not None:
        format = Path(path).suffix.lower().removeprefix(".")
    if not format and (path is None or is_stream(path)):
        format = "csv"
    format = "jsonl" if format == "ndjson" else format
    if path is None and format not in _TEXT_WRITERS:
        raise ClusTexError(f"{format} cannot go to standard output; name a file")
    if format is None or format not in (known := [*_TEXT_WRITERS, *_BINARY_WRITERS]):
        raise ClusTexError(f"cannot tell the format of {path}: end it in .{', .'.join(known)}")
    return format


def _plain_cells(column: "pd.Series") -> list[Any]:
    """A column of midnights becomes dates."""
    import pandas as pd
    import pyarrow as pa

    if isinstance(column.dtype, pd.StringDtype):
        return pa.array(column).to_numpy(zero_copy_only=False).tolist()
    if column.dtype.kind == "M" and column.dt.tz is None and column.equals(column.dt.floor("D")):
        column = column.dt.date
    cells = column.astype(object).where(column.notna(), None).tolist()
    return _finite(cells) if column.dtype.kind in "fO" else cells


def _finite(cell: Any) -> Any:
    """JSON and xlsx have no infinity, so it becomes text.

    >>> _finite([1.5, float("-inf"), {"a": float("nan")}])
    [1.5, '-inf', {'a': None}]
    """
    if isinstance(cell, list | tuple):
        return [item if type(item) is str else _finite(item) for item in cell]
    if isinstance(cell, float):
        return float(cell) if math.isfinite(cell) else None if math.isnan(cell) else str(cell)
    if isinstance(cell, dict):
        return {key: _finite(item) for key, item in cell.items()}
    return cell


def _text(cell: Any) -> str:
    if isinstance(cell, list):
        return JOINER.join(map(str, cell))
    return cell.isoformat() if isinstance(cell, date) else str(cell)


def _rows(parts: Parts) -> Iterator[tuple[Any, ...]]:
    return chain.from_iterable(zip(*columns, strict=True) for columns in parts)


def _inert(cells: Sequence[Any]) -> Sequence[Any]:
    """Cells that a spreadsheet will not run."""
    try:
        return guarded(cells)
    except TypeError:  # not all are text
        return guarded([cell if cell is None else _text(cell) for cell in cells])


def _csv(names: Sequence[str], parts: Parts, file: TextIO) -> None:
    # A lone column shows no separator, so a reader could take its ; or | for one.
    writer = csv.writer(
        file, lineterminator="\n", quoting=csv.QUOTE_ALL if len(names) == 1 else csv.QUOTE_MINIMAL
    )
    writer.writerow(guarded(names))
    writer.writerows(_rows(list(map(_inert, columns)) for columns in parts))


def _objects(names: Sequence[str], parts: Parts) -> Iterator[str]:
    """Runs of JSON objects, each object with a line end after it."""
    encode = msgspec.json.Encoder(enc_hook=_text).encode_lines
    objects = map(dict, map(zip, repeat(names), _rows(parts)))
    while lines := encode(list(islice(objects, _RUN))):
        yield lines.decode()


def _json(names: Sequence[str], parts: Parts, file: TextIO) -> None:
    file.write("[")
    for number, lines in enumerate(_objects(names, parts)):
        file.write((",\n  " if number else "\n  ") + lines[:-1].replace("\n", ",\n  "))
    file.write("\n]\n")


def _json_lines(names: Sequence[str], parts: Parts, file: TextIO) -> None:
    file.writelines(_objects(names, parts))


def _xml(names: Sequence[str], parts: Parts, file: TextIO) -> None:
    """Names go in an attribute, where any name is allowed. A repeated value repeats its field."""

    def escaped(cell: Any) -> str:
        return _NOT_XML.sub("\ufffd", _text(cell)).translate(_XML_ESCAPES)

    openings = [f'    <field name="{escaped(name)}">' for name in names]
    file.write('<?xml version="1.0" encoding="UTF-8"?>\n<records>\n')
    for row in _rows(parts):
        fields = "".join(
            f"{opening}{escaped(value)}</field>\n"
            for opening, cell in zip(openings, row, strict=True)
            if cell is not None
            for value in (cell if isinstance(cell, list) else [cell])
        )
        file.write(f"  <record>\n{fields}  </record>\n")
    file.write("</records>\n")


def _xlsx(names: Sequence[str], parts: Parts, file: BinaryIO) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    book = Workbook(file, {"constant_memory": True, "remove_timezone": True, "use_zip64": True})
    sheet = book.add_worksheet("records")
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, max(len(names) - 1, 0), 20)
    day = book.add_format({"num_format": "yyyy-mm-dd"})
    moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})

    def put(line: int, place: int, cell: Any) -> int:
        if isinstance(cell, int | float):
            return sheet.write(line, place, cell)
        if isinstance(cell, date) and cell.year >= 1900:  # Excel has no earlier dates
            style = moment if isinstance(cell, datetime) else day
            return sheet.write_datetime(line, place, cell, style)
        text = _text(cell)
        if text.startswith("<r>") and text.endswith("</r>"):
            # XlsxWriter would take such a string for its own markup, and not escape it.
            return sheet.write_rich_string(line, place, text[0], text[1], text[2:])
        return sheet.write_string(line, place, text)

    try:
        with book:
            for line, row in enumerate(chain([names], _rows(parts))):
                for place, cell in enumerate(row):
                    if cell is not None and put(line, place, cell):
                        raise ClusTexError(
                            f"row {line + 1} of {names[place]!r} does not fit in xlsx (32,767 "
                            "characters a cell, 1,048,576 rows, 16,384 columns); use another format"
                        )
    except FileCreateError as error:
        raise error.args[0] from None


def _parquet_parts(names: Sequence[str], parts: Parts, file: BinaryIO) -> None:
    import pandas as pd

    from clustex.table.frames import TEXT

    frame = pd.DataFrame(list(_rows(parts)), columns=list(names))
    empty = frame.columns[frame.isna().all()]
    _parquet(frame.astype(dict.fromkeys(empty, TEXT)), file)


def _parquet(frame: "pd.DataFrame", file: BinaryIO) -> None:
    from pyarrow import ArrowException

    try:
        file.write(frame.to_parquet(index=False))  # pyarrow itself cannot write to a pipe
    except (ArrowException, ValueError) as error:
        raise ClusTexError(f"Parquet cannot hold this table: {error}".splitlines()[0]) from None


_TEXT_WRITERS: dict[str, Callable[[Sequence[str], Parts, TextIO], None]] = {
    "csv": _csv,
    "json": _json,
    "jsonl": _json_lines,
    "xml": _xml,
}
_BINARY_WRITERS = {"xlsx": _xlsx, "parquet": _parquet_parts}
