import numpy as np
import pandas as pd
import pytest
from scipy import stats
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


def test_any_two_values_are_yes_and_no():
    bits, _ = planted(3)
    assert (AutoClass().fit_predict(bits * 7 + 100) == AutoClass().fit_predict(bits)).all()


def test_telling_features_are_named():
    rows = [[1, 0, 0, 1]] * 30 + [[0, 1, 0, 1]] * 20 + [[0, 0, 1, 1]] * 10
    frame = pd.DataFrame(rows, columns=["code", "title", "room", "always"])
    telling = AutoClass().fit(frame).telling_features(top=1)
    assert telling["feature"].tolist() == ["code", "title", "room"]
    assert (telling["mean"] > telling["overall"]).all()


def test_warns_when_cut_short():
    with pytest.warns(ConvergenceWarning, match="max_iter"):
        assert not AutoClass(max_iter=1).fit(planted(0)[0]).converged_


@pytest.mark.parametrize("settings", [{"n_clusters": 0}, {"max_tries": "9"}, {"max_iter": 0}])
def test_a_bad_setting_is_named(settings):
    with pytest.raises(ValueError, match=next(iter(settings))):
        AutoClass(**settings).fit([[0], [1]])


def mixed(seed, rows=600):
    """Four classes: the numbers tell the first two from the last two, the words odd from even."""
    rng = np.random.default_rng(seed)
    classes = rng.integers(4, size=rows)
    words = np.array([list("abc"), list("def")])
    table = pd.DataFrame({f"n{n}": rng.normal(5 * (classes // 2), 1) for n in range(2)})
    for n in range(3):
        table[f"w{n}"] = words[classes % 2, rng.integers(3, size=rows)]
    return table, classes


@pytest.mark.parametrize(
    ("columns", "truth"), [("n", [0, 0, 1, 1]), ("w", [0, 1, 0, 1]), (".", range(4))]
)
def test_normal_and_multinomial_attributes_find_their_classes(columns, truth):
    table, classes = mixed(0)
    model = AutoClass().fit(table := table.filter(regex=columns))
    assert adjusted_rand_score(np.array(truth)[classes], model.labels_) > 0.98
    assert (model.predict(table) == model.labels_).all()


def test_classes_of_one_mean_are_told_apart_by_their_spread():
    rng = np.random.default_rng(0)
    classes = np.arange(400) % 2
    values = rng.normal(0, np.where(classes, 10, 1)[:, None], (400, 4))
    assert adjusted_rand_score(classes, AutoClass().fit_predict(values)) > 0.95


def test_one_normal_is_one_class_in_any_unit_and_when_rounded():
    values = np.random.default_rng(0).normal(size=(500, 2))
    for scaled in (values, values * 1e-6 + 3, values.round()):
        assert AutoClass().fit(scaled).n_clusters_ == 1


def test_a_multinomial_of_two_values_is_a_yes_no_attribute():
    bits, _ = planted(0)
    words = pd.DataFrame(np.where(bits, "yes", "no"))
    assert AutoClass(1).fit(words).score_ == pytest.approx(AutoClass(1).fit(bits).score_)


def test_the_normal_evidence_is_the_integral_of_the_likelihood_over_the_prior():
    values = np.array([-1.0, 0.0, 1.0]) * 1.5**0.5  # standardised, with an error of half a step
    variance = np.geomspace(1e-3, 1e5, 1500)[:, None]
    mean = np.linspace(-8, 8, 1601) * variance**0.5
    likelihood = np.prod([stats.norm.pdf(x, mean, variance**0.5) for x in values], axis=0)
    likelihood *= np.exp(-3 * (1.5 / 4) / (2 * variance))
    prior = stats.norm.pdf(mean, 0, 10 * variance**0.5) * stats.invgamma.pdf(
        variance, 0.5, scale=0.05
    )
    total = np.trapezoid(np.trapezoid(likelihood * prior, mean), variance.ravel())
    assert AutoClass(1).fit(values[:, None]).score_ == pytest.approx(np.log(total), abs=1e-3)


def test_missing_and_unseen_values():
    table, classes = mixed(1)
    table.loc[classes == 0, ["n0", "w0"]] = None
    model = AutoClass().fit(table)
    assert adjusted_rand_score(classes, model.labels_) > 0.97
    assert (model.predict(table.assign(w1="new")) == model.labels_).mean() > 0.98
    assert {"n0 is known", "w0=(missing)"} <= set(model.telling_features()["feature"])
    with pytest.raises(ValueError, match="infinity"):
        AutoClass().fit(table.assign(n1=np.inf))


def test_a_normal_feature_tells_by_its_mean():
    telling = AutoClass().fit(mixed(0)[0][["n0", "n1"]]).telling_features(top=1)
    assert sorted(telling["mean"]) == pytest.approx([0, 5], abs=0.2)
