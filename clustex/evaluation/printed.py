"""The figures that the thesis prints for its original pages. Nothing here is a measurement."""

import json
from functools import cache
from typing import Any

import pandas as pd

from clustex.errors import ClusTexError
from clustex.evaluation.examples import DATA
from clustex.evaluation.measures import COUNTS

_SCORES = ["P", "R", "F1"]


@cache
def _read() -> dict[str, Any]:
    return json.loads((DATA / "printed.json").read_text("utf-8"))


def _as_fractions(rows: dict[str, dict[str, Any]]) -> pd.DataFrame:
    table = pd.DataFrame(list(rows.values()), list(rows))
    table[_SCORES] = table[_SCORES].astype(float) / 100
    return table


def printed_records() -> pd.DataFrame:
    """Table 5.22 as printed, errors included, with the counts that the prose gives."""
    pages = _read()["pages"]
    return _as_fractions({name: page["records"] for name, page in pages.items()})


def embley() -> pd.Series:
    """P, R and F1 of Embley et al. on Buy.com, as section 5.5 quotes them."""
    return pd.Series(_read()["embley_buy_com"]) / 100


class Printed:
    """One page's tables and figure, in the shapes that a result and its evaluation have."""

    def __init__(self, name: str) -> None:
        pages = _read()["pages"]
        if name not in pages:
            raise ClusTexError(f"the thesis has no page {name!r}; choose from {', '.join(pages)}")
        page = pages[name]
        self.tables = page["tables"]  # numbers: sizes before refinement, sizes after, and scores
        self.figure = page["figure"]  # the number of the list of patterns
        self.pattern = tuple(page["pattern"])
        fields = _as_fractions({row["field"]: row for row in page["fields"]})
        self.clusters = fields[["cluster", *COUNTS, *_SCORES]].astype({"cluster": "Int64"})
        self.average = page["average"]  # in percent, with its kind: micro or macro
        self.sizes = pd.DataFrame({"before": page["before"], "after": page["after"]})
        rows = [(tuple(pattern), count, first) for pattern, count, first in page["patterns"]]
        patterns = pd.DataFrame(rows, columns=["pattern", "count", "first"])
        patterns["chosen"] = [pattern == self.pattern for pattern in patterns["pattern"]]
        order = ["count", "chosen"]
        self.patterns = patterns.sort_values(order, ascending=False, kind="stable")
