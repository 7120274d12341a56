"""For one set of positives: which rows they are, and which are held out together."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from adasampling._ids import Matches
from adasampling._messages import counted, first_few
from adasampling._ranking.duplicates import shared_codes
from adasampling._ranking.selection import find_rows, match_notes
from adasampling._ranking.table import Table
from adasampling._ranking.validation import NEVER_HELD_OUT, deal_folds
from adasampling.errors import AdaSamplingError

FEWEST_TO_VALIDATE = 5


@dataclass(frozen=True)
class Plan:
    positives: np.ndarray
    groups: np.ndarray
    folds: np.ndarray
    """One for each positive, from 0, or ``NEVER_HELD_OUT``."""
    n_compared: int
    matches: Matches
    notes: list[str]


def plan_set(table: Table, positives: Any, background: np.ndarray | None, cv: Any, seed: int) -> Plan:
    rows, matches = find_rows(table, positives, "positives")
    if len(rows) == len(table.ids):
        raise AdaSamplingError(f"All {len(rows):,} rows are positives, so there is nothing left to rank.")
    n_compared = len(table.ids) - len(rows) if background is None else len(np.setdiff1d(background, rows))
    if not n_compared:
        raise AdaSamplingError(
            "background holds only known positives, so there is nothing to compare them with."
        )
    # With fewer positives, a real feature could single them out by chance.
    if len(rows) >= FEWEST_TO_VALIDATE and len(marks := table.features.columns.marking(rows)):
        raise AdaSamplingError(
            f"The column {first_few(marks)} marks exactly the positives, which gives the answer away. "
            "Drop it (--drop-column), or give its name as the positives (--positives-column)."
        )
    groups = _groups(table, rows)
    folds, fold_notes = _folds(table, rows, groups, cv, seed)
    return Plan(rows, groups, folds, n_compared, matches, match_notes(matches) + fold_notes)


def _groups(table: Table, rows: np.ndarray) -> np.ndarray:
    """Rows that share an id are one gene, so they stay together just as those that share a group do."""
    by_id = shared_codes(table.ids[rows])
    if table.groups is None:
        return by_id
    by_group = len(rows) + shared_codes(table.groups[rows])
    links = sparse.csr_matrix((np.ones(len(rows)), (by_id, by_group)), shape=(2 * len(rows), 2 * len(rows)))
    return connected_components(links, directed=False)[1][by_id]


def _folds(
    table: Table, rows: np.ndarray, groups: np.ndarray, cv: Any, seed: int
) -> tuple[np.ndarray, list[str]]:
    none = np.full(len(rows), NEVER_HELD_OUT)
    if cv is None:
        return none, []
    if isinstance(cv, Mapping | pd.Series):
        return _given_folds(table, rows, groups, dict(cv.items()))
    n_groups = len(np.unique(groups))
    if n_groups < FEWEST_TO_VALIDATE:
        found = counted(len(rows), "positive") + (
            f" in {counted(n_groups, 'group')}" if n_groups < len(rows) else ""
        )
        return none, [f"Too few to validate: {found}, where {FEWEST_TO_VALIDATE} are needed."]
    return deal_folds(groups, min(cv, n_groups), seed), []


def _given_folds(
    table: Table, rows: np.ndarray, groups: np.ndarray, cv: dict[Any, Any]
) -> tuple[np.ndarray, list[str]]:
    if not all(map(pd.api.types.is_scalar, cv.values())):
        raise AdaSamplingError("cv must map each positive's id to one fold, such as a number.")
    fold_of = {found: cv[given] for given, found in table.matcher.match(cv).found.items()}
    folds, names = pd.factorize(pd.Series([fold_of.get(known) for known in table.ids[rows]], dtype=object))
    always_known = table.ids[rows[folds == NEVER_HELD_OUT]]
    if not len(names):
        raise AdaSamplingError(f"cv gives a fold to none of the {counted(len(rows), 'positive')}.")
    if len(names) == 1 and not len(always_known):
        raise AdaSamplingError("cv puts every positive in one fold, which leaves none to learn from.")
    notes = []
    if len(always_known):
        notes.append(
            f"cv gives no fold to {counted(len(always_known), 'positive')}, which every fold learns from: "
            f"{first_few(always_known)}."
        )
    if (split := pd.Series(folds).groupby(groups).transform("nunique").to_numpy() > 1).any():
        notes.append(
            f"cv parts positives of one group, which flatters the validation: "
            f"{first_few(table.ids[rows[split]])}."
        )
    return folds, notes
