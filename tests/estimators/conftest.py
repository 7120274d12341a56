from types import SimpleNamespace

import numpy as np
import pytest

import adasampling as ada


def _gaussians(seed, n_rows, prevalence, labelled=0.5, apart=2.83):
    truth = np.arange(n_rows) < round(n_rows * prevalence)
    X = np.random.default_rng(seed).normal(size=(n_rows, 2)) + truth[:, None] * apart / np.sqrt(2)
    return SimpleNamespace(
        X=X, truth=truth, y=(np.arange(n_rows) < round(truth.sum() * labelled)).astype(int)
    )


@pytest.fixture(scope="session")
def gaussians():
    return _gaussians


@pytest.fixture
def small():
    """30 labelled positives, 30 hidden ones, and 90 negatives."""
    return _gaussians(0, 150, 0.4, apart=4)


@pytest.fixture(
    params=[
        (ada.AdaSamplingClassifier, {"n_estimators": 3, "n_rounds": 2}),
        (ada.BaggingPUClassifier, {"n_estimators": 3, "sample_factor": 1}),
        (ada.ElkanNotoClassifier, {}),
    ],
    ids=["adaptive", "bagging", "elkan-noto"],
)
def make(request):
    """Builds a quick version of each estimator in turn."""
    kind, quick = request.param
    return lambda *args, **settings: kind(*args, **{"random_state": 0, "n_jobs": 1} | quick | settings)
