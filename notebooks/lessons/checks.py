"""The exercises' checks. Reading them gives some answers away."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import cache
from importlib.resources import files
from itertools import combinations
from math import isclose
from numbers import Real
from typing import Any

import numpy as np
import pages
import pandas as pd
from rapidfuzz.distance import Levenshtein
from sklearn.preprocessing import MultiLabelBinarizer

import clustex
from clustex.page.features import feature_matrix
from clustex.thesis.rule_ext import find_patterns

_COURSE_FEATURES = ["html", "is_course_code", "is_course_title", "is_instructor"]


def check(exercise: str, answer: Any) -> None:
    """Say whether an answer is right, and if not, why. `...` is no answer yet. Never raises."""
    try:
        if exercise not in _CHECKS:
            raise _WrongError("there is no such exercise; write its number as in '1.1'")
        remark = _CHECKS[exercise](_given(answer))
        verdict = f"right. {remark}" if remark else "right."
    except _UnansweredError:
        verdict = "no answer yet."
    except _WrongError as error:
        verdict = f"not yet: {error}{'' if str(error).endswith('?') else '.'}"
    except Exception as error:
        verdict = f"not yet: trying your answer raised {type(error).__name__}: {error}"
    print(f"Exercise {exercise}: {verdict}")


class _UnansweredError(Exception):
    pass


class _WrongError(Exception):
    pass


Check = Callable[[Any], str | None]  # raises, or may return a remark on the right answer


def _given(answer: Any) -> Any:
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if any(part is ... for part in parts):
        raise _UnansweredError
    return answer


def _call(function: Any, *arguments: Any) -> Any:
    if not callable(function):
        raise _WrongError("give check the function itself, without calling it")
    if (found := function(*deepcopy(arguments))) is None:
        raise _WrongError("it returns nothing")
    return _given(found)


def _same(found: Any, expected: Any) -> bool:
    """Numbers to two decimals, and any kind of sequence for a list."""
    if isinstance(expected, bool):
        return bool(found) == expected
    if isinstance(expected, float):
        return isinstance(found, Real) and isclose(found, expected, abs_tol=0.005)
    if isinstance(expected, list | tuple):
        items = list(found) if pd.api.types.is_list_like(found) else None
        return (
            items is not None and len(items) == len(expected) and all(map(_same, items, expected))
        )
    return bool(found == expected)


def _value(expected: Any, hint: str) -> Check:
    def test(answer: Any) -> None:
        if not _same(answer, expected):
            raise _WrongError(hint)

    return test


def _function(*cases: tuple[Any, ...]) -> Check:
    """Each case is the arguments, then the result."""

    def test(function: Any) -> None:
        for *arguments, expected in cases:
            if not _same(found := _call(function, *arguments), expected):
                shown = ", ".join(map(repr, arguments))
                raise _WrongError(f"for {shown} it gives {found!r}, and should give {expected!r}")

    return test


def _room_pattern(pattern: str) -> None:
    rooms = ["MS 160", "ICT 121", "ST 27", "ENA 3"]
    others = ["CPSC 457", "Lab 2", "UNIX", "10:30", "MS", "Intro to MS 365", "AI 2 Workshop"]
    for text in rooms + others:
        if bool(re.search(pattern, text)) != (text in rooms):
            raise _WrongError(f"it {'misses' if text in rooms else 'also matches'} {text!r}")


def _italic_feature(feature: Any) -> None:
    html = "<p>Graphics<br><i>Lewis</i><br>Robotics<br><i><a>Ito</a> Varga</i><br><a>Logic</a>"
    page = clustex.parse(html=html)
    flags = feature_matrix(page, {"yours": feature})["yours"]
    if (found := [page.texts[at] for at in flags.index[flags > 0]]) != ["Lewis", "Ito", "Varga"]:
        raise _WrongError(f"in {html!r} it picks {found}")


@cache
def _mixture() -> tuple[Any, Any, Any]:
    """The NYU page's answers, AutoClass fitted to them, and its memberships."""
    matrix = feature_matrix(clustex.parse(clustex.load_example("nyu").page), _COURSE_FEATURES)
    answers = matrix.loc[:, matrix.nunique() > 1].to_numpy(int)
    model = clustex.AutoClass().fit(answers)
    return answers, model, model.predict_proba(answers)


