"""Leave out the columns that cannot help, and fill the gaps in the others."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._features.moments import column_extremes
from adasampling._inputs import LabelledMatrix
from adasampling._messages import counted, first_few


@dataclass(frozen=True)
class Cleaned:
    """What was done to a table's columns."""

    names: pd.Index
    """The columns that were kept."""
    left_out: dict[str, list[Any]]
    n_filled: np.ndarray
    """The number of missing values in each row."""

    @property
    def notes(self) -> list[str]:
        notes = [
            f"Left out {counted(len(names), f'{why} column')}: {first_few(names, 10)}."
            for why, names in self.left_out.items()
            if names
        ]
        if self.n_filled.any():
            notes.append(
                f"Filled {counted(int(self.n_filled.sum()), 'missing value')} in "
                f"{counted(int(np.count_nonzero(self.n_filled)), 'row')} with the column's median."
            )
        return notes


def cleaned_columns(matrix: LabelledMatrix) -> tuple[Any, Cleaned]:
    """Return the columns that vary, without gaps. The values are copied only if something changes."""
    values = matrix.values
    lowest, highest = column_extremes(values)
    empty, usable = np.isnan(lowest), lowest < highest
    left_out = {
        "text": list(matrix.text_columns),
        "empty": matrix.columns[empty].tolist(),
        "constant": matrix.columns[~empty & ~usable].tolist(),
    }
    values = values if usable.all() else values[:, np.flatnonzero(usable)]
    n_filled = np.zeros(matrix.n_rows, dtype=np.int32)
    if np.isnan((values.data if sparse.issparse(values) else values).min(initial=0)):
        values = values.copy() if values is matrix.values else values
        n_filled += _fill_sparse(values) if sparse.issparse(values) else _fill_dense(values)
    return _tamed(values, lowest[usable], highest[usable]), Cleaned(
        matrix.columns[usable], left_out, n_filled
    )


def dense_columns(values: Any) -> Iterator[np.ndarray]:
    if not sparse.issparse(values):
        return iter(values.T)
    by_column = values.tocsc()
    return (by_column[:, [place]].toarray().ravel() for place in range(values.shape[1]))


def _tamed(values: Any, lowest: np.ndarray, highest: np.ndarray) -> Any:
    """Bring to about 1 the columns whose size or offset would drown them in single precision, or overflow."""
    size = np.maximum(np.abs(lowest), np.abs(highest)).astype(float)
    offset = highest / size - lowest / size < 1e-4
    extreme = offset | (np.abs(np.log10(size)) > 12)
    if not extreme.any():
        return values
    shift, scale = np.where(offset, lowest, 0), np.where(extreme, size, 1)
    scale[offset] = highest[offset] - lowest[offset]
    if not sparse.issparse(values):
        return (values - shift) / scale
    # A column with an offset holds no zero, so all its values are stored.
    values = values.astype(float)
    values.data = (values.data - shift[values.indices]) / scale[values.indices]
    return values


def _fill_dense(values: np.ndarray) -> np.ndarray:
    missing = np.isnan(values)
    for place in np.flatnonzero(missing.any(axis=0)):
        values[missing[:, place], place] = np.nanmedian(values[:, place])
    return missing.sum(axis=1)


def _fill_sparse(values: Any) -> np.ndarray:
    missing = np.flatnonzero(np.isnan(values.data))
    gapped, which = np.unique(values.indices[missing], return_inverse=True)
    values.data[missing] = np.array([*map(np.nanmedian, dense_columns(values[:, gapped]))])[which]
    return np.bincount(np.searchsorted(values.indptr, missing, side="right") - 1, minlength=values.shape[0])
