"""The human genes that genes of mouse, rat and zebrafish stand for."""

from collections import ChainMap
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import pandas as pd

from adasampling._bundled import DATA
from adasampling._ids.matching import Matches
from adasampling._ids.spelling import bare, trimmed
from adasampling._ids.synonyms import ALIAS, CURRENT, PREVIOUS, hgnc
from adasampling._io.databases.annotations import grouped

RELEASE = "HCOP 2022-09"
SPECIES = ("mouse", "rat", "zebrafish")
_KINDS = {"species_symbol": "symbol", "species_entrez": "Entrez id", "species_ensembl": "Ensembl id"}


@cache
def _best_pairs(species: str) -> pd.DataFrame:
    table = _table()
    return table[(table["species"] == species) & (table["best"] == "1")]


@cache
def _table() -> pd.DataFrame:
    return pd.read_csv(DATA / "human" / "orthologues.tsv.gz", sep="\t", dtype=object, na_filter=False)


@cache
def _human_genes(species: str) -> dict[str, dict[str, list[str]]]:
    """For each kind of id, the human genes of each id in its ``bare`` form."""
    pairs = _best_pairs(species)
    return {
        kind: grouped(
            (name.casefold(), gene) for name, gene in zip(pairs[column], pairs["symbol"], strict=True) if name
        )
        for column, kind in _KINDS.items()
    }


def match_orthologues(ids: Iterable[Any], species: str) -> Matches:
    """Find each id's best human gene. Human aliases play no part: they often mean another gene in animals."""
    matches, lookups = Matches(), _human_genes(species)
    for given in dict.fromkeys(ids):
        name = bare(given)
        if kind := next((kind for kind, lookup in lookups.items() if name in lookup), None):
            genes, how = lookups[kind][name], f"orthologue, by {species} {kind}"
        else:
            # The committees give orthologues one symbol, so this finds the genes that were renamed since.
            meaning = hgnc().meaning(given)
            genes, how = list(meaning.genes) * (meaning.kind == CURRENT), "same symbol, no listed orthologue"
        if len(genes) == 1:
            matches.found[given], matches.how[given] = genes[0], how
            continue
        matches.unmatched.append(given)
        if genes:
            matches.ambiguous[given] = genes
    return matches


def by_all_names(species: str) -> Iterator[tuple[list[str], list[Any], bool]]:
    """Yield what ``IdMatcher.by_all_aliases`` does, for the names of an animal's genes."""
    for name, genes in ChainMap(*_human_genes(species).values()).items():
        yield [name], genes, len(genes) == 1


def likely_species(ids: Iterable[Any]) -> str | None:
    """Return the animal whose ids most of these are spelt as, letter for letter, if they are not human."""
    given = list(dict.fromkeys(ids))
    odd = [trimmed(each) for each in given if not _is_spelt_as_human(each)]
    if 2 * len(odd) <= len(given):
        return None
    counts = {}
    for species in SPECIES:
        names = set(_best_pairs(species)[list(_KINDS)].to_numpy().ravel())
        counts[species] = sum(text in names or text.partition(".")[0] in names for text in odd if text)
    # Mouse and rat share most symbols, and mouse is by far the commoner.
    best = max(SPECIES, key=counts.__getitem__)
    return best if 2 * counts[best] > len(given) else None


def _is_spelt_as_human(given: Any) -> bool:
    kind, text = hgnc().meaning(given).kind, str(given).replace("orf", "")
    return text == text.upper() if kind in (CURRENT, PREVIOUS, ALIAS) else bool(kind)
