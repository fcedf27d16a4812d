"""Score the thesis's method and the default method on the catalogue's real pages."""

import argparse
from pathlib import Path

import clustex
from clustex.evaluation.catalogue import catalogue, load_real_pages
from clustex.evaluation.comparison import summarise
from clustex.evaluation.runs import METHODS

RESULTS = Path(__file__).parent / "results"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="the real pages (default: download them)")
    parser.add_argument("--part", choices=["tuning", "aside"], help="only these pages")
    options = parser.parse_args()
    facts = catalogue()
    if options.part:
        facts = facts[facts["part"] == options.part]
    scores = clustex.compare(METHODS, load_real_pages(options.folder, list(facts.index)))
    scores.round(4).to_csv(RESULTS / "real_pages.csv", index=False)
    print(summarise(scores).round(3).to_string())


if __name__ == "__main__":
    main()
