"""A comparison as a table for a paper, with a caption that says what the figures rest on."""

import re
from collections.abc import Sequence
from html import escape

import pandas as pd
from tabulate import LATEX_ESCAPE_RULES, tabulate

from clustex.errors import ClusTexError
from clustex.evaluation.measures import MEASURES
from clustex.evaluation.significance import check_measure, differences, summarise


class ResultsTable:
    """Each run's mean scores, and its paired difference from one of the runs.

    Parameters
    ----------
    scores : DataFrame
        What `compare` gave.
    against : str, optional
        The run that the others are tested against, on the first of `measures`.
    measures : list of str
        Columns of `scores`. By default the strict and the tolerant record F1.

    Attributes
    ----------
    cells : DataFrame
        The figures as text.
    caption : str
        The pages, who labelled them, and the statistics.

    Examples
    --------
    >>> from clustex import compare
    >>> table = ResultsTable(compare({"preset": {}, "generic": {"features": "generic"}}), "preset")
    >>> table.caption[:60]
    'Means over 7 pages of 7 sites (reconstruction, model-labelle'
    """

    def __init__(
        self,
        scores: pd.DataFrame,
        against: str | None = None,
        measures: Sequence[str] = ("record_f1", "tolerant_record"),
    ) -> None:
        if isinstance(measures, str) or not measures:
            raise ClusTexError(f'measures must be a list, like ["record_f1"], not {measures!r}')
        summary = summarise(scores)
        for measure in measures:
            check_measure(measure, scores)
        self.cells = pd.DataFrame(
            {MEASURES[m]: list(map(_mean, summary[m], summary[f"{m}_margin"])) for m in measures},
            summary.index,
        )
        if summary["pages"].nunique() > 1:
            self.cells["Pages"] = summary["pages"].astype(str)
        pages, sites = scores["page"].nunique(), scores["site"].nunique()
        self.caption = (
            f"Means over {pages} pages of {sites} sites ({'; '.join(scores['labels'].unique())})"
        )
        if (seeds := summary["seeds"].max()) > 1:
            self.caption += f", with {seeds} seeds averaged where they matter"
        self.caption += ". ± is a 95% interval over sites."
        if against is not None:
            self._add_tests(differences(scores, against, measures[0]), against, measures[0])

    def _add_tests(self, tests: pd.DataFrame, against: str, measure: str) -> None:
        tests = tests.droplevel("against").dropna(subset="p")
        shown = {
            "Difference": [
                f"{d:+.3f} [{a:+.3f}, {b:+.3f}]"
                for d, a, b in tests[["difference", "low", "high"]].to_numpy()
            ],
            "p": ["<0.001" if p < 0.001 else f"{p:.3f}" for p in tests["p"]],
        }
        for place, (title, cells) in enumerate(shown.items(), 1):  # beside the measure they test
            column = pd.Series(cells, tests.index, dtype=object)
            self.cells.insert(place, title, column.reindex(self.cells.index, fill_value=""))
        name = MEASURES[measure][0].lower() + MEASURES[measure][1:]
        self.caption += f" Differences are from {against}, in {name}, by paired t-tests over sites."
        if (count := len(self.cells) - 1) > 1:
            self.caption += (
                f" Their 95% intervals and p are Bonferroni-corrected for {count} comparisons."
            )

    def to_markdown(self) -> str:
        """The table and its caption."""
        cells = self.cells.rename(index=lambda run: str(run).replace("|", "\\|"))
        return f"{_drawn(cells, 'github')}\n\n{self.caption}\n"

    def to_latex(self) -> str:
        """A `table` environment. It needs the package booktabs."""
        caption = self.caption.translate(str.maketrans(LATEX_ESCAPE_RULES))
        lines = [r"\begin{table}", r"\centering\small", rf"\caption{{{caption}}}"]
        body = re.sub(r"(?<=[ \[])-(?=\d)", "$-$", _drawn(self.cells, "latex_booktabs"))
        lines += [body, r"\end{table}", ""]
        return "\n".join(lines).replace("±", r"$\pm$")

    def __repr__(self) -> str:
        return f"{_drawn(self.cells, 'simple')}\n{self.caption}"

    def _repr_html_(self) -> str:
        table = self.cells.rename_axis(None).to_html(border=0)
        return f"<div>{table}<p>{escape(self.caption)}</p></div>"


def _mean(mean: float, margin: float) -> str:
    if pd.isna(mean):
        return ""
    return f"{mean:.3f}" if pd.isna(margin) else f"{mean:.3f} ± {margin:.3f}"


def _drawn(cells: pd.DataFrame, style: str) -> str:
    rows = cells.reset_index().to_numpy().tolist()
    return tabulate(rows, ["Run", *cells.columns], style, disable_numparse=True)
