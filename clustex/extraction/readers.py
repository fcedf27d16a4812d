"""The ways to read a page: by either method afresh, or by what was learnt from other pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any

from clustex.errors import ClusTexError
from clustex.extraction.batch import Batch, Outcome, Reader, attempt
from clustex.page.markup import refuse_shell
from clustex.page.tree import Page
from clustex.table.listing import Column, Listing
from clustex.table.names import unique

_SAME_SITE = 0.6  # of a template's landmarks are on the page
_SAMPLE = 100  # pages that a one-per-page template is learnt from


def alternatives(page: Page, options: dict[str, Any]) -> Iterator[Listing]:
    return islice(_listings(page, **options), 1, None)


def by_thesis(options: dict[str, Any], page: Page) -> tuple[Listing, list[str]]:
    from inspect import signature

    from clustex.thesis.method import find_listing  # imports scikit-learn

    if unknown := options.keys() - signature(find_listing).parameters:
        raise ClusTexError(f"{', '.join(sorted(unknown))}: not an option of the thesis's method")
    return find_listing(page, **options), []


def _listings(
    page: Page,
    features: Any = None,
    clusterer: Any = None,
    seed: int = 0,
    within: str = "",
    example: Sequence[dict[str, str]] = (),
) -> Iterator[Listing]:
    from clustex.structure.method import find_listings

    clustered = features is not None or clusterer is not None
    clustering = partial(token_clusters, features, clusterer, seed) if clustered else None
    return find_listings(page, clustering, within, example)


def token_clusters(features: Any, clusterer: Any, seed: int, page: Page) -> list[int]:
    """With features and no clusterer, each distinct row of features is a cluster."""
    from clustex.page.features import feature_matrix

    matrix = feature_matrix(page, "generic" if features is None else features)
    if clusterer is None:
        rows = matrix.groupby(list(matrix), sort=False, dropna=False, observed=True)
        return rows.ngroup().tolist()
    from clustex.thesis.method import cluster_tokens  # imports scikit-learn

    return cluster_tokens(matrix, clusterer, seed)[1]


def afresh(options: dict[str, Any], page: Page) -> tuple[Listing, list[str]]:
    return next(_listings(page, **options)), []


def learn_listing(batch: Batch, options: dict[str, Any]) -> tuple[Reader, list[str]]:
    """Learn from the first page that has a listing; those before it may still fit its template."""
    passed: list[Any] = []
    fresh = partial(afresh, options)
    for item in batch.items:
        page = batch.parsed(item)
        outcome = attempt(page, fresh)
        if outcome.listing and isinstance(page, Page):
            outcome.page = page
            batch.items = chain(passed, [outcome], batch.items)
            template = outcome.listing.rule
            reader = (
                partial(_as_taught, template)
                if "example" in options
                else partial(_by_template, template, fresh)
            )
            return reader, template.columns
        passed.append(page if isinstance(page, Outcome) else item)
    batch.items = iter(passed)
    return fresh, []


def _as_taught(template: Any, page: Page) -> tuple[Listing, list[str]]:
    from clustex.template.applying import apply_template

    reading = apply_template(template, page)
    return reading.listing(), reading.notes({name: name for name in template.columns})


def _by_template(template: Any, read_afresh: Reader, page: Page) -> tuple[Listing, list[str]]:
    """The page by the first one's template, unless it has a listing that this would not do for."""
    try:
        listing, notes = _with_new_fields(template, page)
    except ClusTexError:
        listing, notes = None, []
    if listing and template.landmarks.likeness(page) >= _SAME_SITE:
        return listing, notes
    try:
        fresh = replace(read_afresh(page)[0], rule=template)
    except ClusTexError:
        if listing is None:
            raise
    else:
        if listing is None or fresh.size > listing.size:
            return fresh, ["it is laid out differently, so its columns were matched by name"]
    return listing, notes


def _with_new_fields(template: Any, page: Page) -> tuple[Listing, list[str]]:
    """The template's columns, and more for any field that is new on this page."""
    from clustex.structure.learn import new_columns
    from clustex.template.applying import apply_template

    reading = apply_template(template, page)
    listing, new = reading.listing(), new_columns(reading)
    names = unique([*template.columns, *(column.name for column in new)])[len(template.columns) :]
    columns = [Column(name, column.values) for name, column in zip(names, new, strict=True)]
    return replace(listing, columns=listing.columns + columns, rule=template), reading.losses()


def learn_details(batch: Batch) -> tuple[Reader, list[str]]:
    from clustex.structure.pages import learn_sites

    items = list(batch.items)
    count = min(len(items), _SAMPLE)
    for place in (step * len(items) // count for step in range(count)):
        items[place] = batch.parsed(items[place])
    batch.items = iter(items)
    sample = [item for item in items if isinstance(item, Page)]
    try:
        template = learn_sites(sample[:: max(len(sample) // _SAMPLE, 1)])
    except ClusTexError as error:
        for page in sample[:1]:
            refuse_shell(page)
        unread = [item.error for item in items if isinstance(item, Outcome) and item.error]
        raise ClusTexError("; ".join(map(str, [error, *unread[:1]]))) from None
    return partial(_with_new_fields, template), template.columns
