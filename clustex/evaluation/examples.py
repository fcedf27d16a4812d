"""Labelled pages: the bundled ones by name, or a folder of the user's own."""

import json
import os
import re
from importlib.resources import files
from pathlib import Path
from typing import Any

from clustex.errors import ClusTexError
from clustex.evaluation.labels import Labels, LabelSource
from clustex.page.source import parse

DATA = Path(str(files("clustex.data")))
BUNDLED = DATA / "reconstructions"
_PAGES = (".html", ".htm", ".xhtml")


class Example:
    """A page with its labels, and what the thesis's method is told about it.

    It can be used as the page's path, and `html` is the page's markup.

    Parameters
    ----------
    page : path
        The saved page.
    labels : path, Labels or DataFrame
        Its records.
    name : str, optional
        By default the file's name, without its ending.
    features : str, default "generic"
        The preset of the page's domain.
    hints : dict, optional
        The options of the hinted run. By default its pattern size is the number of fields that
        most records fill.
    encoding : str, optional
        For a page that declares a wrong one.
    site : str, optional
        Pages of one site count as one observation in the statistics. By default it is the name,
        so that "shop" and "shop--2" share one.
    """

    def __init__(
        self,
        page: str | os.PathLike[str],
        labels: LabelSource,
        name: str = "",
        features: str = "generic",
        hints: dict[str, Any] | None = None,
        encoding: str | None = None,
        site: str = "",
    ) -> None:
        self.page, self.labels = Path(page), Labels.load(labels)
        self.encoding = encoding
        self.name, self.features = name or self.page.stem, features
        self.site = site or re.sub(r"--\d+$", "", self.name)
        filled = self.labels.table.notna().mean()
        usual = sum(share > 0.5 and not str(f).endswith("_url") for f, share in filled.items())
        self.hints = {"size": max(2, usual)} if hints is None else hints

    @property
    def credit(self) -> str:
        """What a score on this page rests on: who labelled it, and whether it was rebuilt."""
        return ("reconstruction, " if self.page.parent == BUNDLED else "") + self.labels.credit

    @property
    def html(self) -> str:
        return parse(self.page, encoding=self.encoding).html

    def __fspath__(self) -> str:
        return str(self.page)

    def __repr__(self) -> str:
        return f"<Example {self.name}: {len(self.labels.records)} records, {self.credit}>"


def load_example(name: str) -> Example:
    """A bundled reconstruction of one of the thesis's pages.

    Parameters
    ----------
    name : str
        "calgary", "nyu", "duke", "columbia", "buy_com", "running_page" or "marathonguide".

    Returns
    -------
    Example

    Examples
    --------
    >>> load_example("duke").labels.table.shape
    (93, 3)
    """
    if name not in (settings := _settings()):
        raise ClusTexError(f"no bundled page is named {name!r}; choose from {', '.join(settings)}")
    return Example(BUNDLED / f"{name}.html", BUNDLED / f"{name}.json", **settings[name])


def load_examples(folder: str | os.PathLike[str] | None = None) -> list[Example]:
    """The seven reconstructions, or a folder's NAME.html with NAME.json or NAME.csv as labels.

    Parameters
    ----------
    folder : path, optional
        Your own pages. One that is named like a bundled one gets its feature preset and hints.

    Returns
    -------
    list of Example
    """
    settings = _settings()
    if folder is None:
        return [load_example(name) for name in settings]
    try:
        paths = sorted(p for p in Path(folder).expanduser().iterdir() if not p.name.startswith("."))
    except OSError as error:
        raise ClusTexError(f"cannot read {folder}: {error.strerror}") from None
    by_name = {(path.stem, path.suffix.lower()): path for path in paths}
    examples = []
    for page in (path for path in paths if path.suffix.lower() in _PAGES):
        found = [by_name[page.stem, s] for s in (".json", ".csv") if (page.stem, s) in by_name]
        if not found:
            raise ClusTexError(f"{page} has no labels; add {page.stem}.json or {page.stem}.csv")
        examples.append(Example(page, found[0], **settings.get(page.stem.lower(), {})))
    if not examples:
        raise ClusTexError(f"{folder} holds no .html pages")
    return examples


def _settings() -> dict[str, dict[str, Any]]:
    return json.loads((DATA / "settings.json").read_text("utf-8"))
