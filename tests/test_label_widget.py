"""The labelling widget and its file, without a browser."""

import os
import warnings
from pathlib import Path

import pytest
from browserless import act

import clustex
from clustex import ClusTexError, Labels
from clustex.evaluation.labels import Record

COURSES = [("CS 101", "Logic"), ("CS 205", "Graphs"), ("CS 310", "Robots"), ("CS 422", "Proofs")]
ITEMS = [f"<li><b>{code}</b> <i>{title}</i></li>" for code, title in COURSES]
HTML = f"<h1>Courses</h1><ul>{''.join(ITEMS)}</ul>"
FULL = [{"code": code, "title": title} for code, title in COURSES]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("courses.html").write_text(HTML)


def opened(labeller="Ann", **options):
    return clustex.label("courses.html", labeller=labeller, **options)


def test_each_edit_is_saved_with_who_labelled_and_what_is_unreviewed():
    widget = opened()
    assert not Path("courses.json").exists()
    for old, new in zip(widget.session.fields, ["course", "title"], strict=True):
        act(widget.fields, "name", old, value=new)
    act(widget.page, "token", 3)
    act(widget.frame, "press", "d")
    (example,) = clustex.load_examples(".")
    assert example.labels == widget.labels
    assert example.labels.credit == "hand-labelled by Ann, 2 of 4 unreviewed"
    assert example.labels.records[1].tokens == {"course": [3], "title": [4]}
    assert clustex.evaluate(clustex.extract("courses.html"), "courses.json").records["F1"] == 1
    act(widget.frame, "press", "z", control=True)
    assert Labels.load("courses.json").credit.endswith("4 of 4 unreviewed")


def test_a_session_is_resumed_and_a_second_labeller_is_credited_too():
    first = opened()
    act(first.records, "review", 2, value=True)
    second = opened("Bo")
    assert second.labels.records == first.labels.records
    assert Labels.load("courses.json").labeller == "Ann"
    act(second.records, "review", 0, value=True)
    assert Labels.load("courses.json").credit == "hand-labelled by Ann, Bo, 2 of 4 unreviewed"


@pytest.mark.parametrize("example", clustex.load_examples(), ids=lambda example: example.name)
def test_resuming_and_saving_loses_nothing(example):
    labels = Labels(example.labels.fields, example.labels.records, "Ann", "hand", example.page.name)
    labels.save("copy.json")
    widget = clustex.label(example, "copy.json")
    widget.save.click()
    assert Labels.load("copy.json") == labels


def test_values_that_the_page_lacks_are_kept():
    records = [*map(Record, FULL[:2]), Record({"code": "XX 999"}), *map(Record, FULL[2:])]
    Labels(["code", "title"], records, "Ann", "hand").save("courses.json")
    act(opened().records, "review", 0, value=False)
    assert [r.values for r in Labels.load("courses.json").records] == [r.values for r in records]


def test_two_sessions_on_one_file_both_keep_their_work():
    first, second = opened(), opened("Bo")
    act(first.records, "review", 0, value=True)
    act(second.records, "review", 1, value=True)
    act(second.records, "review", 2, value=True)
    assert Labels.load("courses.json") == first.labels
    assert Labels.load("courses-2.json") == second.labels
    assert "changed elsewhere" in second.status.markup
    assert second.path.value == "courses-2.json"


def test_a_failed_save_is_shown_until_the_work_is_safe():
    widget = opened(path="missing/a.json")
    act(widget.records, "review", 0, value=True)
    act(widget.page, "token", 1)
    assert "Not saved" in widget.status.markup
    Path("taken.json").write_text("mine")
    widget.path.value = "taken.json"
    widget.save.click()
    assert "exists" in widget.message.markup and Path("taken.json").read_text() == "mine"
    widget.path.value = "free.json"
    widget.save.click()
    assert "Not saved" not in widget.status.markup
    assert Labels.load("free.json").records[0].reviewed


