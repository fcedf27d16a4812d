import re
import sys

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfVectorizer

from clustex import Batched, ClusTexError, extract, parse
from clustex.page import language
from clustex.page.features import feature_matrix, select_features


def flagged(html, feature):
    page = parse(html=html)
    (column,) = feature_matrix(page, feature).to_numpy().T
    return [text for text, flag in zip(page.texts, column, strict=True) if flag]


@pytest.mark.parametrize(
    ("feature", "texts"),
    [
        ("in_title", ["T"]),
        ("in_table", ["a", "b", "c", "d", "e"]),
        ("in_bold", ["a", "b"]),
        ("in_link", ["b"]),
        ("after_tr", ["a", "e"]),
        ("after_td", ["a", "c", "e"]),
        ("after_br", ["d"]),
        ("after_li", ["f"]),
    ],
)
def test_html_features_see_enclosing_and_preceding_tags_in_unclosed_markup(feature, texts):
    html = "<title>T</title><table><tr><td><b>a<a>b</a></b><td>c<br>d<tr><td>e</table><li>f"
    assert flagged(html, feature) == texts


@pytest.mark.parametrize(
    ("feature", "yes", "no"),
    [
        ("is_course_code", "CPSC203|CPS 100E|G22.1144-001|COMS W1001-1", "UNIX|Room 101|3.0"),
        ("is_course_title", "Compilers|C Programming", "CANCELLED|Physics 101|Logic|G. Whalen"),
        ("is_instructor", "Lewis|G. Whalen|McKeown|Smith, J.", "Operating Systems|MW"),
        ("is_credits", "3.0|4|1-3", "83649|3 Main St"),
        ("is_location", "614 Schermerhorn|207 Math Bldg|Room 12", "3.0|CPS 100"),
        ("is_days", "MW|Tu|TuTh|Mon, Wed", "Math|Two"),
        ("is_time", "5:40PM - 6:55PM|9 am", "3.0|9 amps"),
        ("is_reference", "(83649)|87101", "101"),
        ("is_manufacturer", "Samsung|LG|Sony Ericsson", "Samsung i730|$5"),
        ("is_phone_model", "Samsung i730 Pocket PC", "Samsung|$599.99"),
        ("is_price", "$599.99|12,50 €|from USD 4", "599|$"),
        ("is_marathon_name", "Taunton Marathon|Marathon des Sables", "Boston"),
        ("is_venue", "Taunton, MA|England|St. George|Évora", "NY|N/A|May 4, 1999"),
        ("is_state", "NY", "N/A|Ny"),
        ("is_telephone", "732-542-6090|381 11 648 266|(555) 010-4477", "N/A|2005-09-25"),
        ("is_date", "04-Apr-99|XX-Apr-99|9/25/05|2005-09-25|Sun, May 4|4 May", "October|3.0"),
        ("all_capitals", "UNIX|CPS 100", "Unix|100"),
        ("has_lowercase", "Unix|école", "UNIX|東京"),
    ],
)
def test_formats(feature, yes, no):
    html = "".join(f"<p>{text}" for text in f"{yes}|{no}".split("|"))
    assert flagged(html, feature) == yes.split("|")


@pytest.mark.parametrize(
    "feature",
    [
        r"York$",
        re.compile("york$", re.IGNORECASE),
        lambda text: text.endswith("York"),
        lambda token: "b" in token.inside,
        ["new  york", "York City", ""],
        {"NEW YORK"},
    ],
)
def test_a_feature_is_a_regex_a_function_or_a_word_list(feature):
    html = "<p>New Yorker<p><b>In New York</b><p>New"
    assert flagged(html, {"mine": feature}) == ["In New York"]


def test_sets_combine_and_drop_by_name():
    domain = set(select_features("courses")) - set(select_features("generic"))
    assert set(select_features(["courses", "-generic"])) == domain
    assert set(select_features(["courses", "-generic", "-is_time"])) == domain - {"is_time"}
    assert list(select_features(["is_time", {"a": "x", "b": "y"}, "-a"])) == ["is_time", "b"]


