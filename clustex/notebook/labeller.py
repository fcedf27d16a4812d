"""label(): a labelling session as a widget."""

import os
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from ipywidgets import Text
from markupsafe import Markup

from clustex.evaluation.examples import Example
from clustex.evaluation.labels import Labels
from clustex.extraction.result import Extraction
from clustex.notebook import fragments as f
from clustex.notebook.label_file import LabelFile
from clustex.notebook.labelling import Session, Step
from clustex.notebook.page_markup import PageMarkup
from clustex.notebook.pane import Event, Pane
from clustex.notebook.rows import paint_rows, whole_cell
from clustex.notebook.subject import open_subject
from clustex.notebook.view import View, bar, halves
from clustex.page.source import Source

_ROWS = 250  # listed at a time

# By key: the caption, what it does, and the edit.
_COMMANDS: dict[str, tuple[str, str, Callable[[Session], None]]] = {
    "a": ("Select alike", "Select all tokens like these", Session.select_alike),
    "0": ("No field", "Take the tokens out of their field", Session.unassign),
    "s": ("Split here", "Start a record at this token", Session.split),
    "j": ("Join", "Join this record to the one before", Session.join),
    "x": ("Delete record", "This is not a record", Session.delete),
    "r": ("Reviewed", "These records are right", Session.review_selected),
    "d": ("Reviewed to here", "All down to this one are right", Session.review_down_to_selected),
    "z": ("Undo", "Take back the last edit", Session.undo),
    "y": ("Redo", "Make it again", Session.redo),
}


def label(
    page: Source | Example | Extraction,
    path: str | os.PathLike[str] | None = None,
    *,
    labeller: str = "",
) -> "Labeller":
    """A widget for making a page's ground truth, starting from the extractor's guess.

    `page` is as for `explore`, or a result to start from. Each edit is saved to `path`, by
    default NAME.json beside the page, and a file that is already there is resumed.
    """
    guess = page if isinstance(page, Extraction) else None
    subject = open_subject(page.page if isinstance(page, Extraction) else page)
    return Labeller(LabelFile(subject, path, labeller, guess))


