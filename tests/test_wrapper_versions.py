"""Wrapper files of every released version still give their columns.

The files of version 1 were written by commit 96cbe50, as were the tables in the .jsonl files.
The pages of 1-sites.jsonl, which their wrappers were not learnt from, come from
experiments/detail_sites.py and the bundled store.
"""

import json
from importlib.resources import files
from pathlib import Path

import pytest

import clustex

FILES = Path(__file__).parent / "wrappers"
STORE = files("clustex.data") / "store"
LAYOUTS = list(map(json.loads, (FILES / "1-layouts.jsonl").read_text().splitlines()))
SITES = list(map(json.loads, (FILES / "1-sites.jsonl").read_text().splitlines()))
pytestmark = pytest.mark.filterwarnings("ignore:the wrapper was converted")


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_listing_wrapper(version):
    wrapper = clustex.Wrapper.load(FILES / f"{version}-listing.json")
    table = wrapper.apply(STORE / "northpeg/listing").typed()
    assert len(table) == 11
    assert table.loc[0, ["title", "price", "tag"]].tolist() == [
        "Fjellvik TN200 Ridge Tent",
        219,
        "festival; hiking; winter",
    ]
    assert table["rating"].isna().tolist()[:3] == [False, False, True]


@pytest.mark.parametrize("version", [1, 2])
def test_a_stored_one_per_page_wrapper(version):
    wrapper = clustex.Wrapper.load(FILES / f"{version}-one-per-page.json")
    table = wrapper.apply(STORE / "guyline").records
    assert table.loc[0, ["title", "model"]].tolist() == ["FJELLVIK TN300 3-person tent", "TN300"]
    assert table.drop(columns="warranty").notna().all(axis=None)


@pytest.mark.parametrize("case", LAYOUTS, ids=lambda case: case["layout"])
def test_version_1_gives_the_table_that_it_gave_also_once_saved_again(case, tmp_path):
    (path := tmp_path / "site.json").write_text(json.dumps(case["wrapper"]))
    with pytest.warns(UserWarning, match="converted from version 1"):
        wrapper = clustex.Wrapper.load(path)
    wrapper.save(path)
    assert json.loads(path.read_text())["version"] == 2
    for own in (wrapper, clustex.Wrapper.load(path)):
        assert own.apply(html=case["html"]).records.fillna("").to_dict("list") == case["table"]


@pytest.mark.filterwarnings("ignore:.*(new field|no record has)")
@pytest.mark.parametrize("case", SITES, ids=lambda case: case["site"])
def test_version_1_gives_each_page_the_record_that_it_gave(case, tmp_path):
    (path := tmp_path / "site.json").write_text(json.dumps(case["wrapper"]))
    (wrapper := clustex.Wrapper.load(path)).save(path)
    for own in (wrapper, clustex.Wrapper.load(path)):
        for page in case["pages"]:
            assert own.apply(html=page["html"]).records.fillna("").to_dict("list") == page["table"]


def test_version_1_refuses_the_pages_of_other_sites():
    wrapper = clustex.Wrapper.load(FILES / "1-one-per-page.json")
    for case in SITES[:10]:
        with pytest.raises(clustex.ClusTexError, match="does not fit"):
            wrapper.apply(html=case["pages"][0]["html"])


def test_version_1_notes_new_text_where_the_sites_own_stood(tmp_path):
    case = next(case for case in SITES if case["site"] == "player")
    (path := tmp_path / "site.json").write_text(json.dumps(case["wrapper"]))
    wrapper, html = clustex.Wrapper.load(path), case["pages"][0]["html"]
    assert wrapper.apply(html=html).notes == []
    with pytest.warns(UserWarning, match="new field .* 'Retired'"):
        wrapper.apply(html=html.replace("<h1>Hoops", "<h1>Retired"))