def _as_autoclass(name: str, found: Any, expected: Any, tolerance: float, hint: str) -> None:
    if (shape := np.shape(found)) != expected.shape:
        raise _WrongError(f"on the NYU page the {name} have shape {shape}, not {expected.shape}")
    if not (gap := np.abs(np.asarray(found, float) - expected).max()) <= tolerance:
        raise _WrongError(f"the {name} are up to {gap:.3f} from AutoClass's; {hint}")


def _e_step(e_step: Any) -> str:
    answers, model, memberships = _mixture()
    found = _call(e_step, answers, model.weights_, model.probabilities_)
    hint = "use the weights, count each no as well as each yes, and make each row add up to 1"
    _as_autoclass("memberships", found, memberships, 1e-6, hint)
    return f"It gives AutoClass's memberships for all {len(answers)} tokens of the NYU page."


def _m_step(m_step: Any) -> str:
    answers, model, memberships = _mixture()
    if len(found := _call(m_step, answers, memberships)) != 2:
        raise _WrongError("return two things: the weights, then the coins")
    _as_autoclass("weights", found[0], model.weights_, 0.003, "they are shares of the tokens")
    hint = "count each token by its membership, and add half a yes and half a no"
    _as_autoclass("coins", found[1], model.probabilities_, 0.003, hint)
    return "It gives AutoClass's weights and coins for the NYU page."


def _em(em: Any) -> str:
    answers, model, _ = _mixture()
    random = np.random.default_rng(0)
    guesses = random.integers(model.n_clusters_, size=len(answers))
    start = np.where(random.random(len(answers)) < 0.5, guesses, model.labels_)
    found = np.asarray(_call(em, answers, np.eye(model.n_clusters_)[start], 100))
    if found.shape != (len(answers), model.n_clusters_):
        raise _WrongError("return the memberships: a row a token, a column a class")
    before, after = ((labels == model.labels_).sum() for labels in (start, found.argmax(axis=1)))
    report = (
        f"{after} of {len(answers)} tokens are in AutoClass's class, from {before} at the start"
    )
    if after < len(answers) - 1:
        raise _WrongError(f"only {report}; does each cycle use the last one's memberships?")
    return f"On the NYU page, {report}."


def _thesis_run(example: clustex.Example) -> clustex.Extraction:
    return clustex.extract(example.page, method="thesis", features=example.features)


def _window_count(count_windows: Any) -> str:
    labels = _mixture()[1].labels_.tolist()
    for sequence, size in [([0, 1, 0, 1, 1, 2], 2), (labels, 2), (labels, 3), (labels, 4)]:
        found = dict(_call(count_windows, sequence, size))
        expected = {window: len(at) for window, at in find_patterns(sequence, size).items()}
        for window in expected | found:
            if (yours := found.get(window, 0)) != (count := expected.get(window, 0)):
                where = "on the NYU page" if sequence is labels else f"in {sequence}"
                raise _WrongError(f"{where} its count of {window} is {yours}, not {count}")
    return "The counts are the library's on the NYU page, at sizes 2, 3 and 4."


def _rule_ext(rule_ext: Any) -> str:
    _function(([3, 0, 1, 2, 0, 1, 2, 0, 0, 2, 0, 1, 2], (0, 1, 2)))(rule_ext)
    for example in clustex.load_examples():
        result = _thesis_run(example)
        found = _call(rule_ext, result.tokens["cluster"].tolist())
        if not _same(found, pattern := result.rule.pattern):
            raise _WrongError(f"on {example.name} it gives {found}, and the library {pattern}")
    return "It finds the library's PAT on all seven reconstructions."


def _no_false_records(options: Mapping[str, Any]) -> None:
    nyu = clustex.load_example("nyu")
    options = {"method": "thesis", "features": _COURSE_FEATURES, **options}
    result = clustex.extract(nyu.page, **options)
    if not hasattr(result.rule, "pattern"):
        raise _WrongError("stay with the thesis's method")
    extracted, correct = clustex.evaluate(result, nyu.labels).records[["TE", "CE"]]
    if correct < extracted:
        raise _WrongError(f"{extracted - correct:.0f} of the {extracted:.0f} records are false")


