"""The workbench without a browser."""

from html.parser import HTMLParser

import pandas as pd
import pytest
from browserless import act, upload
from hypothesis import given, settings
from hypothesis import strategies as st

import clustex
from clustex import ClusTexError
from clustex.notebook import subject as subjects
from clustex.notebook.display.page_markup import Ink, PageMarkup, Paint
from clustex.notebook.workbench.explorer import STAGES
from clustex.notebook.workbench.settings import CLUSTERERS
from clustex.notebook.workbench.stages import show_stage
from clustex.page.tree import Page

CODES = [f"CS {100 + 7 * n}" for n in range(12)]
TITLES = [f"{topic} {level}" for topic in ("Logic", "Graphs", "Robots") for level in "ABCD"]
COURSES = "<h1>Courses</h1><ul>{}</ul>".format(
    "".join(f"<li><b>{c}</b> <i>{t}</i></li>" for c, t in zip(CODES, TITLES, strict=True))
)
STAFF = "<table>{}</table>".format(
    "".join(
        f"<tr><td>Dr {name}<td>room {len(name)}1" for name in ["Ames", "Bellamy", "Cho", "Dunne"]
    )
)


@pytest.fixture(autouse=True)
def page(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "courses.html").write_text(COURSES + STAFF)
    return "courses.html"


def shown(widget):
    return [pane.markup for pane in (widget.page, widget.panel, widget.scores, widget.python)]


def replayed(widget):
    """The result of the Python that the widget shows."""
    names = {}
    exec(widget.bench.code, names)
    return names["result"]


class Read(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attributes)

    def handle_data(self, data):
        self.text += data


@pytest.mark.parametrize("method", ["structure", "thesis"])
def test_every_stage_of_every_bundled_page_shows_all_tokens_and_credits_the_labels(method):
    widget = clustex.explore(method=method)
    for name in widget.pages.options:
        widget.pages.value = name
        assert widget.bench.subject.bundled == name
        for stage in STAGES:
            widget.stage.value = stage
            assert widget.page.markup.count("clustex-token") == len(widget.bench.subject.page.texts)
            assert not widget.message.markup
        assert "reconstruction" in widget.scores.markup
        assert "model-labelled" in widget.scores.markup
        assert str(subjects.BUNDLED) not in "".join([*shown(widget), widget.notes.markup])


def test_a_bundled_page_is_called_a_reconstruction_however_it_is_given():
    example = clustex.load_example("nyu")
    for source in (example, example.page, clustex.parse(example.page)):
        assert "reconstruction" in clustex.explore(source).scores.markup


def test_scores_and_wrong_tokens_follow_the_features():
    widget = clustex.explore("nyu", method="thesis")
    before = widget.scores.markup
    widget.choices["features"].value = "generic"
    example = clustex.load_example("nyu")
    result = clustex.extract(example.page, method="thesis", features="generic")
    expected = clustex.evaluate(result, example.labels)
    assert widget.scores.markup != before
    assert all(f">{score:.3f}<" in widget.scores.markup for score in expected.clusters["F1"])
    wrong = expected.errors.query("level == 'cluster'")
    assert f"{len(wrong)} wrong tokens" in widget.scores.markup
    assert widget.page.markup.count("clustex-wrong") == wrong["token"].nunique()


@pytest.mark.parametrize("clusterer", CLUSTERERS)
def test_the_python_reproduces_each_clusterer(clusterer):
    widget = clustex.explore("nyu", method="thesis", size=3)
    widget.choices["clusterer"].value = clusterer
    act(widget.panel, "regex", value={"regex": r"""^G22\.|['"]""", "name": ""})
    act(widget.panel, "use", "in_font", value=False)
    assert "regex_1" in widget.result.rule.features and "in_font" not in widget.result.rule.features
    pd.testing.assert_frame_equal(replayed(widget).tokens, widget.result.tokens)


def test_the_class_count_is_obeyed():
    widget = clustex.explore("nyu", method="thesis")
    for clusterer in ("AutoClass", "X-means", "k-means"):
        widget.choices["clusterer"].value = clusterer
        widget.choices["classes"].value = 4
        assert len(set(widget.bench.run.clusters)) == 4
    widget.choices["classes"].value = 0
    assert "cannot choose its class count" in widget.message.markup
    assert widget.choices["classes"].value == 4


