from collections import Counter
from itertools import permutations

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clustex
from clustex.evaluation.tolerant import _cells_in_common, _records_held

LABELS = pd.DataFrame(
    {
        "name": ["Ann Lee", "Bo Day", "Cy Orr", "Di Poe"],
        "dates": ["1901 - 1950", "1902 - 1960", "1903 - 1970", None],
        "views": ["Views: 1 today", "Views: 2 today", "Views: 3 today", "Views: 4 today"],
    }
)
PERFECT = dict.fromkeys(["record", "cell", "found", "whole", "tidy"], 1)


def split(field, at):
    return LABELS.drop(columns=field).join(LABELS[field].str.split(at, expand=True))


@pytest.mark.parametrize(
    ("table", "strict", "tolerant"),
    [
        (LABELS.iloc[::-1, ::-1], 1, {}),
        (LABELS.assign(views=[1, 2, 3, 4]), 0, {}),
        (split("dates", " - "), 0.25, {}),
        (split("name", " "), 0, {"whole": 2 / 3}),
        (LABELS.assign(buy="Buy", again=LABELS["name"], new=list("abcd")), 1, {"tidy": 4 / 6}),
        (LABELS.assign(name_url="x"), 1, {}),
        (LABELS[:2], 2 / 3, {"record": 2 / 3, "cell": 12 / 17, "found": 2 / 3}),
        (pd.concat([LABELS, LABELS]), 2 / 3, {"record": 2 / 3, "cell": 2 / 3, "found": 2 / 3}),
        (
            LABELS.assign(name=["Bo Day", "Ann Lee", "Cy Orr", "Di Poe"]),
            0.5,
            {"record": 0.5, "cell": 9 / 11, "found": 0.5},
        ),
        (
            LABELS.fillna("").sum(axis=1).to_frame(),
            0,
            {"record": 0, "cell": 0, "whole": 0},
        ),
        (pd.DataFrame(), 0, dict.fromkeys(PERFECT, 0)),
    ],
    ids="""reordered bare_values split_at_dash split_name junk addresses half twice swapped
        one_column empty""".split(),
)
def test_both_measures_of_a_table(table, strict, tolerant):
    scores = clustex.evaluate(table, LABELS)
    assert scores.records["F1"] == pytest.approx(strict)
    assert scores.tolerant.to_dict() == pytest.approx(PERFECT | tolerant)


def test_a_report_names_its_measures_and_errors():
    scores = clustex.evaluate(LABELS[1:].set_axis([0, 0, ("a", "b")], axis=1), LABELS)
    for shown in (repr(scores), scores._repr_html_()):
        assert "Strict" in shown
        assert "Tolerant: record 0.857" in shown
    assert scores.errors[["error", "record"]].to_numpy().tolist() == [["missed", 0]]


ROWS = st.lists(
    st.tuples(*[st.sampled_from(["", "a", "oak", "oaks", "elm"])] * 3), min_size=1, max_size=4
)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(ROWS, ROWS)
def test_rows_are_paired_as_well_as_by_trying_every_way(ours, true):
    def best(score):
        orders = permutations(ours + [None] * (len(true) - len(ours)), len(true))
        pairings = (zip(order, true, strict=True) for order in orders)
        return max(sum(score(row, record) for row, record in pairs if row) for pairs in pairings)

    cells = best(lambda row, record: sum(a == b != "" for a, b in zip(row, record, strict=True)))
    held = best(lambda row, record: all(value in "".join(row) for value in record))
    assert _cells_in_common(Counter(ours), Counter(true)) == cells
    assert _records_held(Counter(map("".join, ours)), Counter(true)) == held
