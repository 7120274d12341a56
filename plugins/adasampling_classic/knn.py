"""``knn``: the nearest-neighbour vote of R's class package, in which near ties vote too."""

from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from adasampling import AdaSamplingError
from adasampling.numerics import distance_blocks, two_columns
from adasampling_classic.base import TwoClassPlugin
from adasampling_classic.neighbours import kth_smallest

_TIE = 1 + 1e-4


class KNN(TwoClassPlugin):
    def __init__(self, k: int = 5) -> None:
        self.k = k

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        if self.k < 1:
            raise AdaSamplingError(f"knn needs k of at least 1, not {self.k}.")
        self.classes_ = np.arange(2)
        self.rows_ = X
        # One product with these counts a row's votes for P and its voters.
        self.ballots_ = np.column_stack([y == 1, np.ones(len(y))]).astype(np.float32)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        k, tallies = min(self.k, len(self.rows_)), np.empty((len(X), 2))
        for rows, distances, error in distance_blocks(X, self.rows_):
            limit = kth_smallest(distances, k) * _TIE
            tallies[rows] = self._tally(distances, limit + 3 * error)
            # Where more than k vote, the product's rounding may have let one in, so some are measured again.
            crowded = np.flatnonzero(tallies[rows, 1] > k)
            certain = self._tally(distances[crowded], (limit - 3 * error)[crowded])
            unsure = rows.start + crowded[certain[:, 1] < tallies[rows.start + crowded, 1]]
            if len(unsure):
                exact = cdist(X[unsure], self.rows_, "sqeuclidean")
                tallies[unsure] = self._tally(exact, kth_smallest(exact, k) * _TIE)
        # R reports the winner's share. How that rounds decides later ties between sampling weights.
        in_favour, voters = tallies.T
        against = voters - in_favour
        return two_columns(np.where(in_favour >= against, in_favour / voters, 1 - against / voters))

    def _tally(self, distances: np.ndarray, limit: np.ndarray) -> np.ndarray:
        return (distances <= limit[:, None]).astype(np.float32) @ self.ballots_
