"""The default method, on titles."""

import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clustex

PUBLIC = Path(__file__).parents[2] / "shared" / "data" / "entities"
SHOPS = Path(__file__).parents[1] / "data" / "shops"


def read_cases():
    text = Path(__file__).with_name("grouping_cases.txt").read_text(encoding="utf-8")
    for block in text.split("\n== ")[1:]:
        name, _, body = block.partition("\n")
        rows = [
            (product, *line.split(" ", 1))
            for product, lines in enumerate(body.strip().split("\n\n"))
            for line in lines.splitlines()
        ]
        yield name, pd.DataFrame(rows, columns=["product", "site", "title"])


CASES = dict(read_cases())
EVERYTHING = pd.concat(CASES.values(), ignore_index=True)[["site", "title"]]


def parts(labels):
    return sorted(list(pages) for pages in pd.Series(labels).groupby(list(labels)).groups.values())


def grouped(titles, **columns):
    return parts(clustex.group(pd.DataFrame({"title": titles, **columns})).labels)


@pytest.mark.parametrize("sites", [True, False])
@pytest.mark.parametrize("name", CASES)
def test_cases(name, sites):
    case = CASES[name]
    assert grouped(case["title"], site=case["site"] if sites else "") == parts(case["product"])


@pytest.mark.parametrize("copies", [1, 3])
@pytest.mark.parametrize("sites", [True, False])
def test_a_page_naming_two_products_does_not_chain_them(copies, sites):
    titles = ["Nikon D40", "Nikon D40x"] * copies + ["Nikon D40 D40x"]
    shops = [*"aabbcc"[: 2 * copies], "d"] if sites else ""
    labels = clustex.group(pd.DataFrame({"title": titles, "site": shops})).labels
    assert labels[0] != labels[1]


def test_a_popular_model_with_many_spellings_stays_one_group():
    talk = [f"{a}{b}ish" for a in "bcdfgh" for b in "aeiouy"]
    titles = ["Canon EOS 7D"] * 80 + [f"Canon EOS 7D {word}" for word in talk]
    assert grouped([*titles, "Canon EOS 5D"]) == [list(range(116)), [116]]


def test_a_bar_code_confirms_a_merge():
    titles = ["Nikon D90", "Nikon D80", "Lovely camera, hardly used"]
    assert grouped(titles) == [[0], [1], [2]]
    assert grouped(titles, ean=[18208254460, 18208254125, 18208254460]) == [[0, 2], [1]]


def test_a_page_held_by_its_bar_code_neither_names_nor_splits_its_group():
    titles = ["Lovely camera", "Nikon D90", "Nikon D 90 kit"]
    groups = clustex.group(pd.DataFrame({"title": titles, "ean": ["018208254460"] * 2 + [None]}))
    assert groups.names == ["Nikon D90"]


def test_a_wrong_bar_code_does_not_outweigh_a_mark():
    titles = ["Canon EOS 7D", "Canon EOS 7D Mark II"] * 2
    assert grouped(titles, upc=["013803117493"] * 4) == [[0, 2], [1, 3]]


def test_one_stray_code_does_not_tie_two_known_models():
    titles = ["Nikon D7000"] * 3 + ["Nikon D7100"] * 2 + ["Nikon D7100 (replaces the D7000)"]
    codes = ["018208254682"] * 4 + ["018208015139"] * 2
    assert grouped(titles, site=list("abcabc"), upc=codes) == [[0, 1, 2], [3, 4, 5]]


@pytest.mark.parametrize(("ean", "sizes"), [(None, [1, 3]), (18208254460, [4])])
def test_a_shop_that_lists_products_once_has_one_offer_in_a_group_but_for_a_bar_code(ean, sizes):
    words = [f"{a}{b}{c}o" for a in "bdfgklm" for b in "aeiu" for c in "nrst"]
    rows = [(site, f"Norvia {word} {word[::-1]} lamp", None) for site in "abc" for word in words]
    rows += [(site, "Norvia Tolvane desk lamp", ean) for site in "abc"]
    rows += [("a", "Norvia Tolvane desk lamp, black", ean)]
    labels = clustex.group(pd.DataFrame(rows, columns=["site", "title", "ean"])).labels
    assert sorted(map(len, parts(labels[-4:]))) == sizes


def test_a_shared_resolution_is_no_evidence():
    tables = [{"resolution": "1920x1080"}] * 2
    assert grouped(["BenQ XL2411Z", "BenQ RL2455HM"], attributes=tables) == [[0], [1]]


def test_a_processor_in_the_table_vetoes_a_merge():
    titles = ["HP EliteBook 8560p"] * 4
    processors = ["Core i5-2410M", "Intel i5 2410M", "Core i7-2620M", "i7 2620M, 2.7 GHz"]
    groups = clustex.group(pd.DataFrame({"title": titles, "Processor": processors}))
    assert parts(groups.labels) == [[0, 1], [2, 3]]


def test_decomposed_accents_give_the_same_name():
    for title in ("Nescafé Gold", "Nescafe\u0301 Gold"):
        assert (
            clustex.group(pd.DataFrame({"title": [title, "Nescafe Gold jar"]})).table["name"][0]
            == "Nescafé Gold"
        )


def test_names_and_evidence():
    titles = ["New! Nikon Coolpix L30 (red)", "Nikon Coolpix L30", "Nikon L30", "Sony W800"]
    groups = clustex.group(pd.DataFrame({"title": titles}))
    assert groups.labels == [0, 0, 0, 1]
    assert groups.names == ["Nikon Coolpix L30", "Sony W800"]
    assert groups.table["evidence"][2] == 'shares "nikon", "l30"'
    assert list(groups.steps) == ["words", "matches"]


