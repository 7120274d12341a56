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
# From this width on, the normal equations take a half to a third of the time of QR.
_FEWEST_COLUMNS_FOR_CHOLESKY = 32
# R sorts the weights of a class of up to 200 rows, so after a separable fit their last bit can decide a draw.
# Such samples keep to QR, whose rounding a seed's numbers depend on.
_FEWEST_ROWS_A_CLASS_FOR_CHOLESKY = 201
# Of the normal equations. One refinement leaves (condition × epsilon)², below QR's own error up to 1e10.
_WORST_CONDITION = 1e9
# Outside this range, products of two columns overflow or lose digits.
_SQUARED_NORMS = 1e-250, 1e250


class Logit(TwoClassPlugin):
    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_ = np.arange(2)
        positive = y == 1
        is_large = (
            _FEWEST_COLUMNS_FOR_CHOLESKY <= X.shape[1] < len(X)
            and min(positive.sum(), (~positive).sum()) >= _FEWEST_ROWS_A_CLASS_FOR_CHOLESKY
        )
        solution = _coefficients(X, positive, try_cholesky=is_large)
        self.intercept_, self.coefficients_ = solution[0], solution[1:]
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return np.vecdot(X, self.coefficients_) + self.intercept_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        odds, _ = _odds(self.decision_function(X))
        return two_columns(odds / (1 + odds))


def _coefficients(X: np.ndarray, positive: np.ndarray, try_cholesky: bool) -> np.ndarray:
    """Return the intercept and the slopes, by iteratively reweighted least squares."""
    # The intercept, the features, and room for the working response.
    system = np.ones((len(X), X.shape[1] + 2), order="F")
    system[:, 1:-1] = X
    design, y = system[:, :-1], positive.astype(float)
    mean = (y + 0.5) / 2
    link = np.log(mean / (1 - mean))
    odds, saturated = _odds(link)
    deviance = _deviance(positive, mean)
    cholesky_is_safe = try_cholesky
    for step in range(25):
        slope = odds / (1 + odds) ** 2
        slope[saturated] = _EPSILON
        system[:, -1] = link + (y - mean) / slope
        weighted = system * np.sqrt(slope**2 / (mean * (1 - mean)))[:, None]
        # The condition tends to worsen from step to step, so one refusal ends the attempts.
        quick = _by_cholesky(weighted) if cholesky_is_safe else None
        cholesky_is_safe = quick is not None
        solution = _by_qr(weighted) if quick is None else quick
        link = design @ solution
        odds, saturated = _odds(link)
        mean = odds / (1 + odds)
        previous, deviance = deviance, _deviance(positive, mean)
        if abs(deviance - previous) < 1e-8 * (abs(deviance) + 0.1):
            break
        if try_cholesky and step and deviance > previous:
            # R does not shorten a step that overshoots, and rounding decides where the next ones end up.
            return _coefficients(X, positive, try_cholesky=False)
    return solution


def _odds(link: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the odds, and where they are saturated. There R sets them to epsilon or its inverse."""
    saturated = np.abs(link) > _SATURATION
    odds = np.exp(np.minimum(link, _SATURATION))
    return np.where(saturated, _EXTREME_ODDS.take(link > 0), odds), saturated


def _deviance(positive: np.ndarray, mean: np.ndarray) -> float:
    return -2 * float(np.log(np.where(positive, mean, 1 - mean)).sum())


def _by_cholesky(system: np.ndarray) -> np.ndarray | None:
    """Regress the last column on the others, or return None where QR would be more exact or drop a column."""
    design, response = system[:, :-1], system[:, -1]
    with np.errstate(over="ignore", invalid="ignore"):
        gram = design.T @ design
    if not _SQUARED_NORMS[0] < gram.diagonal().min() <= gram.diagonal().max() < _SQUARED_NORMS[1]:
        return None
    # With columns of unit length, the condition does not depend on their units, and neither does the error.
    scale = 1 / np.sqrt(gram.diagonal())
    gram *= np.outer(scale, scale)
    factor, failed = lapack.dpotrf(gram)
    if failed or lapack.dpocon(factor, np.linalg.norm(gram, 1))[0] < 1 / _WORST_CONDITION:
        return None
    solution = scale * lapack.dpotrs(factor, scale * (response @ design))[0]
    residual = response - design @ solution
    return solution + scale * lapack.dpotrs(factor, scale * (residual @ design))[0]


def _by_qr(system: np.ndarray) -> np.ndarray:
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
