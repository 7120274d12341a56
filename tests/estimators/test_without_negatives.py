"""The automatic threshold and the hidden share, against a known truth."""

import numpy as np
import pytest

import adasampling as ada
from adasampling.metrics import f1


def test_the_automatic_threshold_gains_eight_points_on_rare_positives(gaussians):
    new, gains = gaussians(100, 4000, 0.1), []
    for seed in range(4):
        data = gaussians(seed, 1000, 0.1)
        model = ada.AdaSamplingClassifier(threshold="auto", random_state=seed, n_jobs=1).fit(data.X, data.y)
        scores = model.predict_proba(new.X)[:, 1]
        gains.append(f1(new.truth, scores > model.threshold_) - f1(new.truth, scores > 0.5))
    assert np.mean(gains) >= 0.08
    np.testing.assert_array_equal(model.predict(new.X), scores > model.threshold_)


def test_a_fixed_threshold_is_used_and_forgets_the_estimate(make, small):
    model = make("wKNN", threshold="auto").fit(small.X, small.y)
    assert 0 < model.hidden_share_ < 1
    model.set_params(threshold=0.9).fit(small.X, small.y)
    assert not hasattr(model, "hidden_share_")
    np.testing.assert_array_equal(model.predict(small.X), model.predict_proba(small.X)[:, 1] > 0.9)


@pytest.mark.parametrize(("prevalence", "labelled"), [(0.1, 1), (0.1, 0.5), (0.3, 0.5), (0.7, 0.3)])
def test_the_hidden_share_is_near_the_truth(gaussians, prevalence, labelled):
    data = gaussians(0, 1000, prevalence, labelled)
    estimate = ada.estimate_hidden_share(data.X, data.y, "ridge-logit", n_jobs=1)
    assert estimate == pytest.approx(data.truth[data.y == 0].mean(), rel=0.15, abs=0.03)


def test_pure_noise_cannot_rule_out_that_most_rows_are_positive(gaussians):
    data = gaussians(0, 400, 0.3, apart=0)
    assert ada.estimate_hidden_share(data.X, data.y, n_jobs=1) > 0.6