class Labeller(View):
    """Shows a Session, and keeps it in `file`."""

    def __init__(self, file: LabelFile) -> None:
        super().__init__()
        self.file, self.session = file, file.session
        self._layout = PageMarkup(file.subject.page)
        self._drawn: Step | None = None
        self._first_row = 0
        self._shown_path: tuple[Path | None, str] = None, ""
        self._shown_selection: list[int] | None = None

        self.name = Text(file.labeller, description="Labeller", continuous_update=False)
        self.watch(self.name, lambda name: setattr(file, "labeller", name.strip()))
        self.path = Text(description="File", continuous_update=False)
        self.save = self.button("Save", self._save)
        self.part = Text(
            description="Text",
            placeholder="click a token; trim its text here to label only a part",
            continuous_update=False,
            layout={"width": "auto", "flex": "1"},
        )
        actions = {name: self.acting(action) for name, action in self._actions().items()}
        self.page, self.fields = Pane("page", actions), Pane("fields", actions)
        self.records, self.status = Pane("records", actions), Pane("status")
        # A pane, so that keys still reach the session after a button is pressed.
        self.commands = Pane("commands", actions)
        self.commands.markup = f.join(
            f.button(f"{caption} ({key})", "press", key, tip=tip)
            for key, (caption, tip, _) in _COMMANDS.items()
        )
        self.children = [
            bar(self.name, self.path, self.save),
            self.commands,
            bar(self.status, self.message),
            halves([self.page, bar(self.part)], [self.fields, self.records]),
        ]
        self.refresh()
        waiting = [
            own
            for own, row in zip(self.session.own, self.session.rows, strict=True)
            if own and not row.reviewed
        ]
        self.page.anchor = waiting[0][0] if waiting else -1

    @property
    def labels(self) -> Labels:
        """The labels as they now stand, for `evaluate`."""
        return self.file.labels

    def refresh(self) -> None:
        self.file.keep()
        super().refresh()

    def draw(self) -> None:
        session = self.session
        if edited := self._drawn is not session.step:
            self._drawn = session.step
            self.page.markup = self._layout.painted(paint_rows(session.fields, session.rows))
            self.fields.markup = _fields_panel(session)
        # These two boxes keep what was typed in them until what they stand for changes.
        if edited or self._shown_selection is not session.selected:
            self._shown_selection = self.page.selected = session.selected
            self.part.value = whole_cell(session.page, session.selected).text
        if self._shown_path[0] != (path := self.file.path):
            here = Path.cwd()
            self.path.value = str(path.relative_to(here) if path.is_relative_to(here) else path)
            self._shown_path = path, self.path.value
        numbers = session.selected_rows
        near = numbers[0] if numbers else min(self._first_row, max(len(session.rows) - 1, 0))
        self._first_row = near - near % _ROWS
        self.records.markup = _records_panel(session, self._first_row)
        self.records.selected = numbers
        self.records.anchor = numbers[0] if numbers else -1
        self.status.markup = _status(self.file)

    def __repr__(self) -> str:
        return f"<Labelling {self.file.subject.title}; run this cell in JupyterLab to use it>"

    def _actions(self) -> dict[str, Callable[[Event], object]]:
        session = self.session
        return {
            "token": lambda event: session.select(int(event.key), event.shift, event.control),
            "row": lambda event: self._show_row(int(event.key)),
            "press": self._press,
            "assign": lambda event: session.assign(event.key, self.part.value),
            "heading": lambda event: session.carry_down(event.key),
            "name": self._rename,
            "drop": lambda event: session.drop_field(event.key),
            "add": lambda event: session.add_field(event.value["name"]),
            "review": lambda event: session.review([int(event.key)], event.value),
        }

    def _save(self) -> None:
        typed = self.path.value.strip()
        self.file.save(None if typed == self._shown_path[1] else typed)

    def _press(self, event: Event) -> None:
        key, fields = event.key.lower(), self.session.fields
        by_digit = dict(zip("123456789", fields, strict=False))
        if event.control:  # of the usual shortcuts, only undo and redo are ours
            key = ("y" if event.shift else key) if key in ("y", "z") else ""
        if key in by_digit:
            self.session.assign(by_digit[key], self.part.value)
        elif key in _COMMANDS:
            _COMMANDS[key][2](self.session)

    def _rename(self, event: Event) -> str:
        before = len(self.session.fields)
        self.session.rename_field(event.key, event.value)
        joined = len(self.session.fields) < before
        return f"Joined {event.key} to {event.value}; Undo parts them." * joined

    def _show_row(self, number: int) -> None:
        self.session.select_row(number)
        self.page.anchor = min(self.session.selected, default=-1)


def _fields_panel(session: Session) -> Markup:
    filled = Counter(field for row in session.rows for field in row.cells)
    rows = (
        f.row(
            f.button(f"Assign ({colour + 1})" if colour < 9 else "Assign", "assign", name, colour),
            f.button("As heading", "heading", name, colour, "For all the records below"),
            f.entry(name, "name", name),
            filled[name],
            f.button("Drop", "drop", name),
        )
        for colour, name in enumerate(session.fields)
    )
    table = f.grid(["selection", "", "field", "records", ""], rows)
    return table + f.form("add", "Add field", name="name of a new field")


def _records_panel(session: Session, first: int) -> Markup:
    rows = (
        f.row(
            f.entry(reviewed, "review", number),
            number + 1,
            *(f.clip(cells[name].text, 28) if name in cells else "" for name in session.fields),
            action="row",
            key=number,
        )
        for number, (cells, reviewed) in enumerate(session.rows[first : first + _ROWS], first)
    )
    heads = (f.ink(name, colour) for colour, name in enumerate(session.fields))
    more = "Click a record in the page to list it and its neighbours." * (len(session.rows) > _ROWS)
    return f.grid(["✓", "", *heads], rows) + f.paragraph(more, style="quiet")


def _status(file: LabelFile) -> Markup:
    rows = file.session.rows
    progress = f"{sum(row.reviewed for row in rows)} of {f.counted(len(rows), 'record')} reviewed."
    if file.saved:
        kept = f"Saved in {file.path.name}."
    elif file.changed:
        kept = ""
    elif rows:
        kept = "This is the extractor's guess. Each edit is saved as you make it."
    else:
        kept = "No listing was found. Add a field, click a token and assign it."
    faults = (f.paragraph(text, style="fault") for text in (file.failure, file.conflict) if text)
    return f.join([f.paragraph(f.bold(progress), " ", kept), *faults])
