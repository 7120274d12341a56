"""Distances between points: a row's neighbours, and the centres and spread of groups."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import isqrt
from typing import Self

import numpy as np
from scipy import linalg, sparse

_N_NEIGHBOURS = 20
N_CLOSEST = 10
# Of a space whose total variance is 1. It keeps repeated rows from making every other row look far.
_LEAST_REACH = 0.05
_SHRINKAGE = 0.05
_BLOCK_CELLS = 1 << 18
_LEAST_PILE = 7
# Its square fits in single precision.
_FARTHEST = 1e12


@dataclass(frozen=True)
class Neighbours:
    """For each row, positions and distances from the nearest outward."""

    rows: np.ndarray
    distances: np.ndarray

    @classmethod
    def among(cls, known: np.ndarray, points: np.ndarray | None = None, count: int = _N_NEIGHBOURS) -> Self:
        """Without ``points``, find each known row's neighbours among the others.

        A row's position replaces the last bits of its squared distance. The bits of positive floats sort as
        integers do, and partitioning those is several times as fast as ``argpartition``.
        """
        # Single precision is twice as fast again, and leaves enough bits for the few rows that a model keeps.
        real, whole = ("float64", "int64") if points is None else ("float32", "int32")
        asking, count = known if points is None else points, min(count, len(known) - (points is None))
        positions, low_bits = np.arange(len(known), dtype=whole), 2 ** len(known).bit_length() - 1
        nearest = np.empty((len(asking), count), dtype=whole)
        for rows, squares in squared_distances(asking, known, real):
            if points is None:
                np.fill_diagonal(squares[:, rows], np.inf)
            keys = squares.view(whole)
            keys &= np.iinfo(whole).max - low_bits  # the sign goes too: it can only come from rounding
            keys |= positions
            keys = _contenders(keys, count, low_bits)
            keys.partition(count - 1, axis=1)
            nearest[rows] = keys[:, :count]
        nearest.sort(axis=1)
        return cls(nearest & low_bits, np.sqrt((nearest & ~low_bits).view(real), dtype=float))

    def of(self, rows: np.ndarray) -> Self:
        return type(self)(self.rows[rows], self.distances[rows])

    def vote(self, values: np.ndarray) -> np.ndarray:
        """Average the known rows' values. Nearer rows count for more."""
        n_rows, count = self.rows.shape
        weights = (np.tile(self._weights, n_rows), self.rows.ravel(), np.arange(n_rows + 1) * count)
        return sparse.csr_array(weights, shape=(n_rows, len(values))) @ values

    def support(self, known_codes: np.ndarray, codes: np.ndarray) -> np.ndarray:
        """Return the share of the vote that goes to each row's own label."""
        return (known_codes[self.rows] == codes[:, None]) @ self._weights

    @property
    def reach(self) -> np.ndarray:
        """How far each row lies from its closest neighbours."""
        return self.distances[:, :N_CLOSEST].mean(axis=1) + _LEAST_REACH

    @property
    def _weights(self) -> np.ndarray:
        weights = 1 / (np.arange(self.rows.shape[1]) + 2)
        return weights / weights.sum()


def _contenders(keys: np.ndarray, count: int, low_bits: int) -> np.ndarray:
    """Deal each row's keys into piles. Its ``count`` least are in the piles with the least minima."""
    if (depth := isqrt(keys.shape[1] // count)) < _LEAST_PILE:
        return keys
    n_piles = keys.shape[1] // depth
    piles = keys[:, : depth * n_piles].reshape(len(keys), depth, n_piles)
    minima = piles.min(axis=1)
    minima.partition(count - 1, axis=1)
    chosen = piles[np.arange(len(keys))[:, None], :, (minima[:, :count] & low_bits) % n_piles]
    return np.hstack([chosen.reshape(len(keys), -1), keys[:, depth * n_piles :]])


def squared_distances(points: np.ndarray, known: np.ndarray, real: str) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield some of the points at a time, with their squared distances to all known rows in type ``real``."""
    points, known = points.clip(-_FARTHEST, _FARTHEST), known.clip(-_FARTHEST, _FARTHEST)
    left = np.column_stack([points, np.square(points).sum(axis=1), np.ones(len(points))]).astype(real)
    right = np.vstack([-2 * known.T, np.ones(len(known)), np.square(known).sum(axis=1)]).astype(real)
    step = max(16, _BLOCK_CELLS // len(known))
    for start in range(0, len(points), step):
        yield slice(start, start + step), left[start : start + step] @ right


def group_means(points: np.ndarray, codes: np.ndarray, n_groups: int = 0) -> np.ndarray:
    sizes = np.bincount(codes, minlength=n_groups)
    sums = np.zeros((len(sizes), points.shape[1]))
    np.add.at(sums, codes, points)
    return sums / sizes.clip(1)[:, None]


def whitening(points: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Return the matrix after which rows deviate from their class's mean by 1 in every direction."""
    within = points - group_means(points, codes)[codes]
    covariance = within.T @ within / max(len(points) - len(np.unique(codes)), 1)
    # Few rows cannot tell how many columns vary together.
    doubt = max(_SHRINKAGE, points.shape[1] / (points.shape[1] + len(points)))
    covariance = (1 - doubt) * covariance + np.diag(doubt * covariance.diagonal() + 1e-6)
    return linalg.inv(linalg.cholesky(covariance))
