import random
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.cluster import DBSCAN, AgglomerativeClustering, KMeans
from sklearn.mixture import GaussianMixture

import clustex
from clustex import ClusTexError, NoListingError
from clustex.thesis.refine import default_tolerance, refine
from clustex.thesis.rule_ext import choose_size, find_patterns, rank_patterns, valid_shares

LISTINGS = Path(__file__).parents[2] / "shared" / "data" / "listings"

# Chapter 5's valid patterns as pattern:count, in order of first occurrence.
FIGURES = {
    "5.2": "21:7 12:12 20:20 01:208 10:203 02:15",
    "5.4": "410:1 103:8 031:11 310:11 102:43 021:39 210:39 203:3 023:7 230:7 302:7 024:1",
    "5.6": "02:9 23:9 32:9 30:6 03:5 20:7 21:3 10:89 01:88 12:1 13:1",
    "5.8": "81726530:1 17265304:32 72653041:32 26530417:28 65304172:29 53041726:30 30417265:30 "
    "04172653:30 41726530:30",
    "5.10": "102:76 021:76 210:76",
    "5.12": "6243:1 2430:3 4301:3 3012:2 1205:1 0412:1 4120:1 1204:1 2041:1 4105:1 1052:1 "
    "0523:3 5230:3 2305:4 3051:4 0513:4 5130:4 1302:4 3024:4 0243:2 0123:2 1230:2 "
    "1304:3 4021:1 0213:4 2130:4 1305:2 3052:3 0241:1 2410:1 4102:1 3021:2 2301:2 "
    "3014:2 0143:1 1430:1 0142:1 1420:1 4205:1 2051:1 4305:1 4302:2 0413:1 4130:1 "
    "1527:1 5276:1",
    "5.14": "0512:3 5123:2 1230:42 2301:40 3012:37 0123:40 3014:26 0145:9 1450:9 4501:9 5012:23 "
    "0125:23 1250:23 2501:22 5014:9 0143:23 1430:23 4301:23 4012:2 2305:2 3051:2 0124:1 "
    "1240:1 2401:1 4013:1 0135:1 1350:1 3501:1 5120:1",
}

COURSES = [
    [f"CS {101 + n}", f"{level} {topic}", f"{10 + n % 5}:30"]
    for n, (level, topic) in enumerate(
        (level, topic)
        for level in ["Basic", "Applied", "Advanced", "Modern", "Formal"]
        for topic in ["Logic", "Graphics", "Networks", "Compilers", "Databases", "Robotics"]
    )
]


def table(rows):
    cells = "".join("<tr>" + "".join(f"<td>{cell}" for cell in row) for row in rows)
    return f"<table>{cells}</table>"


def extract(html, **options):
    return clustex.extract(html=html, method="thesis", **options)


class Given:
    """A clusterer that returns the labels it was given."""

    def __init__(self, labels):
        self.labels = labels

    def fit_predict(self, matrix):
        return self.labels


def extract_labels(labels, **options):
    html = "".join(f"<p>t{place}" for place in range(len(labels)))
    return extract(html, clusterer=Given(labels), **options)


def printed_pat(figure, key=None):
    pairs = [pair.split(":") for pair in FIGURES[figure].split()]
    counts = {tuple(map(int, pattern)): int(count) for pattern, count in pairs}
    return "".join(map(str, rank_patterns(counts, key)[0]))


def test_worked_example_of_section_4_4_3():
    rows = [["CPSC203", "Introduction to Computer Science"], ["CPSC457", "Operating Systems"]]
    result = extract(table(rows), features="courses")
    code, title = result.rule.pattern
    assert result.tokens["cluster"].tolist() == [code, title, code, title]
    assert result.rule.shares == {4: 0, 3: 0, 2: 1}
    assert result.rule.occurrences == {(code, title): [0, 2], (title, code): [1]}
    assert result.records.to_numpy().tolist() == rows


@pytest.mark.parametrize(
    ("figure", "key", "pat"),
    [
        ("5.2", 0, "01"),
        ("5.4", 0, "102"),  # the key field is second, and only breaks ties
        ("5.6", 1, "10"),
        ("5.8", 1, "17265304"),  # a two-way tie
        ("5.10", None, "102"),  # a three-way tie
        ("5.12", 5, "5130"),  # an eight-way tie
        ("5.14", 2, "1230"),
    ],
)
def test_pat_is_the_printed_one(figure, key, pat):
    assert printed_pat(figure, key) == pat


