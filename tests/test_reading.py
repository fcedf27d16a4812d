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
        *(PAGE.encode(name) for name in ["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
        with_head('<meta charset="iso-8859-1">').encode("cp1252"),
        with_head('<meta charset="iso-8859-1">').encode("utf-8-sig"),
        with_head('<meta charset="utf-8">').encode() + b"<!-- \xff -->",
        with_head(f'<!-- {"a" * 2000} --><meta charset="utf-8">').encode() + b"<!-- \xff -->",
        PAGE.encode("utf-8-sig") + b"<!-- \xff -->",
        with_head('<title/><script src="a.js"/><style />').encode(),
        b'<?xml version="1.0"?>' + PAGE.replace("Tea", '<a id="t"/><![CDATA[Tea]]>').encode(),
        gzip.compress(PAGE.encode()),
        CELLS.encode(),
        f"<!-- rows -->\n<tbody>{CELLS}".encode(),
        b"From: <Saved by Blink>\r\nSubject: =?utf-8?Q?Caf=C3=A9?=\r\n"
        + b" =?utf-8?Q?menu?=\r\n" * 12
        + b"MIME-Version: 1.0\r\n"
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
    [
        ("iso-8859-2", "Zażółć gęślą"),
        ("shift_jis", "こんにちは世界"),
        ("koi8-r", "Привет мир"),
        ("iso-8859-13", "Ąžuolų gatvė"),
        ("ibm866", "Привет мир"),
        ("big5", "臺北市"),
    ],
)
def test_declared_legacy_encodings(encoding, text):
    assert clustex.parse(f"<meta charset={encoding}><p>{text}".encode(encoding)).texts == [text]


@pytest.mark.parametrize(
    ("name", "codec", "text"),
    [
        ("windows-874", "cp874", "สวัสดี"),
        ("x-mac-cyrillic", "mac-cyrillic", "Привет"),
        ("utf-8", "utf-8", "Müller"),
        ("cp850", "cp850", "Müller"),
        ("utf-16-le", "utf-16-le", "Müller"),
        ("utf-32", "utf-32", "Müller"),
        ("cp932", "utf-8-sig", "Müller"),
    ],
)
def test_a_named_encoding_outranks_all_but_a_byte_order_mark(name, codec, text):
    raw = f"<meta charset=iso-8859-1><p>{text}".encode(codec)
    assert clustex.parse(raw, encoding=name).texts == [text]


def test_an_encoding_that_is_unknown_or_must_be_named():
    with pytest.raises(clustex.ClusTexError, match="unknown encoding 'klingon'"):
        clustex.parse(b"<p>a", encoding="klingon")
    for codec in ["utf-16-le", "utf-32"]:
        with pytest.raises(clustex.ClusTexError, match="needs encoding="):
            clustex.parse(PAGE.encode(codec))


def test_an_archive_names_its_pages_charset():
    head = b"content-type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html; "
    raw = head + "charset=iso-8859-13\n\n<p>Ąžuolų\n--b--".encode("iso-8859-13")
    assert clustex.parse(raw).texts == ["Ąžuolų"]


def test_a_folder_under_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "saved").mkdir()
    (path := tmp_path / "saved" / "a.html").write_text(PAGE, encoding="utf-8")
    assert rows("~/saved") == [[*row, str(path)] for row in ROWS]


def test_a_password_in_url_stays_out_of_the_links():
    page = clustex.parse(html="<a href=b>B</a>", url="https://jo:se@cret@shop.test/a")
    assert page.resolve("b") == "https://shop.test/b"


def test_spans_that_would_square_a_table_are_refused():
    with pytest.raises(clustex.ClusTexError, match="rowspans make 199,990,000 cells"):
        clustex.parse(html="<table>" + "<tr><td rowspan=0>a<td>b" * 20_000)
    with pytest.raises(clustex.ClusTexError, match="colspans"):
        clustex.parse(html="<table><tr>" + "<th colspan=1000>a" * 200)


def test_one_cell_may_span_a_long_table():
    page = clustex.parse(html="<table><tr><td rowspan=0>a" + "<tr><td>b" * 20_000)
    assert len(page.carried) == 20_000 and page.tokens[-1].parent.rank == 1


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
