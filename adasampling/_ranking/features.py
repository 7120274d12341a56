"""The features of a ranking: prepared columns, and scores that are learnt anew from each set of positives."""

from dataclasses import dataclass

import numpy as np

from adasampling._ranking.columns import Columns
from adasampling._ranking.motif import Motif
from adasampling._ranking.signature import Signature

# A learnt score sums up many measurements, so classifiers that take feature weights are told to favour it.
_LEARNT_WEIGHT = 4.0


@dataclass(frozen=True)
class Features:
    """Everything about the table that a fit needs. It is prepared once, and sent to a cluster once."""

    columns: Columns
    motif: Motif | None
    privileged: np.ndarray | None

    @property
    def learnt(self) -> list[Motif | Signature]:
        return [feature for feature in (self.columns.signature, self.motif) if feature is not None]

    @property
    def weights(self) -> np.ndarray:
        return np.repeat([1.0, _LEARNT_WEIGHT], [self.columns.values.shape[1], len(self.learnt)])

    @property
    def n_rows(self) -> int:
        return len(self.columns.values)

    def matrix(self, positives: np.ndarray, rows: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Return the matrix to learn from, given the only positives that may be known."""
        values = self.columns.values[rows]
        if not self.learnt:
            return values
        scores = np.column_stack([feature.scores(positives) for feature in self.learnt])
        spread = scores.std(axis=0)
        standard = (scores[rows] - scores.mean(axis=0)) / np.where(spread > 0, spread, 1)
        return np.hstack([values, standard.astype(values.dtype)])