@pytest.mark.parametrize(
    ("write", "said"),
    [
        (lambda path: path.write_text("[1]"), "not a label file"),
        (Labels(["code"], [Record({"code": "CS 101"})], "M", "model").save, "model-labelled"),
        (Labels(["code"], [Record({"code": "XX 999"})], "Bo", "hand").save, "another page"),
    ],
)
def test_a_file_that_is_not_ours_to_continue_is_refused(write, said):
    write(Path("courses.json"))
    with pytest.raises(ClusTexError, match=said):
        opened()


def test_labels_of_a_bundled_page_go_to_the_working_folder_as_it_was(monkeypatch):
    widget = clustex.label(clustex.load_example("nyu").page)
    assert widget.file.path == Path("nyu.json").absolute()
    os.mkdir("other")
    monkeypatch.chdir("other")
    act(widget.records, "review", 0, value=True)
    widget.save.click()
    assert Labels.load("../nyu.json").page == "nyu.html"
    assert not os.listdir()


def test_the_guess_may_be_any_result_and_has_no_addresses():
    result = clustex.extract(html=HTML.replace("<b>", "<b><a href=x>").replace("</b>", "</a></b>"))
    code, address, title = result.records.columns
    assert address.endswith("_url")
    with pytest.raises(ClusTexError, match="give a path"):
        clustex.label(result)
    widget = clustex.label(result.rename({code: "a", title: "b"}), "a.json")
    assert widget.labels.table.to_dict("split")["data"] == [list(course) for course in COURSES]
    assert widget.labels.fields == ["a", "b"]


def test_a_page_with_no_listing_starts_empty_and_a_needless_key_does_nothing():
    widget = clustex.label(b"<p>CS 1: Logic</p>", "a.json")
    act(widget.frame, "press", "s")
    assert "click a token first" in widget.message.markup
    act(widget.fields, "add", value={"name": "code"})
    act(widget.page, "token", 0)
    widget.part.value = "CS 1"
    for key in "q2":
        act(widget.frame, "press", key)
    act(widget.frame, "press", "1", control=True)
    assert not widget.labels.records
    act(widget.frame, "press", "1")
    assert Labels.load("a.json").records[0].values == {"code": "CS 1"}
    assert widget.part.value == "CS 1: Logic"


def test_a_long_list_of_records_follows_the_selection():
    items = "".join(f"<li><b>CS {n}</b> <i>Topic {n}</i></li>" for n in range(300))
    widget = clustex.label(f"<ul>{items}</ul>".encode(), "a.json")
    assert "Topic 0<" in widget.records.markup and "Topic 299<" not in widget.records.markup
    act(widget.page, "token", 599)
    assert 'data-key="299"' in widget.records.markup and "Topic 299<" in widget.records.markup
    act(widget.pager, "turn", -250)
    assert "Topic 0<" in widget.records.markup and "1 to 250 of 300" in widget.pager.markup
    act(widget.pager, "turn", 250)
    act(widget.records, "review", 299, value=True)
    assert "Topic 299<" in widget.records.markup and widget.labels.records[299].reviewed


@pytest.mark.parametrize(
    ("spoil", "said", "kept_in"),
    [
        (Path.unlink, "removed", "courses.json"),
        (lambda path: path.write_text("{}"), "changed elsewhere", "courses-2.json"),
    ],
)
def test_it_does_not_say_saved_once_the_file_is_not_its_own(spoil, said, kept_in):
    widget = opened()
    act(widget.records, "review", 0, value=True)
    spoil(Path("courses.json"))
    act(widget.frame, "look")
    assert f"Not saved: courses.json was {said}" in widget.status.markup
    assert "Saved in" not in widget.status.markup
    widget.save.click()
    assert f"Saved in {kept_in}" in widget.status.markup
    assert Labels.load(kept_in) == widget.labels


