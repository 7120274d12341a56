"""Resampling schemes: which rows a fit is trained on, given each row's sampling weight."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.special import expit

from adasampling._engine.odds import log_odds, shift_to_mean
from adasampling._random import Stream, WeightedDraws
from adasampling.errors import AdaSamplingError

# An SVM on this many rows fits in about a second, with a kernel matrix of 128 MB.
DEFAULT_MAX_SAMPLES = 4000


@dataclass(frozen=True)
class Pool:
    """A part of a sample: ``size`` of ``rows`` picked by ``draw(stream, size)``, or else all of them.

    ``label`` is their class. Rows that are all taken may have one class each.
    """

    rows: np.ndarray
    label: int | np.ndarray
    size: int = 0
    draw: Callable[[Stream, int], np.ndarray] | None = None
    distinct: bool = False

    def sample(self, stream: Stream) -> np.ndarray:
        if self.draw is None:
            return self.rows
        drawn = self.rows[self.draw(stream, self.size)]
        return drawn[np.sort(np.unique(drawn, return_index=True)[1])] if self.distinct else drawn


class Scheme(ABC):
    """``labels`` holds a class for each of ``rows``, the matrix rows in play (None: all, in order)."""

    labels: np.ndarray
    rows: np.ndarray | None = None

    @abstractmethod
    def pools(self, weights: np.ndarray) -> list[Pool]:
        """Prepare the draws for these weights, one weight a label, once for any number of fits."""


class RScheme(Scheme):
    """The R package: as many weighted draws from the positives as from the negatives, without repeats."""

    def __init__(self, positives: np.ndarray, negatives: np.ndarray, sample_factor: float) -> None:
        self._positives, self._negatives = positives, negatives
        self.rows = np.concatenate([positives, negatives])
        self.labels = np.repeat([1, 0], [len(positives), len(negatives)])
        self._size = int(sample_factor * min(len(positives), len(negatives)))
        if not self._size:
            raise AdaSamplingError(
                f"sampleFactor={sample_factor:g} draws no row when the count of positives is "
                f"{len(positives):,} and that of negatives {len(negatives):,}."
            )

    def pools(self, weights: np.ndarray) -> list[Pool]:
        positive, negative = np.split(weights, [len(self._positives)])
        for name, part in (("Ps", positive), ("Ns", negative)):
            if not part.any():
                raise AdaSamplingError(
                    f"The sampling weights of {name} are all zero: the classifier put every one of them in "
                    f"the other class (the count of positives is {len(positive):,}, of negatives "
                    f"{len(negative):,}). Try another classifier or a larger sampleFactor."
                )
        return self.pools_for(positive, negative)

    def pools_for(self, positive: np.ndarray | None, negative: np.ndarray | None) -> list[Pool]:
        """Absent weights use the stream differently from equal ones, as in R."""
        return [self._pool(self._positives, 1, positive), self._pool(self._negatives, 0, negative)]

    def _pool(self, rows: np.ndarray, label: int, weights: np.ndarray | None) -> Pool:
        draw = partial(_uniform, len(rows)) if weights is None else WeightedDraws(weights).draw
        return Pool(rows, label, self._size, draw, distinct=True)


class PUScheme(Scheme):
    """The 2017 paper: every positive, against weighted draws from the unlabeled rows.

    ``row_weights`` multiply each row's chance within its class. Where the unlabeled rows' ``hidden_share``
    of positives is known, the rounds discount just that share of them, and so cannot run away.
    """

    def __init__(
        self,
        positive: np.ndarray,
        sample_factor: float,
        max_samples: int | None,
        distinct: bool = False,
        *,
        row_weights: np.ndarray | None = None,
        hidden_share: float | None = None,
    ) -> None:
        self.labels = positive.astype(np.intp)
        self._row_weights = np.ones(len(positive)) if row_weights is None else row_weights
        used = self._row_weights > 0
        self._positives, self._unlabeled = np.flatnonzero(positive & used), np.flatnonzero(~positive & used)
        self._n_positives, self._n_unlabeled = levelled_sizes(
            np.array([1, sample_factor]) * len(self._positives), max_samples
        )
        self._distinct, self._hidden_share = distinct, hidden_share

    def chances(self, weights: np.ndarray) -> np.ndarray:
        """Return what each row's chance of being drawn is proportional to, within its class."""
        negative = weights[self._unlabeled]
        if self._hidden_share is not None:
            odds = log_odds(negative)
            shift = shift_to_mean(odds, 1 - self._hidden_share, self._row_weights[self._unlabeled])
            negative = expit(odds + shift)
        chances = self._row_weights.copy()
        chances[self._unlabeled] *= negative
        return chances

    def pools(self, weights: np.ndarray) -> list[Pool]:
        chances = self.chances(weights)
        positives = subsample(self._positives, 1, self._n_positives, chances[self._positives])
        draw = _proportional(chances[self._unlabeled])
        return [positives, Pool(self._unlabeled, 0, self._n_unlabeled, draw, self._distinct)]


