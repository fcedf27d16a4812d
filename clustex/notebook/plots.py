"""Plots of results and scores."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps, pyplot
from matplotlib.axes import Axes

from clustex.errors import ClusTexError
from clustex.evaluation.measures import COUNTS, MEASURES, measures
from clustex.evaluation.scoring import Evaluation
from clustex.evaluation.significance import ALPHA, differences, summarise
from clustex.extraction.result import Extraction

# Okabe and Ito's palette, which stays distinct under colour blindness.
COLOURS = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#F0E442", "#000000"]
_GREY = "#B0B0B0"
_REPRODUCED = {
    "printed": ("thesis, as printed\n(original pages)", _GREY),
    "automatic": ("thesis method,\nautomatic", COLOURS[4]),
    "hinted": ("thesis method,\nwith its hints", COLOURS[0]),
    "default": ("default\nmethod", COLOURS[1]),
}


def plot_scores(
    scores: Evaluation | pd.DataFrame, printed: pd.DataFrame | None = None, ax: Axes | None = None
) -> Axes:
    """Bars of each field's precision, recall and F.

    Parameters
    ----------
    scores : Evaluation or DataFrame
        From `evaluate`, or a table like its `clusters`, with a row for each field.
    printed : DataFrame, optional
        Published scores with the same rows and columns, drawn over the bars as marks.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import clustex
    >>> nyu = clustex.load_example("nyu")
    >>> ax = plot_scores(clustex.evaluate(clustex.extract(nyu.page), nyu.labels))
    """
    table = scores.clusters if isinstance(scores, Evaluation) else scores
    table = table.drop(columns=["cluster", "TE", "CE", "TC"], errors="ignore").astype(float)
    ax, places = _bars(table, ax)
    if printed is not None:
        marks = printed.reindex(index=table.index, columns=table.columns).to_numpy(float)
        ax.plot(marks.T.ravel(), places.ravel(), "kD", markersize=4, label="as printed")
    return _finish(ax, "score", limit=1.03)


def plot_clusters(result: Extraction | pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Bars of the tokens in each cluster, before and after refinement.

    Parameters
    ----------
    result : Extraction or DataFrame
        Or a table with a row for each cluster, and the counts before and after as columns.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import clustex
    >>> ax = plot_clusters(clustex.extract(clustex.load_example("nyu").page, method="thesis"))
    """
    if isinstance(result, Extraction):
        tokens = result.tokens
        counts = {"before": tokens["cluster"], "after": tokens["refined"]}
        result = pd.DataFrame({when: c.value_counts() for when, c in counts.items()}).sort_index()
    ax, _ = _bars(result.fillna(0).rename(index={-1: "none"}), ax, [_GREY, COLOURS[0]])
    ax.set_ylabel("cluster")
    return _finish(ax, "tokens")


def plot_patterns(result: Extraction | pd.DataFrame, top: int = 8, ax: Axes | None = None) -> Axes:
    """Bars of the commonest valid patterns, with the chosen one in colour.

    Parameters
    ----------
    result : Extraction or DataFrame
        A result of the thesis's method, or a table like its `rule.patterns`.
    top : int
        How many patterns to show.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import clustex
    >>> ax = plot_patterns(clustex.extract(clustex.load_example("nyu").page, method="thesis"))
    """
    if isinstance(result, Extraction):
        if not hasattr(result.rule, "patterns"):
            raise ClusTexError('only method="thesis" counts patterns')
        result = result.rule.patterns
    shown = result.head(top)
    names = [
        ("PAT  " if chosen else "") + " ".join(map(str, pattern))
        for pattern, chosen in zip(shown["pattern"], shown["chosen"], strict=True)
    ]
    ax = _rows(names, 1, ax)
    colours = [COLOURS[0] if chosen else _GREY for chosen in shown["chosen"]]
    ax.bar_label(ax.barh(range(len(shown)), shown["count"], 0.7, color=colours), padding=2)
    ax.margins(x=0.12)
    return _finish(ax, "occurrences")


def plot_comparison(
    scores: pd.DataFrame,
    measures: Sequence[str] = ("before_f1", "after_f1", "record_f1"),
    ax: Axes | None = None,
) -> Axes:
    """Bars of each run's mean scores over pages, with 95% intervals over sites.

    Parameters
    ----------
    scores : DataFrame
        From `compare`.
    measures : list of str
        Its columns to draw.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import clustex
    >>> ax = plot_comparison(clustex.compare({"default": {}}), ["record_f1"])
    """
    summary = summarise(scores)
    means = summary[list(measures)]
    margins = summary[[f"{measure}_margin" for measure in measures]].to_numpy().T.ravel()
    colours = [COLOURS[list(MEASURES).index(measure)] for measure in measures]
    ax, places = _bars(means.rename(columns=MEASURES), ax, colours)
    values = means.to_numpy().T.ravel()
    reach = [np.minimum(margins, values), np.minimum(margins, 1 - values)]  # scores end at 0 and 1
    ax.errorbar(values, places.ravel(), xerr=reach, fmt="none", color="black", linewidth=1)
    _write_values(ax, values, places.ravel(), np.minimum(values + np.nan_to_num(margins), 1))
    pages = scores["page"].nunique()
    return _finish(ax, f"F1, mean of {pages} pages" if pages > 1 else "F1", limit=1.08)


