"""``svm``: the RBF support vector machine of R's e1071, with libsvm's Platt scaling."""

import warnings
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
                "Drop constant columns, or choose classifier='rbf-svm', which scales the others."
            )
        scaled = (X - self.mean_) / self.scale_
        solver = SvmSolver(scaled, gamma=1 / X.shape[1])

        held_out = _held_out_decisions(solver, positive, rng or RRandom(1))
        n_positive = np.count_nonzero(positive)
        prior = np.log((n_positive + 1) / (len(y) - n_positive + 1))
        self.slope_, self.offset_ = fit_sigmoid(held_out, platt_targets(positive), start=prior)
        if self.slope_ < 0:
            _warn(
                "svm's Platt scaling came out reversed in at least one fit, which inverts its ranking, "
                "as in R. This happens with few positives or no signal. classifier='rbf-svm' never reverses."
            )
        support, self.coefficients_, self.intercept_ = solver.solve(np.arange(len(y)), positive)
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


def _held_out_decisions(solver: SvmSolver, positive: np.ndarray, rng: RRandom) -> np.ndarray:
    n = len(positive)
    order = list(range(n))
    for at, jump in enumerate((rng.runif(n) * np.arange(n, 0, -1)).astype(int).tolist()):
        order[at], order[at + jump] = order[at + jump], order[at]
    shuffled = np.array(order)
    decisions = np.empty(n)
    for fold in range(_FOLDS):
        start, stop = fold * n // _FOLDS, (fold + 1) * n // _FOLDS
        tested, trained = shuffled[start:stop], np.concatenate([shuffled[:start], shuffled[stop:]])
        n_positive = np.count_nonzero(positive[trained])
        if n_positive in (0, len(trained)):
            decisions[tested] = 1 if n_positive else -1
        elif len(tested):
            decisions[tested] = solver.decide(tested, solver.solve(trained, positive))
    return decisions


def _warn(message: str) -> None:
    warnings.warn(message, AdaSamplingWarning, stacklevel=3)
