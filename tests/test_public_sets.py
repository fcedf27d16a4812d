"""The loaders of public sets, on small files of the published shapes from a loopback host."""

import io
import json
import tarfile
import zipfile
from hashlib import sha256
from pathlib import Path

import pandas as pd
import pytest

import clustex
from clustex.evaluation import catalogue, downloads
from clustex.evaluation.products import SETS, load_products
from clustex.evaluation.vints import load_vints, overlap_f1
from clustex.evaluation.wien import load_wien

SHARED = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture
def publish(publisher, monkeypatch):
    """Serves a file, and puts it in the catalogue."""
    sources = {}
    monkeypatch.setattr(downloads, "_sources", lambda: sources)

    def add(name, content):
        content = content.encode() if isinstance(content, str) else content
        publisher.files[f"/a/b/c/{name}"] = content
        checksum = sha256(content).hexdigest()
        sources[name] = {"repository": "a/b", "commit": "c", "path": name, "sha256": checksum}
        return sources[name]

    return add


def test_wien_offsets_addresses_and_headings(publish, publisher, tmp_path):
    page = '<h1>Top</h1>\r\n<a href="/1">Caf&eacute; <b>one</b></a>\r\n<a href="/2">Two</a>'
    text = page.replace("\r\n", "\n")
    top, u1, one, u2, two = (
        f"({text.index(value)} {text.index(value) + len(value)})"
        for value in ("Top", "/1", "Caf&eacute; <b>one</b>", "/2", "Two")
    )
    files = {
        "s5/labels/s5-1.label": f"(({u1} {one}) ({u2} {two}))\n",
        "s18/labels/s18-1.label": f"(({top} {u1} {one} {u2} {two}) ({top}))",
        "s4/labels/s4-1.label": f"(({u1} {one}))",
        **{f"s{n}/examples/s{n}-1.html": page for n in (4, 5, 6, 18)},
    }
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"Wien/{name}")
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content.encode()))
    publish("wien.tar.gz", packed.getvalue())
    flat, nested = load_wien()
    assert flat.labels.table.to_dict("list") == {
        "field_1_url": ["/1", "/2"],
        "field_2": ["Café one", "Two"],
    }
    assert nested.labels.table.to_numpy().tolist() == [
        ["Top", "/1", "Café one"],
        ["Top", "/2", "Two"],
    ]
    assert (nested.site, nested.page.read_bytes()) == ("s18", page.encode())
    assert "Kushmerick" in flat.credit
    assert len(load_wien()) == 2
    assert len(publisher.asked) == 1


def test_vints(publish):
    for bed in (1, 2):
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr("z/oaks/q.htm", "<p>Red oak")
            labels = '<page id="z/oaks/q.htm"><srr><text>Red oak /a?b=c+d+e</text></srr></page>'
            archive.writestr(f"zhao{bed}_groundtruth.xml", f"<pages>{labels}</pages>")
        publish(f"zhao{bed}.zip", packed.getvalue())
    first, second = load_vints()
    assert (second.name, second.site, second.html) == ("vints2-000", "oaks", "<p>Red oak")
    tables = [pd.DataFrame(["red oak"] * rows) for rows in range(3)]
    assert [overlap_f1(table, first.labels) for table in tables] == [0, 1, 2 / 3]


TV = {"shop": "x", "title": "TV", "featuresMap": {"Size": "29"}}
PRODUCTS = {
    "electronics": {
        "D2/abt.csv": "id|name|price\n0|TV|\n1|Radio|5",
        "D2/buy.csv": "id|name|price\n0|A radio|",
        "D2/gt.csv": "D1|D2\n1|0",
    },
    "notebooks": {
        "X2.csv": "instance_id,title,brand\na//1,TV,\na//2,X230,IBM\nb//1,X230,",
        "Y2.csv": "left_instance_id,right_instance_id,label\na//1,a//2,0\nb//1,a//2,1",
    },
    "tvs": {
        "TVs-all-merged.json": json.dumps({m: [TV | {"modelID": m}] for m in ("B", "a-1", "A1")})
    },
    "fridges": {
        "pricerunner_aggregate.csv": "product_title,vendor_id,cluster_id,category_label\n"
        "TV,1,7,Fridges\nb,1,8,CPUs\nc,1,9,Fridges\nd,2,9,Fridges"
    },
}


@pytest.mark.parametrize("name", PRODUCTS)
def test_products_come_apart_from_their_labels(publish, name):
    for file, content in PRODUCTS[name].items():
        publish(file, content)
    pages, labels, credit = load_products(name)
    assert (list(pages), pages["title"][0], labels) == (
        ["title", "site", "attributes"],
        "TV",
        [0, 1, 1],
    )
    assert "labelled by" in credit
    assert len(clustex.group(pages).labels) == 3


def test_an_unknown_set_and_a_spoilt_cache_are_named(publish):
    with pytest.raises(clustex.ClusTexError, match="choose from electronics"):
        load_products("cars")
    publish("a.csv", "a")
    downloads.fetch_published("a.csv").write_text("b")
    with pytest.raises(clustex.ClusTexError, match="delete it"):
        downloads.fetch_published("a.csv")


def test_detail_sites_and_pages_without_a_listing(publish, monkeypatch):
    pages = [publish(f"{n}.html", f"<h1>Tent {n}</h1>") for n in range(2)]
    site = {"name": "tents", "part": "tuning", "encoding": "utf-8", "pages": pages}
    site |= {"records": "/html", "fields": {"title": "//h1"}}
    site["digest"] = catalogue.digest([{"title": "Tent 0"}, {"title": "Tent 1"}])
    listed = {"details": [site], "no-listing": [pages[1] | {"name": "a", "part": "aside"}]}
    monkeypatch.setattr(catalogue, "_read", listed.get)
    (tents,) = catalogue.load_detail_sites()
    assert tents.labels.table["title"].tolist() == ["Tent 0", "Tent 1"]
    assert [p.read_text() for p in catalogue.load_pages_without_listing()] == ["<h1>Tent 1</h1>"]
    assert catalogue.load_pages_without_listing(part="tuning") == []


@pytest.mark.skipif(not (SHARED / "sources").is_dir(), reason="the published files are not here")
def test_the_published_files_give_the_documented_counts(tmp_path, monkeypatch):
    monkeypatch.setenv("CLUSTEX_DATA", str(tmp_path))
    wien = load_wien(SHARED / "sources")
    assert (len(wien), sum(len(page.labels.records) for page in wien)) == (178, 7589)
    assert len(load_vints(SHARED / "sources")) == 199
    assert len(catalogue.load_detail_sites(SHARED / "details")) == 11
    sets = [load_products(n, SHARED / ("shops" if n == "shops" else "sources")) for n in SETS]
    assert [len(set(s.labels)) for s in sets] == [1076, 3290, 60, 1221, 1704, 1373, 785, 1975, 75]
