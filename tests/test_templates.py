"""A template learnt from one page, on the site's other pages."""

import json
import warnings

import pytest
from test_layouts import LAYOUTS, NAMES, PRICES, ROWS, TOWNS, assert_has, columns, each

import clustex
from clustex.extraction import wrapper_file

CARD = (
    '<div class="card"><h3><a href="/{i}">{n}</a></h3><span class="price">{p}</span>'
    '<span class="town">{t}</span><p>{d}</p></div>'
)
TABLE = "<table><tr><th>Item<th>Cost<th>Town" + each("<tr><td>{n}<td>{p}<td>{t}") + "</table>"


def reloaded(result):
    return clustex.Wrapper(*wrapper_file.from_data(json.loads(result.wrapper.to_json())))


def applied(first, second):
    with warnings.catch_warnings(action="ignore"):
        result = reloaded(clustex.extract(html=first)).apply(html=second)
    return result.records, [note.removeprefix("<html>: ") for note in result.notes]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_template_reads_its_own_page_as_extraction_did(layout):
    records, notes = applied(LAYOUTS[layout], LAYOUTS[layout])
    assert records.equals(clustex.extract(html=LAYOUTS[layout]).records)
    assert notes == []


@pytest.mark.parametrize(
    "record",
    [
        CARD,
        "<dl><dt>{n}<dd>{p}<dd>{t}</dl>",
        "<h3>{n}</h3><p>{p}</p><i>{t}</i>",
        "<li>{n} - {p} - {t}",
    ],
)
def test_a_last_page_with_one_record(record):
    records, _ = applied(each(record, ROWS[:5]), each(record, ROWS[5:]))
    assert_has(records, NAMES[5:], PRICES[5:], TOWNS[5:])


@pytest.mark.parametrize(
    "redesigned",
    [
        each(CARD.replace("card", "tile").replace("price", "cost").replace("town", "place")),
        f"<section>{each(CARD)}</section>",
        each(f"<article>{CARD}</article>"),
        each(CARD.replace("<h3>", '<div class="in"><h3>').replace("</p>", "</p></div>")),
        each(CARD.replace("{n}", "<em>{n}</em>")),
    ],
    ids=["renamed", "listing wrapped", "records wrapped", "fields wrapped", "emphasis"],
)
def test_a_redesign_changes_nothing(redesigned):
    records, notes = applied(each(CARD), redesigned)
    assert records.equals(clustex.extract(html=each(CARD)).records)
    assert notes == []


def test_a_new_field_is_reported_and_joins_no_column():
    ribbon = CARD.replace(
        '<span class="price">', '<span class="ribbon">Sale</span><span class="price">'
    )
    records, notes = applied(each(CARD), each(CARD, ROWS[:4]) + each(ribbon, ROWS[4:]))
    assert_has(records, NAMES, PRICES, TOWNS)
    assert notes == ["new field at span.ribbon in 2 places, such as 'Sale'"]


def test_table_columns_are_followed_by_their_headers():
    moved = "<table><tr><th>Town<th>Stock<th>Item<th>Cost" + each(
        "<tr><td>{t}<td>{i}<td>{n}<td>{p}"
    )
    records, notes = applied(TABLE, moved)
    assert records.equals(clustex.extract(html=TABLE).records)
    assert "td[stock]" in notes[0]


@pytest.mark.parametrize(
    ("first", "second", "missing"),
    [
        (each(CARD), "<h1>Not found</h1><div><p>Try the search</p></div>", "lack title, price"),
        (each(CARD), "<h1>Not found</h1>", "no records at .*div.card"),
        (TABLE, "<table><tr><th>Day<th>Opens" + each("<tr><td>{t}<td>{i}:00"), "item, cost, town"),
    ],
)
def test_a_page_that_does_not_fit_is_refused_by_what_it_lacks(first, second, missing):
    with pytest.raises(clustex.ClusTexError, match=missing):
        applied(first, second)


def test_a_wrapper_misses_only_the_users_columns_and_by_their_names():
    result = clustex.extract(html=each(CARD))
    priceless = each(CARD.replace('<span class="price">{p}</span>', ""))
    assert_has(result.drop("price").wrapper.apply(html=priceless).records, NAMES, TOWNS)
    with pytest.warns(UserWarning, match="no record has cost"):
        records = result.rename({"price": "cost"}).wrapper.apply(html=priceless).records
    assert_has(records, NAMES, TOWNS, [""] * 6)


def test_a_class_that_marks_a_state_drops_no_record_and_moves_no_value():
    game = (
        '<div class="game {t}"><p class="team %s">{n}</p><p class="team %s">{t}</p><b>{p}</b></div>'
    )
    first = each(game % ("winner", ""), ROWS[:2]) + each(game % ("", "winner"), ROWS[2:])
    assert_has(clustex.extract(html=first).records, NAMES, TOWNS)
    records, notes = applied(first, each(game.replace("game {t}", "game new") % ("", "winner")))
    assert_has(records, NAMES, TOWNS, PRICES)
    assert notes == []


def test_rows_that_a_wrapper_leaves_out_are_reported():
    odd = '<div class="card"><span class="town">Sponsored</span><p>Cheap flights</p><u>Go</u></div>'
    records, notes = applied(each(CARD), each(CARD) + odd)
    assert (records == "Cheap flights").any(axis=None) or "Cheap flights" in notes[-1]
    assert list(records["title"][:6]) == NAMES


def test_features_feed_the_alignment():
    """Nothing but the user's knowledge tells a town from a wood in the same markup."""
    woods = ["Ash", "Yew", "Fir", "Teak", "Pine", "Lime"]
    pairs = [
        (t * (n % 3 != 1), w * (n % 3 != 2))
        for n, (t, w) in enumerate(zip(TOWNS, woods, strict=True))
    ]
    html = "".join(
        f"<li><h3>{name}</h3>" + "".join(f"<span>{text}</span> " for text in pair if text)
        for name, pair in zip(NAMES, pairs, strict=True)
    )
    wanted = [list(column) for column in zip(*pairs, strict=True)]
    assert wanted[0] not in columns(clustex.extract(html=html).records)
    features = {"town": lambda text: text in TOWNS, "wood": lambda text: text in woods}
    result = clustex.extract(html=html, features=features)
    assert_has(result.records, *wanted)
    assert result.tokens["cluster"].nunique() == 3


def test_a_first_record_without_its_paragraph_tag_beside_a_sparse_one():
    page = "<div>" + each("<b>{n}</b> <i>{p}</i> <u>{t}</u> {d}<p>")
    records, _ = applied(page, f"{page}<b>Yew bow</b> <i>$5.00</i>")
    assert_has(records, [*NAMES, "Yew bow"], [*TOWNS, ""])
