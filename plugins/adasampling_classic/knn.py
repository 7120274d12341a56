"""``knn``: the nearest-neighbour vote of R's class package, in which near ties vote too."""

from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from adasampling import AdaSamplingError
from adasampling.numerics import distance_blocks, two_columns
from adasampling_classic.base import TwoClassPlugin

_TIE = 1 + 1e-4


class KNN(TwoClassPlugin):
    def __init__(self, k: int = 5) -> None:
        self.k = k

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        if self.k < 1:
            raise AdaSamplingError(f"knn needs k of at least 1, not {self.k}.")
        self.classes_ = np.arange(2)
        self.rows_, self.positive_ = X, (y == 1).astype(float)
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        in_favour, voters = np.empty(len(X)), np.empty(len(X))
        for rows, distances, error in distance_blocks(X, self.rows_):
            in_favour[rows], voters[rows], unsure = self._votes(distances, 3 * error)
            if len(unsure):
                unsure += rows.start
                exact = cdist(X[unsure], self.rows_, "sqeuclidean")
                in_favour[unsure], voters[unsure], _ = self._votes(exact, np.zeros(len(unsure)))
        # R reports the winner's share. How that rounds decides later ties between sampling weights.
        against = voters - in_favour
        return two_columns(np.where(in_favour >= against, in_favour / voters, 1 - against / voters))

    def _votes(self, distances: np.ndarray, error: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each row's votes for P, its voters, and the rows where ``error`` could change either."""
        n_rows, n_neighbours = distances.shape
        last = min(self.k, n_neighbours) - 1
        limit = np.partition(distances, last, axis=1)[:, last] * _TIE
        cells = np.flatnonzero(distances <= (limit + error)[:, None])
        row, neighbour = np.divmod(cells, n_neighbours)
        unsure = np.unique(row[distances.ravel()[cells] > (limit - error)[row]])
        in_favour = np.bincount(row, self.positive_[neighbour], n_rows)
        return in_favour, np.bincount(row, minlength=n_rows), unsure
