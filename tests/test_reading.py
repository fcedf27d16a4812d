"""Pages as browsers and scripts save them, and input that is no page."""

import gzip
import io
import quopri

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

import clustex
from clustex.page import source
from clustex.page.collection import expand

ROWS = [
    ["Crème brûlée", "€4.50"],
    ["Müller’s Größe", "€12.00"],
    ["Café olé", "€3.20"],
    ["Tea", "€2.10"],
]
CELLS = "".join(f"<tr><td>{name}</td><td>{price}</td></tr>" for name, price in ROWS)
PAGE = f"<html><head></head><body><table>{CELLS}</table></body></html>"


def rows(page=None, **options):
    return clustex.extract(page, **options).records.to_numpy().tolist()


def with_head(markup):
    return PAGE.replace("<head>", f"<head>{markup}")


@pytest.mark.parametrize(
    "raw",
    [
        *(
            PAGE.encode(name)
            for name in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"]
        ),
        with_head('<meta charset="iso-8859-1">').encode(),
        with_head('<meta charset="utf-8">').encode("cp1252"),
        with_head('<title/><script src="a.js"/><style />').encode(),
        b'<?xml version="1.0"?>' + PAGE.replace("Tea", '<a id="t"/><![CDATA[Tea]]>').encode(),
        gzip.compress(PAGE.encode()),
        CELLS.encode(),
        f"<!-- rows -->\n<tbody>{CELLS}".encode(),
        b"From: <Saved by Blink>\r\nMIME-Version: 1.0\r\n"
        b'Content-Type: multipart/related;\r\n\tboundary="b"'
        b"\r\n\r\n--b\r\nContent-Type: text/html\r\n"
        b"Content-Transfer-Encoding: quoted-printable\r\n\r\n"
        + quopri.encodestring(PAGE.encode())
        + b"\r\n--b--\r\n",
    ],
    ids=lambda raw: str(len(raw)),
)
def test_a_page_reads_the_same_however_it_was_saved(raw):
    assert rows(raw) == ROWS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [("iso-8859-2", "Zażółć gęślą"), ("shift_jis", "こんにちは世界"), ("koi8-r", "Привет мир")],
)
def test_declared_legacy_encodings(encoding, text):
    assert clustex.parse(f"<meta charset={encoding}><p>{text}".encode(encoding)).texts == [text]


def test_every_kind_of_source(tmp_path):
    (path := tmp_path / "a.html").write_text(PAGE, encoding="utf-8")
    soup = BeautifulSoup(PAGE, "html.parser")
    for page in [path, str(path), io.BytesIO(PAGE.encode()), io.StringIO(PAGE), soup, soup.table]:
        assert rows(page) == ROWS
    assert rows(soup.find_all("table")) == [[*row, "<table 1>"] for row in ROWS]


def test_plain_text_keeps_its_angle_brackets():
    assert clustex.parse(b"Jo <jo@example.org> 1 < 2").texts == ["Jo <jo@example.org> 1 < 2"]


def test_plain_text_pasted_from_a_page_or_a_terminal():
    text = "Name   Town\nAnna   Oslo\nBo     Malmo\nCarl   Bergen\n"
    pasted = text.replace("Name   ", "\x1b[1mName\x1b[0m\xa0\xa0\xa0")
    assert clustex.extract(pasted.encode()).records.equals(clustex.extract(text.encode()).records)


def test_a_download_cut_short_keeps_its_records_and_says_so():
    with pytest.warns(UserWarning, match="cut short"):
        assert rows(PAGE[: PAGE.index("</table>") + 3].encode()) == ROWS


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ("absent.html", "cannot read absent.html"),
        (b" \n", "is empty"),
        (b"%PDF-1.4\n\x00\x01", "binary"),
        (gzip.compress(PAGE.encode())[:-20], "cut short"),
        (PAGE, "html="),
        ("a\0b", "cannot read"),
        (3, "cannot read a page from a int"),
        ([], "empty"),
        (b'<div id="root"></div><script src="app.js"></script>', "save the rendered page"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_bad_input_is_refused_with_its_cause(page, cause):
    with pytest.raises(clustex.ClusTexError, match=cause):
        clustex.extract(page)


def test_limits(monkeypatch):
    monkeypatch.setattr(source, "MAX_BYTES", 5000)
    monkeypatch.setattr(source, "MAX_TAGS", 100)
    for page in [b"a" * 5001, gzip.compress(b"a" * 10**6), io.BytesIO(b"a" * 5001), b"<p>" * 101]:
        with pytest.raises(clustex.ClusTexError, match="limit"):
            clustex.parse(page)


def test_a_folder_gives_its_pages_in_natural_order(tmp_path):
    names = ["p1.html", "p2.HTM", "p10.html.gz", "sub/a.html"]
    for name in [*names, "out.csv", "._p1.html", "p1_files/advert.html"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    assert expand(tmp_path) == [str(tmp_path / name) for name in names]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.binary(max_size=200) | st.text(st.characters(), max_size=50).map("<p>{}".format))
def test_any_content_is_parsed_or_refused_in_one_line(content):
    try:
        page = clustex.parse(content) if isinstance(content, bytes) else clustex.parse(html=content)
    except clustex.ClusTexError as error:
        assert "\n" not in str(error)
    else:
        assert all(page.texts)
