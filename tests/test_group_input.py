"""Pages, tables and the command line as input to grouping."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import clustex
from clustex.cli import main

SHOPS = Path(__file__).parents[1] / "data" / "shops"
TRUTH = pd.read_csv(SHOPS / "truth.csv")
PAGES = [SHOPS / page for page in TRUTH["page"]]
TITLES = ["Nikon D90", "Nikon D80", "Lovely camera"]
TABLES = [{"ean": "0018208254460"}, {"ean": "0018208254125"}, {"ean": "0018208254460"}]


def strict(labels):
    return clustex.score_groups(TRUTH["product"], labels)["f1"]["strict"]


def test_bundled_pages():
    groups = clustex.group(PAGES)
    assert strict(groups.labels) == 1
    assert {name.replace("MkII", "Mark II") for name in groups.names} == set(TRUTH["product"])
    assert clustex.group(SHOPS).names == groups.names


def test_pages_of_many_shops_in_one_folder(tmp_path):
    for number, page in enumerate(PAGES):
        (tmp_path / f"{number}.html").write_bytes(page.read_bytes())
    assert strict(clustex.group(tmp_path).labels) == 1


def test_extracted_pages_feed_grouping():
    assert strict(clustex.group(clustex.extract(PAGES, one_per_page=True).records).labels) == 1


def test_an_extracted_listing_feeds_grouping():
    names = ["Nikon D40", "Canon EOS 7D", "Nikon D40 (silver)", "Nikon D40x"]
    rows = "".join(f"<tr><td>{name}<td>${300 + n}" for n, name in enumerate(names))
    records = clustex.extract(html=f"<table><tr><th>Name<th>Price{rows}</table>").records
    assert clustex.group(records).labels == [0, 1, 0, 2]


@pytest.mark.parametrize(
    "template",
    [
        "<title>{}</title><h1>Shop 24</h1>",
        "<title>Shop 24</title><h1>{}</h1>",
        "<title>Shop 24</title><h1>Shop 24</h1><h2>{}</h2>",
    ],
)
def test_a_logo_is_no_title(template):
    names = ["Dune", "Emma", "Persuasion"]
    groups = clustex.group([template.format(name).encode() for name in names])
    assert list(groups.table["name"]) == names


def test_an_unreadable_page_is_kept_and_reported(tmp_path, capsys):
    (tmp_path / "empty.html").touch()
    assert main(["group", str(PAGES[0]), str(tmp_path / "empty.html")]) == 1
    table = pd.read_csv(io.StringIO(capsys.readouterr().out))
    assert list(table["group"]) == [0, 1]
    assert "empty" in table["evidence"][1]


@pytest.mark.parametrize("write", [json.dumps, repr])
def test_attributes_in_a_csv_file(tmp_path, write):
    frame = pd.DataFrame({"Product Name": TITLES, "Attributes": map(write, TABLES)})
    frame.to_csv(tmp_path / "in.csv", index=False, sep=";", encoding="utf-16")
    assert clustex.group(tmp_path / "in.csv").labels == [0, 1, 0]


def test_command_with_a_file_a_shop(tmp_path):
    (tmp_path / "a.csv").write_text("item\nNikon D40\nNikon D40x\n")
    (tmp_path / "b.csv").write_text("Item\nNikon D 40 body\n")
    files = [str(tmp_path / name) for name in ("a.csv", "b.csv")]
    assert main(["group", *files, "--title", "item", "-o", str(tmp_path / "out.json")]) == 0
    rows = json.loads((tmp_path / "out.json").read_text())
    assert [row["group"] for row in rows] == [0, 1, 0]
    assert main(["group", *files, "--title", "item", "-o", files[0]]) == 1
    assert (tmp_path / "a.csv").read_text().startswith("item\n")


@pytest.mark.parametrize(
    ("pages", "options", "message"),
    [
        (pd.DataFrame({"price": [1]}), {}, "no title or name column among 'price'"),
        (pd.DataFrame({"title": []}), {}, "no rows"),
        (pd.Series(TITLES), {}, "DataFrame"),
        ([], {}, "empty"),
        ("missing.html", {}, "cannot read"),
        ("offers.xlsx", {}, "save it as CSV"),
        (["a.csv", "b.html"], {}, "not both"),
        (PAGES, {"method": "best"}, "method must be"),
        (PAGES, {"threshold": 0.8}, "no option 'threshold'"),
        (PAGES, {"method": "allright", "threshold": 90}, "at most 1"),
    ],
)
def test_bad_input(pages, options, message):
    with pytest.raises(clustex.ClusTexError, match=message):
        clustex.group(pages, **options)
