"""Turn a DataFrame, an array, a sparse matrix or an AnnData into a labelled matrix."""

import sys
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from adasampling._inputs.locations import anchored
from adasampling._inputs.matrix import LabelledMatrix
from adasampling._inputs.source import RowSource, is_on_disk, loaded
from adasampling._messages import first_few, one_of, quote
from adasampling._spelling import advice
from adasampling._types import Axis, Data
from adasampling.errors import AdaSamplingError

_NUMERIC_CONTENTS = {"integer", "floating", "mixed-integer-float", "boolean", "decimal", "empty"}
_CHROMOSOMES = ["X", "Y", "W", "Z", "M", "MT"]


class _NotNumericError(AdaSamplingError, TypeError):
    """scikit-learn expects its estimators to raise a TypeError for objects among numbers."""


def is_anndata(data: object) -> bool:
    # Nobody holds an AnnData without having imported the package, which is slow to import.
    return "anndata" in sys.modules and isinstance(data, sys.modules["anndata"].AnnData)


def as_matrix(
    data: Data,
    *,
    name: str = "X",
    axis: Axis = "obs",
    layer: str | None = None,
    use_rep: str | None = None,
    exclude: Collection[object] = (),
    skip_text: bool = False,
    stream: bool = False,
) -> LabelledMatrix:
    """Return ``data`` as a ``LabelledMatrix``, without copying it where that can be avoided.

    ``axis="var"`` makes the columns the rows. ``layer`` and ``use_rep`` pick a matrix of an AnnData.
    A DataFrame's columns in ``exclude``, by name or as Series, are not features: one that holds the labels
    would give the answer away. Text columns are an error, unless ``skip_text``. With ``stream``, the
    matrix of a backed or lazy AnnData stays on disk, and is read through ``source``.
    """
    one_of("axis", axis, ("obs", "var"))
    if is_anndata(data):
        return _from_anndata(
            data, name, axis, layer, use_rep, exclude=exclude, skip_text=skip_text, stream=stream
        )
    if layer is not None or use_rep is not None:
        raise AdaSamplingError(f"layer and use_rep pick a matrix of an AnnData, and {name} is not one.")
    if isinstance(data, pd.DataFrame):
        matrix = _from_frame(data, name, exclude, skip_text)
    else:
        matrix = LabelledMatrix(_numeric_values(data, name, stream and axis == "obs"), None, None, name)
    return _transposed(matrix) if axis == "var" else matrix


def stored_under(mapping: Mapping[str, Any], key: str, where: str, kind: str = "") -> Any:
    keys = [name for name in mapping if name is not None]
    if key not in keys:
        present = first_few(keys, 40) or "nothing"
        raise AdaSamplingError(f"{where} has no {kind}{quote(key)}. It has: {present}.")
    return mapping[key]


def _from_anndata(
    adata: Any, name: str, axis: Axis, layer: str | None, use_rep: str | None, **options: Any
) -> LabelledMatrix:
    if layer is not None and use_rep is not None:
        raise AdaSamplingError("Give either layer or use_rep, not both.")
    annotations = in_memory(getattr(adata, axis))
    if use_rep not in (None, "X"):
        stored = stored_under(getattr(adata, f"{axis}m"), str(use_rep), f"{name}.{axis}m")
        stored = stored if is_on_disk(stored) else in_memory(stored)
        matrix = replace(
            as_matrix(stored, name=f"{name}.{axis}m[{use_rep!r}]", **options), row_ids=annotations.index
        )
    else:
        stored = adata.X if layer is None else stored_under(adata.layers, layer, f"{name}.layers")
        if stored is None:
            raise AdaSamplingError(f"{name}.X is empty. Choose a matrix with layer or use_rep.")
        if axis == "obs":
            values = _numeric_values(stored, name, options["stream"])
        elif sparse.issparse(stored := loaded(stored)):
            values = _numeric_values(stored.T, name)
        else:
            values = _numeric_values(stored, name).T
        columns = adata.var_names if axis == "obs" else adata.obs_names
        matrix = LabelledMatrix(values, annotations.index, columns, name)
    return replace(matrix, annotations=annotations, anndata=adata, axis=axis)


