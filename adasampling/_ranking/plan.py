"""For one set of positives: which rows they are, and which are held out together."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adasampling._inputs import as_mask, row_values, select_rows
from adasampling._messages import counted, first_few
from adasampling._ranking.duplicates import refuse_repeats
from adasampling._ranking.identifiers import IdMatcher, Matches, dates_among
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
    # Rows that share an id are one gene, and are held out together.
    groups = (
        pd.factorize(table.ids[rows], use_na_sentinel=False)[0]
        if table.groups is None
        else table.groups[rows]
    )
    folds, fold_notes = _folds(table, rows, groups, cv, seed)
    return Plan(rows, groups, folds, n_compared, matches, _match_notes(matches) + fold_notes)


def find_rows(table: Table, selection: Any, name: str) -> tuple[np.ndarray, Matches]:
    """Return the sorted rows that ids, a boolean column's name, a mask or positions stand for."""
    matrix = table.matrix
    if isinstance(selection, str):
        column = row_values(matrix, selection, name)
        if not column.dropna().isin([0, 1]).all():
            raise AdaSamplingError(
                f"The column {selection!r} must hold True and False to serve as {name}, "
                f"not {first_few(column.dropna().unique(), 3)}."
            )
        selection = column.astype(object).map(bool, na_action="ignore")
    elif not isinstance(selection, Iterable) or isinstance(selection, pd.DataFrame):
        raise AdaSamplingError(f"{name} must be a list of ids, a boolean mask or a boolean column's name.")
    elif not isinstance(selection, pd.Series):
        selection = sorted(selection, key=str) if isinstance(selection, set | frozenset) else list(selection)
    if not all(map(pd.api.types.is_hashable, selection)):
        raise AdaSamplingError(f"{name} must be a flat list of ids.")
    is_mask = as_mask(matrix, selection, name) is not None
    if not is_mask and len(selection) == matrix.n_rows > 2 and set(selection) <= {0, 1}:
        raise AdaSamplingError(f"{name} has a 0 or 1 for each row. Pass it as booleans, or list the ids.")
    if is_mask or matrix.row_ids is None or not len(selection):
        return np.unique(table.merged_into[select_rows(matrix, selection, name)]), Matches()
    if table.duplicates == "error":
        refuse_repeats(table.ids)
    matches = table.matcher.match(selection)
    if not matches.found:
        raise AdaSamplingError(_no_match_message(table, matches, name))
    return np.flatnonzero(table.ids.isin(list(matches.found.values()))), matches


def _no_match_message(table: Table, matches: Matches, name: str) -> str:
    message = (
        f"0 of the {len(matches.unmatched):,} ids in {name} match a row: {first_few(matches.unmatched, 3)}. "
        f"The table's ids begin {first_few(table.ids[:3])}."
    )
    matrix = table.matrix
    if matrix.column_ids is not None and IdMatcher(matrix.column_ids).match(matches.unmatched).found:
        other = "var" if matrix.axis == "obs" else "obs"
        return f"{message} They are on the other axis: set axis={other!r} (--axis {other})."
    annotations = pd.DataFrame() if matrix.annotations is None else matrix.annotations
    for column, values in annotations.items():
        if values.dtype.kind == "O" and values.isin(matches.unmatched).any():
            return f"{message} They are in the column {column!r}: make that the ids (--id-column)."
    return " ".join([message, *_match_notes(matches)[1:]])


def _match_notes(matches: Matches) -> list[str]:
    notes = []
    if matches.unmatched:
        share = f"{len(matches.unmatched):,} of {len(matches.found) + len(matches.unmatched):,}"
        notes.append(f"Did not find {share} positives: {first_few(matches.unmatched, 10)}.")
    if matches.ambiguous:
        choices = [f"{given} ({' or '.join(map(str, ids[:4]))})" for given, ids in matches.ambiguous.items()]
        notes.append(f"Left out as ambiguous: {first_few(choices)}.")
    if dates := dates_among([*matches.unmatched, *matches.found]):
        notes.append(
            f"These positives look like symbols that a spreadsheet made dates: {first_few(dates, 10)}."
        )
    return notes


def _folds(
    table: Table, rows: np.ndarray, groups: np.ndarray, cv: Any, seed: int
) -> tuple[np.ndarray, list[str]]:
    none = np.full(len(rows), NEVER_HELD_OUT)
    if cv is None:
        return none, []
    if isinstance(cv, Mapping | pd.Series):
        return _given_folds(table, rows, dict(cv.items()))
    n_groups = len(np.unique(groups))
    if n_groups < FEWEST_TO_VALIDATE:
        found = counted(len(rows), "positive") + (
            f" in {counted(n_groups, 'group')}" if n_groups < len(rows) else ""
        )
        return none, [f"Too few to validate: {found}, where {FEWEST_TO_VALIDATE} are needed."]
    return deal_folds(groups, min(cv, n_groups), seed), []


def _given_folds(table: Table, rows: np.ndarray, cv: dict[Any, Any]) -> tuple[np.ndarray, list[str]]:
    fold_of = {found: cv[given] for given, found in table.matcher.match(cv).found.items()}
    folds, names = pd.factorize(pd.Series([fold_of.get(known) for known in table.ids[rows]], dtype=object))
    always_known = table.ids[rows[folds == NEVER_HELD_OUT]]
    if not len(names):
        raise AdaSamplingError(f"cv gives a fold to none of the {counted(len(rows), 'positive')}.")
    if len(names) == 1 and not len(always_known):
        raise AdaSamplingError("cv puts every positive in one fold, which leaves none to learn from.")
    if not len(always_known):
        return folds, []
    return folds, [
        f"cv gives no fold to {counted(len(always_known), 'positive')}, which every fold learns from: "
        f"{first_few(always_known)}."
    ]
