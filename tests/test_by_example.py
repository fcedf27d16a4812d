"""Extraction from example records, and from a part of the page."""

import json
from importlib.resources import files

import pandas as pd
import pytest
from test_layouts import LAYOUTS, MENU, NAMES, NOTES, PRICES, ROWS, TOWNS, columns, each

import clustex
from clustex.cli import main
from clustex.evaluation.labels import Record
from clustex.structure.locating import find_owners
from clustex.template.records import Reader

LISTING = files("clustex.data") / "store/northpeg/listing"
CARD = '<div class="card"><h3><a href="/p/{i}">{n}</a></h3><b>{p}</b> <i>{t}</i><p>{d}</p></div>'
STOOL = {"title": "Alder stool", "price": "$40.00"}


def taught(html, example):
    return clustex.extract(html=html, example=example).records


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_table_has_the_examples_columns_in_its_order(layout):
    table = taught(f"<ul>{MENU}</ul>{LAYOUTS[layout]}", {"where": "york", "what": "Birch  shelf"})
    assert table.to_dict("list") == {"where": TOWNS, "what": NAMES}


@pytest.mark.parametrize(
    ("record", "example", "wanted"),
    [
        ("<li>{n} costs {p} in {t}", "$72.50", PRICES),
        ("<li>{n} costs {p} in {t}", "72.50", [price[1:] for price in PRICES]),
        ("<li>{n} costs {p} in {t}", "Birch", [name.split()[0] for name in NAMES]),
        ("<li><b>{n}</b> a/{i}/{t}/{p}", "York", TOWNS),
        ("<li><b>{n}</b> Case No. {i}7, filed at {t}", "27", [f"{n}7" for n in range(1, 7)]),
        (CARD, "$72.50, York", [f"{p} {t}" for _, p, t, _ in ROWS]),
        ("<li><b>{n}</b> <i>({t})</i>", "York", TOWNS),
        ("<li><b>{n}</b> sold at ({i}7)", "27", [f"{n}7" for n in range(1, 7)]),
        ("<li><b>{n}</b> {i}5{t}", "25", [f"{n}5" for n in range(1, 7)]),
        (CARD, "/p/2", [f"/p/{n}" for n in range(1, 7)]),
        ("<li><b>{n}</b> {p} <img src=/{t}.png>", "/York.png", [f"/{town}.png" for town in TOWNS]),
        (
            "<li><b>{n}</b> {p} <time datetime=2024-0{i}>soon</time>",
            "2024-02",
            [f"2024-0{n}" for n in range(1, 7)],
        ),
    ],
)
def test_a_value_may_be_part_of_a_text_several_tokens_or_an_attribute(record, example, wanted):
    kept = {"name": "Birch shelf"} if example != "Birch" else {"town": "York"}
    assert list(taught(f"<ul>{each(record)}</ul>", {**kept, "value": example})["value"]) == wanted


def test_a_heading_above_the_records_can_be_a_field():
    halves = [("Indoors", ROWS[:3]), ("Outdoors", ROWS[3:])]
    html = "".join(f"<h2>{heading}</h2>{each(CARD, rows)}" for heading, rows in halves)
    assert (
        list(taught(html, STOOL | {"use": "Indoors"})["use"]) == ["Indoors"] * 3 + ["Outdoors"] * 3
    )


def test_an_example_finds_a_listing_that_would_lose():
    aside = "<aside>" + each("<p><b>{t}</b> {i} km</p>", ROWS[:3]) + "</aside>"
    html = each(CARD.replace("{t}", "{i}"), ROWS * 5) + aside
    assert columns(taught(html, {"town": "Bath", "km": 3})) == [TOWNS[:3], ["1", "2", "3"]]


def test_a_second_example_teaches_another_design():
    odd = '<div class="card"><h3><a>{n}</a></h3><i>{t}</i><p>{d}</p><u>ask for {i}</u></div>'
    html = each(CARD, ROWS[:4]) + each(odd, ROWS[4:])
    table = taught(html, [STOOL, {"title": "Larch crate", "price": "ask for 1"}])
    assert list(table["price"]) == [*PRICES[:4], "ask for 1", "ask for 2"]


def test_labels_and_tables_are_examples(tmp_path):
    guess = Record({"title": "Not on the page"}, reviewed=False)
    clustex.Labels(list(STOOL), [Record(STOOL), guess]).save(tmp_path / "labels.json")
    pd.DataFrame([STOOL]).to_csv(tmp_path / "labels.csv", index=False)
    for given in (tmp_path / "labels.json", tmp_path / "labels.csv", pd.DataFrame([STOOL])):
        assert columns(taught(each(CARD), given)) == [NAMES, PRICES]


def test_the_wrapper_and_a_folder_keep_the_columns(tmp_path):
    example = {"maker": "Fjellvik", "cost": "219.00", "year": "2024"}
    result = clustex.extract(LISTING / "page-1.html", example=example)
    result.wrapper.save(path := tmp_path / "site.json")
    last = clustex.Wrapper.load(path).apply(LISTING / "page-3.html")
    assert last.records.iloc[0, :2].tolist() == ["Halden", "729.50"] and last.notes == []
    whole = clustex.extract(LISTING, example=example).records
    assert list(whole) == [*example, "source_url"] and len(whole) == 11


