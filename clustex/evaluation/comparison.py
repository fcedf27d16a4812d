"""compare(): score several ways of extracting on the same labelled pages."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from time import process_time
from typing import Any, TypeAlias

import pandas as pd
from scipy.stats import t as student
from sklearn.exceptions import ConvergenceWarning
from tqdm import tqdm

from clustex.errors import ClusTexError, NoListingError
from clustex.evaluation.examples import Example, load_examples
from clustex.evaluation.measures import f_measure
from clustex.evaluation.scoring import Counts, Evaluation, Truth
from clustex.extraction.api import extract
from clustex.page.features import feature_matrix
from clustex.page.source import parse
from clustex.page.tree import Page
from clustex.thesis.method import cluster_tokens

Options: TypeAlias = Mapping[str, Any]
# Options for extract(), or a function that gives them for a page; None leaves the page out.
Run: TypeAlias = Options | Callable[[Example], Options | None]

MEASURES = ["before_f1", "after_f1", "record_f1"]


def compare(
    runs: Mapping[str, Run], pages: Iterable[Example] | None = None, seeds: int = 1
) -> pd.DataFrame:
    """A row for each page, run and seed. The pages are the seven reconstructions by default.

    A run uses the thesis's method with the page's feature preset, unless its options say
    otherwise. `before_f1` and `after_f1` are micro averages over the fields' clusters, before and
    after refinement; TE, CE, TC and `record_f1` are for whole records. A run that finds no listing
    scores 0 after refinement. `seconds` is the CPU time of extraction from the parsed page.
    """
    examples = load_examples() if pages is None else list(pages)
    if not runs or not examples or seeds < 1:
        raise ClusTexError("a comparison needs at least one run, one page and one seed")
    if len({example.name for example in examples}) < len(examples):
        raise ClusTexError("two pages have one name; give each Example its own name=")
    rows = []
    with tqdm(total=len(examples) * len(runs), unit="run", delay=3, leave=False) as progress:
        for example in examples:
            page = parse(example.page, encoding=example.encoding)
            truth = Truth(page, example.labels)
            for name, run in runs.items():
                for options in _trials(run, example, seeds):
                    head = {"page": example.name, "run": name, "seed": options.get("seed", 0)}
                    rows.append(head | _score(page, truth, options))
                progress.update()
    return pd.DataFrame(rows)


def summarise(scores: pd.DataFrame) -> pd.DataFrame:
    """A row a run: each measure's mean over pages and seeds, and the mean seconds a page.

    A `_margin` is half the width of the mean's 95% interval over seeds, and NaN with one seed.
    """
    by_seed = scores.groupby(["run", "seed"], sort=False)[[*MEASURES, "seconds"]].mean()
    by_run = by_seed.groupby("run", sort=False)
    summary, seeds = by_run.mean(), by_run.size()
    margins = by_run.sem().mul(student.ppf(0.975, seeds - 1), axis="index")
    for place, measure in enumerate(MEASURES):
        summary.insert(2 * place + 1, f"{measure}_margin", margins[measure])
    return summary.assign(seeds=seeds)


def options_for(run: Run, example: Example) -> dict[str, Any] | None:
    """The run's full options for extract() on this page."""
    options = run(example) if callable(run) else run
    if options is None:
        return None
    if not isinstance(options, Mapping):
        raise ClusTexError(
            f'a run is a dict of options, like {{"clusterer": ...}}, not {options!r}'
        )
    if options.get("method", "thesis") != "thesis":
        return dict(options)
    return {"method": "thesis", "features": example.features, **options}


def _trials(run: Run, example: Example, seeds: int) -> Iterator[dict[str, Any]]:
    """The run's options with each seed, or just once if no seed can change its result."""
    if (options := options_for(run, example)) is None:
        return
    clusterer = options.get("clusterer")
    settings = clusterer.get_params() if hasattr(clusterer, "get_params") else {}  # type: ignore[union-attr]
    seeded = clusterer is None or any(
        name.endswith("random_state") and value is None for name, value in settings.items()
    )
    if options["method"] == "thesis" and seeded and "seed" not in options:
        yield from (options | {"seed": seed} for seed in range(seeds))
    else:
        yield options


def _score(page: Page, truth: Truth, options: dict[str, Any]) -> dict[str, Any]:
    clusters: Iterable[int] = [-1] * len(page.texts)
    after, counts = 0.0, [0, 0, len(truth.rows)]
    with warnings.catch_warnings():
        # Asking for more clusters than there are distinct tokens is part of a sweep.
        warnings.simplefilter("ignore", ConvergenceWarning)
        start = process_time()
        try:
            result = extract(page, **options)
        except NoListingError:
            result = None
        seconds = process_time() - start
        if result is not None:
            evaluation = Evaluation(result, truth)
            clusters, counts = result.listing.clusters, evaluation.record_counts
            after = _micro_f1(evaluation.cluster_counts)
        elif options["method"] == "thesis" and len(page.texts) > 3:
            matrix = feature_matrix(page, options["features"])
            _, clusters = cluster_tokens(matrix, options.get("clusterer"), options.get("seed", 0))
    extracted, correct, true = counts
    return {
        "clusters": len({cluster for cluster in clusters if cluster >= 0}),
        "before_f1": _micro_f1(truth.count_clusters(clusters)),
        "after_f1": after,
        "TE": extracted,
        "CE": correct,
        "TC": true,
        "record_f1": f_measure(extracted, correct, true),
        "seconds": seconds,
    }


def _micro_f1(counts: list[Counts]) -> float:
    return f_measure(*(sum(column) for column in zip(*(row[1:] for row in counts), strict=True)))
