"""group(): run a method on pages or on a table of them."""

import inspect
import os
from importlib import import_module
from typing import Any

import pandas as pd

from clustex.entities.documents import Document, from_table
from clustex.entities.result import Groups
from clustex.errors import ClusTexError
from clustex.page.collection import Sources
from clustex.page.collector import collector_paused

_METHODS = {"names": "by_name", "allright": "allright"}
_TABLES = (".csv", ".tsv", ".txt")
_OTHER_TABLES = (".json", ".jsonl", ".ods", ".parquet", ".xls", ".xlsx")


def group(
    pages: Sources | pd.DataFrame,
    *,
    method: str = "names",
    title: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Groups:
    """Group the pages that describe the same product.

    `pages` is a folder or list of HTML pages, or a DataFrame or CSV file with a row a page: a
    title or name column (or the one that `title` names), and optionally a site and attributes.
    `method="allright"` runs the published algorithm, whose options are `threshold`, `count`,
    `context_threshold` and `same_numbers`.
    """
    if method not in _METHODS:
        raise ClusTexError(f"method must be 'names' or 'allright', not {method!r}")
    # Loaded on demand, as the published method imports scikit-learn.
    find_groups = import_module(f"clustex.entities.{_METHODS[method]}").find_groups
    known = list(inspect.signature(find_groups).parameters)[1:]
    if unknown := sorted(options.keys() - set(known)):
        raise ClusTexError(f"method {method!r} has no option {unknown[0]!r}")
    documents = _read(pages, title, encoding, with_places=method == "allright")
    with collector_paused():
        return Groups(documents, *find_groups(documents, **options))


def _read(pages: Any, title: str | None, encoding: str | None, with_places: bool) -> list[Document]:
    if isinstance(pages, pd.DataFrame):
        return from_table(pages, title)
    if isinstance(pages, pd.Series):
        raise ClusTexError("give titles as a DataFrame with a title column, and files as a list")
    sources = pages if isinstance(pages, list | tuple) else [pages]
    paths = [os.fspath(s).lower() if isinstance(s, str | os.PathLike) else "" for s in sources]
    for source, path in zip(sources, paths, strict=True):
        if path.endswith(_OTHER_TABLES):
            raise ClusTexError(f"{source} is neither HTML nor CSV; save it as CSV")
    tables = [path.endswith(_TABLES) for path in paths]
    if not any(tables):
        from clustex.entities.html_pages import from_pages

        return from_pages(pages, encoding, with_places)
    if not all(tables):
        raise ClusTexError("give either HTML pages or CSV files, not both")
    from clustex.table.spreadsheet import read_table

    documents = []
    for source in sources:
        rows = from_table(read_table(source, encoding), title)
        if len(sources) > 1:  # a file a shop, unless its rows say otherwise
            for row in rows:
                row.site = row.site or os.fspath(source)
        documents += rows
    return documents
