"""Pages that each describe one thing."""

import sys
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clustex
from clustex.template.captions import captioned_values

sys.path.append(str(Path(__file__).parents[1] / "experiments"))
import detail_sites
import one_per_page

STORE = files("clustex.data") / "store"
PRODUCTS = STORE / "northpeg/products"
KNOWN_FAULTS = {
    "question": "a question is marked up as its answers are, so they all come out as one list",
    "sectioned_table": "a caption that two sections use goes by its order, not by its section",
    "paper": 'the last author, after "and", gets a column of their own',
    "vacancy": "headings inside a description cut it into columns",
}
SITES = [
    pytest.param(name, marks=pytest.mark.xfail(reason=KNOWN_FAULTS[name], strict=True))
    if name in KNOWN_FAULTS
    else name
    for name in detail_sites.SITES
]


def extract(pages):
    return clustex.extract(pages, one_per_page=True)


def tent(old="", new=""):
    return (PRODUCTS / "bt500.html").read_text().replace(old, new)


@pytest.mark.parametrize("name", SITES)
def test_invented_sites(name):
    pages, truth = detail_sites.pages(name)
    assert one_per_page.score([page.encode() for page in pages], truth)["cell_f1"] == 1


def test_columns_are_named_by_captions_and_the_template_is_left_out():
    table = extract(PRODUCTS).records
    captions = {"brand", "model", "sleeps", "weight", "fabric", "warranty"}
    assert set(table) == captions | {"title", "price", "description", "page_title", "source_url"}
    assert table.loc[0, ["title", "weight"]].tolist() == ["Brackwell BT500 Bell Tent", "24.0 kg"]


def test_a_label_under_its_number_names_it():
    pages, truth = detail_sites.pages("value_first")
    forks = extract([page.encode() for page in pages]).records["forks"]
    assert forks.fillna("").tolist() == [record.get("Forks", "") for record in truth]


def test_several_sites_share_columns():
    table = extract([PRODUCTS, STORE / "campmart", STORE / "guyline"]).records
    assert len(table) == 24 and table[["title", "price", "model"]].notna().all(axis=None)


def test_a_page_from_elsewhere_is_reported():
    with pytest.warns(UserWarning, match="does not fit"):
        result = extract([b"<h1>Not found</h1><p>Try again later.</p>", PRODUCTS])
    assert list(result.failures) == ["<bytes 1>"] and len(result.records) == 11


@pytest.mark.parametrize(
    "page",
    [
        tent('class="', 'class="new-'),
        tent("<h1>", "<section><h1>").replace("</table>", "</table></section>"),
        tent("<main", "<div><main").replace("</main>", "</main></div>"),
    ],
    ids=["renamed classes", "wrapped fields", "wrapped content"],
)
def test_the_wrapper_survives_a_redesign(page, tmp_path):
    result = extract(PRODUCTS)
    result.wrapper.save(path := tmp_path / "site.json")
    table = clustex.Wrapper.load(path).apply(html=page).records
    assert table.equals(result.records.drop(columns="source_url").head(1))


def test_the_wrapper_reports_new_fields_and_refuses_other_pages():
    wrapper = extract(PRODUCTS).wrapper
    with pytest.warns(UserWarning, match="new field Poles"):
        wrapper.apply(html=tent("</table>", "<tr><th>Poles<td>Steel</table>"))
    with pytest.warns(UserWarning, match="Last one"):
        result = wrapper.apply(html=tent("<button>", '<p class="stock">Last one</p><button>'))
    assert result.records["price"][0] == "$649.00"
    with pytest.raises(clustex.ClusTexError, match=r"lacks.*brand"):
        wrapper.apply(STORE / "northpeg/listing/page-1.html")


def test_a_caption_outside_the_sample_is_kept(monkeypatch):
    monkeypatch.setattr("clustex.extraction.readers._SAMPLE", 6)
    late = tent("</table>", "<tr><th>Poles<td>Steel</table>").encode()
    assert extract([*sorted(PRODUCTS.iterdir()), late]).records["poles"].dropna().tolist() == [
        "Steel"
    ]


def test_too_little_to_compare():
    for pages in [PRODUCTS / "bt500.html", [tent().encode()], [b"<p>Same", b"<p>Same"]]:
        with pytest.raises(clustex.ClusTexError, match=r"compare|same text"):
            extract(pages)


def test_one_pages_captioned_values():
    page = clustex.parse(
        html="<h1>Saga: Part 2</h1><table><tr><td>Zoom<td>4x</table><dl><dt>Modes<dd>A<dd>B</dl>"
        "<p><b>Size</b>: 3 in<br>Weight: 20 g</p><p>Open at 10:30</p>"
    )
    assert captioned_values(page) == [
        ("Zoom", "4x"),
        ("Modes", "A; B"),
        ("Size", "3 in"),
        ("Weight", "20 g"),
    ]


PIECES = [
    *(
        f"<{tag}>"
        for tag in ["p", "b", "/b", "div class=x", "/div", "table", "tr", "td", "th", "br"]
    ),
    *(
        f"<{tag}>"
        for tag in ["dl", "dt", "dd", "h1", "h2", "/h2", "li", "a href=u", "img src=i", "hr"]
    ),
    *[" Size: ", " Size ", " Colour: red ", " : ", " 12 ", " $3 ", " | ", " fox ", " owl "],
]


@pytest.mark.filterwarnings("ignore")
@settings(derandomize=True, max_examples=80, deadline=None)
@given(*[st.lists(st.sampled_from(PIECES), max_size=25)] * 2, st.randoms(use_true_random=False))
def test_any_markup_gives_the_pages_own_words_or_a_refusal(top, bottom, rng):
    pages = ["".join(["<body>", *top, *rng.choices(PIECES, k=4), *bottom]) for _ in range(4)]
    try:
        table = extract([page.encode() for page in pages]).records
    except clustex.ClusTexError as error:
        assert "\n" not in str(error)
        return
    for _, row in table.iterrows():
        page = pages[int(row["source_url"][-2]) - 1]
        cells = row[[name for name in table if not name.endswith("_url")]].dropna()
        assert all(word in page for cell in cells for word in cell.replace(";", "").split())
