"""rbf-svm and ridge-logit against the scikit-learn models that they stand for."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from adasampling_robust.logit import RidgeLogit
from adasampling_robust.svm import RbfSVM


def test_the_svm_scales_all_but_its_constant_columns(small):
    X = np.column_stack([small.X * [1, 1000], np.full(150, 0.1)])
    scaled = (small.X - small.X.mean(axis=0)) / small.X.std(axis=0, ddof=1)
    expected = SVC(gamma=1 / 3).fit(scaled, small.truth).decision_function(scaled)
    np.testing.assert_allclose(RbfSVM().fit(X, small.truth).decision_function(X), expected, atol=0.01)


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(counts=st.tuples(st.integers(1, 8), st.integers(1, 8)), seed=st.integers(0, 1000))
def test_the_svms_probabilities_rise_with_its_decisions(counts, seed):
    X = np.random.default_rng(seed).normal(size=(40, 3))
    model = RbfSVM().fit(X[: sum(counts)], np.repeat([0, 1], counts))
    in_order = model.predict_proba(X)[np.argsort(model.decision_function(X)), 1]
    assert (np.diff(in_order) >= 0).all()
    assert in_order[0] < in_order[-1]


@pytest.mark.parametrize("n_classes", [2, 4])
def test_ridge_logit_is_a_scaled_logistic_regression(n_classes):
    X, y = make_blobs(120, centers=n_classes, cluster_std=3, random_state=0)
    expected = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(RidgeLogit(C=1).fit(X, y).predict_proba(X), expected, atol=2e-3)
    assert (
        np.abs(RidgeLogit(C=0.1).fit(X, y).coefficients_).sum()
        < np.abs(RidgeLogit(C=1).fit(X, y).coefficients_).sum()
    )
