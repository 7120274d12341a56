"""Privileged features for the rows that lack them, predicted from the regular ones."""

import numpy as np
from sklearn.linear_model import Ridge

from adasampling_spupil._features import kernel_map

_RANK = 100


def completed(
    privileged: np.ndarray, regular: np.ndarray, bandwidth: float, rng: np.random.RandomState
) -> np.ndarray:
    """Fill the rows of NaN by ridge regression on the regular features and their kernel. No label is used.

    Leaving those rows out of the privileged spaces instead makes step 1 judge two kinds of row on two
    scales, which loses the whole gain.
    """
    lacking = np.isnan(privileged[:, 0])
    if not lacking.any():
        return privileged
    basis = np.hstack([kernel_map(regular, "rbf", bandwidth, _RANK, rng)(regular), regular])
    regression = Ridge().fit(basis[~lacking], privileged[~lacking])
    filled = privileged.copy()
    filled[lacking] = regression.predict(basis[lacking]).reshape(lacking.sum(), -1)
    return filled
