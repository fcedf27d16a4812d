"""Labelling without a browser."""

import os
from copy import deepcopy
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clustex
from clustex import ClusTexError, Labels
from clustex.evaluation.labels import Record
from clustex.notebook.labelling import Session
from clustex.notebook.rows import Cell, Row
from clustex.page.tree import Page

COURSES = [("CS 101", "Logic"), ("CS 205", "Graphs"), ("CS 310", "Robots"), ("CS 422", "Proofs")]
ITEMS = [f"<li><b>{code}</b> <i>{title}</i></li>" for code, title in COURSES]
HTML = f"<h1>Courses</h1><ul>{''.join(ITEMS)}</ul>"
FULL = [{"code": code, "title": title} for code, title in COURSES]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("courses.html").write_text(HTML)


def session_of(records, html=HTML):
    page = Page(html)
    rows = [
        Row({field: Cell(text, (page.texts.index(text),)) for field, text in record.items()})
        for record in records
    ]
    return Session(page, ["code", "title"], rows)


def click(session, text, **keys):
    session.select(session.page.texts.index(text), **keys)


def values(session):
    return [{field: cell.text for field, cell in row.cells.items()} for row in session.rows]


def act(pane, action, key="", **details):
    """Deliver what the browser would send."""
    pane._handle_custom_msg({"action": action, "key": str(key), **details}, [])


def opened(labeller="Ann", **options):
    return clustex.label("courses.html", labeller=labeller, **options)


@pytest.mark.parametrize("number", range(4))
@pytest.mark.parametrize("fields", [["code"], ["title"], ["code", "title"], ["title", "code"]])
def test_a_missed_value_or_record_goes_where_it_belongs(number, fields):
    records = [dict(record) for record in FULL]
    missed = {field: records[number].pop(field) for field in fields}
    session = session_of([record for record in records if record])
    for field, text in missed.items():
        click(session, text)
        session.assign(field)
    assert values(session) == FULL


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("html", [HTML, HTML.replace("<li>", "").replace("</li>", "<br>")])
def test_a_page_is_labelled_from_nothing_a_column_at_a_time(order, html):
    session = session_of([], html)
    for field, text in [*FULL[0].items()][::order]:
        click(session, text)
        session.select_alike()
        session.assign(field)
    assert values(session) == FULL
    assert not any(row.reviewed for row in session.rows)


def test_a_token_moves_between_fields_and_out_of_them():
    session = session_of(FULL)
    session.add_field("note")
    click(session, "Graphs")
    session.assign("note")
    assert values(session)[1] == {"code": "CS 205", "note": "Graphs"}
    click(session, "CS 101")
    click(session, "Graphs", toggle=True)
    session.unassign()
    assert values(session) == [{"title": "Logic"}, {"code": "CS 205"}, *FULL[2:]]


def test_a_range_of_lines_is_one_value():
    session = session_of([], "<p>Data<br>and <b>code</b></p>")
    click(session, "Data")
    click(session, "code", extend=True)
    session.assign("title")
    assert values(session) == [{"title": "Data and code"}]


def test_one_token_is_parted_between_fields():
    session = session_of([{"title": "CS 1: Logic"}], "<p>CS 1: Logic</p>")
    session.select(0)
    session.assign("code", "CS 1")
    session.assign("title", " Logic ")
    assert values(session) == [{"code": "CS 1", "title": "Logic"}]
    with pytest.raises(ClusTexError, match="does not hold 'Magic'"):
        session.assign("title", "Magic")


def test_records_are_joined_split_and_deleted():
    session = session_of(FULL)
    session.review([0])
    click(session, "CS 205")
    session.join()
    assert values(session)[0] == {"code": "CS 101; CS 205", "title": "Logic; Graphs"}
    assert not session.rows[0].reviewed
    session.split()
    assert values(session) == FULL
    session.delete()
    assert values(session) == [FULL[0], *FULL[2:]]


