"""Rounds that are likely to hurt bring a warning, and those that help bring none."""

import numpy as np
import pytest
from sklearn.datasets import load_digits
from sklearn.metrics import average_precision_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import adasampling as ada

pytestmark = pytest.mark.filterwarnings("error::adasampling.AdaSamplingWarning")


def model(classifier="rbf-svm", **settings):
    return ada.AdaSamplingClassifier(classifier, **{"random_state": 0, "n_jobs": 1} | settings)


@pytest.fixture(scope="module")
def threes():
    """50 labelled threes, and 30 that hide among the other digits."""
    X, digit = load_digits(return_X_y=True)
    chosen = np.random.default_rng(0).permutation(np.flatnonzero(digit == 3))[:80]
    rows = np.r_[chosen, np.flatnonzero(digit != 3)]
    return X[rows], np.arange(len(rows)) < 50, digit[rows] == 3


@pytest.mark.parametrize(
    ("classifier", "cause", "gain"),
    [
        (DecisionTreeClassifier(), "DecisionTreeClassifier gives only .* 0 and 1", 0.15),
        ("rbf-svm", "look rare", 0.01),
    ],
)
def test_harm_is_announced_and_the_ways_out_work(threes, classifier, cause, gain):
    X, y, truth = threes

    def precision(**settings):
        scores = model(classifier, **settings).fit(X, y).predict_proba(X)[:, 1]
        return average_precision_score(truth[~y], scores[~y])

    with pytest.warns(ada.AdaSamplingWarning, match=f"{cause}.*n_rounds=0"):
        harmed = precision()
    assert precision(n_rounds=0) > harmed + gain
    assert precision(prior=truth.mean()) > harmed + gain


@pytest.mark.parametrize("classifier", ["rbf-svm", "wKNN"])
@pytest.mark.parametrize("labelled", [1 / 2, 1 / 3])
def test_the_papers_scenarios_are_quiet(gaussians, classifier, labelled):
    data = gaussians(0, 600, 0.35, labelled)
    assert model(classifier, n_estimators=1).fit(data.X, data.y).n_rounds_ == 5


def test_rows_without_weight_are_not_counted_as_hidden(gaussians):
    data = gaussians(0, 800, 0.4, labelled=0.25, apart=4)
    with pytest.warns(ada.AdaSamplingWarning, match="look rare"):
        model(n_estimators=1).fit(data.X, data.y, sample_weight=data.y == data.truth)


def test_a_classifier_that_needs_all_the_rows_still_fits(gaussians):
    data = gaussians(0, 300, 0.1, labelled=1)
    assert model(KNeighborsClassifier(45), n_estimators=1).fit(data.X, data.y).n_rounds_ == 5
