"""For each set of positives: its rows, what they are compared with, and which are held out together."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from adasampling._ids import Matches
from adasampling._messages import counted, first_few
from adasampling._ranking.duplicates import shared_codes
from adasampling._ranking.selection import Roles, find_rows, match_notes
from adasampling._ranking.table import Table
from adasampling._ranking.validation import NEVER_HELD_OUT, deal_folds
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

FEWEST_TO_VALIDATE = 5


@dataclass(frozen=True)
class Plan:
    positives: np.ndarray
    matches: Matches
    roles: Roles
    eligible: np.ndarray | None
    """The sorted rows that could be positives at all. None: every row."""
    groups: np.ndarray
    folds: np.ndarray
    """One for each positive, from 0, or ``NEVER_HELD_OUT``."""
    validated: bool = False
    notes: list[str] = field(default_factory=list)
    giveaways: list[str] = field(default_factory=list)

    @property
    def tested(self) -> np.ndarray:
        """Which positives are held out."""
        return (self.folds != NEVER_HELD_OUT) & self.validated

    @property
    def tested_folds(self) -> list[int]:
        return np.unique(self.folds[self.tested]).tolist()

    def known_in(self, fold: int | None) -> np.ndarray:
        """Which positives a fit may know. None stands for the final fit."""
        return self.folds != fold

    def compared(self) -> np.ndarray:
        """A mask of the rows among which held-out positives are ranked. No fit was told their label."""
        mask = self.roles.mask(self.roles.background) & self.roles.mask(self.eligible)
        mask[self.positives] = mask[self.roles.negatives] = False
        return mask

    def shown(self) -> np.ndarray | None:
        """The sorted rows that the result lists. None: every row."""
        if self.eligible is None or self.roles.candidates is None:
            return self.roles.candidates if self.eligible is None else self.eligible
        return np.intersect1d(self.eligible, self.roles.candidates)


def plan_set(table: Table, positives: Any, roles: Roles, eligible: np.ndarray | None = None) -> Plan:
    rows, matches = find_rows(table, positives, "positives")
    if len(both := np.intersect1d(rows, roles.negatives)):
        raise AdaSamplingError(
            f"Both positives and {argument('negatives')} hold {first_few(table.ids[both])}."
        )
    if eligible is not None and len(outside := np.setdiff1d(rows, eligible)):
        raise AdaSamplingError(f"These positives are not eligible: {first_few(table.ids[outside])}.")
    if len(rows) == len(table.ids):
        raise AdaSamplingError(f"All {len(rows):,} rows are positives, so there is nothing left to rank.")
    folds = np.full(len(rows), NEVER_HELD_OUT)
    plan = Plan(
        rows, matches, roles, eligible, _groups(table, rows), folds, notes=match_notes(matches, table)
    )
    if not plan.compared().any():
        held = "data" if roles.background is None else argument("background")
        raise AdaSamplingError(
            f"{held} holds only known rows, so there is nothing to compare the positives with."
        )
    return plan


def with_folds(table: Table, plans: Sequence[Plan], seed: int) -> list[Plan]:
    """Deal the folds of these sets together, so that a row held out of one is held out of all."""
    cv = table.options.cv
    if isinstance(cv, Mapping | pd.Series):
        fold_of = _given_folds(table, dict(cv.items()))
        return [_checked_folds(table, replace(plan, folds=fold_of[plan.positives])) for plan in plans]
    if not cv:
        return list(plans)
    rows = np.unique(np.concatenate([plan.positives for plan in plans]))
    places = [np.searchsorted(rows, plan.positives) for plan in plans]
    folds = deal_folds(_groups(table, rows), cv, seed, places)
    return [_dealt(replace(plan, folds=folds[own])) for plan, own in zip(plans, places, strict=True)]


def _groups(table: Table, rows: np.ndarray) -> np.ndarray:
    """Rows that share an id are one gene, so they stay together just as those that share a group do."""
    if table.ids.is_unique:
        return np.arange(len(rows)) if table.groups is None else shared_codes(table.groups[rows])
    by_id = shared_codes(table.ids[rows])
    if table.groups is None:
        return by_id
    by_group = len(rows) + shared_codes(table.groups[rows])
    links = sparse.csr_matrix((np.ones(len(rows)), (by_id, by_group)), shape=(2 * len(rows), 2 * len(rows)))
    return connected_components(links, directed=False)[1][by_id]


def _dealt(plan: Plan) -> Plan:
    n_groups = len(np.unique(plan.groups))
    if n_groups >= FEWEST_TO_VALIDATE and np.ptp(plan.folds):
        return replace(plan, validated=True)
    found = counted(len(plan.positives), "positive")
    found += f" in {counted(n_groups, 'group')}" if n_groups < len(plan.positives) else ""
    return replace(
        plan, notes=[*plan.notes, f"Too few to validate: {found}, where {FEWEST_TO_VALIDATE} are needed."]
    )


def _given_folds(table: Table, cv: dict[Any, Any]) -> np.ndarray:
    if not all(map(pd.api.types.is_scalar, cv.values())):
        raise AdaSamplingError("cv must map each positive's id to one fold, such as a number.")
    fold_of = {found: cv[given] for given, found in table.match(cv).found.items()}
    rows, folds = table.rows_of(list(fold_of)), np.full(len(table.ids), NEVER_HELD_OUT)
    folds[rows] = pd.factorize(pd.Series([fold_of[known] for known in table.ids[rows]], dtype=object))[0]
    return folds


def _checked_folds(table: Table, plan: Plan) -> Plan:
    rows, notes = plan.positives, list(plan.notes)
    always_known = table.ids[rows[plan.folds == NEVER_HELD_OUT]]
    if len(always_known) == len(rows):
        raise AdaSamplingError(f"cv gives a fold to none of the {counted(len(rows), 'positive')}.")
    if not np.ptp(plan.folds):
        raise AdaSamplingError("cv puts every positive in one fold, which leaves none to learn from.")
    if len(always_known):
        notes.append(
            f"cv gives no fold to {counted(len(always_known), 'positive')}, which every fold learns from: "
            f"{first_few(always_known)}."
        )
    if (split := pd.Series(plan.folds).groupby(plan.groups).transform("nunique").to_numpy() > 1).any():
        notes.append(
            f"cv parts positives of one group, which flatters the validation: "
            f"{first_few(table.ids[rows[split]])}."
        )
    return replace(plan, validated=True, notes=notes)
