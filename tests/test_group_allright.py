"""The published method."""

from collections import Counter
from pathlib import Path

import pandas as pd
import pytest

import clustex
from clustex.entities.allright import cluster_names
from clustex.entities.stoilos import similarity

SHOPS = Path(__file__).parents[1] / "data" / "shops"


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
    names = {"a": "Orvan Lumo D40", "b": "Orvan Lumo D90", "c": "Orvan D40", "d": "Orvan Lumo A3"}
    for file, name in names.items():
        (tmp_path / f"{file}.html").write_text(
            f"<title>The {name} 12 mm, cheap</title><meta name=keywords content='{name}'>"
            f"<p>The {name} is in stock. <a href='b.html#top'>D90</a>"
        )
    steps = clustex.group(tmp_path, method="allright").steps
    words = steps["prepare"].query("page == 1").set_index("word")
    assert list(words.index) == ["orvan", "lumo", "d90"]
    assert list(words["links"] > 0) == [False, False, True]
    assert steps["transform"]["identifier"][1] == "d90"


def test_select_weighs_clusters_by_what_x_means_did_not_see(tmp_path):
    for file, name in enumerate(
        ["Orvan Lumo D40", "Orvan Lumo D90", "Orvan Lumo D70", "Orvan Lumo D50"]
    ):
        body = "Made by Orvan, in the Lumo range." if file < 3 else "Sold out."
        (tmp_path / f"{file}.html").write_text(
            f"<title>{name}</title><h1>{name}</h1><p>{body}<a href=x>{name}</a>"
        )
    clusters = clustex.group(tmp_path, method="allright").steps["select"].query("page == 0")
    assert dict(clusters[["words", "weight"]].to_numpy()) == {"orvan lumo": 0.75, "d40": 0}


def never_seen(*names):
    return 0


def test_coherence_breaks_a_chain():
    names = ["nikon d40", "nikon d40 kit", "nikon d40 kit lens bag"]
    assert similarity(names[0], names[2]) < 0.9 <= similarity(names[1], names[2])
    stages = cluster_names(Counter([names[0], *names]), never_seen)
    assert stages["partition"] == [names]
    assert stages["coherence"] == [names[:2], names[2:]]


def test_same_numbers_parts_what_the_metric_joins():
    assert run(["Nikon D40", "Nikon D40x"], same_numbers=False).labels == [0, 0]
    assert run(["Nikon D40", "Nikon D40x"]).labels == [0, 1]


def test_validation_splits_names_never_seen_together():
    groups = run(["Nikon D40", "Nikon D40x"] * 2, same_numbers=False)
    assert set(groups.steps["coherence"]["cluster"]) == {0}
    assert groups.labels == [0, 1, 0, 1]


def test_validation_joins_no_rivals_on_the_bundled_pages():
    truth = pd.read_csv(SHOPS / "truth.csv")
    steps = clustex.group([SHOPS / page for page in truth["page"]], method="allright").steps
    before, after = (
        clustex.score_groups(truth["product"], steps[stage]["cluster"])
        for stage in ("coherence", "validate")
    )
    assert after["precision"]["pairs"] >= before["precision"]["pairs"]
    assert after["f1"]["strict"] >= before["f1"]["strict"] > 0


def test_a_function_can_stand_in_for_the_search_engine():
    def count(*names):
        return (
            100 if len(names) == 1 else 80 if {"400d", "xti"} <= set(" ".join(names).split()) else 3
        )

    titles = ["Canon 400D", "Canon XTi", "Canon Ixus"]
    groups = run(titles, count=count)
    assert len(run(titles).names) == 3
    assert groups.labels == [0, 0, 1]
    assert any(reason.endswith("by context") for reason in groups.table["evidence"])
