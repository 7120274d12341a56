"""Privileged features for the rows that lack them, predicted from the regular ones."""

import numpy as np
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, cross_val_predict

from adasampling_spupil._features import kernel_map

_RANK = 100
_FOLDS = 5


def completed(
    privileged: np.ndarray,
    regular: np.ndarray,
    labeled: np.ndarray,
    bandwidth: float,
    rng: np.random.RandomState,
) -> tuple[np.ndarray, np.ndarray]:
    """Fill the rows of NaN, and return the privileged features for step 1 and for step 2.

    Predicted rows are smoother than measured ones. If the labeled rows were measured first, step 1 would
    find no unlabeled row like them. So it sees the same share of measured rows in both classes.
    """
    measured = ~np.isnan(privileged[:, 0])
    if measured.all():
        return privileged, privileged
    predicted = _predicted(privileged, regular, measured, bandwidth, rng)
    share = min(measured[labeled].mean(), measured[~labeled].mean())
    evened = np.zeros_like(measured)
    for in_class in (labeled, ~labeled):
        evened[rng.permutation(np.flatnonzero(measured & in_class))[: round(share * in_class.sum())]] = True
    for_neighbors = np.where(evened[:, None], privileged, predicted)
    return for_neighbors, np.where(measured[:, None], privileged, predicted)


def _predicted(
    privileged: np.ndarray,
    regular: np.ndarray,
    measured: np.ndarray,
    bandwidth: float,
    rng: np.random.RandomState,
) -> np.ndarray:
    """Ridge regression on the regular features and their kernel. No row sees its own values."""
    basis = np.hstack([kernel_map(regular, "rbf", bandwidth, _RANK, rng)(regular), regular])
    known, values = basis[measured], privileged[measured]
    predicted = Ridge().fit(known, values).predict(basis).reshape(privileged.shape)
    if len(values) > 1:
        folds = KFold(min(_FOLDS, len(values)), shuffle=True, random_state=rng)
        predicted[measured] = cross_val_predict(Ridge(), known, values, cv=folds).reshape(values.shape)
    return predicted
