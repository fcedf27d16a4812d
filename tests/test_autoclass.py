import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import adjusted_rand_score
from sklearn.utils.estimator_checks import parametrize_with_checks

from clustex import AutoClass


def planted(seed, rows=500, width=20):
    rng = np.random.default_rng(seed)
    classes = rng.choice(6, rows, p=[0.3, 0.25, 0.18, 0.12, 0.1, 0.05])
    prototypes = rng.random((6, width)) < 0.5
    return prototypes[classes] ^ (rng.random((rows, width)) < 0.1), classes


@parametrize_with_checks([AutoClass()])
def test_is_a_scikit_learn_clusterer(estimator, check):
    check(estimator)


def test_recovers_planted_classes_and_their_count():
    scores = []
    for seed in range(10):
        bits, classes = planted(seed)
        model = AutoClass(random_state=seed).fit(bits)
        assert model.n_clusters_ == 6 == max(model.scores_, key=model.scores_.get)
        scores.append(adjusted_rand_score(classes, model.labels_))
    assert np.mean(scores) >= 0.97


def test_independent_features_are_one_class():
    assert AutoClass().fit(np.random.default_rng(0).random((400, 10)) < 0.3).n_clusters_ == 1


def test_finds_more_classes_than_its_largest_start():
    prototypes = np.random.default_rng(0).random((32, 24)) < 0.5
    assert AutoClass().fit(prototypes.repeat(20, axis=0)).n_clusters_ == 32


def test_score_is_the_one_autoclass_c_reports():
    rows = [[1, 1, 0, 0, 1]] * 30 + [[0, 0, 1, 1, 1]] * 20 + [[0, 1, 0, 1, 0]] * 10
    assert AutoClass().fit(rows).score_ == pytest.approx(-93.134, abs=0.01)


def test_one_class_scores_its_exact_evidence():
    # Under Beta(1/2, 1/2), drawing 1, 1, 0 has probability 1/2 * 3/4 * 1/6.
    assert AutoClass(1).fit([[1], [1], [0]]).score_ == pytest.approx(np.log(1 / 16))


def test_predictions_agree_with_labels_which_run_from_largest_class():
    bits, _ = planted(0)
    model = AutoClass().fit(bits)
    assert model.predict_proba(bits).sum(axis=1) == pytest.approx(1)
    assert (model.predict(bits) == model.labels_).all()
    assert (np.diff(np.bincount(model.labels_)) <= 0).all()


def test_row_order_and_constant_features_change_nothing():
    bits, _ = planted(1)
    model = AutoClass().fit(bits)
    other = AutoClass().fit(np.column_stack([bits, np.ones(len(bits))])[::-1])
    assert (other.labels_[::-1] == model.labels_).all()
    assert other.score_ == pytest.approx(model.score_)


@pytest.mark.parametrize("count", [1, 2, 4, 8])
def test_class_count_can_be_fixed(count):
    assert len(set(AutoClass(count).fit_predict(planted(2)[0]))) == count


def test_equal_rows_are_one_class_whatever_the_count_asked():
    assert AutoClass(3).fit_predict([[1, 0]] * 5).tolist() == [0] * 5


def test_other_values_are_cut_at_their_mean():
    bits, _ = planted(3)
    assert (AutoClass().fit_predict(bits * 7 + 100) == AutoClass().fit_predict(bits)).all()


def test_telling_features_are_named():
    rows = [[1, 0, 0, 1]] * 30 + [[0, 1, 0, 1]] * 20 + [[0, 0, 1, 1]] * 10
    frame = pd.DataFrame(rows, columns=["code", "title", "room", "always"])
    telling = AutoClass().fit(frame).telling_features(top=1)
    assert telling["feature"].tolist() == ["code", "title", "room"]
    assert (telling["probability"] > telling["overall"]).all()


def test_warns_when_cut_short():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        assert not AutoClass(max_iter=1).fit(planted(0)[0]).converged_


@pytest.mark.parametrize("settings", [{"n_clusters": 0}, {"max_tries": "9"}, {"max_iter": 0}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        AutoClass(**settings).fit([[0], [1]])
