"""Score methods on the catalogue's listings, by the strict and the tolerant measure.

The default method was fitted on the tuning pages. The pages set aside are of other sites, and
only their totals are shown and stored, so that they stay unseen. The run "untold" is the
default method when it must find each page's encoding itself.
"""

import argparse
import warnings

from comparisons import store

import clustex
from clustex.evaluation.catalogue import PARTS, load_real_pages
from clustex.evaluation.runs import BASELINES, METHODS

SHOWN = ["record_f1", "tolerant_record", "tolerant_cell", "found", "whole", "tidy"]
# A few pages declare a wrong encoding. Every other run is told the right one.
RUNS = METHODS | BASELINES | {"untold": lambda example: clustex.extract(example.page)}


def main() -> None:
    warnings.simplefilter("ignore", UserWarning)  # a result's notes quote its page
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", help="the pages as NAME.html (default: download them)")
    parser.add_argument("--part", choices=PARTS, help="only these pages")
    parser.add_argument("--runs", nargs="+", choices=RUNS, help="only these; stores nothing")
    options = parser.parse_args()
    runs = {name: RUNS[name] for name in options.runs or RUNS}
    for part in [options.part] if options.part else PARTS:
        scores = clustex.compare(runs, load_real_pages(options.folder, part=part))
        print(f"{part}:\n{clustex.ResultsTable(scores, measures=SHOWN)}\n")
        if not options.runs:
            store(scores, part, "methods", against="default")


if __name__ == "__main__":
    main()
