"""The assignment's scoring script, run as a student would."""

import runpy
import shutil
from pathlib import Path

import pandas as pd
import pytest

import clustex

ASSIGNMENT = Path(__file__).parents[1] / "notebooks" / "assignment"
SCORE = runpy.run_path(str(ASSIGNMENT / "score.py"))["main"]
TOWNS = ["Ashby", "Belper", "Corby", "Dunmow", "Elgin"]
BANDS = ["Moss", "Quartz", "Tundra", "Velvet"]
# Generic features cannot tell a band from a town.
FEATURES = f'FEATURES = ["generic", {{"town": {TOWNS}, "band": {BANDS}}}]'


def add_page(folder, part, month, count=28):
    rows = [[f"{n + 1} {month}", BANDS[n % 4], TOWNS[n % 5]] for n in range(count)]
    (folder / part).mkdir(exist_ok=True)
    html = "<table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)
    (folder / part / "gigs.html").write_text(html)
    labels = clustex.Labels.load(pd.DataFrame(rows, columns=["date", "band", "town"]))
    labels.labeller, labels.kind = "a script", "model"
    labels.save(folder / part / "gigs.json")
    return labels


@pytest.fixture
def folder(tmp_path):
    add_page(tmp_path, "tuning", "May")
    add_page(tmp_path, "test", "July", count=20)
    (tmp_path / "features.py").write_text(FEATURES)
    return tmp_path


@pytest.fixture
def score(folder, capsys):
    def run(*options):
        SCORE([str(folder), *options])
        return capsys.readouterr().out

    return run


def counts(report, run):
    rows = [line.split("|") for line in report.splitlines() if run in line]
    return [[int(cell) for cell in row[3:6]] for row in rows]


def test_the_test_page_is_scored_only_when_asked(score):
    assert counts(score(), "your features") == [[28, 28, 28]]
    report = score("--test")
    assert counts(report, "your features") == [[28, 28, 28], [20, 20, 20]]
    assert [correct for _, correct, _ in counts(report, "generic features")] == [0, 0]
    assert "model-labelled by a script" in report


def test_versions_are_counted_for_each_part(folder, score):
    def versions(report):
        return [line[-2] for line in report.splitlines() if line.startswith("Versions")]

    assert versions(score()) == versions(score()) == ["1"]
    (folder / "features.py").write_text('FEATURES = "html"')
    assert versions(score("--test")) == ["2", "1"]
    add_page(folder, "test", "July", count=21)
    assert versions(score("--test")) == ["2", "2"]


def test_practice_names_the_reconstructions_and_logs_nothing(folder, score):
    shutil.copy(ASSIGNMENT / "features.py", folder)
    report = score("--practice", "--test")
    assert report.count("reconstruction, model-labelled") == 3
    assert not (folder / "attempts.log").exists()


def relabel(folder, **changes):
    labels = add_page(folder, "tuning", "May")
    vars(labels.records[3]).update(changes)
    labels.save(folder / "tuning/gigs.json")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda folder: relabel(folder, reviewed=False), "1 unreviewed"),
        (lambda folder: relabel(folder, values={"town": "Ashbby"}), "'Ashbby' is not in the text"),
        (lambda folder: add_page(folder, "test", "May"), "has the text of .*tuning"),
        (lambda folder: add_page(folder, "test", "June", count=4), "has 4 records of 3 fields"),
        (
            lambda folder: shutil.copy(clustex.load_example("nyu"), folder / "test/gigs.html"),
            "a bundled page",
        ),
        (lambda folder: (folder / "test/gigs.json").unlink(), "has no labels"),
        (lambda folder: shutil.rmtree(folder / "tuning"), "cannot read"),
        (lambda folder: (folder / "features.py").unlink(), "features.py is missing"),
        (lambda folder: (folder / "features.py").write_text("mine = {}"), "must define FEATURES"),
        (lambda folder: (folder / "features.py").write_text("FEATURES = 'gigs'"), "gigs"),
    ],
)
def test_a_faulty_submission_is_refused_and_not_logged(folder, score, spoil, cause):
    spoil(folder)
    with pytest.raises(SystemExit, match=cause):
        score("--test")
    assert not (folder / "attempts.log").exists()
