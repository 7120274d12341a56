"""``logit``: unpenalised logistic regression, stopping where R's ``glm`` stops."""

from typing import Self

import numpy as np
from scipy.linalg import lapack

from adasampling.numerics import two_columns
from adasampling_classic.base import TwoClassPlugin

_EPSILON = np.finfo(float).eps
_EXTREME_ODDS = np.array([_EPSILON, 1 / _EPSILON])
_SATURATION = 30
_PANEL = 32


class Logit(TwoClassPlugin):
    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.arange(2)
        # The intercept, the features, and room for the working response.
        system = np.ones((len(X), X.shape[1] + 2), order="F")
        system[:, 1:-1] = X
        design, positive, y = system[:, :-1], y == 1, y.astype(float)
        mean = (y + 0.5) / 2
        link = np.log(mean / (1 - mean))
        odds, saturated = _odds(link)
        deviance = _deviance(positive, mean)
        for _ in range(25):
            slope = odds / (1 + odds) ** 2
            slope[saturated] = _EPSILON
            system[:, -1] = link + (y - mean) / slope
            solution = _least_squares(system * np.sqrt(slope**2 / (mean * (1 - mean)))[:, None])
            link = design @ solution
            odds, saturated = _odds(link)
            mean = odds / (1 + odds)
            previous, deviance = deviance, _deviance(positive, mean)
            if abs(deviance - previous) < 1e-8 * (abs(deviance) + 0.1):
                break
        self.intercept_, self.coefficients_ = solution[0], solution[1:]
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return np.vecdot(X, self.coefficients_) + self.intercept_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        odds, _ = _odds(self.decision_function(X))
        return two_columns(odds / (1 + odds))


def _odds(link: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the odds, and where they are saturated. There R sets them to epsilon or its inverse."""
    saturated = np.abs(link) > _SATURATION
    odds = np.exp(np.minimum(link, _SATURATION))
    return np.where(saturated, _EXTREME_ODDS.take(link > 0), odds), saturated


def _deviance(positive: np.ndarray, mean: np.ndarray) -> float:
    return -2 * float(np.log(np.where(positive, mean, 1 - mean)).sum())


def _least_squares(system: np.ndarray) -> np.ndarray:
    """Regress the last column on the others. A column that depends on earlier ones gets coefficient 0."""
    negligible = 1e-11 * np.sqrt(np.vecdot(system.T, system.T))
    solution = np.zeros(system.shape[1] - 1)
    kept, triangle = np.arange(len(solution)), _triangle(system)
    while True:
        rank = min(len(kept), len(triangle))
        dependent = np.abs(triangle.diagonal()[:rank]) <= negligible[kept[:rank]]
        first = dependent.argmax()
        if not dependent[first]:
            break
        kept, triangle = np.delete(kept, first), _triangle(np.delete(np.triu(triangle), first, axis=1))
    solution[kept[:rank]] = lapack.dtrtrs(triangle[:rank, :rank], triangle[:rank, -1])[0]
    return solution


def _triangle(matrix: np.ndarray) -> np.ndarray:
    """Return R of the QR decomposition, with scratch below the diagonal. ``matrix`` is overwritten."""
    if min(matrix.shape) <= _PANEL:
        return lapack.dgeqrf(matrix, overwrite_a=True)[0][: matrix.shape[1]]
    # The recursive form spends its time in matrix products.
    return lapack.dgeqrt(_PANEL, matrix, overwrite_a=True)[0][: matrix.shape[1]]
