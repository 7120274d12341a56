"""Make a table's columns fit to learn from. Nothing here looks at a label."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtri

from adasampling._components import principal_components
from adasampling._inputs import LabelledMatrix, row_slices
from adasampling._ranking.signature import Signature

MOST_COLUMNS = 300
N_COMPONENTS = 50
_MOST_DEVIATIONS = 4


@dataclass(frozen=True)
class Columns:
    values: np.ndarray
    """One column for each of ``names`` or, for a wide table, for each principal component."""
    names: pd.Index
    left_out: dict[str, list[Any]]
    n_filled: np.ndarray
    """The number of missing values in each row."""
    signature: Signature | None = None
    loadings: np.ndarray | None = None


def prepare_columns(matrix: LabelledMatrix, n_jobs: int | None) -> Columns:
    """Leave out what cannot help, fill gaps with the column's median, and even out the scales."""
    values = matrix.values
    lowest, highest = _extremes(values)
    empty, usable = np.isnan(lowest), lowest < highest
    left_out = {
        "text": list(matrix.text_columns),
        "empty": matrix.columns[empty].tolist(),
        "constant": matrix.columns[~empty & ~usable].tolist(),
    }
    kept, n_filled = np.flatnonzero(usable), np.zeros(matrix.n_rows, dtype=np.int32)
    if len(kept) <= MOST_COLUMNS:
        values = values[:, kept].tocsc() if sparse.issparse(values) else values
        evened = np.empty((matrix.n_rows, len(kept)), dtype=np.float32)
        for place, column in enumerate(kept):
            raw = values[:, [place]].toarray().ravel() if sparse.issparse(values) else values[:, column]
            evened[:, place] = _evened(_filled(raw, n_filled))
        return Columns(evened, matrix.columns[kept], left_out, n_filled)

    values = _filled_matrix(values, kept, n_filled)
    signature = Signature(values)
    components = principal_components(values, N_COMPONENTS, scale=signature.scale, n_jobs=n_jobs)
    scores = components.scores / components.scores.std(axis=0)
    return Columns(scores, matrix.columns[kept], left_out, n_filled, signature, components.loadings)


def _extremes(values: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's least and greatest value, which are NaN only if it has none."""
    if not sparse.issparse(values):
        return np.fmin.reduce(values, axis=0), np.fmax.reduce(values, axis=0)
    stored = np.bincount(values.indices, minlength=values.shape[1])
    lowest = np.where(stored < values.shape[0], 0, np.nan).astype(values.dtype)
    highest = lowest.copy()
    with np.errstate(invalid="ignore"):
        np.fmin.at(lowest, values.indices, values.data)
        np.fmax.at(highest, values.indices, values.data)
    return lowest, highest


def _filled(column: np.ndarray, n_filled: np.ndarray) -> np.ndarray:
    # Rounded to single precision, though not to its range, so that float32 data ranks exactly alike.
    fraction, exponent = np.frexp(column)
    column = np.ldexp(fraction.astype(np.float32).astype(np.float64), exponent)
    if (missing := np.isnan(column)).any():
        column[missing] = np.median(column[~missing])
        n_filled += missing
    return column


def _evened(column: np.ndarray) -> np.ndarray:
    """Average normal scores, which undo skew, with clipped z-scores, which keep a strong signal's size."""
    _, level, counts = np.unique(column, return_inverse=True, return_counts=True)
    normal_scores = ndtri((np.cumsum(counts) - counts / 2) / len(column))[level]
    clipped = _standardised(column / np.abs(column).max()).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    return _standardised(_standardised(normal_scores) + _standardised(clipped))


def _standardised(column: np.ndarray) -> np.ndarray:
    return (column - column.mean()) / (column.std() or 1.0)


def _filled_matrix(values: Any, kept: np.ndarray, n_filled: np.ndarray) -> Any:
    """Return the kept columns in single precision and without gaps, copying only if something changes."""
    original = values
    values = values.astype(np.float32, copy=False)
    values = values if len(kept) == values.shape[1] else values[:, kept]
    if sparse.issparse(values):
        missing = np.flatnonzero(np.isnan(values.data))
        if len(missing):
            values = values.copy() if values is original else values
            gapped, which = np.unique(values.indices[missing], return_inverse=True)
            by_column = values[:, gapped].tocsc()
            medians = [np.nanmedian(by_column[:, [place]].toarray()) for place in range(len(gapped))]
            values.data[missing] = np.array(medians)[which]
            np.add.at(n_filled, np.searchsorted(values.indptr, missing, side="right") - 1, 1)
        return values
    gapped = np.flatnonzero(
        np.any([np.isnan(values[rows]).any(axis=0) for rows in row_slices(*values.shape)], 0)
    )
    values = values.copy() if len(gapped) and values is original else values
    for column in gapped:
        values[:, column] = _filled(values[:, column], n_filled)
    return values
