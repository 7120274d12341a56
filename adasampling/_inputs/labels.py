"""Read the labels of the estimators."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from adasampling._inputs.matrix import LabelledMatrix
from adasampling._inputs.rows import positions_of, row_values
from adasampling._messages import counted, first_few, quote, warn
from adasampling._types import PerRow
from adasampling.errors import AdaSamplingError


def class_labels(y: Any, data: LabelledMatrix | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted classes, at least two, and each row's position among them."""
    if y is None:
        raise AdaSamplingError("Fitting requires y to be passed, but the target y is None.")
    if data is not None:
        y = for_rows_of(data, y, "y")
    try:
        labels = column_or_1d(np.asarray(y), warn=True)
        if (missing := pd.isna(labels)).any():
            raise ValueError(f"it has no label (NaN) at position {missing.argmax()}.")
        if labels.dtype == object and pd.api.types.infer_dtype(labels) in ("boolean", "integer"):
            labels = np.array(labels.tolist())
        with np.errstate(invalid="ignore"):  # it casts an infinite label before refusing it
            check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
    except (TypeError, ValueError) as error:
        raise AdaSamplingError(f"y cannot be used as class labels: {error}") from None
    if data is not None and len(codes) != data.n_rows:
        raise AdaSamplingError(
            f"y has {counted(len(codes), 'label')}, but {data.name} has {data.n_rows:,} rows."
        )
    if len(classes) < 2:
        raise AdaSamplingError(f"y has only one class, {first_few(classes)}, and at least two are needed.")
    return classes, codes


def binary_labels(
    y: PerRow, pos_label: Hashable = None, *, data: LabelledMatrix | None = None
) -> tuple[np.ndarray, int, np.ndarray]:
    """Return the two sorted classes, the positive one's position among them, and which rows are positive.

    Without ``pos_label``, the larger of two numbers or booleans is positive. Text needs ``pos_label``.
    With ``data``, the result follows its rows: a Series or mapping is matched to them by name, and for an
    AnnData ``y`` may name a column.
    """
    classes, codes = class_labels(y, data)
    if len(classes) > 2:
        raise AdaSamplingError(
            "Only binary classification is supported for positive and unlabeled rows, "
            f"but y has {len(classes)} classes: {first_few(classes)}."
        )
    if pos_label is None and classes.dtype.kind not in "biuf":
        raise AdaSamplingError(f"Say with pos_label which of {first_few(classes)} marks the positives.")
    if pos_label is not None and pos_label not in classes.tolist():
        raise AdaSamplingError(f"pos_label is {quote(pos_label)}, but y holds {first_few(classes)}.")
    positive = 1 if pos_label is None else classes.tolist().index(pos_label)
    return classes, positive, codes == positive


def for_rows_of(data: LabelledMatrix, values: Any, name: str) -> Any:
    """Look up an AnnData's column, or put named values in the order of the rows."""
    if isinstance(values, Mapping) or (isinstance(values, str) and data.anndata is not None):
        return row_values(data, values, name)
    return in_row_order(values, data.row_ids, name, data.name)


def in_row_order(values: Any, rows: pd.Index | None, name: str, owner: str) -> Any:
    """Return a Series of labels or weights in the order of ``rows``, where both are named; else as it is.

    Unlike ``row_values``, this falls back on position when names say nothing, as scikit-learn's users expect.
    """
    if rows is None or not isinstance(values, pd.Series | pd.DataFrame) or values.index.equals(rows):
        return values
    names = values.index
    shared = rows.isin(names)
    if len(names) != len(rows):
        return values.iloc[positions_of(rows, names, owner, name)] if shared.any() else values
    if _is_counter(rows) or _is_counter(names):
        # Either a table was renumbered after shuffling, or just one of the two was sorted.
        if shared.all():
            warn(
                f"{name} and {owner} have the same row numbers in different orders, and are matched by "
                f"position. To match them by number, pass {name}.loc[{owner}.index]; if the positions are "
                f"right, pass {name}.to_numpy()."
            )
        return values
    # The folds of a renumbered table share some numbers with those of its labels, by chance.
    if not shared.any() or (rows.dtype.kind in "iu" and not shared.all()):
        warn(f"{name} and {owner} have different row names, so they are matched by position.")
        return values
    if (names.to_numpy() == rows.to_numpy())[shared].all():
        return values
    return values.iloc[positions_of(rows, names, owner, name)]


def _is_counter(names: pd.Index) -> bool:
    """Tell the numbers that pandas and AnnData give to unnamed rows."""
    positions = pd.RangeIndex(len(names))
    return names.equals(positions) or (names[0] == "0" and names.equals(positions.astype(str)))
