"""The workbench's state. A change that fails raises a ClusTexError and leaves it as it was."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import Any

import pandas as pd

from clustex.errors import ClusTexError, NoListingError
from clustex.evaluation.scoring import Evaluation, evaluate
from clustex.extraction.api import extract
from clustex.extraction.result import Extraction
from clustex.notebook.settings import NEED_COUNT, QUADRATIC, Settings, script
from clustex.notebook.subject import Subject
from clustex.page.features import feature_matrix, select_features
from clustex.page.tree import Page
from clustex.structure.clusters import cluster_by_place

_USUAL_COUNT = 8
_MOST_FOR_QUADRATIC = 10_000  # tokens
_EDITS = {"names", "dropped"}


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


class Workbench:
    """A page, the settings, and what follows from them."""

    subject: Subject
    settings: Settings
    run: Run
    found: Extraction | None  # the chosen listing, as the method gave it
    result: Extraction | None  # the same with its columns renamed and dropped
    evaluation: Evaluation | None

    def __init__(self, subject: Subject, **changes: Any) -> None:
        settings = _changed(Settings(features=subject.features), changes)
        self._settle(subject, settings, _run(subject, settings))

    @property
    def code(self) -> str:
        return script(self.subject, self.settings)

    def open(self, subject: Subject) -> None:
        """Turn to another page, with the same method, clusterer and typed features."""
        changes = {"features": subject.features, "size": None}
        settings = replace(_changed(self.settings, changes), names={}, dropped=())
        self._settle(subject, settings, _run(subject, settings))

    def relabel(self, subject: Subject) -> None:
        """Take the same page with other labels."""
        self._settle(subject, self.settings, self.run)

    def change(self, **changes: Any) -> None:
        """Set fields of `Settings`."""
        settings = _changed(self.settings, changes)
        same_run = changes.keys() <= _EDITS | {"listing"}
        run = self.run if same_run else _run(self.subject, settings)
        if not changes.keys() <= _EDITS:
            kept = _lasting_columns(self.found, _chosen(run, settings))
            names = {old: new for old, new in settings.names.items() if old in kept}
            dropped = tuple(name for name in settings.dropped if name in kept)
            settings = replace(settings, names=names, dropped=dropped)
            try:
                _edited(_chosen(run, settings), settings)
            except ClusTexError:  # a new column has taken one of the names
                settings = replace(settings, names={}, dropped=())
        self._settle(self.subject, settings, run)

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
        self.change(dropped=_with(self.settings.dropped, column, not kept))

    def name_column(self, column: str, name: str) -> None:
        self.change(names={**self.settings.names, column: name.strip()})

    def export(self, path: str, wrapper: bool = False, overwrite: bool = False) -> None:
        """Write the table, or else the wrapper."""
        if self.result is None:
            raise ClusTexError("there are no records to export")
        write = self.result.wrapper.save if wrapper else self.result.export
        if not path:
            raise ClusTexError("type a file name first")
        if os.path.lexists(os.path.expanduser(path)) and not overwrite:
            raise ClusTexError(f"{path} exists; choose another name, or tick Overwrite")
        write(path)

    def _settle(self, subject: Subject, settings: Settings, run: Run) -> None:
        found = _chosen(run, settings)
        result = _edited(found, settings)
        evaluation = evaluate(result, subject.truth) if result and subject.truth else None
        self.subject, self.settings, self.run = subject, settings, run
        self.found, self.result, self.evaluation = found, result, evaluation


def _changed(settings: Settings, changes: dict[str, Any]) -> Settings:
    """The new settings, without the old choices that the change makes meaningless."""
    if unknown := changes.keys() - vars(settings):
        raise ClusTexError(f"the workbench has no setting {min(unknown)!r}")
    stale: dict[str, Any] = {}
    if not changes.keys() <= _EDITS:
        stale |= {"pattern": None, "listing": 0}
    if "features" in changes:
        stale["without"] = tuple(name for name in settings.without if name in settings.regexes)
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
    if run.best is None or not settings.listing:
        return run.best
    if not 0 < settings.listing <= len(run.best.alternatives):
        raise ClusTexError(f"the page has no alternative listing {settings.listing}")
    return run.best.alternatives[settings.listing - 1]


def _edited(found: Extraction | None, settings: Settings) -> Extraction | None:
    if found and settings.dropped:
        found = found.drop(*settings.dropped)
    return found.rename(settings.renamed) if found and settings.renamed else found


def _lasting_columns(old: Extraction | None, new: Extraction | None) -> set[str]:
    """The columns that keep their name and most of their values, and so the user's edits."""
    if old is None or new is None:
        return set()
    before, after = (
        {column.name: {value[1:] for value in column.values} for column in result.listing.columns}
        for result in (old, new)
    )
    return {
        name
        for name in before.keys() & after.keys()
        if 2 * len(before[name] & after[name]) > len(before[name] | after[name])
    }


def _with(names: tuple[str, ...], name: str, present: bool) -> tuple[str, ...]:
    return (*(other for other in names if other != name), *[name] * present)
