"""The result of an extraction."""

from collections.abc import Callable, Iterable
from functools import cached_property
from html import escape
from typing import Any

import pandas as pd

from clustex.page.tree import Page
from clustex.table.frames import records_frame, tokens_frame
from clustex.table.listing import Listing


class Extraction:
    """A page's listing as a table, with the tokens and the rule behind it."""

    def __init__(
        self, page: Page, listing: Listing, others: Callable[[], Iterable[Listing]] = tuple
    ) -> None:
        self.page = page
        self.listing = listing
        self._others = others

    @cached_property
    def records(self) -> pd.DataFrame:
        """A row a record, in the page's own text. A missing value is NA."""
        return records_frame(self.listing)

    @cached_property
    def tokens(self) -> pd.DataFrame:
        """A row a token: text, cluster before and after refinement, record and field."""
        return tokens_frame(self.page, self.listing)

    @property
    def rule(self) -> Any:
        """What repeats."""
        return self.listing.rule

    @cached_property
    def alternatives(self) -> list["Extraction"]:
        """The page's other listings, best first."""
        return [Extraction(self.page, listing) for listing in self._others()]

    def __repr__(self) -> str:
        return f"{self.listing.size} records from {self.page.name}\n{self.rule}"

    def _repr_html_(self) -> str:
        """The first and last rows; the limit affects only the display."""
        table = self.records.to_html(max_rows=10, na_rep="", border=0)
        # The classes keep MathJax from reading the text between two prices as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><pre>{escape(repr(self))}</pre>'
            f"{table}</div>"
        )
