"""Reading the labelled sets that grouping is fitted and scored on."""

import json
from pathlib import Path

import pandas as pd

RESULTS = Path(__file__).parent / "results"
INPUT = ["title", "site", "attributes"]


def read_domains(folder):
    """Each NAME.jsonl in the folder: a line an offer, with title, site, attributes and entity."""
    paths = sorted(Path(folder).expanduser().glob("*.jsonl"))
    if not paths:
        raise SystemExit(f"{folder} holds no .jsonl files")
    return {path.stem: pd.read_json(path, lines=True, dtype=False) for path in paths}


def read_pages(labels):
    """The pages that NAME.json lists, each with its `file` in NAME/SITE/."""
    labels = Path(labels).expanduser()
    pages = pd.DataFrame(json.loads(labels.read_text("utf-8"))["pages"])
    files = zip(pages["site"], pages["path"], strict=True)
    return pages.assign(
        file=[labels.with_suffix("") / s / f"{Path(p).stem}.html" for s, p in files]
    )