def test_copies_are_one_product():
    table = clustex.group(pd.DataFrame({"title": ["Nikon D40"] * 2})).table
    assert (
        table[["group", "evidence"]].to_numpy().tolist()
        == [[0, "repeats another page's title"]] * 2
    )


def test_known_pairs_overrule_the_model():
    frame = pd.DataFrame(
        {"title": ["Canon EOS 400D", "Canon Rebel XTi", "Nikon D40", "Nikon D40", ""]}
    )
    assert parts(clustex.group(frame).labels) == [[0], [1], [2, 3], [4]]
    groups = clustex.group(frame, same=[(0, 1), (4, 1)], different=[(2, 3)])
    assert parts(groups.labels) == [[0, 1, 4], [2], [3]]
    assert list(groups.table.loc[1, ["confidence", "evidence"]]) == [1, "given as the same"]


def test_different_pages_do_not_meet_through_a_third():
    frame = pd.DataFrame({"title": ["Nikon D40 body", "Nikon D40", "Nikon D40 black"]})
    assert clustex.group(frame).labels == [0, 0, 0]
    labels = clustex.group(frame, different=[(0, 2)]).labels
    assert labels[0] != labels[2] and len(set(labels)) == 2


def test_a_vague_title_gets_the_least_confidence():
    titles = ["Apple iPhone 8 64GB", "Apple iPhone 8 256GB"] * 2 + ["Apple iPhone 8"]
    confidence = clustex.group(pd.DataFrame({"title": titles, "site": list("aabbc")})).table[
        "confidence"
    ]
    assert confidence.between(0, 1).all()
    assert confidence[4] == confidence.min() < 0.75


@pytest.mark.parametrize("method", ["names", "allright"])
def test_pages_without_a_name_stay_alone(method):
    groups = clustex.group(
        pd.DataFrame({"title": ["", None, "--", "--", "Nikon D40"]}), method=method
    )
    assert groups.unnamed == [0, 1, 2, 3]
    assert sorted(groups.labels) == [0, 1, 2, 3, 4]
    assert "4 with no usable name" in repr(groups)


@pytest.mark.parametrize("method", ["names", "allright"])
def test_input_order_is_of_no_account(method):
    expected = clustex.group(EVERYTHING, method=method).table
    for seed in range(3):
        shuffled = EVERYTHING.sample(frac=1, random_state=seed)
        table = clustex.group(shuffled, method=method).table.set_axis(shuffled.index)
        pd.testing.assert_frame_equal(table.sort_index(), expected)


def test_the_hash_seed_is_of_no_account(tmp_path):
    EVERYTHING.to_csv(tmp_path / "all.csv", index=False)
    code = (
        "import clustex, sys\nfor x in sys.argv[1:]: print(ascii(clustex.group(x).table.to_csv()))"
    )
    command = [sys.executable, "-c", code, tmp_path / "all.csv", SHOPS]
    runs = {subprocess.check_output(command, env=os.environ | {"PYTHONHASHSEED": s}) for s in "12"}
    assert len(runs) == 1


PIECES = [
    "Nikon",
    "D40",
    "x",
    "4",
    "2.5",
    "GB",
    "|",
    "(",
    "II",
    "by",
    "²",
    "٣",
    "½",
    "9" * 400,
    "के",
]
TITLES = st.lists(st.sampled_from(PIECES) | st.text(max_size=5), max_size=8).map(" ".join)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.lists(st.tuples(TITLES, st.sampled_from(["", "a", "b"]), TITLES), min_size=1, max_size=9))
def test_any_titles_give_a_label_each(rows):
    groups = clustex.group(pd.DataFrame(rows, columns=["title", "site", "model"]))
    assert len(groups.labels) == len(rows)
    assert set(groups.labels) == set(range(len(groups.names)))


def test_page_text_stays_text_in_a_notebook():
    shown = clustex.group(pd.DataFrame({"title": ["<img/src=x>", "<>"]}))._repr_html_()
    assert "<img" not in shown and "&lt;" in shown


@pytest.mark.skipif(not PUBLIC.is_dir(), reason="needs the public product sets")
def test_accuracy_on_the_public_sets():
    scores = []
    for path in PUBLIC.glob("*.jsonl"):
        pages = pd.read_json(path, lines=True, dtype=False)
        labels = clustex.group(pages.drop(columns="entity")).labels
        scores.append(clustex.score_groups(pages["entity"], labels)["f1"])
    means = pd.DataFrame(scores).mean()
    # The weights were fitted on these sets, so this guards against faults and measures nothing.
    assert means["strict"] >= 0.66 and means["pairs"] >= 0.78


def test_scores():
    scores = clustex.score_groups("aaabbcd", "xxxyzzw")
    assert list(scores.loc["strict"]) == [0.5, 0.5, 0.5]
    assert list(scores.loc["pairs"]) == [0.75, 0.75, 0.75]
    assert list(scores.loc["b_cubed"]) == pytest.approx([6 / 7] * 3)
    assert clustex.score_groups("aa", "xy")["f1"]["strict"] == 0


@pytest.mark.parametrize("truth", [["a"], ["a", None]])
def test_scores_need_a_label_a_page(truth):
    with pytest.raises(clustex.ClusTexError, match="label"):
        clustex.score_groups(truth, [0, 0])
