"""Whether the features say anything about the labels."""

import numpy as np
from scipy.special import chdtrc
from scipy.stats import rankdata

from adasampling._relabel.geometry import group_means
from adasampling.numerics import column_scaling, rbf_kernel

_LANDMARKS = 100
# Where a few directions hold most of the variance, the rows have structure, and a link to the labels is
# likely beforehand. With 40% of two classes' labels wrong, a stricter test would often miss it.
_CHANCE_WITH_STRUCTURE = 0.02
_CHANCE_WITHOUT = 0.001
_DEVIATIONS = 4


def classes_differ(values: np.ndarray, codes: np.ndarray) -> bool:
    """Test the class means of the columns as they are, standardised, and through an RBF kernel.

    Held-out accuracy would not do: the adaptive rounds have seen every label, and find a little signal in
    any noise.
    """
    mean, spread = column_scaling(values)
    standard = (values - mean) / spread
    landmarks = standard[:: max(1, len(standard) // _LANDMARKS)]
    if _chance(rbf_kernel(standard, landmarks, 1 / values.shape[1]), codes)[0] < _CHANCE_WITHOUT:
        return True
    for columns in (standard, standard * spread / spread.max()):
        # Each row counts by its direction alone, so that long tails do not drown the difference.
        chance, directions = _chance(
            columns / np.linalg.norm(columns, axis=1, keepdims=True).clip(1e-300), codes
        )
        if chance < (_CHANCE_WITH_STRUCTURE if directions < values.shape[1] / 2 else _CHANCE_WITHOUT):
            return True
    return False


def predicts(view: np.ndarray, codes: np.ndarray, least_lift: float = 0) -> bool:
    """Whether held-out scores rank rows higher for their own label than they would for a shuffled one.

    ``least_lift`` is the share of the highest possible gain in rank that is needed too.
    """
    sizes = np.bincount(codes, minlength=view.shape[1])
    ranks = rankdata(view - view.mean(axis=1, keepdims=True), axis=0)
    ranks -= ranks.mean(axis=0)
    gain, highest = ranks[np.arange(len(codes)), codes].sum(), sizes @ (len(codes) - sizes) / 2
    # Hoeffding's variance of a sum over a random permutation.
    ranks -= ranks @ sizes[:, None] / len(codes)
    deviation = np.sqrt(np.square(ranks).sum(axis=0) @ sizes / (len(codes) - 1))
    return bool(gain > max(_DEVIATIONS * deviation, least_lift * highest))


def _chance(columns: np.ndarray, codes: np.ndarray) -> tuple[float, float]:
    """Return how often shuffled labels would give class means this far apart, and the effective number of
    columns. The sum of squares is matched to a chi-square in three moments, after Pearson.
    """
    centred, sizes = columns - columns.mean(axis=0), np.bincount(codes)
    between = sizes @ np.square(group_means(centred, codes)).sum(axis=1)
    variances = np.linalg.eigvalsh(centred.T @ centred / (len(codes) - 1)).clip(1e-30)
    first, second, third = ((len(sizes) - 1) * np.sum(variances**power) for power in (1, 2, 3))
    freedom = second**3 / third**2
    chance = chdtrc(freedom, max(0, freedom + (between - first) * second / third))
    return chance, first**2 / second / (len(sizes) - 1)
