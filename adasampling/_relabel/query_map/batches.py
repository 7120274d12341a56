"""The shift of a batch of unlabelled rows against the reference."""

import numpy as np
from scipy.spatial.distance import cdist

from adasampling._relabel.class_model.model import ClassModel
from adasampling._relabel.reference.space import FEWEST_ROWS_SHIFTED

_MOST_ROWS = 700
_STEPS = 12
_MOST_STARTS = 10
# Of the Student distribution that stands for a class. Rows of a new class then have little pull.
_FREEDOM = 10
_COST_OF_A_SHIFT = 0.35
_LEAST_SHARE_OF_OTHER_CLASSES = 0.1


def unlabelled_shift(points: np.ndarray, model: ClassModel) -> tuple[np.ndarray, bool]:
    """Find the shift that lays the rows over the classes, in whatever shares the batch holds those.

    Taking off the batch's mean would move a batch of one or two classes to the middle of all.
    Also return whether the shift is certain: a batch of one class could as well be a new class.
    """
    width = points.shape[1]
    if len(points) < FEWEST_ROWS_SHIFTED:
        return np.zeros(width), True
    rows = points[:: 1 + len(points) // _MOST_ROWS] @ model.whitening
    centres = model.centres @ model.whitening
    to_points = np.linalg.inv(model.whitening)
    to_features = to_points * model.space.scale
    to_features /= np.median(np.linalg.norm(to_features, axis=0))

    def merit(fit: tuple[float, np.ndarray, np.ndarray]) -> float:
        """One class fits as well on any other, so the shorter shift wins."""
        return fit[0] - _COST_OF_A_SHIFT * width * np.log1p(np.square(fit[1] @ to_features).mean())

    middle = np.median(rows, axis=0)
    nearest = centres[np.argsort(cdist([middle], centres)[0])[:_MOST_STARTS]]
    starts = [np.zeros(width), middle - centres.mean(axis=0), *(middle - nearest)]
    _, step, shares = max((_settled(rows, centres, start) for start in starts), key=merit)
    # The mean of a few rows is off by chance alone: James and Stein's shrinkage.
    step *= max(0, 1 - 2 * width / len(rows) / (step @ step + 1e-12))
    return step @ to_points, bool(1 - shares.max() >= _LEAST_SHARE_OF_OTHER_CLASSES)


def _settled(rows: np.ndarray, centres: np.ndarray, step: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """Fit the shift and the classes' shares by expectation-maximisation, and return the likelihood first."""
    width, shares = rows.shape[1], np.full(len(centres), 1 / len(centres))
    for _ in range(_STEPS):
        squares = cdist(rows - step, centres, "sqeuclidean")
        joint = (shares + 1e-3) * (1 + squares / _FREEDOM) ** (-(_FREEDOM + width) / 2) + 1e-300
        likelihood = joint.sum(axis=1, keepdims=True)
        belonging = joint / likelihood
        shares, pull = belonging.mean(axis=0), belonging / (_FREEDOM + squares)
        step = (pull.sum(axis=1) @ rows - pull.sum(axis=0) @ centres) / pull.sum()
    return np.log(likelihood).mean(), step, shares