@pytest.mark.parametrize(
    ("example", "cause"),
    [
        (STOOL | {"price": "$40.50"}, r"price='\$40.50' is not on .*nearest text is '\$40.00'"),
        ({"title": "Aldar stoll"}, "nearest text is 'Alder stool'"),
        (STOOL | {"note": NOTES[3]}, "not in the other values' record"),
        ({"title": "Workshop"}, "nothing like it repeats"),
        ({"title": " "}, "at least one value"),
        (["Alder stool"], "is a dict"),
        ({"": "Alder stool"}, "cannot be named"),
    ],
)
def test_a_bad_example_is_refused_with_the_cause(example, cause):
    with pytest.raises(clustex.ClusTexError, match=cause):
        taught(f"<h1>Workshop</h1>{each(CARD)}", example)


def test_within_reads_a_part_and_so_does_its_wrapper():
    html = f"<nav id=aisles><ul>{MENU}</ul></nav>{each(CARD)}"
    result = clustex.extract(html=html, within="#aisles")
    assert result.records.iloc[0].tolist() == ["Aisle A", "/A"] and len(result.records) == 20
    assert result.wrapper.apply(html=html).records.equals(result.records)
    for selector, cause in [("#none", "nothing on .* matches"), ("p[", "not a CSS selector")]:
        with pytest.raises(clustex.ClusTexError, match=cause):
            clustex.extract(html=html, within=selector)


def test_the_command_line(tmp_path, capsys):
    (page := tmp_path / "page.html").write_text(f"<main>{each(CARD)}</main>")
    options = ["--example", "item=Elm bench", "--example", "cost=95.25", "--within", "main"]
    assert main(["extract", str(page), *options, "--save-wrapper", str(tmp_path / "w.json")]) == 0
    assert capsys.readouterr().out.startswith("item,cost\nAlder stool,40.00\n")
    assert json.loads((tmp_path / "w.json").read_text())["template"]["within"] == "main"
    assert main(["extract", str(page), "--example", "Elm bench"]) == 1
    assert "takes NAME=VALUE" in capsys.readouterr().err


def test_a_value_that_is_a_whole_text_is_not_cut_in_other_records():
    notes = ["Sturdy", "Note: light", "Note: folds flat", "Note: oiled", "Note: sold as a pair"]
    html = "".join(f"<li><b>{n}</b> <i>{note}</i>" for n, note in zip(NAMES, notes, strict=False))
    assert list(taught(html, {"name": NAMES[0], "note": "Sturdy"})["note"]) == notes


def test_what_looks_like_a_caption_is_data_if_the_example_says_so():
    sorts = ["Shop:", "Club:", "Shop:", "Club:", "School:", "School:"]
    html = "".join(
        f"<div><h3>{n}</h3><b>{other}:</b> {t}<br><b>{sort}</b> {d}</div>"
        for other, sort, (n, _, t, d) in zip(["Town", "City"] * 3, sorts, ROWS, strict=True)
    )
    table = taught(html, {"place": "Town:", "sort": "Shop:", "note": NOTES[0]})
    assert [text.rstrip(":") for text in table["sort"]] == [sort[:-1] for sort in sorts]


def test_a_number_is_found_beside_one_that_ends_in_its_digit():
    page = clustex.parse(html="<i>Since 2014</i> <u>44</u>")
    values = Reader(page).read([page.root], True, {}).values
    owners = find_owners({"since": "Since 2014", "count": "44"}, values)
    assert [set(owners[value]) for value in values] == [{"since"}, {"count"}]


def test_a_page_in_a_wrong_encoding_is_named_as_the_cause():
    raw = f"<meta charset=windows-1252>{each(CARD)}".replace("stool", "Höcker").encode()
    with pytest.raises(clustex.ClusTexError, match="encoding="):
        clustex.extract(raw, example={"title": "Alder Höcker"})
    result = clustex.extract(raw, example={"title": "Alder Höcker"}, encoding="utf-8")
    assert list(result.records["title"][1:]) == NAMES[1:]


def test_of_two_places_with_the_examples_text_the_one_that_varies_is_meant():
    html = each("<li><h3>{n}</h3><p class=a>1</p><p class=b>{i}</p>")
    assert list(taught(html, {"count": "1", "name": NAMES[0]})["count"]) == list("123456")


def test_an_examples_row_has_the_cells_that_reach_down_into_it():
    html = """<table><tr><td>Elm<td>5<td rowspan=2>60x20<td rowspan=2>oiled<tr><td>Elm<td>7
        <tr><td>Ash<td>7<td rowspan=2>80x30<td rowspan=2>waxed<tr><td>Elm<td>7</table>"""
    table = taught(html, {"wood": "Elm", "legs": "7", "size": "80x30", "finish": "waxed"})
    assert list(table["size"]) == ["60x20", "60x20", "80x30", "80x30"]


def test_rows_with_none_of_the_examples_fields_are_left_out():
    html = "<table>" + each("<tr><td>{n}<td>{t}<td>{d}<td>{p}", ROWS[:4])
    html += each("<tr><td>{n}<td>{t}<td>{d}<td>", ROWS[4:])
    with pytest.warns(UserWarning, match="left out 2"):
        result = clustex.extract(html=html, example={"price": PRICES[0]})
    assert list(result.records["price"]) == PRICES[:4]
