"""Annotations as evidence: rows that share rare terms with the positives are likelier to be positive."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from types import MappingProxyType
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._io.databases.bundled import CodedSets
from adasampling._messages import first_few, quote
from adasampling.errors import AdaSamplingError
from adasampling.evidence._similarity import Similarity, scaled, summed_rows, times_each

_SIZE_FLOOR = 3
# Added to each row's squared length, in medians. A plain cosine puts rows with a single term on top.
_LENGTH_FLOOR = 2
_TERMS_NAMED = 2


def _coded(sets: Mapping[Any, Iterable[Hashable]], name: str) -> CodedSets:
    if not isinstance(sets, Mapping):
        raise AdaSamplingError(
            f"The annotations {name!r} must map each term to its ids. read_gene_sets reads a file."
        )
    for term, ids in sets.items():
        if not pd.api.types.is_list_like(ids):
            raise AdaSamplingError(f"The term {quote(term)} of {name!r} needs a list of ids, not {ids!r}.")
    members = [
        sorted(ids, key=str) if isinstance(ids, set | frozenset) else list(ids) for ids in sets.values()
    ]
    try:
        codes, ids = pd.factorize(np.fromiter(chain.from_iterable(members), dtype=object))
    except TypeError:
        raise AdaSamplingError(f"Each term of {name!r} needs a flat list of ids.") from None
    return CodedSets(list(sets), np.fromiter(map(len, members), np.intp), codes, ids)


class Annotations(Similarity):
    """Terms and their members, such as GO, pathways or domains. It gives one column.

    Two rows are alike by the cosine of their terms, in which a small term counts for more.

    Parameters
    ----------
    sets
        The ids of each term, as ``read_gene_sets`` gives. Explanations show the terms' names.
    name, release
        What results call this source, and its version.
    """

    weights = (0.35,)
    wording: Mapping[Any, str] = MappingProxyType({})
    """What explanations say in place of a term's name. A term with "" is never a reason."""

    def __init__(
        self,
        sets: Mapping[Any, Iterable[Hashable]] | CodedSets,
        *,
        name: str = "annotations",
        release: str = "",
    ) -> None:
        self.name, self.release = name, release
        self._terms, sizes, codes, ids = sets if isinstance(sets, CodedSets) else _coded(sets, name)
        if not len(ids):
            raise AdaSamplingError(f"The annotations {name!r} hold no ids.")
        self.ids = pd.Index(ids, dtype=object, tupleize_cols=False)
        terms = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
        self._pairs = codes[codes >= 0], terms[codes >= 0]

    def prepare(self, ids: pd.Index) -> None:
        nodes, n_nodes = self._place(ids)
        places = nodes[self._pairs[0]].astype(np.int32), self._pairs[1]
        members = sparse.csr_array((np.ones(len(places[0]), np.float32), places), (n_nodes, len(self._terms)))
        members.data[:] = 1
        self._members, self._groups = members, self._grouped(members)
        rarity = 1 / (members.sum(axis=0) + _SIZE_FLOOR)
        lengths = members @ rarity
        floored = lengths + _LENGTH_FLOOR * np.median(lengths[lengths > 0])
        self._vectors, self._own = scaled(members, floored**-0.5, rarity**0.5), lengths / floored
        self._count(np.diff(members.indptr))

    def _sums(
        self, labels: sparse.csr_array, wanted: Sequence[int]
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        yield times_each(self._vectors, summed_rows(labels, self._vectors).toarray()), self._own

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        """Name each row's terms in which the other positives are most clearly enriched."""
        known = self._groups.count(np.unique(self._node[positives]))
        members = self._members[self._node[rows]]
        terms, owners = members.indices, np.repeat(np.arange(len(rows)), np.diff(members.indptr))
        counts = known[terms] - np.isin(rows, positives)[owners]
        expected = self._groups.sizes[terms].astype(float) * len(positives) / self._n_rows
        used, terms = np.unique(terms, return_inverse=True)
        words = [self.wording.get(term, str(term)) for term in map(self._terms.__getitem__, used.tolist())]
        merit = enrichment(counts, expected) * np.fromiter(map(bool, words), bool)[terms]
        return best_terms(words, terms, owners, counts, merit, len(rows))

    def vectors(self) -> sparse.csr_array:
        """Return a vector for each row, whose products are the similarities."""
        return self._vectors[self._node]

    def giveaways(self, positives: np.ndarray) -> list[str]:
        """Name a term, or a few, whose members are nearly the positives."""
        nodes = np.unique(self._node[positives])
        if (found := self._groups.disguise(nodes, self._groups.count(nodes))) is None:
            return []
        terms = f"{first_few([self._terms[at] for at in found.groups])} of {self.name}"
        subject, its = (
            (f"term {terms} is", "its") if len(found.groups) == 1 else (f"terms {terms} add up to", "their")
        )
        return [
            f"The {subject} nearly the positives themselves: {found.n_known:,} of {its} "
            f"{found.n_members:,} members are among the {len(nodes):,}."
        ]


def enrichment(counts: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """The root favours a specific term over a vague one with more members."""
    return np.sqrt(counts) * np.log((counts + 0.5) / (expected + 0.5))


def best_terms(
    words: Sequence[object],
    terms: np.ndarray,
    owners: np.ndarray,
    counts: np.ndarray,
    merit: np.ndarray,
    n_rows: int,
) -> list[str]:
    """The arrays have an entry for each term of each row, which is its owner."""
    order = np.flatnonzero(merit > 0)
    order = order[np.lexsort((-merit[order], owners[order]))]
    best = order[np.arange(len(order)) - np.searchsorted(owners[order], owners[order]) < _TERMS_NAMED]
    named: list[list[str]] = [[] for _ in range(n_rows)]
    for row, term, count in zip(*(part[best].tolist() for part in (owners, terms, counts)), strict=True):
        named[row].append(f"{words[term]} ({count} known)")
    return ["; ".join(own) for own in named]
