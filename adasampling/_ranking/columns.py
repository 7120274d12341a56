"""Put a table's columns on one scale, or reduce a wide table to a few."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtri

from adasampling._features import Cleaned, cleaned_columns, dense_columns, principal_components
from adasampling._inputs import LabelledMatrix
from adasampling._ranking.signature import Signature

MOST_COLUMNS = 300
N_COMPONENTS = 50
_MOST_DEVIATIONS = 4


@dataclass(frozen=True)
class Columns:
    values: np.ndarray
    """One column for each that was kept or, for a wide table, for each principal component."""
    cleaned: Cleaned
    signature: Signature | None = None
    loadings: np.ndarray | None = None

    def marking(self, rows: np.ndarray) -> pd.Index:
        """Return the columns that have one value in these rows, and another in all the others."""
        if self.signature is None:
            z_scores = self.values[rows].mean(axis=0, dtype=float)
        else:
            z_scores = self.signature.direction(rows) * self.signature.scale / self.signature.deviation
        correlations = z_scores * np.sqrt(len(rows) / (len(self.values) - len(rows)))
        return self.cleaned.names[np.abs(correlations) > 1 - 1e-6]


def prepare_columns(matrix: LabelledMatrix, n_jobs: int | None) -> Columns:
    values, cleaned = cleaned_columns(matrix)
    if values.shape[1] <= MOST_COLUMNS:
        evened = np.empty(values.shape, dtype=np.float32)
        for place, column in enumerate(dense_columns(values)):
            evened[:, place] = _evened(column)
        return Columns(evened, cleaned)

    # Single precision halves the memory, and makes float32 and float64 data rank alike.
    values = values.astype(np.float32, copy=False)
    signature = Signature(values)
    # With nearly as many components as rows, every row would be equally far from every other.
    n_components = min(N_COMPONENTS, max(2, matrix.n_rows // 10))
    components = principal_components(values, n_components, scale=signature.scale, n_jobs=n_jobs)
    scores = components.scores / components.scores.std(axis=0)
    return Columns(scores.astype(np.float32), cleaned, signature, components.loadings)


def _evened(column: np.ndarray) -> np.ndarray:
    """Average normal scores, which undo skew, with clipped z-scores, which keep a strong signal's size."""
    # Rounded to single precision, though not to its range, so that float32 data ranks exactly alike.
    fraction, exponent = np.frexp(column)
    column = np.ldexp(fraction.astype(np.float32).astype(np.float64), exponent)
    _, level, counts = np.unique(column, return_inverse=True, return_counts=True)
    normal_scores = ndtri((np.cumsum(counts) - counts / 2) / len(column))[level]
    clipped = _standardised(column / np.abs(column).max()).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    return _standardised(_standardised(normal_scores) + _standardised(clipped))


def _standardised(column: np.ndarray) -> np.ndarray:
    return (column - column.mean()) / (column.std() or 1.0)