def _from_frame(frame: pd.DataFrame, name: str, exclude: Collection[Any], skip_text: bool) -> LabelledMatrix:
    if not len(frame):
        raise AdaSamplingError(f"{name} has no rows.")
    numeric = np.array([dtype.kind in "biuf" for dtype in frame.dtypes], dtype=bool)
    for at in np.flatnonzero(frame.dtypes == np.dtype(object)):
        numeric[at] = pd.api.types.infer_dtype(frame.iloc[:, at]) in _NUMERIC_CONTENTS
    wanted = np.ones(len(numeric), dtype=bool)
    for given in exclude:
        wanted[_places_of(given, frame)] = False
    text = np.flatnonzero(wanted & ~numeric)
    for at in text:
        _refuse_stray_words(frame.iloc[:, at], name)
    if len(text) and not skip_text:
        raise AdaSamplingError(
            f"{name} has columns that are not numeric: {first_few(frame.columns[text])}. "
            + advice(
                "Leave them out, or make the one with the row names the index.",
                "Leave them out with --drop-column, or give the one with the row names as --id-column.",
            )
        )
    features = frame if (wanted & numeric).all() else frame.iloc[:, np.flatnonzero(wanted & numeric)]
    if not features.shape[1] and not skip_text:
        raise AdaSamplingError(f"{name} has no feature columns.")
    if (features.dtypes == np.dtype(object)).any() and features.isna().any(axis=None):
        features = features.where(features.notna(), np.nan)
    values = features.to_numpy(dtype=np.float64)
    return LabelledMatrix(
        values, frame.index, features.columns, name, frame, text_columns=tuple(frame.columns[text])
    )


def _places_of(given: Any, frame: pd.DataFrame) -> list[int]:
    """Return the columns that a name or a Series stands for. A Series may share a name by chance."""
    if not isinstance(given, str | pd.Series):
        return []
    named = [at for at, column in enumerate(frame.columns) if column == getattr(given, "name", given)]
    if isinstance(given, str) or not named:
        return named
    in_order = given.reindex(frame.index) if given.index.is_unique else given
    return [at for at in named if frame.iloc[:, at].equals(in_order)]


def _refuse_stray_words(column: pd.Series, name: str) -> None:
    """A column of numbers with a few words in it is a damaged feature, not a text column."""
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.CategoricalDtype):
        return
    present = column.dropna()
    # Lists of numbers, such as the starts of a gene's exons, are text and not damage.
    if present.astype(str).str.fullmatch(r"\d+(;\d+)+").any():
        return
    is_word = pd.to_numeric(present.astype(str), errors="coerce").isna().to_numpy()
    if 0 < is_word.sum() < len(present) / 2 and not present[is_word].isin(_CHROMOSOMES).all():
        at = int(is_word.argmax())
        raise AdaSamplingError(
            f"Column {quote(column.name)} of {name} holds numbers, but has the text "
            f"{quote(present.iloc[at])} in row {quote(present.index[at])}. Correct it or, if the "
            "column is no feature, drop it or make it categorical."
        )


def in_memory(table: Any) -> Any:
    """A lazy AnnData keeps its tables on disk too."""
    return table.to_memory() if hasattr(table, "to_memory") else table


def _numeric_values(data: Any, name: str, stream: bool = False) -> Any:
    if is_on_disk(data):
        # Rows cannot be read apart from a matrix that is stored by column.
        layout = getattr(getattr(data, "_meta", data), "format", None)
        is_table = len(data.shape) == 2 and all(data.shape) and data.dtype.kind in "biuf"
        if stream and is_table and layout != "csc":
            return RowSource(anchored(data))
        data = loaded(data)
    if isinstance(data, str) or data is None or hasattr(data, "__fspath__"):
        raise AdaSamplingError(
            f"{name} must be a DataFrame, an array, a sparse matrix or an AnnData, not {data!r}. "
            "read_table reads a file."
        )
    try:
        if np.ma.isMaskedArray(data):
            data = np.ma.filled(data.astype(np.float64), np.nan)
        data = data if sparse.issparse(data) else np.asarray(data)
        values = check_array(
            np.where(pd.isna(data), np.nan, data) if data.dtype == object else data,
            accept_sparse="csr",
            dtype=[np.float64, np.float32],
            ensure_all_finite=False,
        )
    except (TypeError, ValueError) as error:
        raise _NotNumericError(f"{name} is not a numeric table: {error}") from None
    if sparse.issparse(values) and not values.has_canonical_format:
        values = values.copy()
        values.sum_duplicates()
    return values


def _transposed(matrix: LabelledMatrix) -> LabelledMatrix:
    values = matrix.values.T.tocsr() if sparse.issparse(matrix.values) else matrix.values.T
    return LabelledMatrix(
        values, matrix.column_ids, matrix.row_ids, matrix.name, axis="var", text_columns=matrix.text_columns
    )
