"""A fitted judgement: boosted trees over named features, stored as JSON and read with numpy."""

import json
from collections.abc import Mapping, Sequence
from functools import cache, cached_property
from operator import itemgetter
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

_BATCH = 1024  # rows at a time, so that the work stays in the processor's cache


class Trees:
    """Complete binary trees of one depth, each with its nodes in breadth-first order.

    >>> tree = {"tests": [0], "thresholds": [40], "leaves": [-1, 2]}
    >>> Trees(["length"], bias=0.5, trees=[tree]).log_odds([[3], [90]]).tolist()
    [-0.5, 2.5]
    """

    def __init__(self, features: Sequence[str], bias: float, trees: list[dict[str, Any]]) -> None:
        self.features = list(features)
        self._bias = bias
        self._tests = np.array([tree["tests"] for tree in trees], np.intp)
        self._thresholds = np.array([tree["thresholds"] for tree in trees], float)
        self._leaves = np.array([tree["leaves"] for tree in trees], float)

    def log_odds(self, rows: ArrayLike) -> NDArray[np.float64]:
        """A score for each row of feature values, which are in the order of `features`."""
        matrix = np.asarray(rows, float).reshape(-1, len(self.features))
        scores = np.empty(len(matrix))
        for start in range(0, len(matrix), _BATCH):
            scores[start : start + _BATCH] = self._descend(matrix[start : start + _BATCH])
        return scores + self._bias

    def _descend(self, matrix: NDArray[np.float64]) -> NDArray[np.float64]:
        count, inner = self._tests.shape
        trees = np.arange(count)
        roots, rows = trees * inner, np.arange(len(matrix))[:, None] * matrix.shape[1]
        nodes = np.zeros((len(matrix), count), np.intp)
        for _ in range(inner.bit_length()):
            at = roots + nodes
            above = matrix.take(rows + self._tests.take(at)) > self._thresholds.take(at)
            nodes = 2 * nodes + 1 + above
        return self._leaves.take(trees * (inner + 1) + nodes - inner).sum(axis=1)


class Judgement:
    """A yes-or-no question that fitted trees answer, with log odds, from named features."""

    def __init__(self, weights: Path) -> None:
        self.weights = weights

    @cached_property
    def trees(self) -> Trees:
        return load_trees(self.weights)

    def __call__(self, cases: Sequence[Mapping[str, float]]) -> list[float]:
        if not cases:
            return []
        return self.trees.log_odds(list(map(itemgetter(*self.trees.features), cases))).tolist()


@cache
def load_trees(path: Path) -> Trees:
    return Trees(**json.loads(path.read_text("utf-8")))
