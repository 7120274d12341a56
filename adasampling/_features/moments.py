"""Column statistics of a dense or CSR matrix or a ``RowSource``, which is never copied whole."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import numpy as np
from scipy import sparse

from adasampling._inputs import RowSource, row_slices


def double_blocks(values: Any) -> Iterator[Any]:
    if isinstance(values, RowSource):
        return (values[rows].astype(np.float64) for rows in values.blocks())
    width = 1 + values.nnz // values.shape[0] if sparse.issparse(values) else values.shape[1]
    return (values[rows].astype(np.float64) for rows in row_slices(values.shape[0], width))


def column_sums(values: Any) -> np.ndarray:
    return np.sum([np.ravel(block.sum(axis=0)) for block in double_blocks(values)], axis=0)


def column_moments(values: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's mean and variance."""
    n_rows, n_columns = values.shape
    mean, squares = column_sums(values) / n_rows, np.zeros(n_columns)
    for block in double_blocks(values):
        if sparse.issparse(block):
            squares += np.bincount(block.indices, np.square(block.data - mean[block.indices]), n_columns)
            squares += (block.shape[0] - np.bincount(block.indices, minlength=n_columns)) * mean**2
        else:
            squares += np.square(block - mean).sum(axis=0)
    return mean, squares / n_rows


def column_extremes(values: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's least and greatest value, which are NaN only if it has none."""
    if isinstance(values, RowSource):
        extremes = map(column_extremes, double_blocks(values))
        return reduce(lambda one, other: (np.fmin(one[0], other[0]), np.fmax(one[1], other[1])), extremes)
    if not sparse.issparse(values):
        return np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    stored = np.bincount(values.indices, minlength=values.shape[1])
    lowest = np.where(stored < values.shape[0], 0, np.nan).astype(values.dtype)
    highest = lowest.copy()
    with np.errstate(invalid="ignore"):
        np.fmin.at(lowest, values.indices, values.data)
        np.fmax.at(highest, values.indices, values.data)
    return lowest, highest
