"""``logit``: unpenalised logistic regression, stopping where R's ``glm`` stops."""

from typing import Self

import numpy as np
from scipy.linalg import solve_triangular

from adasampling.numerics import two_columns
from adasampling_classic.base import TwoClassPlugin

_EPSILON = np.finfo(float).eps
_SATURATION = 30


class Logit(TwoClassPlugin):
    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.arange(2)
        # The intercept, the features, and room for the working response.
        system = np.ones((len(X), X.shape[1] + 2), order="F")
        system[:, 1:-1] = X
        mean = (y + 0.5) / 2
        link = np.log(mean / (1 - mean))
        odds = np.exp(link)
        deviance = _deviance(y, mean)
        for _ in range(25):
            slope = np.where(np.abs(link) > _SATURATION, _EPSILON, odds / (1 + odds) ** 2)
            system[:, -1] = link + (y - mean) / slope
            solution = _least_squares(system * np.sqrt(slope**2 / (mean * (1 - mean)))[:, None])
            link = system[:, :-1] @ solution
            odds = _odds(link)
            mean = odds / (1 + odds)
            previous, deviance = deviance, _deviance(y, mean)
            if abs(deviance - previous) < 1e-8 * (abs(deviance) + 0.1):
                break
        self.intercept_, self.coefficients_ = solution[0], solution[1:]
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return np.vecdot(X, self.coefficients_) + self.intercept_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        odds = _odds(self.decision_function(X))
        return two_columns(odds / (1 + odds))


def _odds(link: np.ndarray) -> np.ndarray:
    odds = np.exp(np.minimum(link, _SATURATION))
    odds[link > _SATURATION] = 1 / _EPSILON
    odds[link < -_SATURATION] = _EPSILON
    return odds


def _deviance(y: np.ndarray, mean: np.ndarray) -> float:
    return -2 * np.log(np.where(y, mean, 1 - mean)).sum()


def _least_squares(system: np.ndarray) -> np.ndarray:
    """Regress the last column on the others. A column that depends on earlier ones gets coefficient 0."""
    norms = np.sqrt(np.einsum("ij,ij->j", system, system))[:-1]
    kept = np.flatnonzero(norms)
    triangle = np.linalg.qr(system if len(kept) == len(norms) else system[:, [*kept, -1]], mode="r")
    while True:
        rank = min(len(kept), len(triangle))
        dependent = np.abs(triangle.diagonal()[:rank]) < 1e-11 * norms[kept[:rank]]
        if not dependent.any():
            break
        first = dependent.argmax()
        kept, triangle = np.delete(kept, first), np.linalg.qr(np.delete(triangle, first, axis=1), mode="r")
    solution = np.zeros(len(norms))
    solution[kept[:rank]] = solve_triangular(triangle[:rank, :rank], triangle[:rank, -1], check_finite=False)
    return solution
