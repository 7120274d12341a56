"""Fit once how a table's columns are filled, scaled and reduced; then transform any rows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._features.cleaning import ABSENT, Cleaning
from adasampling._features.moments import column_extremes
from adasampling._features.scaling import Evening, Projection, scaling_from
from adasampling._inputs import LabelledMatrix, RowSource, stacked
from adasampling._messages import counted, first_few, warn
from adasampling._runtime import run_tasks
from adasampling._types import Record
from adasampling.errors import AdaSamplingError

# Quantiles and principal components hardly change beyond this many rows.
MOST_ROWS_SAMPLED = 50_000
_LEAST_SHARE_IN_COMMON = 0.5


@dataclass(frozen=True)
class Survey:
    """What fitting a ``Preparation`` found in the table."""

    sample: np.ndarray
    """The sorted rows that it was fitted on: all, unless the table is large."""
    values: Any
    """Those rows, cleaned but not scaled."""
    left_out: dict[str, list[Any]]
    n_filled: np.ndarray
    """The number of missing values in each row of the table."""

    @property
    def notes(self) -> list[str]:
        notes = [
            f"Left out {counted(len(names), f'{why} column')}: {first_few(names, 10)}."
            for why, names in self.left_out.items()
            if names
        ]
        if self.n_filled.any():
            notes.append(
                f"Filled {counted(int(self.n_filled.sum()), 'missing value')} in "
                f"{counted(int(np.count_nonzero(self.n_filled)), 'row')} with the column's median."
            )
        return notes


@dataclass(frozen=True)
class Preparation:
    columns: pd.Index
    """The columns that are kept: their names, or positions where the table has no names."""
    named: bool
    n_columns_given: int
    cleaning: Cleaning
    scaling: Evening | Projection | None

    @classmethod
    def fit(
        cls, matrix: LabelledMatrix, fit_scaling: Callable[[Any], Evening | Projection | None]
    ) -> tuple[Self, Survey]:
        """``fit_scaling`` is given the clean sample. The table itself is read a block at a time."""
        source, rows = matrix.source, np.arange(matrix.n_rows)
        if matrix.n_rows > MOST_ROWS_SAMPLED:
            rows = np.sort(np.random.default_rng(0).choice(matrix.n_rows, MOST_ROWS_SAMPLED, replace=False))
        lowest, highest, has_gaps, sample = _scan(matrix, rows)
        cleaning = Cleaning.fit(sample, lowest, highest)
        empty = np.isnan(lowest)
        left_out = {
            "text": list(matrix.text_columns),
            "empty": matrix.columns[empty].tolist(),
            "constant": matrix.columns[lowest == highest].tolist(),
        }
        n_filled = np.zeros(matrix.n_rows, dtype=np.int32)
        for block in source.blocks() if has_gaps else ():
            n_filled[block] = cleaning.gaps(source[block])
        values = seen = cleaning.apply(sample)
        if len(rows) < matrix.n_rows and len(cleaning.places):
            # A rare flag may not vary in the sample, so its extremes are shown to the scaling too.
            sampled_lowest, sampled_highest = column_extremes(values)
            if (sampled_lowest == sampled_highest).any():
                seen = stacked([values, cleaning.apply(_like(sample, np.array([lowest, highest])))])
        named, names = matrix.column_ids is not None, matrix.columns[cleaning.places]
        preparation = cls(names, named, matrix.n_columns, cleaning, fit_scaling(seen) if len(names) else None)
        return preparation, Survey(rows, values, left_out, n_filled)

    def to_record(self) -> Record:
        return {
            "columns": self.columns,
            "named": self.named,
            "n_columns_given": self.n_columns_given,
            "places": self.cleaning.places,
            "shift": self.cleaning.shift,
            "unit": self.cleaning.unit,
            "median": self.cleaning.median,
            "mean": self.cleaning.mean,
            "scaling": None if self.scaling is None else self.scaling.to_record(),
        }

    @classmethod
    def from_record(cls, saved: Record) -> Self:
        cleaning = Cleaning(saved["places"], saved["shift"], saved["unit"], saved["median"], saved["mean"])
        scaling = None if saved["scaling"] is None else scaling_from(saved["scaling"])
        return cls(saved["columns"], saved["named"], saved["n_columns_given"], cleaning, scaling)

    def scaled(self, clean: Any) -> Any:
        return clean if self.scaling is None else self.scaling.apply(clean)

    def transform_all(self, source: RowSource, n_jobs: int | None = None) -> Any:
        return stacked(run_tasks(_transformed, source.blocks(), source, self, n_jobs=n_jobs))

    @property
    def absent(self) -> pd.Index:
        """After ``matched``, the columns that the query lacks."""
        return self.columns[self.cleaning.places == ABSENT]

    def matched(self, query: LabelledMatrix, fewest: int | None = None, advice: str = "") -> Self:
        """Return the preparation for another table, whose columns are found by name, in any order.

        Half of them are needed, or the ``fewest``. The error for too few ends in the ``advice``.
        """
        if not len(self.columns):
            return self
        if not self.named or query.column_ids is None:
            if query.n_columns != self.n_columns_given:
                raise AdaSamplingError(
                    f"{query.name} has {counted(query.n_columns, 'column')}, but the model was fitted on "
                    f"{self.n_columns_given:,}. Without names on both sides, they must agree by position."
                )
            return self
        ours, theirs = self.columns.map(str), query.column_ids.map(str)
        if len(twice := theirs[theirs.duplicated()].intersection(ours[~ours.duplicated(keep=False)])):
            raise AdaSamplingError(f"{query.name} has more than one column named {first_few(twice)}.")
        places = _numbered(theirs).get_indexer(_numbered(ours))
        absent = self.columns[places == ABSENT]
        lacks = f"{query.name} lacks {len(absent):,} of the model's {counted(len(ours), 'column')}"
        half = _LEAST_SHARE_IN_COMMON * len(ours)
        if len(ours) - len(absent) < min(half, fewest or half):
            others = theirs[~theirs.isin(ours)]
            has = (
                f"Its other numeric columns begin {first_few(others)}."
                if len(others)
                else "It has no other numeric column."
            )
            by_case = theirs.map(str.casefold).isin(absent.map(str).map(str.casefold)).any()
            needed = fewest if fewest and fewest < half else "half"
            raise AdaSamplingError(
                f"{lacks}, such as {first_few(absent)}, and at least {needed} are needed. {has}"
                + (" Names must agree in letter case too." if by_case else "")
                + advice
            )
        if len(absent):
            warn(f"{lacks}, which were filled with their averages: {first_few(absent)}.")
        return replace(self, cleaning=replace(self.cleaning, places=places))


def _scan(matrix: LabelledMatrix, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, bool, Any]:
    """Read the table once, for each column's extremes, whether there are gaps, and the sampled rows."""
    lowest = highest = np.full(matrix.n_columns, np.nan)
    at_hand = len(rows) == matrix.n_rows and not isinstance(matrix.values, RowSource)
    dense, sparse_parts, has_gaps = None, [], False
    for block in [slice(0, matrix.n_rows)] if at_hand else matrix.source.blocks():
        values = matrix.finite_rows(block)
        low, high = column_extremes(values)
        lowest, highest = np.fmin(lowest, low), np.fmax(highest, high)
        has_gaps |= bool(np.isnan((values.data if sparse.issparse(values) else values).min(initial=0)))
        if at_hand:
            return lowest, highest, has_gaps, values
        places = slice(*np.searchsorted(rows, [block.start, block.stop]))
        sampled = values[rows[places] - block.start]
        if sparse.issparse(sampled):
            sparse_parts.append(sampled)
        else:  # Filled in place, since stacking would hold the sample twice.
            dense = np.empty((len(rows), matrix.n_columns), sampled.dtype) if dense is None else dense
            dense[places] = sampled
    return lowest, highest, has_gaps, stacked(sparse_parts) if dense is None else dense


def _like(model: Any, rows: np.ndarray) -> Any:
    rows = rows.astype(model.dtype)
    return sparse.csr_array(rows) if sparse.issparse(model) else rows


def _numbered(names: pd.Index) -> pd.MultiIndex:
    """Repeated names are paired in their order."""
    return pd.MultiIndex.from_arrays([names, pd.Series(names).groupby(names.to_numpy()).cumcount()])


def _transformed(source: RowSource, preparation: Preparation, rows: slice) -> Any:
    return preparation.scaled(preparation.cleaning.apply(source[rows]))
