"""What a model keeps of a reference of gene expression: each class's mean, and each gene's levels."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse

from adasampling._relabel.reference.expression import stored, with_stored

# Most of a cell's identity lies in its few high values, so the steps are finer there.
_STEPS = np.r_[np.linspace(0, 0.9, 10), 0.94, 0.97, 0.99, 0.997, 0.999, 0.9998, 1]
_ROWS_FOR_LEVELS = 1000
# A class so small that none of its labels is believed still has a mean.
_LEAST_BELIEF = 0.01


@dataclass(frozen=True)
class Profiles:
    means: np.ndarray
    """Classes × columns."""
    levels: np.ndarray
    shares: np.ndarray
    """Columns × levels: the share of the rows that reach each."""

    @classmethod
    def fit(cls, values: Any, codes: np.ndarray, beliefs: np.ndarray) -> Self:
        rows = np.arange(len(codes))
        weights = beliefs[rows, codes] + _LEAST_BELIEF
        members = np.eye(beliefs.shape[1])[codes] * (weights / np.bincount(codes, weights)[codes])[:, None]
        sample = sparse.csr_array(values[:: 1 + len(rows) // _ROWS_FOR_LEVELS])
        levels = np.unique(np.quantile(sample.data[sample.data > 0], _STEPS))
        counts = [
            np.bincount(sample.indices[sample.data >= level], minlength=sample.shape[1]) for level in levels
        ]
        shares = np.column_stack(counts) / sample.shape[0]
        return cls((values.T @ members).T.astype(np.float32), levels, shares.astype(np.float32))

    def of_columns(self, columns: np.ndarray) -> Self:
        return type(self)(self.means[:, columns], self.levels, self.shares[columns])

    def correlations(self, values: Any) -> np.ndarray:
        """Return rows × classes. Five rows make a good mean, though they are too few for a classifier."""
        centred, width = self.means - self.means.mean(axis=1, keepdims=True), values.shape[1]
        centred /= np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-12)
        products = values @ np.vstack([centred, np.ones(width, np.float32)]).T
        squares = with_stored(values, np.square(stored(values))) @ np.ones(width, np.float32)
        spread = np.sqrt((squares - products[:, -1] ** 2 / width).clip(1e-12))
        return (products[:, :-1] / spread[:, None]).clip(-1, 1).astype(float)
