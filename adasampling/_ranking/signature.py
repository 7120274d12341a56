"""For a wide table, a score from all its columns, which principal components alone could miss."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse

from adasampling._inputs import row_slices


class Signature:
    """How much a row's standardised values resemble the mean of the positives."""

    name = "signature"

    def __init__(self, values: Any) -> None:
        self._values = values
        n_rows = values.shape[0]
        self._mean = sum(np.ravel(block.sum(axis=0)) for block in self._blocks(values)) / n_rows
        if sparse.issparse(values):
            squares = sum(np.ravel(block.power(2).sum(axis=0)) for block in self._blocks(values))
            variance = (squares / n_rows - self._mean**2).clip(0)
        else:
            variance = (
                sum(np.square(block - self._mean).sum(axis=0) for block in self._blocks(values)) / n_rows
            )
        # A gene seen in two cells must not count as much as one that varies everywhere.
        self.scale = np.sqrt(variance + 0.1 * np.median(variance) + np.finfo(float).tiny)

    def standardised(self, rows: np.ndarray) -> np.ndarray:
        block = self._values[rows]
        return ((block.toarray() if sparse.issparse(block) else block) - self._mean) / self.scale

    def direction(self, positives: np.ndarray) -> np.ndarray:
        total = sum(np.ravel(block.sum(axis=0)) for block in self._blocks(self._values[positives]))
        return (total / len(positives) - self._mean) / self.scale

    def scores(self, positives: np.ndarray) -> np.ndarray:
        """Score every row. Each positive is scored against the others, as a new row would be."""
        weights = self.direction(positives) / self.scale
        scores = (
            np.concatenate([block @ weights for block in self._blocks(self._values)]) - self._mean @ weights
        )
        for part in row_slices(len(positives), len(weights)):
            rows = positives[part]
            own_share = np.square(self.standardised(rows)).sum(axis=1)
            scores[rows] = (len(positives) * scores[rows] - own_share) / max(len(positives) - 1, 1)
        return scores

    @staticmethod
    def _blocks(values: Any) -> Iterator[Any]:
        width = 1 + values.nnz // values.shape[0] if sparse.issparse(values) else values.shape[1]
        return (values[rows].astype(np.float64) for rows in row_slices(values.shape[0], width))
