"""For a wide table, a score from all its columns, which principal components alone could miss."""

from typing import Any

import numpy as np
from scipy import sparse

from adasampling._features import column_moments, column_sums, double_blocks
from adasampling._inputs import row_slices


class Signature:
    """How much a row's standardised values resemble the mean of the positives."""

    def __init__(self, values: Any) -> None:
        self._values = values
        self._mean, variance = column_moments(values)
        self.deviation = np.sqrt(variance) + np.finfo(float).tiny
        # A gene seen in two cells must not count as much as one that varies everywhere.
        self.scale = np.sqrt(variance + 0.1 * np.median(variance) + np.finfo(float).tiny)

    def standardised(self, rows: np.ndarray) -> np.ndarray:
        block = self._values[rows]
        return ((block.toarray() if sparse.issparse(block) else block) - self._mean) / self.scale

    def direction(self, positives: np.ndarray) -> np.ndarray:
        return (column_sums(self._values[positives]) / len(positives) - self._mean) / self.scale

    def scores(self, positives: np.ndarray) -> np.ndarray:
        """Score every row. Each positive is scored against the others, as a new row would be."""
        weights = self.direction(positives) / self.scale
        scores = (
            np.concatenate([block @ weights for block in double_blocks(self._values)]) - self._mean @ weights
        )
        for part in row_slices(len(positives), len(weights)):
            rows = positives[part]
            own_share = np.square(self.standardised(rows)).sum(axis=1)
            scores[rows] = (len(positives) * scores[rows] - own_share) / max(len(positives) - 1, 1)
        return scores