def test_work_that_went_to_another_file_is_mentioned_on_opening():
    first, second = opened(), opened("Bo")
    act(first.records, "review", 0, value=True)
    act(second.records, "review", 1, value=True)
    Labels(["a"], [], "Cy", "hand", "courses-3.html").save("courses-3.json")
    status = opened().status.markup
    assert "courses-2.json also holds work on this page (1 of 4 reviewed)" in status
    assert "courses-3" not in status
    Path("courses.json").write_text("{}")
    with pytest.raises(ClusTexError, match=r"not a label file.*courses-2\.json also holds"):
        opened()


def test_with_its_folder_removed_it_shows_each_edit_and_can_save_elsewhere(tmp_path, monkeypatch):
    os.mkdir("gone")
    monkeypatch.chdir("gone")
    widget = clustex.label(tmp_path / "courses.html", "a.json")
    os.rmdir(tmp_path / "gone")
    act(widget.page, "token", 3)
    act(widget.frame, "press", "x")
    assert "CS 205" not in widget.records.markup and "Not saved" in widget.status.markup
    widget.path.value = "../b.json"
    widget.save.click()
    assert len(Labels.load(tmp_path / "b.json").records) == 3


def test_a_result_for_another_listing_gets_its_own_file_and_is_resumed_from_it():
    staff = "".join(f"<tr><td>Dr {name}<td>room {name[0]}1" for name in ["Ames", "Bell", "Cho"])
    Path("courses.html").write_text(f"{HTML}<table>{staff}</table>")
    result = clustex.extract("courses.html")
    act(clustex.label(result).records, "review", 0, value=True)
    first = Path("courses.json").read_text()
    other = clustex.label(result.alternatives[0])
    assert (
        other.labels.table.to_numpy().tolist() == result.alternatives[0].records.to_numpy().tolist()
    )
    assert "holds another listing" in other.status.markup
    act(other.records, "review", 1, value=True)
    assert Path("courses.json").read_text() == first
    assert clustex.label(result.alternatives[0]).labels == Labels.load("courses-2.json")
    again = clustex.label(result)
    assert again.labels == Labels.load("courses.json")
    assert "Resumed from courses.json" in again.status.markup


@pytest.mark.parametrize("before", ["", "<p>New this year</p>"])
@pytest.mark.parametrize("gone", ["Graphs", "Logic"], ids=["unique", "as in another record"])
def test_a_record_whose_text_has_left_the_page_is_no_longer_reviewed(before, gone):
    Path("courses.html").write_text(HTML.replace("Graphs", gone))
    widget = opened()
    act(widget.page, "token", 8)
    act(widget.frame, "press", "d")
    Path("courses.html").write_text(before + HTML.replace("Graphs", "Trees"))
    widget = opened()
    assert [record.reviewed for record in widget.labels.records] == [True, False, True, True]
    assert f'clustex-lost">{gone}<' in widget.records.markup
    assert "Review 1 record again" in widget.status.markup
    act(widget.records, "review", 1, value=True)
    assert opened().labels.records[1].reviewed


def test_records_in_one_token_are_resumed_apart():
    records = [
        {"name": name, "age": age} for name, age in [("Ann", "12"), ("Bo", "12"), ("Cy", "1")]
    ]
    Labels(["name", "age"], [*map(Record, records)], "Ann", "hand").save("a.json")
    widget = clustex.label(b"<p>Ann (12), Bo (12), Cy (1)</p>", "a.json")
    assert widget.page.markup.count("data-record") == 3
    act(widget.records, "row", 1)
    assert widget.part.value == "Bo (12)"
    act(widget.frame, "press", "x")
    assert [record.values for record in Labels.load("a.json").records] == records[::2]


def test_a_click_made_before_a_new_name_was_shown_acts_on_that_field():
    widget = opened()
    first, second = widget.session.fields
    act(widget.fields, "name", first, value="course")
    act(widget.fields, "drop", first)
    assert widget.labels.fields == [second]


