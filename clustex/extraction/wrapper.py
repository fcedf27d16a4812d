"""Wrappers: a learnt template with the user's columns, to save and apply to other pages."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import TYPE_CHECKING, Any

from clustex.errors import ClusTexError
from clustex.extraction import wrapper_file
from clustex.extraction.batch import SOURCE, Batch, Report
from clustex.extraction.columns import Plan, list_cells, repeats
from clustex.extraction.result import Extraction, beside_source, of_many, of_one
from clustex.extraction.warning import warn
from clustex.page.collection import Sources, is_many
from clustex.page.source import linked, parse
from clustex.page.tree import Page
from clustex.page.visitor import Visitor
from clustex.table.export import write_parts
from clustex.table.files import replacing
from clustex.table.listing import Column, Listing
from clustex.template.applying import apply_template
from clustex.template.sites import Sites
from clustex.template.template import Template

if TYPE_CHECKING:
    import httpx


class Wrapper:
    """Reads the same columns from every page of a site. Get one from `result.wrapper` or `load`.

    Attributes
    ----------
    columns : list of str
    template : Template
        What was learnt. It prints readably.

    Examples
    --------
    >>> from clustex import extract
    >>> html = "<ul><li><b>Oak</b> <i>$90</i><li><b>Elm</b> <i>$25</i><li><b>Ash</b> <i>$70</i>"
    >>> wrapper = extract(html=html, example={"wood": "Oak", "price": "$90"}).wrapper
    >>> wrapper.apply(html="<ul><li><b>Fir</b> <i>$15</i>").records
      wood price
    0  Fir   $15
    """

    def __init__(self, template: Any, plans: dict[str, Plan]) -> None:
        if not isinstance(template, Template | Sites):
            raise ClusTexError(
                "the thesis's method gives no wrapper, as its clusters hold for one page only; "
                "use the default method"
            )
        if not plans:
            raise ClusTexError("a wrapper needs at least one of the page's columns")
        if isinstance(template, Template) and any("cluster" in s.profile for s in template.slots):
            warn("a wrapper cannot hold features or a clusterer, so it aligns values without them")
        self.template = template
        self._plans = plans

    @property
    def columns(self) -> list[str]:
        return list(self._plans)

    def apply(
        self,
        pages: Sources | None = None,
        *,
        html: str | None = None,
        url: str | None = None,
        encoding: str | None = None,
        max_pages: int = 1,
        client: "httpx.Client | None" = None,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> Extraction:
        """Read a page, or a list or folder of pages, into the wrapper's columns.

        Parameters
        ----------
        pages, html, url, encoding, max_pages, client, n_jobs, progress
            As for `extract`.

        Returns
        -------
        Extraction
            Its `notes` tell of new and missing fields. Of many pages, one that does not fit goes
            to `failures`; on its own it raises `ClusTexError`.
        """
        visitor = Visitor(client)
        if pages is not None and html is None and (is_many(pages) or max_pages != 1):
            outcomes = Batch(pages, url, encoding, max_pages, visitor).read(
                self._read, n_jobs, progress
            )
            return of_many(outcomes, self._plans, visitor, Wrapper)
        page = parse(linked(pages, visitor), html=html, url=url, encoding=encoding)
        return of_one(page, self._read, self._plans, visitor, Wrapper)

    def stream(
        self,
        pages: Sources,
        path: str | os.PathLike[str] | None,
        *,
        format: str | None = None,
        url: str | None = None,
        encoding: str | None = None,
        max_pages: int = 1,
        client: "httpx.Client | None" = None,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> dict[str, str]:
        """Write the pages' records to a file as they are read, so that memory stays flat.

        Parameters
        ----------
        pages, url, encoding, max_pages, client, n_jobs, progress
            As for `extract`.
        path, format
            As for `Extraction.export`.

        Returns
        -------
        dict
            The reason for each page that gave no records.
        """
        report = Report()
        batch = Batch(pages, url, encoding, max_pages, Visitor(client))
        outcomes = batch.read(self._read, n_jobs, progress)

        def parts() -> Iterator[list[list[Any]]]:
            for outcome, listing in report.sift(outcomes):
                planned = zip(listing.columns, self._plans.values(), strict=True)
                cells = [
                    list_cells(column, listing.size)
                    if repeats(column, plan)
                    else column.cells(listing.size)
                    for column, plan in planned
                ]
                yield [*cells, [outcome.name] * listing.size]

        coming = parts()
        first = next(coming)  # if no page fits, not even a header is written
        write_parts([*beside_source(self._plans), SOURCE], chain([first], coming), path, format)
        return report.failures

    def to_json(self) -> str:
        """The text of the wrapper's file."""
        return wrapper_file.dumps(self.template, self._plans)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the wrapper as JSON, which holds no code and which later releases read.

        Parameters
        ----------
        path : path
        """
        with replacing(path) as draft:
            draft.write_text(self.to_json(), encoding="utf-8", errors="backslashreplace")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Wrapper":
        """Open a saved wrapper.

        Parameters
        ----------
        path : path
            A file from `save`, of this release or an earlier one.

        Returns
        -------
        Wrapper
        """
        return cls(*wrapper_file.load(path))

    def _read(self, page: Page) -> tuple[Listing, list[str]]:
        fields = {
            name: self.template.columns[plan.field or 0] for name, plan in self._plans.items()
        }
        names = {field: name for name, field in fields.items()}
        reading = apply_template(self.template, page, names)
        listing = reading.listing()
        found = {column.name: column.values for column in listing.columns}
        columns = [Column(name, found.get(field, [])) for name, field in fields.items()]
        if not any(column.values for column in columns):
            raise ClusTexError(f"{page.name} does not fit: it lacks {', '.join(self._plans)}")
        return replace(listing, columns=columns, rule=self.template), reading.notes(names)

    def __repr__(self) -> str:
        return f"<Wrapper: {', '.join(self._plans)}>"
