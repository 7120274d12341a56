"""What becomes of rows that share an id."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._ids import dates_among
from adasampling._inputs import LabelledMatrix
from adasampling._messages import counted, first_few
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError


def shared_codes(values: Any) -> np.ndarray:
    """Number values as they first appear. A missing one is shared with no other."""
    codes, names = pd.factorize(values)
    return pd.factorize(np.where(codes < 0, len(names) + np.arange(len(codes)), codes))[0]


def refuse_repeats(ids: pd.Index) -> None:
    if ids.is_unique or (repeated := ids[ids.duplicated()].unique().dropna()).empty:
        return
    dates = dates_among(repeated)
    raise AdaSamplingError(
        f"The table has {counted(len(repeated), 'repeated id')}: {first_few(repeated, 10)}. "
        + (f"Of these, {first_few(dates)} look like symbols that a spreadsheet made dates. " if dates else "")
        + f"Set {argument('duplicates')} to 'keep' to rank each row, or merge them by "
        "'first', 'mean', 'median', 'max' or 'sum'."
    )


def merge_repeats(matrix: LabelledMatrix, rule: str) -> tuple[LabelledMatrix, np.ndarray | None]:
    """Return the matrix with one row an id, and the row of it that each went into, if any were merged."""
    if rule in ("error", "keep") or matrix.rows.is_unique:
        return matrix, None
    matrix.require_finite(allow_missing=True)
    merged_into = shared_codes(matrix.rows)
    first_rows = np.unique(merged_into, return_index=True)[1]
    values = matrix.values[first_rows]
    if rule != "first":
        shared = np.bincount(merged_into)[merged_into] > 1
        repeated = pd.DataFrame(replace(matrix, values=matrix.values[shared]).dense())
        groups = repeated.groupby(merged_into[shared])
        merged = groups.sum(min_count=1) if rule == "sum" else groups.agg(rule)
        if sparse.issparse(values):
            source = np.arange(len(first_rows))
            source[merged.index] = len(first_rows) + np.arange(len(merged))
            values = sparse.vstack([values, sparse.csr_array(merged.to_numpy(values.dtype))], "csr")[source]
        else:
            values[merged.index] = merged.to_numpy()
    return replace(matrix, values=values, row_ids=matrix.rows[first_rows]), merged_into
