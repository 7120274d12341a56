"""How many labels to change.

The rows that the features place most clearly give a first estimate of the noise. It is too low where errors
gather at the boundaries, which no clear row is near. If the confused classes lie apart, those count too.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from adasampling._relabel.geometry import Neighbours, group_means, whitening
from adasampling._relabel.noise_model.transitions import LEAST_PROBABILITY, Noise
from adasampling._relabel.reference.rows import Reference

# The log of a factor that overrules any evidence, so that only the rate that was given flags a row.
_BOUNDLESS = 100
# Among all rows, overlap accounts for disagreement up to this multiple of the squared mixing.
_BOUNDARY_OVERLAP = 10
_LEAST_DEVIATIONS_APART = 4
# Real classes have longer tails than normal ones.
_TAILS = 2
# Both allowances are generous, so where they are exceeded, more errors lie within them.
_BOUNDARY_GAIN = 0.3
_PRIOR_DISPUTES = 2


@dataclass(frozen=True)
class Strictness:
    rate: float
    """The share of wrong labels."""
    favour: float
    """The log of the factor by which a given label is favoured beyond the noise model."""
    least_flagged: float

    @classmethod
    def estimated(
        cls, reference: Reference, neighbours: Neighbours, evidence: np.ndarray, noise: Noise
    ) -> Self:
        """``neighbours`` and ``evidence`` are of the reference's rows."""
        codes, rate = reference.codes, noise.rate
        predicted = evidence.argmax(axis=1)
        disputed = predicted != codes
        # No row stands for a class that is never predicted, so nothing says how it mixes.
        told = disputed & np.isin(codes, predicted)
        mixing = _mixing(neighbours, predicted, codes)[told].mean() if told.any() else 0
        unexplained = (
            _disputed_across_gaps(reference.points, predicted, codes) - _BOUNDARY_OVERLAP * mixing**2
        )
        unexplained = min(unexplained + _BOUNDARY_GAIN * max(0, unexplained - rate), disputed.mean())
        return cls(max(rate, unexplained), 0, max(0, unexplained))

    @classmethod
    def given(cls, rate: float) -> Self:
        return cls(rate, _BOUNDLESS, rate)

    def label_chances(
        self, evidence: np.ndarray, codes: np.ndarray, batches: np.ndarray, noise: Noise
    ) -> np.ndarray:
        """Rescale each row's chances of its label under each class, of which its own becomes 1.

        At the strictest a label counts for nothing, so no row is flagged whose label the features favour.
        """
        rows, chances = np.arange(len(codes)), noise.label_chances(codes)
        chances = chances / chances[rows, codes, None]
        ceiling = np.maximum(chances, 1)
        chances *= _batch_factors(evidence, codes, batches)[:, None] * np.exp(-self.favour)
        own = evidence[rows, codes, None] + LEAST_PROBABILITY
        odds = np.where(evidence > own, evidence * chances / own, 0).max(axis=1)
        if wanted := min(round(self.least_flagged * len(codes)), int(np.count_nonzero(odds))):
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
    centres = np.zeros((len(sizes), points.shape[1]))
    centres[: predicted.max() + 1] = group_means(points, predicted)
    centres = centres @ whitening(points, predicted)
    deviations = cdist(centres, centres)
    apart = (deviations >= _LEAST_DEVIATIONS_APART) & (np.outer(sizes, sizes) > 0)
    tails = sizes @ (apart * ndtr(-deviations / 2)).sum(axis=1)
    return float(apart[codes, predicted].sum() - _TAILS * tails) / len(codes)
