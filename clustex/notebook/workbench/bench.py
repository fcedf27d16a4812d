"""The workbench's state. A change that fails raises a ClusTexError and leaves it as it was."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import pandas as pd

from clustex.errors import ClusTexError, NoListingError
from clustex.evaluation.scoring import Evaluation, evaluate
from clustex.extraction.api import extract
from clustex.extraction.result import Extraction
from clustex.notebook.subject import Subject
from clustex.notebook.workbench.column_edits import ColumnEdits
from clustex.notebook.workbench.regexes import SECONDS, is_slow
from clustex.notebook.workbench.settings import NEED_COUNT, QUADRATIC, Settings, script
from clustex.page.features import feature_matrix, select_features
from clustex.page.tree import Page
from clustex.structure.clusters import cluster_by_place

_USUAL_COUNT = 8
_MOST_FOR_QUADRATIC = 10_000  # tokens


@dataclass
class Run:
    """What a method made of a page. It has clusters even if it found no records."""

    page: Page
    settings: Settings
    best: Extraction | None
    clusters: Sequence[int]
    notes: list[str]

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """The features on offer, on or off."""
        return feature_matrix(self.page, self.settings.offered)


class Work(NamedTuple):
    """All that a user has done on one page."""

    subject: Subject
    settings: Settings
    edits: ColumnEdits


class Workbench:
    """A page, the settings, and what follows from them. Other pages' work waits in `visited`."""

    subject: Subject
    settings: Settings
    run: Run
    found: Extraction | None  # the chosen listing, as the method gave it
    edits: ColumnEdits  # those that apply to it
    result: Extraction | None  # the same with its columns renamed and dropped
    evaluation: Evaluation | None

    def __init__(self, subject: Subject, **changes: Any) -> None:
        self.visited: dict[str, Work] = {}
        settings = _changed(Settings(features=subject.features), changes)
        _refuse_slow(subject, settings.regexes)
        self._settle(Work(subject, settings, ColumnEdits()), _run(subject, settings))

    @property
    def code(self) -> str:
        return script(self.subject, self.settings, self.edits)

    def open(self, subject: Subject) -> str:
        """Turn to a page as it was left; to a new one with this method, clusterer and features."""
        work, slow = self.visited.get(subject.key), []
        if work is None:
            typed = self.settings.regexes
            slow = [name for name in typed if is_slow(typed[name], subject.page.texts)]
            regexes = {name: typed[name] for name in typed if name not in slow}
            changes = {"features": subject.features, "regexes": regexes, "size": None, "listing": 0}
            work = Work(subject, _changed(self.settings, changes), ColumnEdits())
        self._settle(work, _run(work.subject, work.settings))
        return f"Left out as too slow on this page: {', '.join(slow)}." if slow else ""

    def relabel(self, subject: Subject) -> None:
        """Take the same page with other labels."""
        self._settle(self._work._replace(subject=subject), self.run)

    def change(self, **changes: Any) -> None:
        """Set fields of `Settings`."""
        settings = _changed(self.settings, changes)
        _refuse_slow(self.subject, dict(settings.regexes.items() - self.settings.regexes.items()))
        run = self.run if changes.keys() == {"listing"} else _run(self.subject, settings)
        self._settle(self._work._replace(settings=settings), run)

    def add_regex(self, regex: str, name: str = "") -> str:
        """Add a feature, or replace a typed one of that name. Returns its name."""
        if not regex:
            raise ClusTexError("type a regular expression first")
        regexes = self.settings.regexes
        name = name.strip() or next(n for i in count(1) if (n := f"regex_{i}") not in regexes)
        if name in select_features(self.settings.features):
            raise ClusTexError(f"a built-in feature is named {name!r}; choose another name")
        without = _with(self.settings.without, name, False)
        self.change(regexes={**regexes, name: regex}, without=without)
        return name

    def use_feature(self, name: str, used: bool) -> None:
        self.change(without=_with(self.settings.without, name, not used))

    def keep_column(self, column: str, kept: bool) -> None:
        self._edit(column, self.edits.names.get(column, column), kept)

    def name_column(self, column: str, name: str) -> None:
        self._edit(column, name.strip(), column not in self.edits.dropped)

    def export_table(self, path: str) -> None:
        self._records().export(path)

    def export_wrapper(self, path: str) -> None:
        self._records().wrapper.save(path)

    @property
    def _work(self) -> Work:
        return self.visited[self.subject.key]

    def _records(self) -> Extraction:
        if self.result is None:
            raise ClusTexError("there are no records to export")
        return self.result

    def _edit(self, column: str, name: str, kept: bool) -> None:
        columns = {c.name: c for c in self.found.listing.columns} if self.found else {}
        if self.found is None or column not in columns:
            raise ClusTexError(f"there is no column {column!r}")
        self.edits.adding(columns[column], name, kept).apply(self.found)  # raises if it cannot be
        edits = self._work.edits.adding(columns[column], name, kept)
        self._settle(self._work._replace(edits=edits), self.run)

    def _settle(self, work: Work, run: Run) -> None:
        subject, settings, _ = work
        found = _chosen(run, settings)
        edits = work.edits.fitting(found)
        result = found and edits.apply(found)
        evaluation = evaluate(result, subject.truth) if result and subject.truth else None
        self.visited[subject.key] = work
        self.subject, self.settings, self.run, self.edits = subject, settings, run, edits
        self.found, self.result, self.evaluation = found, result, evaluation


