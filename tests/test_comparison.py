import matplotlib
import pandas as pd
import pytest
from matplotlib import pyplot
from sklearn.cluster import AgglomerativeClustering, KMeans

import clustex
from clustex import ClusTexError
from clustex.evaluation import runs
from clustex.evaluation.printed import Printed
from clustex.notebook import plots

matplotlib.use("Agg")
NYU = clustex.load_example("nyu")
RESULT = clustex.extract(NYU.page, method="thesis", features="courses")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def test_a_row_agrees_with_evaluate():
    row = clustex.compare({"plain": {}}, [NYU]).iloc[0]
    scores = clustex.evaluate(RESULT, NYU.labels)
    assert row["record_f1"] == scores.records["F1"]
    assert row["after_f1"] == scores.table.loc["micro", "F1"]
    before = scores.before[["TE", "CE", "TC"]].sum()
    assert row["before_f1"] == 2 * before["CE"] / (before["TE"] + before["TC"])


def test_only_runs_that_a_seed_can_change_are_repeated():
    ways = {
        "seeded": {"clusterer": KMeans(4)},
        "fixed": {"clusterer": KMeans(4, random_state=1)},
        "certain": {"clusterer": AgglomerativeClustering(4)},
        "skipped": lambda example: None,
    }
    first, second = (clustex.compare(ways, [NYU], 3).drop(columns="seconds") for _ in range(2))
    assert first["run"].tolist() == ["seeded"] * 3 + ["fixed", "certain"]
    assert first.equals(second)


def test_without_a_pattern_the_clusters_are_still_scored():
    scores = clustex.compare({"found": {}, "none": {"threshold": 0.999}}, [NYU])
    assert scores["before_f1"][1] == scores["before_f1"][0] > 0.8
    assert scores.loc[1, ["after_f1", "record_f1", "TE", "TC"]].tolist() == [0, 0, 0, 68]


def test_a_faulty_run_is_an_error_not_a_zero():
    with pytest.raises(ClusTexError, match="sise"):
        clustex.compare({"typo": {"sise": 3}}, [NYU])
    with pytest.raises(ClusTexError, match="dict of options"):
        clustex.compare({"bare": KMeans(3)}, [NYU])


def test_every_published_run_works():
    ways = runs.CLUSTERERS | runs.FEATURES | runs.TOLERANCES | runs.THRESHOLDS
    assert clustex.compare(ways, [NYU])["run"].tolist() == list(ways)
    pages = [NYU, clustex.load_example("buy_com")]
    without = {"price": runs.leave_one_out(pages)["without is_price"]}
    assert clustex.compare(without, pages)["page"].tolist() == ["buy_com"]


def test_a_function_from_a_page_to_a_table_is_a_run():
    def refuse(page):
        raise clustex.NoListingError("none")

    ways = {
        "perfect": lambda page: page.labels.table.iloc[::-1, ::-1],
        "half": lambda page: page.labels.table[:34],
        "result": lambda page: clustex.extract(page, method="thesis", features="courses"),
        "options": {},
        "refuses": refuse,
    }
    scores = clustex.compare(ways, [NYU]).set_index("run").drop(columns="seconds")
    assert scores.loc[["perfect", "half", "refuses"], "record_f1"].tolist() == [1, 2 / 3, 0]
    assert scores.loc["half", "tolerant_record"] == 2 / 3
    assert pd.isna(scores.loc["perfect", "before_f1"])
    assert scores.loc["result"].equals(scores.loc["options"])


def test_a_function_that_fails_is_named_with_its_page():
    with pytest.raises(ZeroDivisionError) as raised:
        clustex.compare({"mine": lambda page: 1 / 0}, [NYU])
    assert raised.value.__notes__ == ["in the run 'mine', on the page 'nyu'"]
    with pytest.raises(ClusTexError, match="gives a list"):
        clustex.compare({"mine": pd.read_html}, [NYU])


def test_a_comparison_is_plotted_as_its_means():
    scores = pd.DataFrame({"run": "r", "page": ["a", "b"], "seed": 0, "seconds": 1})
    scores = scores.assign(before_f1=[0, 0.2], after_f1=[0.2, 0.4], record_f1=[0.4, 0.6])
    assert widths(plots.plot_comparison(scores)) == pytest.approx([0.1, 0.3, 0.5])


def widths(ax):
    return [bar.get_width() for bar in ax.patches]


def test_plots_draw_the_figures_on_the_given_axes():
    _, (first, second, third) = pyplot.subplots(3)
    scores, printed = clustex.evaluate(RESULT, NYU.labels), Printed("nyu").clusters
    assert plots.plot_scores(scores, printed, ax=first) is first
    assert widths(first) == scores.clusters[["P", "R", "F1"]].to_numpy().T.ravel().tolist()
    assert list(first.lines[0].get_xdata()[:3]) == printed["P"].tolist()
    assert sum(widths(plots.plot_clusters(RESULT, ax=second))) == 2 * 219
    assert widths(plots.plot_patterns(Printed("nyu").patterns, 3, ax=third)) == [43, 39, 39]


def test_field_names_are_never_read_as_formulas():
    table = pd.DataFrame({"P": [1], "R": [1], "F1": [1]}, [r"$\nonsense$"])
    ax = plots.plot_scores(table)
    ax.figure.canvas.draw()
    assert ax.get_yticklabels()[0].get_text() == r"$\nonsense$"


def test_by_field_agrees_with_evaluate():
    fields = clustex.compare({"plain": {}, "table": lambda e: e.labels.table}, [NYU], by_field=True)
    scores = clustex.evaluate(RESULT, NYU.labels)
    assert fields["F1"].tolist() == [*scores.before["F1"], *scores.clusters["F1"]]
    assert fields["field"].tolist() == NYU.labels.fields * 2
    drawn = plots.plot_fields(fields, "P", "after").images[0].get_array()
    assert drawn.tolist() == [scores.clusters["P"].tolist()]


def test_the_pandas_baseline_keeps_text_and_refuses_a_page_without_a_table(tmp_path):
    labels = pd.DataFrame({"code": ["007", "010"], "price": ["1,000.50", "N/A"]})
    rows = "<tr><th>a<th>b<tr><td>007<td>1,000.50<tr><td>010<td>N/A"
    (tmp_path / "a.html").write_text(f"<table>{rows}</table><table><tr><td>1</table>")
    (tmp_path / "b.html").write_text("<p>007")
    pages = [clustex.Example(tmp_path / name, labels) for name in ("a.html", "b.html")]
    scores = clustex.compare({"pandas": runs.BASELINES["pandas.read_html"]}, pages)
    assert scores["record_f1"].tolist() == [1, 0]
