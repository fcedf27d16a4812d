"""explore(): the workbench as a widget."""

from collections.abc import Callable
from typing import Any

from ipywidgets import Checkbox, Dropdown, FileUpload, Tab, Text, ToggleButtons

from clustex.errors import ClusTexError
from clustex.evaluation.examples import Example
from clustex.evaluation.labels import LabelSource
from clustex.extraction.result import Extraction
from clustex.notebook import fragments as f
from clustex.notebook.page_markup import PageMarkup
from clustex.notebook.pane import Event, Pane
from clustex.notebook.reports import records_panel, scores_panel, wrong_tokens
from clustex.notebook.settings import CHOICES
from clustex.notebook.stages import show_stage, token_facts
from clustex.notebook.subject import Subject, bundled_names, open_subject, upload_subject
from clustex.notebook.view import View, bar, halves
from clustex.notebook.workbench import Workbench
from clustex.page.source import Source

STAGES = ("Tokens", "Features", "Clusters", "Pattern", "Refinement", "Records")
_COUNTS = (0, *range(2, 26))  # 0 leaves the choice to the method
_CHOICES = {**CHOICES, "classes": _COUNTS, "size": _COUNTS}


def explore(
    page: Source | Example = "duke",
    labels: "LabelSource | None" = None,
    *,
    stage: str = "Records",
    **settings: Any,
) -> "Explorer":
    """A workbench that shows each stage of an extraction, and lets you change it.

    `page` is a bundled page's name, an Example, or a page as `extract` takes it. With `labels`
    it shows scores. It opens at `stage`, with any of these settings: `method`, `features` (a
    set's name), `regexes` ({name: regex}), `clusterer` (a name), `classes` and `size`.
    """
    if str(stage).capitalize() not in STAGES:
        raise ClusTexError(f"stage must be one of {', '.join(STAGES)}, not {stage!r}")
    subject = open_subject(page)
    subject = subject if labels is None else subject.with_labels(labels)
    return Explorer(Workbench(subject, **settings), stage.capitalize())


