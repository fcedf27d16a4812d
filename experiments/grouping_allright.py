"""Search the choices that the AllRight paper leaves open, on half of a set's products.

    python experiments/grouping_allright.py LABELS

LABELS is a JSON file of labelled product pages; docs/grouping.md gives its form. Products are
sorted by label and dealt alternately into two halves, which are then grouped apart.
"""

import argparse
from collections import Counter
from itertools import product

import pandas as pd
from grouping_sets import RESULTS, read_pages

import clustex
from clustex.entities.allright import cluster_names
from clustex.entities.html_pages import from_pages
from clustex.entities.identifiers import Choices, Prepared, candidates

NAMING = {
    "opening": [True, False],
    "words": [4, 5, 12],
    "places": [0.5, 2],
    "digit": [0, 2],
    "rarity": [3, 0],
    "clusters": [2, 3],
    "lighter": [True, False],
}
CLUSTERING = {
    "threshold": [0.9, 0.97],
    "same_numbers": [False, True],
    "context": ["titles", "text"],
    "context_threshold": [0.5, 0.8],
}
STAGES = ("partition", "coherence", "validate")


def halves(pages):
    chosen = pages["entity"].isin(sorted(set(pages["entity"]))[::2])
    return {"choosing": pages[chosen], "reporting": pages[~chosen]}


def grid(options):
    return [dict(zip(options, values, strict=True)) for values in product(*options.values())]


def strict(entities, labels):
    """Strict F. A page that `labels` lacks stays alone."""
    found = [labels.get(page, -1 - page) for page in range(len(entities))]
    return clustex.score_groups(entities, found)["f1"]["strict"]


def labelled(names, **options):
    """Each page's cluster, from its identifier."""
    clusters = cluster_names(Counter(names.values()), **options)["validate"]
    home = {name: at for at, cluster in enumerate(clusters) for name in cluster}
    return {page: home[name] for page, name in names.items()}


def search(pages):
    documents = from_pages(list(pages["file"]), None, with_places=True)
    words = Prepared(documents)
    rows = []
    for naming in grid(NAMING):
        names = {c.page: c.words for c in candidates(words, Choices(**naming)) if c.selected}
        for options in grid(CLUSTERING):
            count = words.subjects if options["context"] == "titles" else words.unexamined
            settings = {name: value for name, value in options.items() if name != "context"}
            labels = labelled(names, count=count, **settings)
            rows.append(naming | options | {"strict": strict(pages["entity"], labels)})
    # Of equal scores, take the naming that depends least on the later steps' options.
    runs = pd.DataFrame(rows)
    runs["steadiness"] = runs.groupby(list(NAMING))["strict"].transform("mean")
    return runs.sort_values(["strict", "steadiness"], ascending=False, kind="stable")


def step_scores(pages):
    """Strict F after each step with the shipped choices, and with other identifiers."""
    pages = pages.reset_index(drop=True)
    steps = clustex.group(list(pages["file"]), method="allright").steps
    names = dict(steps["transform"].to_numpy())
    scores = {"equal identifiers": strict(pages["entity"], names)}
    for stage in STAGES:
        scores[stage] = strict(pages["entity"], dict(steps[stage][["page", "cluster"]].to_numpy()))
    words = Prepared(from_pages(list(pages["file"]), None, with_places=True))
    others = {
        "all steps but X-means and SELECT": steps["prepare"].groupby("page")["word"].agg(" ".join),
        "later steps on the labels' names": pages["entity"].str.replace("-", " "),
    }
    for name, identifiers in others.items():
        scores[name] = strict(pages["entity"], labelled(dict(identifiers), count=words.subjects))
    return scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels")
    pages = read_pages(parser.parse_args().labels)
    parts = halves(pages)
    runs = search(parts["choosing"])
    print(runs.head(1).T, f"\nshipped: {Choices()}")
    effects = pd.concat(
        {
            c: runs.groupby(runs[c].astype(str))["strict"].agg(["max", "mean"])
            for c in NAMING | CLUSTERING
        },
        names=["choice", "value"],
    )
    effects.round(3).to_csv(RESULTS / "grouping_allright_choices.csv")
    steps = pd.DataFrame(
        {name: step_scores(part) for name, part in (parts | {"all": pages}).items()}
    )
    steps.round(3).rename_axis("step").to_csv(RESULTS / "grouping_allright.csv")
    print(steps.round(3))


if __name__ == "__main__":
    main()
