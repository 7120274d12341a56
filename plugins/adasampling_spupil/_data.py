"""The estimator's input, checked and as dense arrays."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, validate_data

from adasampling.errors import AdaSamplingError


class TrainingData(NamedTuple):
    regular: np.ndarray
    privileged: np.ndarray | None
    classes: np.ndarray
    positive_index: int
    labeled: np.ndarray


def training_data(
    estimator: BaseEstimator, X: Any, y: Any, X_privileged: Any, pos_label: Any
) -> TrainingData:
    X, y = validate_data(estimator, X, y, dtype=float)
    classes = np.unique(y)
    if len(classes) != 2:
        raise AdaSamplingError(f"y must hold two classes, positive and unlabeled, not {len(classes)}.")
    positive_index = 1 if pos_label is None else classes.tolist().index(pos_label)
    privileged = None if X_privileged is None else check_array(X_privileged, dtype=float)
    if privileged is not None and len(privileged) != len(X):
        raise AdaSamplingError(f"X_privileged has {len(privileged)} rows, and X has {len(X)}.")
    return TrainingData(X, privileged, classes, positive_index, y == classes[positive_index])


def prediction_blocks(estimator: BaseEstimator, X: Any) -> Iterator[np.ndarray]:
    yield validate_data(estimator, X, dtype=float, reset=False)
