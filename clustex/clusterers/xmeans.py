"""X-means (Pelleg and Moore, 2000): k-means that splits a cluster while BIC rises."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from clustex.clusterers.settings import check_count

Array = NDArray[Any]
_MAX_STEPS = 100


class XMeans(ClusterMixin, BaseEstimator):
    """k-means that chooses its cluster count.

    On yes/no features BIC rises with almost every split, so nearly each distinct row that repeats
    becomes a cluster.

    Parameters
    ----------
    min_clusters : int
    max_clusters : int, optional
    variance_floor : float
        The least variance that a model may claim, as a share of the data's own. Without it,
        duplicate rows would have an infinite BIC. Raise it to keep near-duplicates together.
    random_state : int or None

    Attributes
    ----------
    labels_ : array
        Each row's cluster; 0 is the largest.
    cluster_centers_, n_clusters_ : array, int
    bic_, scores_ : float, dict
        The BIC, and that at each count visited.

    Examples
    --------
    >>> XMeans().fit_predict([[0], [0.1], [0.2], [0.1], [9], [9.1], [9.2]]).tolist()
    [0, 0, 0, 0, 1, 1, 1]
    """

    def __init__(
        self,
        *,
        min_clusters: int = 1,
        max_clusters: int | None = None,
        variance_floor: float = 1e-3,
        random_state: int | None = 0,
    ) -> None:
        self.min_clusters = min_clusters
        self.max_clusters = max_clusters
        self.variance_floor = variance_floor
        self.random_state = random_state

    def fit(self, X: ArrayLike, y: None = None) -> Self:
        """Cluster the rows of X. Too few distinct rows give fewer than `min_clusters`."""
        check_count("min_clusters", self.min_clusters)
        if self.max_clusters is not None:
            check_count("max_clusters", self.max_clusters, self.min_clusters)
        if not self.variance_floor > 0:
            raise ValueError(f"variance_floor must be above 0, not {self.variance_floor!r}")
        points = validate_data(self, X, dtype=np.float64)
        origin = points.mean(axis=0)
        points = points - origin  # keeps distances exact for data far from zero
        visited = self._search(points)
        self.scores_ = {size: score for size, (score, _) in sorted(visited.items())}
        allowed = [size for size in self.scores_ if size >= self.min_clusters] or [max(visited)]
        self.n_clusters_ = max(allowed, key=self.scores_.__getitem__)
        self.bic_, labels = visited[self.n_clusters_]
        order = np.argsort(-np.bincount(labels), kind="stable")
        self.labels_ = np.argsort(order)[labels]
        self.cluster_centers_ = _means(points, self.labels_, self.n_clusters_) + origin
        return self

    def predict(self, X: ArrayLike) -> Array:
        """Each row's nearest cluster."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        origin = self.cluster_centers_[0]
        return _nearest(points - origin, self.cluster_centers_ - origin)

    def _search(self, points: Array) -> dict[int, tuple[float, Array]]:
        """The BIC and labels at each cluster count visited."""
        rng = np.random.default_rng(self.random_state)
        rows, width = points.shape
        variance = float(np.vdot(points, points)) / points.size
        floor = max(self.variance_floor * variance, np.finfo(float).tiny)
        labels = np.zeros(rows, dtype=np.intp)
        visited: dict[int, tuple[float, Array]] = {}
        best, most = -np.inf, self.max_clusters or rows
        while True:
            sizes = np.bincount(labels)
            count = len(sizes)
            if count in visited:
                return visited
            offsets = points - _means(points, labels, count)[labels]
            errors = np.bincount(labels, np.einsum("ij,ij->i", offsets, offsets))
            score = float(_bic(sizes[None], errors.sum(), width, floor)[0])
            visited[count] = score, labels
            # BIC needs more points than clusters, and equal points cannot be parted.
            splittable = (sizes > 2) & (errors > 1e-9 * floor * sizes)
            if count == most or not splittable.any():
                return visited
            sides, halves, split_errors = _bisect(offsets, labels, count, rng)
            gains = _bic(halves, split_errors, width, floor)
            gains -= _bic(sizes[:, None], errors, width, floor)
            gains[~splittable] = -np.inf
            splits = int(np.count_nonzero(gains > 0))
            if count >= self.min_clusters:
                if not splits and score <= best:
                    return visited
                best = max(best, score)
            # With no gain in sight, look one split ahead: halving a ring or a grid of clusters
            # gains nothing until the halves are split too.
            chosen = np.zeros(count, dtype=bool)
            chosen[np.argsort(-gains)[: min(max(splits, 1), most - count)]] = True
            labels = _k_means(points, 2 * labels + (sides & chosen[labels]))


def _bic(sizes: Array, errors: Array, width: int, floor: float) -> Array:
    """The BIC of spherical Gaussians with one variance; a row of `sizes` is one model."""
    rows, count = sizes.sum(axis=1), sizes.shape[1]
    freedom = width * np.maximum(rows - count, 1)
    variance = np.maximum(errors / freedom, floor)
    log_rows = np.log(rows)
    mixing = (sizes * np.log(np.maximum(sizes, 1))).sum(axis=1) - rows * log_rows
    likelihood = mixing - (rows * width * np.log(2 * np.pi * variance) + freedom) / 2
    return likelihood - count * (width + 1) / 2 * log_rows


def _means(points: Array, labels: Array, count: int) -> Array:
    sums = (labels == np.arange(count)[:, None]) @ points
    return sums / np.maximum(np.bincount(labels, minlength=count), 1)[:, None]


def _nearest(points: Array, centres: Array) -> Array:
    return (np.einsum("ij,ij->i", centres, centres) / 2 - points @ centres.T).argmin(axis=1)


def _k_means(points: Array, labels: Array) -> Array:
    """Lloyd's steps from the given labels; empty clusters are dropped."""
    nearest = labels
    for _ in range(_MAX_STEPS):
        used = np.bincount(nearest) > 0
        labels = (used.cumsum() - 1)[nearest]
        nearest = _nearest(points, _means(points, labels, int(np.count_nonzero(used))))
        if (nearest == labels).all():
            break
    return labels


def _bisect(
    offsets: Array, labels: Array, count: int, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """2-means inside every cluster at once: each point's side, and the halves' sizes and error."""
    # A random mix of a cluster's points tends to lie along its longest axis.
    directions = _means(offsets * rng.standard_normal((len(labels), 1)), labels, count)
    nearer = np.einsum("ij,ij->i", offsets, directions[labels]) > 0
    for _ in range(_MAX_STEPS):
        sides = nearer
        children = 2 * labels + sides
        centres = _means(offsets, children, 2 * count).reshape(count, 2, -1)
        gaps = offsets[:, None] - centres[labels]
        distances = np.einsum("ijk,ijk->ij", gaps, gaps)
        nearer = distances[:, 1] < distances[:, 0]
        if (nearer == sides).all():
            break
    halves = np.bincount(children, minlength=2 * count).reshape(count, 2)
    return sides, halves, np.bincount(labels, distances.min(axis=1))
