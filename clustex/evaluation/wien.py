"""Kushmerick's WIEN test bed of 1997: result pages with published labels of their fields."""

import json
import re
import tarfile

from clustex.evaluation.downloads import Folder, fetch_published, unpack
from clustex.evaluation.examples import Example
from clustex.evaluation.labels import Labels, Record
from clustex.page.tree import Page

Span = list[int]

LABELLER = "Nicholas Kushmerick (WIEN, 1997)"
# Of the other labelled sites, s4 and s14 list private people, and s27 has one record a page.
SITES = [f"s{n}" for n in (1, 3, 5, 7, 8, 10, 12, 13, 15, 17, 18, 19, 20, 22, 23, 25, 28, 30)]
# These are labelled as a heading followed by all its items, which have so many fields each.
_NESTED = {"s7": 4, "s17": 2, "s18": 2}
_ENCODING = "cp1252"


def load_wien(folder: Folder = None) -> list[Example]:
    """Kushmerick's 178 listings of 18 sites, with his labels.

    Parameters
    ----------
    folder : path, optional
        Holds wien.tar.gz. Without it, that is downloaded once into the cache.

    Returns
    -------
    list of Example
        The fields have no names, so they are numbered. One that lies inside a tag, as a link's
        address does, ends in `_url` and is not scored. Where items stand under headings, each item
        is a record whose first field is its heading.
    """
    with tarfile.open(fetch_published("wien.tar.gz", folder)) as archive:
        files = {
            match[1]: content.read()
            for member in archive
            if (
                match := re.search(r"/(?:examples|labels)/(s\d+-\d+\.(?:html|label))$", member.name)
            )
            and (content := archive.extractfile(member))
        }
    examples = []
    for site in SITES:
        for name in (f"{site}-{number}" for number in range(1, 11)):
            if f"{name}.label" in files:
                page = files[f"{name}.html"]
                labels = _labels(page, _spans(files[f"{name}.label"], _NESTED.get(site)), name)
                path = unpack(f"wien/{name}.html", page)
                examples.append(Example(path, labels, encoding=_ENCODING, site=site))
    return examples


def _spans(label: bytes, width: int | None) -> list[list[Span]]:
    """Each record's (start end) pairs, from a label file's nested brackets."""
    commas = re.sub(r"(?<=[\d)])\s+(?=[\d(])", ",", label.decode())
    groups = json.loads(commas.replace("(", "[").replace(")", "]"))
    if width is None:
        return groups
    return [[g[0], *g[at : at + width]] for g in groups for at in range(1, len(g), width)]


def _labels(page: bytes, rows: list[list[Span]], name: str) -> Labels:
    html = page.decode(_ENCODING, "replace").replace("\r\n", "\n")  # as the offsets count it

    def in_tag(start: int) -> bool:
        return html.rfind("<", 0, start) > html.rfind(">", 0, start)

    def shown(start: int, end: int) -> str:
        markup = html[start:end]
        return " ".join(Page(markup).texts if re.search("[<&]", markup) else markup.split())

    fields = [
        f"field_{number}" + ("_url" if all(in_tag(start) for start, _ in spans) else "")
        for number, spans in enumerate(zip(*rows, strict=True), 1)
    ]
    records = []
    for row in rows:
        values = {
            field: html[slice(*span)] if field.endswith("_url") else shown(*span)
            for field, span in zip(fields, row, strict=True)
        }
        records.append(Record({field: text for field, text in values.items() if text}))
    return Labels(fields, records, LABELLER, "hand", f"{name}.html")
