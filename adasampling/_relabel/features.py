"""From the caller's matrix to a few finite columns on one scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from adasampling._features import (
    cleaned_columns,
    column_extremes,
    column_moments,
    dense_columns,
    principal_components,
)
from adasampling._inputs import LabelledMatrix
from adasampling._messages import warn
from adasampling.errors import AdaSamplingError

# Scaled by its deviation alone, a gene seen in two cells would dwarf every other in those cells.
_LARGEST_SCALED_VALUE = 10


@dataclass(frozen=True)
class Features:
    values: Any
    n_components: int
    """0 if the columns were not reduced."""
    n_filled: int


def prepared_features(matrix: LabelledMatrix, n_components: int | None, n_jobs: int | None) -> Features:
    values, cleaned = cleaned_columns(matrix.require_finite(allow_missing=True))
    if not values.shape[1]:
        raise AdaSamplingError(
            " ".join([f"{matrix.name} has no numeric column that varies.", *cleaned.notes])
        )
    for note in cleaned.notes:
        warn(note)
    n_filled = int(cleaned.n_filled.sum())
    if n_components is None:
        return Features(values, 0, n_filled)
    (mean, variance), (lowest, highest) = column_moments(values), column_extremes(values)
    scale = np.maximum(np.sqrt(variance), np.maximum(highest - mean, mean - lowest) / _LARGEST_SCALED_VALUE)
    if values.shape[1] <= n_components:
        return Features(np.column_stack([*dense_columns(values)]) / scale, 0, n_filled)
    scores = principal_components(values, n_components, scale=scale, n_jobs=n_jobs).scores
    return Features(scores, scores.shape[1], n_filled)