def test_the_running_page_needs_its_key_field():
    assert printed_pat("5.12") == "2305"


def test_exactly_half_is_not_enough():
    assert choose_size({4: 0.1, 3: 0.5, 2: 0.9}) == 2
    assert choose_size({4: 0.1, 3: 0.5, 2: 0.9}, threshold=0.4) == 3
    assert choose_size({2: 0.5}) is None


def test_tolerance_is_log2_rounded_down():
    assert [default_tolerance(size) for size in range(2, 10)] == [1, 1, 2, 2, 2, 2, 3, 3]


@pytest.mark.parametrize(
    ("labels", "pattern", "refined", "starts"),
    [
        ("123014501230", "1230", "123012301230", [0, 4, 8]),  # as in Figure 5.14
        ("123014551230", "1230", "123014551230", [0, 8]),  # too far from the pattern
        ("02010021", "01", "01010101", [0, 2, 4, 6]),  # head, tail and an invalid window
        ("01201012", "012", "01201012", [0, 5]),  # a missing cell is not repaired
        ("01550153", "0123", "01230123", [0, 4]),
        ("0150523", "0123", "0150123", [3]),  # the nearer window wins over the earlier
    ],
)
def test_refine(labels, pattern, refined, starts):
    found = refine([int(c) for c in labels], tuple(map(int, pattern)))
    assert found == ([int(c) for c in refined], starts)


LABELS = st.lists(st.integers(-1, 5), min_size=4, max_size=60)


@settings(derandomize=True, deadline=None, database=None)
@given(LABELS)
def test_shares_agree_with_counting_every_window(labels):
    for size, share in valid_shares(labels).items():
        valid = sum(map(len, find_patterns(labels, size).values()))
        assert share == valid / (len(labels) - size + 1)


@settings(derandomize=True, deadline=None, database=None)
@given(LABELS, st.integers(2, 5))
def test_refine_keeps_exact_matches_and_changes_only_records(labels, size):
    pattern = tuple(range(size))
    refined, starts = refine(labels, pattern)
    used = [place for start in starts for place in range(start, start + size)]
    assert len(used) == len(set(used))
    assert set(find_patterns(labels, size).get(pattern, [])) <= set(starts)
    assert find_patterns(refined, size).get(pattern, []) == starts
    changed = {place for place, label in enumerate(labels) if refined[place] != label}
    assert changed <= set(used)
    for start in starts:
        assert len(changed & set(range(start, start + size))) <= default_tolerance(size)


@pytest.mark.parametrize("seed", range(10))
def test_no_token_is_lost_or_used_twice_and_runs_repeat(seed):
    rng = random.Random(seed)
    rows = [[rng.choice([cell] * 20 + ["", "TBA", "<b>*</b>x"]) for cell in row] for row in COURSES]
    result, again = (extract(table(rows), seed=seed) for _ in range(2))
    assert result.tokens["text"].tolist() == result.page.texts
    used = [start for column in result.listing.columns for _, _, start, _ in column.values]
    assert len(set(used)) == len(used) == result.records.size > 0
    in_records = result.tokens.dropna(subset="record")["text"]
    assert in_records.tolist() == result.records.to_numpy().ravel().tolist()
    assert result.tokens.equals(again.tokens)


def test_extracts_and_names_fields_and_shows_what_it_repaired():
    rows = [*COURSES[:9], ["CS 999", "Lab Course", "TBA"], *COURSES[9:]]
    result = extract("<h1>Courses</h1>" + table(rows), features="courses")
    assert result.records.to_numpy().tolist() == rows
    assert list(result.records) == ["course_code", "course_title", "time"]
    assert list(result.rule.fields.values()) == list(result.records)


def test_a_relabelled_token_is_visible():
    result = extract_labels([0, 1, 2, 0, 3, 2, 0, 1, 2, 0, 1, 2])
    tokens = result.tokens
    assert tokens.loc[tokens["cluster"] != tokens["refined"], "text"].tolist() == ["t4"]
    assert result.rule.patterns.iloc[0].tolist() == [(0, 1, 2), 3, 0, True]
    assert str(result.rule).splitlines() == [
        "PAT 0 1 2 (0 = text, 1 = text_2, 2 = text_3)",
        "3 exact matches and 1 repaired; 100% of windows of this size are valid",
        "runners-up: 1 2 0 ×2, 2 0 1 ×2, 2 0 3 ×1",
    ]
    assert len(extract_labels(tokens["cluster"].tolist(), tolerance=0).records) == 3


