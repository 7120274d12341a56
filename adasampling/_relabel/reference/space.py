"""The space in which rows are compared, and the shift of each labelled batch in it."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._features import column_moments
from adasampling._inputs import densified
from adasampling._relabel.geometry import group_means
from adasampling.numerics import column_scaling

FEWEST_ROWS_SHIFTED = 10
_MOST_COLUMNS = 100
# A column that shows no difference between class means may still matter in combination with others.
# This is a share of the best column's relevance, since wrong labels shrink all differences alike.
_LEAST_RELEVANCE = 0.025


@dataclass(frozen=True)
class Space:
    """Features weighted by how well they separate the classes, with a total variance of 1."""

    columns: np.ndarray
    mean: np.ndarray
    scale: np.ndarray

    @classmethod
    def fit(cls, features: Any, codes: np.ndarray) -> Self:
        columns, values = widest_columns(features)
        mean, spread = column_scaling(values)
        shares = np.bincount(codes) / len(codes)
        relevance = shares @ np.square(group_means((values - mean) / spread, codes))
        by_chance = (len(shares) - 1) / len(codes)
        relevance += _LEAST_RELEVANCE * relevance.max() + by_chance
        return cls(columns, mean, spread / np.sqrt(relevance / relevance.sum()))

    def points(self, features: Any) -> np.ndarray:
        return (_dense(features[:, self.columns]) - self.mean) / self.scale

    def moved(self, features: Any, shifts: np.ndarray) -> Any:
        """Take shifts, one a row in the units of ``points``, off the features."""
        if not shifts.any():
            return features
        places = sparse.eye_array(features.shape[1], format="csr")[self.columns]
        steps = shifts * self.scale
        return features - (sparse.csr_array(steps) if sparse.issparse(features) else steps) @ places


def widest_columns(features: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions and values of all columns or, in a wide table, of those that vary most."""
    columns = np.sort(np.argsort(-column_moments(features)[1], kind="stable")[:_MOST_COLUMNS])
    return columns, _dense(features[:, columns])


def labelled_shifts(points: np.ndarray, codes: np.ndarray, batches: np.ndarray) -> np.ndarray:
    """Return a shift for each batch, from Tukey's median polish into parts for the class and the batch.

    The class goes first, so a batch of one class keeps its place. With means, a few wrong labels would
    hand the whole difference between two such batches to the batch.
    """
    sizes = np.bincount(batches)
    shifts = np.zeros((len(sizes), points.shape[1]))
    for _ in range(5 if np.count_nonzero(sizes) > 1 else 0):
        centres = pd.DataFrame(points - shifts[batches]).groupby(codes).transform("median")
        medians = (points - centres).groupby(batches).median()
        shifts[medians.index] = medians
        shifts[sizes < FEWEST_ROWS_SHIFTED] = 0
    return shifts


def _dense(values: Any) -> np.ndarray:
    return np.asarray(densified(values), dtype=float)
