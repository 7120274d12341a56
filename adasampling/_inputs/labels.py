"""Read the labels of the estimators."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from adasampling._messages import first_few, quote
from adasampling.errors import AdaSamplingError


def class_labels(y: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the sorted classes, at least two, and each row's position among them."""
    if y is None:
        raise AdaSamplingError("Fitting requires y to be passed, but the target y is None.")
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
    if len(classes) < 2:
        raise AdaSamplingError(f"y has only one class, {first_few(classes)}, and at least two are needed.")
    return classes, codes


def binary_labels(y: Any, pos_label: Any = None) -> tuple[np.ndarray, int, np.ndarray]:
    """Return the two sorted classes, the positive one's position among them, and which rows are positive.

    Without ``pos_label``, the larger of two numbers or booleans is positive. Text needs ``pos_label``.
    """
    classes, codes = class_labels(y)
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
