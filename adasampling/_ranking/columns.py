"""Put a table's columns on one scale, or reduce a wide table to a few."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adasampling._features import Evening, Preparation, Projection, Survey
from adasampling._inputs import LabelledMatrix
from adasampling._ranking.signature import Signature

MOST_COLUMNS = 300
N_COMPONENTS = 50
_MOST_DEVIATIONS = 4


@dataclass(frozen=True)
class Columns:
    values: np.ndarray
    """One column for each that was kept or, for a wide table, for each principal component."""
    names: pd.Index
    cleaned: Survey
    signature: Signature | None = None
    loadings: np.ndarray | None = None

    def marking(self, rows: np.ndarray) -> pd.Index:
        """Return the columns that have one value in these rows, and another in all the others."""
        if self.signature is None:
            z_scores = self.values[rows].mean(axis=0, dtype=float)
        else:
            z_scores = self.signature.direction(rows) * self.signature.scale / self.signature.deviation
        correlations = z_scores * np.sqrt(len(rows) / (len(self.values) - len(rows)))
        return self.names[np.abs(correlations) > 1 - 1e-6]


def prepare_columns(matrix: LabelledMatrix, n_jobs: int | None) -> Columns:
    def fit_scaling(values: Any) -> Evening | Projection:
        if values.shape[1] <= MOST_COLUMNS:
            return Evening.fit(values)
        n_components = min(N_COMPONENTS, max(2, matrix.n_rows // 10))
        return Projection.fit(values, Signature(values).scale, n_components, whiten=True, n_jobs=n_jobs)

    preparation, survey = Preparation.fit(matrix, fit_scaling)
    values = preparation.transform_all(matrix.source, n_jobs).astype(np.float32)
    if not isinstance(preparation.scaling, Projection):
        return Columns(values, preparation.columns, survey)
    signature = Signature(preparation.cleaning.apply(matrix.values))
    return Columns(values, preparation.columns, survey, signature, preparation.scaling.loadings)
