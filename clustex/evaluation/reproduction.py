"""reproduce(): the thesis's evaluation, run again and set beside its printed figures."""

import os

import pandas as pd

from clustex.evaluation.comparison import compare
from clustex.evaluation.examples import load_examples
from clustex.evaluation.measures import COUNTS, measures
from clustex.evaluation.printed import printed_records
from clustex.evaluation.runs import METHODS


def reproduce(folder: str | os.PathLike[str] | None = None) -> pd.DataFrame:
    """Run the thesis's evaluation again, with both methods.

    Parameters
    ----------
    folder : path, optional
        Your own pages, each NAME.html with its labels in NAME.json or NAME.csv. By default the
        seven reconstructions, which are model-labelled.

    Returns
    -------
    DataFrame
        Strict whole-record scores for each `page` and `run`. "printed" and "recomputed" (from the
        thesis's counts) are about its original pages. "automatic" and "hinted" are the thesis's
        method run here, and "default" is the default method. `source` says which page was scored,
        by whose labels.
    """
    examples = load_examples(folder)
    names = [example.name for example in examples]
    scores = compare(METHODS, examples)
    measured = measures(scores[["page", "run", *COUNTS]]).assign(source=scores["labels"])
    printed = printed_records().rename_axis("page").reset_index()
    printed = printed[printed["page"].isin(names)].assign(source="original, from the thesis")
    parts = [printed.assign(run="printed"), measures(printed).assign(run="recomputed"), measured]
    table = pd.concat(parts)[measured.columns]
    return table.sort_values(
        "page", key=lambda pages: pages.map(names.index), kind="stable", ignore_index=True
    )


def side_by_side(table: pd.DataFrame) -> pd.DataFrame:
    """What reproduce() gives, as Table 5.22 has it: a row a page, in percent."""
    runs = {
        run: rows.set_index("page")[["P", "R", "F1"]] * 100
        for run, rows in table.groupby("run", sort=False)
    }
    order = [run for run in ("printed", "recomputed", *METHODS) if run in runs]
    wide = pd.concat(runs, axis="columns")[order].reindex(table["page"].unique())
    return pd.concat([wide, wide.mean(skipna=False).to_frame("mean").T])
