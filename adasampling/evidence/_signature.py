"""For a wide table, a score from all its columns, which principal components alone could miss."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._features import Projection
from adasampling._inputs import RowSource
from adasampling.evidence._protocol import Batched, Query, left_out


@dataclass(frozen=True)
class SignatureRule:
    weights: np.ndarray
    offset: np.ndarray

    def columns(self, query: Query) -> np.ndarray:
        return query.clean @ self.weights - self.offset


class Signature(Batched):
    """How much a row's standardised values resemble the mean of the positives."""

    name = "signature"

    def __init__(self, clean: RowSource, scaling: Projection) -> None:
        self._clean, self._mean, self._scale = clean, scaling.mean, scaling.scale

    def prepare(self, ids: pd.Index) -> None:
        self._n_rows = len(ids)

    def column_direction(self, positives: np.ndarray) -> np.ndarray:
        """The weight of each of the table's standardised columns."""
        return self._direction(positives, self._clean[positives])

    def freeze(self, positives: np.ndarray) -> SignatureRule:
        weights = (self.column_direction(positives) / self._scale)[:, None]
        return SignatureRule(weights, self._mean @ weights)

    def _direction(self, rows: np.ndarray, known: Any) -> np.ndarray:
        return (self._shares(rows).astype(float) @ known - self._mean) / self._scale

    def _learn_batch(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        known = [self._clean[rows] for rows in sets]
        weights = np.column_stack([*map(self._direction, sets, known)]) / self._scale[:, None]
        blocks = [self._clean[rows] @ weights for rows in self._clean.blocks()]
        columns = (np.concatenate(blocks) - self._mean @ weights).T
        for column, rows, values in zip(columns, sets, known, strict=True):
            column[rows] = left_out(column[rows], self._squares(values), self._shares(rows))
        return columns[:, None]

    def _squares(self, values: Any) -> np.ndarray:
        """Each row's squared length when standardised, which is its own part in its score."""
        precision, values = self._scale**-2.0, values.astype(float)
        if not sparse.issparse(values):
            return np.square(values - self._mean) @ precision
        return (
            values.power(2) @ precision - 2 * (values @ (self._mean * precision)) + self._mean**2 @ precision
        )
