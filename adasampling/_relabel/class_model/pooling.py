"""Pool several views of a row into one probability for each class.

Views come as views × rows × classes. A pooling is a weight for each view, and then an offset for each class.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from adasampling._relabel.class_model.signal import predicts
from adasampling._relabel.noise_model.transitions import LEAST_PROBABILITY, Noise, estimate_noise
from adasampling._relabel.reference.rows import Reference

# Members are overconfident, having been trained on easy rows. This brings them to the other views' scale.
_LOG_UNIT = 10
_WEIGHT_BOUNDS = (0.01, 100)


def pooled(views: np.ndarray, pooling: np.ndarray) -> np.ndarray:
    """Return each row's probability of each class, before its label is seen."""
    return softmax(np.tensordot(pooling[: len(views)], views, 1) + pooling[len(views) :], axis=1)


def fit_pooling(
    views: np.ndarray, codes: np.ndarray, start: np.ndarray | None = None
) -> tuple[np.ndarray, Noise]:
    """Return the pooling under which the given labels, noise included, are likeliest, and that noise."""
    noise = estimate_noise(views.sum(axis=0), codes)
    label_chances, (n_views, _, n_classes) = noise.label_chances(codes), views.shape

    def loss(pooling: np.ndarray) -> tuple[float, np.ndarray]:
        prior, offsets = pooled(views, pooling), pooling[n_views:]
        joint = prior * label_chances
        chance = joint.sum(axis=1, keepdims=True)
        pull = prior - joint / chance
        gradient = np.append(np.tensordot(views, pull), pull.sum(axis=0) + offsets)
        return offsets @ offsets / 2 - np.log(chance).sum(), gradient

    if start is None:
        start = np.append(np.full(n_views, _LOG_UNIT if n_views == 1 else 1 / n_views), np.zeros(n_classes))
    bounds = [*[_WEIGHT_BOUNDS] * n_views, *[(None, None)] * n_classes]
    return minimize(loss, start, jac=True, bounds=bounds).x, noise


def as_view(probabilities: np.ndarray) -> np.ndarray:
    """A row of NaN, which no member left out, favours no class."""
    return np.log(np.nan_to_num(probabilities) + LEAST_PROBABILITY) / _LOG_UNIT


def calibrated(supplied: np.ndarray, reference: Reference) -> tuple[np.ndarray, Noise | None]:
    """With another model's probabilities as the only view, return evidence and, if they predict, noise."""
    views = as_view(supplied)[None]
    pooling, noise = fit_pooling(views[:, reference.rows], reference.codes)
    return pooled(views, pooling), noise if predicts(views[0, reference.rows], reference.codes) else None