class Explorer(View):
    """Shows a Workbench, which is `bench`."""

    def __init__(self, bench: Workbench, stage: str) -> None:
        super().__init__()
        self.bench = bench
        self._subjects = {bench.subject.bundled or bench.subject.title: bench.subject}
        self._feature = ""  # the one that is painted
        self._layout = bench.subject.page, PageMarkup(bench.subject.page)

        self.pages = self.watch(Dropdown(description="Page"), self._open)
        self.upload_page = self._uploader("Upload page", self._take_page)
        self.upload_labels = self._uploader("Upload labels", self._take_labels)
        self.choices = {name: self._dropdown(name) for name in _CHOICES}
        self.stage = self.watch(ToggleButtons(options=STAGES, value=stage), lambda _: None)
        self.page = Pane("page", {"token": self._inspect})
        self.facts = Pane("token-facts")
        self.panel = Pane("stage", {"token": self._inspect} | self._panel_actions())
        self.scores = Pane("scores", {"token": self._inspect})
        self.table, self.python = Pane("table"), Pane("python")
        self.table_file = _file_box("records.csv")
        self.wrapper_file = _file_box("wrapper.json")
        self.overwrite = Checkbox(description="Overwrite", indent=False)
        self.export_table = self.button("Export table", lambda: self._export(wrapper=False))
        self.export_wrapper = self.button("Export wrapper", lambda: self._export(wrapper=True))
        self.notes = Pane("status")
        exports = [self.table_file, self.export_table, self.wrapper_file, self.export_wrapper]
        self.children = [
            bar(self.pages, self.upload_page, self.upload_labels, *exports, self.overwrite),
            bar(*self.choices.values()),
            bar(self.stage, self.message),
            self.notes,
            halves([self.page, self.facts], [self.panel, self.scores]),
            Tab([self.table, self.python], titles=["Table", "Python"]),
        ]
        self.refresh()

    @property
    def result(self) -> Extraction | None:
        """The extraction as it now stands, or None if no records were found."""
        return self.bench.result

    def draw(self) -> None:
        bench, subject = self.bench, self.bench.subject
        self._draw_controls()
        if self._layout[0] is not subject.page:
            self._layout = subject.page, PageMarkup(subject.page)
            self.page.selected, self.page.anchor = [], -1
        paint, self.panel.markup = show_stage(bench, self.stage.value, self._feature)
        if self.stage.value == "Records":
            paint.styles |= dict.fromkeys(wrong_tokens(bench)["token"].dropna(), "wrong")
        self.page.markup = self._layout[1].painted(paint)
        if not self.page.selected:
            self.page.anchor = min(paint.records, default=self.page.anchor)
        self._draw_facts()
        self.notes.markup = f.join(f.paragraph(note, style="fault") for note in bench.run.notes)
        self.notes.layout.display = None if bench.run.notes else "none"
        self.scores.markup = scores_panel(bench)
        self.table.markup = records_panel(bench)
        self.python.markup = f.preformatted(bench.code)

    def __repr__(self) -> str:
        return f"<Workbench for {self.bench.subject.title}; run this cell in JupyterLab to use it>"

    def _draw_controls(self) -> None:
        settings, subject = self.bench.settings, self.bench.subject
        self.pages.options = tuple(dict.fromkeys([*bundled_names(), *self._subjects]))
        self.pages.value = subject.bundled or subject.title
        for name, control in self.choices.items():
            value = getattr(settings, name) or 0
            control.options = {str(v or "auto"): v for v in [*_CHOICES[name], value]}
            control.value = value
            control.disabled = name != "method" and settings.method != "thesis"
        self.choices["classes"].disabled |= settings.clusterer == "HDBSCAN"

    def _draw_facts(self) -> None:
        hint = f.paragraph("Click a token to see what the method knows of it.", style="quiet")
        places = self.page.selected
        self.facts.markup = token_facts(self.bench, places[0]) if places else hint

    def _dropdown(self, name: str) -> Dropdown:
        control = Dropdown(description="Pattern size" if name == "size" else name.capitalize())
        return self.watch(control, lambda value: self.bench.change(**{name: value or None}))

    def _uploader(self, caption: str, take: Callable[[str, bytes], None]) -> FileUpload:
        def receive(files: tuple[Any, ...]) -> None:
            if files:
                control.value = ()  # so that the same file can be sent again
                take(files[0]["name"], bytes(files[0]["content"]))

        control = FileUpload(description=caption)
        return self.watch(control, receive)

    def _panel_actions(self) -> dict[str, Callable[[Event], None]]:
        bench = self.bench
        actions: dict[str, Callable[[Event], object]] = {
            "regex": lambda event: self._paint(bench.add_regex(**event.value)),
            "paint": lambda event: self._paint(event.key),
            "use": lambda event: bench.use_feature(event.key, event.value),
            "pattern": lambda event: bench.change(pattern=tuple(map(int, event.key.split()))),
            "listing": lambda event: bench.change(listing=int(event.key)),
            "keep": lambda event: bench.keep_column(event.key, event.value),
            "name": lambda event: bench.name_column(event.key, event.value),
        }
        return {name: self.acting(action) for name, action in actions.items()}

    def _paint(self, feature: str) -> None:
        self._feature = feature

    def _inspect(self, event: Event) -> None:
        if (place := int(event.key)) < len(self.bench.subject.page.texts):
            self.page.selected, self.page.anchor = [place], place
            self._draw_facts()

    def _open(self, name: str) -> None:
        self.bench.open(self._subjects.get(name) or open_subject(name))

    def _take_page(self, name: str, content: bytes) -> None:
        self.bench.open(upload_subject(name, content))
        self._remember(self.bench.subject)

    def _take_labels(self, name: str, content: bytes) -> None:
        self.bench.relabel(self.bench.subject.with_uploaded_labels(name, content))
        self._remember(self.bench.subject)

    def _remember(self, subject: Subject) -> None:
        self._subjects[subject.bundled or subject.title] = subject

    def _export(self, wrapper: bool) -> str:
        path = (self.wrapper_file if wrapper else self.table_file).value.strip()
        self.bench.export(path, wrapper, self.overwrite.value)
        self.overwrite.value = False
        return f"Wrote {path}."


def _file_box(name: str) -> Text:
    # Sent only on leaving the box, the name cannot arrive after the click that follows it.
    return Text(name, continuous_update=False, layout={"width": "115px"})
