"""The directions in which a query varies and the reference's components do not."""

from dataclasses import replace
from typing import Any

import numpy as np

from adasampling._features import Preparation, Projection, principal_components
from adasampling._relabel.judge import Judge

_FEWEST_ROWS = 20
_UNSEEN_DIRECTIONS = 5
_USUAL_DEVIATIONS = 1
_UNSEEN_WEIGHT = 2
_MOST_DEVIATIONS = 10


def unseen_directions(preparation: Preparation, values: Any, batches: np.ndarray) -> Projection | None:
    """The markers of a class that the reference lacks have next to no weight in its components."""
    scaling = preparation.scaling
    if not isinstance(scaling, Projection) or scaling.loadings is None or values.shape[0] <= _FEWEST_ROWS:
        return None
    seen = np.linalg.qr(scaling.loadings)[0]
    rest = scaling.standardised(preparation.cleaning.apply(values))
    for batch in np.unique(batches):
        rest[batches == batch] -= np.median(rest[batches == batch], axis=0)
    rest = rest.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS, out=rest)
    rest -= rest @ seen @ seen.T
    directions = principal_components(rest, _UNSEEN_DIRECTIONS).loadings
    return replace(scaling, loadings=directions)


def batch_origins(unseen: np.ndarray, batches: np.ndarray, strangeness: np.ndarray, count: int) -> np.ndarray:
    """Each batch is centred on its most familiar rows, since half of it may be of a new class."""
    origins = np.zeros((count, unseen.shape[1]))
    for batch in np.unique(batches):
        rows = np.flatnonzero(batches == batch)
        origins[batch] = np.median(unseen[rows[strangeness[rows] <= np.median(strangeness[rows])]], axis=0)
    return origins


def excess(unseen: np.ndarray, judge: Judge) -> np.ndarray:
    """The reference varies along unseen directions too, but no more than along its last component."""
    usual = _USUAL_DEVIATIONS * judge.points[:, -1].std() * judge.space.scale[-1]
    return (unseen - unseen.clip(-usual, usual)) * _UNSEEN_WEIGHT / np.median(judge.space.scale)


def projected(projection: Projection | None, clean: Any) -> np.ndarray:
    return np.empty((clean.shape[0], 0)) if projection is None else projection.apply(clean)
