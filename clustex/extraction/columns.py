"""What a result knows about its columns besides their text, through the user's edits."""

from dataclasses import dataclass
from operator import itemgetter
from typing import TYPE_CHECKING

from clustex.extraction.warning import warn
from clustex.table.listing import Column, Listing
from clustex.table.types import DTYPES, ColumnType, infer_type

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Plan:
    """How a column is filled and read."""

    field: int | None  # its place among the template's columns, if it has one
    type: ColumnType | None = None  # as a wrapper stored it
    repeated: bool = False  # lists on every page, even one that repeats no value


def repeats(column: Column, plan: Plan) -> bool:
    return plan.repeated or len(set(map(itemgetter(0), column.values))) < len(column.values)


def list_cells(column: Column, size: int) -> list[list[str] | None]:
    cells: list[list[str]] = [[] for _ in range(size)]
    for record, text, _, _ in column.values:
        cells[record].append(text)
    return [cell or None for cell in cells]


def origins(frame: "pd.DataFrame", listing: Listing) -> list[tuple[int | None, bool]]:
    """For each column of an edited table, the listing's column behind it and if its text is intact.

    Columns are known by their content, so renaming, dropping, sorting and filtering all work.
    """
    texts = [set(column.cells(listing.size)) - {None} for column in listing.columns]
    places = {column.name: place for place, column in enumerate(listing.columns)}
    shown = [set(map(str, column.dropna().tolist())) for _, column in frame.items()]
    found: list[tuple[int | None, bool]] = []
    for name, values in zip(frame.columns, shown, strict=True):
        place = places.get(name)
        found.append(
            (place, True) if place is not None and values <= texts[place] else (None, False)
        )
    used = {place for place, _ in found}
    for index, (name, values) in enumerate(zip(frame.columns, shown, strict=True)):
        if found[index][0] is not None:
            continue
        holders = [
            place for place, own in enumerate(texts) if values <= own and (values or not own)
        ]
        if len(holders) > 1:  # such as two columns of yes and no
            cells = frame.iloc[:, index].dropna()
            whole = {place: listing.columns[place].cells(listing.size) for place in holders}
            holders.sort(
                key=lambda place: (
                    [cell for cell in whole[place] if cell is not None] != cells.tolist(),
                    not cells.to_dict().items() <= dict(enumerate(whole[place])).items(),
                    place in used,
                    abs(place - index),
                )
            )
        found[index] = (holders[0], True) if holders else (places.get(name), False)
        used.add(found[index][0])
    return found


def typed_column(
    column: "pd.Series", stored: ColumnType | None, decimal: str, order: str
) -> tuple["pd.Series", str]:
    """A text column converted by its stored type, or else by the one that it shows; its unit."""
    import pandas as pd

    texts = column.dropna().unique().tolist()
    if not all(isinstance(text, str) for text in texts):
        return column, ""
    if stored is None or (stored.kind == "text" and (decimal or order)):
        stored = infer_type(texts, decimal, order, str(column.name))
    if stored.kind == "text":
        return column, ""
    try:
        values = stored.read(texts)
    except ValueError as misfit:
        warn(
            f"{column.name} holds {str(misfit)!r}, which the wrapper's type ({stored.kind}) cannot "
            "read, so the column's type comes from these pages"
        )
        return typed_column(column, None, decimal or stored.decimal, order or stored.order)
    cells = [values.get(text) for text in column.tolist()]
    dtype = DTYPES[stored.kind]
    return pd.Series(cells, index=column.index, name=column.name, dtype=dtype), stored.unit
