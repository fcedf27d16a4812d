"""group(): run a method on pages or on a table of them."""

import inspect
import os
from collections.abc import Sequence
from importlib import import_module
from typing import Any, cast

import pandas as pd

from clustex.entities.result import Groups
from clustex.entities.tables import Table, from_tables
from clustex.errors import ClusTexError
from clustex.extraction.result import Extraction
from clustex.page.collection import Sources
from clustex.page.collector import collector_paused
from clustex.table.spreadsheet import read_table

_METHODS = {"names": "by_name", "allright": "allright"}
_TABLES = (".csv", ".tsv", ".txt")
_OTHER_TABLES = (".json", ".jsonl", ".ods", ".parquet", ".xls", ".xlsx")


def group(
    pages: Sources | pd.DataFrame | Extraction | Sequence[pd.DataFrame | Extraction],
    *,
    method: str = "names",
    title: str | None = None,
    site: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Groups:
    """Group the pages, or rows, that describe the same product.

    Parameters
    ----------
    pages
        HTML files, folders or URLs. Or a table with a row an offer: a result of `extract`, a
        DataFrame or a CSV file. Or a list of tables, such as one a shop.
    method : {"names", "allright"}
        The fitted default, or the published algorithm.
    title, site : str, optional
        The columns that name the product and the shop, if their names do not tell.
    encoding : str, optional
        The files' encoding. By default it is detected.
    same, different : pairs of int, optional
        Pages known to show one product, or two, by their positions in the input (the index of
        `table`). Default method only.
    threshold, count, context_threshold, same_numbers : optional
        The published method's options; see the manual.

    Returns
    -------
    Groups
        Its `table` has a row a page: the group, a confidence, the evidence and your own columns.

    Examples
    --------
    >>> north = pd.DataFrame({"title": ["Nikon D40 body", "Nikon D40x"], "price": [299, 349]})
    >>> south = pd.DataFrame({"name": ["NIKON D 40 (silver)"], "price": [279]})
    >>> group([north, south]).table.groupby("name")["price"].min().to_dict()
    {'Nikon D40': 279, 'Nikon D40x': 349}
    """
    if method not in _METHODS:
        raise ClusTexError(f"method must be 'names' or 'allright', not {method!r}")
    # Loaded on demand, as the published method imports scikit-learn.
    find_groups = import_module(f"clustex.entities.{_METHODS[method]}").find_groups
    known = list(inspect.signature(find_groups).parameters)[1:]
    if unknown := sorted(options.keys() - set(known)):
        raise ClusTexError(f"method {method!r} has no option {unknown[0]!r}")
    columns: pd.DataFrame | None = None
    if tables := _tables(pages, encoding):
        with collector_paused():
            documents, columns = from_tables(tables, title, site)
    else:
        from clustex.entities.html_pages import from_pages

        documents = from_pages(cast(Sources, pages), encoding, with_places=method == "allright")
    with collector_paused():
        found, steps = find_groups(documents, **options)
        return Groups(documents, found, steps, columns)


def _tables(pages: Any, encoding: str | None) -> list[Table]:
    """The input's tables; none if it is HTML."""
    if isinstance(pages, pd.Series):
        raise ClusTexError("give titles as a DataFrame with a title column, and files as a list")
    sources = pages if isinstance(pages, list | tuple) else [pages]
    paths = [os.fspath(s) if isinstance(s, str | os.PathLike) else "" for s in sources]
    for path in paths:
        if path.lower().endswith(_OTHER_TABLES):
            raise ClusTexError(f"{path} is neither HTML nor CSV; save it as CSV")
    tabular = [
        isinstance(source, pd.DataFrame | Extraction) or path.lower().endswith(_TABLES)
        for source, path in zip(sources, paths, strict=True)
    ]
    if not any(tabular):
        return []
    if not all(tabular):
        raise ClusTexError("give either HTML pages or tables, not both")
    tables = []
    for number, (source, path) in enumerate(zip(sources, paths, strict=True), 1):
        if isinstance(source, pd.DataFrame):
            tables.append(Table(source, f"table {number}"))
        elif isinstance(source, Extraction):
            tables.append(Table(source.records, f"table {number}", source.page.url or ""))
        else:
            tables.append(Table(read_table(path, encoding), path))
    return tables
