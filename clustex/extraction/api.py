"""extract(): run a method on a page."""

from typing import Any

from clustex.errors import ClusTexError
from clustex.extraction.result import Extraction
from clustex.page.source import Source, parse


def extract(
    page: Source | None = None,
    *,
    html: str | None = None,
    method: str = "structure",
    url: str | None = None,
    encoding: str | None = None,
    **options: Any,
) -> Extraction:
    """Turn a page's listing into a table."""
    parsed = parse(page, html=html, url=url, encoding=encoding)
    if method == "thesis":
        from clustex.thesis.method import find_listing  # imports scikit-learn

        return Extraction(parsed, find_listing(parsed, **options))
    if method == "structure":
        from clustex.structure.method import find_listings

        best, others = find_listings(parsed)
        return Extraction(parsed, best, others)
    raise ClusTexError(f"method must be 'structure' or 'thesis', not {method!r}")
