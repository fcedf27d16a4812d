"""Intervals and paired tests for what compare() gives. The unit of observation is the site."""

from collections.abc import Hashable
from itertools import combinations

import numpy as np
import pandas as pd
from scipy.stats import t as student

from clustex.errors import ClusTexError
from clustex.evaluation.measures import MEASURES

ALPHA = 0.05


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """Each run's mean scores, with their margins. To tell whether two differ, use `differences`.

    Parameters
    ----------
    scores : DataFrame
        What `compare` gave. Seeds are averaged first.

    Returns
    -------
    DataFrame
        A row a run: each measure's mean over pages, and the mean `seconds` a page. A `_margin` is
        half the width of the mean's 95% interval over sites, and NaN for one site.

    Examples
    --------
    >>> scores = {"run": "a", "page": ["x", "y"], "seed": 0, "record_f1": [0.5, 1], "seconds": 1}
    >>> summarise(pd.DataFrame(scores))["record_f1"].to_dict()
    {'a': 0.75}
    """
    measures = [measure for measure in MEASURES if measure in scores]
    rows: dict[Hashable, dict[str, float]] = {}
    for run, pages in _by_page(scores, [*measures, "seconds"]).groupby("run", sort=False):
        row = rows[run] = {}
        for measure in measures:
            mean, error, sites = _estimate(pages[measure])
            row |= {measure: mean, f"{measure}_margin": error * _quantile(ALPHA, sites)}
        row |= {"seconds": pages["seconds"].mean(), "pages": len(pages)}
    summary = pd.DataFrame(list(rows.values()), pd.Index(rows, name="run"))
    return summary.assign(seeds=scores.groupby("run")["seed"].nunique())


def differences(
    scores: pd.DataFrame, against: str | None = None, measure: str = "record_f1"
) -> pd.DataFrame:
    """Paired t-tests between runs, over sites, corrected for the number of comparisons.

    Parameters
    ----------
    scores : DataFrame
        What `compare` gave. Seeds are averaged, and two runs are paired on the pages they share.
    against : str, optional
        The run that each other run is compared with. By default every pair is compared.
    measure : str
        A column of `scores`.

    Returns
    -------
    DataFrame
        For each `run` and the one it is compared `against`: the mean `difference` over pages, its
        95% interval from `low` to `high`, and `p`. Bonferroni's correction applies to both, so an
        interval excludes 0 just when p is under 0.05. `p_alone` is uncorrected. `wins` and
        `losses` count sites.

    Examples
    --------
    >>> scores = {"run": list("aabb"), "page": list("xyxy"), "record_f1": [0.25, 0.5, 1, 0.75]}
    >>> differences(pd.DataFrame(scores), against="a")["difference"].to_dict()
    {('b', 'a'): 0.5}
    """
    check_measure(measure, scores)
    wide = _by_page(scores, [measure])[measure].unstack("run")
    runs = scores["run"].unique().tolist()
    if against is not None and against not in runs:
        raise ClusTexError(f"no run is named {against!r}; choose from {', '.join(map(str, runs))}")
    if len(runs) < 2:
        raise ClusTexError("a difference needs two runs")
    if against is None:
        pairs = [(run, other) for other, run in combinations(runs, 2)]
    else:
        pairs = [(run, against) for run in runs if run != against]
    rows = [_test(wide[run] - wide[other], len(pairs)) for run, other in pairs]
    return pd.DataFrame(rows, pd.MultiIndex.from_tuples(pairs, names=["run", "against"]))


def check_measure(measure: str, scores: pd.DataFrame) -> None:
    if measure not in MEASURES or measure not in scores:
        raise ClusTexError(f"measure must be one of {', '.join(MEASURES)}, not {measure!r}")


def _test(gains: pd.Series, comparisons: int) -> dict[str, float]:
    mean, error, sites = _estimate(gains)
    margin = error * _quantile(ALPHA / comparisons, sites)
    by_site = gains.groupby("site").mean().round(12)  # equal scores may differ in the last bit
    if sites > 1 and not by_site.any():
        p = 1.0
    else:
        p = 2 * student.sf(abs(mean) / np.maximum(error, 1e-12), sites - 1)
    return {
        "difference": mean,
        "low": mean - margin,
        "high": mean + margin,
        "p": np.minimum(p * comparisons, 1),
        "p_alone": p,
        "wins": (by_site > 0).sum(),
        "losses": (by_site < 0).sum(),
        "sites": sites,
    }


def _by_page(scores: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    if not isinstance(scores, pd.DataFrame) or not {"run", "page", *columns} <= set(scores):
        raise ClusTexError("scores must be a table that compare() gave")
    sited = scores if "site" in scores else scores.assign(site=scores["page"])
    return sited.groupby(["run", "site", "page"], sort=False)[columns].mean()


def _estimate(values: pd.Series) -> tuple[float, float, int]:
    """The mean over pages, its standard error if only sites are independent, and their number."""
    values = values.dropna()
    # The cluster-robust error. With equally many pages a site, it is that of the sites' means.
    residuals = (values - values.mean()).groupby("site").sum()
    sites = len(residuals)
    error = residuals.std() * sites**0.5 / len(values) if sites > 1 else np.nan
    return values.mean(), error, sites


def _quantile(alpha: float, sites: int) -> float:
    return student.ppf(1 - alpha / 2, sites - 1)
