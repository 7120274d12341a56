"""Fit a whole ensemble of linear models at the price of one.

The members' mean is close to one fit on all rows, each weighted as it is on average in a sample. A single
member lies one Newton step from there, along the gradient of its own sample. The functions here return
coefficients with that mean as their first column, and single members as the others.
"""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import linalg
from scipy.special import expit

MOST_MEMBERS = 20
_CACHED_ROWS = 1024
_MOST_STEPS = 50
# A last, full step follows, which squares this error.
_RELATIVE_GAIN = 1e-3


def sample_weights(n_rows: int, samples: Sequence[np.ndarray]) -> np.ndarray:
    """Return how often each row is in a sample: on average, then in each of the first samples."""
    drawn = (np.concatenate(samples), *samples[:MOST_MEMBERS])
    weights = np.array([np.bincount(rows, minlength=n_rows) for rows in drawn], dtype=np.float32)
    weights[0] /= len(samples)
    return weights


def pooled_logistic(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, C: float, offset: np.ndarray | float = 0.0
) -> np.ndarray:
    """Return the coefficients of ridge logistic regression, with the intercepts as the last row.

    ``offset`` is added to each row's log-odds, so the penalty shrinks towards it.
    """
    design = np.ones((len(X), X.shape[1] + 1), dtype=np.float32)
    design[:, :-1] = X
    penalty = np.append(np.full(X.shape[1], 1 / C), 0)
    signs = (1 - 2 * y).astype(np.float32)
    fit, step, lowest = np.zeros(len(penalty)), np.zeros(len(penalty)), np.inf
    for _ in range(_MOST_STEPS):
        trial = fit + step
        errors = signs * (design @ trial.astype(np.float32) + np.float32(offset))
        loss = weights[0] @ (errors.clip(0) + np.log1p(np.exp(-np.abs(errors)))) + penalty @ trial**2 / 2
        if loss > lowest:
            step /= 2
            continue
        fit, lowest, missed = trial, loss, expit(errors)
        hessian = _steadied(_gram(design, weights[0] * missed * (1 - missed))) + np.diag(penalty)
        gradient = (weights[0] * signs * missed) @ design + penalty * fit
        step = -np.linalg.solve(hessian, gradient)
        if -step @ gradient < _RELATIVE_GAIN * loss:
            break
    gradients = (weights * (signs * missed)) @ design + penalty * fit
    return fit[:, None] - np.linalg.solve(hessian, gradients.T)


def pooled_ridge(
    design_of: Callable[[np.ndarray], np.ndarray],
    targets: np.ndarray,
    weights: np.ndarray,
    penalty: np.ndarray,
) -> np.ndarray:
    """Return the coefficients of ridge regression, without the intercept.

    ``design_of`` makes the design for some rows, so that the whole of it is never held.
    """
    gram, moments, sums = np.zeros(penalty.shape), np.zeros(len(penalty)), np.zeros(len(penalty))
    total = weights[0].sum(dtype=float)
    targets = (targets - weights[0] @ targets / total).astype(np.float32)
    # Rough centring first, since single precision could not take a large mean off afterwards.
    shift = design_of(np.arange(0, len(targets), len(targets) // 100 + 1)).mean(axis=0)
    for rows in _blocks(np.arange(len(targets))):
        block, roots = design_of(rows), np.sqrt(weights[0, rows])
        block -= shift
        block *= roots[:, None]
        gram += block.T @ block
        moments += (roots * targets[rows]) @ block
        sums += roots @ block
    system = _steadied(gram) - np.outer(sums, sums / total) + penalty
    factors = linalg.lu_factor(system, overwrite_a=True, check_finite=False)
    fit = linalg.lu_solve(factors, moments, check_finite=False)
    if len(weights) == 2:
        return np.column_stack([fit, fit])
    gradients = np.tile(penalty @ fit, (len(weights) - 1, 1))
    for rows in _blocks(np.flatnonzero(weights[1:].any(axis=0))):
        block = design_of(rows)
        block -= (shift + sums / total).astype(np.float32)
        gradients += (weights[1:, rows] * (block @ fit.astype(np.float32) - targets[rows])) @ block
    return np.column_stack([fit, fit[:, None] - linalg.lu_solve(factors, gradients.T, check_finite=False)])


def _gram(design: np.ndarray, weights: np.ndarray) -> np.ndarray:
    gram = np.zeros((design.shape[1], design.shape[1]))
    for start in range(0, len(design), _CACHED_ROWS):
        rows = slice(start, start + _CACHED_ROWS)
        scaled = design[rows] * np.sqrt(weights[rows])[:, None]
        gram += scaled.T @ scaled
    return gram


def _steadied(gram: np.ndarray) -> np.ndarray:
    """Add to the diagonal about as much as sums in single precision may have taken from an eigenvalue."""
    gram[np.diag_indices_from(gram)] += 1e-7 * gram.trace() + 1e-12
    return gram


def _blocks(rows: np.ndarray) -> list[np.ndarray]:
    return np.split(rows, range(_CACHED_ROWS, len(rows), _CACHED_ROWS))
