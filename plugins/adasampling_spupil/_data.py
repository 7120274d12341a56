"""The estimator's input, checked and as dense arrays."""

import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import gen_batches
from sklearn.utils.validation import validate_data

from adasampling import LabelledMatrix, as_matrix, as_privileged, binary_labels
from adasampling.errors import AdaSamplingError, AdaSamplingWarning

_BLOCK_CELLS = 1 << 22
_NONE_MEASURED = "No row of a training sample has privileged features, so SPUPIL was fitted without them."


class TrainingData(NamedTuple):
    regular: np.ndarray
    privileged: np.ndarray | None
    classes: np.ndarray
    positive_index: int
    labeled: np.ndarray


def training_data(
    estimator: BaseEstimator, X: Any, y: Any, X_privileged: Any, pos_label: Any
) -> TrainingData:
    matrix = as_matrix(X).require_finite()
    classes, positive_index, labeled = binary_labels(y, pos_label, data=matrix)
    # A resample in AdaSampling's loop may hold none of the few rows that have privileged features.
    if isinstance(X_privileged, np.ndarray) and X_privileged.size and pd.isna(X_privileged).all():
        warnings.warn(_NONE_MEASURED, AdaSamplingWarning, stacklevel=3)
        X_privileged = None
    privileged = None if X_privileged is None else as_privileged(X_privileged, matrix, name="X_privileged")
    _track_columns(estimator, matrix, reset=True)
    return TrainingData(matrix.dense(), privileged, classes, positive_index, labeled)


def prediction_blocks(estimator: BaseEstimator, X: Any) -> Iterator[np.ndarray]:
    """Yield the rows a block at a time, so that a large or sparse matrix is never copied whole."""
    matrix = as_matrix(X)
    _track_columns(estimator, matrix, reset=False)
    values = matrix.require_finite().values
    for rows in gen_batches(matrix.n_rows, max(1, _BLOCK_CELLS // matrix.n_columns)):
        yield values[rows].toarray() if sparse.issparse(values) else values[rows]


def _track_columns(estimator: BaseEstimator, matrix: LabelledMatrix, reset: bool) -> None:
    """Record the columns' number and names, or compare with the record, as scikit-learn does."""
    header = matrix.values
    # scikit-learn reads names from data frames only, and takes only distinct strings for names.
    if (names := matrix.column_ids) is not None and names.inferred_type == "string" and names.is_unique:
        header = pd.DataFrame(np.empty((0, len(names))), columns=names)
    try:
        validate_data(estimator, header, reset=reset, skip_check_array=True)
    except ValueError as error:
        raise AdaSamplingError(str(error)) from None