def test_a_guessed_value_that_is_not_page_text_keeps_its_tick():
    result = clustex.extract("courses.html")
    record, _, start, end = result.listing.columns[1].values[0]
    result.listing.columns[1].values[0] = record, "Logic, as an attribute has it", start, end
    act(clustex.label(result).records, "review", 0, value=True)
    assert opened().labels.records[0].reviewed


def test_the_wrapper_carries_a_correction_to_another_page():
    widget = opened()
    export = widget.exports.buttons["wrapper"].click
    for old, new in zip(widget.session.fields, ["number", "title"], strict=True):
        act(widget.fields, "name", old, value=new)
    act(widget.fields, "add", value={"name": "room"})
    act(widget.page, "token", 1)
    widget.part.value = "101"
    for key in "1e":
        act(widget.frame, "press", key)
    export()
    assert "review one first" in widget.message.markup
    act(widget.frame, "press", "r")
    export()
    assert "4 records, and 4 of your 4 exactly. It lacks room" in widget.message.markup
    second = HTML.replace("CS 101", "CS 9").replace("Logic", "Sets")
    records = clustex.Wrapper.load("wrapper.json").apply(html=second).records
    assert records.iloc[0].to_dict() == {"number": "9", "title": "Sets"}

    widget.exports.files["wrapper"].value = "courses.json"
    widget.exports.overwrite.value = True
    export()
    assert Labels.load("courses.json") == widget.labels


ROW = "<li class='item{}'><b>{}</b> <i>{}</i>{}</li>"


@pytest.mark.parametrize("resumed", [False, True])
@pytest.mark.parametrize(
    ("deleted", "alike"),
    [
        (ROW.format(" paid", "AD 1", "Loans", ""), ROW.format(" paid", "AD 7", "Cars", "")),
        (ROW.format("", "AD 1", "Loans", "<u>Ad</u>"), ROW.format("", "AD 7", "Cars", "<u>Ad</u>")),
        ("<li class=item><b>AD 1</b></li>", "<li class=item><b>AD 7</b></li>"),
        (ROW.format("", "AD 1", "Loans", ""),) * 2,
    ],
    ids=["a class", "a badge", "a missing field", "its text alone"],
)
def test_the_wrapper_leaves_out_rows_like_a_deleted_one(deleted, alike, resumed):
    rows = [ROW.format("", *course, "") for course in COURSES]
    Path("courses.html").write_text(f"<ul>{rows[0]}{rows[1]}{deleted}{rows[2]}{rows[3]}</ul>")
    widget = opened()
    assert len(widget.session.rows) == 5
    act(widget.records, "row", 2)
    act(widget.frame, "press", "x")
    act(widget.records, "review", 0, value=True)
    widget = opened() if resumed else widget
    widget.exports.buttons["wrapper"].click()
    assert "4 records, and 4 of your 4 exactly." in widget.message.markup
    second = f"<ul>{rows[3]}{alike}{ROW.format('', 'CS 9', 'Sets', '')}{rows[0]}</ul>"
    with warnings.catch_warnings(action="ignore"):
        result = clustex.Wrapper.load("wrapper.json").apply(html=second)
    assert result.records.iloc[:, 0].tolist() == ["CS 422", "CS 9", "CS 101"]
    assert "left out 1" in result.notes[0]


def test_the_export_says_when_a_deleted_row_cannot_be_told_apart():
    Path("courses.html").write_text(HTML.replace("</ul>", f"{ITEMS[1]}{ITEMS[2]}</ul>"))
    widget = opened()
    act(widget.records, "row", 4)
    act(widget.frame, "press", "x")
    act(widget.records, "review", 0, value=True)
    widget.exports.buttons["wrapper"].click()
    assert "It keeps 1 deleted record" in widget.message.markup


def test_labels_for_a_sample_of_the_records_give_a_wrapper_for_all():
    Labels(["code", "title"], [Record(FULL[0])], "Ann", "hand").save("courses.json")
    widget = opened()
    widget.exports.buttons["wrapper"].click()
    assert "finds 4 records" in widget.message.markup
    assert "keeps 3 deleted records" in widget.message.markup
