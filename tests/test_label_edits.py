"""The edits of a labelling session, and the same corrections for the other records."""

from copy import deepcopy

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clustex
from clustex import ClusTexError
from clustex.notebook.labelling.session import Session
from clustex.notebook.rows import placed_rows
from clustex.notebook.values import Span
from clustex.page.tree import Page

COURSES = [("CS 101", "Logic"), ("CS 205", "Graphs"), ("CS 310", "Robots"), ("CS 422", "Proofs")]
ITEMS = [f"<li><b>{code}</b> <i>{title}</i></li>" for code, title in COURSES]
HTML = f"<h1>Courses</h1><ul>{''.join(ITEMS)}</ul>"
FULL = [{"code": code, "title": title} for code, title in COURSES]


def session_of(records, html=HTML):
    page = Page(html)
    rows = placed_rows(page, [[(f, t, [holder(page, t)]) for f, t in r.items()] for r in records])
    return Session(
        page, list(dict.fromkeys(["code", "title", *(f for r in records for f in r)])), rows
    )


def holder(page, text):
    """The token that is the text, or else the first that holds it."""
    if text in page.texts:
        return page.texts.index(text)
    return next(place for place, token in enumerate(page.texts) if text in token)


def click(session, text, **keys):
    tokens, place = session.step.tokens, holder(session.page, text)
    session.select(tokens.key(Span(place, session.page.texts[place].index(text), 0)), **keys)


def values(session):
    return [row.texts for row in session.rows]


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


def snapshot(session):
    return deepcopy((session.fields, session.rows, session.step.tokens.cuts))


EDITS = [
    *[Session.unassign, Session.split, Session.join, Session.delete, Session.select_alike],
    *[Session.review_selected, Session.review_down_to_selected, Session.accept_offer],
    lambda session: session.carry_down("code"),
    lambda session: session.assign("code"),
    lambda session: session.assign("title"),
    lambda session: session.assign("code", "CS"),
    lambda session: session.rename_field("code", "title"),
    lambda session: session.add_field("code"),
    lambda session: session.split("1"),
    lambda session: session.drop_field("title"),
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 8), st.booleans(), st.sampled_from(EDITS)), max_size=12))
def test_any_edits_keep_to_the_page_and_can_be_undone_and_redone(script):
    session = session_of(FULL)
    steps = [snapshot(session)]
    for place, extend, edit in script:
        session.select(place, extend)
        try:
            edit(session)
        except ClusTexError:
            assert snapshot(session) == steps[-1]
        if snapshot(session) != steps[-1]:
            steps.append(snapshot(session))
    for row in session.rows:
        assert row.cells and row.cells.keys() <= set(session.fields)
        for text, spans in (value for cell in row.cells.values() for value in cell):
            there = "".join(session.page.texts[place][start:end] for place, start, end in spans)
            assert text.replace(" ", "") == there.replace(" ", "")
    for step in reversed(steps[:-1]):
        session.undo()
        assert snapshot(session) == step
    for step in steps[1:]:
        session.redo()
        assert snapshot(session) == step


def listed(*items):
    return "<ul>{}</ul>".format("".join(f"<li>{item}</li>" for item in items))


def ticks(session):
    return [row.reviewed for row in session.rows]


TRENDS = listed(*(f"<b>{code}</b> <i>Trend: {title}</i>" for code, title in COURSES))


@pytest.mark.parametrize("edit_between", [False, True])
def test_a_join_and_a_split_keep_trimmed_text(edit_between):
    session = session_of(FULL, TRENDS)
    session.review(range(4))
    click(session, "CS 205")
    session.join()
    assert ticks(session) == [False, True, True]
    if edit_between:
        session.rename_field("code", "course")
        session.rename_field("course", "code")
        session.assign("code", "205")
    session.split()
    assert [record["title"] for record in values(session)] == [title for _, title in COURSES]
    assert ticks(session) == [not edit_between, not edit_between, True, True]


@pytest.mark.parametrize("example", clustex.load_examples(), ids=lambda example: example.name)
def test_a_split_takes_back_any_join(example, tmp_path):
    session = clustex.label(example, tmp_path / "a.json").session
    start = values(session)
    for number in range(1, len(start), 5):
        session.select(session.step.tokens.key(session.step.own[number][0]))
        session.join()
        session.split()
        assert values(session) == start


def test_a_join_and_a_split_across_headings_give_each_record_its_own():
    html = f"<h2>Fall</h2>{ITEMS[0]}{ITEMS[1]}<h2>Spring</h2>{ITEMS[2]}{ITEMS[3]}"
    terms = ["Fall", "Fall", "Spring", "Spring"]
    records = [record | {"term": term} for record, term in zip(FULL, terms, strict=True)]
    for code in ("CS 205", "CS 310", "CS 422"):
        session = session_of(records, html)
        click(session, code)
        session.join()
        session.split()
        assert values(session) == records


def test_a_record_loses_its_tick_when_its_values_change_and_only_then():
    session = session_of(FULL)
    session.review(range(4))
    session.rename_field("title", "name")
    click(session, "Logic")
    session.assign("name")
    assert all(ticks(session))
    session.assign("name", "Log")
    click(session, "Robots")
    session.unassign()
    assert ticks(session) == [False, True, False, True]


TAGS = [["oak", "elm"], ["ash"], [], ["fir", "yew", "box"]]


