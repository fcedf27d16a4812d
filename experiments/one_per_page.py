"""Score one record a page on the invented sites, and on a folder of real ones.

Each FOLDER/SITE holds pages and a gold.json of {page: {field: [texts]}}. A labelled field is given
the one column that matches it best, and a cell is right if its letters and digits are.
"""

import argparse
import json
import re
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

import detail_sites
import pandas as pd

import clustex

RESULTS = Path(__file__).parent / "results"


def cell_f1(table: pd.DataFrame, truth: list[dict[str, str]]) -> float:
    def plain(frame: pd.DataFrame) -> pd.DataFrame:
        return frame.fillna("").map(lambda text: re.sub(r"\W", "", text))

    found, wanted = plain(table), plain(pd.DataFrame(truth))
    right = given = 0
    for _, field in wanted.items():
        hits = (found.eq(field, axis=0) & (found != "")).sum()
        if hits.any():
            right += hits.max()
            given += (found.pop(hits.idxmax()) != "").sum()
    return float(2 * right / (given + (wanted != "").sum().sum()))


def score(pages: list[bytes], truth: list[dict[str, str]]) -> dict[str, float]:
    start = time.process_time()
    with warnings.catch_warnings(action="ignore"):
        records = clustex.extract(pages, one_per_page=True).records
    seconds = time.process_time() - start
    records.index = records.pop("source_url").str.extract(r"(\d+)")[0].astype(int) - 1
    f1 = cell_f1(records.reindex(range(len(pages))), truth)
    return {"pages": len(pages), "cell_f1": f1, "seconds": seconds}


def sites(folder: Path | None) -> Iterator[tuple[str, str, list[bytes], list[dict[str, str]]]]:
    for name in detail_sites.SITES:
        pages, truth = detail_sites.pages(name, seed=7)
        yield "invented", name, [page.encode() for page in pages], truth
    for labels in sorted(folder.glob("*/gold.json")) if folder else []:
        gold = json.loads(labels.read_text(encoding="utf-8"))
        truth = [{name: " ".join(texts) for name, texts in page.items()} for page in gold.values()]
        yield "real", labels.parent.name, [(labels.parent / n).read_bytes() for n in gold], truth


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path)
    table = pd.DataFrame(
        {"set": kind, "site": name, **score(pages, truth)}
        for kind, name, pages, truth in sites(parser.parse_args().folder)
    )
    table.round(3).to_csv(RESULTS / "one_per_page.csv", index=False)
    print(table.round(3).to_string(index=False))
    print(table.groupby("set")["cell_f1"].mean().round(3).to_string())


if __name__ == "__main__":
    main()
