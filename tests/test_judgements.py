"""The aligner and each fitted judgement, on their own."""

import json
import sys
from pathlib import Path

import numpy as np
import pytest
from test_layouts import MENU, NAMES, NOTES, PRICES, ROWS, TOWNS, each

import clustex
from clustex.fitted import Trees
from clustex.structure import choose, cutting, merging, roles
from clustex.structure.clusters import Tokens
from clustex.structure.learn import draft_columns, find_records, learn_values
from clustex.structure.method import rank
from clustex.structure.naming import name_columns
from clustex.structure.propose import propose
from clustex.template import boundaries, membership
from clustex.template.selector import Selector
from clustex.template.traits import Describer

sys.path.append(str(Path(__file__).parents[1] / "experiments"))
import boosting
import fit_extraction
import invented_listings
import training_cases


class Learnt:
    """The stages' results for a list, whose items are known to be the records."""

    def __init__(self, items):
        self.page = clustex.parse(html=f"<ul>{items}</ul>")
        describe = Describer(self.page)
        template, self.records, self.skipped, _ = find_records(
            Selector(["html > body > ul > li"]), self.page
        )
        self.aligned = learn_values(template, self.records, [], describe)
        self.slots = [[value.text for value in own] for own in self.aligned.filled]
        self.drafts = draft_columns(template, self.aligned, describe, [])
        self.fields = [list(draft.texts.values()) for draft in self.drafts]


def test_alignment_leaves_gaps_and_keeps_order():
    facts = [["3 beds", "1 bath", "80 m²"], ["2 bath", "45 m²"], ["2 beds", "70 m²"], ["4 beds"]]
    learnt = Learnt(
        "".join(f"<li><b>{n}</b><p>{'<p>'.join(own)}" for n, own in zip(NAMES, facts, strict=False))
    )
    assert learnt.slots[1:] == [
        ["3 beds", "2 beds", "4 beds"],
        ["1 bath", "2 bath"],
        ["80 m²", "45 m²", "70 m²"],
    ]
    assert learnt.aligned.strays == []


def test_a_slot_prefers_values_like_its_own():
    page = clustex.parse(html=f"<ul>{each('<li><p>{p}<p>{d}')}</ul>")
    template, records, _, _ = find_records(Selector(["html > body > ul > li"]), page)
    learn_values(template, records, [], describe := Describer(page))
    scores = [
        [slot.score(describe(value)) for slot in template.slots] for value in records[0].values
    ]
    assert scores[0][0] > 0 > scores[0][1] and scores[1][1] > 0 > scores[1][0]


def test_membership_drops_a_pager_and_keeps_a_sparse_record():
    full = each("<li><h3>{n}</h3><b>{p}</b><p>{d}</p>")
    learnt = Learnt(
        f"{full}<li><h3>Yew bow</h3><li><a href=1>1</a> <a href=2>2</a> <a href=2>Next</a>"
    )
    assert [record.values[0].text for record in learnt.records] == [*NAMES, "Yew bow"]
    assert len(learnt.skipped) == 1


def test_a_highlighted_word_ends_no_field_but_a_price_does():
    lit = [
        (n, p, t, d.replace(" ", " <b>oak</b> ", 1 + i % 2)) for i, (n, p, t, d) in enumerate(ROWS)
    ]
    learnt = Learnt(each("<li><p>{d} <i class=price>{p}</i></p>", lit))
    assert learnt.slots == [[d.replace("<b>", "").replace("</b>", "") for *_, d in lit], PRICES]


def test_two_designs_of_a_field_are_merged():
    learnt = Learnt(
        each("<li><h3><a>{n}</a></h3><p>{d}", ROWS[:3]) + each("<li><h3>{n}</h3><p>{d}", ROWS[3:])
    )
    assert len(learnt.slots) == 3 and learnt.fields == [NAMES, NOTES]


@pytest.mark.parametrize(
    ("text", "pieces"),
    [("{t} | {p}", 2), ("0{i}/05/2024 {n}", 2), ("{i}0,00 €", 1), ("{i}:00 AM", 1), ("{d}", 1)],
)
def test_a_text_is_cut_only_between_fields(text, pieces):
    fields = Learnt(each(f"<li><h3>{{i}}x</h3><p>{text}")).fields[1:]
    assert len(fields) == pieces
    assert pieces > 1 or fields[0][0] == each(text, ROWS[:1])


def test_a_button_and_a_copy_are_junk_but_a_state_is_data():
    learnt = Learnt(
        each(
            "<li><h3>{n}</h3><p class=sr-only>{n}</p><i class=stock>In stock</i>"
            "<button>Buy</button>"
        )
    )
    kept = roles.data_columns(learnt.drafts, 6, learnt.page)
    assert [draft.texts[0] for draft in kept] == [NAMES[0], "In stock"]


def test_names_come_from_captions_classes_and_values():
    learnt = Learnt(
        each(
            "<li><h3>{n}</h3><p class=x1>{p}<p>Town: {t}<p class=card__summary>{d}"
            "<p class=col-md-4>{i} May 2024"
        )
    )
    assert name_columns(learnt.drafts, learnt.page) == ["title", "price", "town", "summary", "date"]
    assert learnt.fields[2] == TOWNS


def test_records_rank_above_a_menu_which_is_no_listing():
    page = clustex.parse(
        html=f"<nav><ul>{MENU}</ul></nav>{each('<div><h3>{n}</h3><b>{p}</b></div>')}"
    )
    tokens = Tokens(page)
    ranked = [(len(own.records), odds) for own, odds in rank(propose(page, tokens), page, tokens)]
    assert ranked[0][0] == 6 and ranked[0][1] > 0
    assert max(odds for size, odds in ranked if size == 20) < 0


@pytest.mark.parametrize(
    ("judgement", "make"),
    [
        (membership.is_record, lambda page, rng: training_cases.membership_cases(page, rng)),
        (boundaries.is_join, lambda page, rng: training_cases.boundary_cases(page, rng, None)),
        (merging.is_one_field, lambda page, rng: training_cases.merging_cases(page, rng, None)),
        (cutting.is_cut, lambda page, rng: training_cases.cutting_cases(page, rng, None)),
        (roles.is_data, lambda page, rng: training_cases.role_cases(page, rng, None)),
        (choose.is_best, lambda page, rng: training_cases.choice_cases(page, rng)),
    ],
    ids=["membership", "boundaries", "merging", "cutting", "roles", "choice"],
)
def test_the_weights_are_for_todays_features_and_suit_pages_not_fitted_on(judgement, make):
    pages = [invented_listings.idiomatic_listing(seed) for seed in range(-60, 0)]
    cases = ((page, make(page, training_cases.seeded(page, "test"))) for page in pages if page)
    names, matrix, labels, weights, _ = fit_extraction.table(cases)
    assert names == judgement.trees.features
    right = np.where(judgement.trees.log_odds(matrix) > 0, labels, 1 - labels)
    assert np.average(right, weights=weights) > 0.85


def test_stored_trees_are_the_fitted_ones_and_the_same_each_time(tmp_path):
    rows = np.random.default_rng(0).random((400, 3))
    labels = rows[:, 0] > rows[:, 2]
    for name in ("first", "second"):
        boosting.save_trees(boosting.fit_trees("abc", rows, labels), tmp_path / name)
    assert (stored := (tmp_path / "first").read_text()) == (tmp_path / "second").read_text()
    assert np.mean((Trees(**json.loads(stored)).log_odds(rows) > 0) == labels) > 0.97
