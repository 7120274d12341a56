"""Two ways to put clean columns on one scale: even out each, or project them all onto a few."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import ndtri

from adasampling._features.cleaning import dense_columns
from adasampling._features.components import principal_components
from adasampling._features.moments import column_sums
from adasampling._inputs import densified
from adasampling._types import Record

_MOST_DEVIATIONS = 4
_STEPS = 128


@dataclass(frozen=True)
class Evening:
    """The mean of normal scores, which undo skew, and clipped z-scores, which keep a strong signal's size.

    Each column's rising curve is kept as straight pieces between knots, from ``ends[i]`` to ``ends[i + 1]``.
    """

    knots: np.ndarray
    levels: np.ndarray
    ends: np.ndarray

    @classmethod
    def fit(cls, values: Any) -> Self:
        curves = [_curve(_rounded(column)) for column in dense_columns(values)]
        knots, levels = np.concatenate([np.empty((2, 0)), *curves], axis=1)
        return cls(knots, levels, np.cumsum([0, *(curve.shape[1] for curve in curves)]))

    def apply(self, values: Any) -> np.ndarray:
        columns = _rounded(np.ascontiguousarray(densified(values).T))
        evened = np.empty(columns.shape, dtype=np.float32)
        for place, column in enumerate(columns):
            own = slice(self.ends[place], self.ends[place + 1])
            evened[place] = np.interp(column, self.knots[own], self.levels[own])
        return np.ascontiguousarray(evened.T)

    def to_record(self) -> Record:
        return {"kind": "curves", "knots": self.knots, "levels": self.levels, "ends": self.ends}


@dataclass(frozen=True)
class Projection:
    """Centre the columns, divide them by ``scale`` and, if there are ``loadings``, multiply by those."""

    mean: np.ndarray
    scale: np.ndarray
    loadings: np.ndarray | None = None

    @classmethod
    def fit(
        cls,
        values: Any,
        scale: np.ndarray,
        n_components: int | None,
        *,
        whiten: bool = False,
        n_jobs: int | None = None,
    ) -> Self:
        """Reduce a table with more than ``n_components`` columns. ``whiten`` gives each a variance of 1."""
        mean = column_sums(values) / values.shape[0]
        if n_components is None or values.shape[1] <= n_components:
            return cls(mean, scale)
        components = principal_components(values, n_components, scale=scale, n_jobs=n_jobs)
        return cls(mean, scale, components.loadings / (components.scores.std(axis=0) if whiten else 1))

    def standardised(self, values: Any) -> np.ndarray:
        return (densified(values) - self.mean) / self.scale

    def apply(self, values: Any) -> np.ndarray:
        if self.loadings is None:
            return self.standardised(values)
        weights = self.loadings / self.scale[:, None]
        if sparse.issparse(values):
            return values @ weights - self.mean @ weights
        return (values - self.mean) @ weights

    def to_record(self) -> Record:
        return {"kind": "linear", "mean": self.mean, "scale": self.scale, "loadings": self.loadings}


def scaling_from(saved: Record) -> Evening | Projection:
    if saved["kind"] == "curves":
        return Evening(saved["knots"], saved["levels"], saved["ends"])
    return Projection(saved["mean"], saved["scale"], saved["loadings"])


def _rounded(values: np.ndarray) -> np.ndarray:
    """Round to single precision, so that float32 data ranks exactly alike, but keep tiny p-values apart."""
    if values.dtype == np.float32:
        return values.astype(np.float64)
    fraction, exponent = np.frexp(values)
    return np.ldexp(fraction.astype(np.float32).astype(np.float64), exponent.clip(-1000))


def _curve(column: np.ndarray) -> np.ndarray:
    values, counts = np.unique(column, return_counts=True)
    shares = counts / len(column)

    def standardised(levels: np.ndarray) -> np.ndarray:
        centred = levels - shares @ levels
        return centred / (np.sqrt(shares @ centred**2) or 1.0)

    normal_scores = ndtri(np.cumsum(shares) - shares / 2)
    clipped = standardised(values / (np.abs(values).max() or 1.0)).clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS)
    levels = standardised(standardised(normal_scores) + standardised(clipped))
    # The values on either side of each step, so that the jump after a run of ties stays sharp.
    above = np.searchsorted(levels, np.linspace(levels[0], levels[-1], _STEPS))
    kept = np.unique(np.r_[above - 1, above].clip(0, len(values) - 1))
    return np.array([values[kept], levels[kept]])
