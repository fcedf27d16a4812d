"""Scores for a grouping of pages."""

from collections import Counter
from collections.abc import Hashable, Iterable
from math import comb

import pandas as pd

from clustex.errors import ClusTexError
from clustex.evaluation.measures import measures


def score_groups(truth: Iterable[Hashable], found: Iterable[Hashable]) -> pd.DataFrame:
    """Score a grouping against the true one, by three measures.

    Parameters
    ----------
    truth, found : iterable
        A label for each page, in one order. Only which pages share a label counts.

    Returns
    -------
    DataFrame
        Precision, recall and F1, with a row a measure. `strict` is the AllRight paper's: a group
        of two or more pages is right only if it equals a true group. `pairs` counts pairs of
        pages, and `b_cubed` averages each page's own precision and recall. A share of nothing is
        NaN.

    Examples
    --------
    >>> score_groups("aabbb", "xxyyz").round(2)
             precision  recall    f1
    strict         0.5    0.50  0.50
    pairs          1.0    0.50  0.67
    b_cubed        1.0    0.73  0.85
    """
    truth, found = list(truth), list(found)
    if len(truth) != len(found) or not truth:
        raise ClusTexError(f"{len(truth)} true labels and {len(found)} found: need one a page")
    if any(pd.isna(label) is True for label in truth + found):
        raise ClusTexError("a page has no label; give a page that stands alone one of its own")
    true, ours, both = Counter(truth), Counter(found), Counter(zip(truth, found, strict=True))
    exact = sum(1 < size == true[a] == ours[b] for (a, b), size in both.items())
    counts = pd.DataFrame(
        [
            [exact, *(sum(size > 1 for size in sizes.values()) for sizes in (ours, true))],
            [sum(comb(size, 2) for size in sizes.values()) for sizes in (both, ours, true)],
        ],
        index=["strict", "pairs"],
        columns=["CE", "TE", "TC"],
    )
    scores = measures(counts)[["P", "R", "F1"]].set_axis(["precision", "recall", "f1"], axis=1)
    precision = sum(size**2 / ours[b] for (_, b), size in both.items()) / len(truth)
    recall = sum(size**2 / true[a] for (a, _), size in both.items()) / len(truth)
    scores.loc["b_cubed"] = [precision, recall, 2 * precision * recall / (precision + recall)]
    return scores
