"""A table as evidence: how much a row's measurements resemble those of the positives."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from adasampling._inputs import RowSource
from adasampling.evidence._protocol import Batched, Query, left_out
from adasampling.evidence._table import PreparedTable

_VARIANCE_FLOOR = 0.05
_LANDMARKS = 128
_GAMMA = 0.3
_LINEAR_RIDGE, _KERNEL_RIDGE = 0.03, 0.01


@dataclass(frozen=True)
class Basis:
    """The columns half way to whitening, so that fifty tissues do not drown the rest; then RBF landmarks."""

    view: np.ndarray
    landmarks: np.ndarray
    centre: np.ndarray

    @classmethod
    def fit(cls, sample: np.ndarray) -> Self:
        variances, directions = np.linalg.eigh(np.atleast_2d(np.cov(sample, rowvar=False)))
        stretch = (variances.clip(0) + _VARIANCE_FLOOR) ** -0.25
        view = (directions * stretch / np.sqrt(variances @ stretch**2 + 1e-12)).astype(np.float32)
        chosen = np.random.default_rng(0).permutation(len(sample))[:_LANDMARKS]
        uncentred = cls(view, sample[chosen] @ view, np.zeros(1, dtype=np.float32))
        centre = uncentred.of(sample).mean(axis=0, dtype=float).astype(np.float32)
        return cls(view, uncentred.landmarks, centre)

    def of(self, rows: np.ndarray) -> np.ndarray:
        viewed = rows @ self.view
        return np.hstack([viewed, self.kernel(viewed)]) - self.centre

    def kernel(self, viewed: np.ndarray) -> np.ndarray:
        squares = np.vecdot(viewed, viewed)[:, None] + np.vecdot(self.landmarks, self.landmarks)
        return np.exp(-_GAMMA * (squares - 2 * viewed @ self.landmarks.T))


@dataclass(frozen=True)
class ProfileRule:
    basis: Basis
    coefficients: np.ndarray

    def columns(self, query: Query) -> np.ndarray:
        return self.basis.of(query.prepared) @ self.coefficients


class Profile(Batched):
    """Two discriminants between the positives and all rows, a linear one and a curved one.

    Both use the covariance of all rows, so that a set costs one product, and leaving a positive out is exact.
    """

    weights = (0.35, 0.15)

    def __init__(self, name: str, table: PreparedTable) -> None:
        self.name, self._table, self._n_rows = name, table, table.prepared.shape[0]

    def prepare(self, ids: pd.Index) -> None:
        self._basis = basis = Basis.fit(self._table.sample)
        expanded, width = basis.of(self._table.sample), len(basis.view)
        covariance = (expanded.T @ expanded).astype(float) / len(expanded)
        among = basis.kernel(basis.landmarks) + 1e-2 * np.eye(len(basis.landmarks))
        self._precisions = (
            np.linalg.inv(covariance[:width, :width] + _LINEAR_RIDGE * np.eye(width)).astype(np.float32),
            np.linalg.inv(covariance[width:, width:] + _KERNEL_RIDGE * among).astype(np.float32),
        )
        self._parts = slice(width), slice(width, None)
        whole = len(expanded) == self._n_rows
        self._expanded = RowSource(expanded) if whole else self._table.prepared.mapped(basis.of)

    def _coefficients(self, rows: np.ndarray, expanded: np.ndarray) -> np.ndarray:
        mean, coefficients = self._shares(rows) @ expanded, np.zeros((expanded.shape[1], 2))
        for column, (part, precision) in enumerate(zip(self._parts, self._precisions, strict=True)):
            coefficients[part, column] = precision @ mean[part]
        return coefficients.astype(np.float32)

    def _known(self, sets: Sequence[np.ndarray]) -> list[np.ndarray]:
        return np.split(self._expanded[np.concatenate(sets)], np.cumsum([*map(len, sets)])[:-1])

    def _learn_batch(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        known = self._known(sets)
        coefficients = np.hstack([self._coefficients(*pair) for pair in zip(sets, known, strict=True)]).T
        columns = np.hstack([coefficients @ self._expanded[rows].T for rows in self._expanded.blocks()])
        columns = columns.reshape(len(sets), 2, -1)
        for own, rows, expanded in zip(columns, sets, known, strict=True):
            for column, part, precision in zip(own, self._parts, self._precisions, strict=True):
                self._leave_out(column, rows, expanded[:, part], precision)
        return columns

    def _learn_columns(self, sets: Sequence[np.ndarray], wanted: Sequence[int]) -> Iterator[np.ndarray]:
        known, blocks = self._known(sets), self._expanded.blocks()
        means = np.array([self._shares(rows) @ expanded for rows, expanded in zip(sets, known, strict=True)])
        for at in wanted:
            part, precision = self._parts[at], self._precisions[at]
            coefficients = means[:, part] @ precision.T
            columns = np.hstack([coefficients @ self._expanded[rows][:, part].T for rows in blocks])
            for column, rows, expanded in zip(columns, sets, known, strict=True):
                self._leave_out(column, rows, expanded[:, part], precision)
            yield columns

    def _leave_out(
        self, column: np.ndarray, rows: np.ndarray, known: np.ndarray, precision: np.ndarray
    ) -> None:
        column[rows] = left_out(column[rows], np.vecdot(known @ precision, known), self._shares(rows))

    def freeze(self, positives: np.ndarray) -> ProfileRule:
        return ProfileRule(self._basis, self._coefficients(positives, self._expanded[positives]))

    def column_direction(self, positives: np.ndarray) -> np.ndarray:
        """The weight of each of the table's named columns in the linear discriminant."""
        linear = self.freeze(positives).coefficients[self._parts[0], 0]
        return self._table.by_name(self._basis.view @ linear)
