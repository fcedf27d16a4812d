"""Real listing pages, which are not bundled: where each is, its checksum, and its labels."""

import json
import os
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pandas as pd
import turbohtml
from tqdm import tqdm

from clustex.errors import ClusTexError
from clustex.evaluation.examples import DATA, Example
from clustex.evaluation.labels import Labels, Record

_FACTS = ["name", "part", "layout", "domain", "repository", "commit", "path", "license"]


def catalogue() -> pd.DataFrame:
    """A row a page: its layout, subject, source and number of labelled records."""
    rows = [
        {fact: page[fact] for fact in _FACTS} | {"records": len(page["records"])}
        for page in _read()["pages"]
    ]
    return pd.DataFrame(rows).set_index("name")


def load_real_pages(
    folder: str | os.PathLike[str] | None = None, names: list[str] | None = None
) -> list[Example]:
    """The catalogue's pages, or those in `names`, with their labels.

    They are read from `folder` as NAME.html, or else downloaded once into the user's cache.
    """
    content = _read()
    pages = {page["name"]: page for page in content["pages"]}
    for name in names or []:
        if name not in pages:
            raise ClusTexError(f"the catalogue has no page named {name!r}")
    examples = []
    for name in tqdm(pages if names is None else names, "pages", delay=2, disable=None):
        page = pages[name]
        if folder is None:
            path = _download(page, content["host"])
        else:
            path = Path(folder, f"{name}.html").expanduser()
        records = _resolve(page, path)
        labels = Labels(page["fields"], records, content["labeller"], content["kind"], path.name)
        features = "courses" if page["domain"] == "courses" else "generic"
        examples.append(Example(path, labels, features=features, encoding=page["encoding"]))
    return examples


def page_text(raw: bytes, encoding: str) -> str:
    """The text that the catalogue's offsets count in. It does not depend on the tokenizer."""
    document = turbohtml.parse(raw.decode(encoding, "replace"), positions=False)
    document.remove("script, style, template, noscript")
    return document.text


def _read() -> dict[str, Any]:
    return json.loads((DATA / "listings.json").read_text("utf-8"))


def _download(page: dict[str, Any], host: str) -> Path:
    import pooch

    url = f"{host}/{page['repository']}/{page['commit']}/{quote(page['path'])}"
    try:
        saved = pooch.retrieve(
            url, page["sha256"], f"{page['name']}.html", pooch.os_cache("clustex") / "listings"
        )
    except ValueError:
        raise ClusTexError(f"{url} is not the catalogued page: its checksum differs") from None
    except OSError as error:
        raise ClusTexError(f"cannot download {url}: {' '.join(str(error).split())}") from None
    return Path(saved)


def _resolve(page: dict[str, Any], path: Path) -> list[Record]:
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise ClusTexError(f"cannot read {path}: {error.strerror}") from None
    if sha256(raw).hexdigest() != page["sha256"]:
        raise ClusTexError(f"{path} is not the catalogued page: its checksum differs")
    text = page_text(raw, page["encoding"])

    def value(spans: str) -> str:
        ends = (map(int, span.split(":")) for span in spans.split())
        return " ".join(word for start, end in ends for word in text[start:end].split())

    return [
        Record({f: value(spans) for f, spans in zip(page["fields"], row, strict=True) if spans})
        for row in page["records"]
    ]
