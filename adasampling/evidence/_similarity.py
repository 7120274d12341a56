"""What networks and annotations share: each row's mean similarity to the other positives."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling.evidence._disguise import Groups
from adasampling.evidence._protocol import Batched

# What is left of a sum in single precision when its only term is taken off again.
_ROUNDING = 1e-5
_ROWS_IN_CACHE = 1024


class Similarity(Batched):
    """The similarities are never formed: one sparse product gives their sums for many sets.

    Nodes are the source's distinct ids, and one more that stands for every row it lacks. Ids that are no
    row stay, since a path may lead through them.
    """

    name: str
    ids: pd.Index
    _n_columns = 1

    def _place(self, rows: pd.Index) -> tuple[np.ndarray, int]:
        """Return the node of each of the source's ids, and the number of nodes. Rows come first."""
        if self.ids.equals(rows):
            codes = self._node = np.arange(len(rows))
        else:
            codes = pd.factorize(rows.to_flat_index().append(self.ids), use_na_sentinel=False)[0]
            self._node, codes = np.split(codes, [len(rows)])
        self._rows, self._n_rows = rows, len(rows)
        self._has_repeats = bool(self._node.max() + 1 < len(rows))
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

    def _sums(
        self, labels: sparse.csr_array, wanted: Sequence[int]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """For each wanted column: sets × nodes of summed similarities, and each node's to itself."""
        raise NotImplementedError

    def _labels(self, sets: Sequence[np.ndarray]) -> sparse.csr_array:
        """Return sets × nodes, in which the weights of each set's positives sum to 1."""
        nodes, ends = self._node[np.concatenate(sets)], np.cumsum([0, *map(len, sets)])
        entries = np.ones(len(nodes), np.float32), nodes.astype(np.int32), ends.astype(np.int32)
        labels = sparse.csr_array(entries, (len(sets), len(self._trust)))
        labels.sum_duplicates()
        trust = self._trust[labels.indices]
        if self._row_weights is not None:
            by_node = np.bincount(self._node, self._row_weights) / np.bincount(self._node).clip(1)
            trust = trust * by_node[labels.indices].astype(np.float32)
        totals = [trust[start:end].sum() or 1 for start, end in pairwise(labels.indptr.tolist())]
        labels.data = trust / np.repeat(np.array(totals, np.float32), np.diff(labels.indptr))
        return labels

    def _learn_batch(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        return np.stack([*self._learn_columns(sets, range(self._n_columns))], axis=1)

    def _learn_columns(self, sets: Sequence[np.ndarray], wanted: Sequence[int]) -> Iterator[np.ndarray]:
        labels = self._labels(sets)
        (which, nodes), weights = labels.tocoo().coords, labels.data
        for sums, own in self._sums(labels, wanted):
            others = sums[which, nodes] - own[nodes] * weights
            others *= others > _ROUNDING * sums[which, nodes]
            sums[which, nodes] = others / np.maximum(1 - weights, _ROUNDING)
            means = sums.take(self._node, axis=1) if self._has_repeats else sums[:, : self._n_rows]
            # The power ¾ keeps a few close rows from drowning the gap between far and unconnected ones.
            means *= np.sqrt(means)
            yield np.sqrt(means, out=means)


def summed_rows(labels: sparse.csr_array, matrix: sparse.csr_array) -> sparse.csr_array:
    """Return ``labels @ matrix`` with its terms not yet added, which ``toarray`` does in half the time."""
    rows = matrix[labels.indices]
    terms = rows.data * np.repeat(labels.data, np.diff(rows.indptr))
    entries = terms, rows.indices, rows.indptr[labels.indptr]
    return sparse.csr_array(entries, (labels.shape[0], matrix.shape[1]))


def strongest_first(links: sparse.csr_array) -> Iterator[np.ndarray]:
    """Yield the columns that each row has an entry for, the largest first."""
    for start, end in pairwise(links.indptr):
        yield links.indices[start:end][np.argsort(-links.data[start:end], kind="stable")]


def times_each(matrix: sparse.csr_array, vectors: np.ndarray) -> np.ndarray:
    """Return a row for each row of ``vectors``: its product with the matrix."""
    product = matrix @ vectors.T
    turned = np.empty(product.shape[::-1], product.dtype)
    # NumPy would read the whole product from memory again for each vector.
    for start in range(0, len(product), _ROWS_IN_CACHE):
        turned[:, start : start + _ROWS_IN_CACHE] = product[start : start + _ROWS_IN_CACHE].T
    return turned


def scaled(matrix: sparse.csr_array, by_row: np.ndarray, by_column: np.ndarray) -> sparse.csr_array:
    factors = np.repeat(by_row, np.diff(matrix.indptr)) * by_column[matrix.indices]
    entries = (matrix.data * factors).astype(np.float32), matrix.indices, matrix.indptr
    return sparse.csr_array(entries, matrix.shape)
