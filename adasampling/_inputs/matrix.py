"""A numeric matrix with the names of its rows and columns."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._inputs.source import RowSource, densified
from adasampling._messages import counted, quote
from adasampling._spelling import advice
from adasampling._types import Axis
from adasampling.errors import AdaSamplingError


@dataclass(frozen=True)
class LabelledMatrix:
    """What ``as_matrix`` returns. ``values`` may share memory with the input, and must not be changed."""

    values: Any
    """A two-dimensional NumPy array, or a SciPy CSR matrix. With ``stream``, perhaps rows on disk."""
    row_ids: pd.Index | None
    column_ids: pd.Index | None
    name: str = "X"
    """What messages call this matrix."""
    annotations: pd.DataFrame | None = None
    """The table in which a column of labels, groups or sequences is looked up."""
    anndata: Any = None
    axis: Axis = "obs"
    text_columns: tuple[Any, ...] = ()
    """Columns of a DataFrame that were set aside because they are not numeric."""

    @property
    def n_rows(self) -> int:
        return self.values.shape[0]

    @property
    def n_columns(self) -> int:
        return self.values.shape[1]

    @property
    def rows(self) -> pd.Index:
        """The row names, or positions from 0 where there are none."""
        return pd.RangeIndex(self.n_rows) if self.row_ids is None else self.row_ids

    @property
    def columns(self) -> pd.Index:
        return pd.RangeIndex(self.n_columns) if self.column_ids is None else self.column_ids

    @property
    def source(self) -> RowSource:
        return self.values if isinstance(self.values, RowSource) else RowSource(self.values)

    def finite_rows(self, rows: slice) -> Any:
        """Return a block, in which values may be missing but not infinite."""
        values = self.source[rows]
        return replace(self, values=values, row_ids=self.rows[rows]).require_finite(allow_missing=True).values

    def dense(self) -> np.ndarray:
        """Return the values as a float64 array."""
        return np.asarray(densified(self.values), dtype=np.float64)

    def require_finite(self, allow_missing: bool = False) -> Self:
        """Raise an error that names the row and column of the first missing or infinite value."""
        stored = self.values.data if sparse.issparse(self.values) else self.values
        with np.errstate(over="ignore", invalid="ignore"):
            if np.isfinite(stored.sum()):
                return self
        unusable = np.isinf(stored) if allow_missing else ~np.isfinite(stored)
        if sparse.issparse(self.values):
            at = np.flatnonzero(unusable)
            rows, columns = np.searchsorted(self.values.indptr, at, side="right") - 1, self.values.indices[at]
        else:
            rows, columns = np.nonzero(unusable)
        if len(rows):
            value = self.values[rows[0], columns[0]]
            kind = "a missing value (NaN)" if np.isnan(value) else f"an infinite value ({value})"
            others = f" In all, {counted(len(rows), 'value')} cannot be used." if len(rows) > 1 else ""
            raise AdaSamplingError(
                f"{self.name} has {kind} in row {quote(self.rows[rows[0]])}, "
                f"column {quote(self.columns[columns[0]])}.{others}"
                + advice("", " 'adasampling rank' fills such gaps." if np.isnan(value) else "")
            )
        return self
