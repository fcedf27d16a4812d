"""AutoClass (Cheeseman and Stutz, 1996): a Bernoulli mixture that chooses its class count."""

import warnings
from collections.abc import Iterator
from math import lgamma
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy.special import betaln, entr, gammaln, rel_entr
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from clustex.clusterers.settings import check_count

Array = NDArray[Any]
_START_SIZES = (2, 3, 5, 7, 10, 15, 25)
_LEAST_CLASS = 0.5  # rows; a class with fewer is deleted
_LEAST_GAIN = 0.1  # nats; less is the same solution, converged a little further
# EM stops when a cycle gains fewer nats a row. Only the winner needs to be exact.
_ROUGH, _EXACT = 2e-3, 1e-5


class _Try(NamedTuple):
    score: float
    memberships: Array  # classes by distinct rows
    converged: bool


class AutoClass(ClusterMixin, BaseEstimator):
    """A Bayesian mixture of independent yes/no features, with AutoClass C's priors and score.

    A feature that is not 0 or 1 is cut at its mean, and a constant one is ignored. The class
    count is chosen unless `n_clusters` fixes it. The search makes at most `max_tries` runs of EM,
    each of at most `max_iter` cycles.

    Fitting sets `labels_` (0 is the largest class), `n_clusters_`, `weights_`, `probabilities_`
    (classes by features), `score_` (the Cheeseman-Stutz log marginal likelihood), `scores_` (the
    best score at each class count tried), `converged_` and `n_iter_` (cycles in all).

    >>> AutoClass().fit([[1, 1, 0, 0]] * 9 + [[0, 0, 1, 1]] * 6).n_clusters_
    2
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        max_tries: int = 200,
        max_iter: int = 200,
        random_state: int | None = 0,
    ) -> None:
        self.n_clusters = n_clusters
        self.max_tries = max_tries
        self.max_iter = max_iter
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Find the classes of the rows of X."""
        if self.n_clusters is not None:
            check_count("n_clusters", self.n_clusters)
        check_count("max_tries", self.max_tries)
        check_count("max_iter", self.max_iter)
        values = validate_data(self, X)
        self.thresholds_ = np.where(((values == 0) | (values == 1)).all(0), 0.5, values.mean(0))
        bits = values > self.thresholds_
        self._varying = bits.any(axis=0) & ~bits.all(axis=0)
        # Token features repeat heavily, so EM runs on the distinct rows, with weights.
        packed = np.ascontiguousarray(np.packbits(bits, axis=1))
        keys = packed.view(f"V{packed.shape[1]}").ravel()
        _, first, inverse, counts = np.unique(
            keys, return_index=True, return_inverse=True, return_counts=True
        )
        rows = bits[first].astype(float)
        search = _Search(rows[:, self._varying], counts, self.n_clusters, self.max_iter)
        best = search.run(self.max_tries, np.random.default_rng(self.random_state))

        weights, probabilities = _maximise(best.memberships, rows, counts)
        memberships, _ = _expect(weights, probabilities[:, self._varying], search.rows)
        labels = memberships.argmax(axis=0)
        order = np.argsort(-np.bincount(labels, counts, len(weights)), kind="stable")
        self.labels_ = np.argsort(order)[labels][inverse]
        self.weights_, self.probabilities_ = weights[order], probabilities[order]
        self.n_clusters_ = len(order)
        self.score_, self.scores_ = best.score, dict(sorted(search.scores.items()))
        self.converged_, self.n_iter_ = best.converged, search.cycles
        if not self.converged_:
            message = f"EM did not converge in {self.max_iter} cycles; raise max_iter"
            warnings.warn(message, ConvergenceWarning, stacklevel=2)
        return self

    def predict_proba(self, X: ArrayLike) -> Array:
        """Each row's probability of belonging to each class."""
        check_is_fitted(self)
        bits = (validate_data(self, X, reset=False) > self.thresholds_)[:, self._varying]
        return _expect(self.weights_, self.probabilities_[:, self._varying], bits)[0].T

    def predict(self, X: ArrayLike) -> Array:
        """Each row's most probable class."""
        return self.predict_proba(X).argmax(axis=1)

    def telling_features(self, top: int = 3) -> pd.DataFrame:
        """Each class's `top` features by influence, with their probability in it and overall.

        Influence is the divergence, in nats, of the first probability from the second. A feature
        may tell by its absence.
        """
        check_is_fitted(self)
        unnamed = [f"x{column}" for column in range(self.n_features_in_)]
        names = np.asarray(getattr(self, "feature_names_in_", unnamed))[self._varying]
        inside = self.probabilities_[:, self._varying]
        overall = self.weights_ @ inside
        influence = rel_entr(inside, overall) + rel_entr(1 - inside, 1 - overall)
        rows = [
            (label, names[f], inside[label, f], overall[f], influence[label, f])
            for label in range(self.n_clusters_)
            for f in np.argsort(-influence[label], kind="stable")[:top]
        ]
        return pd.DataFrame(
            rows, columns=["cluster", "feature", "probability", "overall", "influence"]
        )


