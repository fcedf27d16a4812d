"""compare(): score several ways of extracting on the same labelled pages."""

import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from time import process_time
from typing import Any, TypeAlias

import pandas as pd
from sklearn.exceptions import ConvergenceWarning
from tqdm import tqdm

from clustex.errors import ClusTexError, NoListingError
from clustex.evaluation.examples import Example, load_examples
from clustex.evaluation.measures import COUNTS, MEASURES, f_measure, measures
from clustex.evaluation.scoring import Counts, Evaluation, Truth, evaluate
from clustex.evaluation.significance import summarise as summarise
from clustex.extraction.api import extract
from clustex.extraction.result import Extraction
from clustex.page.features import feature_matrix
from clustex.page.source import parse
from clustex.page.tree import Page
from clustex.thesis.method import cluster_tokens

Options: TypeAlias = Mapping[str, Any]
Table: TypeAlias = Extraction | pd.DataFrame
Run: TypeAlias = Options | Callable[[Example], Options | Table | None]

_HEAD = ["page", "site", "run", "seed"]


def compare(
    runs: Mapping[str, Run],
    pages: Iterable[Example] | None = None,
    seeds: int = 1,
    by_field: bool = False,
) -> pd.DataFrame:
    """Score each run on each page.

    Parameters
    ----------
    runs : dict
        By name, options for `extract`, or a function of the page. Options use the thesis's method
        and the page's feature preset unless they say otherwise. A function gets the `Example`,
        which works as a path and has the markup as `html`. It returns a DataFrame, a result of
        `extract`, options, or None to leave the page out. `NoListingError` scores 0.
    pages : list of Example, optional
        The seven reconstructions by default.
    seeds : int
        How often to repeat the runs of the thesis's method that a seed can change.
    by_field : bool
        Give each field's cluster instead: a row for each `field` and `stage` ("before" and "after"
        refinement) too, with its TE, CE, TC, P, R and F1.

    Returns
    -------
    DataFrame
        A row for each page, run and seed. TE, CE, TC and `record_f1` are the strict measure of
        whole records. `tolerant_record`, `tolerant_cell`, `found`, `whole` and `tidy` are the
        tolerant one. `before_f1` and `after_f1` are micro averages over the fields' clusters,
        before and after refinement; a DataFrame has none. `seconds` is CPU time, without parsing
        for a run of options. `labels` says who made them.

    Examples
    --------
    >>> runs = {"thesis": {}, "mine": lambda page: pd.read_html(page)[0]}
    >>> compare(runs, load_examples()[:1])["run"].tolist()
    ['thesis', 'mine']
    """
    examples = load_examples() if pages is None else list(pages)
    if not isinstance(runs, Mapping):
        raise ClusTexError('runs must be a dict, like {"mine": my_function, "thesis": {}}')
    if not all(isinstance(example, Example) for example in examples):
        raise ClusTexError("pages must be a list of Example(page, labels)")
    if not runs or not examples or seeds < 1:
        raise ClusTexError("a comparison needs at least one run, one page and one seed")
    if len({example.name for example in examples}) < len(examples):
        raise ClusTexError("two pages have one name; give each Example its own name=")
    rows: list[dict[str, Any]] = []
    progress = tqdm(total=len(examples) * len(runs), unit="run", delay=3, leave=False, disable=None)
    with progress, warnings.catch_warnings():
        # Asking for more clusters than there are distinct tokens is part of a sweep.
        warnings.simplefilter("ignore", ConvergenceWarning)
        for example in examples:
            page = parse(example.page, encoding=example.encoding)
            truth = Truth(page, example.labels)
            about = {"page": example.name, "site": example.site, "labels": example.credit}
            for name, run in runs.items():
                try:
                    trials = _trials(run, example, page, truth, seeds)
                    rows += [about | {"run": name} | trial for trial in trials]
                except Exception as error:
                    error.add_note(f"in the run {name!r}, on the page {example.name!r}")
                    raise
                progress.update()
    if by_field:
        fields = [row | field for row in rows for field in row.get("fields", [])]
        return measures(pd.DataFrame(fields, columns=[*_HEAD, "stage", "field", *COUNTS, "labels"]))
    return pd.DataFrame(rows, columns=[*_HEAD, "clusters", *COUNTS, *MEASURES, "seconds", "labels"])


