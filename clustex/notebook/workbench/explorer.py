"""explore(): the workbench as a widget."""

from collections.abc import Callable
from typing import Any

from ipywidgets import Dropdown, Tab, ToggleButtons

from clustex.errors import ClusTexError
from clustex.evaluation.examples import Example
from clustex.evaluation.labels import LabelSource
from clustex.extraction.result import Extraction
from clustex.notebook.display import fragments as f
from clustex.notebook.display.exports import Exports
from clustex.notebook.display.page_markup import PageMarkup
from clustex.notebook.display.pane import Event, Frame, Pane
from clustex.notebook.display.upload import Upload
from clustex.notebook.display.view import View, bar, halves
from clustex.notebook.subject import bundled_names, open_subject, upload_subject
from clustex.notebook.workbench.bench import Workbench
from clustex.notebook.workbench.legend import legend
from clustex.notebook.workbench.reports import records_panel, scores_panel, summary, wrong_tokens
from clustex.notebook.workbench.settings import CHOICES
from clustex.notebook.workbench.stages import show_stage, token_facts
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

    Parameters
    ----------
    page : name, Example or page
        A bundled page's name, or one page as `extract` takes it.
    labels : Labels, label file, CSV file or DataFrame, optional
        The page's right records. With them it shows scores and wrong tokens.
    stage : {"Tokens", "Features", "Clusters", "Pattern", "Refinement", "Records"}
        The stage that it opens at.
    **settings
        `method` is "structure" or "thesis". The thesis's method takes `features` (a set's name),
        `regexes` ({name: regex}), `clusterer` (a name), `classes` and the pattern's `size`.

    Returns
    -------
    Explorer
        A widget. Its `result` is the extraction as it now stands.

    Examples
    --------
    >>> workbench = explore("nyu", method="thesis", stage="Clusters")
    >>> workbench.result.records.empty
    False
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
        self._feature = ""  # the one that is painted
        self._layout = bench.subject.page, PageMarkup(bench.subject.page)

        self.pages = self.watch(Dropdown(description="Page"), self._open)
        self.upload_page = self._uploader("Upload page", self._take_page)
        self.upload_labels = self._uploader("Upload labels", self._take_labels)
        self.choices = {name: self._dropdown(name) for name in _CHOICES}
        self.stage = self.watch(
            ToggleButtons(options=STAGES, value=stage, description="Stage"), lambda _: None
        )
        self.page = Pane("page", {"token": self._inspect})
        self.legend, self.facts = Pane("legend"), Pane("token-facts")
        self.panel = Pane("stage", {"token": self._inspect} | self._panel_actions())
        self.scores = Pane("scores", {"token": self._inspect})
        self.table, self.python = Pane("table"), Pane("python")
        self.exports = Exports(self)
        self.exports.add("table", "records.csv", bench.export_table)
        self.exports.add("wrapper", "wrapper.json", bench.export_wrapper)
        self.summary, self.notes = Pane("summary"), Pane("status")
        self.children = [
            Frame(),
            bar(self.pages, self.upload_page, self.upload_labels),
            bar(*self.choices.values()),
            self.exports.bar,
            bar(self.summary, self.message),
            self.notes,
            bar(self.stage),
            self.legend,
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
        self.legend.markup = legend(bench, self.stage.value, paint)
        self.page.markup = self._layout[1].painted(paint)
        if not self.page.selected:
            self.page.anchor = min(paint.records, default=self.page.anchor)
        self._draw_facts()
        self.notes.markup = f.faults(bench.run.notes)
        self.summary.markup = summary(bench)
        self.scores.markup = scores_panel(bench)
        self.table.markup = records_panel(bench)
        self.python.markup = f.preformatted(bench.code)

    def __repr__(self) -> str:
        return f"<Workbench for {self.bench.subject.title}; run this cell in JupyterLab to use it>"

    def _draw_controls(self) -> None:
        settings, subject = self.bench.settings, self.bench.subject
        self.pages.options = tuple(dict.fromkeys([*bundled_names(), *self.bench.visited]))
        self.pages.value = subject.key
        for name, control in self.choices.items():
            value = getattr(settings, name) or 0
            control.options = {str(v or "auto"): v for v in [*_CHOICES[name], value]}
            control.value = value
            in_use = name == "method" or settings.method == "thesis"
            control.layout.display = None if in_use else "none"
        self.choices["classes"].disabled = settings.clusterer == "HDBSCAN"

    def _draw_facts(self) -> None:
        hint = f.paragraph("Click a token to see what the method knows of it.", style="quiet")
        keys, size = self.page.selected, len(self.bench.subject.page.texts)
        # A part of a token has a key beyond the places; see Selectable.key.
        self.facts.markup = token_facts(self.bench, keys[0] % size) if keys and size else hint

    def _dropdown(self, name: str) -> Dropdown:
        control = Dropdown(description="Pattern size" if name == "size" else name.capitalize())
        return self.watch(control, lambda value: self.bench.change(**{name: value or None}))

    def _uploader(self, caption: str, take: Callable[[str, bytes], object]) -> Upload:
        return Upload(caption, self.acting(lambda upload: take(*upload.take())))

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
        self.page.selected, self.page.anchor = [int(event.key)], int(event.key)
        self._draw_facts()

    def _open(self, key: str) -> str:
        work = self.bench.visited.get(key)
        return self.bench.open(work.subject if work else open_subject(key))

    def _take_page(self, name: str, content: bytes) -> str:
        last, subject = self.bench.subject, upload_subject(name, content)
        said = self.bench.open(subject)
        return f"Copied to {subject.source}. Your work on {last.key} is kept under Page. {said}"

    def _take_labels(self, name: str, content: bytes) -> None:
        self.bench.relabel(self.bench.subject.with_uploaded_labels(name, content))
