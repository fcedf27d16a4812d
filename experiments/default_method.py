"""Score the default method's wrappers, examples and refusals on the pages that are set aside.

Only totals are shown. Each page must find its own encoding.
"""

import argparse
import warnings
from contextlib import suppress
from pathlib import Path

import pandas as pd

import clustex
from clustex.evaluation.catalogue import load_pages_without_listing, load_real_pages

RESULTS = Path(__file__).parent / "results" / "aside"


def tolerant(page, read):
    """A page that is refused scores nothing."""
    table = pd.DataFrame()
    with suppress(clustex.ClusTexError):
        table = read().records
    return clustex.evaluate(table, page.labels).tolerant


def fullest(page):
    return max((record.values for record in page.labels.records), key=len)


def scores(pages):
    firsts = {page.name: page for page in pages}
    for page in pages:
        yield "no example", tolerant(page, lambda p=page: clustex.extract(p.page))
        yield (
            "one example",
            tolerant(page, lambda p=page: clustex.extract(p.page, example=fullest(p))),
        )
        first = firsts.get(page.site, page)
        for name, example in [("wrapper", None), ("wrapper of one example", fullest(first))]:

            def read(first=first, page=page, example=example):
                return clustex.extract(first.page, example=example).wrapper.apply(page.page)

            if first is not page:
                yield name, tolerant(page, read)


def is_refused(page):
    with suppress(clustex.NoListingError):
        clustex.extract(page)
        return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        help="holds listings and no-listing (default: download them)",
    )
    folder = parser.parse_args().folder
    warnings.simplefilter("ignore", UserWarning)  # a result's notes quote its page
    pages = load_real_pages(folder and folder / "listings", part="aside")
    runs = pd.DataFrame([{"run": run, **own} for run, own in scores(pages)]).groupby("run")
    others = load_pages_without_listing(folder and folder / "no-listing", part="aside")
    report = (
        f"{runs.mean().round(3).assign(pages=runs.size()).to_string()}\n"
        f"refused {sum(map(is_refused, others))} of {len(others)} pages with no listing, "
        f"and {sum(is_refused(page.page) for page in pages)} of {len(pages)} listings\n"
    )
    print(report)
    (RESULTS / "default-method.txt").write_text(report, encoding="utf-8")


if __name__ == "__main__":
    main()