def _letter(expected: str, hint: str) -> Check:
    return lambda letter: _value(expected, hint)(str(letter).strip(" .").lower())


def _telling_teams_apart(features: Any) -> None:
    towns = ["Dover", "Leeds", "Bath", "York", "Derby", "Luton", "Wells"]
    rows = [[f"{n + 1} May", towns[n % 7], towns[(n + 3) % 7]] for n in range(28)]
    html = "<h1>Fixtures</h1><table>" + "".join("<tr><td>" + "<td>".join(row) for row in rows)
    result = clustex.extract(html=html, method="thesis", features=features)
    if (found := result.records.to_numpy().tolist()) != rows:
        raise _WrongError(f"on another season's page, the first record is {found[0]}")


@cache
def _columbia() -> tuple[tuple[int, ...], list[list[str]], list[list[int]]]:
    """The page's PAT, and each record's values with their clusters."""
    example = clustex.load_example("columbia")
    result = _thesis_run(example)
    tokens = zip(result.tokens["text"], result.tokens["cluster"].tolist(), strict=True)
    texts = [list(record.values.values()) for record in example.labels.records]
    clusters = [[next(c for text, c in tokens if text == value) for value in own] for own in texts]
    return result.rule.pattern, texts, clusters


# Records and patterns on which taking the first match, or never skipping a token, goes wrong.
_TRICKY = [
    ([0, 2, 3], [0, 1, 2, 3]),
    ([3, 1, 2, 3], [0, 1, 2, 3]),
    ([0, 9, 1, 2], [0, 1, 2]),
    ([9, 9, 0, 1], [0, 1, 2, 3]),
    ([1, 2, 3, 0], [0, 1, 2, 3]),
    ([], [0, 1]),
]


def _edit_table(edit_table: Any) -> str:
    pattern, _, records = _columbia()
    for a, b in [*_TRICKY, *((record, list(pattern)) for record in records)]:
        found = np.asarray(_call(edit_table, a, b))
        if found.shape != (len(a) + 1, len(b) + 1):
            raise _WrongError(f"for {a} and {b} it needs {len(a) + 1} rows of {len(b) + 1}")
        for (i, j), cost in np.ndenumerate(found):
            if cost != (least := Levenshtein.distance(a[:i], b[:j])):
                raise _WrongError(f"aligning {a[:i]} with {b[:j]} costs {least}, not {cost}")
    return f"It holds for all {len(records)} records of the Columbia page."


def _places(align: Any, record: Sequence[int], pattern: Sequence[int]) -> list[int | None]:
    places = list(_call(align, record, pattern))
    used = [at for at in places if at is not None]
    if len(places) != len(pattern) or used != [at for at in range(len(record)) if at in used]:
        raise _WrongError(
            f"for {record} and {pattern} it gives {places}, which is not a place or None for "
            "each slot, with the places in order"
        )
    return places


def _alignment(align: Any) -> str:
    _places(align, *_TRICKY[0])
    pattern, texts, records = _columbia()
    example = clustex.load_example("columbia")
    table = clustex.extract(example.page).records
    columns = [
        clustex.evaluate(table, example.labels).columns.get(f) for f in example.labels.fields
    ]
    theirs = [list(row) for row in table.T.reindex(columns).T.fillna("").to_numpy()]
    truth, agreed = example.labels.table.fillna("").to_numpy().tolist(), 0
    for own, record, true in zip(texts, records, truth, strict=True):
        row = ["" if at is None else own[at] for at in _places(align, record, list(pattern))]
        if row != true:
            raise _WrongError(f"on the Columbia page it gives {row}, not {true}")
        agreed += row in theirs
    for a, b in _TRICKY:
        places = _places(align, a, b)
        unused = len(a) - sum(at is not None for at in places)
        cost = unused + sum(at is None or a[at] != slot for at, slot in zip(places, b, strict=True))
        if cost > (least := Levenshtein.distance(a, b)):
            raise _WrongError(f"for {a} and {b} it gives {places}, at cost {cost}; {least} will do")
    return (
        f"All {len(truth)} rows of the Columbia page are as labelled, and {agreed} of them are "
        "as the default method gives them."
    )


