"""The result of grouping."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from math import nan

import pandas as pd

from clustex.entities.documents import Document
from clustex.table.export import write_frame
from clustex.table.names import unique

Steps = Callable[[], dict[str, pd.DataFrame]]


@dataclass(slots=True)
class Group:
    """What a method found: a name, and for each page the reason it is here and how surely."""

    name: str
    evidence: dict[int, str]
    confidence: dict[int, float] = field(default_factory=dict)


class Groups:
    """Pages grouped by product, as `group` returns them. Group 0 is the largest.

    Attributes
    ----------
    labels : list of int
        A group for each page, in input order.
    names : list of str
        A name for each group.
    table : DataFrame
        A row a page: its group, how sure and why, and its own columns.
    unnamed : list of int
        The pages that stay alone because no product name was found in them.
    failures : dict
        The files that could not be read, each with the reason.
    steps : dict of DataFrame
        The method's intermediate results.

    Examples
    --------
    >>> import clustex
    >>> groups = clustex.group(pd.DataFrame({"title": ["Nikon D40", "Sony W80", "Nikon D40 kit"]}))
    >>> groups.labels, groups.names
    ([0, 1, 0], ['Nikon D40', 'Sony W80'])
    """

    def __init__(
        self,
        documents: Sequence[Document],
        found: list[Group],
        steps: Steps,
        columns: pd.DataFrame | None = None,
    ) -> None:
        self._documents, self._steps, self._columns = documents, steps, columns
        placed = {page for group in found for page in group.evidence}
        self.unnamed = [page for page in range(len(documents)) if page not in placed]
        self.failures = {d.source: d.failure for d in documents if d.failure}

        def first_title(group: Group) -> tuple[str, str]:
            return min((documents[page].title, documents[page].site) for page in group.evidence)

        groups = sorted(found, key=lambda g: (-len(g.evidence), g.name, first_title(g)))
        for page in sorted(self.unnamed, key=lambda p: (documents[p].title, documents[p].source)):
            document = documents[page]
            reason = document.failure or "no usable name"
            groups.append(Group(document.title or "(no name)", {page: reason}))
        self.names = [group.name for group in groups]
        self.labels = [0] * len(documents)
        self._evidence = [""] * len(documents)
        self._confidence = [nan] * len(documents)
        for label, group in enumerate(groups):
            for page, reason in group.evidence.items():
                self.labels[page], self._evidence[page] = label, reason
                self._confidence[page] = group.confidence.get(page, nan)

    @cached_property
    def table(self) -> pd.DataFrame:
        """A row a page, in input order: its group, how sure and why, and its own columns."""
        columns = {
            "group": self.labels,
            "name": [self.names[label] for label in self.labels],
            "title": [document.title for document in self._documents],
            "site": [document.site for document in self._documents],
            "confidence": self._confidence,
            "evidence": self._evidence,
            "source_url": [document.source for document in self._documents],
        }
        table = pd.concat([pd.DataFrame(columns), self._columns], axis=1)
        return table.set_axis(unique(table.columns), axis=1)

    @cached_property
    def steps(self) -> dict[str, pd.DataFrame]:
        """The method's intermediate results, in the order it made them."""
        return self._steps()

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write `table` in the format that the file's ending names.

        Parameters
        ----------
        path : str or path
            Such as ``products.csv``, ``.xlsx``, ``.json`` or ``.parquet``. A file there is
            replaced.
        """
        write_frame(self.table, path)

    def __repr__(self) -> str:
        unnamed = f", {len(self.unnamed)} with no usable name" if self.unnamed else ""
        return f"{len(self.labels)} pages in {len(self.names)} groups{unnamed}"

    def _repr_html_(self) -> str:
        """The largest and smallest groups; the limit affects only the display."""
        sizes = self.table.groupby("group").agg(name=("name", "first"), pages=("name", "size"))
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><pre>{escape(repr(self))}</pre>'
            f"{sizes.to_html(max_rows=16, border=0)}</div>"
        )
