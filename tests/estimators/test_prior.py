"""Calibrated probabilities from a known or estimated share of positives."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

import adasampling as ada
from adasampling._engine import PUScheme
from adasampling._estimators.calibration import Calibration, likeliest_prior
from adasampling._estimators.target import Target


@pytest.fixture(scope="module")
def distorted():
    """True probabilities, labels for 40% of the positives, and scores that are too high and too flat."""
    rng = np.random.default_rng(0)
    truth = expit(rng.normal(-3, 3, 20_000))
    labelled = rng.random(len(truth)) < 0.4 * truth
    return truth, Target.unweighted(labelled.astype(np.intp)), expit(logit(truth) / 3 + 1)


def test_the_true_probabilities_are_recovered_without_negatives(distorted):
    truth, target, scores = distorted
    assert np.abs(Calibration.fit(scores, target, truth.mean())(scores) - truth).max() < 0.03
    assert likeliest_prior(scores, target) == pytest.approx(truth.mean(), abs=0.02)


@given(st.lists(st.floats(0, 1), min_size=4, max_size=30), st.floats(0.5, 0.99))
def test_calibration_keeps_the_order_and_meets_the_prior(scores, prior):
    scores = np.sort(scores)
    target = Target.unweighted(np.arange(len(scores)) % 2)
    calibrated = Calibration.fit(scores, target, prior)(scores)
    assert (np.diff(calibrated) >= 0).all()
    assert calibrated.mean() == pytest.approx(prior, abs=1e-6)


@pytest.mark.parametrize("prior", [0.2, "auto"])
def test_new_rows_get_calibrated_probabilities(make, gaussians, prior):
    train, new = gaussians(0, 600, 0.2, apart=2.24), gaussians(1, 4000, 0.2, apart=2.24)
    exact = expit(new.X.sum(axis=1) * 2.24 / np.sqrt(2) - 2.24**2 / 2 + logit(0.2))
    model = make("ridge-logit", prior=prior).fit(train.X, train.y)
    probabilities = model.predict_proba(new.X)[:, 1]
    assert model.prior_ == pytest.approx(0.2, abs=0.04)
    assert model.hidden_share_ == pytest.approx((600 * model.prior_ - 60) / 540)
    assert probabilities.mean() == pytest.approx(model.prior_, abs=0.02)
    assert np.abs(probabilities - exact).mean() < 0.05


def test_the_prior_follows_pos_label_and_is_forgotten_on_refit(make, small):
    model = make("ridge-logit", prior=0.4, threshold="auto", pos_label="a")
    model.fit(small.X, np.where(small.y, "a", "b"))
    twin = make("ridge-logit", prior=0.4, threshold="auto").fit(small.X, small.y)
    np.testing.assert_allclose(model.predict_proba(small.X)[:, 0], twin.predict_proba(small.X)[:, 1])
    assert twin.score(small.X, small.truth) > 0.9
    twin.set_params(prior=None, threshold=0.5).fit(small.X, small.y)
    assert not hasattr(twin, "prior_")
    plain = make("ridge-logit").fit(small.X, small.y)
    np.testing.assert_array_equal(twin.predict_proba(small.X), plain.predict_proba(small.X))


def test_nothing_hidden_is_a_valid_prior(make, small):
    model = make("ridge-logit", prior=0.4).fit(small.X, small.truth)
    assert model.hidden_share_ == 0
    assert model.score(small.X, small.truth) > 0.9


def test_the_rounds_discount_just_the_hidden_share():
    scheme = PUScheme(np.arange(100) < 20, 1, None, hidden_share=0.25)
    chances = scheme.chances(np.linspace(0.01, 0.6, 100))
    assert chances[20:].mean() == pytest.approx(0.75)
    assert (np.diff(chances[20:]) > 0).all()


@pytest.mark.parametrize("prior", [0, 1, 20, True, "high", np.nan, [0.2]])
def test_an_impossible_prior_is_refused(make, small, prior):
    with pytest.raises(ada.AdaSamplingError, match="prior must be a share"):
        make(prior=prior).fit(small.X, small.y)


def test_a_prior_at_odds_with_the_labels_is_refused(small):
    with pytest.raises(ada.AdaSamplingError, match=r"0\.2 of the rows are labelled"):
        ada.AdaSamplingClassifier(prior=0.1).fit(small.X, small.y)
    with pytest.raises(ada.AdaSamplingError, match="needs mode='pu'"):
        ada.AdaSamplingClassifier(prior=0.4, mode="noise").fit(small.X, small.y)
