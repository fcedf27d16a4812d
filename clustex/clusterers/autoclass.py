"""AutoClass (Cheeseman and Stutz, 1996): a Bayesian mixture that chooses its class count."""

import warnings
from collections.abc import Iterator
from math import lgamma
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from pandas.api.types import is_numeric_dtype
from scipy.special import entr, gammaln
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.utils.validation import check_is_fitted, validate_data

from clustex.clusterers.settings import check_count
from clustex.clusterers.terms import Array, Telling, Terms

_START_SIZES = (2, 3, 5, 7, 10, 15, 25)
_SEED_ROWS = 4.0  # a random start takes each of its rows for a class of so many
_LEAST_CLASS = 0.5  # rows; a class with fewer is deleted
_LEAST_GAIN = 0.1  # nats; less is the same solution, converged a little further
# EM stops when a cycle gains fewer nats a row. Only the winner needs to be exact.
_ROUGH, _EXACT = 2e-3, 1e-5


class _Try(NamedTuple):
    score: float
    memberships: Array  # classes by distinct rows
    converged: bool


class AutoClass(ClusterMixin, BaseEstimator):
    """A Bayesian mixture of independent attributes, scored as AutoClass C scores it.

    A column with two values is a yes/no attribute, other numbers are normal, and a DataFrame's
    text or categories are multinomial. A value may be missing. Constant columns are ignored.

    Parameters
    ----------
    n_clusters : int, optional
        The number of classes. By default the search chooses it.
    max_tries, max_iter : int
        The most runs of EM, and the most cycles in each.
    random_state : int or None

    Attributes
    ----------
    labels_ : array
        Each row's class; 0 is the largest.
    n_clusters_, weights_ : int, array
    probabilities_ : array
        Classes by columns; NaN for a column that is not 0 or 1.
    score_, scores_ : float, dict
        The Cheeseman-Stutz log marginal likelihood, and its best at each class count tried.
    converged_, n_iter_ : bool, int
        The latter counts the cycles of all runs.

    Examples
    --------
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
        table = self._table(X, reset=True)
        self._terms = Terms(table)
        # Token features repeat heavily, so EM runs on the distinct rows, with weights.
        statistics = self._terms.statistics(table)
        first, inverse, counts = _distinct(statistics)
        rows = statistics[first].astype(float)
        search = _Search(self._terms, rows, counts, self.n_clusters, self.max_iter)
        best = search.run(self.max_tries, np.random.default_rng(self.random_state))

        labels = search.step(best.memberships)[0].argmax(axis=0)
        order = np.argsort(-np.bincount(labels, counts, len(best.memberships)), kind="stable")
        self.labels_ = np.argsort(order)[labels][inverse]
        memberships = best.memberships[order]
        self._sums, self._sizes = search.totals(memberships)
        self.weights_ = _weights(self._sizes)
        is_flag = table.isin([0, 1]).all().to_numpy()
        ones = (memberships * counts) @ (table.iloc[first] == 1).to_numpy()
        self.probabilities_ = np.where(is_flag, (ones + 0.5) / (self._sizes + 1), np.nan)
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
        rows = self._terms.statistics(self._table(X, reset=False))
        return _expect(self._terms, self._sums, self._sizes, rows)[0].T

    def predict(self, X: ArrayLike) -> Array:
        """Each row's most probable class."""
        return self.predict_proba(X).argmax(axis=1)

    def telling_features(self, top: int = 3) -> pd.DataFrame:
        """Each class's `top` features by influence, with their mean in it and overall.

        Influence is the divergence, in nats, of the feature's distribution in the class from that
        in all rows. A yes/no feature may tell by its absence. A multinomial one is shown by its
        most telling value.
        """
        check_is_fitted(self)
        rows = []
        for label in range(self.n_clusters_):
            features = self._terms.describe(self._sums, self._sizes, label)
            rows += [(label, *f) for f in sorted(features, key=lambda f: -f.influence)[:top]]
        return pd.DataFrame(rows, columns=["cluster", *Telling._fields])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _table(self, X: Any, reset: bool) -> pd.DataFrame:
        """X with named columns, whose numbers are checked and are floats."""
        if isinstance(X, pd.DataFrame) and len(X) and not all(map(is_numeric_dtype, X.dtypes)):
            validate_data(self, X, reset=reset, skip_check_array=True)
            table = X.astype({name: float for name in X if is_numeric_dtype(X[name])})
            if np.isinf(table.select_dtypes("number")).any(axis=None):
                raise ValueError("Input X contains infinity")
        else:
            checks = {"dtype": float, "ensure_all_finite": "allow-nan"}
            table = pd.DataFrame(validate_data(self, X, reset=reset, **checks))
        unnamed = [f"x{column}" for column in range(self.n_features_in_)]
        return table.set_axis(getattr(self, "feature_names_in_", unnamed), axis="columns")


