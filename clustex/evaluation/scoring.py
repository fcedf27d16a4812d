"""evaluate(): score an extraction against labels, per cluster and for whole records."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from html import escape
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from clustex.errors import ClusTexError
from clustex.evaluation.labels import Labels, LabelSource
from clustex.evaluation.measures import COUNTS, averages, measures
from clustex.evaluation.places import comparable, locate
from clustex.extraction.result import Extraction
from clustex.page.tree import Page

# A token's place and its comparable text, or the part of it that one value takes. A labelled
# value that the page lacks has a negative place.
Piece = tuple[int, str]
Counts = tuple[int | None, int, int, int]  # a field's cluster, TE, CE and TC
Name = TypeVar("Name", bound=Hashable)

_NEARBY = 6  # tokens; a page that shows a value twice keeps the copies about this close


def evaluate(result: Extraction, labels: "LabelSource | Truth", beta: float = 1) -> "Evaluation":
    """Score a result against a label file, a CSV file of expected records, or a DataFrame.

    `beta` is the weight of recall over precision in F.
    """
    if not isinstance(result, Extraction):
        raise ClusTexError(f"evaluate takes a result of extract(), not a {type(result).__name__}")
    if not 0 < beta < float("inf"):
        raise ClusTexError(f"beta must be a positive number, not {beta!r}")
    truth = labels if isinstance(labels, Truth) else Truth(result.page, labels)
    return Evaluation(result, truth, beta)


class Truth:
    """Labels found in their page. Keep one to score many results for that page more quickly."""

    def __init__(self, page: Page, labels: LabelSource) -> None:
        self.labels = Labels.load(labels)
        self.fields = [field for field in self.labels.fields if not field.endswith("_url")]
        self.rows = [
            tuple(comparable(record.values.get(field, "")) for field in self.fields)
            for record in self.labels.records
        ]
        if not any(map(any, self.rows)):
            raise ClusTexError("the labels hold no records")
        self.texts = [comparable(text) for text in page.texts]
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
        matched = _match(self.fields, list(clusters), np.array(shared) * (1 + 1e-9 / (1 + sizes)))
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


class Evaluation:
    """An extraction's scores, as fractions, and the errors behind them."""

    def __init__(self, result: Extraction, truth: Truth, beta: float = 1) -> None:
        self.result, self.truth, self.beta = result, truth, beta
        self.labels = truth.labels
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
        found, wanted = Counter(self._rows), Counter(truth.rows)
        self.record_counts = [found.total(), (found & wanted).total(), wanted.total()]

    @cached_property
    def clusters(self) -> pd.DataFrame:
        """A row a field: its cluster after refinement, TE, CE, TC, P, R and F."""
        return self.truth.scores(self.cluster_counts, self.beta)

    @cached_property
    def before(self) -> pd.DataFrame:
        """As `clusters`, for the clusterer's own output."""
        return self.truth.score_clusters(self.result.listing.clusters, self.beta)

    @cached_property
    def records(self) -> pd.Series:
        """TE, CE, TC, P, R and F for whole records. One wrong or missing value fails a record."""
        return measures(pd.DataFrame([self.record_counts], ["records"], COUNTS), self.beta).iloc[0]

    @cached_property
    def columns(self) -> dict[str, str]:
        """The result's column for each labelled field that has one."""
        truth = self.truth
        held = {name: Counter(filter(None, cells)) for name, cells in self._cells.items()}
        worth = []
        for field, cells in zip(truth.fields, zip(*truth.rows, strict=True), strict=True):
            wanted, pieces = Counter(cells), truth.pieces[field].keys()
            # Places tell apart columns of like values, such as home and away teams.
            worth.append(
                [
                    (wanted & held[name]).total() + len(self._columns.get(name, set()) & pieces)
                    for name in held
                ]
            )
        return _match(truth.fields, list(held), np.array(worth))

    @cached_property
    def table(self) -> pd.DataFrame:
        """The clusters, their micro and macro averages, and whole records, in one table."""
        parts = [self.clusters, averages(self.clusters, self.beta), self.records.to_frame().T]
        return pd.concat(parts).astype(dict.fromkeys(["cluster", *COUNTS], "Int64"))

    @cached_property
    def errors(self) -> pd.DataFrame:
        """A row for each "extra" (TE - CE) and each "missed" (TC - CE) token or record.

        `token` is a place in the page. `record` is a row of the result, or if missed of the labels.
        """
        rows: list[tuple[Any, ...]] = []
        page = self.result.page
        for field, cluster in self.clusters["cluster"].items():
            found, wanted = self._clusters.get(cluster, set()), self.truth.pieces[str(field)]
            for piece in sorted(found ^ wanted.keys()):
                error = "extra" if piece in found else "missed"
                text = wanted.get(piece) or self._text_of.get(piece) or page.texts[piece[0]]
                place = piece[0] if piece[0] >= 0 else None
                rows.append(("cluster", error, field, text, place, None))
        sides = [
            ("extra", self._rows, self.truth.rows, self.result.records[[*self.columns.values()]]),
            ("missed", self.truth.rows, self._rows, self.labels.table[self.truth.fields]),
        ]
        for error, these, those, table in sides:
            spare, cells = Counter(those), table.fillna("").to_numpy().tolist()
            for number, row in enumerate(these):
                spare[row] -= 1
                if spare[row] < 0:
                    rows.append(("record", error, None, " | ".join(cells[number]), None, number))
        frame = pd.DataFrame(rows, columns=["level", "error", "field", "text", "token", "record"])
        return frame.astype({"token": "Int64", "record": "Int64"})

    @cached_property
    def _cells(self) -> dict[str, list[str]]:
        return {
            str(name): [comparable(text) for text in cells.fillna("").tolist()]
            for name, cells in self.result.records.items()
            if not str(name).endswith("_url")
        }

    @cached_property
    def _rows(self) -> list[tuple[str, ...]]:
        """The result's records, rearranged into the labelled fields."""
        blank, matched = [""] * len(self.result.records), self.columns
        columns = (self._cells[matched[f]] if f in matched else blank for f in self.truth.fields)
        return list(zip(*columns, strict=True))

    def __repr__(self) -> str:
        return f"{self._caption()}\n{self._shown().to_string()}"

    def _repr_html_(self) -> str:
        return f"<div><p>{escape(self._caption())}</p>{self._shown().to_html(border=0)}</div>"

    def _caption(self) -> str:
        return f"{self.labels.page or self.result.page.name}, {self.labels.credit}"

    def _shown(self) -> pd.DataFrame:
        cells = self.table.astype(object).where(self.table.notna(), "")
        return cells.map(lambda value: f"{value:.3f}" if isinstance(value, float) else value)


def _match(fields: list[str], names: list[Name], worth: np.ndarray) -> dict[str, Name]:
    """The one-to-one pairing of most worth, without pairs that have none."""
    pairs = zip(*linear_sum_assignment(worth, maximize=True), strict=True)
    return {fields[row]: names[column] for row, column in pairs if worth[row, column] > 0}