class NoiseScheme(Scheme):
    """No label is trusted: each class is redrawn by how likely its rows are to belong to it.

    ``row_weights`` multiply each row's chance. A class's draws follow its total of them.
    """

    def __init__(
        self,
        labels: np.ndarray,
        sample_factor: float,
        max_samples: int | None,
        *,
        row_weights: np.ndarray | None = None,
    ) -> None:
        self.labels = labels
        self._row_weights = np.ones(len(labels)) if row_weights is None else row_weights
        used = self._row_weights > 0
        self._members = [np.flatnonzero((labels == label) & used) for label in range(labels.max() + 1)]
        self._sizes = levelled_sizes(sample_factor * np.bincount(labels, self._row_weights), max_samples)

    def chances(self, weights: np.ndarray) -> np.ndarray:
        return weights * self._row_weights

    def pools(self, weights: np.ndarray) -> list[Pool]:
        chances = self.chances(weights)
        return [
            Pool(rows, label, size, _proportional(chances[rows]))
            for label, (rows, size) in enumerate(zip(self._members, self._sizes, strict=True))
        ]


def levelled_sizes(sizes: np.ndarray, total: int | None) -> list[int]:
    """Cut the largest sizes down to one level until all fit within a total, which spares rare classes."""
    if total is not None and sizes.sum() > total:
        ordered = np.sort(sizes)
        levels = (total - np.cumsum(ordered) + ordered) / np.arange(len(sizes), 0, -1)
        sizes = np.minimum(sizes, levels.max())
    return [max(1, int(size + 1e-9)) for size in sizes]


def subsample(rows: np.ndarray, label: int, size: int, weights: np.ndarray | None = None) -> Pool:
    """A pool of ``size`` distinct rows, chosen uniformly. Unequal weights repeat rows in proportion."""
    if weights is not None and np.ptp(weights):
        return Pool(rows, label, size, partial(_systematic, weights))
    return Pool(rows, label, size, None if size == len(rows) else partial(_without_replacement, len(rows)))


def _proportional(weights: np.ndarray) -> Callable[[Stream, int], np.ndarray]:
    # The floor turns weights that are all zero into uniform draws.
    return partial(_by_cumulative_weight, np.cumsum(weights + 1e-12))


def _by_cumulative_weight(cumulative: np.ndarray, stream: Stream, size: int) -> np.ndarray:
    return np.searchsorted(cumulative, stream.uniforms(size) * cumulative[-1])


def _systematic(weights: np.ndarray, stream: Stream, size: int) -> np.ndarray:
    """Unlike independent draws, this gives each row its due to within one, so few scarce rows are lost."""
    order = np.argsort(stream.uniforms(len(weights)))
    edges = np.cumsum(weights[order])
    marks = (stream.uniforms(1) + np.arange(size)) * (edges[-1] / size)
    return order[np.searchsorted(edges[:-1], marks, side="right")]


def _uniform(n: int, stream: Stream, size: int) -> np.ndarray:
    return stream.indices(n, size)


def _without_replacement(n: int, stream: Stream, size: int) -> np.ndarray:
    return np.sort(np.argpartition(stream.uniforms(n), size)[:size])