def test_a_runner_up_pattern_holds_until_the_clusters_change():
    widget = clustex.explore("nyu", method="thesis", stage="Pattern")
    second = widget.result.rule.patterns["pattern"][1]
    key = " ".join(map(str, second))
    assert f'data-key="{key}"' in widget.panel.markup
    act(widget.panel, "pattern", key)
    assert widget.result.rule.pattern == replayed(widget).rule.pattern == second
    widget.choices["features"].value = "generic"
    assert widget.bench.settings.pattern is None


def test_another_listing_with_edited_columns_reaches_the_python_and_both_exports(page):
    widget = clustex.explore(page)
    act(widget.panel, "listing", 1)
    first, second = widget.result.records.columns
    act(widget.panel, "name", first, value="who")
    act(widget.panel, "keep", second, value=False)
    widget.exports.buttons["table"].click()
    widget.exports.buttons["wrapper"].click()
    expected = {"who": ["Dr Ames", "Dr Bellamy", "Dr Cho", "Dr Dunne"]}
    applied = clustex.Wrapper.load("wrapper.json").apply(page)
    for table in (replayed(widget).records, pd.read_csv("records.csv"), applied.records):
        assert table.to_dict("list") == expected


def test_a_name_stays_with_its_column_and_never_passes_to_another(page):
    widget = clustex.explore("nyu", method="thesis")
    act(widget.panel, "name", "course_code", value="code")
    act(widget.panel, "regex", value={"regex": "Lab", "name": "is_lab"})
    assert "code" in widget.result.records
    widget = clustex.explore(page)
    for column in list(widget.result.records):
        act(widget.panel, "name", column, value=f"my {column}")
    act(widget.panel, "listing", 1)
    assert not any(name.startswith("my") for name in widget.result.records)


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        (lambda w: act(w.panel, "regex", value={"regex": "(", "name": ""}), "bad regular expr"),
        (lambda w: act(w.panel, "regex", value={"regex": "a{9999999999}", "name": ""}), "bad reg"),
        (lambda w: act(w.panel, "regex", value={"regex": "", "name": "x"}), "type a regular"),
        (lambda w: act(w.panel, "regex", value={"regex": "a", "name": "in_font"}), "built-in"),
        (lambda w: act(w.panel, "name", "instructor", value="course_code"), "two columns"),
        (lambda w: act(w.panel, "name", "instructor", value=" "), "cannot be named"),
        (lambda w: upload(w.upload_page, "a.html", b""), "a.html is empty"),
        (
            lambda w: upload(w.upload_page, "a.png", b"\x89PNG\r\n\x1a\n" + bytes(99)),
            "a.png is a bin",
        ),
        (lambda w: upload(w.upload_labels, "a.json", b"{"), "a.json is not valid JSON"),
        (lambda w: upload(w.upload_labels, "a.csv", b"x,y\nzq1,zq2\nzq3,zq4"), "another page"),
        (lambda w: w.exports.buttons["wrapper"].click(), "gives no wrapper"),
    ],
)
def test_a_fault_shows_a_message_and_keeps_the_state(fault, said):
    widget = clustex.explore("nyu", method="thesis")
    before = widget.bench.settings, shown(widget)
    fault(widget)
    assert said in widget.message.markup
    assert (widget.bench.settings, shown(widget)) == before


def test_an_export_replaces_a_file_only_when_told_to(page, tmp_path):
    (tmp_path / "records.csv").write_text("mine")
    widget = clustex.explore(page)
    widget.exports.buttons["table"].click()
    assert "exists" in widget.message.markup
    assert (tmp_path / "records.csv").read_text() == "mine"
    widget.exports.overwrite.value = True
    widget.exports.buttons["table"].click()
    assert len(pd.read_csv("records.csv")) == 12
    assert not widget.exports.overwrite.value


def test_an_uploaded_page_keeps_its_uploaded_labels_and_is_no_reconstruction():
    widget = clustex.explore()
    upload(widget.upload_page, "mine.html", COURSES.encode("utf-16"))
    assert "upload labels" in widget.scores.markup
    table = pd.DataFrame({"code": CODES, "title": TITLES}).to_csv(index=False, sep=";")
    upload(widget.upload_labels, "mine.csv", table.encode())
    widget.pages.value = "nyu"
    widget.pages.value = "uploads/mine.html"
    assert widget.bench.evaluation.records["F1"] == 1
    assert "reconstruction" not in widget.scores.markup


@pytest.mark.parametrize("method", ["structure", "thesis"])
@pytest.mark.parametrize("html", [b"<p>Just one line</p>", b"<div><img></div>"])
def test_a_page_without_records_says_so_at_every_stage(method, html):
    widget = clustex.explore(html, method=method)
    for stage in STAGES:
        widget.stage.value = stage
    assert widget.result is None
    assert widget.notes.markup and "No records" in widget.panel.markup


