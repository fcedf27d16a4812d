"""Downloads and next links, against a server on the loopback address."""

import gzip
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import clustex
from clustex.page import fetch, follow, source


def listing(number, link=""):
    names = ["Žlutý kůň", "Blue heron", "Red fox", "Grey seal"]
    items = "".join(
        f'<li><a href="item/{n}">{name}</a> <b>${number}{n}.50</b></li>'
        for n, name in enumerate(names)
    )
    return f"<ul>{items}</ul><p>{link}</p>"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        answer = self.server.pages.get(self.path, (404, {}, b""))
        status, headers, body = (200, {}, answer.encode()) if isinstance(answer, str) else answer
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        try:
            for chunk in [body] if isinstance(body, bytes) else body:
                self.wfile.write(chunk)
        except OSError:
            pass

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(follow, "PAUSE_SECONDS", 0)
    servers = []

    def start(pages):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.pages, server.asked = pages, []
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


def chain_of(count):
    return {
        f"/{n}": listing(n, f'<a href="/{n % count + 1}">Next »</a>') for n in range(1, count + 1)
    }


def test_header_charset_and_links_after_a_redirect(serve):
    page = 200, {"Content-Type": "text/html; charset=iso-8859-2"}, listing(1).encode("iso-8859-2")
    site = serve({"/old": (302, {"Location": "/shop/new"}, b""), "/shop/new": page})
    first = clustex.extract(f"{site.url}/old").records.iloc[0].tolist()
    assert first[:2] == ["Žlutý kůň", f"{site.url}/shop/item/0"]


def test_a_password_stays_out_of_the_table(serve):
    site = serve({"/1": listing(1)})
    table = clustex.extract([site.url.replace("//", "//jo:secret@") + "/1"]).records
    assert "secret" not in table.to_csv() and set(table["source_url"]) == {f"{site.url}/1"}


def test_errors(serve, monkeypatch):
    def slowly(pause):
        for _ in range(50):
            time.sleep(pause)
            yield b"a"

    monkeypatch.setattr(source, "MAX_BYTES", 1000)
    monkeypatch.setattr(fetch, "SILENCE_SECONDS", 0.3)
    monkeypatch.setattr(fetch, "TOTAL_SECONDS", 0.5)
    cases = {
        "/gone": ((404, {}, b""), "HTTP 404"),
        "/loop": ((302, {"Location": "/loop"}, b""), "redirects"),
        "/large": ((200, {}, b"a" * 2000), "limit"),
        "/packed": ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 10**5)), "limit"),
        "/short": ((200, {"Content-Length": "900"}, b"<p>"), "cannot fetch"),
        "/silent": ((200, {}, slowly(1)), "timed out"),
        "/drip": ((200, {}, slowly(0.05)), "timed out"),
    }
    site = serve({path: answer for path, (answer, _) in cases.items()})
    for path, (_, cause) in cases.items():
        with pytest.raises(clustex.ClusTexError, match=cause):
            clustex.extract(site.url + path)


def test_next_links_stop_at_the_limit_or_the_end(serve):
    site = serve(chain_of(3))
    assert len(clustex.extract(f"{site.url}/1", max_pages=2).records) == 8
    assert site.asked == ["/1", "/robots.txt", "/2"]
    table = clustex.extract(f"{site.url}/1", max_pages=9).records
    assert table["source_url"].unique().tolist() == [f"{site.url}/{n}" for n in (1, 2, 3)]


def test_robots_rules_and_delay(serve):
    site = serve(chain_of(3) | {"/robots.txt": "User-agent: *\nCrawl-delay: 7\nDisallow: /*3$"})
    pauses = []
    with pytest.MonkeyPatch.context() as patch, pytest.warns(UserWarning, match="forbids"):
        patch.setattr(follow, "sleep", pauses.append)
        assert len(clustex.extract(f"{site.url}/1", max_pages=3).records) == 8
    assert "/3" not in site.asked and pauses == [7]


def test_a_failing_robots_file_stops_the_walk(serve):
    site = serve(chain_of(2) | {"/robots.txt": (503, {}, b"")})
    with pytest.warns(UserWarning, match="503"):
        assert clustex.extract(f"{site.url}/1", max_pages=2).failures
    assert "/2" not in site.asked


@pytest.mark.parametrize("redirected", [False, True])
def test_another_host_is_never_asked(serve, redirected):
    other = serve(chain_of(2))
    target = "/away" if redirected else f"{other.url}/2"
    away = 302, {"Location": f"{other.url}/2"}, b""
    site = serve({"/1": listing(1, f'<a rel="next" href="{target}">2</a>'), "/away": away})
    with pytest.warns(UserWarning, match="another host"):
        assert len(clustex.extract(f"{site.url}/1", max_pages=2).records) == 4
    assert other.asked == []


def test_an_item_named_next_is_not_the_next_page():
    links = (
        '<a href="a">Next Door Cafe</a> <a href="#">next</a> <a href="z">»</a> <a href="b">›</a>'
    )
    page = clustex.parse(html=links, url="http://127.0.0.1/")
    assert follow.next_address(page) == "http://127.0.0.1/b"
