"""``ridge-logit``: logistic regression with an L2 penalty, on standardised columns."""

from typing import Self

import numpy as np
from scipy.special import expit, softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from adasampling.numerics import SavedAsArrays, column_scaling, two_columns
from adasampling_robust.penalty import ridge_logistic

# Newton's method is quickest while its Hessian, one row a coefficient, stays small.
_MOST_COEFFICIENTS_FOR_NEWTON = 300


class RidgeLogit(SavedAsArrays, ClassifierMixin, BaseEstimator):
    """``C`` is the inverse strength of the penalty, as in scikit-learn."""

    def __init__(self, C: float = 0.1) -> None:
        self.C = C

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.unique(y)
        self.mean_, scale = column_scaling(X)
        small = len(self.classes_) == 2 and X.shape[1] <= _MOST_COEFFICIENTS_FOR_NEWTON
        model = ridge_logistic(self.C, solver="newton-cholesky" if small else "lbfgs", max_iter=1000)
        model.fit((X - self.mean_) / scale, y)
        self.coefficients_, self.intercepts_ = model.coef_ / scale, model.intercept_
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        if len(self.classes_) == 2:
            return np.vecdot(X, self.coefficients_[0]) + (self.intercepts_ - self.coefficients_ @ self.mean_)
        return (X - self.mean_) @ self.coefficients_.T + self.intercepts_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        decisions = self.decision_function(X)
        return two_columns(expit(decisions)) if decisions.ndim == 1 else softmax(decisions, axis=1)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
