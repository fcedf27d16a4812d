"""The result of an extraction. pandas is imported only once a DataFrame is asked for."""

import os
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cached_property
from html import escape
from typing import TYPE_CHECKING, Any

from clustex.errors import ClusTexError
from clustex.extraction.batch import SOURCE, Outcome, Reader, Report, read_page
from clustex.extraction.columns import Plan, list_cells, origins, repeats, typed_column
from clustex.extraction.warning import warn
from clustex.page.collector import collector_paused
from clustex.page.tree import Page
from clustex.page.visitor import Visitor
from clustex.table.export import WITH_LISTS, format_of, write_frame, write_parts
from clustex.table.listing import JOINER, Column, Listing
from clustex.table.names import unique
from clustex.table.types import DECIMALS, infer_type

if TYPE_CHECKING:
    import httpx
    import pandas as pd

# Makes a wrapper of a rule and its columns' plans. Wrappers make results, and so stand above them.
Wrap = Callable[[Any, dict[str, Plan]], Any]


class Extraction:
    """Records as a table, with the tokens and the rule behind them.

    `extract` and `Wrapper.apply` return one. Make your own to give another method's listing the
    same tables, scores, plots and export.

    Parameters
    ----------
    page : Page
    listing : Listing
        The page's records.

    Attributes
    ----------
    records : DataFrame
        The table. Edits to it reach `typed`, `export` and `wrapper`.
    page, tokens : Page, DataFrame
        With many pages, those of the first that was read.
    failures : dict
        The reason for each page that gave no records.
    notes : list of str
        Remarks, such as on fields that a wrapper does not know.
    """

    def __init__(
        self,
        page: Page,
        listing: Listing,
        *,
        others: Callable[[], Iterable[Listing]] = tuple,
        plans: list[Plan] | None = None,
        report: Report | None = None,
        visitor: Visitor | None = None,
        wrap: Wrap | None = None,
    ) -> None:
        self.page = listing.page or page
        self.listing = listing
        self._others, self._wrap = others, wrap
        self._plans = plans or [Plan(field) for field in range(len(listing.columns))]
        self._origin = page.name
        self._addresses = {page.name: page.url}  # of every page that gave records
        self._visitor = visitor or Visitor()  # has the cookies and login for `follow`
        report = report or Report()
        self.failures, self.notes = report.failures, report.notes

    @cached_property
    def records(self) -> "pd.DataFrame":
        """A row a record, in the page's own text. A missing value is NA."""
        return self._unedited.copy()

    @cached_property
    def _unedited(self) -> "pd.DataFrame":
        from clustex.table.frames import records_frame

        return records_frame(self.listing)

    @cached_property
    def tokens(self) -> "pd.DataFrame":
        """A row a token: text, cluster before and after refinement, record and field."""
        from clustex.table.frames import tokens_frame

        return tokens_frame(self.page, self.listing)

    @property
    def rule(self) -> Any:
        """What repeats."""
        return self.listing.rule

    @cached_property
    def alternatives(self) -> list["Extraction"]:
        """The page's other listings, best first."""
        return [
            Extraction(self.page, listing, visitor=self._visitor, wrap=self._wrap)
            for listing in self._others()
        ]

    @collector_paused()
    def typed(self, *, decimal: str | None = None, dayfirst: bool | None = None) -> "pd.DataFrame":
        """The records with numbers, prices and dates converted, where a column has one reading.

        Parameters
        ----------
        decimal : {".", ","}, optional
            Settles a column such as 1,234, which has two readings.
        dayfirst : bool, optional
            Settles a column such as 01/02/2024.

        Returns
        -------
        pandas.DataFrame
            Its `attrs["units"]` gives each converted column's unit, such as {"area": "m2"}.
        """
        if decimal not in (None, *DECIMALS):
            raise ClusTexError(f"decimal must be '.' or ',', not {decimal!r}")
        order = "" if dayfirst is None else "dmy" if dayfirst else "mdy"
        frame = self.records.copy()
        units = {}
        for index, (place, intact) in enumerate(self._origins()):
            stored = self._plans[place].type if intact and place is not None else None
            column, unit = typed_column(frame.iloc[:, index], stored, decimal or "", order)
            frame.isetitem(index, column.array)
            if unit:
                units[column.name] = unit
        frame.attrs["units"] = units
        return frame

    def rename(self, names: Mapping[str, str]) -> "Extraction":
        """Rename columns.

        Parameters
        ----------
        names : dict
            {old: new}

        Returns
        -------
        Extraction
            A copy, whose wrapper keeps the names.
        """
        self._require(names)
        frame = self.records.rename(columns=dict(names))
        for name in names.values():
            if not isinstance(name, str) or not name.strip():
                raise ClusTexError(f"a column cannot be named {name!r}")
            if list(frame.columns).count(name) > 1:
                raise ClusTexError(f"two columns would be named {name!r}")
        return self._edited(frame, self._origins())

    def drop(self, *names: str) -> "Extraction":
        """Leave out columns.

        Parameters
        ----------
        *names : str

        Returns
        -------
        Extraction
            A copy, whose wrapper leaves them out too.
        """
        self._require(names)
        shown = zip(self.records.columns, self._origins(), strict=True)
        if not (kept := [origin for name, origin in shown if name not in names]):
            raise ClusTexError("that would leave no column")
        return self._edited(self.records.drop(columns=list(names)), kept)

    def follow(
        self,
        column: str,
        *,
        encoding: str | None = None,
        client: "httpx.Client | None" = None,
        n_jobs: int | None = None,
        progress: bool | None = None,
    ) -> "Extraction":
        """Read the pages that a link column leads to, and add their fields to the rows.

        Each page is fetched once, from the listing's host only, as robots.txt allows and after a
        pause. A row whose page fails is kept, and the reason is in `failures`.

        Parameters
        ----------
        column : str
            The column of links. Only the rows that are now in `records` are followed.
        encoding, n_jobs, progress
            As for `extract`, for the detail pages.
        client : httpx.Client, optional
            By default the listing's client, cookies and login are used again.

        Returns
        -------
        Extraction
            A copy with more columns. One whose name was taken starts with `detail_`.

        Examples
        --------
        >>> import clustex
        >>> from importlib.resources import files
        >>> tents = clustex.extract(files("clustex.data") / "store/northpeg/listing")
        >>> tents.follow("title_url").records["model"][0]
        'TN200'
        """
        from clustex.extraction.detail_pages import DetailPages
        from clustex.table.frames import records_frame

        self._require([column])
        details = DetailPages(self._addresses, self._visitor if client is None else Visitor(client))
        targets = details.names(self.records, column)
        fields = details.read(filter(None, targets), encoding, n_jobs, progress)
        taken = self._names()
        names = unique([*taken, *(f"detail_{n}" if n in taken else n for n in fields)])
        fields = dict(zip(names[len(taken) :], fields.values(), strict=True))

        def columns(pages: list[str | None]) -> list[Column]:
            return [
                Column(name, [(n, t, 0, 0) for n, p in enumerate(pages) for t in texts.get(p, ())])
                for name, texts in fields.items()
            ]

        # `records` may have been filtered or sorted, while the listing keeps the page's rows.
        joined = self._edited(self.records, self._origins())
        added = records_frame(Listing(len(targets), columns(targets), None, ()))
        joined.records = self.records.assign(**{name: added[name].array for name in fields})
        joined.listing.columns += columns(details.names(records_frame(joined.listing), column))
        joined._plans += [Plan(None)] * len(fields)
        joined.failures = self.failures | details.report.failures
        joined.notes = self.notes + details.report.notes
        return joined

    @collector_paused()
    def export(
        self, path: str | os.PathLike[str] | None, *, typed: bool = False, format: str | None = None
    ) -> None:
        """Write the records to a file. A failure leaves an existing file as it was.

        Parameters
        ----------
        path : path or None
            It ends in .csv, .json, .jsonl, .xml, .xlsx or .parquet. None is standard output.
        typed : bool
            Convert the columns as `typed` does. A unit goes into a column NAME_unit at the end.
        format : str, optional
            Such as "jsonl", in place of the ending.
        """
        format = format_of(path, format)
        size, columns = self.listing.size, self.listing.columns
        lists = {
            place: list_cells(column, size)
            for place, column in enumerate(columns)
            if format in WITH_LISTS and self._repeats(place)
        }
        if not (typed or "records" in vars(self) or format == "parquet"):
            cells = [lists.get(place) or own.cells(size) for place, own in enumerate(columns)]
            write_parts(self._names(), [cells], path, format)  # without loading pandas
            return
        frame = self.typed() if typed else self.records.copy()
        for index, (place, intact) in enumerate(self._origins() if lists else ()):
            if place in lists and intact and frame.dtypes.iloc[index].kind == "O":
                frame.isetitem(index, self._as_lists(frame.iloc[:, index], lists[place]))
        if typed:
            units = frame.attrs["units"]
            names = unique([*self._names(), *(f"{name}_unit" for name in units)])
            frame = frame.assign(**dict(zip(names[frame.shape[1] :], units.values(), strict=True)))
        write_frame(frame, path, format)

    @property
    def wrapper(self) -> Any:
        """The `Wrapper` that reads these columns, as they now stand, from a site's other pages."""
        if self._wrap is None:
            raise ClusTexError("only a result of the default method gives a wrapper")
        plans: dict[str, Plan] = {}
        for name, (place, intact) in zip(self._names(), self._origins(), strict=True):
            if place is None or self._plans[place].field is None:
                if name != SOURCE:
                    warn(f"the wrapper leaves out {name}: no field holds it")
                continue
            if name in plans:
                raise ClusTexError(f"two columns are named {name!r}; rename one")
            if not intact:
                warn(f"the wrapper gives {name} as the page has it, unedited")
            plan = self._plans[place]
            texts = filter(None, self.listing.columns[place].cells(self.listing.size))
            stored = plan.type or infer_type(texts, name=name)
            plans[name] = Plan(plan.field, stored, self._repeats(place))
        return self._wrap(self.rule, plans)

    def _names(self) -> list[str]:
        if "records" in vars(self):
            return [str(name) for name in self.records.columns]
        return [column.name for column in self.listing.columns]

    def _is_edited(self) -> bool:
        return "records" in vars(self) and not self.records.equals(self._unedited)

    def _origins(self) -> list[tuple[int | None, bool]]:
        if self._is_edited():
            return origins(self.records, self.listing)
        return [(place, True) for place in range(len(self.listing.columns))]

    def _repeats(self, place: int) -> bool:
        column, plan = self.listing.columns[place], self._plans[place]
        if "_unedited" in vars(self) and not plan.repeated:  # it has counted the filled cells
            return bool(len(column.values) > self._unedited[column.name].count())
        return repeats(column, plan)

    def _as_lists(self, joined: "pd.Series", lists: list[list[str] | None]) -> Any:
        import numpy as np

        if self._is_edited():  # rows may have moved
            by_text = {JOINER.join(cell): cell for cell in lists if cell}
            lists = list(map(by_text.get, joined.tolist()))
        return np.fromiter(lists, object)

    def _require(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self._names():
                raise ClusTexError(f"no column {name!r} among {', '.join(self._names())}")

    def _edited(
        self, frame: "pd.DataFrame", sources: list[tuple[int | None, bool]]
    ) -> "Extraction":
        named = zip(frame.columns, sources, strict=True)
        kept = [(name, place) for name, (place, _) in named if place is not None]
        edited = copy(self)
        vars(edited).pop("tokens", None)
        vars(edited).pop("_unedited", None)
        columns = [Column(name, self.listing.columns[place].values) for name, place in kept]
        edited.listing = replace(self.listing, columns=columns)
        edited._plans = [self._plans[place] for _, place in kept]
        edited.records = frame
        return edited

    def __repr__(self) -> str:
        size = len(self.records) if "records" in vars(self) else self.listing.size
        lines = [f"{size} record{'s' * (size != 1)} from {self._origin}", str(self.rule)]
        remarks = [*(f"skipped: {reason}" for reason in self.failures.values()), *self.notes]
        if len(remarks) > 5:
            remarks[5:] = [f"and {len(remarks) - 5} more in .failures and .notes"]
        return "\n".join(lines + remarks)

    def _repr_html_(self) -> str:
        """The first and last rows; the limit affects only the display."""
        table = self.records.to_html(max_rows=10, max_cols=30, na_rep="", border=0)
        # The classes keep MathJax from reading the text between two prices as a formula.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><pre>{escape(repr(self))}</pre>'
            f"{table}</div>"
        )


