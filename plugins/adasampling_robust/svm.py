"""``rbf-svm``: the SVM of the 2017 paper, with a calibration that never reverses the ranking."""

from itertools import combinations
from typing import Self

import numpy as np
from scipy.special import expit, logit

from adasampling import AdaSamplingError, RRandom
from adasampling.numerics import (
    SvmSolver,
    column_scaling,
    fit_sigmoid,
    platt_targets,
    rbf_expansion,
    two_columns,
)
from adasampling_classic.base import BundledClassifier

_FOLDS = 5
# Where held-out rows show no signal, probabilities stay near the prior but keep the SVM's order.
_LEAST_SLOPE = 0.1


class RbfSVM(BundledClassifier):
    """An RBF SVM on standardised columns. ``gamma=None`` means 1 / columns.

    Each pair of classes gets a machine, and a sigmoid fitted on stratified held-out folds.
    """

    def __init__(self, C: float = 1.0, gamma: float | None = None) -> None:
        self.C = C
        self.gamma = gamma

    def fit(self, X: np.ndarray, y: np.ndarray, rng: RRandom | None = None) -> Self:
        self.gamma_ = 1 / X.shape[1] if self.gamma is None else self.gamma
        if not (self.C > 0 and self.gamma_ > 0):
            raise AdaSamplingError(f"rbf-svm needs C and gamma above 0, not {self.C} and {self.gamma}.")
        self.classes_, labels = np.unique(y, return_inverse=True)
        self.mean_, self.scale_ = column_scaling(X, ddof=1)
        scaled = (X - self.mean_) / self.scale_
        solver = SvmSolver(scaled, self.gamma_, self.C)
        folds = np.empty(len(y), dtype=np.intp)
        folds[np.lexsort(((rng or RRandom(1)).runif(len(y)), labels))] = np.arange(len(y)) % _FOLDS

        self.pairs_ = np.array(list(combinations(range(len(self.classes_)), 2)))
        coefficients = np.zeros((len(y), len(self.pairs_)))
        self.intercepts_, self.slopes_, self.offsets_ = np.empty((3, len(self.pairs_)))
        for pair, (first, second) in enumerate(self.pairs_):
            rows, positive = np.flatnonzero((labels == first) | (labels == second)), labels == second
            # A class's only row cannot be held out, and keeps its training decision.
            held_out = [folds[rows] == fold for fold in range(_FOLDS)]
            held_out = [tested for tested in held_out if tested.any() and np.ptp(labels[rows[~tested]])]
            whole, *partial = solver.solve([rows, *(rows[~tested] for tested in held_out)], positive)
            coefficients[whole.support, pair], self.intercepts_[pair] = whole[1:]
            decisions = solver.decide(rows, whole)
            for tested, solution in zip(held_out, partial, strict=True):
                decisions[tested] = solver.decide(rows[tested], solution)
            self.slopes_[pair], self.offsets_[pair] = _rising_sigmoid(decisions, positive[rows])
        support = coefficients.any(axis=1)
        self.support_vectors_ = scaled[support]
        self.coefficients_ = coefficients[support, 0] if len(self.pairs_) == 1 else coefficients[support]
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """With two classes, the SVM's decision value. With more, the log of each class's probability."""
        return self._pair_decisions(X) if len(self.pairs_) == 1 else np.log(self.predict_proba(X))

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        log_odds = self._pair_decisions(X) * self.slopes_ + self.offsets_
        if len(self.pairs_) == 1:
            return two_columns(expit(log_odds))
        # Price and others (1994): a class's probability is 1 / (1 + the sum of the odds against it).
        odds = np.exp(log_odds.clip(-50, 50))
        first, second = np.eye(len(self.classes_))[self.pairs_.T]
        shares = 1 / (1 + odds @ first + (1 / odds) @ second)
        return shares / shares.sum(axis=1, keepdims=True)

    def _pair_decisions(self, X: np.ndarray) -> np.ndarray:
        scaled = (X - self.mean_) / self.scale_
        return (
            rbf_expansion(scaled, self.support_vectors_, self.coefficients_, self.gamma_) + self.intercepts_
        )


def _rising_sigmoid(decisions: np.ndarray, positive: np.ndarray) -> tuple[float, float]:
    targets = platt_targets(positive)
    prior = float(logit(targets.mean()))
    slope, offset = fit_sigmoid(decisions, targets, start=prior)
    if slope < _LEAST_SLOPE:
        return _LEAST_SLOPE, prior - _LEAST_SLOPE * float(decisions.mean())
    return slope, offset
