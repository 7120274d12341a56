"""Find a set of positives in a source's groups: the members of terms, or the neighbourhoods of nodes."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import rel_entr

# Dice coefficients. Several groups have more ways to fit a set, so they must fit it better.
_ONE_IS_THE_SET = 0.7
CLOSE_FIT = 0.9
_MOST_PARTS = 10
_SMALLEST_PART = 3
_LEAST_PURITY = 0.5
_CHANCE = 0.01


@dataclass(frozen=True)
class Disguise:
    """Some groups that together are nearly the positives."""

    groups: list[int]
    n_known: int
    n_members: int
    overlap: float


@dataclass(frozen=True)
class Groups:
    """Only nodes that are rows count as members."""

    by_node: sparse.csr_array
    by_group: sparse.csr_array
    sizes: np.ndarray
    n_rows: int

    @classmethod
    def of(cls, members: sparse.csr_array, n_rows: int) -> Self:
        """``members`` is nodes × groups, and its first ``n_rows`` nodes are rows."""
        by_node = members[:n_rows].astype(bool)
        by_group = by_node.T.tocsr()
        return cls(by_node, by_group, np.diff(by_group.indptr), n_rows)

    def count(self, nodes: np.ndarray) -> np.ndarray:
        """Return how many of these distinct nodes each group holds."""
        # SciPy's indexing spends most of its time on checks, which a screen would pay for every set.
        starts = self.by_node.indptr[nodes]
        lengths = self.by_node.indptr[nodes + 1] - starts
        entries = np.repeat(starts + lengths - lengths.cumsum(), lengths) + np.arange(lengths.sum())
        return np.bincount(self.by_node.indices[entries], minlength=len(self.sizes))

    def disguise(self, nodes: np.ndarray, known: np.ndarray) -> Disguise | None:
        """Join groups, the best first, while they come closer to the nodes, whose ``count`` is ``known``."""
        suspects = self._suspects(known, len(nodes))
        most_found = np.sort(known[suspects])[-_MOST_PARTS:].sum()
        if 2 * most_found / (most_found + len(nodes)) < _ONE_IS_THE_SET:
            return None
        members, is_known = self.by_group[suspects], np.zeros(self.n_rows, dtype=np.int32)
        is_known[nodes] = 1
        left, groups, n_known, n_members, fit = np.ones_like(is_known), list[int](), 0, 0, 0.0
        for _ in range(_MOST_PARTS):
            found, added = members @ (left * is_known), members @ left
            overlap = 2 * (n_known + found) / (n_members + added + len(nodes)) * (found >= _SMALLEST_PART)
            best = overlap.argmax()
            if overlap[best] <= fit:
                break
            groups.append(int(suspects[best]))
            n_known, n_members = n_known + int(found[best]), n_members + int(added[best])
            fit = float(overlap[best])
            if len(groups) == 1 and fit >= _ONE_IS_THE_SET:
                return Disguise(groups, n_known, n_members, fit)
            left[members.indices[members.indptr[best] : members.indptr[best + 1]]] = 0
        return Disguise(groups, n_known, n_members, fit) if fit >= CLOSE_FIT else None

    def _suspects(self, known: np.ndarray, n_positives: int) -> np.ndarray:
        """Return the groups that are mostly positives, beyond the luck of the best of so many groups."""
        groups = np.flatnonzero(known >= _SMALLEST_PART)
        groups = groups[known[groups] >= _LEAST_PURITY * self.sizes[groups]]
        if not len(groups):
            return groups
        purity, usual = known[groups] / self.sizes[groups], n_positives / self.n_rows
        # Chernoff's bound on the binomial tail.
        surprise = self.sizes[groups] * (rel_entr(purity, usual) + rel_entr(1 - purity, 1 - usual))
        return groups[(purity > usual) & (surprise > np.log(len(self.sizes) / _CHANCE))]
