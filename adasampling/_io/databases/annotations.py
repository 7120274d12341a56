"""Sets of ids, and which of HPO's records count."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import pandas as pd

_NEVER = re.compile(r"0+/\d+|0+(?:\.0+)?%|HP:0040285|Excluded")


@dataclass
class NamedSets:
    sets: dict[str, list[str]]
    names: dict[str, str] = field(default_factory=dict)
    """What people call the sets whose keys are accessions."""
    ontologies: Sequence[str] = ()
    """The usual file names of the ontology, if the sets still have to be passed up its hierarchy."""


def grouped(pairs: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    """Collect the distinct ids of each set, in the order given."""
    sets: dict[str, dict[str, None]] = {}
    for name, member in pairs:
        sets.setdefault(name, {})[member] = None
    return {name: list(members) for name, members in sets.items()}


def observed(table: pd.DataFrame) -> pd.DataFrame:
    """Leave out HPO's records that a phenotype was sought and never seen."""
    if "qualifier" in table:
        table = table[table["qualifier"] != "NOT"]
    if "frequency" in table:
        table = table[~table["frequency"].isin(list(filter(_NEVER.fullmatch, table["frequency"].unique())))]
    if "frequency" in table and "disease_id" in table:
        # genes_to_phenotype.txt has lost the NOT of Orphanet's exclusions. They alone lack a frequency.
        is_orphanet = table["disease_id"].str.startswith("ORPHA:")
        is_blank = table["frequency"] == "-"
        if (is_orphanet & ~is_blank).any():
            table = table[~(is_orphanet & is_blank)]
    return table
