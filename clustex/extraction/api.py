"""extract(): run a method on a page, or on many."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any

from clustex.errors import ClusTexError
from clustex.extraction.batch import Batch, Outcome, Reader, Report, attempt, read_page
from clustex.extraction.columns import Plan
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

_SAMPLE = 100  # pages that a one-per-page template is learnt from


def extract(
    pages: Sources | None = None,
    *,
    html: str | None = None,
    method: str = "structure",
    one_per_page: bool = False,
    url: str | None = None,
    encoding: str | None = None,
    max_pages: int = 1,
    client: "httpx.Client | None" = None,
    n_jobs: int | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Extraction:
    """Turn a page's listing into a table, or those of a list or folder of pages into one table.

    A page is a path, URL, bytes, open file or BeautifulSoup tag; markup goes in `html`.
    `one_per_page` is for pages that each describe one thing. `url` is the address against which
    links are resolved. `max_pages` follows "next" links from a URL, up to that many pages in all.
    `client` is an httpx.Client to make the requests, with its headers, cookies and proxies.
    `n_jobs` is joblib's. Other options go to method="thesis".
    """
    if method not in ("structure", "thesis"):
        raise ClusTexError(f"method must be 'structure' or 'thesis', not {method!r}")
    if method == "structure" and options:
        raise ClusTexError(f"{', '.join(options)}: not an option of the default method")
    if method == "thesis" and one_per_page:
        raise ClusTexError("the thesis's method needs several records on a page")
    visitor = Visitor(client)
    if pages is not None and html is None and (is_many(pages) or max_pages != 1):
        batch = Batch(pages, url, encoding, max_pages, visitor)
        if method == "thesis":
            return combine(batch.read(partial(_by_thesis, options), n_jobs, progress), {}, visitor)
        reader, names = _learn_details(batch) if one_per_page else _learn_listing(batch)
        plans = {name: Plan(field) for field, name in enumerate(names)}
        return combine(batch.read(reader, n_jobs, progress), plans, visitor)
    if one_per_page:
        raise ClusTexError("one record a page needs a list or folder of pages to compare")
    page = parse(linked(pages, visitor), html=html, url=url, encoding=encoding)
    others: Callable[[], Iterable[Listing]] = tuple

    def by_structure(page: Page) -> tuple[Listing, list[str]]:
        from clustex.structure.method import find_listings

        nonlocal others
        best, others = find_listings(page)
        return best, []

    reader = by_structure if method == "structure" else partial(_by_thesis, options)
    listing, notes = read_page(page, reader)
    report = Report()
    report.note(notes)
    return Extraction(page, listing, others, report=report, visitor=visitor)


def _by_thesis(options: dict[str, Any], page: Page) -> tuple[Listing, list[str]]:
    from inspect import signature

    from clustex.thesis.method import find_listing  # imports scikit-learn

    if unknown := options.keys() - signature(find_listing).parameters:
        raise ClusTexError(f"{', '.join(sorted(unknown))}: not an option of the thesis's method")
    return find_listing(page, **options), []


def _afresh(page: Page) -> tuple[Listing, list[str]]:
    from clustex.structure.method import find_listings

    return find_listings(page)[0], []


def _learn_listing(batch: Batch) -> tuple[Reader, list[str]]:
    """Learn from the first page that has a listing; those before it may still fit its template."""
    passed: list[Any] = []
    for item in batch.items:
        page = batch.parsed(item)
        outcome = attempt(page, _afresh)
        if outcome.listing and isinstance(page, Page):
            outcome.page = page
            batch.items = chain(passed, [outcome], batch.items)
            names = [column.name for column in outcome.listing.columns]
            return partial(_by_template, outcome.listing.rule, names), names
        passed.append(page if isinstance(page, Outcome) else item)
    batch.items = iter(passed)
    return _afresh, []


def _by_template(template: Any, names: list[str], page: Page) -> tuple[Listing, list[str]]:
    """The template's columns, and more for any field that is new on this page."""
    from clustex.structure.matching import apply_template

    try:
        listing, notes = apply_template(template, page)
    except ClusTexError:
        fresh = replace(_afresh(page)[0], rule=template)
        return fresh, ["it is laid out differently, so its columns were matched by name"]
    columns = [Column(name, c.values) for name, c in zip(names, listing.columns, strict=True)]
    if notes and (new := _new_columns(page, listing)):
        all_names = unique([*names, *(column.name for column in new)])
        columns += [Column(n, c.values) for n, c in zip(all_names[len(names) :], new, strict=True)]
        notes = notes if len(new) < len(notes) else []
    return replace(listing, columns=columns), notes


def _new_columns(page: Page, listing: Listing) -> list[Column]:
    """The columns of a fresh extraction of the same records whose text `listing` lacks."""
    try:
        fresh = _afresh(page)[0]
    except ClusTexError:
        return []
    owners = {
        place: record
        for column in listing.columns
        for record, _, start, end in column.values
        for place in range(start, end)
    }
    values = [value for column in fresh.columns for value in column.values if value[2] < value[3]]
    if fresh.size != listing.size or not any(owners.get(v[2]) == v[0] for v in values):
        return []
    return [
        column
        for column in fresh.columns
        if all(start < end and start not in owners for _, _, start, end in column.values)
    ]


def _learn_details(batch: Batch) -> tuple[Reader, list[str]]:
    from clustex.structure.details import learn_template

    items = list(batch.items)
    count = min(len(items), _SAMPLE)
    for place in (step * len(items) // count for step in range(count)):
        items[place] = batch.parsed(items[place])
    batch.items = iter(items)
    sample = [item for item in items if isinstance(item, Page)]
    try:
        template = learn_template(sample[:: max(len(sample) // _SAMPLE, 1)])
    except ClusTexError as error:
        for page in sample[:1]:
            refuse_shell(page)
        unread = [item.error for item in items if isinstance(item, Outcome) and item.error]
        raise ClusTexError("; ".join(map(str, [error, *unread[:1]]))) from None
    return template.apply, template.columns
