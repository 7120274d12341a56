"""Line up a second table with the training matrix: test columns, privileged rows, feature weights."""

import re
from collections import defaultdict, deque
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from adasampling._inputs.conversion import as_matrix, stored_under
from adasampling._inputs.matrix import LabelledMatrix
from adasampling._inputs.rows import positions_of
from adasampling._messages import checked_weights, counted, first_few, warn
from adasampling._types import Data
from adasampling.errors import AdaSamplingError


def aligned_columns(test: LabelledMatrix, train: LabelledMatrix) -> Any:
    """Return the values of ``test`` with its columns in the order of ``train``."""
    ours, theirs = train.column_ids, test.column_ids
    if test.n_columns != train.n_columns:
        message = (
            f"{test.name} has {counted(test.n_columns, 'column')}, but {train.name} has {train.n_columns}."
        )
        if ours is not None and theirs is not None:
            for owner, only in ((train, ours[~ours.isin(theirs)]), (test, theirs[~theirs.isin(ours)])):
                message += f" Only in {owner.name}: {first_few(only)}." if len(only) else ""
        raise AdaSamplingError(message)
    if ours is None or theirs is None or ours.equals(theirs):
        return test.values
    order = _paired(theirs, ours, test.name, train.name)
    return test.values if (order == np.arange(len(order))).all() else test.values[:, order]


def feature_weights_for(weights: Any, matrix: LabelledMatrix, name: str) -> np.ndarray | None:
    if weights is None:
        return None
    if isinstance(weights, dict):
        weights = pd.Series(weights)
    is_named = isinstance(weights, pd.Series) and weights.index.isin(matrix.columns).any()
    # Positions from 1, as R counts them, are no names.
    is_named = is_named and (weights.index.dtype.kind not in "iu" or weights.index.isin(matrix.columns).all())
    if is_named and len(weights) == matrix.n_columns:
        weights = weights.iloc[_paired(weights.index, matrix.columns, name, matrix.name)]
    return checked_weights(name, weights, matrix.n_columns, "feature column")


def as_privileged(
    privileged: Data | str, data: Data | LabelledMatrix, *, name: str = "privileged"
) -> np.ndarray:
    """Return privileged features as a float64 array with the rows of ``data``, in its order.

    Rows are matched by name where both have names, and otherwise by position. For an AnnData, a string
    names a layer, or a key of ``obsm`` (``varm`` when its columns are ranked). A row that lacks privileged
    features, because it is all NaN or its name is absent, comes back as all NaN. The others are finite.
    """
    matrix = data if isinstance(data, LabelledMatrix) else as_matrix(data)
    if isinstance(privileged, str):
        table = _stored_in_anndata(privileged, matrix, name)
    else:
        table = as_matrix(privileged, name=name, axis=matrix.axis if hasattr(privileged, "obsm") else "obs")
    if matrix.row_ids is not None and table.row_ids is not None and not matrix.row_ids.equals(table.row_ids):
        table = _with_rows_of(matrix, table)
    if table.n_rows != matrix.n_rows:
        raise AdaSamplingError(
            f"{name} has {counted(table.n_rows, 'row')}, but needs one for each of the "
            f"{counted(matrix.n_rows, 'row')} of {matrix.name}. Fill the rows that lack them with NaN."
        )
    values = table.dense()
    measured = ~np.isnan(values).all(axis=1)
    if not measured.any():
        raise AdaSamplingError(f"{name} has only missing values (NaN) for the rows of {matrix.name}.")
    rows = matrix.rows if table.row_ids is None else table.row_ids
    replace(table, values=values[measured], row_ids=rows[measured]).require_finite()
    return values


def _with_rows_of(matrix: LabelledMatrix, table: LabelledMatrix) -> LabelledMatrix:
    """Put the rows of ``table`` in the order of ``matrix``, with NaN for those that it lacks."""
    present = matrix.rows.isin(table.rows)
    if not present.all():
        absent = (
            f"{counted((~present).sum(), 'row')} of the {matrix.n_rows:,} in {matrix.name} "
            f"cannot be found in {table.name}: {first_few(matrix.rows[~present], 3)}. "
            f"Its row names begin {first_few(table.rows[:3])}."
        )
        if not present.any():
            raise AdaSamplingError(absent)
        # Numbers from 0 were made up when the table was built, and do not say which rows it holds.
        made_up = table.rows.equals(pd.RangeIndex(table.n_rows))
        if made_up and not matrix.rows.equals(pd.RangeIndex(matrix.n_rows)):
            raise AdaSamplingError(f"{absent} Give it the row names of {matrix.name}.")
        warn(f"{absent} Those rows are used without privileged features.")
    order = positions_of(matrix.rows[present], table.rows, matrix.name, table.name)
    values = np.full((matrix.n_rows, table.n_columns), np.nan)
    values[present] = replace(table, values=table.values[order]).dense()
    return replace(table, values=values, row_ids=matrix.row_ids)


def _stored_in_anndata(key: str, matrix: LabelledMatrix, name: str) -> LabelledMatrix:
    adata, slot = matrix.anndata, f"{matrix.axis}m"
    if adata is None:
        raise AdaSamplingError(f"{name} can name a layer or an obsm key only if {matrix.name} is an AnnData.")
    if key in adata.layers and key in getattr(adata, slot):
        raise AdaSamplingError(
            f"{key!r} is both a layer and a key of {slot}. Pass the matrix itself as {name}."
        )
    homes = dict.fromkeys(adata.layers, "layer") | dict.fromkeys(getattr(adata, slot), "use_rep")
    home = stored_under(homes, key, f"{matrix.name}, in its layers and {slot},")
    layer, use_rep = (key, None) if home == "layer" else (None, key)
    return as_matrix(adata, name=name, axis=matrix.axis, layer=layer, use_rep=use_rep)


def _paired(given: pd.Index, wanted: pd.Index, name: str, owner: str) -> np.ndarray:
    """Find each wanted name in ``given``. Position counts only if no name speaks against it."""
    order = np.full(len(wanted), -1)
    for spelling in (str, _as_r_might_spell):
        free: defaultdict[str, deque[int]] = defaultdict(deque)
        for at in np.setdiff1d(np.arange(len(given)), order):
            free[spelling(given[at])].append(at)
        for at in np.flatnonzero(order < 0):
            if places := free[spelling(wanted[at])]:
                order[at] = places.popleft()
    lacking, spare = np.flatnonzero(order < 0), np.setdiff1d(np.arange(len(given)), order)
    if len(lacking) > 1 and ((order >= 0) & (order != np.arange(len(order)))).any():
        raise AdaSamplingError(
            f"{name} has the columns of {owner} in another order, and has {first_few(given[spare])} in place "
            f"of {first_few(wanted[lacking])}. Give them the same names."
        )
    order[lacking] = spare
    if len(renamed := np.flatnonzero(given[order].map(str) != wanted.map(str))):
        at, how = (lacking[0], "position") if len(lacking) else (renamed[0], "spelling")
        warn(
            f"Some column names of {name} differ from those of {owner}, so these columns are matched by "
            f"{how}: {first_few([given[order[at]]])} is taken for {first_few([wanted[at]])}, for one."
        )
    return order


def _as_r_might_spell(name: object) -> str:
    """read.csv turns HLA-A into HLA.A, and 1h into X1h."""
    return re.sub(r"[\W_]", ".", re.sub(r"^X(?=[\d.])", "", str(name))).lower()
