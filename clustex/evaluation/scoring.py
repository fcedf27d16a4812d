"""evaluate(): score an extraction against labels, per cluster and for whole records."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, cached_property
from typing import Any, overload

import numpy as np
import pandas as pd

from clustex.errors import ClusTexError
from clustex.evaluation.labels import Labels, LabelSource
from clustex.evaluation.measures import COUNTS, averages, measures
from clustex.evaluation.places import comparable, locate
from clustex.evaluation.tables import Name, TableEvaluation, labelled_rows, match
from clustex.extraction.result import Extraction
from clustex.page.collector import collector_paused
from clustex.page.tree import Page

# A token's place and its comparable text, or the part of it that one value takes. A labelled
# value that the page lacks has a negative place.
Piece = tuple[int, str]
Counts = tuple[int | None, int, int, int]  # a field's cluster, TE, CE and TC

_NEARBY = 6  # tokens; a page that shows a value twice keeps the copies about this close


@overload
def evaluate(
    result: Extraction, labels: "LabelSource | Truth", beta: float = 1
) -> "Evaluation": ...
@overload
def evaluate(
    result: pd.DataFrame, labels: "LabelSource | Truth", beta: float = 1
) -> TableEvaluation: ...
@collector_paused()
def evaluate(
    result: Extraction | pd.DataFrame, labels: "LabelSource | Truth", beta: float = 1
) -> TableEvaluation:
    """Score any method's table against labels, by the strict and the tolerant measure.

    Parameters
    ----------
    result : Extraction or DataFrame
        What `extract` gave, or a table from anywhere else.
    labels : Labels, DataFrame or path
        The expected records. A path names a label file or a CSV file.
    beta : float
        The weight of recall over precision in the strict F.

    Returns
    -------
    Evaluation
        `records` has the strict scores, `tolerant` the tolerant ones, and `errors` what went
        wrong. A result of `extract` knows its tokens, so it also gets `clusters` and `before`.

    Examples
    --------
    >>> expected = pd.DataFrame({"tree": ["Oak", "Elm"], "height": ["4 m", "5 m"]})
    >>> scores = evaluate(pd.DataFrame([["Oak", 4], ["Elm", 5]]), expected)
    >>> print(scores.records["F1"], scores.tolerant["record"])
    0.0 1.0
    """
    if not isinstance(result, Extraction | pd.DataFrame):
        raise ClusTexError(
            f"evaluate takes a result of extract() or a DataFrame, not a {type(result).__name__}"
        )
    if not 0 < beta < float("inf"):
        raise ClusTexError(f"beta must be a positive number, not {beta!r}")
    if isinstance(result, pd.DataFrame):
        known = labels.labels if isinstance(labels, Truth) else Labels.load(labels)
        return TableEvaluation(result, known, beta)
    truth = labels if isinstance(labels, Truth) else Truth(result.page, labels)
    return Evaluation(result, truth, beta)


class Truth:
    """Labels found in their page. Keep one to score many results for that page more quickly."""

    def __init__(self, page: Page, labels: LabelSource) -> None:
        self.labels = Labels.load(labels)
        self.fields, self.rows = labelled_rows(self.labels)
        self.texts = list(map(cache(comparable), page.texts))
        self.pieces: dict[str, dict[Piece, str]] = {field: {} for field in self.fields}
        self.places = locate(self.labels, page)
        self._punctuation: set[int] = set()  # inside a value, and neither right nor wrong
        for number, (record, row) in enumerate(zip(self.labels.records, self.rows, strict=True)):
            for field, value in zip(self.fields, row, strict=True):
                places = self.places[number].get(field, [])
                if value and len(places) <= 1:
                    place = places[0] if places else -1 - number
                    self.pieces[field][place, value] = record.values[field]
                    continue
                for place in places:
                    if self.texts[place]:
                        self.pieces[field][place, self.texts[place]] = page.texts[place]
                    else:
                        self._punctuation.add(place)
        self._copies = self._find_copies()

    def _find_copies(self) -> dict[Piece, Piece]:
        """Unlabelled tokens that repeat a value beside it. Either one may be the one meant."""
        labelled = {piece for pieces in self.pieces.values() for piece in pieces}
        return {
            (near, text): (place, text)
            for place, text in sorted(labelled)
            for near in range(max(0, place - _NEARBY), min(len(self.texts), place + _NEARBY + 1))
            if place >= 0 and self.texts[near] == text and (near, text) not in labelled
        }

    def groups(self, pieces: Iterable[Piece], names: Iterable[Name]) -> dict[Name, set[Piece]]:
        """The pieces under each name."""
        groups = defaultdict(set)
        for piece, name in zip(pieces, names, strict=True):
            if piece[0] not in self._punctuation:
                groups[name].add(piece)
        for group in groups.values():
            for copy in sorted(self._copies.keys() & group):
                if self._copies[copy] not in group:
                    group ^= {copy, self._copies[copy]}
        return dict(groups)

    def count(self, clusters: Mapping[int, set[Piece]]) -> list[Counts]:
        """Match clusters to fields, and count for each field."""
        shared = [[len(c & self.pieces[f].keys()) for c in clusters.values()] for f in self.fields]
        # Of clusters that hold equally much of a field, the smaller is the better.
        sizes = np.array([len(cluster) for cluster in clusters.values()], dtype=float)
        matched = match(self.fields, list(clusters), np.array(shared) * (1 + 1e-9 / (1 + sizes)))
        rows = []
        for field, wanted in self.pieces.items():
            found = clusters[matched[field]] if field in matched else set()
            rows.append((matched.get(field), len(found), len(found & wanted.keys()), len(wanted)))
        return rows

    def count_clusters(self, clusters: Iterable[int]) -> list[Counts]:
        """The counts for any clustering of the page's tokens. Negative labels are noise."""
        groups = self.groups(enumerate(self.texts), clusters)
        return self.count({cluster: group for cluster, group in groups.items() if cluster >= 0})

    def score_clusters(self, clusters: Iterable[int], beta: float = 1) -> pd.DataFrame:
        """The scores by field for any clustering of the page's tokens."""
        return self.scores(self.count_clusters(clusters), beta)

    def scores(self, counts: list[Counts], beta: float) -> pd.DataFrame:
        table = pd.DataFrame(counts, pd.Index(self.fields, name="field"), ["cluster", *COUNTS])
        return measures(table.astype({"cluster": "Int64"}), beta)


