"""Keeping a labelling session in a file, without ever replacing what someone else wrote there."""

import getpass
import os
import re
from contextlib import suppress
from itertools import count
from pathlib import Path

from clustex.errors import ClusTexError, NoListingError
from clustex.evaluation.examples import DATA
from clustex.evaluation.labels import Labels, Record
from clustex.extraction.api import extract
from clustex.extraction.result import Extraction
from clustex.notebook.display.fragments import counted
from clustex.notebook.labelling.resuming import other_versions, resumed_rows, same_listing
from clustex.notebook.labelling.session import Session
from clustex.notebook.rows import Row, listing_rows, text_fields
from clustex.notebook.subject import Subject
from clustex.notebook.values import cell_text
from clustex.page.source import is_url


class LabelFile:
    """Resumes from `path` if it exists, and else starts from the guess. Opening writes nothing.

    A `guess` of another listing than the file's gets a file of its own, NAME-2.json.
    """

    session: Session
    labeller: str
    _on_disk: bytes | None  # the file as it was last read or written

    def __init__(
        self,
        subject: Subject,
        path: str | os.PathLike[str] | None = None,
        labeller: str = "",
        guess: Extraction | None = None,
    ) -> None:
        self.subject = subject
        self.folder = Path()
        with suppress(FileNotFoundError):
            self.folder = Path.cwd()  # as it is now: it may change, or be removed
        self.path = asked = self._label_path(path or _usual_path(subject))
        self.failure = ""  # why the last change is not saved
        self.notices: list[str] = []  # of other files with work in them, and of changes to the page
        versions = dict(other_versions(subject, asked))
        try:
            self._open(list(versions), labeller, guess)
        except ClusTexError as error:
            raise ClusTexError(". ".join([str(error), *map(_mention, versions.items())])) from None
        self.notices += [
            _mention(version) for version in versions.items() if version[0] != self.path
        ]
        if self.path != asked:
            self.notices.append(
                f"{asked.name} holds another listing and is left as it is. "
                f"This one is kept in {self.path.name}."
            )
        self._kept = self.session.step, self.labeller
        self._guess, self._opening_rows = guess, self.session.rows

    @property
    def labels(self) -> Labels:
        fields = self.session.fields
        records = [
            Record(
                {field: cell_text(row.cells[field]) for field in fields if field in row.cells},
                {field: places for field in fields if (places := row.places(field))},
                row.reviewed,
            )
            for row in self.session.rows
        ]
        return Labels(list(fields), records, self.labeller, "hand", self.subject.title)

    @property
    def changed(self) -> bool:
        return self._kept != (self.session.step, self.labeller)

    @property
    def saved(self) -> bool:
        return self._on_disk is not None and not self.changed and not self.mishap

    @property
    def mishap(self) -> str:
        """What has become of the file since it was read or written, if anything."""
        try:
            content = _content(self.path)
        except ClusTexError as error:
            return str(error)
        if self._on_disk in (None, content):
            return ""
        return f"{self.path.name} was {'removed' if content is None else 'changed elsewhere'}"

    def guessed_places(self) -> set[int]:
        """The tokens that were once in a record. The file does not say, so it guesses again."""
        rows = [*self._opening_rows, *_guessed(self.subject, self._guess)[1]]
        return {span.place for row in rows for span in row.spans}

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
        target = self.path if path is None else self._label_path(path)
        notices = self.notices
        if target != self.path:
            if os.path.lexists(target):
                raise ClusTexError(f"{path} exists; choose another name")
            notices = []
        elif _content(target) not in (None, self._on_disk):
            target = _spare(target)
            notices = [
                f"{self.path.name} was changed elsewhere and is left as it is. "
                f"Your work is now kept in {target.name}."
            ]
        self.labels.save(target)
        self.path, self._on_disk = target, _content(target)
        self.failure, self.notices = "", notices
        self._kept = self.session.step, self.labeller

    def _open(self, versions: list[Path], labeller: str, guess: Extraction | None) -> None:
        subject = self.subject
        given = _guessed(subject, guess) if guess else None
        for path in [self.path, *versions] if _content(self.path) is not None else []:
            content, labels = _content(path), Labels.load(path)
            rows = resumed_rows(subject, labels, path.name)
            if given is None or same_listing(rows, given[1]):
                self.path, self._on_disk = path, content
                self.session = Session(subject.page, labels.fields, rows)
                names = [*labels.labeller.split(", "), *labeller.split(", ")]
                self.labeller = ", ".join(filter(None, dict.fromkeys(names)))
                self._note_changes(labels, given is not None)
                return
        self.path = self.path if _content(self.path) is None else _spare(self.path)
        self._on_disk = None
        self.session = Session(subject.page, *(given or _guessed(subject, None)))
        self.labeller = labeller or _login()

    def _note_changes(self, labels: Labels, has_guess: bool) -> None:
        if has_guess:
            self.notices.append(
                f"Resumed from {self.path.name}. To start again from the result, give a new path."
            )
        ticks = sum(record.reviewed for record in labels.records)
        if lost := ticks - sum(row.reviewed for row in self.session.rows):
            self.notices.append(
                f"Review {counted(lost, 'record')} again: text in italics in the table "
                "has left the page. The file keeps the ticks until your next edit."
            )

    def _label_path(self, path: str | os.PathLike[str]) -> Path:
        if Path(path).suffix.lower() != ".json":
            raise ClusTexError(f"a label file's name must end in .json, unlike {os.fspath(path)!r}")
        return Path(os.path.normpath(self.folder / os.path.expanduser(path)))


def _guessed(subject: Subject, guess: Extraction | None) -> tuple[list[str], list[Row]]:
    try:
        listing = (guess or extract(subject.page)).listing
    except NoListingError:
        return [], []
    return text_fields(listing), listing_rows(subject.page, listing)


def _usual_path(subject: Subject) -> Path:
    """Beside the page, where `load_examples` looks; failing that, in the working folder."""
    if is_url(subject.title):
        return Path(re.sub(r"\W+", "_", subject.title.split("//", 1)[1]).strip("_")[:120] + ".json")
    page = Path(subject.page.name).expanduser()
    if not page.is_file():
        raise ClusTexError("this page has no file name, so give a path for its labels")
    beside = page.with_suffix(".json")
    return Path(beside.name) if page.resolve().is_relative_to(DATA.resolve()) else beside


def _spare(path: Path) -> Path:
    spares = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(spare for spare in spares if not os.path.lexists(spare))


def _mention(version: tuple[Path, Labels]) -> str:
    path, labels = version
    reviewed = sum(record.reviewed for record in labels.records)
    return (
        f"{path.name} also holds work on this page ({reviewed} of {len(labels.records)} reviewed); "
        "to resume that, give its path to label()."
    )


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
