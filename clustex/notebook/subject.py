"""The page that a widget works on: bundled, given or uploaded, and its labels if it has any."""

import os
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from clustex.errors import ClusTexError
from clustex.evaluation.examples import BUNDLED, Example, load_example
from clustex.evaluation.labels import Labels, LabelSource
from clustex.evaluation.places import Places, locate
from clustex.evaluation.scoring import Truth
from clustex.notebook.display.upload import keep_upload
from clustex.page.source import Source, is_url, parse
from clustex.page.tree import Page

MAX_TOKENS = 50_000  # a browser takes seconds to lay out more


@dataclass(frozen=True)
class Subject:
    page: Page
    title: str  # for the reader: a file's name without its folder
    source: str = ""  # the path or address by which Python finds the page, if there is one
    bundled: str = ""  # its name, if it is a reconstruction
    features: str = "generic"
    truth: Truth | None = None
    labels_code: str = ""  # an expression for the labels, if there is one
    uploaded: bool = False

    def __post_init__(self) -> None:
        if len(self.page.texts) > MAX_TOKENS:
            raise ClusTexError(
                f"{self.title} has {len(self.page.texts):,} tokens, and a widget shows at most "
                f"{MAX_TOKENS:,}; give it a part of the page"
            )

    @property
    def key(self) -> str:
        """What tells the page from the others that a workbench has seen."""
        return self.bundled or (self.source if self.uploaded else self.title)

    def with_labels(self, source: LabelSource) -> "Subject":
        truth = Truth(self.page, source)
        self.locate(truth.labels, "the labels")
        code = repr(os.fspath(source)) if isinstance(source, str | os.PathLike) else ""
        return replace(self, truth=truth, labels_code=code)

    def with_uploaded_labels(self, name: str, content: bytes) -> "Subject":
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "labels" + Path(name).suffix)
            path.write_bytes(content)
            try:
                labels = Labels.load(path)
            except ClusTexError as error:
                raise ClusTexError(str(error).replace(str(path), name)) from None
        labelled = self.with_labels(labels)
        return replace(labelled, labels_code=repr(keep_upload(name, content).as_posix()))

    def locate(self, labels: Labels, name: str) -> list[Places]:
        """The labels' places, unless they are plainly those of another page."""
        located = locate(labels, self.page)
        found = [
            bool(places.get(field))
            for record, places in zip(labels.records, located, strict=True)
            for field in record.values
            if not field.endswith("_url")
        ]
        if 2 * sum(found) < len(found):
            raise ClusTexError(
                f"{self.title} lacks {found.count(False)} of the {len(found)} values in {name}, "
                "which must be for another page"
            )
        return located

    def brief(self, message: object) -> str:
        """The message with the page's title in place of its path."""
        return str(message).replace(self.page.name, self.title)


def bundled_names() -> list[str]:
    return sorted(path.stem for path in BUNDLED.glob("*.html"))


def open_subject(source: Source | Example) -> Subject:
    """A bundled page by name, an Example, or anything that `parse` reads."""
    if isinstance(source, Example):
        subject = open_subject(
            parse(source.page, encoding=source.encoding) if source.encoding else source.page
        )
        if subject.truth and subject.truth.labels == source.labels:
            return subject
        return replace(subject, features=source.features).with_labels(source.labels)
    if isinstance(source, str) and source in bundled_names() and not os.path.isfile(source):
        source = load_example(source).page
    page = parse(source)
    if is_url(page.name):
        return Subject(page, page.name, page.name if isinstance(source, str) else "")
    path = Path(page.name)
    if path.parent.resolve() == BUNDLED.resolve() and path.stem in bundled_names():
        example = load_example(path.stem)
        truth = Truth(page, example.labels)
        return Subject(page, path.name, "", example.name, example.features, truth, "example.labels")
    return Subject(page, path.name, page.name if isinstance(source, str | os.PathLike) else "")


def upload_subject(name: str, content: bytes) -> Subject:
    """The page, with a copy of it kept where the workbench's Python will read it."""
    if Path(name).suffix.lower() in (".csv", ".tsv", ".json"):
        raise ClusTexError(f"{name} is not a page; if it holds labels, use Upload labels")
    try:
        page = parse(content)
    except ClusTexError as error:
        raise ClusTexError(str(error).replace("<bytes>", name)) from None
    page.name = name
    subject = Subject(page, name, uploaded=True)
    return replace(subject, source=keep_upload(name, content).as_posix())