def test_without_a_pattern_the_clusters_are_still_scored():
    widget = clustex.explore("nyu", method="thesis", size=25)
    assert widget.result is None
    assert "nyu.html" in widget.notes.markup and "clustex-meter" in widget.scores.markup


def test_a_token_tells_its_features_and_record():
    widget = clustex.explore("nyu", method="thesis")
    tokens = widget.result.tokens
    place = tokens.index[tokens["text"].str.startswith("G22")][0]
    act(widget.page, "token", place)
    assert f"course_code of record {tokens['record'][place] + 1}" in widget.facts.markup
    assert "is_course_code" in widget.facts.markup


@pytest.mark.parametrize(
    "options",
    [{"stage": "End"}, {"colour": 1}, {"method": "x"}, {"features": "x"}, {"clusterer": "x"}],
)
def test_a_bad_argument_is_refused(options):
    with pytest.raises(ClusTexError):
        clustex.explore(**options)


def test_a_page_too_long_to_show_is_refused(page, monkeypatch):
    monkeypatch.setattr(subjects, "MAX_TOKENS", 10)
    with pytest.raises(ClusTexError, match="at most 10"):
        clustex.explore(page)


def test_the_page_keeps_its_layout_and_parts_of_a_token_get_their_own_colours():
    page = Page("<table><tr><td colspan=2 id=a>CS  1 - <a href=x>Logic</a></table><pre> a  b</pre>")
    markup = PageMarkup(page).painted(Paint({0: [Ink(0, 0, 4)], 2: [Ink(1, 0, 1), Ink(2, 2)]}))
    assert '<td colspan="2" rowspan="1">' in markup
    assert 'c0">CS  1</span> -' in markup
    assert 'c1">a</span>  <span class="clustex-ink clustex-c2">b' in markup
    assert Read(markup).text == "CS  1 - Logic a  b"


@pytest.mark.parametrize(
    ("holder", "row"),
    [("<table>{}", "<tr><td>Item {0}<td>${0}"), ("<main>{}", "<div><p>Item {0}<p>${0}</div>")],
)
def test_a_long_page_is_shown_whole_in_sections(holder, row):
    page = Page(holder.format("".join(map(row.format, range(600)))))
    markup = PageMarkup(page).painted(Paint())
    assert markup.count("clustex-section") == 3
    assert Page(markup).texts == page.texts


PIECES = [
    *(f"<{tag} onclick=x style=y class=z src=u href=u>" for tag in ["a", "img", "td", "p", "form"]),
    *[
        "<script>",
        "</script>",
        "<style>",
        "</style>",
        "<svg>",
        "<math>",
        "<xmp>",
        "<object data=u>",
    ],
    *[
        "<table background=u>",
        "<td colspan='2\" onclick=\"x'>",
        "<base href=u>",
        "<input>",
        "<pre>",
    ],
    *["&lt;img src=u onerror=x&gt;", '"><script>', "text", "$5", "<br>", "</div>", "<x-y>", "<li>"],
]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_only_the_text_of_a_page_is_shown(html):
    page = Page(html)
    inks = {place: [Ink(0, 0, 3)] for place in range(len(page.texts))}
    read = Read(PageMarkup(page).painted(Paint(inks)))
    assert read.tags <= {"div", "span", "table", "tbody", "tr", "td", "br", "li"}
    own = {"class", "colspan", "rowspan", "data-action", "data-key", "data-place"}
    assert read.attributes <= own
    assert "".join(read.text.split()) == "".join("".join(page.texts).split())


@pytest.mark.parametrize("method", ["structure", "thesis"])
def test_markup_in_text_and_names_stays_text_in_every_panel(method):
    evil = '"><img src=u onerror=x>'
    html = COURSES.replace("Logic", evil.replace("<", "&lt;")).encode()
    labels = clustex.Labels.load(pd.DataFrame({evil: CODES[:3]}))
    labels.labeller = evil
    widget = clustex.explore(html, labels, method=method, regexes={evil: "img"})
    act(widget.panel, "name", widget.result.records.columns[0], value=evil)
    act(widget.page, "token", 2)
    for stage in STAGES:
        widget.stage.value = stage
        read = Read(
            "".join(
                [*shown(widget), widget.table.markup, widget.facts.markup, widget.legend.markup]
            )
        )
        assert evil in read.text
        assert "img" not in read.tags and "onerror" not in read.attributes


