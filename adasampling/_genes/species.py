"""Lists of an animal's genes: translated before a run, and accounted for after it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import Matches
from adasampling._ids.orthologues import SPECIES, likely_species, match_orthologues
from adasampling._ids.synonyms import ALIAS, PREVIOUS, hgnc
from adasampling._messages import first_few, listed, one_of
from adasampling._notes import Level, Note
from adasampling._ranking.run import Run
from adasampling._ranking.selection import several
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

ROLES = ("positives", "negatives", "candidates", "background")


def id_lists(given: Mapping[str, Any]) -> dict[str, list[Any]]:
    """Return the roles that are lists of ids. Masks, and what is no selection at all, are the ranking's."""
    lists = {}
    for role in ROLES:
        selection: Any = given.get(role)
        if pd.api.types.is_list_like(selection) and not isinstance(selection, Mapping | pd.DataFrame):
            ids = several(selection)
            is_mask = any(isinstance(each, bool | np.bool_) for each in ids)
            if not is_mask and all(map(pd.api.types.is_hashable, ids)):
                lists[role] = ids
    return lists


def translated(lists: Mapping[str, list[Any]], species: str | None) -> tuple[dict[str, Matches], list[Note]]:
    """Return the orthologues of each list if they are an animal's, and what the user must know."""
    if species is None:
        return {}, [note for role, ids in lists.items() for note in _suspicions(role, ids)]
    one_of(argument("species"), species, ("human", *SPECIES))
    if species == "human":
        return {}, []
    found, notes = {role: match_orthologues(ids, species) for role, ids in lists.items() if ids}, []
    for role, matches in found.items():
        lost, n_given = first_few(matches.unmatched, 10), len(matches.found) + len(matches.unmatched)
        if not matches.found:
            raise AdaSamplingError(f"None of the {role} is a {species} gene with a human orthologue: {lost}.")
        text = f"Found a human orthologue for {len(matches.found):,} of {n_given:,} {species} {role}"
        level: Level = "warning" if lost and role != "background" else "remark"
        notes.append(Note("ids", level, f"{text}, but no single one for {lost}." if lost else f"{text}."))
    return found, notes


def _suspicions(role: str, ids: list[Any]) -> list[Note]:
    if (species := likely_species(ids)) is None:
        return []
    text = (
        f"The {role} are spelt like {species} genes. If they are, set {argument('species', species)}, "
        f"and otherwise {argument('species', 'human')}."
    )
    meanings = {given: hgnc().meaning(given) for given in ids}
    if not any(meaning.genes for meaning in meanings.values()):
        raise AdaSamplingError(f"No human gene is among {first_few(ids, 3)}. {text.partition(', and')[0]}.")
    orthologues = match_orthologues(ids, species).found
    # Those that have gone wrong come first.
    by_alias = sorted(
        (
            orthologues.get(given, genes[0]) == genes[0],
            str(given),
            genes[0],
            orthologues.get(given, "unknown"),
        )
        for given, (kind, genes) in meanings.items()
        if kind in (ALIAS, PREVIOUS) and len(genes) == 1
    )
    if by_alias:
        pairs = [f"{given} as {gene} (its orthologue is {other})" for _, given, gene, other in by_alias]
        text += f" Matched only by a human alias: {listed(pairs, 10)}."
    return [Note("ids", "warning", text)]


def as_given(run: Run, found: Mapping[str, Matches], own_genes: list[str]) -> Run:
    """Make the run's account of ids start from the animal's. ``own_genes`` are positives that were human."""
    if not found:
        return run
    own, sets = run.sets[None], run.sets
    if (positives := found.get("positives")) is not None:
        human = {gene: own.matches.found[gene] for gene in own_genes if gene in own.matches.found}
        matches = Matches(
            human | positives.found,
            [*positives.unmatched, *own.matches.unmatched],
            positives.ambiguous | own.matches.ambiguous,
            own.matches.how | positives.how,
        )
        sets = {None: replace(own, matches=matches)}
    others = {role: matches for role, matches in found.items() if role != "positives"}
    return replace(run, sets=sets, roles=replace(run.roles, matches=run.roles.matches | others))
