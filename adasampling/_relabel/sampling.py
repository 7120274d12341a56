"""Adaptive sampling that leaves every row out of some members, which then judge its label."""

from functools import partial

import numpy as np
import pandas as pd

from adasampling._engine import Pool, Scheme, levelled_sizes
from adasampling._random import Stream

_HIGHEST_CHANCE = 0.7


class HeldOutScheme(Scheme):
    """Each labelled row is drawn at most once, with a chance that follows its weight within its class."""

    def __init__(self, codes: np.ndarray, max_samples: int | None) -> None:
        self.rows = np.flatnonzero(codes >= 0)
        self.labels = codes[self.rows]
        self._classes = [np.flatnonzero(self.labels == label) for label in range(self.labels.max() + 1)]
        self._labelled, self._max_samples = self.rows, max_samples

    def pools(self, weights: np.ndarray) -> list[Pool]:
        chances = [_chances(weights[members]) for members in self._classes]
        sizes = levelled_sizes(np.array([part.sum() for part in chances]), self._max_samples)
        return [
            Pool(
                self._labelled[members], label, size, partial(_pareto_draw, part * min(1, size / part.sum()))
            )
            for label, (members, part, size) in enumerate(zip(self._classes, chances, sizes, strict=True))
        ]


def _chances(weights: np.ndarray) -> np.ndarray:
    weights = weights + 1e-12
    return _HIGHEST_CHANCE * np.minimum(1, weights / np.average(weights, weights=weights))


def _pareto_draw(chances: np.ndarray, stream: Stream, size: int) -> np.ndarray:
    """Rosén's Pareto sampling: ``size`` distinct positions, each included with about its own chance."""
    uniforms = stream.uniforms(len(chances))
    keys = uniforms / (1 - uniforms) * (1 - chances) / chances
    return np.sort(np.argpartition(keys, size - 1)[:size])


def sample_of_each(groups: np.ndarray, most: int, fewest: int) -> np.ndarray:
    """Return the sorted positions of about ``most`` rows, topped up to ``fewest`` of each group.

    The seed is fixed, so that a model gives a query the same result every time.
    """
    if len(groups) <= most:
        return np.arange(len(groups))
    shuffled = np.random.default_rng(0).permutation(len(groups))
    turn = pd.Series(shuffled).groupby(groups[shuffled]).cumcount().to_numpy()
    return np.sort(shuffled[(np.arange(len(groups)) < most) | (turn < fewest)])
