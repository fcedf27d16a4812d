import matplotlib
import numpy as np
import pandas as pd
import pytest
from scipy import stats

from clustex import ClusTexError, ResultsTable
from clustex.evaluation.significance import differences, summarise
from clustex.notebook.plots import plot_differences

matplotlib.use("Agg")
A = np.array([0.1, 0.5, 0.9, 0.3, 0.7, 0.2])
B = A + np.array([0.05, 0.06, 0.04, 0.05, 0.07, 0.03])
C = A[::-1]


def scores_of(**runs):
    rows = [
        {"page": f"p{n}", "site": f"s{n}", "run": run, "record_f1": value}
        for run, values in runs.items()
        for n, value in enumerate(values)
    ]
    return pd.DataFrame(rows).assign(seed=0, seconds=1, labels="model-labelled by A_1 & co")


def test_a_margin_is_the_t_interval_over_sites():
    row = summarise(scores_of(a=A)).loc["a"]
    low, high = stats.ttest_1samp(A, 0).confidence_interval()
    assert [row["record_f1"], row["record_f1_margin"]] == pytest.approx(
        [A.mean(), (high - low) / 2]
    )


def test_differences_are_paired_t_tests_with_bonferronis_correction():
    tests = differences(scores_of(a=A, b=B, c=C), against="a")
    expected = stats.ttest_rel(B, A)
    b = tests.loc["b", "a"]
    assert [b["p_alone"], b["p"]] == pytest.approx([expected.pvalue, 2 * expected.pvalue])
    assert [b["low"], b["high"]] == pytest.approx(expected.confidence_interval(0.975))
    assert b[["wins", "losses", "sites"]].tolist() == [6, 0, 6]
    assert differences(scores_of(a=A, b=B, c=C))["p"]["b", "a"] == pytest.approx(
        3 * expected.pvalue
    )


@pytest.mark.parametrize("again", [{"seed": 1}, {"page": lambda table: table["page"] + "--2"}])
def test_more_seeds_or_pages_of_the_same_sites_add_no_certainty(again):
    once = scores_of(a=A, b=B)
    twice = pd.concat([once, once.assign(**again)])
    pd.testing.assert_frame_equal(differences(twice), differences(once))


def test_runs_are_paired_on_the_pages_that_they_share():
    row = differences(scores_of(a=A, b=B[:3])).iloc[0]
    assert [row["difference"], row["sites"]] == pytest.approx([0.05, 3])


def test_equal_runs_and_single_sites_claim_nothing():
    assert differences(scores_of(a=A, b=A))["p"].tolist() == [1]
    assert differences(scores_of(a=[0.1], b=[0.9]))[["low", "p"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("options", "cause"), [({"against": "z"}, "no run is named"), ({"measure": "seed"}, "measure")]
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(ClusTexError, match=cause):
        differences(scores_of(a=A, b=B), **options)


def test_a_table_escapes_its_text_and_says_whose_labels_it_rests_on():
    table = ResultsTable(scores_of(**{"a": A, "b_2 | 5%": B, "<c>": C}), "a", ["record_f1"])
    assert table.cells.iloc[1].tolist() == ["0.500 ± 0.328", "+0.050 [+0.032, +0.068]", "<0.001"]
    assert "6 pages of 6 sites (model-labelled by A_1 & co)" in table.to_markdown()
    assert "corrected for 2 comparisons" in repr(table)
    assert r"| b_2 \| 5% " in table.to_markdown()
    assert "&lt;c&gt;" in table._repr_html_()
    for part in (r"A\_1 \& co", r"95\% interval", r"b\_2 ", r"0.500 $\pm$ 0.328", r"\toprule"):
        assert part in table.to_latex()


def test_the_plot_draws_each_interval():
    scores = scores_of(a=A, b=B, c=C)
    lines = plot_differences(scores, "a").collections[0].get_segments()
    drawn = np.array(lines)[:, :, 0]
    assert drawn == pytest.approx(differences(scores, "a")[["low", "high"]].to_numpy())
