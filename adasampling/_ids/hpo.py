"""The bundled Human Phenotype Ontology: its terms and their genes."""

from collections.abc import Collection
from functools import cache

import pandas as pd

from adasampling._bundled import DATA
from adasampling._ids.synonyms import hgnc
from adasampling._io.databases.annotations import grouped, observed
from adasampling._io.databases.ontology import Ontology, read_ontology
from adasampling._io.databases.records import database_columns
from adasampling._io.source import opened

RELEASE = "HPO 2025-01-16"


@cache
def ontology() -> Ontology:
    return read_ontology(DATA / "human" / "hp.obo.gz")


@cache
def records() -> pd.DataFrame:
    """Return HPO's records, with HGNC's current symbol wherever it knows the Entrez id."""
    with opened(DATA / "human" / "genes_to_phenotype.txt.gz") as source:
        table = database_columns(source, ["ncbi_gene_id", "gene_symbol", "hpo_id", "frequency", "disease_id"])
    assert table is not None
    symbols = {}
    for number, symbol in table[["ncbi_gene_id", "gene_symbol"]].drop_duplicates().to_numpy().tolist():
        symbols[number] = (*hgnc().meaning(number).genes, number if symbol == "-" else symbol)[0]
    return table.assign(gene_symbol=table["ncbi_gene_id"].map(symbols))


@cache
def _direct_genes() -> dict[str, list[str]]:
    return grouped(observed(records())[["hpo_id", "gene_symbol"]].drop_duplicates().to_numpy().tolist())


@cache
def diseases() -> dict[str, list[str]]:
    """Return the OMIM and Orphanet ids of the diseases of each gene that has any."""
    return grouped(records()[["gene_symbol", "disease_id"]].drop_duplicates().to_numpy().tolist())


def genes_of(term: str) -> list[str]:
    """Return the genes of a term and of those below it."""
    table = observed(records())
    return sorted(table.loc[table["hpo_id"].isin(ontology().below(term)), "gene_symbol"].unique())


def genes_by_term(without: Collection[str] = ()) -> dict[str, list[str]]:
    """Return the genes of every term that has any, not counting the annotations to some terms."""
    return ontology().propagated({term: ids for term, ids in _direct_genes().items() if term not in without})


def named(term: str) -> str:
    return f"{ontology().names[term]} ({term})"
