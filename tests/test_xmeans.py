from math import log, pi

import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from clustex import XMeans


@parametrize_with_checks([XMeans()])
def test_is_a_scikit_learn_clusterer(estimator, check):
    check(estimator)


@pytest.mark.parametrize("count", [1, 2, 5, 12])
def test_finds_the_number_of_blobs(count):
    points, truth = make_blobs(50 * count, 8, centers=count, cluster_std=0.5, random_state=count)
    model = XMeans().fit(points)
    assert model.n_clusters_ == count
    assert adjusted_rand_score(truth, model.labels_) == 1
    assert (model.predict(points) == model.labels_).all()


@pytest.mark.parametrize("seed", range(5))
def test_finds_a_grid_whose_first_split_gains_nothing(seed):
    corners = [[0, 0], [0, 9], [9, 0], [9, 9]]
    points, truth = make_blobs(200, centers=corners, cluster_std=0.6, random_state=seed)
    assert adjusted_rand_score(truth, XMeans(random_state=seed).fit_predict(points)) == 1


def test_bic_follows_the_corrected_formula():
    model = XMeans().fit([[0, 0], [0, 2], [2, 0], [2, 2], [20, 0], [20, 2]])
    variance = (8 + 2) / (2 * (6 - 2))
    likelihood = 4 * log(4 / 6) + 2 * log(2 / 6) - 6 * log(2 * pi * variance) - (6 - 2)
    assert model.bic_ == pytest.approx(likelihood - 3 * log(6))
    assert model.cluster_centers_ == pytest.approx(np.array([[1, 1], [20, 1]]))


@pytest.mark.parametrize("rows", [[[3, 1]], [[0, 0], [5, 5]], [[0.1, 0.7]] * 9])
def test_too_few_distinct_rows_make_one_cluster(rows):
    model = XMeans(min_clusters=2).fit(rows)
    assert model.labels_.tolist() == [0] * len(rows)
    assert np.isfinite(model.bic_)


def test_duplicate_rows_stay_together_and_the_floor_joins_near_ones():
    rows = [[0, 0]] * 9 + [[0, 1]] * 6 + [[9, 9]] * 4
    assert XMeans().fit_predict(rows).tolist() == [0] * 9 + [1] * 6 + [2] * 4
    assert XMeans(variance_floor=0.1).fit_predict(rows).tolist() == [0] * 15 + [1] * 4


def test_keeps_within_its_bounds():
    points, _ = make_blobs(300, 8, centers=6, random_state=0)
    assert XMeans(max_clusters=3).fit(points).n_clusters_ == 3
    assert XMeans(min_clusters=9).fit(points).n_clusters_ == 9


@pytest.mark.parametrize(("scale", "shift"), [(1e-9, 0), (1e9, 0), (1, 1e9)])
def test_units_do_not_matter(scale, shift):
    points, truth = make_blobs(150, 4, centers=3, cluster_std=0.5, random_state=1)
    assert adjusted_rand_score(truth, XMeans().fit_predict(points * scale + shift)) == 1


@pytest.mark.parametrize(
    "settings", [{"min_clusters": 0}, {"max_clusters": 2.5}, {"variance_floor": 0}]
)
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        XMeans(**settings).fit([[0], [1]])


def test_the_count_has_no_cap_unless_one_is_given():
    points, _ = make_blobs(1200, 12, centers=40, cluster_std=0.3, random_state=0)
    assert XMeans().fit(points).n_clusters_ == 40