@pytest.mark.parametrize("key", ["is_course_code", "is_code", "CS 105", "cs  105", "105"])
def test_the_key_field_breaks_a_tie(key):
    html = table([["", "9:00"], *COURSES])
    assert extract(html).records.iloc[0, 0] == "9:00"
    assert extract(html, key=key).records.to_numpy().tolist() == COURSES


def test_the_user_can_fix_the_size_or_the_pattern():
    html = table(COURSES)
    assert extract(html, size=2).records.to_numpy().tolist() == [row[:2] for row in COURSES]
    named = extract(html, pattern=["Basic Logic", "is_time"])
    assert named.records.to_numpy().tolist() == [row[1:] for row in COURSES]
    runner_up = extract(html).rule.patterns["pattern"][1]
    assert extract(html, pattern=runner_up).rule.pattern == runner_up


def test_the_descent_starts_at_nine_unless_told():
    labels = list(range(11)) * 5
    assert len(extract_labels(labels).rule.pattern) == 9
    assert len(extract_labels(labels, max_size=12).rule.pattern) == 11


def test_long_tokens_can_be_left_out():
    html = table([[*row, "word " * 50] for row in COURSES])
    assert extract(html, max_length=200).records.to_numpy().tolist() == COURSES
    assert extract(html, max_length=200).tokens["cluster"][3] == -1


@pytest.mark.parametrize(
    "clusterer",
    [KMeans(3), GaussianMixture(3), AgglomerativeClustering(3), DBSCAN(), clustex.XMeans()],
    ids=lambda clusterer: type(clusterer).__name__,
)
def test_any_clusterer_will_do_and_is_left_unfitted(clusterer):
    result = extract(table(COURSES), clusterer=clusterer)
    assert result.records.to_numpy().tolist() == COURSES
    assert not hasattr(clusterer, "n_features_in_")


def test_seed_reaches_only_an_unseeded_clusterer():
    for own, used in [(None, 7), (3, 3)]:
        rule = extract(table(COURSES), clusterer=KMeans(3, random_state=own), seed=7).rule
        assert rule.clusterer.random_state == used


def test_noise_is_never_a_field_but_can_be_repaired():
    result = extract_labels([0, 1, 0, 1, 0, -1, 0, 1, 0, 1, -1, -1])
    assert result.tokens["refined"].tolist() == [0, 1] * 5 + [-1, -1]


@pytest.mark.parametrize("labels", [[0], [0] * 20, [-1] * 20, [0, 1, 2, 3, 4], [0, 0, 0, 1] * 5])
def test_no_pattern(labels):
    with pytest.raises(NoListingError):
        extract_labels(labels)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"size": 1}, "size must"),
        ({"size": "3"}, "size must"),
        ({"threshold": 50}, "threshold must"),
        ({"tolerance": 3}, "tolerance must"),
        ({"seed": -1}, "seed must"),
        ({"key": 9}, "no cluster 9"),
        ({"key": "is_price"}, "'is_price'"),
        ({"key": "Basket Weaving"}, "'Basket Weaving'"),
        ({"pattern": "0 1"}, "pattern must"),
        ({"pattern": [0, 0]}, "different clusters"),
        ({"pattern": [0, 1], "size": 3}, "size is 3"),
        ({"clusterer": "kmeans"}, "clusterer must"),
        ({"clusterer": KMeans}, "clusterer must"),
        ({"clusterer": KMeans(500)}, "KMeans cannot"),
        ({"clusterer": Given([0, 1])}, "one label a token"),
        ({"sise": 3}, "sise"),
    ],
)
def test_a_bad_option_is_named_in_one_line(options, cause):
    with pytest.raises(ClusTexError, match=cause) as caught:
        extract(table(COURSES), **options)
    assert caught.type is ClusTexError
    assert "\n" not in str(caught.value)


@pytest.mark.skipif(not LISTINGS.exists(), reason="needs the real listing pages")
@pytest.mark.parametrize("features", ["generic", "courses"])
def test_a_real_course_list(features):
    page = LISTINGS / "wisconsin-ece-courses-1996.html"
    codes = clustex.extract(page, method="thesis", features=features).records.iloc[:, 0]
    assert codes.str.fullmatch(r"ECE \d{3}").sum() == len(codes) == 159
