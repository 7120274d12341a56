"""The chance that a fitted row is positive, given its label."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import adasampling as ada
from adasampling._estimators.calibration import given_labels
from adasampling._estimators.target import Target


def test_ten_hidden_positives_add_up_to_ten():
    positive, labelled = np.arange(1100) < 110, np.arange(1100) < 100
    X = np.random.default_rng(0).normal(size=(1100, 4)) + 0.9 * positive[:, None]
    model = ada.AdaSamplingClassifier(prior=0.1, random_state=0, n_jobs=1).fit(X, labelled)
    assert model.hidden_proba_[~labelled].sum() == pytest.approx(10, rel=0.15)
    assert (model.hidden_proba_[labelled] == 1).all()
    assert model.predict_proba(X)[~labelled, 1].sum() > 50


@pytest.mark.parametrize("prior", [0.2, "auto"])
def test_it_is_near_the_exact_chance(make, gaussians, prior):
    data = gaussians(0, 600, 0.2)
    # 60 of the unlabeled rows are positive, and 480 negative.
    exact = expit(data.X.sum(axis=1) * 2.83 / np.sqrt(2) - 2.83**2 / 2 + np.log(60 / 480))
    model = make("ridge-logit", prior=prior).fit(data.X, data.y)
    assert np.abs(model.hidden_proba_ - exact)[data.y == 0].mean() < 0.04


@given(st.lists(st.floats(0, 1), min_size=2, max_size=20), st.floats(0.5, 0.99))
def test_being_unlabeled_never_makes_a_row_likelier(probabilities, prior):
    probabilities = np.repeat(probabilities, 2)
    chances = given_labels(probabilities, Target.unweighted(np.arange(len(probabilities)) % 2), prior)
    assert (chances[1::2] == 1).all()
    assert ((chances[::2] >= 0) & (chances[::2] <= probabilities[::2] + 1e-12)).all()


def test_nothing_hidden_gives_zeros(make, small):
    model = make("ridge-logit", prior=0.4).fit(small.X, small.truth)
    np.testing.assert_array_equal(model.hidden_proba_, small.truth)


def test_it_follows_pos_label_and_is_forgotten_on_refit(make, small):
    model = make("ridge-logit", prior=0.4, pos_label="a").fit(small.X, np.where(small.y, "a", "b"))
    twin = make("ridge-logit", prior=0.4).fit(small.X, small.y)
    np.testing.assert_allclose(model.hidden_proba_, twin.hidden_proba_)
    assert not hasattr(twin.set_params(prior=None).fit(small.X, small.y), "hidden_proba_")


def test_weights_count_and_rows_left_out_are_still_scored(make, gaussians):
    data = gaussians(0, 600, 0.3, apart=4)
    weights, unlabeled = np.random.default_rng(1).integers(0, 4, 600), data.y == 0
    model = make("ridge-logit", prior=np.average(data.truth, weights=weights))
    chances = model.fit(data.X, data.y, sample_weight=weights).hidden_proba_
    assert (weights * chances)[unlabeled].sum() == pytest.approx(
        (weights * data.truth)[unlabeled].sum(), 0.15
    )
    left_out = unlabeled & (weights == 0)
    assert np.abs(chances - data.truth)[left_out].mean() < 0.1
