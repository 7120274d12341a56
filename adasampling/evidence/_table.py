"""How a ranking prepares a table, and which of its columns give the positives away."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

import numpy as np
import pandas as pd

from adasampling._features import (
    MOST_ROWS_SAMPLED,
    Evening,
    Preparation,
    Projection,
    Survey,
    column_moments,
    first_copies,
)
from adasampling._inputs import LabelledMatrix, RowSource, densified
from adasampling._messages import first_few

MOST_COLUMNS = 300
N_COMPONENTS = 50
# A mark that is this much commoner among the positives than among the other rows gives them away.
CLEAR_DIFFERENCE = 0.85
_ROWS_SCREENED = 300
_MOST_ROWS_COMPARED = 5000


@dataclass(frozen=True)
class PreparedTable:
    """A table's rows, ``clean`` and ``prepared``. Those of a large table are made as they are asked for."""

    preparation: Preparation
    survey: Survey
    clean: RowSource
    prepared: RowSource
    sample: np.ndarray
    """The survey's rows, prepared."""

    @classmethod
    def of(cls, matrix: LabelledMatrix, n_jobs: int | None, wanted: np.ndarray | None = None) -> Self:
        """The ``wanted`` rows, which every fit will ask for, are kept in memory beside the sample."""
        preparation, survey = Preparation.fit(matrix, partial(_scaling, n_jobs=n_jobs))
        sample = prepared(preparation, survey.values)
        if len(sample) == matrix.n_rows:
            return cls(preparation, survey, RowSource(survey.values), RowSource(sample), sample)
        clean = matrix.source.mapped(preparation.cleaning.apply)
        if wanted is not None and 0 < len(wanted) <= MOST_ROWS_SAMPLED:
            clean = clean.holding(wanted, clean[wanted])
        scaled = clean.mapped(partial(prepared, preparation)).holding(survey.sample, sample)
        return cls(preparation, survey, clean, scaled, sample)

    @property
    def names(self) -> pd.Index:
        return self.preparation.columns

    @property
    def projection(self) -> Projection | None:
        """For a wide table, its reduction to principal components."""
        return self.preparation.scaling if isinstance(self.preparation.scaling, Projection) else None

    @property
    def is_sampled(self) -> bool:
        return len(self.sample) < self.clean.shape[0]

    def terms(self, rows: np.ndarray) -> np.ndarray:
        """Return a standardised value for each of the named columns. Components are sums of these."""
        return (
            self.prepared[rows] if self.projection is None else self.projection.standardised(self.clean[rows])
        )

    def by_name(self, direction: np.ndarray) -> np.ndarray:
        """Turn weights of the prepared columns into weights of the named ones."""
        return direction if self.projection is None else self.projection.loadings @ direction

    def copies(self, rows: np.ndarray) -> np.ndarray:
        return first_copies(self.clean, rows, wary=True, sample=self.survey.values)

    @cached_property
    def shuffled(self) -> np.ndarray:
        """The places of the sample, in a fixed random order."""
        return np.random.default_rng(0).permutation(len(self.sample))

    def _others(self, positives: np.ndarray, among_first: int | None = None) -> np.ndarray:
        places = self.shuffled[:among_first]
        return places[~np.isin(self.survey.sample[places], positives, kind="table")]

    def giveaways(self, positives: np.ndarray) -> tuple[pd.Index, pd.Index]:
        """Return the columns that mark exactly the positives, and those that all but mark them.

        A near copy of the labels, or a counter in a sorted table, holds the positives in a band of their own.
        A column measured for the positives alone holds the other rows in one: the value that filled its gaps.
        """
        first = self._others(positives, _ROWS_SCREENED + len(positives))[:_ROWS_SCREENED]
        known = densified(self.clean[positives[:: -(-len(positives) // _ROWS_SCREENED)]])
        few = densified(self.survey.values[first])
        suspects = np.flatnonzero(_separation(known, few)[1] < 0.2)
        if not len(suspects):
            return self.names[:0], self.names[:0]
        known = densified(self.clean[positives][:, suspects])
        unknown = densified(self.survey.values[:, suspects][self._others(positives)])
        exact = (np.ptp(known, axis=0) == 0) & (np.ptp(unknown, axis=0) == 0) & (known[0] != unknown[0])
        # A flag may be set in rows that were not sampled.
        for rows in self.clean.blocks() if exact.any() and self.is_sampled else ():
            n_marked = (densified(self.clean[rows][:, suspects]) != unknown[0]).sum(axis=0)
            exact &= n_marked == np.count_nonzero((positives >= rows.start) & (positives < rows.stop))
        found, mistaken, is_flag = _separation(known, unknown[:_MOST_ROWS_COMPARED])
        n_mistaken = mistaken * (self.clean.shape[0] - len(positives))
        clear = (n_mistaken <= 0.2 * len(positives)) | (is_flag & (found - mistaken >= CLEAR_DIFFERENCE))
        # Among many columns, one may hold a few positives together by luck.
        luck = (0.75 * len(positives) - 1) * np.log(mistaken + len(positives) / self.clean.shape[0])
        near = clear & (luck + np.log(len(self.names)) < np.log(1e-3))
        return self.names[suspects[exact]], self.names[suspects[near & ~exact]]


def prepared(preparation: Preparation, clean: Any) -> np.ndarray:
    # Single precision halves the memory, and makes float32 and float64 data rank alike.
    return densified(preparation.scaled(clean)).astype(np.float32, copy=False)


def giveaway_note(names: pd.Index, owner: str = "") -> list[str]:
    return [f"The column {first_few(names)}{owner} all but marks the positives."] if len(names) else []


def _scaling(values: Any, n_jobs: int | None) -> Evening | Projection:
    if values.shape[1] <= MOST_COLUMNS:
        return Evening.fit(values)
    values = values.astype(np.float32, copy=False)
    variance = column_moments(values)[1]
    # A gene seen in two cells must not count as much as one that varies everywhere.
    scale = np.sqrt(variance + 0.1 * np.median(variance) + np.finfo(float).tiny)
    # With nearly as many components as rows, every row would be equally far from every other.
    n_components = min(N_COMPONENTS, max(2, values.shape[0] // 10))
    return Projection.fit(values, scale, n_components, whiten=True, n_jobs=n_jobs)


def _separation(known: np.ndarray, unknown: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each column's best mark: the shares of both groups that bear it, and whether it is one value."""
    margin, ordered = len(known) // 10, np.sort(known, axis=0)
    low, high = ordered[margin], ordered[-1 - margin]
    usual = np.sort(unknown[:101], axis=0)[min(len(unknown), 101) // 2]
    banded = [((values >= low) & (values <= high)).mean(axis=0) for values in (known, unknown)]
    unusual = [(values != usual).mean(axis=0) for values in (known, unknown)]
    by_gap = (unusual[0] >= 0.8) & (unusual[1] < banded[1])
    found, mistaken = np.where(by_gap, unusual, banded)
    return found, mistaken, by_gap | (low == high)
