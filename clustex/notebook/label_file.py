"""Keeping a labelling session in a file, without ever replacing what someone else wrote there."""

import getpass
import os
import re
from itertools import count
from pathlib import Path

from clustex.errors import ClusTexError, NoListingError
from clustex.evaluation.examples import DATA
from clustex.evaluation.labels import Labels, Record
from clustex.extraction.api import extract
from clustex.extraction.result import Extraction
from clustex.notebook.labelling import Session
from clustex.notebook.rows import Cell, Row, listing_rows
from clustex.notebook.subject import Subject
from clustex.page.source import is_url


class LabelFile:
    """Resumes from `path` if it exists, and else starts from the guess. Opening writes nothing."""

    def __init__(
        self,
        subject: Subject,
        path: str | os.PathLike[str] | None = None,
        labeller: str = "",
        guess: Extraction | None = None,
    ) -> None:
        self.subject = subject
        self.path = _label_path(path or _usual_path(subject))
        self.failure = ""  # why the last change is not saved
        self.conflict = ""  # why the work went to another file
        self._on_disk = _content(self.path)
        self.resumed = self._on_disk is not None
        if self.resumed:
            labels = Labels.load(self.path)
            self.session = Session(subject.page, labels.fields, self._rows(labels))
            names = [*labels.labeller.split(", "), *labeller.split(", ")]
            self.labeller = ", ".join(filter(None, dict.fromkeys(names)))
        else:
            self.session = Session(subject.page, *_guessed(subject, guess))
            self.labeller = labeller or _login()
        self._kept = self.session.step, self.labeller

    @property
    def labels(self) -> Labels:
        fields = self.session.fields
        records = [
            Record(
                {field: cells[field].text for field in fields if field in cells},
                {f: list(cells[f].places) for f in fields if f in cells and cells[f].places},
                reviewed,
            )
            for cells, reviewed in self.session.rows
        ]
        return Labels(list(fields), records, self.labeller, "hand", self.subject.title)

    @property
    def changed(self) -> bool:
        return self._kept != (self.session.step, self.labeller)

    @property
    def saved(self) -> bool:
        return self._on_disk is not None and not self.changed

    def keep(self) -> None:
        """Save any change. A failure is left in `failure`, and the next call tries again."""
        if self.changed:
            try:
                self.save()
            except ClusTexError as error:
                self.failure = f"Not saved: {error}. Type another file name and press Save."
        else:
            self.failure = ""

    def save(self, path: str | os.PathLike[str] | None = None) -> None:
        """Save to the session's file, or from now on to a new one."""
        target = self.path if path is None else _label_path(path)
        conflict = self.conflict
        if target != self.path:
            if os.path.lexists(target):
                raise ClusTexError(f"{path} exists; choose another name")
            conflict = ""
        elif _content(target) not in (None, self._on_disk):
            spares = (target.with_stem(f"{target.stem}-{number}") for number in count(2))
            target = next(spare for spare in spares if not os.path.lexists(spare))
            conflict = (
                f"{self.path.name} was changed elsewhere and is left as it is. "
                f"Your work is now kept in {target.name}."
            )
        self.labels.save(target)
        self.path, self._on_disk = target, _content(target)
        self.failure, self.conflict = "", conflict
        self._kept = self.session.step, self.labeller

    def _rows(self, labels: Labels) -> list[Row]:
        if labels.kind != "hand":
            raise ClusTexError(
                f"{self.path.name} is {labels.credit}, so it is left as it is; give another path"
            )
        located = self.subject.locate(labels, self.path.name)
        return [
            Row(
                {f: Cell(text, tuple(places.get(f, ()))) for f, text in record.values.items()},
                record.reviewed,
            )
            for record, places in zip(labels.records, located, strict=True)
        ]


def _guessed(subject: Subject, guess: Extraction | None) -> tuple[list[str], list[Row]]:
    try:
        fields, rows = listing_rows((guess or extract(subject.page)).listing)
    except NoListingError:
        return [], []
    return fields, [row for row in rows if row.cells]


def _usual_path(subject: Subject) -> Path:
    """Beside the page, where `load_examples` looks; failing that, in the working folder."""
    if is_url(subject.title):
        return Path(re.sub(r"\W+", "_", subject.title.split("//", 1)[1]).strip("_")[:120] + ".json")
    page = Path(subject.page.name).expanduser()
    if not page.is_file():
        raise ClusTexError("this page has no file name, so give a path for its labels")
    beside = page.with_suffix(".json")
    return Path(beside.name) if page.resolve().is_relative_to(DATA.resolve()) else beside


def _label_path(path: str | os.PathLike[str]) -> Path:
    if Path(path).suffix.lower() != ".json":
        raise ClusTexError(f"a label file's name must end in .json, unlike {os.fspath(path)!r}")
    return Path(os.path.abspath(os.path.expanduser(path)))  # the working folder may change


def _content(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise ClusTexError(f"cannot read {path}: {error.strerror}") from None


def _login() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):
        return ""
