"""Reading the pages that a listing's links lead to."""

import os
from collections.abc import Iterable, Mapping
from typing import Any
from urllib.parse import unquote, urlsplit

import pandas as pd

from clustex.errors import ClusTexError
from clustex.extraction.batch import SOURCE, Batch, Outcome, Report, downloaded, with_progress
from clustex.extraction.readers import learn_details
from clustex.page.addresses import is_url, name_of
from clustex.page.collection import PAGE_ENDINGS
from clustex.page.source import Source
from clustex.page.visitor import Link, Visitor
from clustex.table.listing import JOINER

# A column's values on each detail page, by the page's name.
Fields = dict[str, dict[str | None, list[str]]]


class DetailPages:
    """The pages behind a listing, whose own pages are given as {name: address, if known}."""

    def __init__(self, listed_on: Mapping[str, str | None], visitor: Visitor) -> None:
        self.report = Report()
        self._visitor = visitor
        self._addresses = {url for url in listed_on.values() if url}
        self._hosts = set(map(_host, self._addresses))
        self._folders = {name: os.path.dirname(name) for name in listed_on if os.path.isfile(name)}
        self._only_folder = None
        if len(set(self._folders.values())) == 1:
            self._only_folder = next(iter(self._folders.values()))
        self._files: set[str] = set()

    def names(self, rows: pd.DataFrame, column: str) -> list[str | None]:
        """For each row, the name of the page that it links to."""
        links, sources = (rows.get(name, [None] * len(rows)) for name in (column, SOURCE))
        return list(map(self._name, links, sources))

    def _name(self, link: Any, listed_on: Any) -> str | None:
        """An address, or the file of a saved page."""
        if not isinstance(link, str) or not link.strip():
            return None
        if JOINER in link:
            return link
        link = link.strip().partition("#")[0] or link
        if is_url(link):
            return name_of(link)
        folder = self._folders.get(listed_on, self._only_folder)
        path = unquote(link.partition("?")[0])
        # A page may lead to other saved pages, but not to just any file.
        if folder is None or os.path.isabs(path) or not path.lower().endswith(PAGE_ENDINGS):
            return link
        self._files.add(file := os.path.normpath(os.path.join(folder, path)))
        return file

    def read(
        self, names: Iterable[str], encoding: str | None, n_jobs: int | None, progress: bool | None
    ) -> Fields:
        """The pages' fields. A page that gives none is noted in `report`."""
        names = list(dict.fromkeys(names))
        if not any(is_url(name) or name in self._files for name in names):
            raise ClusTexError(
                "the column holds no addresses to follow; if its links are relative, "
                "give the saved page's own address as url="
            )
        if not self._visitor.has_started:
            for address in self._addresses:
                self._visitor.start_at(address, obey_robots=True)
        pages: list[Any] = []
        for name, page in zip(
            names, with_progress(map(self._source, names), len(names), progress), strict=True
        ):
            if isinstance(page, Outcome):
                self.report.fail(name, page.error)
            else:
                pages.append(page)
        return self._fields(pages, encoding, n_jobs, progress) if pages else {}

    def _source(self, name: str) -> Source | Outcome:
        if name in self._files:
            return name
        if JOINER in name:
            reason = "the row has several links"
        elif not is_url(name):
            reason = "it is not an http(s) address"
        elif not self._hosts:
            reason = "the listing's host is unknown; give its address as url="
        elif _host(name) not in self._hosts:
            reason = "it leads to another host"
        else:
            return downloaded(Link(name, self._visitor, origin=name))
        return Outcome(name, error=ClusTexError(f"cannot fetch {name}: {reason}"))

    def _fields(
        self, pages: list[Source], encoding: str | None, n_jobs: int | None, progress: bool | None
    ) -> Fields:
        try:
            reader, names = learn_details(batch := Batch(pages, None, encoding))
            fields: Fields = {name: {} for name in names}
            for outcome, listing in self.report.sift(batch.read(reader, n_jobs, progress)):
                for column in listing.columns:
                    texts = [text for _, text, _, _ in column.values]
                    fields.setdefault(column.name, {})[outcome.name] = texts
        except ClusTexError as error:
            for page in pages:
                self.report.fail(name_of(page), error)
            return {}
        return fields


def _host(address: str) -> tuple[str | None, int | None] | None:
    try:
        parts = urlsplit(address)
        return parts.hostname, None if parts.port in (80, 443) else parts.port
    except ValueError:
        return None
