"""Real pages, which are not bundled: where each is, its checksum, and its labels."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

import pandas as pd
from tqdm import tqdm

from clustex.errors import ClusTexError
from clustex.evaluation.downloads import Folder, fetch
from clustex.evaluation.examples import DATA, Example
from clustex.evaluation.labels import Labels, Record
from clustex.evaluation.selectors import select_records

PARTS = ("tuning", "aside")
LABELLER = "a language model"
_FACTS = ["part", "layout", "domain", "repository", "commit", "path", "license", "count"]


class DetailSite(NamedTuple):
    name: str
    pages: list[Path]
    labels: Labels  # a record for each page, in order


def catalogue() -> pd.DataFrame:
    """A row a listing: its part, layout, subject, source and number of labelled records.

    Returns
    -------
    DataFrame
        Indexed by the names that `load_real_pages` takes. Nothing is downloaded.

    Examples
    --------
    >>> sorted(set(catalogue()["part"]))
    ['aside', 'tuning']
    """
    table = pd.DataFrame(entries("listings")).set_index("name")
    return table[_FACTS].rename(columns={"count": "records"})


def load_real_pages(
    folder: Folder = None, names: list[str] | None = None, part: str | None = None
) -> list[Example]:
    """The catalogue's listings, with their labels, which a model made.

    Parameters
    ----------
    folder : path, optional
        Holds the pages as NAME.html. Without it they are downloaded once into the cache.
    names : list of str, optional
        Only these pages.
    part : {"tuning", "aside"}, optional
        Only the pages that the default method was fitted on, or only those of other sites.
    """
    examples = []
    for page in _progress(entries("listings", part, names)):
        path = fetch(page, f"{page['name']}.html", "listings", folder)
        labels = _labels([path], page, path.name)
        features = "courses" if page["domain"] == "courses" else "generic"
        examples.append(Example(path, labels, features=features, encoding=page["encoding"]))
    return examples


def load_pages_without_listing(folder: Folder = None, part: str | None = None) -> list[Path]:
    """Articles, forms and empty searches, which a method should refuse. A model chose them.

    Parameters
    ----------
    folder : path, optional
        Holds the pages as NAME.html. Without it they are downloaded once into the cache.
    part : {"tuning", "aside"}, optional
        As for `load_real_pages`.

    Returns
    -------
    list of Path
    """
    pages = _progress(entries("no-listing", part))
    return [fetch(page, f"{page['name']}.html", "no-listing", folder) for page in pages]


def load_detail_sites(folder: Folder = None) -> list[DetailSite]:
    """Sites with one record a page, for `one_per_page=True`.

    Parameters
    ----------
    folder : path, optional
        Holds the pages as SITE/NN.html. Without it they are downloaded once into the cache.

    Returns
    -------
    list of DetailSite
        Each has a `name`, its `pages`, and model-made `labels` with a record for each page.
    """
    sites = []
    for site in _progress(entries("details")):
        pages = [
            fetch(site | page, f"{site['name']}/{number:02}.html", "details", folder)
            for number, page in enumerate(site["pages"])
        ]
        sites.append(DetailSite(site["name"], pages, _labels(pages, site, site["name"])))
    return sites


def entries(
    collection: str, part: str | None = None, names: list[str] | None = None
) -> list[dict[str, Any]]:
    """The catalogue's entries as they are stored."""
    if part not in (None, *PARTS):
        raise ClusTexError(f"part must be 'tuning' or 'aside', not {part!r}")
    named = {entry["name"]: entry for entry in _read(collection)}
    for name in names or []:
        if name not in named:
            raise ClusTexError(f"the catalogue has no page named {name!r}")
    chosen = named.values() if names is None else map(named.__getitem__, names)
    return [entry for entry in chosen if part in (None, entry["part"])]


def digest(records: list[dict[str, str]]) -> int:
    """A checksum of the selected text, which shows that the parser still builds the same tree."""
    return crc32(json.dumps(records).encode())


def _labels(pages: list[Path], entry: dict[str, Any], name: str) -> Labels:
    markup = (page.read_bytes().decode(entry["encoding"], "replace") for page in pages)
    rows = [row for html in markup for row in select_records(html, entry)]
    if digest(rows) != entry["digest"]:
        raise ClusTexError(f"this lxml reads {name} differently, so its labels do not hold")
    records = [Record({field: text for field, text in row.items() if text}) for row in rows]
    return Labels(list(rows[0]), records, LABELLER, "model", name)


def _read(collection: str) -> list[dict[str, Any]]:
    lines = (DATA / "catalogue" / f"{collection}.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines]


def _progress(pages: list[dict[str, Any]]) -> Iterable[dict[str, Any]]:
    return tqdm(pages, "pages", delay=2, disable=None, leave=False)
