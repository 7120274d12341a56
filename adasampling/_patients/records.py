"""What is recorded of each disease, and how well that fits a patient."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._ids import hpo
from adasampling._ids.diseases import ABNORMALITY, share_of
from adasampling._io.databases.annotations import observed
from adasampling._io.databases.ontology import Ontology

_LONG_RECORD, _COST_OF_LENGTH = 10, 0.6


class Records:
    """``table`` has a ``frequency`` for each ``disease_id``, ``gene_symbol`` and ``hpo_id``."""

    def __init__(self, table: pd.DataFrame, ontology: Ontology) -> None:
        self.terms = pd.Index(sorted(ontology.below(ABNORMALITY)), dtype=object)
        self.above = _ancestors(self.terms, ontology)
        """Terms × terms, with 1 for the term itself and for each broader one."""
        disease, self.diseases = pd.factorize(table["disease_id"])
        gene, self.genes = pd.factorize(table["gene_symbol"])
        self.links = np.array(np.divmod(np.unique(gene * len(self.diseases) + disease), len(self.diseases)))
        """The gene and the disease of each link, sorted by gene."""
        (term, terms), (stated, texts) = pd.factorize(table["hpo_id"]), pd.factorize(table["frequency"])
        term, shares = self.terms.get_indexer(terms)[term], np.array([*map(share_of, texts)])[stated]
        # A disease's terms are listed once for each of its genes.
        order = np.argsort(-shares, kind="stable")
        order = order[(term[order] >= 0) & ~pd.Index((disease * len(self.terms) + term)[order]).duplicated()]
        entries = shares[order].astype(np.float32), (disease[order], term[order])
        self._stated = sparse.csc_array(entries, (len(self.diseases), len(self.terms)))
        implied = (self._stated.tocsr() @ self.above).sign()
        self.n_records = implied.sum(axis=0)
        self.information = np.where(self.n_records, np.log(len(self.diseases) / self.n_records.clip(1)), 0)
        self._totals, self._below = implied @ self.information, self.above.T.tocsr()

    def frequencies(self, terms: np.ndarray) -> np.ndarray:
        """Return terms × diseases: the largest frequency of each term or of one below it."""
        found = np.zeros((len(terms), len(self.diseases)), np.float32)
        for row, below in zip(found, _rows_of(self._below, terms), strict=True):
            stated = self._stated[:, below]
            np.maximum.at(row, stated.indices, stated.data)
        return found

    def by_gene(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return each gene's largest value among its diseases, that disease, and the next or the same."""
        genes, diseases = self.links
        order = np.lexsort((-values[diseases], genes))
        starts = np.searchsorted(genes, np.arange(len(self.genes)))
        best = diseases[order[starts]]
        return values[best], best, diseases[order[starts + (np.bincount(genes) > 1)]]

    def with_ancestors(self, terms: np.ndarray) -> np.ndarray:
        return np.unique(self.above[terms].indices)

    def share_with(self, term: str) -> float:
        """The share of the diseases that have a term, or else its narrowest ancestor that any have."""
        counts = self.n_records[self.with_ancestors(self.terms.get_indexer([term]))]
        return float(counts[counts > 0].min() / self.n_records.max())

    def likeness(self, implied: np.ndarray, frequencies: np.ndarray) -> np.ndarray:
        """The information that each disease shares with the patient, against how much both have.

        ``implied`` are the patient's terms with their ancestors, and ``frequencies`` are theirs.
        """
        information, totals = self.information[implied], self._totals + np.median(self._totals)
        return information @ np.sign(frequencies) / np.sqrt(information.sum() * totals + 1e-9)

    def support(
        self, terms: np.ndarray, implied: np.ndarray, frequencies: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return terms × diseases twice: how much each term speaks for a disease, and through which term."""
        merit = np.log1p(frequencies / frequencies.mean(axis=1, keepdims=True).clip(1e-9))
        places = [np.searchsorted(implied, own) for own in _rows_of(self.above, terms)]
        through = np.array([own[merit[own].argmax(axis=0)] for own in places])
        found = np.take_along_axis(merit, through, axis=0)
        # A long record holds any term by chance.
        by_chance = _COST_OF_LENGTH * np.log(self._stated.sum(axis=1) + _LONG_RECORD)
        return found - by_chance, np.where(found, implied[through], -1)


@cache
def bundled_records() -> Records:
    return Records(observed(hpo.records()), hpo.ontology())


def _ancestors(terms: pd.Index, ontology: Ontology) -> sparse.csr_array:
    parents = [[term, *ontology.parents.get(term, ())] for term in terms.tolist()]
    rows = np.repeat(np.arange(len(terms)), [*map(len, parents)])
    columns = terms.get_indexer([parent for own in parents for parent in own])
    entries = np.ones(np.count_nonzero(columns >= 0), np.float32), (rows[columns >= 0], columns[columns >= 0])
    above = sparse.csr_array(entries, (len(terms), len(terms)))
    while (further := (above @ above).sign()).nnz > above.nnz:
        above = further
    return above


def _rows_of(matrix: sparse.csr_array, rows: np.ndarray) -> Sequence[np.ndarray]:
    return [matrix.indices[matrix.indptr[row] : matrix.indptr[row + 1]] for row in rows]
