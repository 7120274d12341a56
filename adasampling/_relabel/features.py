"""From the caller's matrix to a few finite columns on one scale."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from adasampling._components import principal_components
from adasampling._inputs import LabelledMatrix, row_slices
from adasampling._messages import counted, first_few, warn
from adasampling.errors import AdaSamplingError

# Scaled by its deviation alone, a gene seen in two cells would dwarf every other in those cells.
_LARGEST_SCALED_VALUE = 10


@dataclass(frozen=True)
class Features:
    values: np.ndarray
    n_components: int
    """0 if the columns were not reduced."""
    n_filled: int


def prepared_features(matrix: LabelledMatrix, n_components: int | None, n_jobs: int | None) -> Features:
    if not matrix.n_columns:
        found = f" Its text columns are {first_few(matrix.text_columns)}." if matrix.text_columns else ""
        raise AdaSamplingError(f"{matrix.name} has no numeric column to judge the labels by.{found}")
    if matrix.text_columns:
        warn(f"Columns that are not numeric were left out: {first_few(matrix.text_columns, 20)}.")
    values, n_filled = _filled(matrix.require_finite(allow_missing=True))
    scale, varies = _column_scales(values)
    if not varies.any():
        raise AdaSamplingError(f"Every column of {matrix.name} is constant, so nothing tells its rows apart.")
    if n_components is not None and varies.sum() > n_components:
        scores = principal_components(values, n_components, scale=scale, n_jobs=n_jobs).scores
        return Features(scores, scores.shape[1], n_filled)
    if n_components is None:
        return Features(values, 0, n_filled)
    kept = values[:, np.flatnonzero(varies)]
    return Features((kept.toarray() if sparse.issparse(kept) else kept) / scale[varies], 0, n_filled)


def _filled(matrix: LabelledMatrix) -> tuple[Any, int]:
    """Give each missing value its column's mean, or 0 in a column that has no value at all."""
    values = matrix.values
    is_sparse = sparse.issparse(values)
    if not np.isnan((values.data if is_sparse else values).min(initial=0)):
        return values, 0
    values = values.astype(np.float64)
    stored = values.data if is_sparse else values
    missing = np.nonzero(np.isnan(stored))
    columns = values.indices[missing] if is_sparse else missing[1]
    stored[missing] = 0
    gaps = np.bincount(columns, minlength=matrix.n_columns)
    stored[missing] = (np.ravel(values.sum(axis=0)) / np.maximum(matrix.n_rows - gaps, 1))[columns]
    warn(
        f"Filled {counted(len(columns), 'missing value')} of {matrix.name} with the column's mean, "
        f"in {first_few(matrix.columns[gaps > 0])}."
    )
    return values, len(columns)


def _column_scales(X: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return what to divide each column by, and which columns vary. A constant one gets infinity."""
    n_rows, n_columns = X.shape
    blocks = row_slices(n_rows, n_columns)
    # Measured from the first row, so that a large offset does not cancel the variance away.
    origin = np.ravel(X[:1].toarray() if sparse.issparse(X) else X[0]).astype(np.float64)
    total, squares, lowest, highest, stored = np.zeros((5, n_columns))
    for rows in blocks:
        block = X[rows]
        if sparse.issparse(block):
            columns = block.indices.astype(np.intp)
            shifted = block.data - origin[columns]
            stored += np.bincount(columns, minlength=n_columns)
            total += np.bincount(columns, shifted, n_columns)
            squares += np.bincount(columns, shifted**2, n_columns)
            np.minimum.at(lowest, columns, shifted)
            np.maximum.at(highest, columns, shifted)
        else:
            shifted = block - origin
            stored += len(block)
            total += shifted.sum(axis=0)
            squares += np.einsum("ij,ij->j", shifted, shifted)
            lowest, highest = (
                np.minimum(lowest, shifted.min(axis=0)),
                np.maximum(highest, shifted.max(axis=0)),
            )
    zeros = n_rows - stored
    shifted_zero = np.where(zeros > 0, -origin, 0)
    lowest, highest = np.minimum(lowest, shifted_zero), np.maximum(highest, shifted_zero)
    mean = (total + zeros * shifted_zero) / n_rows
    variance = (squares + zeros * shifted_zero**2) / n_rows - mean**2
    farthest = np.maximum(highest - mean, mean - lowest)
    varies = highest - lowest > 1e-12 * np.abs(origin)
    scale = np.maximum(np.sqrt(variance.clip(0)), farthest / _LARGEST_SCALED_VALUE)
    return np.where(varies, scale, np.inf), varies
