import pandas as pd
import pytest

import clustex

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
