"""What grouping needs to know about a page, and reading it from a table."""

import ast
import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import pandas as pd

from clustex.errors import ClusTexError
from clustex.table.listing import JOINER
from clustex.table.names import column_name

_TITLES = ("title", "name", "product_title", "product_name", "product", "page_title")
_SITES = ("site", "shop", "store")
_SOURCES = ("source_url", "url")


@dataclass
class Document:
    title: str
    site: str = ""  # empty if unknown
    table: dict[str, str] = field(default_factory=dict)
    source: str = ""
    # Only the published method reads these two: where a name may stand, and all the page says.
    places: dict[str, str] = field(default_factory=dict)
    text: str = ""
    failure: str = ""  # why the page could not be read


def site_of(source: str) -> str:
    """The host of an address, or the folder of a file.

    >>> site_of("https://www.shop.example/a/b"), site_of("saved/shop/1.html")
    ('shop.example', 'saved/shop')
    """
    if "://" not in source:
        return os.path.dirname(source)
    try:
        return (urlsplit(source).hostname or os.path.dirname(source)).removeprefix("www.")
    except ValueError:
        return ""


def forget_lone_site(documents: list[Document]) -> None:
    """One folder, or one host such as an archive's, may hold the pages of many shops."""
    if len({document.site for document in documents}) == 1:
        for document in documents:
            document.site = ""


def from_table(frame: pd.DataFrame, title: str | None = None) -> list[Document]:
    """A document a row. Columns other than the title, site and addresses are attributes."""
    keys = [column_name(str(name)) for name in frame.columns]
    if title is not None:
        titles = [at for at, key in enumerate(keys) if key == column_name(title)][:1]
    else:
        titles = [keys.index(key) for key in _TITLES if key in keys]
    if not titles:
        wanted = "title or name column" if title is None else f"column {title!r}"
        found = ", ".join(repr(str(name)[:40]) for name in frame.columns[:12])
        raise ClusTexError(f"no {wanted} among {found}; name the one to use with the title option")
    if frame.empty:
        raise ClusTexError("the table has no rows")
    # column_name keeps the ending _url for itself.
    lower = [str(name).strip().lower() for name in frame.columns]
    site = next((keys.index(key) for key in _SITES if key in keys), None)
    source = next((lower.index(key) for key in _SOURCES if key in lower), None)
    nested = keys.index("attributes") if "attributes" in keys else None
    others = [
        at
        for at, name in enumerate(lower)
        if at not in (*titles, site, source, nested) and not name.endswith("_url")
    ]
    documents = []
    for row in frame.to_numpy(dtype=object).tolist():
        table = {keys[at]: text for at in others if (text := _text(row[at]))}
        if nested is not None:
            table.update(_attributes(row[nested]))
        address = "" if source is None else _text(row[source])
        # Tables joined from several shops may each have filled a different title column.
        name = next(filter(None, (_text(row[at]) for at in titles)), "")
        shop = site_of(address) if site is None else _text(row[site]).casefold()
        documents.append(Document(name, shop, table, address))
    if site is None:
        forget_lone_site(documents)
    return documents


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
