"""Downloads and next links, against a server on the loopback address."""

import gzip
import pickle
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.resources import files

import httpx
import pandas as pd
import pytest

import clustex
from clustex.cli import main
from clustex.page import fetch, follow, source, visitor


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
        self.server.headers[self.path] = self.headers
        answer = self.server.pages.get(self.path, (404, {}, b""))
        if isinstance(answer, list):  # one for each request, and the last from then on
            answer = answer.pop(0) if len(answer) > 1 else answer[0]
        status, headers, body = (200, {}, answer.encode()) if isinstance(answer, str) else answer
        if status:  # else the body is the whole answer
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
def pauses(monkeypatch):
    """The waits, in seconds. They move the visitor's clock on instead of passing."""
    waits = []
    monkeypatch.setattr(visitor, "sleep", waits.append)
    monkeypatch.setattr(visitor, "monotonic", lambda: sum(waits))
    return waits


@pytest.fixture
def serve(monkeypatch, pauses):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    servers = []

    def start(pages):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.pages, server.asked, server.headers = pages, [], {}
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
    def slowly(pause, start=b""):
        yield start
        for _ in range(50):
            time.sleep(pause)
            yield b"a"

    monkeypatch.setattr(source, "MAX_BYTES", 1000)
    monkeypatch.setattr(fetch, "SILENCE_SECONDS", 0.3)
    monkeypatch.setattr(visitor, "TOTAL_SECONDS", 0.5)
    cases = {
        "/gone": ((404, {}, b""), "HTTP 404"),
        "/loop": ((302, {"Location": "/loop"}, b""), "redirects"),
        "/large": ((200, {}, b"a" * 2000), "limit"),
        "/packed": ((200, {"Content-Encoding": "gzip"}, gzip.compress(b"a" * 10**5)), "limit"),
        "/short": ((200, {"Content-Length": "900"}, b"<p>"), "cannot fetch"),
        "/silent": ((200, {}, slowly(1)), "timed out"),
        "/drip": ((200, {}, slowly(0.05)), "timed out"),
        "/headers": ((0, {}, slowly(0.05, b"HTTP/1.1 200 OK\r\nX: ")), "timed out"),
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


def test_robots_rules_and_delay(serve, pauses):
    site = serve(chain_of(3) | {"/robots.txt": "User-agent: *\nCrawl-delay: 7\nDisallow: /*3$"})
    with pytest.warns(UserWarning, match="forbids"):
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


def numbered(number, *links):
    return listing(
        number,
        " | ".join(f'<a href="?p={n}">{n}</a>' if n != number else f"<b>{n}</b>" for n in links),
    )


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("after_last", [1, 3], ids=["back to the first", "the last again"])
def test_records_that_come_again_end_the_walk(serve, after_last, n_jobs):
    def page(shown, following):
        return listing(shown, f'<a href="/?p={following}">Next</a> <i>asked for {following}</i>')

    pages = {"/": page(1, 2), "/?p=2": page(2, 3), "/?p=3": page(3, 4)}
    site = serve(pages | {f"/?p={n}": page(after_last, n + 1) for n in range(4, 9)})
    table = clustex.extract(f"{site.url}/", max_pages=8, n_jobs=n_jobs).records
    assert len(table) == 12 and site.asked[-1] == "/?p=4"


def test_pages_alike_in_a_wrappers_columns_are_not_repeats(serve):
    site = serve(chain_of(3))
    first = clustex.extract(f"{site.url}/1")
    wrapper = first.drop(*first.records.columns[1:]).wrapper
    assert len(wrapper.apply(f"{site.url}/1", max_pages=3).records) == 12


def test_a_pager_of_bare_numbers(serve):
    site = serve({f"/?p={n}": numbered(n, 1, 2, 3) for n in (2, 3)} | {"/": numbered(1, 1, 2, 3)})
    result = clustex.extract(f"{site.url}/", max_pages=9)
    assert len(result.records) == 12 and result.notes == []


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ('Page: 1 <a href="/list_2">[2]</a>', "/list_2"),
        ('<a href="?p=1">1</a><a href="?p=2">2</a>', "/list?p=2"),
        ('<a href="?p=4">4</a><a class=active href="?p=5">5</a><a href="?p=6">6</a>', "/list?p=6"),
        ('<a href="?p=1">1</a> <b>2</b>', None),
        ('<i>1</i> <a href="/thread/77">2</a>', None),
        ('<i>4</i> <a href="?d=5">5</a> <i>6</i>', None),
    ],
)
def test_numbers_that_are_a_pager_or_not(markup, expected):
    page = clustex.parse(html=markup, url="http://127.0.0.1/list")
    assert follow.next_address(page) == (expected and f"http://127.0.0.1{expected}")