def _refuse_slow(subject: Subject, regexes: Mapping[str, str]) -> None:
    for regex in regexes.values():
        if is_slow(regex, subject.page.texts):
            raise ClusTexError(
                f"{regex} was stopped after {SECONDS} seconds on this page; "
                "a repeat inside a repeat, as in (a+)+, is the usual cause"
            )


def _changed(settings: Settings, changes: dict[str, Any]) -> Settings:
    """The new settings, without the old choices that the change makes meaningless."""
    if unknown := changes.keys() - vars(settings):
        raise ClusTexError(f"the workbench has no setting {min(unknown)!r}")
    stale: dict[str, Any] = {}
    if not changes.keys() <= {"method", "listing"}:
        stale["pattern"] = None
    if "features" in changes:
        typed = changes.get("regexes", settings.regexes)
        stale["without"] = tuple(name for name in settings.without if name in typed)
    settings = replace(settings, **stale | changes)
    if settings.clusterer == "HDBSCAN":
        return replace(settings, classes=None)
    if settings.clusterer in NEED_COUNT and not settings.classes:
        if "clusterer" not in changes:
            raise ClusTexError(f"{settings.clusterer} cannot choose its class count")
        return replace(settings, classes=_USUAL_COUNT)
    return settings


def _run(subject: Subject, settings: Settings) -> Run:
    page, options = subject.page, settings.options()
    if options and settings.clusterer in QUADRATIC and len(page.texts) > _MOST_FOR_QUADRATIC:
        raise ClusTexError(f"{settings.clusterer} takes at most {_MOST_FOR_QUADRATIC:,} tokens")
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            best = extract(page, **options)
            clusters, notes = best.listing.clusters, []
        except NoListingError as refusal:
            best, clusters, notes = None, _clusters(page, options), [str(refusal)]
    notes += dict.fromkeys(str(warning.message) for warning in caught)
    return Run(page, settings, best, clusters, [subject.brief(note) for note in notes])


def _clusters(page: Page, options: dict[str, Any]) -> Sequence[int]:
    if not options:
        return cluster_by_place(page)
    from clustex.thesis.method import cluster_tokens  # imports scikit-learn

    matrix = feature_matrix(page, options["features"])
    return cluster_tokens(matrix, options.get("clusterer"))[1] if len(matrix) else []


def _chosen(run: Run, settings: Settings) -> Extraction | None:
    if run.best is None or not settings.alternative:
        return run.best
    if not 0 < settings.listing <= len(run.best.alternatives):
        raise ClusTexError(f"the page has no alternative listing {settings.listing}")
    return run.best.alternatives[settings.listing - 1]


def _with(names: tuple[str, ...], name: str, present: bool) -> tuple[str, ...]:
    return (*(other for other in names if other != name), *[name] * present)
