"""Tables of gene expression, whose columns share one scale."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from adasampling._inputs import LabelledMatrix
from adasampling._notes import Note

FEWEST_COLUMNS_OF_A_PROFILE = 100
LARGEST_LOGARITHM = 30
_DEPTH_RATIO = 1.2
_TOTAL = 10_000
_ROWS_LOOKED_AT = 500
_LEAST_SHARE_OF_ZEROS = 0.02
# Flags, grades and pixels pile up at their highest value.
_MOST_SHARE_AT_THE_TOP = 0.01


def stored(values: Any) -> np.ndarray:
    return values.data if sparse.issparse(values) else values


def with_stored(values: Any, data: np.ndarray) -> Any:
    if not sparse.issparse(values):
        return data
    return sparse.csr_array((data, values.indices, values.indptr), values.shape)


def looks_like_counts(values: Any) -> bool:
    """Whether a wide table holds whole numbers with a long tail, in rows of unequal totals."""
    if values.shape[1] < FEWEST_COLUMNS_OF_A_PROFILE:
        return False
    values = sparse.csr_array(values[:: 1 + values.shape[0] // _ROWS_LOOKED_AT], copy=True)
    data = np.nan_to_num(values.data, copy=False)
    if data.min(initial=0) < 0 or data.max(initial=0) < 10 or (data % 1).any():
        return False
    if np.mean(data > 0.9 * data.max()) > _MOST_SHARE_AT_THE_TOP:
        return False
    shallow, deep = np.quantile(values.sum(axis=1), [0.1, 0.9])
    return bool(deep > _DEPTH_RATIO * shallow)


def looks_like_logarithms(values: Any) -> bool:
    """Whether a wide table holds zeros, and small positive values that thin out towards the top."""
    data = stored(values)
    positive = data[data > 0]
    return bool(
        values.shape[1] >= FEWEST_COLUMNS_OF_A_PROFILE
        and 0 < len(positive) <= (1 - _LEAST_SHARE_OF_ZEROS) * np.prod(values.shape)
        and not (data < 0).any()
        and positive.max() <= LARGEST_LOGARITHM
        and np.mean(positive == positive.max()) < _MOST_SHARE_AT_THE_TOP
    )


def log_normalised(values: Any) -> Any:
    """Scale each row to one total, and take logarithms. Gaps and infinite values stay as they are."""
    data = stored(values)
    is_count = np.isfinite(data) & (data > 0)
    counts = np.where(is_count, data, 0)
    factors = (_TOTAL / with_stored(values, counts).sum(axis=1).clip(1e-12)).astype(data.dtype)
    factors = np.repeat(factors, np.diff(values.indptr)) if sparse.issparse(values) else factors[:, None]
    return with_stored(values, np.where(is_count, np.log1p(counts * factors), data))


def without_counts(matrix: LabelledMatrix, codes: np.ndarray) -> tuple[LabelledMatrix, list[Note]]:
    """In raw counts, the depth of a row would hide its class."""
    labelled = np.flatnonzero(codes >= 0)
    if not looks_like_counts(matrix.source[labelled[:: 1 + len(labelled) // _ROWS_LOOKED_AT]]):
        return matrix, []
    text = (
        f"{matrix.name} looks like raw counts, so each row was scaled to a total of {_TOTAL:,} and logged, "
        "as scanpy's normalize_total and log1p do. Your data is unchanged."
    )
    return replace(matrix, values=matrix.source.mapped(log_normalised)), [Note("scale", "warning", text)]