def test_a_walk_that_cannot_start_says_so(serve):
    site = serve({"/1": listing(1, "<button>More</button>")})
    with pytest.warns(UserWarning, match="no link to a next page"):
        assert len(clustex.extract(f"{site.url}/1", max_pages=3).records) == 4


def test_cookies_and_a_login_last_the_walk(serve):
    pages = chain_of(2)
    site = serve(pages | {"/1": (200, {"Set-Cookie": "visit=7"}, pages["/1"].encode())})
    result = clustex.extract(site.url.replace("//", "//jo:se%2Fcret@") + "/1", max_pages=2)
    sent = site.headers["/2"]
    assert (sent["Cookie"], sent["Authorization"]) == ("visit=7", "Basic am86c2UvY3JldA==")
    assert "cret" not in result.records.to_csv()
    again = result.wrapper.apply(site.url.replace("//", "//jo:secret@") + "/1")
    assert b"secret" not in pickle.dumps(again)


def test_the_users_own_client(serve):
    other = serve({"/1": listing(3)})
    site = serve(chain_of(2) | {"/away": (302, {"Location": f"{other.url}/1"}, b"")})
    with httpx.Client(headers={"X-Shop": "a"}, cookies={"k": "v"}, auth=("jo", "pw")) as client:
        wrapper = clustex.extract(f"{site.url}/1", client=client).wrapper
        assert len(wrapper.apply(f"{site.url}/1", max_pages=2, client=client).records) == 8
        clustex.parse(f"{site.url}/away", client=client)
        assert not client.is_closed
    sent = [
        site.headers["/2"][name] for name in ["X-Shop", "Cookie", "Authorization", "User-Agent"]
    ]
    assert sent == ["a", "k=v", "Basic am86cHc=", "clustex"]
    assert "Authorization" not in other.headers["/1"]
    with pytest.raises(clustex.ClusTexError, match="closed"):
        clustex.parse(site.url, client=client)
    with pytest.raises(clustex.ClusTexError, match=r"httpx\.Client"):
        clustex.extract(site.url, client={})


def test_a_login_never_goes_from_https_to_http():
    sent = {}

    def answer(request):
        sent[str(request.url)] = request.headers.get("Authorization")
        return httpx.Response(200, html=listing(len(sent), '<a href="http://shop.test/2">Next</a>'))

    with httpx.Client(transport=httpx.MockTransport(answer)) as client:
        clustex.extract("https://jo:pw@shop.test/1", max_pages=2, client=client)
    assert (sent["https://shop.test/1"], sent["http://shop.test/2"]) == ("Basic am86cHc=", None)


def test_a_busy_server_is_asked_again_when_it_says(serve, pauses):
    soon = formatdate(time.time() + 40, usegmt=True)
    busy = [(429, {"Retry-After": "3"}, b""), (503, {"Retry-After": soon}, b"")]
    site = serve({"/1": [*busy, listing(1)], "/2": busy[:1]})
    assert len(clustex.extract(f"{site.url}/1").records) == 4
    assert pauses[0] == 3 and 20 < pauses[1] <= 40
    with pytest.raises(clustex.ClusTexError, match="429"):
        clustex.extract(f"{site.url}/2")
    assert site.asked.count("/2") == 4


def test_a_server_that_asks_for_a_long_wait_is_left_alone(serve):
    site = serve(chain_of(3) | {"/2": (429, {"Retry-After": "3600"}, b"")})
    with pytest.warns(UserWarning, match="wait of 3600 s"):
        result = clustex.extract([f"{site.url}/{n}" for n in (1, 2, 3)])
    assert len(result.failures) == 2 and site.asked == ["/robots.txt", "/1", "/2"]


@pytest.mark.parametrize("n_jobs", [1, 2])
def test_a_list_of_urls_is_fetched_politely(serve, pauses, n_jobs):
    site = serve(chain_of(4) | {"/robots.txt": "User-agent: *\nDisallow: /3"})
    with pytest.warns(UserWarning, match="forbids"):
        result = clustex.extract([f"{site.url}/{n}" for n in (1, 2, 3, 4)], n_jobs=n_jobs)
    assert list(result.failures) == [f"{site.url}/3"] and len(result.records) == 12
    assert site.asked == ["/robots.txt", "/1", "/2", "/4"] and pauses == [1, 1]


