"""One model that stands for an ensemble must say what the ensemble says."""

from itertools import count

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.tree import ExtraTreeRegressor

import adasampling as ada
from adasampling._engine import Engine, PUScheme, member_scores
from adasampling._registry.contract import Plugin
from adasampling._registry.saving import restored, saved
from adasampling._runtime import one_call
from adasampling.testing import check_classifier
from adasampling_robust.logit import RidgeLogit
from adasampling_robust.penalty import ridge_logistic
from adasampling_robust.pooling import pooled_logistic, pooled_ridge, sample_weights
from adasampling_robust.shrubs import shrubs
from adasampling_robust.trees import leaf_values, tabulated

HOOKED = ["blend", "ridge-logit"]


@one_call
def ensemble(classifier, X, known, n_members=20, factor=8, shortcuts=True, params=None):
    engine = Engine(Plugin(classifier, params), X, shortcuts=shortcuts, n_jobs=1)
    return engine.run(PUScheme(known, factor, 4000), [], range(1, n_members + 1))[1]


def shifted(n_rows, n_columns, n_positives, shift=1.0):
    known = np.arange(n_rows) < n_positives
    return np.random.default_rng(0).normal(shift * known[:, None], size=(n_rows, n_columns)), known


def applied(X, trees):
    return np.hstack([values for _, values in leaf_values(X, trees)])


@pytest.mark.parametrize("name", HOOKED)
def test_scores_and_the_spread_of_members_match_separate_fits(name):
    X, known = shifted(1500, 8, 40, 0.6)
    whole, separate = ensemble(name, X, known), ensemble(name, X, known, shortcuts=False)
    assert (len(whole), len(separate)) == (1, 20)
    (scores, singles), (expected, expected_singles) = member_scores(whole, X), member_scores(separate, X)
    assert np.abs(scores - expected).mean() < 0.015
    assert np.abs(singles - expected_singles).mean() < 0.025
    assert singles.std(axis=1).mean() == pytest.approx(expected_singles.std(axis=1).mean(), rel=0.3)
    np.testing.assert_array_equal(restored(saved(whole[0].fitted)).probabilities(X)[:, 1], scores)


def test_each_part_of_the_blend_learns_what_it_alone_can():
    X = np.random.default_rng(0).normal(size=(2000, 4))
    inside = np.square(X[:, :2]).sum(axis=1) < 0.3
    known = inside & (np.arange(2000) < 600)
    whole, separate = ensemble("blend", X, known), ensemble("blend", X, known, shortcuts=False)
    model = whole[0].fitted.model
    linear, kernel, trees = (
        roc_auc_score(inside[600:], part) for part in model._parts(model._view(X[600:])).T
    )
    assert linear < 0.6
    assert min(kernel, trees) > 0.9
    found, expected = (roc_auc_score(inside[600:], member_scores(m, X[600:])[0]) for m in (whole, separate))
    assert found > expected - 0.01


@pytest.mark.parametrize("name", HOOKED)
@pytest.mark.parametrize("shape", [(20, 3, 1), (3, 1, 2), (40, 300, 6), (9000, 2, 4000)], ids=str)
def test_tiny_wide_and_crowded_tables(name, shape):
    X, known = shifted(*shape, shift=5)
    scores, singles = member_scores(ensemble(name, X, known, n_members=25), X)
    assert roc_auc_score(known, scores) > 0.999
    assert singles.shape == (len(X), 20)


def test_a_blend_without_trees_and_one_without_signal():
    X, known = shifted(200, 3, 20, 3)
    assert member_scores(ensemble("blend", X, known, params={"n_trees": 0}), X)[1][known].min() > 0.5
    for name in HOOKED:
        assert np.ptp(member_scores(ensemble(name, np.ones((200, 3)), known), X[:5] * 0 + 1)[0]) == 0


def test_pooled_fits_equal_weighted_ones():
    X, known = shifted(2500, 5, 500, 0.5)
    y, generator = known.astype(int), np.random.default_rng(1)
    weights = sample_weights(len(y), [generator.choice(len(y), 2000) for _ in range(4)])
    logistic = pooled_logistic(X, y, weights, 0.1)
    ridge = pooled_ridge(lambda rows: (X[rows] + 7).astype(np.float32), y, weights, 30 * np.eye(5))
    for column, (weight, tolerance) in enumerate(zip(weights, [1e-3, *[0.02] * 4], strict=True)):
        exact = ridge_logistic(0.1, tol=1e-8).fit(X, y, weight)
        np.testing.assert_allclose(
            logistic[:, column], np.r_[exact.coef_[0], exact.intercept_], atol=tolerance
        )
        np.testing.assert_allclose(ridge[:, column], Ridge(30).fit(X, y, weight).coef_, atol=tolerance / 10)


