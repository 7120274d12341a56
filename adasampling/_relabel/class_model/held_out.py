"""How a row is kept from vouching for its own label: members leave it out, and so do the regressions.

Its neighbours are the other rows, as ``Neighbours.among`` finds them. Of rows that are copies, the
reference holds only one.
"""

from functools import partial

import numpy as np
from scipy import linalg

from adasampling._engine import Pool, Scheme, levelled_sizes
from adasampling._random import Stream

_HIGHEST_CHANCE = 0.7


class HeldOutScheme(Scheme):
    """Each row is drawn at most once, with a chance that follows its weight within its class."""

    def __init__(self, codes: np.ndarray, max_samples: int | None) -> None:
        self.labels, self._max_samples = codes, max_samples
        self._classes = [np.flatnonzero(codes == label) for label in range(codes.max() + 1)]

    def pools(self, weights: np.ndarray) -> list[Pool]:
        chances = [_chances(weights[rows]) for rows in self._classes]
        sizes = levelled_sizes(np.array([part.sum() for part in chances]), self._max_samples)
        return [
            Pool(rows, label, size, partial(_pareto_draw, part * min(1, size / part.sum())))
            for label, (rows, part, size) in enumerate(zip(self._classes, chances, sizes, strict=True))
        ]


class Ridge:
    """Ridge regression on one design for any targets, with leave-one-out values in closed form."""

    def __init__(self, design: np.ndarray, penalty: np.ndarray) -> None:
        design = np.column_stack([design, np.ones(len(design))])
        system = design.T @ design + linalg.block_diag(penalty, 0)
        system[np.diag_indices_from(system)] += 1e-6  # equal landmarks would make it singular
        self._factor = linalg.cholesky(system, lower=True)
        self._whitened = linalg.solve_triangular(self._factor, design.T, lower=True)
        self._leverage = np.einsum("ij,ij->j", self._whitened, self._whitened)[:, None]

    def coefficients(self, targets: np.ndarray) -> np.ndarray:
        """The last row is the intercept."""
        return linalg.solve_triangular(self._factor, self._whitened @ targets, lower=True, trans="T")

    def held_out(self, targets: np.ndarray) -> np.ndarray:
        fitted = self._whitened.T @ (self._whitened @ targets)
        return (fitted - self._leverage * targets) / np.maximum(1 - self._leverage, 1e-6)


def _chances(weights: np.ndarray) -> np.ndarray:
    weights = weights + 1e-12
    return _HIGHEST_CHANCE * np.minimum(1, weights / np.average(weights, weights=weights))


def _pareto_draw(chances: np.ndarray, stream: Stream, size: int) -> np.ndarray:
    """Rosén's Pareto sampling: ``size`` distinct positions, each included with about its own chance."""
    uniforms = stream.uniforms(len(chances))
    keys = uniforms / (1 - uniforms) * (1 - chances) / chances
    return np.sort(np.argpartition(keys, size - 1)[:size])
