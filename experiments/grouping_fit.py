"""Fit the default grouping method, and write clustex/entities/weights/.

    python experiments/grouping_fit.py FOLDER

FOLDER holds the public sets, as for grouping.py. The same input gives the same files.
"""

import argparse
import json
import re
from dataclasses import replace

import numpy as np
import pandas as pd
from boosting import fit_trees, save_trees
from grouping_catalogues import KINDS
from grouping_examples import examples
from grouping_sets import read_domains

from clustex.entities.arrays import matrix
from clustex.entities.evident import OWN
from clustex.entities.judgements import MODELS, UNKNOWN_WORD, WEIGHTS, Judgements
from clustex.entities.profiles import Profiles
from clustex.entities.rounds import Judged, Round
from clustex.fitted import Trees

# Small models, as larger ones fitted the domains they saw and did worse on others.
COMMON = {"max_bins": 63, "l2_regularization": 20, "min_samples_leaf": 40, "max_features": 0.3}
SETTINGS = {
    "repeated": {"trees": 50, "depth": 4, "learning_rate": 0.2},
    "naming": {"trees": 50, "depth": 4, "learning_rate": 0.2},
    "pairs": {"trees": 120, "depth": 4, "learning_rate": 0.11},
    "links": {"trees": 80, "depth": 4, "learning_rate": 0.13, "max_features": 0.5},
}
# Features that may only speak against a match, or only for one.
AGAINST = re.compile(
    "absent|missing|rival|same sites|exclusive|price gap|vague|torn|closer|better|opposed|divided"
).search
FOR = re.compile("shared|cosine|bar code|repeats|alike|supported").search
NO_PAIRS = np.zeros((0, 2), int)


def fit_lexicon(examples):
    """The behaviour of words that several public sets use, or that the catalogues use often."""
    tables = []
    for e in examples:
        o = e.offers
        following = np.where(o.place < o.length[o.offer] - 1, np.roll(e.repeated, -1), np.nan)
        table = pd.DataFrame({"repeated": e.repeated, "next": following, "telling": e.telling})
        word = np.array(o.masks, object)[o.word]
        tables.append(table.assign(word=word, source=e.source, entity=e.entity[o.offer])[e.known])
    uses = (
        pd.concat(tables).groupby(["word", "source", "entity"]).mean().groupby(["word", "source"])
    )
    say = uses.size() / (uses.size() + 4)
    totals = (uses.mean() - np.array(UNKNOWN_WORD)).fillna(0).mul(say, axis=0).groupby("word").sum()
    means = totals.div(say.groupby("word").sum() + 0.3, axis=0) + np.array(UNKNOWN_WORD)
    by_source = say.unstack(fill_value=0)
    generated = by_source.columns.isin(KINDS)
    everyday = (by_source.loc[:, ~generated].sum(axis=1) >= 1.5) | (
        by_source.loc[:, generated].max(axis=1) > 0.7
    )
    return dict(
        zip(means.index[everyday], means[everyday].round(2).to_numpy().tolist(), strict=True)
    )


def draw(example, batches, labels, weights, rows):
    """About the example's share of `rows` cases, each at most twice, by their weights."""
    if not weights.any():
        return None
    copies = np.minimum(weights / weights.sum() * example.share * rows, 2)
    copies += np.random.default_rng(0).random(len(weights))
    kept = np.repeat(np.arange(len(weights)), copies.astype(int))
    features = {
        name: np.concatenate([b[name] for b in batches])[kept].astype(np.float32)
        for name in batches[0]
    }
    return example.source, features, labels[kept]


def draw_pairs(example, now, batches, rows):
    labels, sizes = now.groups.labels, now.groups.sizes
    shares = matrix(
        1 / sizes[labels], labels, example.entity, (len(sizes), example.entity.max() + 1)
    )
    same = shares[now.a].multiply(shares[now.b]).sum(axis=1) > 0.5
    weight = np.bincount(labels, example.weight) / np.sqrt(sizes)
    return draw(example, batches, same, np.sqrt(weight[now.a] * weight[now.b]), rows)


def fit(name, samples, **settings):
    _, tables, labels = zip(*filter(None, samples), strict=True)
    features = [f for f in tables[0] if name != "pairs" or not f.endswith(OWN)]
    rows = np.array([np.concatenate([table[f] for table in tables]) for f in features]).T
    if name in ("pairs", "links"):
        settings["monotonic_cst"] = [-1 if AGAINST(f) else 1 if FOR(f) else 0 for f in features]
    return fit_trees(features, rows, np.concatenate(labels), **COMMON | SETTINGS[name] | settings)


def fit_words(examples):
    lexicon = fit_lexicon(examples)
    rng = np.random.default_rng(0)
    samples = {"repeated": [], "naming": []}
    for e in examples:
        batches = list(e.evidence.features(lexicon))
        for name, found in samples.items():
            labels = rng.random(len(e.known)) < getattr(e, name)
            found.append(draw(e, batches, labels, e.known * e.weight[e.offers.offer], 20_000))
    return lexicon, {name: fit(name, found) for name, found in samples.items()}


def rounds(examples, *words):
    """Each example as single offers, and after a rough model has merged them once and twice."""
    found = []
    for e in examples:
        now = Round.start(Profiles(e.offers, e.evidence.weights(*words), np.arange(e.offers.size)))
        found.append((e, now, list(now.pair_features())))
    samples = [draw_pairs(*case, 7000) for case in found]
    rough = Trees(**fit("pairs", samples, trees=30, learning_rate=0.4))
    for e, now, batches in found.copy():
        for threshold in (0.8, 0.55):
            judged = Judged(now, batches, rough, evident=False)
            now, _ = judged.merged(judged.alike, threshold, NO_PAIRS)
            batches = list(now.pair_features())
            found.append((e, now, batches))
    return found


def fit_pairs(cases):
    samples = [draw_pairs(e, now, b, 5000 if now.first else 14_000) for e, now, b in cases]
    # The link model must learn how far to trust the pair model on a domain that it never saw.
    sources = list(dict.fromkeys(e.source for e, _, _ in cases))
    linked = []
    for held in (sources[fold::3] for fold in range(3)):
        others = [sample for sample in samples if sample and sample[0] not in held]
        stranger = Trees(**fit("pairs", others, trees=50, learning_rate=0.3))
        first = {}
        for e, now, batches in cases:
            if e.source in held:
                judged = Judged(replace(now, first=first.get(e)), batches, stranger, evident=False)
                first[e] = judged.first
                linked.append(draw_pairs(e, now, list(judged.link_features()), 8000))
    return {"pairs": fit("pairs", samples), "links": fit("links", linked)}


def fit_all(examples):
    """The lexicon, and the arguments of each model's `Trees`."""
    lexicon, models = fit_words([e for e in examples if e.known.any()])
    cases = rounds(examples, lexicon, Trees(**models["repeated"]), Trees(**models["naming"]))
    return lexicon, models | fit_pairs(cases)


def fit_judgements(examples):
    lexicon, models = fit_all(examples)
    return Judgements(lexicon, *(Trees(**models[name]) for name in MODELS))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    lexicon, models = fit_all(examples(read_domains(parser.parse_args().folder)))
    WEIGHTS.mkdir(exist_ok=True)
    lines = ",\n".join(f"{json.dumps(word)}: {values}" for word, values in lexicon.items())
    (WEIGHTS / "lexicon.json").write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")
    for name, model in models.items():
        save_trees(model, WEIGHTS / f"{name}.json")


if __name__ == "__main__":
    main()
