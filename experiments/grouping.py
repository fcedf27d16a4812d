"""Score both grouping methods and three baselines on labelled offers.

    python experiments/grouping.py FOLDER [--pages LABELS] [--folds N]

FOLDER holds a NAME.jsonl for each domain: a line an offer, with title, site, attributes and entity.
The domains are dealt into folds, and the default method is fitted anew without each fold that it
is scored on. LABELS lists whole camera pages.
"""

import argparse
import re

import numpy as np
import pandas as pd
from grouping_examples import examples
from grouping_fit import fit_judgements
from grouping_sets import INPUT, RESULTS, read_domains, read_pages
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances

import clustex

COLUMNS = {
    "default": INPUT,
    "default, no tables": ["title", "site"],
    "default, titles only": ["title"],
}


def tfidf_agglomerative(pages: pd.DataFrame, tables: bool = False, cut: float = 0.5) -> list[int]:
    """Average linkage on the cosine distance between titles, or between whole documents."""
    texts = list(pages["title"])
    if tables:
        rows = (" ".join(f"{k} {v}" for k, v in table.items()) for table in pages["attributes"])
        texts = [f"{title} {row}" for title, row in zip(texts, rows, strict=True)]
    distances = cosine_distances(TfidfVectorizer(dtype=np.float32).fit_transform(texts))
    model = AgglomerativeClustering(
        None, metric="precomputed", linkage="average", distance_threshold=cut
    )
    return list(model.fit_predict(distances))


def first_code(pages: pd.DataFrame) -> list:
    """Group by the first word that mixes letters and digits and does not end in a common unit."""
    code = re.compile(
        r"\b(?!\d+(?:[mgt]b|mp|[mc]m|[mg]?hz|ms|in|inch|[gkx])\b)(?=\w*\d)\w*[a-z]\w*"
    )
    found = (code.search(re.sub(r"(?<=\w)[-.]", "", title.lower())) for title in pages["title"])
    return [match[0] if match else page for page, match in enumerate(found)]


UNFITTED = {
    "allright, titles only": lambda pages: clustex.group(pages, method="allright").labels,
    "first code": first_code,
    "tf-idf, titles": tfidf_agglomerative,
    "tf-idf, whole document": lambda pages: tfidf_agglomerative(pages, tables=True),
}


def scores(method: str, domain: str, entities, labels) -> dict:
    return {"method": method, "domain": domain, **clustex.score_groups(entities, labels)["f1"]}


def in_twenties(pages: pd.DataFrame, **options) -> tuple[list, list]:
    """The true and found labels of 20 sets of 20 offers, of products whose titles sort together."""
    products = pages.sort_values("title", kind="stable")["entity"].unique()
    few = pages.sample(frac=1, random_state=0).groupby("entity").head(4)
    few = few.iloc[np.argsort(pd.Index(products).get_indexer(few["entity"]), kind="stable")]
    true, found = [], []
    for start in np.linspace(0, len(few) - 20, 20).astype(int):
        part = few.iloc[start : start + 20]
        true += [(start, entity) for entity in part["entity"]]
        found += [(start, label) for label in clustex.group(part[INPUT], **options).labels]
    return true, found


def misplaced(entities: pd.Series, table: pd.DataFrame) -> pd.DataFrame:
    """Whether each offer is away from most of its product, or among mostly other products."""
    both = entities.groupby([entities, table["group"]]).transform("size")
    larger = np.maximum(
        entities.groupby(entities).transform("size"),
        entities.groupby(table["group"]).transform("size"),
    )
    return pd.DataFrame({"confidence": table["confidence"], "misplaced": both <= larger / 2})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    parser.add_argument("--pages", metavar="LABELS")
    parser.add_argument("--folds", type=int, default=3)
    options = parser.parse_args()
    domains = read_domains(options.folder)
    cases = examples(domains)
    rows, offers = [], []
    for fold in range(options.folds):
        held = {name: domains[name] for name in list(domains)[fold :: options.folds]}
        fitted = {"judgements": fit_judgements([e for e in cases if e.source not in held])}
        for domain, pages in held.items():
            for method, columns in COLUMNS.items():
                groups = clustex.group(pages[columns], **fitted)
                rows.append(scores(method, domain, pages["entity"], groups.labels))
                if method == "default":
                    offers.append(misplaced(pages["entity"], groups.table))
            rows.append(scores("default, twenty offers", domain, *in_twenties(pages, **fitted)))
            for method, run in UNFITTED.items():
                rows.append(scores(method, domain, pages["entity"], run(pages[INPUT])))
        mixed = pd.concat(p.assign(entity=name + p["entity"]) for name, p in held.items())
        labels = clustex.group(mixed[["title"]], **fitted).labels
        rows.append(scores("default, mixed titles", " + ".join(held), mixed["entity"], labels))
        if "cameras" in held and options.pages:
            shops = read_pages(options.pages)
            labels = clustex.group(list(shops["file"]), **fitted).labels
            rows.append(scores("default, whole pages", "shops", shops["entity"], labels))
    table = pd.DataFrame(rows).round(3)
    table.to_csv(RESULTS / "grouping.csv", index=False)
    print(table.groupby("method", sort=False)[["strict", "pairs"]].mean().round(3))

    found = pd.concat(offers)
    bands = pd.cut(found["confidence"], [0, 0.6, 0.75, 0.9, 1], include_lowest=True)
    found.groupby(bands, observed=True)["misplaced"].agg(offers="size", misplaced="mean").round(
        3
    ).to_csv(RESULTS / "grouping_confidence.csv")


if __name__ == "__main__":
    main()