def _distinct(rows: Array) -> tuple[Array, Array, Array]:
    """The first of each distinct row, each row's number among those, and their counts."""
    if rows.dtype == bool:
        rows = np.packbits(rows, axis=1)
    padded = np.ascontiguousarray(np.pad(rows, [(0, 0), (0, 1)]))  # there may be no column
    keys = padded.view(f"V{padded[0].nbytes}").ravel()
    return np.unique(keys, return_index=True, return_inverse=True, return_counts=True)[1:]


def _weights(sizes: Array) -> Array:
    weights = sizes.ravel() + 1 / len(sizes)
    return weights / weights.sum()


def _expect(terms: Terms, sums: Array, sizes: Array, rows: Array) -> tuple[Array, Array]:
    """The memberships (classes by rows) in classes of these totals, and the log likelihoods."""
    coefficients, constants = terms.coefficients(sums, sizes)
    joint = coefficients @ rows.T
    joint += (np.log(_weights(sizes)) + constants)[:, None]
    peak = joint.max(axis=0)
    joint -= peak
    np.exp(joint, out=joint)
    total = joint.sum(axis=0)
    joint /= total
    return joint, peak + np.log(total)


class _Search:
    """Random starts, then one class fewer or more than the best, until neither helps."""

    def __init__(
        self, terms: Terms, rows: Array, counts: Array, size: int | None, max_iter: int
    ) -> None:
        self.terms = terms
        self.rows, self.counts, self.total = rows, counts.astype(float), int(counts.sum())
        self.size = size and min(size, len(rows))
        self.max_iter = max_iter
        self.scores: dict[int, float] = {}
        self.cycles = 0
        self.best = self._converge(np.ones((1, len(rows))), _EXACT)

    def totals(self, memberships: Array) -> tuple[Array, Array]:
        """The M step: each class's summed statistics and size, which settle its parameters."""
        mass = memberships * self.counts
        return mass @ self.rows, mass.sum(axis=1, keepdims=True)

    def step(self, memberships: Array) -> tuple[Array, Array]:
        return _expect(self.terms, *self.totals(memberships), self.rows)

    def _score(self, memberships: Array) -> float:
        """Cheeseman-Stutz: the evidence of the completed data, plus the memberships' entropy."""
        sums, sizes = self.totals(memberships)
        score = self.terms.evidence(sums, sizes)
        if (classes := len(sizes)) > 1:
            prior = 1 - 1 / classes
            score += (gammaln(sizes + prior) - lgamma(prior)).sum() + lgamma(classes + 1)
            score += lgamma(classes * prior) - lgamma(sizes.sum() + classes * prior)
        return float(score + entr(memberships).sum(axis=0) @ self.counts)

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
        sizes = np.full((size, 1), _SEED_ROWS)
        return _expect(self.terms, sizes * self.rows[seeds], sizes, self.rows)[0]

    def _drop(self, label: int) -> Array | None:
        if len(self.best.memberships) == 1:
            return None
        return self.step(np.delete(self.best.memberships, label, axis=0))[0]

    def _split(self, label: int) -> Array | None:
        """Part a class on the feature that most breaks its independence."""
        member = self.best.memberships[label]
        mass = member * self.counts
        sides = self.terms.sides(self.rows, mass)
        centred = sides - mass @ sides / mass.sum()
        covariance = (centred.T * mass) @ centred
        covariance[np.equal.outer(self.terms.owners, self.terms.owners)] = 0
        dependence = (covariance**2).sum(axis=0)
        if dependence.max(initial=0) < 1e-3:
            return None
        half = member * sides[:, dependence.argmax()]
        return np.vstack([np.delete(self.best.memberships, label, axis=0), half, member - half])

    def _converge(self, memberships: Array, tolerance: float) -> _Try:
        before, converged = -np.inf, False
        for _ in range(self.max_iter):
            self.cycles += 1
            alive = memberships @ self.counts >= _LEAST_CLASS
            if not alive.all():
                memberships, before = memberships[alive], -np.inf
            memberships, logs = self.step(memberships)
            likelihood = logs @ self.counts / self.total
            if converged := bool(abs(likelihood - before) < tolerance):
                break
            before = likelihood
        score, size = self._score(memberships), len(memberships)
        self.scores[size] = max(score, self.scores.get(size, -np.inf))
        return _Try(score, memberships, converged)
