"""Find the rows that the user's positives or background stand for, and say what was not found."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import IdMatcher, Matches, dates_among
from adasampling._inputs import LabelledMatrix, as_mask, row_values, select_rows
from adasampling._messages import first_few
from adasampling._ranking.duplicates import refuse_repeats
from adasampling._ranking.table import Table
from adasampling.errors import AdaSamplingError

_YES = ("true", "1", "1.0", "yes", "y", "x", "+")
_NO = ("false", "0", "0.0", "no", "n", "")


def find_rows(table: Table, selection: Any, name: str) -> tuple[np.ndarray, Matches]:
    """Return the sorted rows that ids, a boolean column's name, a mask or positions stand for."""
    matrix = table.matrix
    selection = _marks(matrix, selection, name) if isinstance(selection, str) else _listed(selection, name)
    is_mask = as_mask(matrix, selection, name) is not None
    if not is_mask and len(selection) == matrix.n_rows > 2 and {*pd.Series(selection).dropna()} <= {0, 1}:
        raise AdaSamplingError(f"{name} has a 0 or 1 for each row. Pass it as booleans, or list the ids.")
    if is_mask or matrix.row_ids is None or not len(selection):
        return np.unique(table.merged_into[select_rows(matrix, selection, name)]), Matches()
    if table.duplicates == "error":
        refuse_repeats(table.ids)
    matches = table.matcher.match(selection)
    if not matches.found:
        raise AdaSamplingError(_no_match_message(table, matches, name))
    return np.flatnonzero(table.ids.isin(list(matches.found.values()))), matches


def match_notes(matches: Matches) -> list[str]:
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
    if any(len(str(given).split()) > 2 for given in matches.unmatched):
        notes.append("Some look like several ids in one. Put each on a line of its own.")
    return notes


def _marks(matrix: LabelledMatrix, column: str, name: str) -> pd.Series:
    """Read a column as people mark rows in one. A blank means not known."""
    try:
        values = row_values(matrix, column, name)
    except AdaSamplingError as error:
        raise AdaSamplingError(f"{error} Ids go in a list, such as read_ids makes of a file.") from None
    texts = values.astype(object).where(values.notna(), "").astype(str).str.strip().str.lower()
    if (odd := ~texts.isin(_YES + _NO).to_numpy()).any():
        raise AdaSamplingError(
            f"The column {column!r} must hold true and false, 1 and 0 or yes and no to serve as {name}, "
            f"not {first_few(values[odd].unique(), 3)}."
        )
    return texts.isin(_YES)


def _listed(selection: Any, name: str) -> Any:
    if isinstance(selection, Mapping):
        raise AdaSamplingError(f"{name} cannot be a dictionary. For several sets, use prioritize_sets.")
    if not isinstance(selection, Iterable) or getattr(selection, "ndim", 1) != 1:
        raise AdaSamplingError(f"{name} must be a list of ids, a boolean mask or a boolean column's name.")
    if not isinstance(selection, pd.Series):
        selection = sorted(selection, key=str) if isinstance(selection, set | frozenset) else list(selection)
    if not all(map(pd.api.types.is_hashable, selection)):
        raise AdaSamplingError(f"{name} must be a flat list of ids.")
    return selection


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
    return " ".join([message, *match_notes(matches)[1:]])
