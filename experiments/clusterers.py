"""Compare clusterers in the thesis's method, over ten seeds and with no hints."""

import argparse
from pathlib import Path

import clustex
from clustex.evaluation.catalogue import load_real_pages
from clustex.evaluation.comparison import summarise
from clustex.evaluation.runs import CLUSTERERS

RESULTS = Path(__file__).parent / "results"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="the real pages (default: the reconstructions)")
    folder = parser.parse_args().folder
    pages = load_real_pages(folder) if folder else clustex.load_examples()
    scores = clustex.compare(CLUSTERERS, pages, seeds=10)
    name = "clusterers_real.csv" if folder else "clusterers.csv"
    scores.round(4).to_csv(RESULTS / name, index=False)
    print(summarise(scores).round(3).to_string())


if __name__ == "__main__":
    main()
