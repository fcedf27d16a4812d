"""Score both grouping methods and two baselines on labelled product pages.

    python experiments/grouping.py FOLDER

FOLDER holds a NAME.jsonl for each domain: a line a page, with title, site, attributes and entity.
"""

import argparse
import re
from collections import Counter
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances

import clustex
from clustex.entities.settings import Settings

RESULTS = Path(__file__).parent / "results"
INPUT = ["title", "site", "attributes"]
GRID = [Settings(*values) for values in product((0.3, 0.4, 0.5), (0.3, 0.4, 0.5), (2, 3, 4))]


def read_domains(folder: str | Path) -> dict[str, pd.DataFrame]:
    paths = sorted(Path(folder).glob("*.jsonl"))
    if not paths:
        raise SystemExit(f"{folder} holds no .jsonl files")
    return {path.stem: pd.read_json(path, lines=True, dtype=False) for path in paths}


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


METHODS = {
    "default": lambda pages: clustex.group(pages).labels,
    "default, no tables": lambda pages: clustex.group(pages[["title", "site"]]).labels,
    "default, titles only": lambda pages: clustex.group(pages[["title"]]).labels,
    "allright, titles only": lambda pages: clustex.group(pages, method="allright").labels,
    "first code": first_code,
    "tf-idf, titles": tfidf_agglomerative,
    "tf-idf, whole document": lambda pages: tfidf_agglomerative(pages, tables=True),
}


def scores(pages: pd.DataFrame, labels: list) -> dict[str, float]:
    return clustex.score_groups(pages["entity"], labels)["f1"].to_dict()


def compare(domains: dict[str, pd.DataFrame]) -> pd.DataFrame:
    return pd.DataFrame(
        {"method": method, "domain": domain, **scores(pages, run(pages[INPUT]))}
        for method, run in METHODS.items()
        for domain, pages in domains.items()
    )


def leave_one_out(domains: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each domain's scores with the thresholds that are best on the other domains."""
    runs = pd.DataFrame(
        {"point": point, "domain": domain, **vars(settings)}
        | scores(pages, clustex.group(pages[INPUT], settings=settings).labels)
        for point, settings in enumerate(GRID)
        for domain, pages in domains.items()
    )
    chosen = []
    for domain in domains:
        others = runs[runs["domain"] != domain]
        best = (others["strict"] + others["pairs"]).groupby(others["point"]).mean().idxmax()
        chosen.append(runs[(runs["domain"] == domain) & (runs["point"] == best)])
    return pd.concat(chosen).drop(columns="point")


def label_noise(domains: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """How much of the default's error the labels force. These scores are computed from the labels.

    "same title" keeps the labels but gives equal titles one label, as any method must that reads
    only titles. "same name" does so for pages with equal names and facts, where the labels may
    be right and the name too short.
    """
    rows = []
    for domain, pages in domains.items():
        groups = clustex.group(pages[INPUT])
        named = zip(groups.steps["names"]["name"], groups.labels, strict=True)
        keys = {"same title": pages["title"].str.casefold(), "same name": list(map(str, named))}
        for bound, key in keys.items():
            entities = pages["entity"].groupby(pd.Series(key))
            rows.append(
                {"bound": bound, "domain": domain}
                | {"pages_in_conflict": int((entities.transform("nunique") > 1).sum())}
                | scores(pages, entities.transform(lambda e: Counter(e).most_common(1)[0][0]))
            )
    return pd.DataFrame(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder")
    domains = read_domains(parser.parse_args().folder)
    runs = {"grouping": compare, "grouping_noise": label_noise}
    if len(domains) > 1:
        runs["grouping_left_out"] = leave_one_out
    for name, run in runs.items():
        table = run(domains).round(3)
        table.to_csv(RESULTS / f"{name}.csv", index=False)
        print(table.to_string(index=False), end="\n\n")


if __name__ == "__main__":
    main()
