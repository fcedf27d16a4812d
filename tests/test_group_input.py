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


def assert_right(groups):
    assert clustex.score_groups(TRUTH["product"], groups.labels)["f1"]["strict"] == 1


def test_bundled_pages():
    groups = clustex.group(PAGES)
    assert_right(groups)
    assert {name.replace("WX-", "WX") for name in groups.names} == set(TRUTH["product"])
    assert clustex.group(SHOPS).names == groups.names


def test_pages_of_many_shops_in_one_folder(tmp_path):
    for number, page in enumerate(PAGES):
        (tmp_path / f"{number}.html").write_bytes(page.read_bytes())
    assert_right(clustex.group(tmp_path))


def test_extracted_pages_feed_grouping():
    assert_right(clustex.group(clustex.extract(PAGES, one_per_page=True)))


def listing(*offers):
    rows = "".join(f"<tr><td>{name}<td>{price}" for name, price in offers)
    return clustex.extract(html=f"<table><tr><th>Name<th>Price{rows}</table>")


def test_two_calls_give_a_price_comparison():
    north = listing(("Nikon D40", "$300"), ("Canon EOS 7D", "$900"), ("Nikon D90", "$600"))
    south = listing(("Nikon D90 body", "$580"), ("Canon 7D", "$950"), ("Sony W800", "$80"))
    for tables in ([north, south], [north.records, south.records]):
        table = clustex.group(tables).table
        assert list(table["site"]) == ["table 1"] * 3 + ["table 2"] * 3
        assert sorted(table.groupby("group")["price"].agg(list)) == [
            ["$300"],
            ["$600", "$580"],
            ["$80"],
            ["$900", "$950"],
        ]


def test_the_table_keeps_columns_with_their_types_whatever_their_names(tmp_path):
    frame = pd.DataFrame(
        {"title": TITLES, "price": [1.5, 2, 3], "group": list("abc"), "attributes": TABLES},
        index=[7, 7, 2],
    )
    groups = clustex.group(frame)
    assert list(groups.table.columns[7:]) == ["price", "group_2", "attributes"]
    assert list(groups.table["price"]) == [1.5, 2, 3]
    assert list(groups.table["group_2"]) == ["a", "b", "c"]
    for name in ("out.xlsx", "out.parquet", "out.json", "out.csv"):
        groups.export(tmp_path / name)
    assert clustex.group(tmp_path / "out.csv", title="title").labels == groups.labels


@pytest.mark.parametrize(
    ("columns", "options", "sites"),
    [
        ({"shop": ["North", "Body Shop", "Best Buy"]}, {}, ["north", "body shop", "best buy"]),
        ({"shop": ["Shop now", "Shop now", "Sold out"]}, {}, [""] * 3),
        ({"shop": "Kaufen", "shop_url": ["/1", "/2", "/3"]}, {}, [""] * 3),
        (
            {"shop": "Kaufen", "source_url": [f"https://{s}.example/" for s in "aab"]},
            {},
            ["a.example", "a.example", "b.example"],
        ),
        ({"seller": list("xyz")}, {"site": "Seller"}, ["x", "y", "z"]),
    ],
)
def test_a_button_is_no_site(columns, options, sites):
    table = clustex.group(pd.DataFrame({"title": TITLES, **columns}), **options).table
    assert list(table["site"]) == sites
    assert set(columns) <= set(table)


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
    assert main(["group", *files, "--different", "0", "2", "-o", str(tmp_path / "out.csv")]) == 0
    assert pd.read_csv(tmp_path / "out.csv")["group"].nunique() == 3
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
        ([pd.DataFrame({"title": TITLES}), "b.html"], {}, "not both"),
        (pd.DataFrame({"title": TITLES}), {"site": "seller"}, "no column 'seller'"),
        (pd.DataFrame({"title": TITLES}), {"same": (0, 1)}, "same must be pairs"),
        (pd.DataFrame({"title": TITLES}), {"different": [(0, 3)]}, "from 0 to 2"),
        (
            pd.DataFrame({"title": TITLES}),
            {"same": [(0, 1), (1, 2)], "different": [(0, 2)]},
            "both the same and different",
        ),
        (PAGES, {"method": "best"}, "method must be"),
        (PAGES, {"threshold": 0.8}, "no option 'threshold'"),
        (PAGES, {"method": "allright", "threshold": 90}, "at most 1"),
    ],
)
def test_bad_input(pages, options, message):
    with pytest.raises(clustex.ClusTexError, match=message):
        clustex.group(pages, **options)
