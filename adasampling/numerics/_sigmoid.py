"""From scores to probabilities."""

import numpy as np
from scipy.special import expit


def platt_targets(positive: np.ndarray) -> np.ndarray:
    """Return Platt's smoothed targets for a boolean vector, which keep a separable fit finite."""
    n_positive = np.count_nonzero(positive)
    return np.where(positive, (n_positive + 1) / (n_positive + 2), 1 / (len(positive) - n_positive + 2))


def fit_sigmoid(
    scores: np.ndarray, targets: np.ndarray, weights: np.ndarray | None = None, *, start: float = 0.0
) -> tuple[float, float]:
    """Return the slope and intercept that minimise the cross-entropy of ``expit(slope·score + intercept)``.

    This is the damped Newton method of Lin, Lin and Weng (2007), from slope 0 and intercept ``start``.
    The slope may come out negative: a caller that must keep the order of the scores has to check it.
    """
    weights = np.ones(len(scores)) if weights is None else weights

    def loss(logits: np.ndarray) -> float:
        return float(weights @ (np.logaddexp(0, logits) - targets * logits))

    slope, intercept = 0.0, start
    logits = np.full(len(scores), intercept)
    current = loss(logits)
    for _ in range(100):
        fitted = expit(logits)
        residual = weights * (fitted - targets)
        slope_gradient, intercept_gradient = float(residual @ scores), float(residual.sum())
        if max(abs(slope_gradient), abs(intercept_gradient)) < 1e-5:
            break
        curvature = weights * fitted * (1 - fitted)
        moment = curvature * scores
        h_slope, h_cross, h_intercept = moment @ scores + 1e-12, moment.sum(), curvature.sum() + 1e-12
        determinant = h_slope * h_intercept - h_cross * h_cross
        if determinant <= 0:
            break
        slope_step = (h_cross * intercept_gradient - h_intercept * slope_gradient) / determinant
        intercept_step = (h_cross * slope_gradient - h_slope * intercept_gradient) / determinant
        descent = slope_gradient * slope_step + intercept_gradient * intercept_step
        length = 1.0
        while length >= 1e-10:
            trial = (slope + length * slope_step, intercept + length * intercept_step)
            logits = trial[0] * scores + trial[1]
            trial_loss = loss(logits)
            if trial_loss < current + 1e-4 * length * descent:
                (slope, intercept), current = trial, trial_loss
                break
            length /= 2
        else:
            break
    return float(slope), float(intercept)


def two_columns(positive: np.ndarray) -> np.ndarray:
    """Lay out the probability of class 1 as ``predict_proba`` returns it."""
    probabilities = np.empty((len(positive), 2))
    np.subtract(1, positive, out=probabilities[:, 0])
    probabilities[:, 1] = positive
    return probabilities