@pytest.mark.parametrize("clicked", ["oak", "yew"])
@pytest.mark.parametrize(
    ("around", "item", "between"),
    [
        ("{}", "<a>{}</a>", " "),
        ("{}", "<a>{}</a>", ", "),
        ("<em>Tags:</em> {}", "<a>{}</a>", ""),
        ("<ol>{}</ol>", "<li><a>{}</a></li>", ""),
        ("<p>{}</p>", "{}", "<br>"),
        ("{}", "<a>{}</a>", " and also "),
    ],
)
def test_all_of_a_repeated_value_is_selected_and_listed(clicked, around, item, between):
    tags = (around.format(between.join(map(item.format, names))) for names in TAGS)
    html = listed(*(f"<b>{c}</b> <i>{t}</i> {x}" for (c, t), x in zip(COURSES, tags, strict=True)))
    session = session_of(FULL, html)
    session.add_field("tags")
    click(session, clicked)
    session.select_alike()
    session.assign("tags")
    assert [record.get("tags", "") for record in values(session)] == list(map("; ".join, TAGS))


def test_a_range_of_a_list_is_a_repeated_value_unless_the_text_says_otherwise():
    session = session_of([], "<p><a>oak</a> <a>elm</a></p>")
    click(session, "oak")
    click(session, "elm", extend=True)
    session.assign("title")
    assert values(session) == [{"title": "oak; elm"}]
    session.assign("title", "oak elm")
    assert values(session) == [{"title": "oak elm"}]


def test_values_after_different_captions_are_not_alike():
    item = "<dl><dt>Code</dt><dd>{}</dd><dt>Title</dt><dd>{}</dd></dl>"
    session = session_of([], "".join(item.format(*course) for course in COURSES))
    for field, text in FULL[0].items():
        click(session, text)
        session.select_alike()
        session.assign(field)
    assert values(session) == FULL


def test_several_records_in_one_token_are_labelled_from_one():
    session = session_of([], "<p>" + ", ".join(f"{c} ({t})" for c, t in COURSES))
    session.select(0)
    session.split("CS 205")
    session.accept_offer()
    session.select_alike()
    session.assign("code")
    click(session, "CS 205")
    session.assign("title", "Graphs")
    session.accept_offer()
    session.assign("code", "CS 205")
    session.accept_offer()
    assert values(session) == FULL
    session.delete()
    assert values(session) == [FULL[0], *FULL[2:]]


def test_a_record_is_split_inside_a_token():
    session = session_of([{"title": "Logic; Graphs"}], "<p>Logic; Graphs")
    session.select(0)
    with pytest.raises(ClusTexError, match="trim the Text box"):
        session.split()
    session.split("Graphs")
    assert values(session) == [{"title": "Logic"}, {"title": "Graphs"}]


@pytest.mark.parametrize(
    ("texts", "parts"),
    [
        (["Price: $4", "Price: $12.50", "Ask us"], ["$4", "$12.50", "Ask us"]),
        (["Oak (new)", "Tall elm (new)", "Ash (old)"], ["Oak", "Tall elm", "Ash"]),
        (["A - B-1 - C", "Dd - E e - F"], ["B-1", "E e"]),
        (["CS 1 Logic", "MATH 20 Set theory"], ["CS 1", "MATH 20"]),
        (["(Oslo)", "(Bergen)"], ["Oslo", "Bergen"]),
        (["12kg", "1,300.5g"], ["12", "1,300.5"]),
        (["by Ann Lee on 3 May", "by Bo on 14 June"], ["Ann Lee", "Bo"]),
        (["价格：12元", "价格：300元"], ["12", "300"]),
    ],
)
def test_a_trim_is_offered_for_the_others(texts, parts):
    session = session_of([{"title": text} for text in texts], listed(*texts))
    session.select(0)
    session.assign("title", parts[0])
    trimmed_one = values(session)
    assert trimmed_one[1:] == [{"title": text} for text in texts[1:]]
    session.accept_offer()
    assert values(session) == [{"title": part} for part in parts]
    assert session.offer is None
    session.undo()
    assert values(session) == trimmed_one


def test_an_added_field_is_offered_for_the_same_token_of_the_others():
    items = (f"<b>{c}</b> <u>Buy</u> <u>room {c[3:]}</u> <i>{t}</i>" for c, t in COURSES)
    session = session_of(FULL, listed(*items) + listed("<u>Help</u> <u>About</u>"))
    session.add_field("room")
    click(session, "room 205")
    session.assign("room")
    assert session.offer.examples == ["room 101", "room 310", "room 422"]
    session.accept_offer()
    assert values(session) == [record | {"room": f"room {record['code'][3:]}"} for record in FULL]


def test_a_value_taken_out_is_offered_for_the_others():
    session = session_of(FULL)
    click(session, "Graphs")
    session.unassign()
    session.accept_offer()
    assert values(session) == [{"code": code} for code, _ in COURSES]


def test_a_split_is_offered_for_the_others():
    session = session_of(FULL)
    for code in ("CS 205", "CS 422"):
        click(session, code)
        session.join()
    session.split()
    session.accept_offer()
    assert values(session) == FULL


def test_a_join_is_offered_for_the_others():
    session = session_of([{field: text} for record in FULL for field, text in record.items()])
    click(session, "Graphs")
    session.join()
    session.accept_offer()
    assert values(session) == FULL


def test_a_deletion_is_offered_for_unreviewed_records_like_it_and_never_for_most():
    adverts = [{"title": f"Advert {n}"} for n in range(4)]
    html = "".join(f"{item}<li><s>Advert {n}</s></li>" for n, item in enumerate(ITEMS))
    session = session_of(FULL + adverts, html)
    session.review([7])
    click(session, "Advert 1")
    session.delete()
    session.accept_offer()
    assert values(session) == [*FULL, adverts[3]]
    click(session, "Logic")
    session.delete()
    assert session.offer is None
