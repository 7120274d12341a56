"""A network as evidence: rows near the positives are likelier to be positive."""

from collections.abc import Hashable, Iterable, Iterator, Sequence

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._messages import counted, first_few, listed, quote
from adasampling.errors import AdaSamplingError
from adasampling.evidence._disguise import CLOSE_FIT
from adasampling.evidence._similarity import Similarity, scaled, strongest_first, summed_rows, times_each

# Added to every degree, in medians, so that a node's only edge does not count as a strong one.
_DEGREE_FLOOR = 2
_OWN_STEP = 0.3
# Of the strongest edge of a node.
_STRONG = 0.5
# Smaller cliques are often real complexes.
_SMALLEST_CLIQUE = 10
_CLIQUE_DENSITY = 0.9


class Network(Similarity):
    """Interactions, co-expression or a neighbour graph. It gives two columns: one step, and two steps.

    Edges have no direction. Self-loops and edges of weight 0 are ignored, and a repeated edge counts once,
    with its largest weight. Edges of a hub count for less.

    Parameters
    ----------
    edges
        A DataFrame of two id columns and an optional weight, as ``read_network`` gives, or a square matrix,
        such as ``adata.obsp["connectivities"]``.
    ids
        The id of each row of a matrix. Without them, its rows are those of the data, in order.
    name, release, verb
        What results call this source, its version, and how explanations word an edge.
    """

    weights = (0.2, 0.12)
    _n_columns = 2

    def __init__(
        self,
        edges: pd.DataFrame | sparse.sparray | sparse.spmatrix | np.ndarray,
        *,
        name: str = "network",
        ids: Iterable[Hashable] | None = None,
        release: str = "",
        verb: str = "linked to",
    ) -> None:
        self.name, self.release, self.verb = name, release, verb
        self._by_position = ids is None and not isinstance(edges, pd.DataFrame)
        if isinstance(edges, pd.DataFrame) and ids is None:
            self.ids, self._ends, self._strengths = _from_table(edges, name)
        else:
            self.ids, self._ends, self._strengths = _from_matrix(edges, ids, name)
        if (bad := ~(np.isfinite(self._strengths) & (self._strengths >= 0))).any():
            a, b = self.ids[self._ends[:, bad.argmax()]]
            raise AdaSamplingError(
                f"The network {name!r} has {counted(int(bad.sum()), 'weight')} that cannot be used, such as "
                f"{self._strengths[bad][0]} between {quote(a)} and {quote(b)}. Weights are 0 or more."
            )
        if self._by_position:
            self._size = len(self.ids)
            del self.ids

    def prepare(self, ids: pd.Index) -> None:
        if self._by_position:
            if self._size != len(ids):
                raise AdaSamplingError(
                    f"The network {self.name!r} has {counted(self._size, 'row')} and no ids, "
                    f"but there are {len(ids):,} rows to rank."
                )
            self.ids = ids
        nodes, n_nodes = self._place(ids)
        adjacency = _adjacency(nodes[self._ends], self._strengths, n_nodes)
        if not adjacency.nnz:
            raise AdaSamplingError(f"The network {self.name!r} has no edge between two different ids.")
        degree = adjacency.sum(axis=1)
        damping = (degree + _DEGREE_FLOOR * np.median(degree[degree > 0])) ** -0.5
        self._steps = scaled(adjacency, damping, damping)
        self._returns = self._steps.power(2).sum(axis=1)
        self._count(np.diff(adjacency.indptr))
        self._node_of_id = nodes
        itself = sparse.eye_array(n_nodes, format="csr")
        self._neighbourhoods = [self._grouped(edges + itself) for edges in _all_and_strong(adjacency)]

    def _sums(
        self, labels: sparse.csr_array, wanted: Sequence[int]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        one_step = summed_rows(labels, self._steps)
        for column in wanted:
            if column == 0:
                yield one_step.toarray(), np.zeros_like(self._returns)
            else:
                yield times_each(self._steps, one_step.toarray()), self._returns

    def vectors(self) -> sparse.csr_array:
        """Return a vector for each row, whose products count shared partners and direct links."""
        return sparse.csr_array(self._steps + sparse.diags_array(_OWN_STEP * (self._links > 0)))[self._node]

    def neighbours(self, rows: np.ndarray, among: np.ndarray) -> sparse.csr_array:
        """Return the damped weight of the edges from ``rows`` to the rows ``among``."""
        return self._steps[self._node[rows]][:, self._node[among]]

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        near = self.neighbours(rows, positives)
        far = self._steps[self._node[rows]] @ self._steps[self._node[positives]].T
        names, texts = self._rows[positives].to_numpy(), []
        for row, direct, indirect in zip(rows, strongest_first(near), strongest_first(far), strict=True):
            known, words, most = (direct, self.verb, None) if len(direct) else (indirect, "two steps from", 2)
            known = known[positives[known] != row][:most]
            texts.append(f"{words} {listed(names[known])}" if len(known) else "")
        return texts

    def giveaways(self, positives: np.ndarray) -> list[str]:
        """Name a clique of the positives, or a few nodes whose neighbours are nearly the positives."""
        nodes = np.unique(self._node[positives])
        for groups in self._neighbourhoods:
            known = groups.count(nodes)
            within = (known[nodes].mean() - 1) / max(len(nodes) - 1, 1)
            without = (groups.sizes[nodes] - known[nodes]).mean() / max(groups.n_rows - len(nodes), 1)
            if len(nodes) >= _SMALLEST_CLIQUE and within - without >= _CLIQUE_DENSITY:
                return [f"The positives are a clique in {self.name}: {within:.0%} of their pairs are linked."]
            found = groups.disguise(nodes, known)
            # A positive that is linked to most of the others is usual in a complex or a pathway.
            if found is not None and (found.overlap >= CLOSE_FIT or found.groups[0] not in nodes):
                hubs = first_few([self.ids[(self._node_of_id == at).argmax()] for at in found.groups])
                noun, verb = ("node", "is") if len(found.groups) == 1 else ("nodes", "are")
                return [
                    f"The {noun} {hubs} of {self.name} {verb} linked to nearly the positives themselves: "
                    f"{found.n_known:,} of the {found.n_members:,} rows there are among the {len(nodes):,}."
                ]
        return []


def _all_and_strong(adjacency: sparse.csr_array) -> list[sparse.csr_array]:
    """A node may have a weak edge to every row, and strong ones to a list. Each column is a node's edges."""
    is_strong = adjacency.data >= _STRONG * adjacency.max(axis=0).toarray().ravel()[adjacency.indices]
    if is_strong.all():
        return [adjacency]
    return [adjacency, sparse.csr_array((is_strong, adjacency.indices, adjacency.indptr), adjacency.shape)]


def _from_table(edges: pd.DataFrame, name: str) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    if edges.shape[1] not in (2, 3) or not len(edges):
        raise AdaSamplingError(
            f"The network {name!r} needs a row for each edge, with two ids and perhaps a weight, but has "
            f"{counted(len(edges), 'row')} and {counted(edges.shape[1], 'column')}. A square table needs ids."
        )
    codes, ids = pd.factorize(pd.concat([edges.iloc[:, 0], edges.iloc[:, 1]]))
    ends = codes.reshape(2, -1)
    if (codes < 0).any():
        row = edges.index[(ends < 0).any(axis=0).argmax()]
        raise AdaSamplingError(f"The network {name!r} lacks an id in row {quote(row)}.")
    if edges.shape[1] == 2:
        return pd.Index(ids, dtype=object), ends, np.ones(len(edges))
    given = edges.iloc[:, 2]
    weights = pd.to_numeric(given, errors="coerce").to_numpy(float, na_value=np.nan)
    if (words := np.isnan(weights) & given.notna().to_numpy()).any():
        raise AdaSamplingError(
            f"The third column of the network {name!r} must hold weights, but row "
            f"{quote(edges.index[words.argmax()])} has {quote(given[words].iloc[0])}."
        )
    return pd.Index(ids, dtype=object), ends, weights


def _from_matrix(
    matrix: object, ids: Iterable[Hashable] | None, name: str
) -> tuple[pd.Index, np.ndarray, np.ndarray]:
    shape: tuple[int, ...] = getattr(matrix, "shape", ())
    if len(shape) != 2 or shape[0] != shape[1]:
        raise AdaSamplingError(
            f"The network {name!r} must be a DataFrame of edges or a square matrix. "
            "read_network reads a file."
        )
    if isinstance(matrix, pd.DataFrame) and not matrix.columns.equals(matrix.index):
        if not matrix.columns.is_unique or set(matrix.columns) != set(matrix.index):
            raise AdaSamplingError(
                f"The rows and columns of the network {name!r} must have the same names, but begin "
                f"{first_few(matrix.index[:3])} and {first_few(matrix.columns[:3])}."
            )
        matrix = matrix[matrix.index]
    names = pd.RangeIndex(shape[0]) if ids is None else pd.Index(list(ids), tupleize_cols=False)
    if len(names) != shape[0]:
        raise AdaSamplingError(
            f"The network {name!r} has {counted(shape[0], 'row')}, but {len(names):,} ids."
        )
    try:
        entries = sparse.coo_array(matrix if sparse.issparse(matrix) else np.asarray(matrix))
        return names, np.array(entries.coords), entries.data.astype(float)
    except ValueError:
        raise AdaSamplingError(f"The matrix of the network {name!r} must have a numeric type.") from None


def _adjacency(ends: np.ndarray, weights: np.ndarray, n_nodes: int) -> sparse.csr_array:
    real = (ends[0] != ends[1]) & (weights > 0)
    if not real.any():
        return sparse.csr_array((n_nodes, n_nodes))
    pairs = (np.minimum(*ends) * n_nodes + np.maximum(*ends))[real]
    order = np.argsort(pairs)
    starts = np.flatnonzero(np.diff(pairs[order], prepend=-1))
    largest = np.maximum.reduceat(weights[real][order], starts) / weights[real].max()
    low, high = (end.astype(np.int32) for end in np.divmod(pairs[order][starts], n_nodes))
    upper = sparse.csr_array((largest, (low, high)), (n_nodes, n_nodes))
    return upper + upper.T
