"""Fit the default method's judgements on a folder's tuning pages and on invented ones.

The same pages give the same files. With --folds, each judgement is also fitted with a share of
the sites left out, and those sites are then scored: cross-validation by site.
"""

import argparse
import gc
import json
import warnings
from functools import cached_property
from pathlib import Path
from zlib import crc32

import detail_sites
import fit_names
import invented_listings
import labelled_pages
import numpy as np
import pandas as pd
import training_cases as cases
from boosting import fit_trees, save_trees
from scipy.optimize import minimize
from threadpoolctl import threadpool_limits

import clustex
from clustex.fitted import Trees
from clustex.structure import choose, cutting, merging, naming, roles
from clustex.template import alignment, boundaries, membership
from clustex.template.traits import TRAITS

INVENTED = 800
FOLDS = 4


def fold_of(site):
    return crc32(site.encode()) % FOLDS


class Corpus:
    """The labelled pages, and the variants that multiply them."""

    def __init__(self, folder):
        self.folder = folder
        self.real = labelled_pages.listings(folder)
        made = [invented_listings.listing(seed) for seed in range(INVENTED)]
        made += [invented_listings.idiomatic_listing(seed) for seed in range(2 * INVENTED)]
        made += [invented_listings.listing(seed, page) for page in self.real for seed in range(2)]
        self.invented = [self._lighter(page, 0.3) for page in made if page]

    @cached_property
    def classless(self):
        """Half of the real pages, with their classes removed or made meaningless."""
        changes = [
            lambda names: "",
            lambda names: " ".join(
                f"x{crc32(n.encode()) % 97}{'abcdefg'[len(n) % 7]}" for n in names.split()
            ),
        ]
        found = (
            page.restyled(changes[n // 2 % 2])
            for n, page in enumerate(self.real)
            if n % 2 and "class=" in page.page.html
        )
        return [self._lighter(page, 0.5) for page in found if page]

    @cached_property
    def searches(self):
        pages = labelled_pages.tuning_labels(self.folder / "searches")
        found = (
            cases.with_found_records(
                labelled_pages.unlabelled(path.stem, clustex.parse(path)), texts
            )
            for path, texts in pages
        )
        return [self._lighter(page, 0.6) for page in found if page]

    @cached_property
    def details(self):
        real = [labelled_pages.by_text(*site) for site in labelled_pages.detail_sites(self.folder)]
        made = []
        for name in detail_sites.SITES:
            pages, truth = detail_sites.pages(name, 12)
            made.append(
                self._lighter(
                    labelled_pages.by_text(
                        f"invented {name}", [clustex.parse(html=p) for p in pages], truth
                    ),
                    0.5,
                )
            )
        return real + made

    @cached_property
    def shortened(self):
        """The real pages with all but a few records removed, and with all of them removed."""
        short, empty = [], []
        for page in self.real:
            if best := cases.best_proposals(page):
                spans, rng = cases.spans_of(best[0]), cases.seeded(page, "shortened")
                if len(spans) > 8 and (less := page.without(spans[rng.randint(3, 6) :])):
                    short.append(self._lighter(less, 0.5))
                starts = {(r[0].start, r[0].end, r[0].path) for r in best[0].records}
                if (
                    len(spans) > 8
                    and best[0].cut == "element"
                    and (other := page.regrouped(starts, rng))
                ):
                    short.append(self._lighter(other, 0.5))
                if (less := page.without([(spans[0][0], spans[-1][1])])) and not less.spans:
                    empty.append(self._lighter(less, 0.25))
        return short, empty

    @cached_property
    def moved(self):
        """Real listings, whole or shortened, each in the place of another site's of its fold."""
        found = []
        for page in [*self.real, *self.shortened[0][::2]]:
            hosts = [own for own in self.real if fold_of(own.site) == fold_of(page.site)]
            if moved := page.moved_into(cases.seeded(page, f"host {len(page.text)}").choice(hosts)):
                found.append(self._lighter(moved, 0.4))
        return found

    @cached_property
    def without_listing(self):
        made = [
            labelled_pages.unlabelled(f"invented other {n}", invented_listings.other_page(n))
            for n in range(INVENTED // 3)
        ]
        real = [
            self._lighter(page, 2.0) for page in labelled_pages.pages_without_listing(self.folder)
        ]
        made += [
            labelled_pages.unlabelled(name, page)
            for name, pages, _ in labelled_pages.detail_sites(self.folder)
            for page in pages[:3]
        ]
        return real + [self._lighter(page, 0.6) for page in made]

    @staticmethod
    def _lighter(page, weight):
        page.weight = weight
        return page

    def of_records(self, make, *more):
        for page in [*self.real, *self.classless, *self.searches, *self.invented, *more]:
            yield page, make(page, cases.seeded(page, make.__name__))

    def of_fields(self, make):
        for page in [*self.real, *self.classless, *self.details, *self.invented]:
            rng = cases.seeded(page, make.__name__)
            yield page, make(page, rng, None)
            if len(page.truth) > 8 and page.weight == 1:
                yield page, make(page, rng, rng.randint(3, 7))


def stages(corpus):
    """Each judgement, its cases and its settings, after those that it depends on."""
    yield (
        "membership",
        membership.is_record,
        lambda: corpus.of_records(cases.membership_cases),
        {"trees": 150, "learning_rate": 0.14, "l2_regularization": 0.6},
    )
    yield (
        "boundaries",
        boundaries.is_join,
        lambda: corpus.of_fields(cases.boundary_cases),
        {"trees": 200, "depth": 5},
    )
    yield "alignment", None, lambda: corpus.of_fields(cases.alignment_cases), {}
    yield (
        "merging",
        merging.is_one_field,
        lambda: corpus.of_fields(cases.merging_cases),
        {"trees": 200, "depth": 5},
    )
    yield (
        "cutting",
        cutting.is_cut,
        lambda: corpus.of_fields(cases.cutting_cases),
        {"trees": 200, "depth": 5},
    )
    yield (
        "roles",
        roles.is_data,
        lambda: corpus.of_fields(cases.role_cases),
        {"trees": 200, "depth": 2, "l2_regularization": 10},
    )
    yield (
        "choice",
        choose.is_best,
        lambda: corpus.of_records(cases.choice_cases, *corpus.shortened[0], *corpus.moved),
        {"trees": 300, "depth": 5, "max_features": 0.2},
    )
    yield (
        "listing",
        choose.is_listing,
        lambda: corpus.of_records(
            cases.listing_cases,
            *corpus.shortened[0],
            *corpus.shortened[1],
            *corpus.moved,
            *corpus.without_listing,
        ),
        {"trees": 200},
    )


def table(pages):
    """Feature names, and for each case its features, label, weight and fold."""
    rows = [
        (case, label, weight * page.weight, fold_of(page.site))
        for page, own in pages
        for case, label, weight in own
        if weight
    ]
    found, labels, weights, folds = zip(*rows, strict=True)
    names = list(found[0]) if isinstance(found[0], dict) else None
    matrix = np.array([list(case.values()) for case in found] if names else found, float)
    return names, matrix, np.array(labels, float), np.array(weights), np.array(folds)


def fit(names, matrix, labels, weights, settings):
    # A label between 0 and 1 is a case of each kind, with the weight shared out.
    weights = np.r_[weights * labels, weights * (1 - labels)]
    kept = weights > 1e-3
    matrix, labels = np.r_[matrix, matrix][kept], np.repeat([1, 0], len(labels))[kept]
    if names:
        usual = {
            "learning_rate": 0.07,
            "max_features": 0.3,
            "l2_regularization": 3.0,
            "min_samples_leaf": 25,
        }
        return fit_trees(names, matrix, labels, weights[kept], **usual | settings)
    return fit_alignment(matrix, labels, weights[kept])


def fit_alignment(matrix, labels, weights):
    """Logistic regression in which a trait's match can only help, and its mismatch only harm."""
    matrix = np.c_[matrix, np.ones(len(matrix))]

    def loss(own):
        odds = matrix @ own
        errors = weights * (1 / (1 + np.exp(-odds)) - labels)
        penalty = np.r_[own[:-1], 0] * 20
        return weights @ (
            np.logaddexp(0, odds) - labels * odds
        ) + penalty @ own / 2, matrix.T @ errors + penalty

    bounds = [(0, None), (0, None), (None, 0)] * len(TRAITS) + [(None, None)]
    with threadpool_limits(1):
        found = (
            minimize(loss, np.zeros(matrix.shape[1]), jac=True, bounds=bounds).x.round(2).tolist()
        )
    return {"bias": found[-1]} | {name: found[3 * n : 3 * n + 3] for n, name in enumerate(TRAITS)}


def use(judgement, model):
    if judgement:
        judgement.trees = Trees(**model)
    else:
        alignment.weights.values = model


def save(judgement, model):
    if judgement:
        save_trees(model, judgement.weights)
    else:
        lines = ",\n".join(f"{json.dumps(name)}: {json.dumps(own)}" for name, own in model.items())
        alignment.weights.file.write_text(f"{{\n{lines}\n}}\n", encoding="utf-8")


def cross_validate(corpus, models):
    """Score each site's pages by the judgements that were fitted without it."""
    scores, refused = [], []
    others = labelled_pages.pages_without_listing(corpus.folder)
    for fold in range(FOLDS):
        for judgement, each in models:
            use(judgement, each[fold])
        for page in (page for page in corpus.real + others if fold_of(page.site) == fold):
            try:
                records = clustex.extract(page.page).records
            except clustex.NoListingError:
                records = pd.DataFrame()
            if page.truth:
                scores.append(clustex.evaluate(records, pd.DataFrame(page.truth)).tolerant)
            else:
                refused.append(records.empty)
    print(pd.DataFrame(scores).mean().round(3).to_string())
    print(f"refused {sum(refused)} of {len(refused)} pages with no listing")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folder",
        nargs="?",
        type=Path,
        help="holds listings, no-listing, searches and details (default: download them)",
    )
    parser.add_argument("--folds", action="store_true", help="cross-validate too")
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    gc.disable()  # the pages stay until the end, and the collector would only walk over them
    corpus, models = Corpus(options.folder or labelled_pages.download()), []
    for name, judgement, make, settings in stages(corpus):
        names, *columns, folds = table(make())
        model = fit(names, *columns, settings)
        use(judgement, model)
        save(judgement, model)
        if options.folds:
            parts = ([own[folds != fold] for own in columns] for fold in range(FOLDS))
            models.append((judgement, [fit(names, *part, settings) for part in parts]))
        print(f"{name}: {len(folds):,} cases", flush=True)
    real = [site for site in corpus.details if not site.site.startswith("invented")]
    fit_names.save(fit_names.fit(corpus.real + real), naming.namer.file)
    if options.folds:
        cross_validate(corpus, models)


if __name__ == "__main__":
    main()
