"""extract(): run a method on a page, or on many."""

from functools import partial
from typing import TYPE_CHECKING, Any

from clustex.errors import ClusTexError
from clustex.extraction.batch import Batch
from clustex.extraction.columns import Plan
from clustex.extraction.example_forms import read_examples
from clustex.extraction.readers import afresh, alternatives, by_thesis, learn_details, learn_listing
from clustex.extraction.result import Extraction, of_many, of_one
from clustex.extraction.wrapper import Wrapper
from clustex.page.collection import Sources, is_many
from clustex.page.source import linked, parse
from clustex.page.visitor import Visitor

if TYPE_CHECKING:
    import httpx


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

    Returns
    -------
    Extraction
        Its `records` are the table.

    Raises
    ------
    NoListingError
        If no page has a listing. Other bad input raises its base class, `ClusTexError`.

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
    reader = partial(by_thesis if method == "thesis" else afresh, options)
    visitor = Visitor(client)
    if pages is not None and html is None and (is_many(pages) or max_pages != 1):
        batch = Batch(pages, url, encoding, max_pages, visitor)
        if method == "thesis" or (clustered and example is None):  # clusters hold for one page only
            return of_many(batch.read(reader, n_jobs, progress), {}, visitor, Wrapper)
        learnt, names = learn_details(batch) if one_per_page else learn_listing(batch, options)
        plans = {name: Plan(field) for field, name in enumerate(names)}
        return of_many(batch.read(learnt, n_jobs, progress), plans, visitor, Wrapper)
    if one_per_page:
        raise ClusTexError("one record a page needs a list or folder of pages to compare")
    page = parse(linked(pages, visitor), html=html, url=url, encoding=encoding)
    others = tuple if method == "thesis" else partial(alternatives, page, options)
    return of_one(page, reader, {}, visitor, Wrapper, others)
