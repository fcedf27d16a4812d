"""Refit the default method with features of your own, and test the result against it.

As a script, it does so for parts of speech, and scores on pages that no weight was fitted on.
"""

import argparse
import warnings
from contextlib import contextmanager
from pathlib import Path

import fit_extraction
import labelled_pages
from comparisons import store

import clustex
from clustex.evaluation.catalogue import load_real_pages
from clustex.extraction.readers import token_clusters
from clustex.page.language import part_of_speech
from clustex.structure import merging
from clustex.template import alignment

_USE_CLUSTERS = ("alignment", "merging")


def refit(features, clusterer=None, folder=None):
    """The default method with these features, as a function from a page to its result.

    The shipped weights trust a user's clusters as far as they would trust invented, noisy ones.
    Here the two judgements that see clusters learn how far to trust these. Nothing is saved.
    `folder` is as for fit_extraction.py; without it the tuning pages are downloaded.
    """
    corpus = fit_extraction.Corpus(Path(folder) if folder else labelled_pages.download())
    for page in [*corpus.real, *corpus.classless, *corpus.details, *corpus.invented]:
        page.clusters = token_clusters(features, clusterer, 0, page.page)
    models = []
    for name, judgement, make, settings in fit_extraction.stages(corpus):
        if name in _USE_CLUSTERS:
            with _using(models), warnings.catch_warnings(action="ignore"):
                names, *columns, _ = fit_extraction.table(make())
                models.append((judgement, fit_extraction.fit(names, *columns, settings)))

    def extract(page):
        with _using(models):
            encoding = getattr(page, "encoding", None)
            return clustex.extract(page, encoding=encoding, features=features, clusterer=clusterer)

    return extract


@contextmanager
def _using(models):
    shipped = alignment.weights.values, merging.is_one_field.trees
    try:
        for judgement, model in models:
            fit_extraction.use(judgement, model)
        yield
    finally:
        alignment.weights.values, merging.is_one_field.trees = shipped


def main():
    warnings.simplefilter("ignore", UserWarning)  # a result's notes quote its page
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="as for fit_extraction.py")
    folder = parser.parse_args().folder
    features = {"tag": part_of_speech}
    runs = {
        "default": {"method": "structure"},
        "part of speech": {"method": "structure", "features": features},
        "part of speech, refitted": refit(features, folder=folder),
    }
    scores = clustex.compare(runs, load_real_pages(folder and folder / "listings", part="aside"))
    print(clustex.ResultsTable(scores, "default"))
    store(scores, "aside", "refit", "default")


if __name__ == "__main__":
    main()