def test_grouping_fetches_politely_too(serve, pauses):
    site = serve({f"/{n}": f"<h1>Kestrel Snap SX{n}00</h1>" for n in (1, 2)})
    clustex.group([f"{site.url}/1", f"{site.url}/2"])
    assert site.asked == ["/robots.txt", "/1", "/2"] and pauses == [1]


@pytest.mark.parametrize(
    ("group", "applies"),
    [("clus", False), ("clustex-pro", False), ("ClusTex", True), ("clustex/1.0", True)],
)
def test_a_robots_group_is_ours_only_by_its_whole_name(serve, recwarn, group, applies):
    site = serve(chain_of(2) | {"/robots.txt": f"User-agent: {group}\nDisallow: /"})
    assert len(clustex.extract(f"{site.url}/1", max_pages=2).records) == (4 if applies else 8)


def detail(number):
    facts = f"<tr><th>Weight<td>{number + 1} kg<tr><th>Home<td>Valley {number}x"
    return f"<h1>Animal {number}x</h1><table>{facts}</table>"


@pytest.fixture
def zoo(serve):
    """Two listing pages that link to the same four animals, of which one is gone."""
    return serve(chain_of(2) | {f"/item/{n}": detail(n) for n in (0, 1, 3)})


def link_column(result):
    return next(name for name in result.records if name.endswith("_url"))


def test_detail_pages_are_joined_to_their_rows(zoo, pauses):
    result = clustex.extract(zoo.url.replace("//", "//jo:pw@") + "/1", max_pages=2)
    with pytest.warns(UserWarning, match="404"):
        joined = result.follow(link_column(result))
    assert joined.records[list(result.records)].equals(result.records)
    assert joined.typed()["weight"].fillna(0).tolist() == [1, 2, 0, 4] * 2
    assert list(joined.failures) == [f"{zoo.url}/item/2"] and result.failures == {}
    assert zoo.asked[3:] == [f"/item/{n}" for n in range(4)] and pauses == [1] * 5
    assert zoo.headers["/item/3"]["Authorization"] == "Basic am86cHc="


def test_only_the_rows_that_are_left_are_followed(zoo):
    result = clustex.extract(f"{zoo.url}/1")
    result.records = result.records.iloc[[3, 0]]
    assert result.follow(link_column(result)).records["weight"].tolist() == ["4 kg", "1 kg"]
    assert zoo.asked[2:] == ["/item/3", "/item/0"]


def test_detail_pages_that_may_not_be_fetched_keep_their_rows(zoo, serve):
    other = serve({"/item/1": detail(1)})
    zoo.pages["/robots.txt"] = "User-agent: *\nDisallow: /item/0"
    zoo.pages["/item/3"] = 302, {"Location": f"{other.url}/item/1"}, b""
    saved = listing(1).replace("item/1", f"{other.url}/item/1")
    result = clustex.extract(html=saved, url=f"{zoo.url}/1")
    with pytest.warns(UserWarning):
        joined = result.follow(link_column(result))
    causes = [reason.rpartition(": ")[2] for reason in joined.failures.values()]
    away = "it leads to another host"
    assert causes == ["robots.txt forbids it", away, "HTTP 404 Not Found", away]
    assert joined.records.equals(result.records) and other.asked == []


def test_a_column_with_no_addresses_is_refused():
    result = clustex.extract(html=listing(1))
    with pytest.raises(clustex.ClusTexError, match="url="):
        result.follow(link_column(result))
    with pytest.raises(clustex.ClusTexError, match="no column 'nowhere'"):
        result.follow("nowhere")


def test_saved_pages_lead_to_saved_detail_pages():
    result = clustex.extract(files("clustex.data") / "store/northpeg/listing")
    table = result.follow("title_url").records
    assert len(table) == 11 and table["detail_title"].tolist() == table["title"].tolist()


def test_following_from_the_command_line(zoo, tmp_path, capsys):
    column = link_column(clustex.extract(f"{zoo.url}/1"))
    wrapper, output = str(tmp_path / "site.json"), str(tmp_path / "a.csv")
    for command in [["extract", "--save-wrapper", wrapper], ["apply", wrapper]]:
        options = [f"{zoo.url}/1", "--max-pages", "2", "--follow", column, "-o", output]
        assert main([*command, *options]) == 1
        assert pd.read_csv(output)["weight"].fillna("").tolist() == ["1 kg", "2 kg", "", "4 kg"] * 2
        assert "/item/2: HTTP 404" in capsys.readouterr().err
