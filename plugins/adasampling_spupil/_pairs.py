"""The pairs of rows that the Ranking SVM must put in order, and what each costs."""

from dataclasses import dataclass

import numpy as np

from adasampling_spupil._similarity import Similarity


@dataclass(frozen=True)
class Pairs:
    """Row ``upper[p]`` should outrank row ``lower[p]``, at ``cost[p]`` a unit of slack."""

    upper: np.ndarray
    lower: np.ndarray
    cost: np.ndarray

    def __len__(self) -> int:
        return len(self.cost)


@dataclass(frozen=True)
class PairSet:
    """All pairs of an upper and a lower row. A pair's weight is the product of its two rows' weights."""

    upper_weight: np.ndarray
    lower_weight: np.ndarray

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.upper_weight)) * int(np.count_nonzero(self.lower_weight))

    @property
    def weight(self) -> float:
        return float(self.upper_weight.sum() * self.lower_weight.sum())

    def take(self, limit: int, rng: np.random.RandomState) -> Pairs:
        """Return every pair if ``limit`` allows, or else a sample with the same expected weights."""
        n_rows = len(self.upper_weight)
        if self.size <= limit:
            grid = np.meshgrid(np.flatnonzero(self.upper_weight), np.flatnonzero(self.lower_weight))
            upper, lower = (rows.ravel() for rows in grid)
            return Pairs(upper, lower, self.upper_weight[upper] * self.lower_weight[lower])
        drawn = _draw(self.upper_weight, limit, rng) * n_rows + _draw(self.lower_weight, limit, rng)
        distinct, repeats = np.unique(drawn, return_counts=True)
        return Pairs(distinct // n_rows, distinct % n_rows, repeats * (self.weight / limit))


def pair_sets(similarity: Similarity, C1: float, C2: float, C3: float) -> list[PairSet]:
    """Return those of the three sets that have any weight."""
    positive, negative = similarity.labeled.astype(float), similarity.reliable_negative.astype(float)
    ambiguous, m_plus = similarity.ambiguous, similarity.positive_weight
    sets = [
        PairSet(C1 * positive, negative),
        PairSet(C2 * positive, ambiguous * (1 - m_plus)),
        PairSet(C3 * ambiguous * m_plus, negative),
    ]
    return [pair_set for pair_set in sets if pair_set.size]


def choose_pairs(sets: list[PairSet], max_pairs: int, total_cost: float, rng: np.random.RandomState) -> Pairs:
    """Return at most ``max_pairs`` pairs, whose costs add up to ``total_cost``."""
    total_weight = sum(pair_set.weight for pair_set in sets)
    limits = [pair_set.size for pair_set in sets]
    if sum(limits) > max_pairs:
        limits = [1 + int((max_pairs - len(sets)) * pair_set.weight / total_weight) for pair_set in sets]
    parts = [pair_set.take(limit, rng) for pair_set, limit in zip(sets, limits, strict=True)]
    return Pairs(
        np.concatenate([part.upper for part in parts]),
        np.concatenate([part.lower for part in parts]),
        np.concatenate([part.cost for part in parts]) * (total_cost / total_weight),
    )


def _draw(weights: np.ndarray, count: int, rng: np.random.RandomState) -> np.ndarray:
    """Sample systematically: unlike independent draws, this gives each row its due to within one draw."""
    rows = rng.permutation(np.flatnonzero(weights))
    edges = np.cumsum(weights[rows])
    marks = (rng.uniform() + np.arange(count)) * (edges[-1] / count)
    return rng.permutation(rows[np.searchsorted(edges[:-1], marks, side="right")])
