"""``ridge-logit``: logistic regression with an L2 penalty, on standardised columns."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.special import expit, softmax

from adasampling import AdaSamplingError
from adasampling.numerics import column_scaling, ridge_logistic, two_columns
from adasampling_classic.base import BundledClassifier
from adasampling_robust.pooling import MOST_MEMBERS, pooled_logistic, sample_weights

# Newton's method is quickest while its Hessian, one row a coefficient, stays small.
_MOST_COEFFICIENTS_FOR_NEWTON = 300


class RidgeLogit(BundledClassifier):
    """``C`` is the inverse strength of the penalty, as in scikit-learn."""

    def __init__(self, C: float = 0.1) -> None:
        self.C = C

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.unique(y)
        self.mean_, scale = column_scaling(X)
        small = len(self.classes_) == 2 and X.shape[1] <= _MOST_COEFFICIENTS_FOR_NEWTON
        model = ridge_logistic(self.C, solver="newton-cholesky" if small else "lbfgs", max_iter=1000)
        model.fit((X - self.mean_) / scale, y)
        self.coefficients_, self.intercepts_ = np.ascontiguousarray(model.coef_ / scale), model.intercept_
        return self

    def fit_ensemble(self, X: np.ndarray, y: np.ndarray, samples: Sequence[np.ndarray]) -> Self:
        """Fit one model of two classes that stands for the mean of a model on each sample."""
        if not self.C > 0:
            raise AdaSamplingError(f"ridge-logit needs C above 0, not {self.C}.")
        self.classes_ = np.arange(2)
        self.mean_, scale = column_scaling(X[np.concatenate(samples[:MOST_MEMBERS])])
        fits = pooled_logistic((X - self.mean_) / scale, y, sample_weights(len(y), samples), self.C).T
        self.coefficients_, self.member_coefficients_ = np.split(fits[:, :-1] / scale, [1])
        self.intercepts_, self.member_intercepts_ = np.split(fits[:, -1], [1])
        return self

    def member_probabilities(self, X: np.ndarray) -> np.ndarray:
        """After ``fit_ensemble``, return the probability of class 1 from single members, a column each."""
        return expit((X - self.mean_) @ self.member_coefficients_.T + self.member_intercepts_)

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        if len(self.classes_) == 2:
            return np.vecdot(X, self.coefficients_[0]) + (self.intercepts_ - self.coefficients_ @ self.mean_)
        return (X - self.mean_) @ self.coefficients_.T + self.intercepts_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        decisions = self.decision_function(X)
        return two_columns(expit(decisions)) if decisions.ndim == 1 else softmax(decisions, axis=1)
