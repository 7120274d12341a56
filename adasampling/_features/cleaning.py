"""Leave out the columns that cannot help, and fill the gaps in the others."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._features.moments import column_sums
from adasampling._inputs import densified

ABSENT = -1


@dataclass(frozen=True)
class Cleaning:
    """Each array has one entry for each column that is kept."""

    places: np.ndarray
    """Where the column stands in a block, or ``ABSENT``."""
    shift: np.ndarray
    unit: np.ndarray
    median: np.ndarray
    """Fills a gap."""
    mean: np.ndarray
    """Fills an absent column. The median of a gene that is mostly 0 would shift every row."""

    @classmethod
    def fit(cls, sample: Any, lowest: np.ndarray, highest: np.ndarray) -> Self:
        places = np.flatnonzero(lowest < highest)
        lowest, highest = lowest[places].astype(float), highest[places].astype(float)
        # Columns whose size or offset would drown them in single precision, or overflow, are brought to 1.
        size = np.maximum(np.abs(lowest), np.abs(highest))
        offset = highest / size - lowest / size < 1e-4
        unit = np.where(np.abs(np.log10(size)) > 12, size, 1)
        unit[offset] = highest[offset] - lowest[offset]
        median = column_medians(sample)[places]
        median = np.where(np.isnan(median), lowest, median)
        cleaning = cls(places, np.where(offset, lowest, 0), unit, median, median)
        mean = column_sums(cleaning.apply(sample)) / sample.shape[0]
        return replace(cleaning, mean=mean * unit + cleaning.shift)

    def gaps(self, block: Any) -> np.ndarray:
        """Count the missing values of each row."""
        values = self._picked(block)
        if not sparse.issparse(values):
            return np.isnan(values).sum(axis=1)
        return np.diff(np.r_[0, np.cumsum(np.isnan(values.data))][values.indptr])

    def apply(self, block: Any) -> Any:
        """Return the columns that vary, without gaps. The values are copied only if something changes."""
        values = self._picked(block)
        if (absent := self.places == ABSENT).any():
            values = self._completed(values, absent)
        is_sparse, tames = sparse.issparse(values), (self.unit != 1).any() or self.shift.any()
        stored, column = (values.data, values.indices) if is_sparse else (values, slice(None))
        if np.isnan(stored.min(initial=0)):
            stored = np.where(np.isnan(stored), self.median[column].astype(stored.dtype), stored)
        if tames:
            # A column with an offset holds no zero, so a sparse matrix stores all its values.
            stored = (stored - self.shift[column]) / self.unit[column]
        if not is_sparse:
            return stored
        return sparse.csr_array((stored, values.indices, values.indptr), values.shape)

    def _picked(self, block: Any) -> Any:
        places = self.places[self.places != ABSENT]
        return block if np.array_equal(places, np.arange(block.shape[1])) else block[:, places]

    def _completed(self, values: Any, absent: np.ndarray) -> np.ndarray:
        complete = np.empty((values.shape[0], len(absent)), dtype=values.dtype)
        complete[:, absent] = self.mean[absent]
        complete[:, ~absent] = densified(values)
        return complete


def dense_columns(values: Any) -> Iterator[np.ndarray]:
    if not sparse.issparse(values):
        return iter(values.T)
    by_column = values.tocsc()
    return (by_column[:, [place]].toarray().ravel() for place in range(values.shape[1]))


def column_medians(values: Any) -> np.ndarray:
    medians, wanted = np.zeros(values.shape[1]), np.arange(values.shape[1])
    if sparse.issparse(values):
        # A column that is mostly 0 has that median.
        wanted = np.flatnonzero(2 * np.bincount(values.indices, minlength=len(wanted)) >= values.shape[0])
        values = values[:, wanted]
    for place, column in zip(wanted, dense_columns(values), strict=True):
        present = column[~pd.isna(column)]
        medians[place] = np.median(present) if len(present) else np.nan
    return medians
