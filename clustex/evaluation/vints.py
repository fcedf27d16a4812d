"""The ViNTs test beds (Zhao et al., WWW 2005): search results labelled as records, not fields."""

import re
import zipfile

import numpy as np
import pandas as pd
from lxml import etree
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from clustex.evaluation.downloads import Folder, fetch_published, unpack
from clustex.evaluation.examples import Example
from clustex.evaluation.labels import Labels, Record
from clustex.evaluation.measures import f_measure

LABELLER = "the publishers of the ViNTs test beds' record labels"
_ADDRESS = re.compile(r"[/?=&]|.\.(?:gif|jpe?g|html?)\b")


def load_vints(folder: Folder = None) -> list[Example]:
    """The 199 pages of search results in the ViNTs test beds, with their published labels.

    Parameters
    ----------
    folder : path, optional
        Holds zhao1.zip and zhao2.zip. Without it, they are downloaded once into the cache.

    Returns
    -------
    list of Example
        Each record has one field, `text`. Score a table on them with `overlap_f1`.
    """
    examples = []
    for bed in (1, 2):
        with zipfile.ZipFile(fetch_published(f"zhao{bed}.zip", folder)) as archive:
            pages = etree.fromstring(archive.read(f"zhao{bed}_groundtruth.xml"))
            for number, page in enumerate(pages):
                path = unpack(f"vints/vints{bed}-{number:03}.html", archive.read(page.get("id")))
                records = [Record({"text": r.findtext("text")}) for r in page.iter("srr")]
                labels = Labels(["text"], records, LABELLER, "unknown", path.name)
                examples.append(Example(path, labels, site=page.get("id").split("/")[-2]))
    return examples


def overlap_f1(table: pd.DataFrame, labels: Labels) -> float:
    """Record F1, where a row matches a record if it holds half of that record's words.

    These labels are often only the start of a record, mixed with link addresses, so `evaluate`
    would fail rows that are right.

    Parameters
    ----------
    table : DataFrame
    labels : Labels

    Returns
    -------
    float

    Examples
    --------
    >>> labels = Labels.load(pd.DataFrame({"text": ["Red oak http://a.example", "Tall elm tree"]}))
    >>> overlap_f1(pd.DataFrame([["Red oak", "4 m"], ["Tall ash", "5 m"]]), labels)
    0.5
    """
    rows = [_words(" ".join(map(str, row.dropna()))) for _, row in table.iterrows()]
    holds = np.zeros((len(labels.records), len(rows)), dtype=bool)
    for number, record in enumerate(labels.records):
        text = " ".join(record.values.values())
        prose = _words(" ".join(part for part in text.split() if not _ADDRESS.search(part)))
        wanted = prose if len(prose) > 1 else _words(text)
        holds[number] = [len(wanted & row) >= len(wanted) / 2 for row in rows]
    matched = int((maximum_bipartite_matching(csr_array(holds)) >= 0).sum())
    return f_measure(len(rows), matched, len(labels.records))


def _words(text: str) -> set[str]:
    return set(re.findall("[a-z0-9]+", text.lower()))  # the labels keep only ASCII