class Evaluation(TableEvaluation):
    """A table's scores, and those of the clusters of tokens that it was made from."""

    def __init__(self, result: Extraction, truth: Truth, beta: float = 1) -> None:
        super().__init__(result.records, truth.labels, beta)
        self.result, self.truth = result, truth
        tokens, texts = result.tokens, result.page.texts
        if len(texts) != len(truth.texts):
            raise ClusTexError("the labels were located in another page than the result's")
        places, parts = tokens.index.tolist(), tokens["text"].tolist()
        pieces = [
            (place, truth.texts[place] if part == texts[place] else comparable(part))
            for place, part in zip(places, parts, strict=True)
        ]
        self._text_of = dict(zip(pieces, parts, strict=True))
        self._columns = truth.groups(pieces, tokens["field"].fillna("").tolist())
        # As in the thesis, a cluster that makes no column is discarded.
        reported = set(tokens.loc[tokens["field"].notna(), "refined"].tolist())
        refined = truth.groups(pieces, tokens["refined"].tolist())
        self._clusters = {c: refined[c] for c in sorted(refined) if c in reported}
        self.cluster_counts = truth.count(self._clusters)

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """A row a field: its cluster after refinement, TE, CE, TC, P, R and F."""
        return self.truth.scores(self.cluster_counts, self.beta)

    @cached_property
    def before(self) -> pd.DataFrame:
        """As `clusters`, for the clusterer's own output."""
        return self.truth.score_clusters(self.result.listing.clusters, self.beta)

    @cached_property
    def table(self) -> pd.DataFrame:
        """The clusters, their micro and macro averages, and whole records, in one table."""
        parts = [self.clusters, averages(self.clusters, self.beta), self.records.to_frame().T]
        return pd.concat(parts).astype(dict.fromkeys(["cluster", *COUNTS], "Int64"))

    def _errors(self) -> list[tuple[Any, ...]]:
        rows: list[tuple[Any, ...]] = []
        page = self.result.page
        for field, cluster in self.clusters["cluster"].items():
            found, wanted = self._clusters.get(cluster, set()), self.truth.pieces[str(field)]
            for piece in sorted(found ^ wanted.keys()):
                error = "extra" if piece in found else "missed"
                text = wanted.get(piece) or self._text_of.get(piece) or page.texts[piece[0]]
                place = piece[0] if piece[0] >= 0 else None
                rows.append(("cluster", error, field, text, place, None))
        return rows + super()._errors()

    def _tokens_shared(self, field: str, column: str) -> int:
        return len(self._columns.get(column, set()) & self.truth.pieces[field].keys())

    def _caption(self) -> str:
        return f"{self.labels.page or self.result.page.name}, {self.labels.credit}"
