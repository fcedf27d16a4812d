import shutil
from pathlib import Path

import pandas as pd
import pytest

import clustex
from clustex import ClusTexError
from clustex.cli import main
from clustex.evaluation.measures import averages, measures
from clustex.evaluation.printed import Printed, printed_records

NAMES = list(printed_records().index)
# The printed scores that do not follow from the thesis's own counts, and what does.
ERRATA = {
    ("calgary", "course_code", "F1"): 98.88,
    ("calgary", "course_title", "F1"): 98.43,
    ("nyu", "instructor", "P"): 89.71,
    ("nyu", "instructor", "F1"): 93.13,
    ("nyu", "course_title", "R"): 89.71,
    ("duke", "course_description", "F1"): 0,  # printed as undefined
    ("duke", "records", "P"): 81.73,
    ("duke", "records", "R"): 91.40,
    ("duke", "records", "F1"): 86.29,
    ("columbia", "course_reference", "F1"): 94.21,
    ("buy_com", "manufacturer", "F1"): 97.20,
    ("buy_com", "records", "F1"): 97.20,
    ("running_page", "venue", "R"): 77.78,
    ("running_page", "venue", "F1"): 74.47,
    ("running_page", "records", "P"): 75.00,
    ("running_page", "records", "R"): 51.06,
    ("running_page", "records", "F1"): 60.76,
}


def percent(table):
    return (table[["P", "R", "F1"]] * 100).round(2)


def test_the_counts_give_the_printed_scores_except_for_the_errata():
    found = {}
    for name in NAMES:
        records = printed_records().loc[[name]].set_axis(["records"])
        table = pd.concat([Printed(name).clusters, records])
        printed, recomputed = percent(table).fillna(-1), percent(measures(table)).fillna(-1)
        differing = recomputed.where(recomputed != printed).stack().dropna()
        found |= {(name, *where): value for where, value in differing.items()}
    assert found == ERRATA


@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("calgary", "macro", [97.35, 100, 98.66]),
        ("nyu", "macro", [96.57, 95.51, 95.90]),
        ("duke", "micro", [92.96, 95.36, 94.15]),
        ("columbia", "micro", [95.09, 96.07, 95.58]),
        ("buy_com", "macro", [89.71, 100, 94.30]),
        ("running_page", "macro", [90.77, 79.15, 83.77]),
        ("marathonguide", "macro", [98.30, 100, 99.14]),
    ],
)
def test_averages_of_the_printed_counts(name, kind, expected):
    assert Printed(name).average["kind"] == kind
    assert percent(averages(Printed(name).clusters)).loc[kind].tolist() == expected


@pytest.mark.parametrize("name", NAMES)
def test_reconstructions_have_the_counts_of_the_thesis(name):
    example, printed = clustex.load_example(name), Printed(name)
    assert example.labels.table.count().to_dict() == printed.clusters["TC"].to_dict()
    assert example.labels.fields == list(printed.clusters.index)
    assert len(example.labels.records) == printed_records().loc[name, "TC"]
    kept = [text for text in clustex.parse(example.page).texts if len(text) <= 200]
    assert len(kept) == printed.sizes["before"].sum()
    assert example.hints["size"] == len(printed.pattern)
    assert example.labels.kind == "model"


def test_the_command_says_what_it_scored(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["reproduce", "-o", "scores.csv"]) == 0
    assert "reconstruction, model-labelled" in capsys.readouterr().out
    f1 = pd.read_csv("scores.csv").pivot(index="page", columns="run", values="F1")
    assert f1.shape == (7, 5)
    assert f1.loc["duke", ["printed", "recomputed"]].round(4).tolist() == [0.8572, 0.8629]
    assert f1.loc[["calgary", "buy_com", "marathonguide"], "automatic"].min() > 0.95


def test_every_reconstruction_reproduces_with_every_seed():
    lowest = clustex.compare({"automatic": {}}, seeds=5).groupby("page")["record_f1"].min()
    shortfall = printed_records()["F1"] - lowest
    assert shortfall.max(skipna=False) < 0.03


def test_the_published_counts_of_the_thesis_method_are_current():
    stored = pd.read_csv(Path(__file__).parents[1] / "experiments/results/reproduction.csv")
    columns, rows = ["page", "run", "TE", "CE", "TC"], stored["run"] != "default"
    fresh = clustex.reproduce()
    assert fresh.loc[rows, columns].to_numpy().tolist() == stored.loc[rows, columns].values.tolist()


@pytest.fixture
def folder(tmp_path):
    example = clustex.load_example("marathonguide")
    shutil.copy(example.page, tmp_path / "races.HTM")
    example.labels.table.head(57).to_csv(tmp_path / "races.csv", index=False, sep=";")
    return tmp_path


def test_a_folder_takes_the_place_of_the_bundled_pages(folder, capsys):
    table = clustex.reproduce(folder).set_index("run")
    assert list(table.index) == ["automatic", "hinted", "default"]
    assert table.loc["hinted", ["CE", "TC"]].tolist() == [57, 57]
    labels = clustex.Labels.load(folder / "races.csv")
    labels.labeller, labels.kind = "Ann", "hand"
    labels.save(folder / "races.json")
    assert main(["reproduce", str(folder)]) == 0
    shown = capsys.readouterr().out
    assert "races: hand-labelled by Ann" in shown
    assert "reconstruction" not in shown


def test_the_output_never_replaces_labels(folder):
    before = (folder / "races.csv").read_bytes()
    assert main(["reproduce", str(folder), "-o", str(folder / "races.csv")]) == 1
    assert (folder / "races.csv").read_bytes() == before


def test_missing_pages_and_labels_are_named(folder):
    (folder / "races.csv").unlink()
    with pytest.raises(ClusTexError, match=r"races\.HTM has no labels"):
        clustex.load_examples(folder)
    with pytest.raises(ClusTexError, match="cannot read"):
        clustex.load_examples(folder / "nowhere")
    with pytest.raises(ClusTexError, match="choose from calgary"):
        clustex.load_example("yale")


def test_the_running_pages_names_are_not_called_venues():
    result = clustex.extract(
        clustex.load_example("running_page").page, method="thesis", features="marathons"
    )
    assert list(result.records) == ["marathon_name", "venue", "telephone", "date"]