@pytest.mark.parametrize("listing", [0, 1])
@pytest.mark.parametrize("away", ["listing", "method", "page", "empty.html", "labels.csv"])
def test_names_and_drops_are_there_on_coming_back(page, away, listing):
    widget = clustex.explore(page)
    act(widget.panel, "listing", listing)
    first, second = widget.result.records.columns
    act(widget.panel, "name", first, value="mine")
    act(widget.panel, "keep", second, value=False)
    before = shown(widget)
    if away == "listing":
        act(widget.panel, "listing", 1 - listing)
        act(widget.panel, "listing", listing)
    elif away == "method":
        widget.choices["method"].value = "thesis"
        widget.choices["method"].value = "structure"
    elif away == "page":
        widget.pages.value = "nyu"
    else:
        upload(widget.upload_page, away, b"no,listing")
        assert ("is not a page" if "csv" in away else "is kept under Page") in widget.message.markup
    widget.pages.value = page
    assert list(widget.result.records) == ["mine"] and shown(widget) == before


def test_the_python_reads_what_was_uploaded_whatever_else_has_its_name(page, tmp_path):
    widget = clustex.explore()
    for html in (STAFF, COURSES, STAFF):
        upload(widget.upload_page, page, html.encode())
        labels = widget.result.records.to_csv(index=False)
        upload(widget.upload_labels, "labels.csv", labels.encode())
        assert replayed(widget).records.equals(widget.result.records)
    assert widget.pages.options[-2:] == ("uploads/courses.html", "uploads/courses-2.html")
    assert (tmp_path / page).read_text() == COURSES + STAFF


def test_an_upload_is_kept_elsewhere_if_its_folder_cannot_be_made(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (tmp_path / "uploads").write_text("a file")
    widget = clustex.explore()
    upload(widget.upload_page, "staff.html", STAFF.encode())
    assert len(replayed(widget).records) == 4


def test_an_upload_over_the_limit_says_so_and_the_next_one_works():
    widget = clustex.explore()
    widget.upload_page._handle_custom_msg({"name": "a.html", "size": 10**9, "start": 0}, [b""])
    assert "a.html is larger than the limit of 100 MB" in widget.message.markup
    upload(widget.upload_page, "a.html", STAFF.encode())
    assert len(widget.result.records) == 4


def test_an_export_does_not_hide_a_refused_name(page, tmp_path):
    widget = clustex.explore(page)
    first, second = widget.result.records.columns
    act(widget.panel, "name", first, value=second)
    widget.exports.buttons["table"].click()
    assert "two columns" in widget.message.markup and not (tmp_path / "records.csv").exists()
    widget.exports.buttons["table"].click()
    assert list(pd.read_csv("records.csv")) == [first, second]


def test_a_regex_that_would_never_end_is_refused_on_any_page(page):
    endless, long = r"^(\w+\s?)+$", COURSES + f"<p>{'word ' * 40}!</p>"
    widget = clustex.explore(page, method="thesis", regexes={"words": endless})
    upload(widget.upload_page, "long.html", long.encode())
    assert "too slow on this page: words" in widget.message.markup
    act(widget.panel, "regex", value={"regex": endless, "name": ""})
    assert "was stopped" in widget.message.markup and not widget.bench.settings.regexes


def test_an_undefined_precision_is_a_dash(page):
    labels = pd.DataFrame({"code": CODES, "title": TITLES})
    widget = clustex.explore(page, labels)
    act(widget.panel, "keep", widget.result.records.columns[0], value=False)
    assert widget.bench.evaluation.clusters["P"].isna().any()
    assert "nan" not in widget.scores.markup and ">–<" in widget.scores.markup


@pytest.mark.parametrize("method", ["structure", "thesis"])
def test_a_field_keeps_its_colour_and_a_record_its_badge_and_each_stage_has_a_legend(method):
    widget = clustex.explore("nyu", method=method)
    tokens = widget.result.tokens
    record = tokens[tokens["record"] == 5].dropna()  # one that needs no repair
    seen = set()
    for stage in STAGES:
        widget.stage.value = stage
        assert widget.legend.markup
        if stage in STAGES[2:]:
            paint = show_stage(widget.bench, stage)[0]
            seen.add(tuple(paint.inks[place][0].colour for place in record.index))
            assert stage == "Clusters" or paint.records[record.index[0]] == 6
            for place, field in record["field"].items():
                assert f'c{paint.inks[place][0].colour}">{field}<' in widget.legend.markup
    assert len(seen) == 1