def _maximise(memberships: Array, rows: Array, counts: Array) -> tuple[Array, Array]:
    """The M step: class weights, and each feature's probability in each class."""
    mass = memberships * counts
    sizes = mass.sum(axis=1)
    weights = sizes + 1 / len(sizes)
    return weights / weights.sum(), (mass @ rows + 0.5) / (sizes[:, None] + 1)


def _expect(weights: Array, probabilities: Array, rows: Array) -> tuple[Array, Array]:
    """The E step: memberships (classes by rows), and each row's log likelihood."""
    absent = np.log1p(-probabilities)
    joint = (np.log(probabilities) - absent) @ rows.T
    joint += (np.log(weights) + absent.sum(axis=1))[:, None]
    peak = joint.max(axis=0)
    joint -= peak
    np.exp(joint, out=joint)
    total = joint.sum(axis=0)
    joint /= total
    return joint, peak + np.log(total)


def _score(memberships: Array, rows: Array, counts: Array) -> float:
    """Cheeseman-Stutz: the evidence of the completed data, plus the memberships' entropy."""
    mass = memberships * counts
    sizes, ones = mass.sum(axis=1), mass @ rows
    score = (betaln(ones + 0.5, sizes[:, None] - ones + 0.5) - np.log(np.pi)).sum()
    if (classes := len(sizes)) > 1:
        prior = 1 - 1 / classes
        score += (gammaln(sizes + prior) - lgamma(prior)).sum() + lgamma(classes + 1)
        score += lgamma(classes * prior) - lgamma(sizes.sum() + classes * prior)
    return float(score + entr(memberships).sum(axis=0) @ counts)


class _Search:
    """Random starts, then one class fewer or more than the best, until neither helps."""

    def __init__(self, rows: Array, counts: Array, size: int | None, max_iter: int) -> None:
        self.rows, self.counts, self.total = rows, counts.astype(float), int(counts.sum())
        self.size = size and min(size, len(rows))
        self.max_iter = max_iter
        self.scores: dict[int, float] = {}
        self.cycles = 0
        self.best = self._converge(np.ones((1, len(rows))), _EXACT)

    def run(self, max_tries: int, rng: np.random.Generator) -> _Try:
        for _, start in zip(range(max_tries), self._starts(rng), strict=False):
            found = self._converge(start, _ROUGH)
            if self._merit(found) > self._merit(self.best, _LEAST_GAIN):
                self.best = found
        exact = self._converge(self.best.memberships, _EXACT)
        self.scores[len(exact.memberships)] = exact.score
        return exact

    def _merit(self, found: _Try, bonus: float = 0) -> tuple[int, float]:
        return -abs(len(found.memberships) - self.size) if self.size else 0, found.score + bonus

    def _starts(self, rng: np.random.Generator) -> Iterator[Array]:
        """Memberships to start EM from; each depends on the best try so far."""
        if self.size:
            for _ in range(3 * len(_START_SIZES)):
                yield self._random_start(self.size, rng)
            return
        for size in sorted({min(size, len(self.rows)) for size in _START_SIZES}):
            yield self._random_start(size, rng)
        move = failures = 0
        while failures < 2 * len(self.best.memberships):
            before = self.best
            label = move // 2 % len(before.memberships)
            if (start := (self._split if move % 2 else self._drop)(label)) is not None:
                yield start
            failures = failures + 1 if self.best is before else 0
            move += 1

    def _random_start(self, size: int, rng: np.random.Generator) -> Array:
        seeds = rng.choice(len(self.rows), size, replace=False, p=self.counts / self.total)
        return _expect(np.full(size, 1 / size), 0.1 + 0.8 * self.rows[seeds], self.rows)[0]

    def _drop(self, label: int) -> Array | None:
        if len(self.best.memberships) == 1:
            return None
        others = np.delete(self.best.memberships, label, axis=0)
        return _expect(*_maximise(others, self.rows, self.counts), self.rows)[0]

    def _split(self, label: int) -> Array | None:
        """Part a class on the feature that most breaks its independence."""
        member = self.best.memberships[label]
        mass = member * self.counts
        centred = self.rows - mass @ self.rows / mass.sum()
        covariance = (centred.T * mass) @ centred
        np.fill_diagonal(covariance, 0)
        dependence = (covariance**2).sum(axis=0)
        if dependence.max(initial=0) < 1e-3:
            return None
        half = member * self.rows[:, dependence.argmax()]
        return np.vstack([np.delete(self.best.memberships, label, axis=0), half, member - half])

    def _converge(self, memberships: Array, tolerance: float) -> _Try:
        before, converged = -np.inf, False
        for _ in range(self.max_iter):
            self.cycles += 1
            alive = memberships @ self.counts >= _LEAST_CLASS
            if not alive.all():
                memberships, before = memberships[alive], -np.inf
            memberships, logs = _expect(*_maximise(memberships, self.rows, self.counts), self.rows)
            likelihood = logs @ self.counts / self.total
            if converged := bool(abs(likelihood - before) < tolerance):
                break
            before = likelihood
        score, size = _score(memberships, self.rows, self.counts), len(memberships)
        self.scores[size] = max(score, self.scores.get(size, -np.inf))
        return _Try(score, memberships, converged)