def test_headings_are_carried_down_and_outlast_a_join_and_a_split():
    html = f"<h2>Fall</h2>{ITEMS[0]}<h2>Spring</h2>{ITEMS[1]}{ITEMS[2]}{ITEMS[3]}"
    session = session_of(FULL, html)
    session.add_field("term")
    click(session, "Fall")
    session.select_alike()
    session.carry_down("term")
    terms = ["Fall", "Spring", "Spring", "Spring"]
    expected = [record | {"term": term} for record, term in zip(FULL, terms, strict=True)]
    assert values(session) == expected
    click(session, "CS 422")
    session.join()
    session.split()
    assert values(session) == expected


def test_naming_a_column_after_another_joins_them():
    session = session_of([FULL[0], {"code": "CS 205"}])
    session.add_field("other")
    click(session, "Graphs")
    session.assign("other")
    session.rename_field("other", "title")
    assert (session.fields, values(session)) == (["code", "title"], FULL[:2])


EDITS = [
    *[Session.unassign, Session.split, Session.join, Session.delete, Session.select_alike],
    *[Session.review_selected, Session.review_down_to_selected],
    lambda session: session.carry_down("code"),
    lambda session: session.assign("code"),
    lambda session: session.assign("title"),
    lambda session: session.assign("code", "CS"),
    lambda session: session.rename_field("code", "title"),
    lambda session: session.add_field("code"),
    lambda session: session.drop_field("title"),
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 8), st.booleans(), st.sampled_from(EDITS)), max_size=12))
def test_any_edits_keep_to_the_page_and_can_be_undone_and_redone(script):
    session = session_of(FULL)
    steps = [deepcopy(session.step)]
    for place, extend, edit in script:
        session.select(place, extend)
        try:
            edit(session)
        except ClusTexError:
            assert session.step == steps[-1]
        if session.step != steps[-1]:
            steps.append(deepcopy(session.step))
    for row in session.rows:
        assert row.cells and row.cells.keys() <= set(session.fields)
        for text, places in row.cells.values():
            there = " ".join(session.page.texts[place] for place in places)
            assert all(word in there for word in text.replace(";", "").split())
    for step in reversed(steps[:-1]):
        session.undo()
        assert session.step == step
    for step in steps[1:]:
        session.redo()
        assert session.step == step


def test_each_edit_is_saved_with_who_labelled_and_what_is_unreviewed():
    widget = opened()
    assert not Path("courses.json").exists()
    for old, new in zip(widget.session.fields, ["course", "title"], strict=True):
        act(widget.fields, "name", old, value=new)
    act(widget.page, "token", 3)
    act(widget.page, "press", "d")
    (example,) = clustex.load_examples(".")
    assert example.labels == widget.labels
    assert example.labels.credit == "hand-labelled by Ann, 2 of 4 unreviewed"
    assert example.labels.records[1].tokens == {"course": [3], "title": [4]}
    assert clustex.evaluate(clustex.extract("courses.html"), "courses.json").records["F1"] == 1
    act(widget.page, "press", "z", control=True)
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
    act(widget.page, "press", "s")
    assert "click a token first" in widget.message.markup
    act(widget.fields, "add", value={"name": "code"})
    act(widget.page, "token", 0)
    widget.part.value = "CS 1"
    for key in "q2":
        act(widget.page, "press", key)
    act(widget.page, "press", "1", control=True)
    assert not widget.labels.records
    act(widget.page, "press", "1")
    assert Labels.load("a.json").records[0].values == {"code": "CS 1"}
    assert widget.part.value == "CS 1: Logic"


def test_a_long_list_of_records_follows_the_selection():
    items = "".join(f"<li><b>CS {n}</b> <i>Topic {n}</i></li>" for n in range(300))
    widget = clustex.label(f"<ul>{items}</ul>".encode(), "a.json")
    assert "Topic 0<" in widget.records.markup and "Topic 299<" not in widget.records.markup
    act(widget.page, "token", 599)
    assert 'data-key="299"' in widget.records.markup and "Topic 299<" in widget.records.markup
