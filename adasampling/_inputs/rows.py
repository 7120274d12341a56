"""Pick rows of a labelled matrix, and read values that come one a row."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from adasampling._inputs.conversion import stored_under
from adasampling._inputs.matrix import LabelledMatrix
from adasampling._messages import counted, first_few
from adasampling._spelling import advice
from adasampling.errors import AdaSamplingError


def select_rows(matrix: LabelledMatrix, selection: Any, name: str) -> np.ndarray:
    """Return the positions of the rows that names, positions or a boolean mask stand for."""
    if isinstance(selection, set | frozenset):
        raise AdaSamplingError(f"The order of {name} decides the draws, and a set has none. Pass a list.")
    if isinstance(selection, str) or not isinstance(selection, Iterable):
        selection = [selection]
    elif not isinstance(selection, pd.Series | pd.Index | np.ndarray):
        selection = list(selection)
    if (mask := as_mask(matrix, selection, name)) is not None:
        positions = np.flatnonzero(mask)
    elif not len(selection):
        positions = np.empty(0, dtype=np.intp)
    elif isinstance(selection, np.ndarray) and selection.ndim != 1:
        raise AdaSamplingError(f"{name} must be one-dimensional, but has shape {selection.shape}.")
    elif matrix.row_ids is None:
        positions = _checked_positions(matrix, pd.Series(list(selection)).to_numpy(), name)
    else:
        positions = positions_of(pd.Index(selection), matrix.row_ids, name, matrix.name)
    if not len(positions):
        raise AdaSamplingError(f"{name} is empty: it must select at least one row of {matrix.name}.")
    return positions


def as_mask(matrix: LabelledMatrix, selection: Any, name: str) -> np.ndarray | None:
    """Return ``selection`` as one boolean a row, or None if it is not a mask."""
    if isinstance(getattr(selection, "dtype", None), pd.CategoricalDtype):
        selection = selection.astype(object)
    if not len(selection) or pd.api.types.infer_dtype(selection) != "boolean":
        return None
    mask = row_values(matrix, selection, name)
    if mask.isna().any():
        missing = first_few(mask.index[mask.isna()])
        raise AdaSamplingError(f"The mask {name} is neither True nor False for the rows {missing}.")
    return mask.to_numpy(dtype=bool)


def row_values(matrix: LabelledMatrix, values: Any, name: str) -> pd.Series:
    """Return one value a row, from a column's name, a Series or mapping by row name, or a sequence."""
    if isinstance(values, str):
        if matrix.annotations is None:
            raise AdaSamplingError(f"{name} names a column, but {matrix.name} has no annotation columns.")
        where = matrix.name if matrix.anndata is None else f"{matrix.name}.{matrix.axis}"
        column = stored_under(matrix.annotations, values, where, "column ")
        if column.ndim != 1:
            raise AdaSamplingError(f"{where} has more than one column named {values!r}.")
        return column
    by_name = isinstance(values, Mapping) or (
        isinstance(values, pd.Series)
        and matrix.row_ids is not None
        and _has_row_names(values.index, matrix.row_ids)
    )
    if not by_name and (not pd.api.types.is_list_like(values, False) or getattr(values, "ndim", 1) != 1):
        raise AdaSamplingError(f"{name} must be a column's name, or one value for each row of {matrix.name}.")
    series = pd.Series(values)
    if series.dtype == object and not all(map(pd.api.types.is_hashable, series)):
        raise AdaSamplingError(f"{name} must hold single values, such as text or numbers, not lists.")
    if by_name and not series.index.equals(matrix.rows):
        series = series.iloc[positions_of(matrix.rows, series.index, matrix.name, name)]
    if len(series) != matrix.n_rows:
        raise AdaSamplingError(
            f"{name} has {counted(len(series), 'value')}, "
            f"but {matrix.name} has {counted(matrix.n_rows, 'row')}."
        )
    return series.set_axis(matrix.rows)


def positions_of(wanted: pd.Index, ids: pd.Index, name: str, owner: str) -> np.ndarray:
    """Look names up exactly. Unknown names are an error, and so are repeated ones among ``ids``."""
    if not ids.is_unique:
        repeated = ids[ids.duplicated()].unique()
        raise AdaSamplingError(
            f"{owner} has {counted(len(repeated), 'repeated row name')}, so rows cannot be matched by name: "
            f"{first_few(repeated)}. Make the names unique, or "
            + advice("go by position with a mask or an array.", "use 'adasampling rank --duplicates'.")
        )
    positions = ids.get_indexer(wanted)
    if (unknown := wanted[positions < 0].unique()).size:
        raise AdaSamplingError(
            f"{name} has {counted(len(unknown), 'name')} not found among the rows of {owner}: "
            f"{first_few(unknown)}. The row names of {owner} begin {first_few(ids[:3])}."
        )
    return positions


def _has_row_names(index: pd.Index, row_ids: pd.Index) -> bool:
    """pandas' default index means "in order", unless the rows carry those very numbers in another order."""
    is_default = isinstance(index, pd.RangeIndex) and index.start == 0 and index.step == 1
    return not is_default or (row_ids.dtype.kind in "iu" and row_ids.sort_values().equals(index))


def _checked_positions(matrix: LabelledMatrix, positions: np.ndarray, name: str) -> np.ndarray:
    if positions.dtype.kind not in "iu":
        raise AdaSamplingError(
            f"{matrix.name} has no row names, so {name} must be whole positions from 0 or a boolean mask, "
            f"not {first_few(positions[:3])}."
        )
    if (outside := positions[(positions < 0) | (positions >= matrix.n_rows)]).size:
        raise AdaSamplingError(
            f"{name} has {counted(len(outside), 'position')} outside the rows of {matrix.name}, "
            f"which run from 0 to {matrix.n_rows - 1}: {first_few(outside)}."
        )
    return positions.astype(np.intp)