@pytest.mark.parametrize(
    ("features", "cause"),
    [
        ("cources", "'cources'.*courses"),
        (["html", "-nothing"], "'nothing'"),
        (["html", "-html"], "no features"),
        ({"mine": "("}, "'mine' is a bad regular expression"),
        ({"mine": 3}, "'mine' must be"),
        ({"mine": lambda text: text[9]}, "'mine' failed: IndexError"),
        ({"mine": str.split}, "'mine' gave list; it must"),
        ({"mine": set}, "'mine' gave set"),
        ({"mine": lambda text: [1] * len(text)}, "of one length"),
        ({"mine": lambda text: text == "a" or text}, "gave Token and bool"),
        ({"mine": lambda text: float("inf")}, "infinite"),
        ({"mine": Batched(lambda texts: [1])}, "1 values for 2 tokens"),
        ([str.isupper], "names and"),
    ],
)
def test_bad_features_are_named(features, cause):
    with pytest.raises(ClusTexError, match=cause):
        feature_matrix(parse(html="<p>a<p>bb"), features)


# Only the words' lengths and letters tell these three fields apart.
PLAIN = "".join(
    f"<p>{'a' * (2 + n % 2)}<p>{'b' * (20 + n % 3)}<p>{'c' * (40 + n % 4)}" for n in range(30)
)


@pytest.mark.parametrize("clusterer", [None, KMeans(3, n_init=5)], ids=["AutoClass", "k-means"])
@pytest.mark.parametrize(
    "features",
    [
        {"number": len},
        {"first": lambda text: text[0], "last": lambda text: text[-1]},
        {"vector": lambda text: np.array([len(text), ord(text[0])])},
        {"batched": Batched(lambda texts: [[len(text)] for text in texts])},
        {"sparse": Batched(TfidfVectorizer(analyzer="char").fit_transform)},
    ],
    ids=lambda features: next(iter(features)),
)
def test_each_kind_of_feature_reaches_the_clusterer(features, clusterer):
    result = extract(html=PLAIN, method="thesis", features=features, clusterer=clusterer)
    assert result.records.map(lambda text: text[0]).to_numpy().tolist() == [list("abc")] * 30


@pytest.mark.parametrize("value", [2.5, "word", (1, 2)])
def test_none_is_a_missing_value(value):
    matrix = feature_matrix(parse(html="<p>a<p>b"), {"f": lambda t: value if t == "a" else None})
    assert matrix.isna().all(axis="columns").tolist() == [False, True]


def test_only_a_yes_no_feature_names_a_field():
    with pytest.raises(ClusTexError, match="'size' is not one"):
        extract(html=PLAIN, method="thesis", features={"size": len}, key="size")


def test_table_4_1_has_its_ten_attributes():
    assert len(select_features("table_4_1").keys() & select_features("courses").keys()) == 10


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "textblob.en", None)
    with pytest.raises(ClusTexError, match=r"clustex\[language\]"):
        feature_matrix(parse(html="<p>a"), {"tag": language.part_of_speech})


def test_parts_of_speech():
    pytest.importorskip("textblob")
    texts = ["G. Whalen", "the old red big car", "42", "|"]
    assert list(map(language.part_of_speech, texts)) == ["NNP", "JJ", "CD", "SYM"]


def test_an_embedding_is_reduced_to_the_pages_main_components(monkeypatch):
    monkeypatch.setattr(language, "_embed", lambda model, text: np.array([1, 3, 4]) * len(text))
    page = parse(html="<p>a<p>bbb")
    assert feature_matrix(page, {"e": language.embedding(None)}).shape == (2, 3)
    reduced = feature_matrix(page, {"e": language.embedding(2)}).abs()
    assert reduced.to_numpy() == pytest.approx(np.array([[26**0.5, 0]] * 2))
