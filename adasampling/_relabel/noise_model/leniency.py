"""How much evidence it takes to change a label.

The rows that the features place most clearly give a first estimate of the noise. It is too high where
classes overlap, since even clear rows then disagree at times. It is too low where errors gather at the
boundaries, which no clear row is near. How far the confused classes lie apart tells the two cases.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import ndtr

from adasampling._relabel.geometry import Neighbours, group_means, whitening
from adasampling._relabel.noise_model.transitions import LEAST_PROBABILITY, Noise
from adasampling._relabel.reference.rows import Reference

# Up to this multiple of the mixing, disagreement among clear rows is put down to overlap.
_CLEAR_OVERLAP = 0.62
# Below this, overlap hardly reaches the clear rows.
_SLIGHT_MIXING = 0.16
_MOST_LENIENCY = 20
_BOUNDLESS_LENIENCY = 100
# However lenient, flag this share of the rows if the noise model does. The order of the most blatant errors
# hardly changes with the seed, while the number that pass a threshold does.
_BLATANT_SHARE = 0.003
# Among all rows, overlap accounts for disagreement up to this multiple of the squared mixing.
_BOUNDARY_OVERLAP = 10
_LEAST_DEVIATIONS_APART = 4
# Real classes have longer tails than normal ones.
_TAILS = 2
# Both allowances are generous, so where they are exceeded, more errors lie within them.
_BOUNDARY_GAIN = 0.3
_PRIOR_DISPUTES = 2


@dataclass(frozen=True)
class Leniency:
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
        mixing = _mixing(neighbours, predicted, codes)[disputed].mean() if disputed.any() else 0
        overlap = _CLEAR_OVERLAP * mixing * min(1, mixing / _SLIGHT_MIXING)
        favour = min(_MOST_LENIENCY, (overlap / rate) ** 6)
        unexplained = (
            _disputed_across_gaps(reference.points, predicted, codes) - _BOUNDARY_OVERLAP * mixing**2
        )
        unexplained = min(unexplained + _BOUNDARY_GAIN * max(0, unexplained - rate), disputed.mean())
        without_leniency = (evidence * noise.label_chances(codes)).argmax(axis=1) != codes
        blatant = min(_BLATANT_SHARE, float(without_leniency.mean()))
        return cls(max(rate, unexplained), favour, max(blatant, unexplained))

    @classmethod
    def given(cls, rate: float) -> Self:
        return cls(rate, _BOUNDLESS_LENIENCY, rate)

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
