"""The estimator's input, checked and as dense arrays."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.utils import gen_batches
from sklearn.utils.validation import validate_data

from adasampling import LabelledMatrix, as_matrix, as_privileged
from adasampling.errors import AdaSamplingError, AdaSamplingWarning

_BLOCK_CELLS = 1 << 22
_NONE_MEASURED = "No row of a training sample has privileged features, so SPUPIL was fitted without them."


def privileged_rows(X_privileged: Any, matrix: LabelledMatrix) -> np.ndarray | None:
    # A resample in AdaSampling's loop may hold none of the few rows that have privileged features.
    if isinstance(X_privileged, np.ndarray) and X_privileged.size and pd.isna(X_privileged).all():
        warnings.warn(_NONE_MEASURED, AdaSamplingWarning, stacklevel=3)
        return None
    return None if X_privileged is None else as_privileged(X_privileged, matrix, name="X_privileged")


def prediction_blocks(estimator: BaseEstimator, X: Any) -> Iterator[np.ndarray]:
    """Yield the rows a block at a time, so that a large or sparse matrix is never copied whole."""
    matrix = as_matrix(X)
    track_columns(estimator, matrix, reset=False)
    values = matrix.require_finite().values
    for rows in gen_batches(matrix.n_rows, max(1, _BLOCK_CELLS // matrix.n_columns)):
        yield values[rows].toarray() if sparse.issparse(values) else values[rows]


def track_columns(estimator: BaseEstimator, matrix: LabelledMatrix, reset: bool) -> None:
    """Record the columns' number and names, or compare with the record, as scikit-learn does."""
    header = matrix.values
    # scikit-learn reads names from data frames only, and takes only distinct strings for names.
    if (names := matrix.column_ids) is not None and names.inferred_type == "string" and names.is_unique:
        header = pd.DataFrame(np.empty((0, len(names))), columns=names)
    try:
        validate_data(estimator, header, reset=reset, skip_check_array=True)
    except ValueError as error:
        raise AdaSamplingError(str(error)) from None