def plot_differences(
    scores: pd.DataFrame, against: str, measure: str = "record_f1", ax: Axes | None = None
) -> Axes:
    """Each run's paired difference from one run, in colour if its corrected interval excludes 0.

    Parameters
    ----------
    scores : DataFrame
        From `compare`.
    against : str
        The name of the run that the others are compared with.
    measure : str
        A column of `scores`.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import clustex
    >>> runs = {"default": {}, "thesis": {"method": "thesis"}}
    >>> ax = plot_differences(clustex.compare(runs), "default")
    """
    tests = differences(scores, against, measure).droplevel("against")
    ax = _rows(tests.index, 1, ax)
    colours = [COLOURS[0] if p < ALPHA else _GREY for p in tests["p"]]
    ax.hlines(range(len(tests)), tests["low"], tests["high"], colors=colours, linewidth=2)
    ax.scatter(tests["difference"], range(len(tests)), color=colours, zorder=3)
    ax.axvline(0, color="black", linewidth=0.8)
    limits = ax.get_xlim()
    _finish(ax, f"{MEASURES[measure]}: difference from {against}").set_xlim(limits)
    return ax


def plot_fields(
    fields: pd.DataFrame, measure: str = "F1", stage: str = "before", ax: Axes | None = None
) -> Axes:
    """A heat map of each run's score on each site's fields.

    A site's pages are summed. A cell is grey where P is undefined, as nothing was extracted.

    Parameters
    ----------
    fields : DataFrame
        From `compare(by_field=True)`.
    measure : {"P", "R", "F1"}
    stage : {"before", "after"}
        Whether the clusters are scored before or after refinement.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import clustex
    >>> ax = plot_fields(clustex.compare({"default": {}}, by_field=True))
    """
    if measure not in ("P", "R", "F1") or stage not in ("before", "after"):
        raise ClusTexError('measure must be "P", "R" or "F1", and stage "before" or "after"')
    by_field = fields[fields["stage"] == stage].groupby(["run", "site", "field"], sort=False)
    scores = measures(by_field[COUNTS].sum()).reset_index()
    scores["field"] = scores["site"].astype(str) + " " + scores["field"]
    table = scores.pivot(index="run", columns="field", values=measure)
    table = table.loc[scores["run"].unique(), scores["field"].unique()]
    ax = _rows(table.index, 1, ax)
    colours = colormaps["viridis"].with_extremes(bad=_GREY)
    image = ax.imshow(table, colours, vmin=0, vmax=1, aspect="auto")
    ax.set_xticks(range(table.shape[1]), table.columns, rotation=90, fontsize=8, parse_math=False)
    ax.figure.colorbar(image, ax=ax, label=measure, pad=0.01)
    return ax


def plot_reproduction(table: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Bars of whole-record F1 by page, beside the figures printed in the thesis.

    Parameters
    ----------
    table : DataFrame
        From `reproduce`.
    ax : Axes, optional
        Where to draw; by default on a new figure.

    Returns
    -------
    Axes

    Examples
    --------
    >>> import clustex
    >>> ax = plot_reproduction(clustex.reproduce())
    """
    runs = [run for run in _REPRODUCED if run in set(table["run"])]
    wide = table.pivot(index="page", columns="run", values="F1").loc[table["page"].unique(), runs]
    names, colours = zip(*(_REPRODUCED[run] for run in runs), strict=True)
    ax, places = _bars(wide.set_axis(list(names), axis="columns"), ax, colours)
    values = wide.to_numpy().T.ravel()
    _write_values(ax, values, places.ravel(), values)
    rebuilt = table["source"].str.startswith("reconstruction").any()
    where = "; coloured bars are for model-labelled reconstructions" if rebuilt else ""
    return _finish(ax, f"whole-record F1{where}", limit=1.08)


def _rows(names: Iterable[Any], bars: int, ax: Axes | None) -> Axes:
    """Axes with a row for each name, from the top down."""
    labels = [str(name) for name in names]
    if ax is None:
        height = 1.2 + len(labels) * (0.12 + 0.15 * bars)
        ax = pyplot.figure(figsize=(7.5, height), layout="constrained").add_subplot()
    ax.set_yticks(range(len(labels)), labels, parse_math=False)  # a name may hold dollar signs
    ax.set_ylim(len(labels) - 0.5, -0.5)
    return ax


def _bars(
    table: pd.DataFrame, ax: Axes | None, colours: Sequence[str] = COLOURS
) -> tuple[Axes, np.ndarray]:
    """A group of bars for each row. Also gives the bars' places, a row for each column."""
    count = len(table.columns)
    ax = _rows(table.index, count, ax)
    height = 0.8 / count
    places = np.arange(len(table)) + (np.arange(count)[:, None] - (count - 1) / 2) * height
    for (name, values), row, colour in zip(table.items(), places, colours, strict=False):
        ax.barh(row, values, height, color=colour, label=str(name), edgecolor="white", lw=0.4)
    return ax, places


def _write_values(ax: Axes, values: np.ndarray, places: np.ndarray, ends: np.ndarray) -> None:
    for value, place, end in zip(values, places, ends, strict=True):
        if not np.isnan(value):
            ax.text(end + 0.008, place, f"{value:.3f}", va="center_baseline", fontsize=8)


def _finish(ax: Axes, label: str, limit: float | None = None) -> Axes:
    ax.set_xlabel(label)
    ax.set_xlim(0, limit)
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(axis="y", length=0)
    handles, _ = ax.get_legend_handles_labels()
    if handles:
        ax.legend(
            loc="lower left",
            bbox_to_anchor=(0, 1),
            ncols=len(handles),
            frameon=False,
            fontsize=9,
            borderaxespad=0,
            columnspacing=1,
            handlelength=1,
        )
    return ax