def of_one(
    page: Page,
    reader: Reader,
    plans: Mapping[str, Plan],
    visitor: Visitor,
    wrap: Wrap,
    others: Callable[[], Iterable[Listing]] = tuple,
) -> Extraction:
    listing, notes = read_page(page, reader)
    report = Report()
    report.note(notes)
    return Extraction(
        page,
        listing,
        others=others,
        plans=[*plans.values()],
        report=report,
        visitor=visitor,
        wrap=wrap,
    )


def of_many(
    outcomes: Iterable[Outcome], plans: Mapping[str, Plan], visitor: Visitor, wrap: Wrap
) -> Extraction:
    """One table from many pages, joined by column name, with each row's page in `source_url`."""
    report = Report()
    columns = {name: Column(name) for name in plans}
    sources = Column(SOURCE)
    explained: tuple[Page, Listing] | None = None
    addresses = {}
    pages = 0
    for outcome, listing in report.sift(outcomes):
        first, pages = len(sources.values), pages + 1
        addresses[outcome.name] = outcome.url
        explains = explained is None and outcome.page is not None
        if outcome.page and explains:
            explained = outcome.page, listing
        for column in listing.columns:
            values = columns.setdefault(column.name, Column(column.name)).values
            if explains:
                values += [(first + record, text, a, b) for record, text, a, b in column.values]
            else:
                values += [(first + record, text, 0, 0) for record, text, _, _ in column.values]
        sources.values += [(first + record, outcome.name, 0, 0) for record in range(listing.size)]
    assert explained is not None  # the first good outcome keeps its page
    all_plans = [plans.get(name, Plan(None)) for name in columns] + [Plan(None)]
    for column, name in zip(columns.values(), beside_source(columns), strict=True):
        column.name = name
    page, listing = explained
    listing = replace(listing, size=len(sources.values), columns=[*columns.values(), sources])
    result = Extraction(page, listing, plans=all_plans, report=report, visitor=visitor, wrap=wrap)
    result._origin = f"{pages} page{'s' * (pages != 1)}"
    result._addresses = addresses
    return result


def beside_source(names: Iterable[str]) -> list[str]:
    """The names, with any that `source_url` would clash with numbered."""
    return unique([SOURCE, *names])[1:]
