"""Run the published comparisons on one set of pages, print their tables and store their scores."""

import argparse
import warnings
from pathlib import Path

import pandas as pd

import clustex
from clustex.evaluation import runs
from clustex.evaluation.catalogue import load_real_pages
from clustex.evaluation.measures import COUNTS
from clustex.evaluation.wien import load_wien

RESULTS = Path(__file__).parent / "results"
# How to load each set, and its seeds. Over many pages the seeds' luck averages out.
PAGES = {
    "reconstructions": (clustex.load_examples, 10),
    "wien": (load_wien, 3),
    "tuning": (lambda folder: load_real_pages(folder, part="tuning"), 1),
    "aside": (lambda folder: load_real_pages(folder, part="aside"), 1),
}
# Each comparison's runs for the pages, and the run that the others are tested against.
COMPARISONS = {
    "methods": (lambda pages: runs.METHODS | runs.BASELINES, "default"),
    "clusterers": (lambda pages: runs.CLUSTERERS, "AutoClass"),
    "features": (lambda pages: runs.FEATURES, "HTML + orthographic"),
    "leave-one-out": (runs.leave_one_out, "whole preset"),
    "tolerance": (lambda pages: runs.TOLERANCES, "tolerance log2 k"),
    "threshold": (lambda pages: runs.THRESHOLDS, "threshold 0.5"),
    "language": (lambda pages: runs.LANGUAGE, "generic"),
    "default-features": (lambda pages: runs.DEFAULT_WITH_FEATURES, "default"),
}


def store(scores: pd.DataFrame, pages: str, name: str, against: str) -> None:
    """Keep a row for each page, run and seed; but of the pages set aside, only the totals."""
    (RESULTS / pages).mkdir(exist_ok=True)
    if pages == "aside":
        table = clustex.ResultsTable(scores, against).to_markdown()
        (RESULTS / pages / f"{name}.md").write_text(table, encoding="utf-8")
    else:
        packing = {"method": "gzip", "mtime": 0}
        scores.round(4).to_csv(RESULTS / pages / f"{name}.csv.gz", index=False, compression=packing)


def main() -> None:
    warnings.simplefilter("ignore", UserWarning)  # a result's notes quote its page
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", choices=PAGES)
    parser.add_argument("comparisons", nargs="+", choices=COMPARISONS)
    parser.add_argument("--folder", help="your copy of the set (default: download it)")
    parser.add_argument("--by-field", action="store_true", help="store each field's counts instead")
    options = parser.parse_args()
    if options.by_field and options.pages == "aside":
        parser.error("the pages set aside are only shown as totals")
    load, seeds = PAGES[options.pages]
    pages = load(options.folder)
    for name in options.comparisons:
        runs_for, against = COMPARISONS[name]
        if options.by_field:
            fields = clustex.compare(runs_for(pages), pages, by_field=True)
            counts = fields.groupby(["run", "stage", "site", "field"], sort=False)[COUNTS].sum()
            store(counts.reset_index(), options.pages, f"{name}-by-field", against)
        else:
            scores = clustex.compare(runs_for(pages), pages, seeds)
            print(f"{name}:\n{clustex.ResultsTable(scores, against)}\n")
            store(scores, options.pages, name, against)


if __name__ == "__main__":
    main()
