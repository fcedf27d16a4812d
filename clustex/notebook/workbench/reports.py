"""The workbench's scores and table."""

import pandas as pd
from markupsafe import Markup

from clustex.notebook.display import fragments as f
from clustex.notebook.workbench.bench import Workbench

_MEASURES = ("P", "R", "F1")
_MOST_ROWS = 100


def wrong_tokens(bench: Workbench) -> pd.DataFrame:
    """The tokens that a field's cluster should not have, or lacks, in page order."""
    if bench.evaluation is None:
        return pd.DataFrame(columns=["token", "error", "field", "text"])
    errors = bench.evaluation.errors
    wrong = errors.loc[errors["level"] == "cluster", ["token", "error", "field", "text"]]
    return wrong.sort_values("token", kind="stable")


def summary(bench: Workbench) -> Markup:
    """What a change did, in a line that is in view whatever the layout."""
    size = f.counted(bench.result.listing.size if bench.result else 0, "record")
    score = f", whole-record F1 {bench.evaluation.records['F1']:.3f}" if bench.evaluation else ""
    return f.paragraph(f.bold(f"{size}{score}."))


def scores_panel(bench: Workbench) -> Markup:
    truth, evaluation = bench.subject.truth, bench.evaluation
    if truth is None:
        text = "To see scores, upload labels. clustex.label(page) makes them."
        return f.paragraph(text, style="quiet")
    rebuilt = "A reconstruction, not the original page; " if bench.subject.bundled else ""
    panel = f.paragraph(rebuilt, truth.labels.credit, ".", style="quiet")
    before = truth.score_clusters(bench.run.clusters)
    after = before if evaluation is None else evaluation.clusters
    rows = [
        f.row(f.clip(str(field), 24), *_meters(scores), f"{before['F1'][str(field)]:.3f}")
        for field, scores in after.iterrows()
    ]
    if evaluation is None:
        panel += f.paragraph("With no records, these are the clusters before refinement.")
    else:
        rows.append(f.row(f.bold("whole records"), *_meters(evaluation.records), ""))
    panel += f.grid(["field's cluster", *_MEASURES, "F1 unrefined"], rows)
    return panel if evaluation is None else panel + _wrong_table(wrong_tokens(bench))


def records_panel(bench: Workbench) -> Markup:
    if bench.result is None:
        return f.paragraph("No records.", style="quiet")
    records = bench.result.records
    cells = records.head(_MOST_ROWS).fillna("").to_numpy().tolist()
    rows = (f.row(number, *map(f.clip, texts)) for number, texts in enumerate(cells, 1))
    table = f.grid(["", *records.columns], rows)
    if len(records) <= _MOST_ROWS:
        return table
    return table + f.paragraph(f"An export has all {len(records):,} records.", style="quiet")


def _meters(scores: pd.Series) -> list[Markup]:
    return [f.meter(float(scores[name])) for name in _MEASURES]


def _wrong_table(wrong: pd.DataFrame) -> Markup:
    if wrong.empty:
        return f.paragraph("No wrong tokens.")
    rows = (
        f.row(f.clip(text, 40), error, field, action="token" * pd.notna(place), key=place)
        for place, error, field, text in wrong.head(_MOST_ROWS).to_numpy()
    )
    return f.grid([f.counted(len(wrong), "wrong token"), "", "field"], rows)
