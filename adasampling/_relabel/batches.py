"""The shift of each batch of rows against the reference."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist

from adasampling._inputs import LabelledMatrix, row_values
from adasampling._messages import counted, first_few
from adasampling._relabel.judge import Judge
from adasampling._spelling import argument
from adasampling._types import PerRow
from adasampling.errors import AdaSamplingError

_FEWEST_ROWS = 10
_MOST_ROWS = 700
_STEPS = 12
_MOST_STARTS = 10
# Of the Student distribution that stands for a class. Rows of a new class then have little pull.
_FREEDOM = 10
_COST_OF_A_SHIFT = 0.35
_LEAST_SHARE_OF_OTHER_CLASSES = 0.1


@dataclass(frozen=True)
class Shift:
    step: np.ndarray
    is_certain: bool = True
    """False for a batch of one class, which could as well be a new class in no other batch."""


def read_batches(matrix: LabelledMatrix, batch: PerRow | Literal[False] | None) -> np.ndarray:
    """Return a code for each row."""
    if batch is None or batch is False:
        return np.zeros(matrix.n_rows, dtype=np.intp)
    codes, names = pd.factorize(row_values(matrix, batch, argument("batch")))
    if (codes < 0).any():
        lacking = matrix.rows[codes < 0]
        raise AdaSamplingError(
            f"{argument('batch')} is missing for {counted(len(lacking), 'row')}: {first_few(lacking)}."
        )
    if len(names) > max(_FEWEST_ROWS, matrix.n_rows / 2):
        raise AdaSamplingError(
            f"{argument('batch')} has {len(names):,} different values among {counted(matrix.n_rows, 'row')}, "
            "so they look like ids or measurements, not batches."
        )
    return codes


def labelled_shifts(points: np.ndarray, codes: np.ndarray, batches: np.ndarray) -> dict[int, Shift]:
    """Split the rows into a part for the class and one for the batch, by Tukey's median polish.

    The class goes first, so a batch of one class keeps its place. With means, a few wrong labels would
    hand the whole difference between two such batches to the batch.
    """
    sizes = np.bincount(batches)
    steps = np.zeros((len(sizes), points.shape[1]))
    for _ in range(5 if np.count_nonzero(sizes) > 1 else 0):
        centres = pd.DataFrame(points - steps[batches]).groupby(codes).transform("median")
        medians = (points - centres).groupby(batches).median()
        steps[medians.index] = medians
        steps[sizes < _FEWEST_ROWS] = 0
    return {int(batch): Shift(steps[batch]) for batch in np.flatnonzero(sizes >= _FEWEST_ROWS)}


def unlabelled_shift(points: np.ndarray, judge: Judge) -> Shift:
    """Find the shift that lays the rows over the classes, in whatever shares the batch holds those.

    Taking off the batch's mean would move a batch of one or two classes to the middle of all.
    """
    width = points.shape[1]
    if len(points) < _FEWEST_ROWS:
        return Shift(np.zeros(width))
    rows, centres = (
        points[:: 1 + len(points) // _MOST_ROWS] @ judge.whitening,
        judge.centres @ judge.whitening,
    )
    to_points = np.linalg.inv(judge.whitening)
    to_features = to_points * judge.space.scale
    to_features /= np.median(np.linalg.norm(to_features, axis=0))

    def merit(fit: tuple[float, np.ndarray, np.ndarray]) -> float:
        """One class fits as well on any other, so the shorter shift wins."""
        return fit[0] - _COST_OF_A_SHIFT * width * np.log1p(np.square(fit[1] @ to_features).mean())

    middle = np.median(rows, axis=0)
    nearest = centres[np.argsort(cdist([middle], centres)[0])[:_MOST_STARTS]]
    starts = [np.zeros(width), middle - centres.mean(axis=0), *(middle - nearest)]
    _, step, shares = max((_settled(rows, centres, start) for start in starts), key=merit)
    # The mean of a few rows is off by chance alone: James and Stein's shrinkage.
    step *= max(0, 1 - 2 * width / len(rows) / (step @ step + 1e-12))
    return Shift(step @ to_points, bool(1 - shares.max() >= _LEAST_SHARE_OF_OTHER_CLASSES))


def _settled(rows: np.ndarray, centres: np.ndarray, step: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
    """Fit the shift and the classes' shares by expectation-maximisation, and return the likelihood first."""
    width, shares = rows.shape[1], np.full(len(centres), 1 / len(centres))
    for _ in range(_STEPS):
        squares = cdist(rows - step, centres, "sqeuclidean")
        joint = (shares + 1e-3) * (1 + squares / _FREEDOM) ** (-(_FREEDOM + width) / 2) + 1e-300
        likelihood = joint.sum(axis=1, keepdims=True)
        belonging = joint / likelihood
        shares, pull = belonging.mean(axis=0), belonging / (_FREEDOM + squares)
        step = (pull.sum(axis=1) @ rows - pull.sum(axis=0) @ centres) / pull.sum()
    return np.log(likelihood).mean(), step, shares
