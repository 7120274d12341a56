"""The cross-validation folds that R's caret makes from labels of 0 and 1."""

import numpy as np

from adasampling._random import RRandom


def caret_folds(labels: np.ndarray, k: int, rng: RRandom) -> np.ndarray:
    """Return each row's fold, from 1."""
    if len(labels) <= k:
        return np.arange(1, len(labels) + 1)
    folds = np.empty(len(labels), dtype=np.intp)
    # caret stratifies numbers by quantile ranges. Zeros and ones fall into the same range,
    # unless a quantile lies between them.
    quantiles = np.quantile(labels, np.linspace(0, 1, np.clip(len(labels) // k, 2, 5)))
    split = ((quantiles > 0) & (quantiles < 1)).any()
    for group in (labels == 1, labels == 0) if split else (np.ones(len(labels), dtype=bool),):
        repeats, spare = divmod(int(group.sum()), k)
        if repeats:
            dealt = np.concatenate([np.tile(np.arange(1, k + 1), repeats), rng.sample(k, spare)])
            folds[group] = rng.sample(dealt)
        else:
            folds[group] = rng.sample(k, spare)
    return folds
