"""What a new method or clusterer should beat."""

from collections import defaultdict
from io import StringIO
from typing import Any, Self

import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin

from clustex.errors import NoListingError
from clustex.evaluation.examples import Example


class _EveryColumn(defaultdict[Any, Any]):
    """Gives `str` for any column, and keeps no keys, which the page's next table might lack."""

    def __missing__(self, column: Any) -> type[str]:
        return str


def largest_table(page: Example) -> pd.DataFrame:
    """The table with most cells that `pandas.read_html` finds, with its values left as text."""
    # pandas would read "007" as 7 and "N/A" as missing, and lose cells that it had right.
    as_text: dict[str, Any] = {"converters": _EveryColumn(), "thousands": None}
    try:
        tables = pd.read_html(StringIO(page.html), flavor="lxml", keep_default_na=False, **as_text)
    except (ValueError, IndexError):  # pandas raises the second for some malformed tables
        tables = []
    if not tables:
        raise NoListingError(f"pandas finds no table in {page.name}")
    return max(tables, key=lambda table: table.size)


class DistinctRows(ClusterMixin, BaseEstimator):
    """No clustering at all: tokens share a cluster only if all their features are equal.

    >>> DistinctRows().fit_predict([[1, 0], [0, 1], [1, 0]]).tolist()
    [0, 1, 0]
    """

    def fit(self, X: Any, y: None = None) -> Self:
        table = pd.DataFrame(X)
        self.labels_ = table.groupby(list(table), sort=False, dropna=False).ngroup().to_numpy()
        return self
