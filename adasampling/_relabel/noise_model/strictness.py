"""How many labels to change.

The rows that the features place most clearly give a first estimate of the noise. It is too low where errors
gather at the boundaries, which no clear row is near. If the confused classes lie apart, those count too.
"""

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from adasampling._relabel.geometry import Neighbours, group_means, whitening
from adasampling._relabel.noise_model.transitions import LEAST_PROBABILITY, Noise
from adasampling._relabel.reference.rows import Reference

# A factor that no evidence outweighs, so that only the rate that was given flags a row.
_NEGLIGIBLE = np.exp(-100)
# Among all rows, overlap accounts for disagreement up to this multiple of the squared mixing.
_BOUNDARY_OVERLAP = 10
_LEAST_DEVIATIONS_APART = 4
# Real classes have longer tails than normal ones.
_TAILS = 2
# Both allowances are generous, so where they are exceeded, more errors lie within them.
_BOUNDARY_GAIN = 0.3
_PRIOR_DISPUTES = 2


def boundary_errors(
    reference: Reference, neighbours: Neighbours, evidence: np.ndarray, noise: Noise
) -> float:
    """Return the share of the reference's rows that are disputed beyond what overlap can explain."""
    codes, predicted = reference.codes, evidence[reference.rows].argmax(axis=1)
    disputed = predicted != codes
    # No row stands for a class that is never predicted, so nothing says how it mixes.
    told = disputed & np.isin(codes, predicted)
    mixing = _mixing(neighbours, predicted, codes)[told].mean() if told.any() else 0
    unexplained = _disputed_across_gaps(reference.points, predicted, codes) - _BOUNDARY_OVERLAP * mixing**2
    return np.clip(unexplained + _BOUNDARY_GAIN * max(0, unexplained - noise.rate), 0, disputed.mean())


def flagging_chances(
    evidence: np.ndarray, codes: np.ndarray, batches: np.ndarray, noise: Noise, share: float, *, no_more: bool
) -> np.ndarray:
    """Return each row's chances of its label under each class, rescaled to flag at least that ``share``.

    Its own class's becomes 1. At the strictest a label counts for nothing, so no row is flagged whose label
    the features favour.
    """
    rows, chances = np.arange(len(codes)), noise.label_chances(codes)
    chances = chances / chances[rows, codes, None]
    ceiling = np.maximum(chances, 1)
    chances *= _batch_factors(evidence, codes, batches)[:, None] * (_NEGLIGIBLE if no_more else 1)
    own = evidence[rows, codes, None] + LEAST_PROBABILITY
    odds = np.where(evidence > own, evidence * chances / own, 0).max(axis=1)
    if wanted := min(round(share * len(codes)), int(np.count_nonzero(odds))):
        chances *= max(1, 1.001 / float(np.sort(odds)[-wanted]))
    chances[rows, codes] = 1
    return np.minimum(chances, ceiling)


def _batch_factors(evidence: np.ndarray, codes: np.ndarray, batches: np.ndarray) -> np.ndarray:
    """Return for each row how much likelier than usual a wrong label is in its batch."""
    top = evidence.max(axis=1)
    clear = top >= np.median(top)
    disputed = clear & (evidence.argmax(axis=1) != codes)
    found = np.bincount(batches, disputed)
    expected = np.bincount(batches, clear) * disputed.sum() / clear.sum()
    return ((found + _PRIOR_DISPUTES) / (expected + _PRIOR_DISPUTES))[batches]


def _mixing(neighbours: Neighbours, predicted: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Of each row's given and predicted class, the share of the smaller one's neighbours in the other."""
    members = np.eye(codes.max() + 1)[predicted]
    links, sizes = members.T @ neighbours.vote(members), members.sum(axis=0)
    return ((links + links.T + 1) / (2 * np.minimum.outer(sizes, sizes) + 1))[codes, predicted]


def _disputed_across_gaps(points: np.ndarray, predicted: np.ndarray, codes: np.ndarray) -> float:
    """Return the share of rows disputed between classes far apart, less what their tails account for.

    With few columns, neighbours hardly mix even where classes overlap, so the mixing alone would not do.
    """
    sizes = np.bincount(predicted, minlength=codes.max() + 1)
    centres = group_means(points, predicted, len(sizes)) @ whitening(points, predicted)
    deviations = cdist(centres, centres)
    apart = (deviations >= _LEAST_DEVIATIONS_APART) & (np.outer(sizes, sizes) > 0)
    tails = sizes @ (apart * ndtr(-deviations / 2)).sum(axis=1)
    return float(apart[codes, predicted].sum() - _TAILS * tails) / len(codes)
