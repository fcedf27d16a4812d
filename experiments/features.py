"""Vary the thesis's features, Refine's tolerance and RuleExt's validity threshold."""

import argparse
from pathlib import Path

import pandas as pd

import clustex
from clustex.evaluation.catalogue import load_real_pages
from clustex.evaluation.comparison import summarise
from clustex.evaluation.runs import FEATURES, THRESHOLDS, TOLERANCES, leave_one_out

RESULTS = Path(__file__).parent / "results"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="the real pages (default: the reconstructions)")
    folder = parser.parse_args().folder
    pages = load_real_pages(folder) if folder else clustex.load_examples()
    # Over 88 pages the seeds' luck averages out, and each seed costs minutes.
    seeds = 1 if folder else 10
    sweeps = {
        "sets": FEATURES,
        "leave-one-out": leave_one_out(pages),
        "tolerance": TOLERANCES,
        "threshold": THRESHOLDS,
    }
    parts = []
    for sweep, runs in sweeps.items():
        parts.append(clustex.compare(runs, pages, seeds).assign(sweep=sweep))
        print(summarise(parts[-1]).round(3).to_string(), end="\n\n")
    name = "features_real.csv" if folder else "features.csv"
    pd.concat(parts).round(4).to_csv(RESULTS / name, index=False)


if __name__ == "__main__":
    main()
