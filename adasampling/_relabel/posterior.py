"""Weigh what the features say about a row against the label that it was given."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from adasampling._relabel.noise import Noise, estimate_noise

_LEAST_PROBABILITY = 1e-12
_SHARPNESS_BOUNDS = (0.02, 10)


def class_posterior(evidence: np.ndarray, codes: np.ndarray) -> tuple[np.ndarray, Noise]:
    """Return each row's probability of each class, given its held-out ``evidence`` and its label.

    A row that no member left out has NaN for evidence, and only its label speaks for it.
    """
    held_out, labelled = ~np.isnan(evidence[:, 0]), codes >= 0
    logs = np.log(np.nan_to_num(evidence) + _LEAST_PROBABILITY)
    judged = held_out & labelled
    noise = estimate_noise(logs[judged], codes[judged])
    sharpness, offsets = _calibration(logs[judged], noise.transitions.T[codes[judged]])
    joint = softmax(sharpness * logs + offsets * held_out[:, None], axis=1)
    joint[labelled] *= noise.transitions.T[codes[labelled]]
    return joint / joint.sum(axis=1, keepdims=True), noise


def _calibration(logs: np.ndarray, label_chances: np.ndarray) -> tuple[float, np.ndarray]:
    """Fit the sharpness and class offsets under which the given labels, noise included, are likeliest.

    Members are overconfident, having been trained on easy rows, and their samples distort class sizes.
    """

    def loss(settings: np.ndarray) -> tuple[float, np.ndarray]:
        offsets = settings[1:]
        prior = softmax(settings[0] * logs + offsets, axis=1)
        joint = prior * label_chances
        chance = joint.sum(axis=1, keepdims=True)
        pull = prior - joint / chance
        gradient = np.append(np.vdot(pull, logs), pull.sum(axis=0) + offsets)
        return offsets @ offsets / 2 - np.log(chance).sum(), gradient

    n_classes = logs.shape[1]
    bounds = [_SHARPNESS_BOUNDS, *[(None, None)] * n_classes]
    best = minimize(loss, np.append(1, np.zeros(n_classes)), jac=True, bounds=bounds).x
    return best[0], best[1:]
