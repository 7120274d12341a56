"""Rows and tables that cannot be taken at face value."""

from typing import Any

import numpy as np
from scipy import sparse

# In a narrower table, a row of zeros may well be a measurement.
_FEWEST_COLUMNS_OF_A_PROFILE = 100
# In units of the range that holds the middle 80% of a column: about 50 deviations of a normal one.
_WILD_DISTANCE = 20
_MOST_WILD_SHARE = 0.1
_DEPTH_RATIO = 1.2


def unmeasured(values: Any) -> np.ndarray:
    """Mark the rows that hold nothing but gaps or, in a wide table, gaps and zeros."""
    wide = values.shape[1] >= _FEWEST_COLUMNS_OF_A_PROFILE
    if not sparse.issparse(values):
        return ~(np.abs(values) > 0).any(axis=1) if wide else np.isnan(values).all(axis=1)
    marked = np.abs(values.data) > 0 if wide else np.isnan(values.data)
    counts = np.diff(np.r_[0, np.cumsum(marked)][values.indptr])
    return counts == (0 if wide else values.shape[1])


def wild(features: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Mark the few rows so far out that scaling would squeeze all others into a point."""
    low, middle, high = np.quantile(features, [0.1, 0.5, 0.9], axis=0)
    far = (np.abs(features - middle) > _WILD_DISTANCE * np.where(high > low, high - low, np.inf)).any(axis=1)
    # Where most of a class lies far out, that is what the class looks like.
    far &= (np.bincount(codes, far) <= np.bincount(codes) / 2)[codes]
    return far & (far.mean() <= _MOST_WILD_SHARE)


def looks_like_counts(values: Any) -> bool:
    """Whether a wide table holds whole numbers with a long tail, in rows of unequal totals."""
    if values.shape[1] < _FEWEST_COLUMNS_OF_A_PROFILE:
        return False
    values = sparse.csr_array(values[:: 1 + values.shape[0] // 500], copy=True)
    stored = np.nan_to_num(values.data, copy=False)
    if stored.min(initial=0) < 0 or stored.max(initial=0) < 10 or (stored % 1).any():
        return False
    shallow, deep = np.quantile(values.sum(axis=1), [0.1, 0.9])
    return bool(deep > _DEPTH_RATIO * shallow)
