"""Wrappers, lists of pages, and the commands that use them."""

import io
import json
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import joblib
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clustex
from clustex.cli import main

STORE = files("clustex.data") / "store"
LISTING = STORE / "northpeg/listing"
FIRST, SECOND, LAST = (str(LISTING / f"page-{n}.html") for n in (1, 2, 3))
OTHER = str(STORE / "guyline/1.html")
COLUMNS = ["title", "title_url", "price", "rating", "added", "tag"]


@pytest.fixture
def result():
    return clustex.extract(FIRST)


def second(old="", new=""):
    return (LISTING / "page-2.html").read_text().replace(old, new)


def test_a_saved_wrapper_keeps_names_choices_and_types(result, tmp_path):
    chosen = result.rename({"title": "tent"}).drop("title_url")
    chosen.wrapper.save(path := tmp_path / "site.json")
    last = clustex.Wrapper.load(path).apply(LAST)
    assert last.records.iloc[0, :2].tolist() == ["Halden GX35 Geodesic Tent", "$729.50"]
    assert last.records["rating"].isna().all()
    assert last.typed().dtypes.equals(chosen.typed().dtypes)
    assert list(result.records) == COLUMNS
    assert set(chosen.tokens["field"].dropna()) == {"tent", *COLUMNS[2:]}


def test_edits_to_records_reach_the_wrapper(result):
    result.records.columns = ["price", "link", "title", "stars", "day", "uses"]
    result.records = result.records.sort_values("title")[["title", "price"]].reset_index(drop=True)
    table = result.wrapper.apply(LAST).records
    assert table.to_dict("records") == [{"title": "$729.50", "price": "Halden GX35 Geodesic Tent"}]


def test_edits_that_a_wrapper_cannot_repeat_are_reported(result):
    result.records["title"] = result.records["title"].str.upper()
    result.records["shop"] = "N"
    with pytest.warns(UserWarning) as caught:
        assert result.wrapper.columns == COLUMNS
    assert ["title" in str(caught[0].message), "shop" in str(caught[1].message)] == [True, True]


def test_a_stored_type_reads_what_the_page_alone_leaves_open():
    def page(month):
        days = ["01", "02", "25" if month == "03" else "03"]
        rows = "".join(f"<tr><td>Item {d}x<td>{d}/{month}/2024<td>{int(d)}" for d in days)
        return f"<table><tr><th>Name<th>Day<th>Count{rows}</table>"

    wrapper = clustex.extract(html=page("03")).wrapper
    assert wrapper.apply(html=page("04")).typed()["day"][0] == pd.Timestamp(2024, 4, 1)
    with pytest.warns(UserWarning, match="count holds '1.5'"):
        counts = wrapper.apply(html=page("04").replace("<td>1<", "<td>1.5<")).typed()["count"]
    assert counts.tolist() == [1.5, 2, 3]


def test_refusals(result):
    with pytest.raises(clustex.ClusTexError, match=r"does not fit.*price"):
        result.wrapper.apply(OTHER)
    with pytest.raises(clustex.ClusTexError, match="no column 'cost'"):
        result.drop("cost")
    with pytest.raises(clustex.ClusTexError, match="two columns"):
        result.rename({"title": "price"})
    with pytest.raises(clustex.ClusTexError, match="no wrapper"):
        _ = clustex.extract(FIRST, method="thesis").wrapper
    with pytest.raises(clustex.ClusTexError, match="size: not an option"):
        clustex.extract(FIRST, size=3)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 2', '"version": 3', "version 3"),
        ("clustex-wrapper", "labels", "lacks"),
        ('"field": 0, "rep', '"field": 99, "rep', "no field"),
        ('"name": "price", "f', '"name": "title", "f', "name of its own"),
        ('"kind": "date"', '"kind": "eval"', "unknown type"),
        ("}", "", "not valid JSON"),
    ],
)
def test_a_damaged_file_is_refused_with_the_reason(result, tmp_path, old, new, cause):
    (path := tmp_path / "site.json").write_text(result.wrapper.to_json().replace(old, new))
    with pytest.raises(clustex.ClusTexError, match=cause):
        clustex.Wrapper.load(path)


@pytest.mark.filterwarnings("ignore")
@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sampled_from([("listing", LAST), ("one-per-page", OTHER)]), st.data())
def test_any_damage_gives_records_or_a_refusal(tmp_path_factory, case, data):
    name = f"wrappers/{data.draw(st.sampled_from('12'))}-{case[0]}.json"
    whole = node = json.loads((Path(__file__).parent / name).read_text())
    while True:
        key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
        if not (isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 5))):
            break
        node = node[key]
    node[key] = data.draw(st.sampled_from([None, -1, 2.5, "", "x", [], [[]], {}, {"": 1}, True]))
    (path := tmp_path_factory.getbasetemp() / "damaged.json").write_text(json.dumps(whole))
    try:
        assert len(clustex.Wrapper.load(path).apply(case[1]).typed()) == 1
    except clustex.ClusTexError as error:
        assert "\n" not in str(error)


def test_a_folder_gives_one_table():
    result = clustex.extract(LISTING)
    assert list(result.records) == [*COLUMNS, "source_url"]
    assert result.records["source_url"].tolist() == [FIRST] * 5 + [SECOND] * 5 + [LAST]
    assert result.wrapper.apply(LISTING).records.equals(result.records)
    assert set(result.tokens["record"].dropna()) == set(range(5))