def _trials(
    run: Run, example: Example, page: Page, truth: Truth, seeds: int
) -> Iterator[dict[str, Any]]:
    start = process_time()
    try:
        given = run(example) if callable(run) else run
    except NoListingError:
        given = pd.DataFrame()
    if callable(run) and isinstance(given, Table):
        seconds = process_time() - start
        if isinstance(given, Extraction) and given.page.texts != page.texts:
            truth = Truth(given.page, example.labels)
        yield {"seed": 0, "seconds": seconds} | _scores(given, truth)
    elif isinstance(given, Mapping):
        for options in _seeded(_completed(given, example), seeds):
            yield {"seed": options.get("seed", 0)} | _extract_and_score(page, truth, options)
    elif given is not None:
        raise ClusTexError(
            'a run is a dict of options, like {"clusterer": ...}, or a function that returns a '
            f"DataFrame; this one gives a {type(given).__name__}"
        )


def _completed(options: Options, example: Example) -> dict[str, Any]:
    if options.get("method", "thesis") != "thesis":
        return dict(options)
    return {"method": "thesis", "features": example.features, **options}


def _seeded(options: dict[str, Any], seeds: int) -> list[dict[str, Any]]:
    """The options with each seed, or just once if no seed can change the result."""
    clusterer: Any = options.get("clusterer")
    settings = clusterer.get_params() if hasattr(clusterer, "get_params") else {}
    random = clusterer is None or any(
        name.endswith("random_state") and value is None for name, value in settings.items()
    )
    if options["method"] == "thesis" and random and "seed" not in options:
        return [options | {"seed": seed} for seed in range(seeds)]
    return [options]


def _extract_and_score(page: Page, truth: Truth, options: dict[str, Any]) -> dict[str, Any]:
    start = process_time()
    with suppress(NoListingError):
        result = extract(page, **options)
        return {"seconds": process_time() - start} | _scores(result, truth)
    scores = {"seconds": process_time() - start} | _scores(pd.DataFrame(), truth)
    clusters: list[int] = [-1] * len(page.texts)
    if options["method"] == "thesis" and len(page.texts) > 3:
        matrix = feature_matrix(page, options["features"])
        _, clusters = cluster_tokens(matrix, options.get("clusterer"), options.get("seed", 0))
    return scores | _cluster_scores(clusters, truth.count({}), truth)


def _scores(result: Table, truth: Truth) -> dict[str, Any]:
    evaluation = evaluate(result, truth)
    counts = evaluation.record_counts
    names = {"record": "tolerant_record", "cell": "tolerant_cell"}
    scores: dict[str, Any] = dict(zip(COUNTS, counts, strict=True))
    scores["record_f1"] = f_measure(*counts)
    scores |= {names.get(str(key), str(key)): value for key, value in evaluation.tolerant.items()}
    if isinstance(evaluation, Evaluation):
        clusters = evaluation.result.listing.clusters
        scores |= _cluster_scores(clusters, evaluation.cluster_counts, truth)
    return scores


def _cluster_scores(clusters: Iterable[int], after: list[Counts], truth: Truth) -> dict[str, Any]:
    stages = {"before": truth.count_clusters(clusters), "after": after}
    fields = [
        {"stage": stage, "field": field, **dict(zip(COUNTS, counts[1:], strict=True))}
        for stage, rows in stages.items()
        for field, counts in zip(truth.fields, rows, strict=True)
    ]
    scores = {f"{stage}_f1": _micro_f1(rows) for stage, rows in stages.items()}
    return {"clusters": len({c for c in clusters if c >= 0}), "fields": fields, **scores}


def _micro_f1(counts: list[Counts]) -> float:
    return f_measure(*(sum(column) for column in zip(*(row[1:] for row in counts), strict=True)))
