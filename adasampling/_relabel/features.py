"""From the caller's matrix to a few finite columns on one scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from adasampling._features import Preparation, Projection, column_extremes, column_moments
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
    def fit_scaling(values: Any) -> Projection | None:
        if n_components is None:
            return None
        (mean, variance), (lowest, highest) = column_moments(values), column_extremes(values)
        reach = np.maximum(highest - mean, mean - lowest)
        scale = np.maximum(np.sqrt(variance), reach / _LARGEST_SCALED_VALUE)
        return Projection.fit(values, scale, n_components, n_jobs=n_jobs)

    preparation, survey = Preparation.fit(matrix, fit_scaling)
    if not len(preparation.columns):
        raise AdaSamplingError(" ".join([f"{matrix.name} has no numeric column that varies.", *survey.notes]))
    for note in survey.notes:
        warn(note)
    values = preparation.transform_all(matrix.source, n_jobs)
    reduced = n_components is not None and len(preparation.columns) > n_components
    return Features(values, values.shape[1] if reduced else 0, int(survey.n_filled.sum()))