def test_a_short_page_may_come_first():
    assert clustex.extract([LAST, FIRST]).records["price"].tolist()[:2] == ["$729.50", "$219.00"]


def test_a_bad_page_is_named_and_the_others_are_kept():
    with pytest.warns(UserWarning, match="skipped"):
        result = clustex.extract(["absent.html", FIRST, b"", SECOND])
    assert list(result.failures) == ["absent.html", "<bytes 3>"] and len(result.records) == 10


def test_a_new_field_becomes_a_column_or_is_reported(result):
    page = second("<button>", '<span class="stock">3 left</span><button>').replace(
        "3 left", "Gone", 1
    )
    table = clustex.extract([FIRST, page.encode()]).records
    assert table["stock"].fillna("").tolist() == [""] * 5 + ["Gone"] + ["3 left"] * 4
    with pytest.warns(UserWarning, match="new field"):
        assert list(result.wrapper.apply(html=page).records) == COLUMNS


def test_a_page_of_another_design_is_extracted_afresh():
    rows = "".join(f"<tr><td>Stove {n}x<td>${n}.00" for n in range(1, 5))
    with pytest.warns(UserWarning, match="matched by name"):
        table = clustex.extract([FIRST, f"<table><tr><th>Title<th>Price{rows}".encode()]).records
    assert table[["title", "price"]].iloc[-1].tolist() == ["Stove 4x", "$4.00"]


@pytest.mark.filterwarnings("ignore")
def test_each_site_in_a_list_gets_its_own_full_table():
    cards = "".join(
        f"<li class=product><h2>Lamp {n}x</h2><span class=price>${n}</span>" for n in "123"
    )
    rows = "".join(f"<tr><td>Stove {n}x<td>${n}.00<td>Bay {n}" for n in range(50))
    third = f"<main><ul>{cards[: cards.index('<li', 1)]}</ul><table>{rows}</table></main>"
    pages = [FIRST, f"<h1>Lamps</h1><ul>{cards}</ul>".encode(), third.encode()]
    table = clustex.extract(pages).records
    assert table.groupby("source_url", sort=False).size().tolist() == [5, 3, 50]


def test_workers_give_the_same_table(result, monkeypatch, tmp_path):
    expected = result.wrapper.apply([LISTING] * 3).records
    assert result.wrapper.apply([LISTING] * 3, n_jobs=2).records.equals(expected)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "here.html").write_text(second())
    assert len(clustex.extract([FIRST, "here.html", io.StringIO(second())], n_jobs=2).records) == 15


def test_dask_gives_the_same_table(result):
    distributed = pytest.importorskip("distributed")
    expected = result.wrapper.apply([LISTING] * 3).records
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.Client(processes=False, **local) as client,
        joblib.parallel_config(backend="dask"),
        distributed.get_task_stream(client) as tasks,
    ):
        assert result.wrapper.apply([LISTING] * 3).records.equals(expected)
    assert tasks.data


def test_commands_from_a_page_to_a_file(tmp_path, capsys):
    wrapper, output = str(tmp_path / "site.json"), tmp_path / "all.jsonl"
    assert main(["extract", FIRST, "--rename", "tag=uses", "--save-wrapper", wrapper]) == 0
    assert capsys.readouterr().out.startswith("title,title_url,price,rating,added,uses\n")
    assert main(["apply", wrapper, str(LISTING), OTHER, "-o", str(output)]) == 1
    assert OTHER in capsys.readouterr().err
    lines = output.read_text().splitlines()
    assert len(lines) == 11 and json.loads(lines[5])["uses"] == ["light"]
    assert main(["apply", wrapper, OTHER, OTHER, "-o", str(output)]) == 1
    assert output.read_text().splitlines() == lines
    assert main(["apply", wrapper, LAST, "-o", wrapper]) == 1
    assert "would replace" in capsys.readouterr().err


def test_listing_and_choosing_alternatives(tmp_path, capsys):
    rows = "".join(f"<tr><td>Depot {n}x<td>{n}.5 km" for n in range(1, 5))
    page = tmp_path / "two.html"
    page.write_text(second("</main>", f"<table><tr><th>Depot<th>Distance{rows}</table></main>"))
    main(["extract", str(page), "--list"])
    assert "2. 4 records: depot, distance" in capsys.readouterr().out
    main(["extract", str(page), "--listing", "2"])
    assert capsys.readouterr().out.startswith("depot,distance\nDepot 1x,1.5 km\n")
    assert main(["extract", str(page), "--listing", "9"]) == 1


def test_thesis_hints(capsys):
    hints = ["--method", "thesis", "--size", "2", "--clusterer", "kmeans:4"]
    assert main(["extract", FIRST, *hints]) == 0
    assert pd.read_csv(io.StringIO(capsys.readouterr().out)).shape[1] == 2
    assert main(["extract", FIRST, "--size", "2"]) == 1
    assert capsys.readouterr().err == "clustex: --size needs --method thesis\n"


def test_one_page_from_standard_input_imports_nothing_heavy():
    code = (
        "import sys, clustex.cli; clustex.cli.main(['extract', '-']);"
        "print({'pandas', 'sklearn', 'joblib', 'httpx', 'bs4'} & set(sys.modules))"
    )
    done = subprocess.run(
        [sys.executable, "-c", code], input=second(), capture_output=True, text=True
    )
    assert "Orrin PK15" in done.stdout and done.stdout.endswith("set()\n")
