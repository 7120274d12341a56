"""``wKNN``: exactly k nearest neighbours by a feature-weighted distance, ties to the earlier row."""

from typing import Self

import numpy as np
from scipy.spatial.distance import cdist

from adasampling import AdaSamplingError
from adasampling.numerics import distance_blocks
from adasampling_classic.base import BundledClassifier
from adasampling_classic.neighbours import take_smallest


class WeightedKNN(BundledClassifier):
    def __init__(self, k: int = 3) -> None:
        self.k = k

    def fit(self, X: np.ndarray, y: np.ndarray, feature_weights: np.ndarray | None = None) -> Self:
        if self.k < 1:
            raise AdaSamplingError(f"wKNN needs k of at least 1, not {self.k}.")
        self.classes_, self.labels_ = np.unique(y, return_inverse=True)
        self.rows_ = X
        self.weights_ = np.ones(X.shape[1]) if feature_weights is None else feature_weights
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        labels = self.labels_[self._neighbours(X)]
        n_classes = len(self.classes_)
        cells = np.arange(len(X))[:, None] * n_classes + labels
        votes = np.bincount(cells.ravel(), minlength=len(X) * n_classes)
        return votes.reshape(-1, n_classes) / labels.shape[1]

    def _neighbours(self, X: np.ndarray) -> np.ndarray:
        k = min(self.k, len(self.rows_))
        centre, stretch = self.rows_.mean(axis=0), np.sqrt(self.weights_)
        nearest = np.empty((len(X), k), dtype=np.intp)
        for rows, distances, error in distance_blocks(
            (X - centre) * stretch, (self.rows_ - centre) * stretch
        ):
            found, reach = take_smallest(distances, k + 1)
            nearest[rows] = found[:, :k]
            # A matrix product blurs exact ties, so rows with a close runner-up are measured again.
            tied = rows.start + np.flatnonzero(reach[:, k] <= reach[:, k - 1] + 4 * error)
            if len(tied):
                exact = cdist(X[tied], self.rows_, "sqeuclidean", w=self.weights_)
                nearest[tied] = take_smallest(exact, k)[0]
        return nearest
