"""The bundled Human Phenotype Ontology: its terms, their genes, and which term a name stands for."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from functools import cache

import pandas as pd

from adasampling._bundled import DATA
from adasampling._ids.synonyms import hgnc
from adasampling._io.annotations import HPO_COLUMNS, grouped, hpo_sets
from adasampling._io.ontology import Ontology, read_ontology
from adasampling._io.records import database_columns
from adasampling._io.source import opened
from adasampling._messages import counted, first_few, quote
from adasampling.errors import AdaSamplingError

RELEASE = "HPO 2025-01-16"
_TERM_ID = re.compile(r"hp[:_ ]?(\d{1,7})", re.IGNORECASE)
_LISTED_TERMS = 15


@cache
def ontology() -> Ontology:
    return read_ontology(DATA / "human" / "hp.obo.gz")


def _records(columns: list[str]) -> pd.DataFrame:
    """Return HPO's records, with HGNC's current symbol wherever it knows the Entrez id."""
    with opened(DATA / "human" / "genes_to_phenotype.txt.gz") as source:
        table = database_columns(source, columns)
    assert table is not None
    symbols = {}
    for number, symbol in table[["ncbi_gene_id", "gene_symbol"]].drop_duplicates().to_numpy().tolist():
        symbols[number] = (*hgnc().meaning(number).genes, number if symbol == "-" else symbol)[0]
    return table.assign(gene_symbol=table["ncbi_gene_id"].map(symbols))


@cache
def _direct_genes() -> dict[str, list[str]]:
    return hpo_sets(_records([*HPO_COLUMNS, "frequency"])).sets


@cache
def diseases() -> dict[str, list[str]]:
    """Return the OMIM and Orphanet ids of the diseases of each gene that has any."""
    table = _records(["ncbi_gene_id", "gene_symbol", "disease_id"])
    return grouped(table[["gene_symbol", "disease_id"]].drop_duplicates().to_numpy().tolist())


def genes_of(term: str) -> list[str]:
    """Return the genes of a term and of those below it."""
    direct = _direct_genes()
    return sorted({gene for lower in ontology().below(term) for gene in direct.get(lower, ())})


def genes_by_term(without: Collection[str] = ()) -> dict[str, list[str]]:
    """Return the genes of every term that has any, not counting the annotations to some terms."""
    return ontology().propagated({term: ids for term, ids in _direct_genes().items() if term not in without})


def find_term(text: str) -> str:
    """Return the id of the one term that an id, a name, a synonym or the words of a name stand for."""
    terms = ontology()
    if number := _TERM_ID.fullmatch(text.strip()):
        term = terms.current(f"HP:{int(number[1]):07}")
        if term not in terms.names:
            raise AdaSamplingError(f"{RELEASE} has no term {term}.")
        return term
    wanted = _words(text)
    fits = _fitting_terms(wanted, terms) if wanted else []
    if len(fits) == 1:
        return fits[0]
    genes = genes_by_term()
    if not fits:
        names = {terms.names[term].casefold(): terms.names[term] for term in genes}
        spelt_out = [name for name in names if ["".join(word[0] for word in _words(name))] == wanted]
        close = [names[name] for name in spelt_out or get_close_matches(text.casefold(), names, cutoff=0.7)]
        hint = f" The nearest: {first_few(close, 8)}." if close else " Look up its id at hpo.jax.org."
        raise AdaSamplingError(f"No term of {RELEASE} fits {quote(text)}.{hint}")
    fits.sort(key=lambda term: -len(genes.get(term, ())))
    lines = [f"  {term}  {terms.names[term]} ({counted(len(genes.get(term, ())), 'gene')})" for term in fits]
    more = [f"  and {len(fits) - _LISTED_TERMS:,} more"] if len(fits) > _LISTED_TERMS else []
    heading = f"{quote(text)} fits {len(fits):,} terms. Give the id or the whole name of one:"
    raise AdaSamplingError("\n".join([heading, *lines[:_LISTED_TERMS], *more]))


def _fitting_terms(wanted: list[str], terms: Ontology) -> list[str]:
    """A whole name beats a whole synonym, which beats a name or synonym that has all the words."""
    # Splitting all 45,000 names into words would take longer than reading them.
    clue = max(wanted, key=len)
    names, synonyms = (
        [
            (terms.current(term), _words(text))
            for term, text in pairs
            if clue in text.casefold() and not text.startswith("obsolete")
        ]
        for pairs in (terms.names.items(), ((t, s) for t, texts in terms.synonyms.items() for s in texts))
    )
    fits = (
        [term for term, words in names if words == wanted]
        or [term for term, words in synonyms if words == wanted]
        or [
            term
            for term, words in names + synonyms
            if all(any(word.startswith(part) for word in words) for part in wanted)
        ]
    )
    return list(dict.fromkeys(fits))


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())