def test_an_offset_is_what_the_penalty_shrinks_to():
    X, known = shifted(400, 2, 200)
    y, weights = known.astype(int), np.ones((1, 400), dtype=np.float32)
    free, moved = (pooled_logistic(X, y, weights, 1e6, offset)[:, 0] for offset in (0.0, 9 * X[:, 0]))
    np.testing.assert_allclose(moved + np.array([9, 0, 0]), free, atol=0.01)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(n_rows=st.integers(4, 300), n_columns=st.integers(1, 6), seed=st.integers(0, 1000))
def test_a_shrubs_leaf_holds_the_balanced_share_of_its_positives(n_rows, n_columns, seed):
    generator = np.random.RandomState(seed)
    X, y = generator.normal(size=(n_rows, n_columns)).round(1).astype(np.float32), np.arange(n_rows) % 3 // 2
    weights = 1 / np.bincount(y)[y]
    for values in applied(X, shrubs(X, y, [np.arange(n_rows)], 3, generator)):
        for value in np.unique(values):
            rows = values == value
            assert rows.sum() >= min(10, n_rows // 20)
            assert np.average(y[rows], weights=weights[rows]) == pytest.approx(value, abs=1e-6)


def test_trees_as_arrays_predict_as_scikit_learns_even_at_a_threshold():
    generator = np.random.RandomState(0)
    X, y = generator.normal(size=(1000, 3)).astype(np.float32), generator.randint(2, size=1000)
    trees = [ExtraTreeRegressor(max_leaf_nodes=most, random_state=0).fit(X, y).tree_ for most in (None, 9)]
    assert trees[0].n_leaves > 256
    X = np.vstack([X, np.tile(trees[0].threshold[:, None], 3).astype(np.float32)])
    np.testing.assert_array_equal(applied(X, tabulated(trees)), [tree.predict(X).ravel() for tree in trees])


def test_a_subclass_with_its_own_fit_is_not_passed_over():
    class Own(RidgeLogit):
        def fit(self, X, y):
            return super().fit(X, y)

    assert len(ensemble(Own(), *shifted(100, 2, 10), n_members=3)) == 3


def test_check_classifier_finds_a_broken_hook():
    class Backwards(RidgeLogit):
        def fit_ensemble(self, X, y, samples):
            return super().fit_ensemble(X, 1 - y, samples)

    class Transposed(RidgeLogit):
        def member_probabilities(self, X):
            return super().member_probabilities(X).T

    with pytest.raises(ada.PluginError, match="fit_ensemble agrees with separate fits on 0%"):
        check_classifier(Backwards())
    with pytest.raises(
        ada.PluginError, match=r"member_probabilities .* returned shape \(1, 90\) for 90 rows"
    ):
        check_classifier(Transposed())


@pytest.mark.filterwarnings("ignore:.*all but marks the positives")
def test_a_ranking_fits_once_after_a_trial_that_stops_when_rounds_are_behind():
    sizes = []

    class Counting(RidgeLogit):
        def fit_ensemble(self, X, y, samples):
            sizes.append(len(samples))
            return super().fit_ensemble(X, y, samples)

    X, known = shifted(300, 2, 30, shift=9)
    ranking = ada.prioritize(X, known, classifier=Counting(), cv=None)
    assert sizes == [1, 1, 1, 120]
    assert (ranking.table["rank_low"] < ranking.table["rank_high"]).any()


@pytest.mark.parametrize(("n_lucky_fits", "n_rounds"), [(9, 0), (18, 2)])
@pytest.mark.filterwarnings("ignore:.*all but marks the positives")
def test_rounds_must_win_two_trials(n_lucky_fits, n_rounds):
    fits = count(1)

    class Lucky(RidgeLogit):
        """While its luck lasts, only the last fit of each trial fold has the labels the right way round."""

        def fit_ensemble(self, X, y, samples):
            number = next(fits)
            return super().fit_ensemble(X, 1 - y if number % 3 and number <= n_lucky_fits else y, samples)

    ranking = ada.prioritize(*shifted(300, 2, 30, shift=9), classifier=Lucky(), cv=None)
    assert ranking.settings["n_rounds"] == n_rounds
