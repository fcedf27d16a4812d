import re
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pooch
import pytest

from clustex import ClusTexError
from clustex.evaluation import catalogue

LISTINGS = Path(__file__).parents[2] / "shared" / "data" / "listings"
PAGE = "<script>x</script><p>Größe &amp;\n mehr<br>two<p>last".encode("cp1252")
ENTRY = {
    "name": "shop",
    "domain": "products",
    "encoding": "cp1252",
    "repository": "ann/pages",
    "commit": "abc",
    "path": "a b^/#1.html",
    "sha256": sha256(PAGE).hexdigest(),
    "fields": ["name", "note"],
    "records": [["0:13 13:16", ""], ["", "16:20"]],
}
RECORDS = [{"name": "Größe & mehr two"}, {"note": "last"}]


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A loopback host for a one-page catalogue, with an empty cache."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            host.asked.append(self.path)
            self.send_response(host.status)
            self.end_headers()
            self.wfile.write(host.body)

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as host:
        host.asked, host.status, host.body = [], 200, PAGE
        address = f"http://127.0.0.1:{host.server_port}"
        content = {"host": address, "labeller": "a model", "kind": "model", "pages": [ENTRY]}
        monkeypatch.setattr(catalogue, "_read", lambda: content)
        monkeypatch.setattr(pooch, "os_cache", lambda name: tmp_path / name)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
        yield host
        host.shutdown()


def test_a_page_is_downloaded_once(server):
    for _ in range(2):
        (example,) = catalogue.load_real_pages()
        assert [record.values for record in example.labels.records] == RECORDS
    assert server.asked == ["/ann/pages/abc/a%20b%5E/%231.html"]
    assert (example.name, example.labels.credit) == ("shop", "model-labelled by a model")


@pytest.mark.parametrize(
    ("status", "body", "cause"), [(404, b"", "cannot download.*404"), (200, b"x", "checksum")]
)
def test_a_bad_download_is_refused_and_not_kept(server, tmp_path, status, body, cause):
    server.status, server.body = status, body
    with pytest.raises(ClusTexError, match=cause):
        catalogue.load_real_pages()
    assert not [path for path in tmp_path.rglob("*") if path.is_file()]


def test_a_folder_is_read_and_checked_without_downloads(server, tmp_path):
    with pytest.raises(ClusTexError, match=r"cannot read.*shop\.html"):
        catalogue.load_real_pages(tmp_path)
    (tmp_path / "shop.html").write_bytes(PAGE + b" ")
    with pytest.raises(ClusTexError, match="checksum"):
        catalogue.load_real_pages(tmp_path)
    (tmp_path / "shop.html").write_bytes(PAGE)
    assert catalogue.load_real_pages(tmp_path)[0].labels.records[0].values == RECORDS[0]
    with pytest.raises(ClusTexError, match="no page named 'mall'"):
        catalogue.load_real_pages(tmp_path, ["mall"])
    assert server.asked == []


def test_the_catalogue_is_pinned_and_holds_offsets_only():
    assert len(catalogue.catalogue()) == 88
    for page in catalogue._read()["pages"]:
        assert re.fullmatch("[0-9a-f]{40} [0-9a-f]{64}", f"{page['commit']} {page['sha256']}")
        assert all(re.fullmatch(r"[\d: ]*", spans) for row in page["records"] for spans in row)


@pytest.mark.skipif(not LISTINGS.is_dir(), reason="the real pages are not here")
def test_the_offsets_still_select_the_same_text():
    examples = catalogue.load_real_pages(LISTINGS)
    values = [text for e in examples for r in e.labels.records for text in r.values.values()]
    assert sha256("\n".join(values).encode()).hexdigest()[:16] == "796d3191d40a981a"
