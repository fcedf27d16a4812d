"""label(): a labelling session as a widget."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from ipywidgets import Text

from clustex.errors import ClusTexError
from clustex.evaluation.examples import Example
from clustex.evaluation.labels import Labels
from clustex.extraction.result import Extraction
from clustex.notebook.display import fragments as f
from clustex.notebook.display.exports import Exports
from clustex.notebook.display.page_markup import PageMarkup
from clustex.notebook.display.pane import Event, Frame, Pane
from clustex.notebook.display.view import View, bar, halves
from clustex.notebook.labelling.label_file import LabelFile
from clustex.notebook.labelling.label_panels import (
    ROWS,
    fields_panel,
    offer_panel,
    pager,
    records_panel,
    status,
)
from clustex.notebook.labelling.label_wrapper import export_wrapper
from clustex.notebook.labelling.step import Step
from clustex.notebook.rows import paint_rows
from clustex.notebook.subject import open_subject
from clustex.notebook.values import Span
from clustex.page.source import Source

# By key: the caption, and what it does.
_COMMANDS = {
    "a": ("Select alike", "Select all tokens like these"),
    "0": ("No field", "Take the tokens out of their field"),
    "s": ("Split here", "Start a record at this token, or at the part in the Text box"),
    "j": ("Join", "Join this record to the one before"),
    "x": ("Delete record", "This is not a record"),
    "r": ("Reviewed", "These records are right"),
    "d": ("Reviewed to here", "All down to this one are right"),
    "z": ("Undo", "Take back the last edit"),
    "y": ("Redo", "Make it again"),
}


def label(
    page: Source | Example | Extraction,
    path: str | os.PathLike[str] | None = None,
    *,
    labeller: str = "",
) -> "Labeller":
    """A widget for making a page's ground truth, starting from the extractor's guess.

    Parameters
    ----------
    page : name, Example, page or Extraction
        A page as for `explore`, or a result to start from.
    path : path, optional
        The file that each edit is saved to; by default NAME.json beside the page. One that is
        already there is resumed. If `page` is a result for another listing than that file's, the
        work goes to NAME-2.json.
    labeller : str, optional
        Whom the file credits; by default your login name.

    Returns
    -------
    Labeller
        A widget. Its `labels` are the labels as they now stand.

    Examples
    --------
    >>> labelling = label("columbia", "my-labels.json")  # nothing is written before an edit
    >>> any(record.reviewed for record in labelling.labels.records)
    False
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
        self._shown_selection: list[Span] | None = None
        self._renamed: dict[str, str] = {}

        self.name = Text(file.labeller, description="Labeller", continuous_update=False)
        self.watch(self.name, lambda name: setattr(file, "labeller", name.strip()))
        self.path = Text(description="File", continuous_update=False)
        self.save = self.button("Save", self._save)
        self.part = Text(
            description="Text",
            placeholder="click a token; trim its text here to label only a part",
            continuous_update=False,
            layout={"width": "auto", "flex": "1", "max_width": "100%"},
        )
        actions = {name: self.acting(action) for name, action in self._actions().items()}
        self.page, self.fields = Pane("page", actions), Pane("fields", actions)
        self.records, self.offer = Pane("records", actions), Pane("offer", actions)
        self.pager, self.status = Pane("pager", actions), Pane("status")
        self.commands = Pane("commands", actions)
        self.commands.markup = f.join(
            f.button(f"{caption} ({key})", "press", key, tip=tip, repeats=key in "zy")
            for key, (caption, tip) in _COMMANDS.items()
        )
        self.exports = Exports(self)
        self.exports.add("wrapper", "wrapper.json", self._export_wrapper)
        self.frame = Frame({"press": actions["press"], "look": lambda _: self._draw_status()})
        self.children = [
            self.frame,
            bar(self.name, self.path, self.save),
            self.exports.bar,
            self.commands,
            self.status,
            bar(self.offer, self.message),
            halves([self.page, bar(self.part)], [self.fields, self.records, self.pager]),
        ]
        self.refresh()
        step = self.session.step
        waiting = [own for own, row in zip(step.own, step.rows, strict=True) if not row.reviewed]
        self.page.anchor = next((step.tokens.key(own[0]) for own in waiting if own), -1)

    @property
    def labels(self) -> Labels:
        """The labels as they now stand, for `evaluate`."""
        return self.file.labels

    def refresh(self) -> None:
        self.file.keep()
        super().refresh()

    def draw(self) -> None:
        session, step = self.session, self.session.step
        if self._drawn is not step:
            self._drawn = step
            colours = {field: colour for colour, field in enumerate(step.fields)}
            self.page.markup = self._layout.painted(paint_rows(step.tokens, colours, step.rows))
            self.fields.markup = fields_panel(step)
        # Each edit and each click makes a new selection. Until then, what was typed stays.
        if self._shown_selection is not session.selected:
            self._shown_selection = session.selected
            self.page.selected = [step.tokens.key(token) for token in session.selected]
            self.part.value = session.selected_text
        if self._shown_path[0] != (path := self.file.path):
            here = self.file.folder
            self.path.value = str(path.relative_to(here) if path.is_relative_to(here) else path)
            self._shown_path = path, self.path.value
        self._draw_records()
        self.offer.markup = offer_panel(session.offer)
        self._draw_status()

    def __repr__(self) -> str:
        return f"<Labelling {self.file.subject.title}; run this cell in JupyterLab to use it>"

    def _draw_records(self) -> None:
        step, numbers = self.session.step, self.session.selected_rows
        if numbers and numbers != self.records.selected:
            self._first_row = self.records.anchor = numbers[0]
        self._first_row = max(min(self._first_row, len(step.rows) - 1), 0) // ROWS * ROWS
        self.records.markup = records_panel(step, self._first_row)
        self.records.selected = numbers
        self.pager.markup = pager(len(step.rows), self._first_row)

    def _draw_status(self) -> None:
        self.status.markup = status(self.file)

    def _actions(self) -> dict[str, Callable[[Event], object]]:
        session = self.session
        return {
            "token": lambda event: session.select(int(event.key), event.shift, event.control),
            "row": lambda event: self._show_row(int(event.key)),
            "turn": lambda event: self._turn(int(event.key)),
            "press": self._press,
            "assign": lambda event: session.assign(self._field(event), self.part.value),
            "heading": lambda event: session.carry_down(self._field(event)),
            "name": self._rename,
            "drop": lambda event: session.drop_field(self._field(event)),
            "add": lambda event: session.add_field(event.value["name"]),
            "review": lambda event: session.review([int(event.key)], event.value),
        }

    def _field(self, event: Event) -> str:
        """The click that leaves a name box is made before the browser has the new name."""
        known = event.key in self.session.fields
        return event.key if known else self._renamed.get(event.key, event.key)

    def _save(self) -> None:
        typed = self.path.value.strip()
        self.file.save(None if typed == self._shown_path[1] else typed)

    def _export_wrapper(self, path: str) -> str:
        target = Path(path).expanduser()
        if target.exists() and target.resolve() == self.file.path.resolve():
            raise ClusTexError(f"{path} holds your labels; choose another name")
        return export_wrapper(self.file, path)

    def _press(self, event: Event) -> None:
        session, key = self.session, event.key.lower()
        if event.control:  # of the usual shortcuts, only undo and redo are ours
            key = ("y" if event.shift else key) if key in ("y", "z") else ""
        edits: dict[str, Callable[[], None]] = {
            "a": session.select_alike,
            "0": session.unassign,
            "s": partial(session.split, self.part.value),
            "j": session.join,
            "x": session.delete,
            "e": session.accept_offer,
            "r": session.review_selected,
            "d": session.review_down_to_selected,
            "z": session.undo,
            "y": session.redo,
        }
        for digit, field in zip("123456789", session.fields, strict=False):
            edits[digit] = partial(session.assign, field, self.part.value)
        if key in edits:
            edits[key]()

    def _rename(self, event: Event) -> str:
        old, before = self._field(event), len(self.session.fields)
        new = self._renamed[event.key] = self.session.rename_field(old, event.value)
        joined = len(self.session.fields) < before
        return f"Joined {old} to {new}; Undo parts them." if joined else ""

    def _show_row(self, number: int) -> None:
        self.session.select_row(number)
        self.page.anchor = next(map(self.session.step.tokens.key, self.session.selected), -1)

    def _turn(self, rows: int) -> None:
        self._first_row = self.records.anchor = self._first_row + rows
