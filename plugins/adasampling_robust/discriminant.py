"""``kernel-lda``: discriminant analysis on a kernel ridge fit, in closed form for any number of classes."""

from typing import Self

import numpy as np
from scipy import linalg
from scipy.special import softmax

from adasampling import AdaSamplingError
from adasampling.numerics import column_scaling, rbf_expansion, rbf_kernel
from adasampling_classic.base import BundledClassifier

# A column that shows no difference between class means may still matter in combination with others.
_LEAST_RELEVANCE = 0.02
_SHRINKAGE = 0.01
# Beyond this many, landmarks on more than half of the rows add time and no accuracy.
_FEW_LANDMARKS = 100


class KernelLDA(BundledClassifier):
    """Flexible discriminant analysis with a linear plus an RBF kernel.

    Columns are standardised, then weighted by how well they separate the classes. Ridge regression with the
    penalty ``alpha`` maps rows to class indicators, and the classes are modelled there as Gaussians with one
    covariance. Squared error gives a wrong label little pull. The RBF kernel, whose ``gamma`` applies to
    columns with a total variance of 1, is expanded on at most ``n_landmarks`` rows.
    """

    def __init__(self, alpha: float = 2.0, gamma: float = 1.0, n_landmarks: int = 300) -> None:
        self.alpha = alpha
        self.gamma = gamma
        self.n_landmarks = n_landmarks

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        if not (self.alpha > 0 and self.gamma > 0 and self.n_landmarks >= 1):
            raise AdaSamplingError(
                "kernel-lda needs alpha, gamma and n_landmarks above 0, "
                f"not {self.alpha}, {self.gamma} and {self.n_landmarks}."
            )
        self.classes_, labels, sizes = np.unique(y, return_inverse=True, return_counts=True)
        indicators, shares = np.eye(len(sizes))[labels], sizes / len(labels)
        averaging = indicators.T / sizes[:, None]
        self.mean_, spread = column_scaling(X)
        relevance = np.sqrt(shares @ np.square(averaging @ (X - self.mean_) / spread) + _LEAST_RELEVANCE)
        self.scale_ = spread / np.sqrt(relevance / relevance.sum())
        scaled = (X - self.mean_) / self.scale_
        count = min(int(self.n_landmarks), max(_FEW_LANDMARKS, len(labels) // 2))
        self.landmarks_ = scaled[_spread_over_classes(labels, count)]

        design = np.hstack([scaled, rbf_kernel(scaled, self.landmarks_, self.gamma)])
        centre = design.mean(axis=0)
        design -= centre
        among_landmarks = rbf_kernel(self.landmarks_, self.landmarks_, self.gamma)
        penalty = self.alpha * linalg.block_diag(np.eye(X.shape[1]), among_landmarks)
        weights, fitted, held_out = _ridge(design, indicators - shares, penalty)

        means = averaging @ fitted
        covariance = np.cov(held_out - means[labels], rowvar=False, bias=True)
        covariance += np.eye(len(sizes)) * (_SHRINKAGE * covariance.diagonal().mean() + 1e-9)
        directions = np.linalg.solve(covariance, means.T)
        coefficients = weights @ directions
        self.linear_coefficients_, self.kernel_coefficients_ = np.split(coefficients, [X.shape[1]])
        self.intercepts_ = np.log(shares) - np.vecdot(means, directions.T) / 2 - centre @ coefficients
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        """With two classes, the log odds of the second. With more, one discriminant a class."""
        discriminants = self._discriminants(X)
        return discriminants[:, 1] - discriminants[:, 0] if len(self.classes_) == 2 else discriminants

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return softmax(self._discriminants(X), axis=1)

    def _discriminants(self, X: np.ndarray) -> np.ndarray:
        scaled = (X - self.mean_) / self.scale_
        curved = rbf_expansion(scaled, self.landmarks_, self.kernel_coefficients_, self.gamma)
        return scaled @ self.linear_coefficients_ + curved + self.intercepts_


def _spread_over_classes(labels: np.ndarray, count: int) -> np.ndarray:
    """Pick rows in turn from each class, evenly along it, so that all rows of a rare class are among them."""
    turn = np.empty(len(labels), dtype=np.intp)
    for label in range(labels.max() + 1):
        rows = np.flatnonzero(labels == label)
        # Multiples of the golden ratio visit any sorted stretch evenly.
        turn[rows[np.argsort(np.arange(len(rows)) * 0.6180339887 % 1)]] = np.arange(len(rows))
    return np.argsort(turn, kind="stable")[:count]


def _ridge(design: np.ndarray, targets: np.ndarray, penalty: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the coefficients, the fitted values and the leave-one-out values, for centred inputs."""
    system = design.T @ design + penalty
    system[np.diag_indices_from(system)] += 1e-6  # equal landmarks would make it singular
    factor = linalg.cholesky(system, lower=True, check_finite=False)
    weights = linalg.cho_solve((factor, True), design.T @ targets, check_finite=False)
    whitened = linalg.solve_triangular(factor, design.T, lower=True, check_finite=False)
    leverage = np.einsum("ij,ij->j", whitened, whitened) + 1 / len(design)
    fitted = design @ weights
    return weights, fitted, targets - (targets - fitted) / np.maximum(1 - leverage, 1e-6)[:, None]
