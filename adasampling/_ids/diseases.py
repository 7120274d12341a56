"""The OMIM and Orphanet diseases that HPO annotates: their names, genes and phenotypes."""

import math
import re
from collections.abc import Collection, Mapping
from functools import cache

import pandas as pd

from adasampling._bundled import DATA
from adasampling._ids import hpo
from adasampling._io.databases.annotations import grouped, observed

ABNORMALITY = "HP:0000118"
# The middles of HPO's classes of frequency, from obligate to very rare.
_SHARES = {"HP:0040280": 1, "HP:0040281": 0.9, "HP:0040282": 0.55, "HP:0040283": 0.17, "HP:0040284": 0.02}
_UNSTATED_SHARE = 0.5
# A ranking from fewer genes cannot be validated.
_FEWEST_GENES = 5
_N_TELLING = 8


@cache
def _table() -> pd.DataFrame:
    return pd.read_csv(DATA / "human" / "disease_names.tsv.gz", sep="\t")


@cache
def _names() -> dict[str, str]:
    """Orphanet's own name comes first, since Mondo calls some of its diseases after a subtype or a family."""
    table = _table()
    return dict(zip(table["disease"].tolist(), table["orphanet"].fillna(table["name"]).tolist(), strict=True))


@cache
def spellings() -> dict[str, list[str]]:
    """Return every name by which a user may look for a disease."""
    both = _table().melt("disease", ["name", "orphanet"]).dropna()
    return grouped(zip(both["disease"].tolist(), both["value"].tolist(), strict=True))


def name_of(disease: str) -> str:
    """A few diseases have no name, and go by their id."""
    return _names().get(disease, disease)


def under_mondo(mondo: str) -> list[str]:
    return _table().loc[_table()["mondo"] == mondo, "disease"].tolist()


@cache
def genes() -> dict[str, list[str]]:
    return grouped((disease, gene) for gene, own in hpo.diseases().items() for disease in own)


def telling_phenotypes(diseases: Collection[str], genes_by_term: Mapping[str, list[str]]) -> list[str]:
    """Return the terms that are frequent in these diseases and rare among genes, the most telling first."""
    records, n_genes = observed(hpo.records()), len(hpo.diseases())
    records = records[records["disease_id"].isin(diseases)]
    abnormalities, merits = hpo.ontology().below(ABNORMALITY), dict[str, float]()
    for term, frequency in zip(records["hpo_id"], records["frequency"], strict=True):
        if term in abnormalities and (size := len(genes_by_term.get(term, ()))) >= _FEWEST_GENES:
            merits[term] = max(merits.get(term, 0), share_of(frequency) * math.log(n_genes / size))
    return sorted(merits, key=lambda term: -merits[term])[:_N_TELLING]


def share_of(frequency: str) -> float:
    if count := re.fullmatch(r"(\d+)/(\d+)", frequency):
        # One patient of one is weaker than ninety of a hundred.
        return (int(count[1]) + 1) / (int(count[2]) + 2)
    if frequency.endswith("%"):
        return float(frequency[:-1]) / 100
    return _SHARES.get(frequency, _UNSTATED_SHARE)
