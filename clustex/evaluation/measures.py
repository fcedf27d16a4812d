"""Precision, recall and F from counts, as the thesis defines them."""

from typing import Any

import pandas as pd

COUNTS = ["TE", "CE", "TC"]
# The columns of compare() that are scores, and what tables and plots call them.
MEASURES = {
    "before_f1": "Cluster F1, before refinement",
    "after_f1": "Cluster F1, refined",
    "record_f1": "Strict record F1",
    "tolerant_record": "Tolerant record F1",
    "tolerant_cell": "Tolerant cell F1",
    "found": "Found F1",
    "whole": "Whole fields",
    "tidy": "Tidy columns",
}


def f_measure(extracted: Any, correct: Any, true: Any, beta: float = 1) -> Any:
    """The weighted harmonic mean of precision and recall, for numbers or columns of them."""
    return (1 + beta**2) * correct / (beta**2 * true + extracted)


def measures(counts: pd.DataFrame, beta: float = 1) -> pd.DataFrame:
    """The table with P, R and F (named F1, F2, ...) added, from its TE, CE and TC.

    TE values were extracted, CE of them correctly, and TC are on the page. With nothing
    extracted, P is undefined and F is 0.

    >>> measures(pd.DataFrame({"TE": [8], "CE": [6], "TC": [12]}))
       TE  CE  TC     P    R   F1
    0   8   6  12  0.75  0.5  0.6
    """
    extracted, correct, true = (counts[name].astype(float) for name in COUNTS)
    f = f_measure(extracted, correct, true, beta)
    return counts.assign(P=correct / extracted, R=correct / true, **{f"F{beta:g}": f})


def averages(counts: pd.DataFrame, beta: float = 1) -> pd.DataFrame:
    """Two rows: "micro" scores the summed counts, "macro" is the mean of the defined scores."""
    micro = measures(counts[COUNTS].sum().to_frame("micro").T, beta)
    macro = measures(counts[COUNTS], beta).drop(columns=COUNTS).mean().to_frame("macro").T
    return pd.concat([micro, macro]).astype(dict.fromkeys(COUNTS, "Int64"))
