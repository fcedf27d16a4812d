"""extract(): run a method on a page, or on many."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import TYPE_CHECKING, Any

from clustex.errors import ClusTexError
from clustex.extraction.batch import Batch, Outcome, Reader, Report, attempt, read_page
from clustex.extraction.columns import Plan
from clustex.extraction.example_forms import Example, read_examples
from clustex.extraction.result import Extraction, combine
from clustex.page.collection import Sources, is_many
from clustex.page.markup import refuse_shell
from clustex.page.source import linked, parse
from clustex.page.tree import Page
from clustex.page.visitor import Visitor
from clustex.table.listing import Column, Listing
from clustex.table.names import unique

if TYPE_CHECKING:
    import httpx

_SAME_SITE = 0.6  # of a template's landmarks are on the page
_SAMPLE = 100  # pages that a one-per-page template is learnt from


def extract(
    pages: Sources | None = None,
    *,
    html: str | None = None,
    method: str = "structure",
    one_per_page: bool = False,
    example: Any = None,
    within: str | None = None,
    url: str | None = None,
    encoding: str | None = None,
    max_pages: int = 1,
    client: "httpx.Client | None" = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Extraction:
    """Turn a page's listing into a table, or those of a list or folder of pages into one table.

    Parameters
    ----------
    pages : path, URL, bytes, open file or BeautifulSoup tag; or a list or folder of them
    html : str, optional
        Markup, in place of `pages`.
    method : {"structure", "thesis"}
    one_per_page : bool
        For pages that each describe one thing.
    example : dict, list of dicts, DataFrame, Labels or label file, optional
        Records of the (first) page. The table then has their columns only.
    within : str, optional
        A CSS selector for the part of the page to read.
    url : str, optional
        The address against which links are resolved.
    encoding : str, optional
        For a page that declares a wrong one.
    max_pages : int
        Follow "next" links from a URL, up to this many pages in all.
    client : httpx.Client, optional
        Makes the requests, with its headers, cookies and proxies.
    n_jobs, progress : optional
        As in joblib, and whether to show a progress bar.
    **options
        `features`, `clusterer` and its `seed` go to either method; others go to the thesis's.

    Examples
    --------
    >>> html = "<ul><li>Oak table, 4 legs, $90<li>Elm stool, 3 legs, $25<li>Ash bed, 6 legs, $70"
    >>> extract(html=html, example={"item": "Oak table", "legs": "4"}).records
            item legs
    0  Oak table    4
    1  Elm stool    3
    2    Ash bed    6
    """
    if method not in ("structure", "thesis"):
        raise ClusTexError(f"method must be 'structure' or 'thesis', not {method!r}")
    if method == "structure" and (unknown := options.keys() - {"features", "clusterer", "seed"}):
        raise ClusTexError(f"{', '.join(sorted(unknown))}: not an option of the default method")
    clustered = bool(options)
    if example is not None:
        options["example"] = read_examples(example)
    if within is not None:
        options["within"] = within
    if method == "structure" and one_per_page and options:
        raise ClusTexError(f"{', '.join(options)}: not an option for one record a page")
    if method == "thesis" and one_per_page:
        raise ClusTexError("the thesis's method needs several records on a page")
    reader: Reader = partial(_by_thesis if method == "thesis" else _afresh, options)
    visitor = Visitor(client)
    if pages is not None and html is None and (is_many(pages) or max_pages != 1):
        batch = Batch(pages, url, encoding, max_pages, visitor)
        if method == "thesis" or (clustered and example is None):  # clusters hold for one page only
            return combine(batch.read(reader, n_jobs, progress), {}, visitor)
        reader, names = _learn_details(batch) if one_per_page else _learn_listing(batch, options)
        plans = {name: Plan(field) for field, name in enumerate(names)}
        return combine(batch.read(reader, n_jobs, progress), plans, visitor)
    if one_per_page:
        raise ClusTexError("one record a page needs a list or folder of pages to compare")
    page = parse(linked(pages, visitor), html=html, url=url, encoding=encoding)
    listing, notes = read_page(page, reader)
    report = Report()
    report.note(notes)
    others = tuple if method == "thesis" else partial(_alternatives, page, options)
    return Extraction(page, listing, others, report=report, visitor=visitor)


def _alternatives(page: Page, options: dict[str, Any]) -> Iterator[Listing]:
    return islice(_listings(page, **options), 1, None)


def _by_thesis(options: dict[str, Any], page: Page) -> tuple[Listing, list[str]]:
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
    example: Sequence[Example] = (),
) -> Iterator[Listing]:
    from clustex.structure.method import find_listings

    clustered = features is not None or clusterer is not None
    clustering = partial(token_clusters, features, clusterer, seed) if clustered else None
    return find_listings(page, clustering, within, example)


def token_clusters(features: Any, clusterer: Any, seed: int, page: Page) -> list[int]:
    """With features and no clusterer, each distinct row of features is a cluster."""
    from clustex.page.features import feature_matrix
    from clustex.thesis.method import cluster_tokens  # imports scikit-learn

    matrix = feature_matrix(page, "generic" if features is None else features)
    if clusterer is None:
        rows = matrix.groupby(list(matrix), sort=False, dropna=False, observed=True)
        return rows.ngroup().tolist()
    return list(cluster_tokens(matrix, clusterer, seed)[1])


def _afresh(options: dict[str, Any], page: Page) -> tuple[Listing, list[str]]:
    return next(_listings(page, **options)), []


def _learn_listing(batch: Batch, options: dict[str, Any]) -> tuple[Reader, list[str]]:
    """Learn from the first page that has a listing; those before it may still fit its template."""
    passed: list[Any] = []
    afresh = partial(_afresh, options)
    for item in batch.items:
        page = batch.parsed(item)
        outcome = attempt(page, afresh)
        if outcome.listing and isinstance(page, Page):
            outcome.page = page
            batch.items = chain(passed, [outcome], batch.items)
            template = outcome.listing.rule
            reader = (
                partial(_as_taught, template)
                if "example" in options
                else partial(_by_template, template, afresh)
            )
            return reader, template.columns
        passed.append(page if isinstance(page, Outcome) else item)
    batch.items = iter(passed)
    return afresh, []


def _as_taught(template: Any, page: Page) -> tuple[Listing, list[str]]:
    from clustex.template.applying import apply_template

    reading = apply_template(template, page)
    return reading.listing(), reading.notes({name: name for name in template.columns})


def _by_template(template: Any, afresh: Reader, page: Page) -> tuple[Listing, list[str]]:
    """The page by the first one's template, unless it has a listing that this would not do for."""
    try:
        listing, notes = _with_new_fields(template, page)
    except ClusTexError:
        listing, notes = None, []
    if listing and template.landmarks.likeness(page) >= _SAME_SITE:
        return listing, notes
    try:
        fresh = replace(afresh(page)[0], rule=template)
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


def _learn_details(batch: Batch) -> tuple[Reader, list[str]]:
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
