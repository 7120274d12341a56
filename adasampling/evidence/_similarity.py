"""What networks and annotations share: each row's mean similarity to the other positives."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling.evidence._disguise import Groups
from adasampling.evidence._protocol import Batched

# What is left of a sum in single precision when its only term is taken off again.
_ROUNDING = 1e-5


class Similarity(Batched):
    """The similarities are never formed: one sparse product gives their sums for many sets.

    Nodes are the source's distinct ids, and one more that stands for every row it lacks. Ids that are no
    row stay, since a path may lead through them.
    """

    name: str
    ids: pd.Index

    def _place(self, rows: pd.Index) -> tuple[np.ndarray, int]:
        """Return the node of each of the source's ids, and the number of nodes. Rows come first."""
        if self.ids.equals(rows):
            codes = self._node = np.arange(len(rows))
        else:
            codes = pd.factorize(rows.to_flat_index().append(self.ids), use_na_sentinel=False)[0]
            self._node, codes = np.split(codes, [len(rows)])
        self._rows, self._n_rows = rows, len(rows)
        return codes, int(max(codes.max(), self._node.max())) + 1

    def _grouped(self, members: sparse.csr_array) -> Groups:
        return Groups.of(members, int(self._node.max()) + 1)

    def _count(self, links: np.ndarray) -> None:
        """Note each node's number of edges or terms. A much studied positive says less about any one."""
        self._links = links
        trust = (links > 0) / np.sqrt(links + np.median(links[links > 0]))
        self._trust = trust.astype(np.float32)

    def covered(self) -> np.ndarray:
        return self._links[self._node] > 0

    def fame(self) -> np.ndarray:
        return self._links[self._node]

    def _sums(self, labels: sparse.csr_array) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each column: sets × nodes of summed similarities, and each node's similarity to itself."""
        raise NotImplementedError

    def _labels(self, sets: Sequence[np.ndarray]) -> sparse.csr_array:
        """Return sets × nodes, in which the weights of each set's positives sum to 1."""
        nodes = [np.unique(self._node[rows]) for rows in sets]
        weights = [self._trust[own] / (self._trust[own].sum() or 1) for own in nodes]
        ends = np.cumsum([0, *map(len, nodes)], dtype=np.int32)
        entries = np.concatenate(weights), np.concatenate(nodes).astype(np.int32), ends
        return sparse.csr_array(entries, (len(sets), len(self._trust)), np.float32)

    def _learn_batch(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        labels = self._labels(sets)
        (which, nodes), weights, parts = labels.tocoo().coords, labels.data, self._sums(labels)
        columns = np.empty((len(sets), len(parts), self._n_rows), dtype=np.float32)
        for place, (sums, own) in enumerate(parts):
            others = sums[which, nodes] - own[nodes] * weights
            others *= others > _ROUNDING * sums[which, nodes]
            sums[which, nodes] = others / np.maximum(1 - weights, _ROUNDING)
            # The power ¾ keeps a few close rows from drowning the gap between far and unconnected ones.
            means = sums.take(self._node, axis=1)
            np.sqrt(means * np.sqrt(means), out=columns[:, place])
        return columns


def scaled(matrix: sparse.csr_array, by_row: np.ndarray, by_column: np.ndarray) -> sparse.csr_array:
    factors = np.repeat(by_row, np.diff(matrix.indptr)) * by_column[matrix.indices]
    entries = (matrix.data * factors).astype(np.float32), matrix.indices, matrix.indptr
    return sparse.csr_array(entries, matrix.shape)
