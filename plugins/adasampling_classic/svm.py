"""``svm``: the RBF support vector machine of R's e1071, with libsvm's Platt scaling."""

import warnings
from itertools import pairwise
from typing import Self

import numpy as np
from scipy.special import expit

from adasampling import AdaSamplingWarning, RRandom
from adasampling.numerics import (
    SvmSolver,
    column_scaling,
    fit_sigmoid,
    platt_targets,
    rbf_expansion,
    two_columns,
)
from adasampling_classic.base import TwoClassPlugin

_FOLDS = 5
_SMALLEST_PROBABILITY = 1e-7


class SVM(TwoClassPlugin):
    def fit(self, X: np.ndarray, y: np.ndarray, rng: RRandom | None = None) -> Self:
        self.classes_ = np.arange(2)
        positive = y == 1
        self.mean_, self.scale_ = column_scaling(X, ddof=1)
        if (X[0] == X).all(axis=0).any():
            self.mean_[:], self.scale_[:] = 0, 1
            _warn(
                "A column is constant in a sample, so svm scales no column there, as in R. "
                "Drop constant columns, or choose the classifier rbf-svm, which scales the others."
            )
        scaled = (X - self.mean_) / self.scale_
        solver = SvmSolver(scaled, gamma=1 / X.shape[1])

        folds = _folds(len(y), rng or RRandom(1))
        # A training fold of one class has no machine, and calls every row that class.
        held_out = np.empty(len(y))
        for tested, trained in folds:
            held_out[tested] = 1 if positive[trained].any() else -1
        folds = [(tested, trained) for tested, trained in folds if len(tested) and np.ptp(y[trained])]
        whole, *partial = solver.solve([np.arange(len(y)), *(trained for _, trained in folds)], positive)
        for (tested, _), solution in zip(folds, partial, strict=True):
            held_out[tested] = solver.decide(tested, solution)

        n_positive = np.count_nonzero(positive)
        prior = np.log((n_positive + 1) / (len(y) - n_positive + 1))
        self.slope_, self.offset_ = fit_sigmoid(held_out, platt_targets(positive), start=prior)
        if self.slope_ < 0:
            _warn(
                "svm's Platt scaling came out reversed in at least one fit, which inverts its ranking, "
                "as in R. This happens with few positives or no signal. The classifier rbf-svm never does."
            )
        support, self.coefficients_, self.intercept_ = whole
        self.support_vectors_ = scaled[support]
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        scaled = (X - self.mean_) / self.scale_
        return (
            rbf_expansion(scaled, self.support_vectors_, self.coefficients_, 1 / X.shape[1]) + self.intercept_
        )

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        positive = expit(self.slope_ * self.decision_function(X) + self.offset_)
        return two_columns(positive.clip(_SMALLEST_PROBABILITY, 1 - _SMALLEST_PROBABILITY))


def _folds(n: int, rng: RRandom) -> list[tuple[np.ndarray, np.ndarray]]:
    """Return the tested and the training rows of each fold, in the shuffled order that R uses."""
    order = list(range(n))
    for at, jump in enumerate((rng.runif(n) * np.arange(n, 0, -1)).astype(int).tolist()):
        order[at], order[at + jump] = order[at + jump], order[at]
    shuffled = np.array(order)
    return [
        (shuffled[start:stop], np.concatenate([shuffled[:start], shuffled[stop:]]))
        for start, stop in pairwise(fold * n // _FOLDS for fold in range(_FOLDS + 1))
    ]


def _warn(message: str) -> None:
    warnings.warn(message, AdaSamplingWarning, stacklevel=3)
