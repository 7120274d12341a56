"""``lda``: linear discriminant analysis as in R's MASS."""

import warnings
from typing import Self

import numpy as np
from scipy.linalg import lapack

from adasampling import AdaSamplingWarning
from adasampling_classic.base import TwoClassPlugin

_SMALLEST_SINGULAR_VALUE = 1e-4


class LDA(TwoClassPlugin):
    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.arange(2)
        means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
        residuals = X - means[y]
        spread = np.sqrt(np.einsum("ij,ij->j", residuals, residuals) / (len(X) - 1))
        varies = spread > 1e-13 * np.abs(means).max(axis=0)
        self.coefficients_ = np.zeros(X.shape[1])
        if not varies.all():
            message = "lda ignores columns that are constant within both classes of a sample."
            warnings.warn(message, AdaSamplingWarning, stacklevel=2)
            residuals, spread = residuals[:, varies], spread[varies]
        if varies.any():
            residuals /= spread * np.sqrt(len(X) - 2)
            self.coefficients_[varies] = _whitened(residuals, (means[1] - means[0])[varies] / spread) / spread
        self.centre_ = means.mean(axis=0)
        self.intercept_ = np.log(np.count_nonzero(y) / np.count_nonzero(y == 0))
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return np.vecdot(X - self.centre_, self.coefficients_) + self.intercept_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        # Each class gets its own posterior: 1 − P would round small weights to zero.
        log_odds = self.decision_function(X)
        negative, positive = np.exp(np.minimum(-log_odds, 0)), np.exp(np.minimum(log_odds, 0))
        total = negative + positive
        return np.column_stack([negative / total, positive / total])


def _whitened(residuals: np.ndarray, difference: np.ndarray) -> np.ndarray:
    """Apply the inverse of ``residualsᵀ·residuals``, leaving out directions with next to no variance."""
    if len(residuals) > len(difference):
        factor, failed = lapack.dpotrf(residuals.T @ residuals)
        # The inverse factor's norm bounds the smallest singular value; far from the cut, no SVD is needed.
        if not failed and np.linalg.norm(inverse := lapack.dtrtri(factor)[0]) < 100:
            return inverse @ (difference @ inverse)
    _, singular_values, directions = np.linalg.svd(residuals, full_matrices=False)
    kept = singular_values > _SMALLEST_SINGULAR_VALUE
    return (directions[kept] @ difference / singular_values[kept] ** 2) @ directions[kept]
