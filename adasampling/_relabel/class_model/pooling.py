"""Pool several views of a row into one probability for each class."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from adasampling._relabel.class_model.signal import predicts
from adasampling._relabel.noise_model.transitions import LEAST_PROBABILITY, Noise, estimate_noise
from adasampling._relabel.reference.rows import Reference

# Members are overconfident, having been trained on easy rows. This brings them to the other views' scale.
_LOG_UNIT = 10
_WEIGHT_BOUNDS = (0.01, 100)


@dataclass(frozen=True)
class Pooling:
    """A weight for each view and an offset for each class. Views come as views × rows × classes."""

    weights: np.ndarray
    offsets: np.ndarray

    @classmethod
    def fit(cls, views: np.ndarray, label_chances: np.ndarray, start: Self | None = None) -> Self:
        """Find the settings under which the given labels, noise included, are likeliest."""
        n_views, _, n_classes = views.shape

        def loss(settings: np.ndarray) -> tuple[float, np.ndarray]:
            offsets = settings[n_views:]
            prior = cls(settings[:n_views], offsets).evidence(views)
            joint = prior * label_chances
            chance = joint.sum(axis=1, keepdims=True)
            pull = prior - joint / chance
            gradient = np.append(np.tensordot(views, pull), pull.sum(axis=0) + offsets)
            return offsets @ offsets / 2 - np.log(chance).sum(), gradient

        start = start or cls(
            np.full(n_views, _LOG_UNIT if n_views == 1 else 1 / n_views), np.zeros(n_classes)
        )
        bounds = [*[_WEIGHT_BOUNDS] * n_views, *[(None, None)] * n_classes]
        best = minimize(loss, np.append(start.weights, start.offsets), jac=True, bounds=bounds).x
        return cls(best[:n_views], best[n_views:])

    def evidence(self, views: np.ndarray) -> np.ndarray:
        """Return each row's probability of each class, before its label is seen."""
        return softmax(np.tensordot(self.weights, views, 1) + self.offsets, axis=1)


def as_view(probabilities: np.ndarray) -> np.ndarray:
    """A row of NaN, which no member left out, favours no class."""
    return np.log(np.nan_to_num(probabilities) + LEAST_PROBABILITY) / _LOG_UNIT


def pooled(views: np.ndarray, codes: np.ndarray, start: Pooling | None = None) -> tuple[Pooling, Noise]:
    noise = estimate_noise(views.sum(axis=0), codes)
    return Pooling.fit(views, noise.label_chances(codes), start), noise


def calibrated(supplied: np.ndarray, reference: Reference) -> tuple[np.ndarray, Noise | None]:
    """With another model's probabilities as the only view, return evidence and, if they predict, noise."""
    views = as_view(supplied)[None]
    pooling, noise = pooled(views[:, reference.rows], reference.codes)
    return pooling.evidence(views), noise if predicts(views[0, reference.rows], reference.codes) else None
