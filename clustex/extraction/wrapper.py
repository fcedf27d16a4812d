"""Wrappers: a learnt template with the user's columns, to save and apply to other pages."""

import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

from clustex.errors import ClusTexError
from clustex.extraction import wrapper_file
from clustex.extraction.batch import SOURCE, Batch, Report, read_page
from clustex.extraction.columns import Plan, export_cells
from clustex.extraction.result import Extraction, beside_source, combine
from clustex.extraction.warning import warn
from clustex.page.collection import Sources, is_many
from clustex.page.source import linked, parse
from clustex.page.tree import Page
from clustex.page.visitor import Visitor
from clustex.table.export import write_rows
from clustex.table.files import replacing
from clustex.table.listing import Column, Listing
from clustex.template.applying import apply_template
from clustex.template.sites import Sites
from clustex.template.template import Template

if TYPE_CHECKING:
    import httpx


class Wrapper:
    """Reads the same columns from every page of a site. Get one from `result.wrapper` or `load`."""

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
        """The records of a page, a list or a folder; the options are those of `extract`."""
        visitor = Visitor(client)
        if pages is not None and html is None and (is_many(pages) or max_pages != 1):
            batch = Batch(pages, url, encoding, max_pages, visitor)
            return combine(batch.read(self._read, n_jobs, progress), self._plans, visitor)
        page = parse(linked(pages, visitor), html=html, url=url, encoding=encoding)
        listing, notes = read_page(page, self._read)
        report = Report()
        report.note(notes)
        return Extraction(
            page, listing, plans=list(self._plans.values()), report=report, visitor=visitor
        )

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
        """Write the pages' records to a file as they are read, and return the failures."""
        report = Report()
        batch = Batch(pages, url, encoding, max_pages, Visitor(client))
        outcomes = batch.read(self._read, n_jobs, progress)

        def rows() -> Iterator[tuple[Any, ...]]:
            for outcome, listing in report.sift(outcomes):
                planned = zip(listing.columns, self._plans.values(), strict=True)
                cells = [export_cells(column, plan, listing.size) for column, plan in planned]
                yield from zip(*cells, repeat(outcome.name))

        coming = rows()
        first = next(coming)  # if no page fits, not even a header is written
        write_rows([*beside_source(self._plans), SOURCE], chain([first], coming), path, format)
        return report.failures

    def to_json(self) -> str:
        """The text of the wrapper's file."""
        return wrapper_file.dumps(self.template, self._plans)

    def save(self, path: str | os.PathLike[str]) -> None:
        with replacing(path) as draft:
            draft.write_text(self.to_json(), encoding="utf-8", errors="backslashreplace")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Wrapper":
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
