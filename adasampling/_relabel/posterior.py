"""Weigh what the features say about a row against the label that it was given."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax


def class_posterior(evidence: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, float]:
    """Return each row's probability of each class, and the estimated share of wrong labels."""
    k = evidence.shape[1]
    logs = np.log(np.nan_to_num(evidence, nan=1 / k) + 1e-12)
    rows = np.flatnonzero(codes >= 0)

    def loss(settings: np.ndarray) -> float:
        own = softmax(settings[0] * logs[rows], axis=1)[np.arange(len(rows)), codes[rows]]
        return -np.log(own * (1 - settings[1]) + (1 - own) * settings[1] / (k - 1)).mean()

    sharpness, rate = minimize(loss, [1, 0.1], bounds=[(0.05, 20), (1e-4, 1 - 1 / k)]).x
    joint = softmax(sharpness * logs, axis=1)
    joint[rows] *= np.where(codes[rows, None] == np.arange(k), 1 - rate, rate / (k - 1))
    return joint / joint.sum(axis=1, keepdims=True), float(rate)
