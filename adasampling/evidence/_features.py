"""A second table as evidence."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._inputs import as_matrix
from adasampling._messages import counted, first_few
from adasampling._types import Data
from adasampling.errors import AdaSamplingError
from adasampling.evidence._profile import Profile
from adasampling.evidence._protocol import Batched
from adasampling.evidence._reasons import strongest_columns
from adasampling.evidence._table import PreparedTable, giveaway_note


class Features(Batched):
    """Another table of measurements, weighed as a whole. It gives two columns, a linear and a curved score.

    The table is prepared as the main one is, and may cover only some of the rows. Several of its ids that
    mean one row are averaged.

    Parameters
    ----------
    table
        A DataFrame or AnnData, matched by id, or an array with the rows of the data, in order.
    name, release
        What results call this source, and its version.
    """

    weights = Profile.weights

    def __init__(self, table: Data, *, name: str = "features", release: str = "") -> None:
        self.name, self.release = name, release
        self._matrix = as_matrix(table, name=name, skip_text=True).require_finite(allow_missing=True)
        if (ids := self._matrix.row_ids) is not None:
            if len(repeated := ids[ids.duplicated()].unique().dropna()):
                raise AdaSamplingError(
                    f"The table {name!r} has {counted(len(repeated), 'repeated id')}: {first_few(repeated)}."
                )
            self.ids = ids.to_flat_index()

    def prepare(self, ids: pd.Index) -> None:
        self._n_rows, matrix = len(ids), self._matrix
        if matrix.row_ids is None:
            if matrix.n_rows != len(ids):
                raise AdaSamplingError(
                    f"The table {self.name!r} has {counted(matrix.n_rows, 'row')} and no ids, "
                    f"but there are {len(ids):,} rows to rank."
                )
            self._place = np.arange(len(ids))
        else:
            rows = ids.to_flat_index()
            shared = rows[rows.isin(self.ids) & rows.notna()].unique()
            self._place, into = shared.get_indexer(rows), shared.get_indexer(self.ids)
            matrix = replace(matrix, values=_averaged(matrix.values, into), row_ids=shared)
        self._table = PreparedTable.of(matrix, n_jobs=None)
        self.notes = [f"{self.name}: {note}" for note in self._table.survey.notes]
        if not len(self._table.names):
            raise AdaSamplingError(" ".join([f"{self.name} has no numeric column that varies.", *self.notes]))
        self._profile = Profile(self.name, self._table)
        self._profile.prepare(matrix.rows)

    def covered(self) -> np.ndarray:
        return self._place >= 0

    def vectors(self) -> np.ndarray:
        """Return the prepared measurements of each row."""
        return self._table.prepared[self._place.clip(0)] * self.covered()[:, None]

    def weigh(self, weights: np.ndarray) -> None:
        own, self._profile = np.ones(self._table.prepared.shape[0], np.float32), copy(self._profile)
        own[self._place[self.covered()]] = weights[self.covered()]
        self._profile.weigh(own)

    def _own(self, rows: np.ndarray) -> np.ndarray:
        return np.unique(self._place[rows][self._place[rows] >= 0])

    def copies(self, rows: np.ndarray) -> np.ndarray:
        first, covered = np.arange(len(rows)), np.flatnonzero(self._place[rows] >= 0)
        own, at, place = np.unique(self._place[rows[covered]], return_index=True, return_inverse=True)
        first[covered] = covered[at[self._table.copies(own)[place]]]
        return first

    def _learn_batch(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        columns = self._profile._learn_batch([self._own(rows) for rows in sets])
        return columns.take(self._place, axis=2) * self.covered()

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        weights = self._profile.column_direction(self._own(positives))
        own = self._place[rows].clip(0)
        lifts = self._table.terms(own) * weights * self.covered()[rows, None]
        return strongest_columns(self._table, own, lifts)

    def giveaways(self, positives: np.ndarray) -> list[str]:
        own = self._own(positives)
        if not 0 < len(own) < len(self._table.sample):
            return []
        exact, near = self._table.giveaways(own)
        return giveaway_note(exact.append(near), f" of {self.name}")


def _averaged(values: np.ndarray | sparse.csr_array, into: np.ndarray) -> np.ndarray | sparse.csr_array:
    """Merge the rows that go ``into`` the same place. Those with −1 go nowhere."""
    used = np.flatnonzero(into >= 0)
    shares = 1 / np.bincount(into[used])[into[used]]
    return sparse.csr_array((shares, (into[used], used)), (into.max() + 1, len(into))) @ values
