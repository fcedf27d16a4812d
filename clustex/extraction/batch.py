"""Reading many pages in order, on one core or several, so that a bad page costs only itself."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, TypeVar

from clustex.errors import ClusTexError, NoListingError
from clustex.extraction.walk import Walk
from clustex.extraction.warning import warn
from clustex.page.addresses import name_of
from clustex.page.collection import Sources, expand
from clustex.page.markup import damage, refuse_shell
from clustex.page.source import Source, download, parse
from clustex.page.tree import Page
from clustex.page.visitor import Declined, Download, Link, Visitor
from clustex.table.listing import Listing

SOURCE = "source_url"
_CHUNK = 125  # pages a task: enough to pay for sending the template
_WINDOW = 20  # tasks a worker that may be ahead of the reader; this bounds memory
_NOTES_SHOWN = 20

Reader = Callable[[Page], tuple[Listing, list[str]]]
Item = TypeVar("Item")


@dataclass
class Outcome:
    """What came of one page. With neither a listing nor an error it carries only notes."""

    name: str
    listing: Listing | None = None
    notes: list[str] = field(default_factory=list)
    error: ClusTexError | None = None
    page: Page | None = None  # kept for one page only, to explain the result
    url: str | None = None


def read_page(page: Page, reader: Reader) -> tuple[Listing, list[str]]:
    """A page's listing, and notes that name the page."""
    try:
        listing, notes = reader(page)
    except ClusTexError:
        refuse_shell(page)
        raise
    return listing, [f"{page.name}: {note}" for note in [*damage(page), *listing.notes, *notes]]