def _lines_run(function: Any, *arguments: Any) -> int:
    """A measure of work that does not depend on the machine."""
    lines = 0

    def trace(*_: Any) -> Any:
        nonlocal lines
        lines += 1
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        list(function(*arguments))
    finally:
        sys.settrace(previous)
    return lines


def _blocking(candidates: Any) -> str:
    _call(candidates, [{"x40"}, {"x40"}], 2)
    groups = clustex.group(files("clustex.data") / "shops")
    titles = [set(re.findall(r"\w+", t.lower().replace("-", ""))) for t in groups.table["title"]]
    has = MultiLabelBinarizer().fit_transform(titles)
    pairs = list(combinations(range(len(titles)), 2))
    for limit in (2, 3, 5, 8):
        rare = has[:, has.sum(axis=0) <= limit]
        expected = {(a, b) for a, b in pairs if rare[a] @ rare[b]}
        found = set(_call(candidates, titles, limit))
        if missed := expected - found:
            a, b = (groups.table["title"][at] for at in min(missed))
            raise _WrongError(f"with limit {limit} it misses {min(missed)}: {a!r} and {b!r}")
        if extra := found - expected:
            raise _WrongError(f"with limit {limit}, {min(extra)} is no candidate")
    if _lines_run(candidates, [{"camera", f"x{n // 2}"} for n in range(600)], 5) > 100_000:
        raise _WrongError("its pairs are right, but it looks at every pair to find them")
    joined = {(a, b) for a, b in pairs if groups.labels[a] == groups.labels[b]}
    return (
        f"With limit 8 it keeps {len(found)} of the shops' {len(pairs)} pairs, and among them "
        f"{len(found & joined)} of the {len(joined)} that clustex.group joins."
    )


def _head_and_tail(ends: Any) -> str:
    head, tail = ends
    page = pages.reconstruction("nyu")
    records = pages.locate(page)
    start = page.html.find(head) + len(head)
    stop = page.html.find(tail, start)
    if head not in page.html or stop < 0:
        raise _WrongError("the page lacks that head, or has no such tail after it")
    first, last = min(records[0].values())[0], max(records[-1].values())[1]
    if start > first - len("<TD>") or stop < last + len("<"):
        raise _WrongError(
            "that cuts off a course, or its delimiter; each is found at its first place"
        )
    text = re.sub(r"<[^>]*>", lambda tag: " " * len(tag[0]), page.html)
    if others := " ".join(f"{text[start:first]} {text[last:stop]}".split()):
        raise _WrongError(f"that leaves in other text: {others[:60]!r}")
    return "Between them stand the courses and nothing else."


def _site_folds(folds: Any) -> None:
    sites = ["a", "b", "a", "c", "d", "d", "b", "e", "a", "f", "c"]
    if len(found := list(_call(folds, sites, 3))) != len(sites) or set(found) != {0, 1, 2}:
        raise _WrongError(
            f"for {sites} and 3 it gives {found}; give each page 0, 1 or 2, using all"
        )
    for site in sites:
        if len({fold for own, fold in zip(sites, found, strict=True) if own == site}) > 1:
            raise _WrongError(f"for {sites} it gives {found}, which parts the pages of {site!r}")


