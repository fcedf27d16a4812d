import pandas as pd
import pytest

import clustex
from clustex import ClusTexError
from clustex.evaluation.measures import measures
from clustex.evaluation.places import comparable
from clustex.evaluation.scoring import Truth
from clustex.table.listing import Column, Listing

TEXTS = ["Menu", "A1", "- Algebra", "B2", "Biology", "C3", "Chemistry", "D4", "Top", "Help"]
LABELS = pd.DataFrame(
    {"code": ["A1", "B2", "C3", "D4"], "title": ["Algebra", "Biology", "Chemistry", None]}
)


def result_of(texts, **columns):
    """A result whose columns hold the given tokens, one a record, or None."""
    page = clustex.parse(html="".join(f"<p>{text}" for text in texts))
    built = [
        Column(name, [(r, texts[p], p, p + 1) for r, p in enumerate(places) if p is not None])
        for name, places in columns.items()
    ]
    size = max(map(len, columns.values()))
    return clustex.Extraction(page, Listing(size, built, "by hand", [0] * len(texts)))


def counts(scores):
    return scores[["TE", "CE", "TC"]].to_numpy().tolist()


def test_names_order_and_unlabelled_columns_do_not_matter():
    result = result_of(TEXTS, b=[2, 4, 6, None], extra=[0], a=[1, 3, 5, 7])
    scores = clustex.evaluate(result, LABELS.assign(link_url="x").iloc[::-1])
    assert scores.columns == {"code": "a", "title": "b"}
    assert scores.table["F1"].tolist() == [1] * 5
    assert scores.errors.empty


def test_counts_and_the_errors_behind_them():
    scores = clustex.evaluate(result_of(TEXTS, a=[1, 3, 5, 7, 9], b=[2, None, 6, 8]), LABELS)
    assert counts(scores.clusters) == [[5, 4, 4], [3, 2, 3]]
    assert counts(scores.records) == [5, 2, 4]
    assert scores.table.loc["micro", "P"] == pytest.approx(6 / 8)
    assert scores.table.loc["macro", "P"] == pytest.approx((4 / 5 + 2 / 3) / 2)
    assert scores.errors.astype(object).fillna("").to_numpy().tolist() == [
        ["cluster", "extra", "code", "Help", 9, ""],
        ["cluster", "missed", "title", "Biology", 4, ""],
        ["cluster", "extra", "title", "Top", 8, ""],
        ["record", "extra", "", "B2 | ", "", 1],
        ["record", "extra", "", "D4 | Top", "", 3],
        ["record", "extra", "", "Help | ", "", 4],
        ["record", "missed", "", "B2 | Biology", "", 1],
        ["record", "missed", "", "D4 | ", "", 3],
    ]


def test_a_cluster_serves_one_field_only():
    before = clustex.evaluate(result_of(TEXTS, a=[1, 3, 5, 7]), LABELS).before
    assert counts(before) == [[10, 4, 4], [0, 0, 3]]
    assert before["P"].isna().tolist() == [False, True]
    assert before.loc["title", "F1"] == 0


def test_noise_is_no_cluster():
    truth = Truth(result_of(TEXTS, a=[1]).page, LABELS)
    scores = truth.score_clusters([-1, 0, -1, 0, -1, 0, -1, 0, -1, -1])
    assert counts(scores) == [[4, 4, 4], [0, 0, 3]]


def test_shifted_values_fail_records_but_not_clusters():
    scores = clustex.evaluate(result_of(TEXTS, a=[1, 3, 5, 7], b=[None, 2, 4, 6]), LABELS)
    assert scores.clusters["F1"].tolist() == [1, 1]
    assert scores.records["F1"] == 0


def test_columns_with_the_same_values_are_told_apart_by_place():
    texts = ["1 May", "Ayr", "Bute", "2 May", "Bute", "Ayr"]
    labels = pd.DataFrame([texts[:3], texts[3:]], columns=["day", "home", "away"])
    scores = clustex.evaluate(result_of(texts, day=[0, 3], y=[2, 5], x=[1, 4]), labels)
    assert scores.columns == {"day": "day", "home": "x", "away": "y"}


def test_either_copy_of_a_doubled_value_is_right_but_not_both():
    texts = ["Ayr", "Ayr", "1", "Bute", "Bute", "2"]
    labels = pd.DataFrame({"name": ["Ayr", "Bute"], "number": ["1", "2"]})
    for names, expected in [([0, 3], [2, 2, 2]), ([1, 4], [2, 2, 2]), ([0, 1, 3, 4], [4, 2, 2])]:
        scores = clustex.evaluate(result_of(texts, name=names, number=[2, 5]), labels)
        assert counts(scores.clusters)[0] == expected


def test_equal_values_in_one_record_keep_their_order():
    texts = ["7", "7", "Ayr", "7", "7", "0", "7", "Bute", "7", "0"]
    labels = pd.DataFrame([texts[:5], texts[5:]], columns=list("abcde"))
    result = result_of(texts, **{name: [p, p + 5] for p, name in enumerate("vwxyz")})
    assert clustex.evaluate(result, labels).errors.empty


def test_a_repeated_record_is_right_only_once():
    result = result_of(["a", "1", "a", "1"], name=[0, 2], number=[1, 3])
    labels = pd.DataFrame({"name": ["a"], "number": ["1"]})
    assert counts(clustex.evaluate(result, labels).records) == [2, 1, 1]


@pytest.mark.parametrize(
    ("a", "b", "same"),
    [
        ("CPS\u00a0100", "CPS 100", True),
        (": Logic.", "Logic", True),
        ("(83649)", "83649", True),
        ("e\u0301", "é", True),
        ("-", "", True),
        ("-5", "5", False),
        (".5", "5", False),
        ("4,2", "42", False),
        ("007", "7", False),
        ("$5", "5", False),
        ("logic", "Logic", False),
        ("Views: 12", "12", False),
    ],
)
def test_what_compares_equal(a, b, same):
    assert (comparable(a) == comparable(b)) is same


def test_beta_weights_recall():
    table = measures(pd.DataFrame({"TE": [10], "CE": [5], "TC": [5]}), beta=2)
    assert table["F2"].item() == pytest.approx(5 * 0.5 / (4 * 0.5 + 1))


def test_the_report_names_the_labeller_as_text():
    labels = clustex.Labels.load(LABELS.rename(columns={"code": "<i>"}))
    labels.labeller, labels.kind = "<b>Ann", "hand"
    shown = clustex.evaluate(result_of(TEXTS, a=[1, 3]), labels)._repr_html_()
    assert "hand-labelled by &lt;b&gt;Ann" in shown
    assert "<i>" not in shown


def test_bad_input_is_refused():
    result = result_of(TEXTS, a=[1, 3])
    for arguments, cause in [
        ((result, LABELS.iloc[:0]), "no records"),
        ((result, "nowhere.json"), "cannot read"),
        ((result, LABELS, 0), "beta"),
        (([result.records], LABELS), "not a list"),
    ]:
        with pytest.raises(ClusTexError, match=cause):
            clustex.evaluate(*arguments)
