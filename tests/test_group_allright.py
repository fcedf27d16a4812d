"""The published method."""

import pandas as pd
import pytest

import clustex
from clustex.entities.stoilos import similarity


def run(titles, **options):
    return clustex.group(pd.DataFrame({"title": titles}), method="allright", **options)


# Computed with Abydos 0.5.0's IterativeSubString, without normalising the strings.
@pytest.mark.parametrize(
    ("a", "b", "expected"),
    [
        ("Niall", "Neil", 0.05),
        ("e56language", "languange", 0.711348),
        ("canon eos 400d", "canon eos 350d", 0.863004),
        ("canon eos 400d", "eos 400d", 0.863636),
        ("nikon d40", "nikon d40x", 0.984211),
        ("nikon d40", "canon eos 400d", 0.360827),
        ("", "", 1),
        ("", "d40", 0),
    ],
)
def test_string_metric(a, b, expected):
    assert similarity(a, b) == similarity(b, a) == pytest.approx(expected, abs=1e-6)


def test_name_words_become_an_identifier(tmp_path):
    names = {"a": "Orvan D40", "b": "Kestrel 7D", "c": "Orvan D40", "d": "Miyako A3"}
    for file, name in names.items():
        (tmp_path / f"{file}.html").write_text(
            f"<title>The {name}, cheap</title><meta name=keywords content='{name} {file}{file}1'>"
            f"<h1>{name}</h1><a href='a.html#top'>lumo</a>"
        )
    steps = clustex.group(tmp_path, method="allright").steps
    words = steps["prepare"].query("page == 0").set_index("word")
    assert list(words.loc["orvan"]) == [0, 1, 1, 1, 0, 0]
    assert words.loc["lumo", "links"] == 3 and "the" not in words.index
    clusters = steps["select"].query("page == 0").set_index("words")
    assert dict(clusters["weight"]) == {"orvan d40": 0.5, "cheap": 1, "aa1": 0.25, "lumo": 1}
    assert steps["transform"]["identifier"][0] == "orvan d40"


def test_coherence_breaks_a_chain():
    titles = ["nikon d40", "nikon d40", "nikon d40 kit", "nikon d40 kit lens bag"]
    assert similarity(titles[0], titles[3]) < 0.9 <= similarity(titles[2], titles[3])
    steps = run(titles).steps
    assert list(steps["partition"]["cluster"]) == [0, 0, 0, 0]
    assert list(steps["coherence"]["cluster"]) == [0, 0, 0, 1]


def test_same_numbers_parts_what_the_metric_joins():
    assert run(["Nikon D40", "Nikon D40x"]).labels == [0, 0]
    assert run(["Nikon D40", "Nikon D40x"], same_numbers=True).labels == [0, 1]


def test_validation_splits_names_never_seen_together():
    groups = run(["Nikon D40", "Nikon D40x"] * 2)
    assert set(groups.steps["coherence"]["cluster"]) == {0}
    assert groups.labels == [0, 1, 0, 1]


def test_a_function_can_stand_in_for_the_search_engine():
    titles = ["Canon EOS 400D", "Canon Rebel XTi", "Canon Ixus"]
    hits = {("canon eos 400d", "canon rebel xti"): 80}
    groups = run(titles, count=lambda *names: hits.get(names, 100 if len(names) == 1 else 3))
    assert run(titles).labels == [0, 2, 1]
    assert groups.labels == [0, 0, 1]
    assert groups.table["evidence"][1].endswith("by context")
