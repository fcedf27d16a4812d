import re
from hashlib import sha256
from pathlib import Path

import pytest

from clustex import ClusTexError
from clustex.evaluation import catalogue

LISTINGS = Path(__file__).parents[2] / "shared" / "data" / "listings"
PAGE = "<p><b>Größe &amp;\n mehr<script>x</script><br>two</b><p>last".encode("cp1252")
ADDRESS = "/ann/pages/abc/a%20b%5E/%231.html"
ENTRY = {
    "name": "shop--2",
    "part": "tuning",
    "domain": "products",
    "encoding": "cp1252",
    "repository": "ann/pages",
    "commit": "abc",
    "path": "a b^/#1.html",
    "sha256": sha256(PAGE).hexdigest(),
    "records": "//p",
    "fields": {"name": "b", "note": "text()"},
    "digest": catalogue.digest(
        [{"name": "Größe & mehr two", "note": ""}, {"name": "", "note": "last"}]
    ),
}
RECORDS = [{"name": "Größe & mehr two"}, {"note": "last"}]


@pytest.fixture
def server(publisher, monkeypatch):
    monkeypatch.setattr(catalogue, "_read", lambda collection: [ENTRY])
    publisher.files[ADDRESS] = PAGE
    return publisher


def test_a_page_is_downloaded_once(server):
    for _ in range(2):
        (example,) = catalogue.load_real_pages()
        assert [record.values for record in example.labels.records] == RECORDS
    assert server.asked == [ADDRESS]
    assert (example.name, example.site) == ("shop--2", "shop")
    assert example.labels.credit == "model-labelled by a language model"


@pytest.mark.parametrize(
    ("files", "cause"), [({}, "cannot download.*404"), ({ADDRESS: b"x"}, "checksum")]
)
def test_a_bad_download_is_refused_and_not_kept(server, tmp_path, files, cause):
    server.files = files
    with pytest.raises(ClusTexError, match=cause):
        catalogue.load_real_pages()
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_folder_is_read_and_checked_without_downloads(server, tmp_path):
    with pytest.raises(ClusTexError, match=r"cannot read.*shop--2\.html"):
        catalogue.load_real_pages(tmp_path)
    (tmp_path / "shop--2.html").write_bytes(PAGE + b" ")
    with pytest.raises(ClusTexError, match="checksum"):
        catalogue.load_real_pages(tmp_path)
    (tmp_path / "shop--2.html").write_bytes(PAGE)
    assert catalogue.load_real_pages(tmp_path)[0].labels.records[0].values == RECORDS[0]
    with pytest.raises(ClusTexError, match="no page named 'mall'"):
        catalogue.load_real_pages(tmp_path, ["mall"])
    assert catalogue.load_real_pages(tmp_path, part="aside") == []
    with pytest.raises(ClusTexError, match="part must be"):
        catalogue.load_real_pages(tmp_path, part="test")
    assert server.asked == []


def test_labels_that_select_other_text_are_refused(server, monkeypatch):
    monkeypatch.setitem(ENTRY, "records", "//p[1]")
    with pytest.raises(ClusTexError, match="labels do not hold"):
        catalogue.load_real_pages()


def test_the_catalogue_is_pinned_and_no_site_is_in_both_parts():
    table = catalogue.catalogue()
    assert table["part"].value_counts().to_dict() == {"tuning": 310, "aside": 116}
    assert table.groupby(table.index.str.removesuffix("--2"))["part"].nunique().max() == 1
    for page in catalogue.entries("listings") + catalogue.entries("no-listing"):
        assert re.fullmatch("[0-9a-f]{40} [0-9a-f]{64}", f"{page['commit']} {page['sha256']}")


@pytest.mark.skipif(not LISTINGS.is_dir(), reason="the real pages are not here")
def test_the_labels_still_select_their_records():
    sizes = [len(example.labels.records) for example in catalogue.load_real_pages(LISTINGS)]
    assert sizes == catalogue.catalogue()["records"].tolist()