_CHECKS: dict[str, Check] = {
    "1.1": _function(
        (
            "<ul><li><a>Home</a></li></ul><ol><li><b>ART 110</b> <span>Drawing</span> <i>Moss</i>"
            "</li><li><b>ART 240</b> <span>Colour</span> <i>Abe</i></li></ol>",
            [["ART 110", "Drawing", "Moss"], ["ART 240", "Colour", "Abe"]],
        )
    ),
    "1.2": _function(
        (["CPSC 457", "Operating Systems", "Okafor"], True),
        (["CPSC 457", "MS 160", "Operating Systems"], False),
        (["CPSC 265", "UNIX", "Del Rosario"], True),
        (["Okafor", "Operating Systems", "Varga"], False),
        (["CPSC 457", "Operating Systems", "MS 160"], False),
    ),
    "2.1": _value(5, "every tag ends a token, blanks are no tokens, and a comma ends nothing"),
    "2.2": _room_pattern,
    "2.3": _italic_feature,
    "3.1": _value(0.727, "multiply each class's weight by its three factors, then take a share"),
    "3.2": _e_step,
    "3.3": _m_step,
    "3.4": _em,
    "3.5": _function(
        ({1: -90.0, 2: -52.0, 3: -50.0, 4: -51.0}, 2),
        ({1: -90.0, 2: -70.0, 3: -50.0, 4: -49.0}, 3),
        ({4: -210.0, 3: -203.0, 2: -206.0, 1: -209.0}, 2),
    ),
    "4.1": _value(
        [2, 0, 1], "list the seven windows, drop those with a repeat, and count the rest"
    ),
    "4.2": _window_count,
    "4.3": _rule_ext,
    "4.4": _function(
        ((0, 1, 2), (0, 1, 2), True),
        ((0, 0, 2), (0, 1, 2), True),
        ((1, 2, 0), (0, 1, 2), False),
        ((0, 3, 3), (0, 1, 2), False),
        ((0, 5, 5, 3), (0, 1, 2, 3), True),
        ((0, 5, 5, 5), (0, 1, 2, 3), False),
    ),
    "4.5": _no_false_records,
    "5.1": _function(
        (8, 6, 12, [0.75, 0.5, 0.6]), (10, 10, 10, [1.0, 1.0, 1.0]), (5, 0, 4, [0.0, 0.0, 0.0])
    ),
    "5.2": _value(0.663, "a record is right only if all eight of its values are"),
    "5.3": _letter("b", "which pages had no say in the choice?"),
    "6.1": _telling_teams_apart,
    "6.2": _value([3, 1], "substitutions compare place by place; a gap moves what follows it"),
    "6.3": _edit_table,
    "6.4": _alignment,
    "7.1": _function(
        ("Lumora X40", "x40"),
        ("Lumora X-40S camera (silver)", "x40s"),
        ("Z7 by Kestrel, 24MP", "z7"),
        ("New! 12MP ORVANE t-500", "t500"),
    ),
    "7.2": _value([0.4, 1.0], "count the pairs in the found group, and those in the true groups"),
    "7.3": _blocking,
    "8.1": _value(
        "i><b>", "it must end both texts, stand nowhere earlier in them, and be shortest"
    ),
    "8.2": _head_and_tail,
    "8.3": _value(29, "all n examples miss the variant with chance 0.9 ** n"),
    "9.1": _function(
        (["other", "title", "title", "other"], ["O", "B-title", "I-title", "O"]),
        (["title", "year", "other", "year"], ["B-title", "B-year", "O", "B-year"]),
        (
            ["venue", "venue", "other", "other", "venue"],
            ["B-venue", "I-venue", "O", "O", "B-venue"],
        ),
    ),
    "9.2": _value(["title", "title"], "each of the four paths is a product of three chances"),
    "9.3": _function(
        *(
            (["Ito", "“", "Ants", ",", "”", "Nature", "“", "Bees", "”"], at, at in (2, 3, 7))
            for at in (0, 2, 3, 5, 7)
        )
    ),
    "10.1": _site_folds,
    "10.2": _value(0.642, "find the chance that all twenty fail, and take it from 1"),
    "10.3": _letter("c", "what did you know when you wrote the rule?"),
    "11.1": _value(185, "multiply the three, divide by the 86,400 seconds of a day, and round"),
    "11.2": _function(
        ("Raman", "Raman G22.3850-001 Seminar", True),
        ("Castellano", "G22.3813-001 Laboratory", False),
        ("$99.99", "Nokia 6010 $99.99", True),
        ("99.99", "Nokia 6010 $199.99", False),
        ("Ram", "Raman G22.3850-001 Seminar", False),
        ("C++ (lab)", "Ito C++ (lab) MS 160", True),
        ("Del Rosario", "Del\n  Rosario, UNIX", True),
    ),
    "11.3": _function(
        (["Ito", "CS 101", "Logic"], "Ito CS 101 Logic", True),
        (["CS 101", "CS 101", "Logic"], "CS 101 Logic", False),
        (["Logic", "CS 101", "Ito"], "Ito CS 101 Logic", False),
        (["LG", "LG VX7000"], "LG LG VX7000 $229.99", True),
        (["Ito", "Algebra"], "Ito CS 101 Logic", False),
    ),
}