class Batch:
    """Pages still to be read. An item is a source, or an Outcome if its fate is already known."""

    def __init__(
        self,
        pages: Sources,
        url: str | None,
        encoding: str | None,
        max_pages: int = 1,
        visitor: Visitor | None = None,
    ) -> None:
        if not isinstance(max_pages, int) or max_pages < 1:
            raise ClusTexError(f"max_pages must be a whole number from 1, not {max_pages!r}")
        self.url, self.encoding, self.max_pages = url, encoding, max_pages
        sources = expand(pages, visitor)
        if max_pages > 1 and not all(isinstance(source, Link) for source in sources):
            raise ClusTexError("next links can be followed only from an http(s) address")
        self.size = len(sources) * max_pages  # at most
        self._walks: dict[str, Walk] = {}  # by the name of each page that a walk has reached
        self.items: Iterator[Source | Outcome] = self._items(sources)

    def _items(self, sources: list[Source]) -> Iterator[Source | Outcome]:
        for number, source in enumerate(sources, 1):
            if isinstance(source, Link):
                # Downloads stay in this process, whose visitor knows when each host was last asked.
                yield from self._walked(source) if self.max_pages > 1 else [downloaded(source)]
            elif isinstance(source, str | os.PathLike | Page | Download):
                yield source
            else:  # an open file cannot go to a worker, and bytes have no name
                name = name_of(source)
                item = self.parsed(source)
                if name.startswith("<"):
                    item.name = f"{name[:-1]} {number}>"
                yield item

    def _walked(self, start: Link) -> Iterator[Page | Outcome]:
        walk = Walk(start, self.url, self.encoding)
        try:
            for page in islice(walk.pages(), self.max_pages):
                self._walks[page.name] = walk
                yield page
        except ClusTexError as error:
            if isinstance(error, Declined) and walk.link is not start:
                yield Outcome(start.name, notes=[str(error)])
            else:
                yield Outcome(walk.link.name, error=error)
        if walk.found_no_link:
            yield Outcome(start.name, notes=[f"{start.name}: found no link to a next page"])

    def parsed(self, item: Source | Outcome) -> Page | Outcome:
        return _parsed(item, self.url, self.encoding)

    def read(self, reader: Reader, n_jobs: int | None, progress: bool | None) -> Iterator[Outcome]:
        """An outcome a page. The first good one keeps its page."""
        return with_progress(self._outcomes(reader, n_jobs), self.size, progress)

    def _outcomes(self, reader: Reader, n_jobs: int | None) -> Iterator[Outcome]:
        workers = _workers(n_jobs)
        explained = False
        for item in self.items:
            page = self.parsed(item)
            outcome = attempt(page, reader)
            if isinstance(page, Page) and outcome.listing:
                outcome.page = page
            walk = self._walks.get(outcome.name)
            if walk and outcome.page and outcome.listing:
                if walk.ends_at(outcome.page, outcome.listing):
                    continue
                if explained:
                    outcome.page = None
            explained = explained or outcome.listing is not None
            yield outcome
            # A walk needs each page's records to know whether to go on, so it is never shared out.
            if explained and self.max_pages == 1:
                break
        if workers == 1:
            for item in self.items:
                yield from _read_chunk([item], reader, self.url, self.encoding)
            return
        from joblib import Parallel, delayed

        size = max(1, min(_CHUNK, self.size // (4 * workers)))
        chunks = iter(lambda: list(islice(self.items, size)), [])
        task = delayed(_work)
        with Parallel(n_jobs, return_as="generator", batch_size=1) as parallel:
            while window := list(islice(chunks, _WINDOW * workers)):
                caller, shared = (os.getpid(), os.getcwd()), (reader, self.url, self.encoding)
                for done in parallel(task(*caller, chunk, *shared) for chunk in window):
                    yield from done


def with_progress(pages: Iterator[Item], size: int, progress: bool | None) -> Iterator[Item]:
    """The same items, behind a progress bar if one is wanted or a person is watching."""
    if progress is None:
        progress = sys.stderr.isatty() or "ipykernel" in sys.modules
    if not progress or size < 2:
        return pages
    from tqdm import tqdm

    return iter(tqdm(pages, total=size, unit="page", delay=1))


def downloaded(link: Link) -> Download | Outcome:
    try:
        return download(link)
    except ClusTexError as error:
        return Outcome(link.name, error=error)


def attempt(page: Page | Outcome, reader: Reader) -> Outcome:
    if isinstance(page, Outcome):
        return page
    try:
        return Outcome(page.name, *read_page(page, reader), url=page.url)
    except ClusTexError as error:
        return Outcome(page.name, error=error)


def _parsed(item: Source | Outcome, url: str | None, encoding: str | None) -> Page | Outcome:
    if isinstance(item, Outcome):
        return item
    try:
        return parse(item, url=url, encoding=encoding)
    except ClusTexError as error:
        return Outcome(name_of(item), error=error)


def _work(caller: int, folder: str, *task: Any) -> list[Outcome]:
    # A reused worker is still in the folder that it started in.
    if os.getpid() != caller and os.path.isdir(folder):
        os.chdir(folder)
    return _read_chunk(*task)


def _read_chunk(
    items: list[Any], reader: Reader, url: str | None, encoding: str | None
) -> list[Outcome]:
    outcomes = [attempt(_parsed(item, url, encoding), reader) for item in items]
    for outcome in outcomes:
        if outcome.listing:
            outcome.listing = Listing(outcome.listing.size, outcome.listing.columns, None, ())
        if outcome.error:  # its traceback would keep the page alive
            outcome.error = type(outcome.error)(str(outcome.error))
    return outcomes


def _workers(n_jobs: int | None) -> int:
    if n_jobs is not None and (not isinstance(n_jobs, int) or n_jobs == 0):
        raise ClusTexError(f"n_jobs must be a number of processes, or -1 for all, not {n_jobs!r}")
    # If joblib was never imported, nobody has chosen a backend.
    if n_jobs == 1 or (n_jobs is None and "joblib" not in sys.modules):
        return 1
    from joblib import effective_n_jobs

    return effective_n_jobs(n_jobs)


class Report:
    """The failures and notes of a run. Each is also issued as a warning."""

    def __init__(self) -> None:
        self.failures: dict[str, str] = {}
        self.notes: list[str] = []

    def note(self, notes: Iterable[str]) -> None:
        for note in notes:
            self.notes.append(note)
            if len(self.notes) <= _NOTES_SHOWN:
                warn(note)
            elif len(self.notes) == _NOTES_SHOWN + 1:
                warn("further notes are not shown")

    def fail(self, name: str, error: ClusTexError | None) -> None:
        text = str(error)
        self.failures[name] = text if name in text else f"{name}: {text}"
        warn(f"skipped: {self.failures[name]}")

    def sift(self, outcomes: Iterable[Outcome]) -> Iterator[tuple[Outcome, Listing]]:
        """The good outcomes. If there is none, that is an error."""
        errors: list[ClusTexError] = []
        any_good = False
        for outcome in outcomes:
            self.note(outcome.notes)
            if outcome.error:
                self.fail(outcome.name, outcome.error)
                errors = errors or [outcome.error]
            elif outcome.listing:
                any_good = True
                yield outcome, outcome.listing
        if not any_good:
            hint = ""
            if isinstance(errors[0], NoListingError) and "shell" not in str(errors[0]):
                hint = "; if each describes one thing, ask for one per page"
            raise type(errors[0])(f"no page gave any records (first: {errors[0]}){hint}")
