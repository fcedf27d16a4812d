"""Reading offers from tables: DataFrames, CSV files and extractions."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from clustex.entities.documents import Document, site_of
from clustex.errors import ClusTexError
from clustex.table.listing import JOINER
from clustex.table.names import column_name, unique

_TITLES = ("title", "name", "product_title", "product_name", "product", "page_title")
_LESSER_TITLES = ("item", "model", "description")
_SITES = ("site", "shop", "store")
_SOURCES = ("source_url", "url")
_is_call_to_action = re.compile(
    r"(shop|buy|order)( now| here| online| it.*| at .*)?\W*$|(view|visit|see|go to|add to) ", re.I
).match


@dataclass
class Table:
    frame: pd.DataFrame
    name: str  # stands for the site, if there are several tables and nothing else tells
    address: str = ""  # of the page that it was extracted from


def from_tables(
    tables: Sequence[Table], title: str | None = None, site: str | None = None
) -> tuple[list[Document], pd.DataFrame]:
    """A document a row, and the columns other than its title, site and source."""
    documents, rests = [], []
    unsited: list[tuple[Document, str]] = []
    for table in tables:
        rows, rest = _read(table, title, site)
        unsited += [(row, table.name) for row in rows if not row.site]
        documents += rows
        rests.append(rest)
    if not documents:
        raise ClusTexError("the table has no rows")
    # One folder, or one host such as an archive's, may hold the pages of many shops.
    origins = [site_of(row.source) for row, _ in unsited]
    telling = len(set(origins)) > 1 or len(unsited) < len(documents)
    for (row, name), origin in zip(unsited, origins, strict=True):
        if len(tables) == 1:
            row.site = origin if telling else ""
        else:
            row.site = origin if "://" in row.source or (telling and origin) else name
    return documents, pd.concat(rests, ignore_index=True)


def _read(table: Table, title: str | None, site: str | None) -> tuple[list[Document], pd.DataFrame]:
    frame = table.frame
    keys = [column_name(str(name)) for name in frame.columns]
    lower = [str(name).strip().lower() for name in frame.columns]  # column_name drops _url

    def find(wanted: Sequence[str]) -> list[int]:
        return [keys.index(key) for key in map(column_name, wanted) if key in keys]

    def missing(what: str, option: str) -> ClusTexError:
        found = ", ".join(repr(str(name)[:40]) for name in frame.columns[:12])
        return ClusTexError(
            f"no {what} among {found}; name the one to use with the {option} option"
        )

    titles = find([title]) if title is not None else find(_TITLES) or find(_LESSER_TITLES)[:1]
    if not titles:
        raise missing("title or name column" if title is None else f"column {title!r}", "title")
    source = next((lower.index(key) for key in _SOURCES if key in lower), None)
    if site is None:
        sites = [at for at in find(_SITES) if not _is_button(frame, lower, at, source)][:1]
    elif not (sites := find([site])):
        raise missing(f"column {site!r}", "site")
    nested = find(["attributes"])
    read = (*titles, *sites, source, *nested)
    others = [at for at, name in enumerate(lower) if at not in read and not name.endswith("_url")]
    documents = []
    for row in frame.to_numpy(dtype=object).tolist():
        facts = {keys[at]: text for at in others if (text := _text(row[at]))}
        if nested:
            facts.update(_attributes(row[nested[0]]))
        # Tables joined from several shops may each have filled a different title column.
        name = next(filter(None, (_text(row[at]) for at in titles)), "")
        shop = _text(row[sites[0]]).casefold() if sites else ""
        address = table.address if source is None else _text(row[source])
        documents.append(Document(name, shop, facts, address))
    # The result has these under the same names, or under "title".
    shown = [
        titles[0],
        *(at for at in (*sites, source) if at is not None and lower[at] in ("site", "source_url")),
    ]
    rest = frame.iloc[:, [at for at in range(len(keys)) if at not in shown]]
    return documents, rest.set_axis(unique(map(str, rest.columns)), axis=1)


def _is_button(frame: pd.DataFrame, names: list[str], at: int, source: int | None) -> bool:
    """Whether a `shop` column holds a link's wording, such as "Shop now", and not shops' names."""
    if names[at] == "site":
        return False
    cells = [text for text in map(_text, frame.iloc[:, at]) if text]
    if sum(bool(_is_call_to_action(text)) for text in cells) > len(cells) / 2:
        return True
    origins = set() if source is None else {site_of(_text(cell)) for cell in frame.iloc[:, source]}
    return len(set(cells)) < 2 and (f"{names[at]}_url" in names or len(origins) > 1)


def _text(cell: Any) -> str:
    if isinstance(cell, str):
        return cell.strip()
    if pd.api.types.is_list_like(cell):
        return JOINER.join(sorted(map(_text, cell)))
    if isinstance(cell, float) and cell.is_integer():  # a bar code in a column with gaps
        return str(int(cell))
    return "" if pd.isna(cell) else str(cell)


def _attributes(cell: Any) -> dict[str, str]:
    """A dict, or one as a CSV file holds it: in JSON, or as pandas prints it."""
    if isinstance(cell, str) and cell.startswith("{"):
        for read in (json.loads, ast.literal_eval):
            try:
                cell = read(cell)
                break
            except (ValueError, SyntaxError, TypeError, RecursionError):
                continue
    pairs = cell.items() if isinstance(cell, Mapping) else [("attributes", cell)]
    return {str(caption): text for caption, value in pairs if (text := _text(value))}
