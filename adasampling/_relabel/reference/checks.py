"""Rows, columns and tables that cannot be taken at face value."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._inputs import LabelledMatrix, densified
from adasampling._messages import counted, first_few
from adasampling._notes import Note
from adasampling._relabel.reference.expression import FEWEST_COLUMNS_OF_A_PROFILE, stored, with_stored

# In units of the range that holds the middle 80% of a column: about 50 deviations of a normal one.
_WILD_DISTANCE = 20
_MOST_WILD_SHARE = 0.1
_MOST_ROWS_SEARCHED = 2000
_MOST_SPARSE_COLUMNS = 500
_NEARLY_ALL = 0.9
# A measurement would have to set two classes eight deviations apart to pass for a copy.
_SHARE_OF_GAP = 0.2
_FEWEST_MARKED = 10


def unmeasured(values: Any) -> np.ndarray:
    """Mark the rows that hold nothing but gaps or, in a wide table, gaps and zeros."""
    if values.shape[1] >= FEWEST_COLUMNS_OF_A_PROFILE:
        return with_stored(values, np.abs(stored(values)) > 0).sum(axis=1) == 0
    # In a narrower table, a row of zeros may well be a measurement.
    return with_stored(values, np.isnan(stored(values))).sum(axis=1) == values.shape[1]


def unmeasured_notes(rows: pd.Index, outcome: str) -> list[Note]:
    text = f"No measurements in {counted(len(rows), 'row')}, {outcome}: {first_few(rows)}."
    return [Note("odd rows", "warning", text)] if len(rows) else []


def wild(features: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Mark the few rows so far out that scaling would squeeze all others into a point."""
    low, middle, high = np.quantile(features, [0.1, 0.5, 0.9], axis=0)
    far = (np.abs(features - middle) > _WILD_DISTANCE * np.where(high > low, high - low, np.inf)).any(axis=1)
    # Where most of a class lies far out, that is what the class looks like.
    far &= (np.bincount(codes, far) <= np.bincount(codes) / 2)[codes]
    return far & (far.mean() <= _MOST_WILD_SHARE)


def giveaway_notes(matrix: LabelledMatrix, codes: np.ndarray) -> list[Note]:
    """Find the columns that repeat the labels. ``matrix`` holds labelled rows, in the table's order."""
    if sparse.issparse(matrix.values) and matrix.n_columns > _MOST_SPARSE_COLUMNS:
        return []
    rows = np.linspace(0, len(codes) - 1, min(len(codes), _MOST_ROWS_SEARCHED)).astype(int)
    values = densified(matrix.values[rows])
    codes = np.unique(codes[rows], return_inverse=True)[1]
    if not codes.any() or len(codes) < 2 * _FEWEST_MARKED:
        return []
    missing, highest = np.isnan(values), values == np.fmax.reduce(values)
    two_valued = (highest | missing | (values == np.fmin.reduce(values))).all(axis=0)
    found = {
        "repeats the labels": _copies(values, codes) | (two_valued & _marks_a_class(highest, codes)),
        "is measured, or missing, in one class alone": missing.any(axis=0)
        & (_marks_a_class(missing, codes) | _marks_a_class(~missing, codes)),
        "counts the rows of a table that is sorted by label": _counters(values, codes),
    }
    texts = [
        f"{'The column' if len(names) == 1 else 'Each of the columns'} {first_few(names)} {how}, "
        f"and so vouches for wrong labels too. Drop it, unless it is a true measurement."
        for how, columns in found.items()
        if len(names := matrix.columns[columns])
    ]
    return [Note("giveaway", "caution", text) for text in texts]


def _copies(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """Each class has a value of its own, and nearly all its rows lie close to that."""
    typical = pd.DataFrame(values).groupby(codes).median().to_numpy()
    gap = np.diff(np.sort(typical, axis=0), axis=0).min(axis=0)
    close = np.abs(values - typical[codes]) < _SHARE_OF_GAP * gap
    return pd.DataFrame(close).groupby(codes).mean().to_numpy().mean(axis=0) >= _NEARLY_ALL


def _marks_a_class(marked: np.ndarray, codes: np.ndarray) -> np.ndarray:
    inside = pd.DataFrame(marked).groupby(codes).sum().to_numpy()
    sizes = np.bincount(codes)[:, None]
    # A class that holds nearly all rows is matched by any column that is nearly always marked.
    astray = sizes + marked.sum(axis=0) - 2 * inside
    smaller_side = np.minimum(sizes, len(codes) - sizes)
    return ((astray <= (1 - _NEARLY_ALL) * smaller_side) & (smaller_side >= _FEWEST_MARKED)).any(axis=0)


def _counters(values: np.ndarray, codes: np.ndarray) -> np.ndarray:
    steps = np.diff(values, axis=0)
    in_runs = np.count_nonzero(np.diff(codes)) == codes.max()
    return np.logical_and(in_runs, (steps > 0).all(axis=0) | (steps < 0).all(axis=0))
