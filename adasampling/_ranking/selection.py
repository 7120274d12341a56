"""Find the rows that the user's positives or background stand for, and say what was not found."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import IdMatcher, Matches, dates_among, gain_from_hgnc
from adasampling._inputs import LabelledMatrix, as_mask, row_values, select_rows
from adasampling._messages import counted, first_few
from adasampling._ranking.duplicates import refuse_repeats
from adasampling._ranking.table import Table
from adasampling._spelling import advice, argument
from adasampling.errors import AdaSamplingError

_MOST_GENES = 100_000
_YES = ("true", "1", "1.0", "yes", "y", "x", "+")
_NO = ("false", "0", "0.0", "no", "n", "")


@dataclass(frozen=True)
class Roles:
    """The sorted rows that play a part for every set. None means all rows."""

    n_rows: int
    negatives: np.ndarray
    background: np.ndarray | None
    candidates: np.ndarray | None
    matches: dict[str, Matches]
    cautions: list[str]
    remarks: list[str]

    def mask(self, rows: np.ndarray | None) -> np.ndarray:
        mask = np.full(self.n_rows, rows is None)
        if rows is not None:
            mask[rows] = True
        return mask


def find_roles(table: Table) -> Roles:
    rows: dict[str, np.ndarray] = {}
    matches, cautions, remarks = {}, [], []
    for role in ("negatives", "candidates", "background"):
        if (selection := getattr(table.options, role)) is not None:
            rows[role], matches[role] = find_rows(table, selection, argument(role))
            cautions += match_notes(matches[role], table, role) if role != "background" else []
    if "background" in rows:
        lost = len(matches["background"].unmatched)
        remarks.append(
            f"Held-out positives are compared with a background of {counted(len(rows['background']), 'row')}"
            + (f"; {lost:,} of its ids were not found." if lost else ".")
        )
    found = rows.get("negatives", np.empty(0, dtype=np.intp)), rows.get("background"), rows.get("candidates")
    return Roles(len(table.ids), *found, matches, cautions, remarks)


def find_rows(table: Table, selection: Any, name: str) -> tuple[np.ndarray, Matches]:
    """Return the sorted rows that ids, a boolean column's name, a mask or positions stand for."""
    matrix = table.given
    selection = _marks(matrix, selection, name) if isinstance(selection, str) else _listed(selection, name)
    is_mask = as_mask(matrix, selection, name) is not None
    if not is_mask and len(selection) == matrix.n_rows > 2 and {*pd.Series(selection).dropna()} <= {0, 1}:
        raise AdaSamplingError(f"{name} has a 0 or 1 for each row. Pass it as booleans, or list the ids.")
    if is_mask or matrix.row_ids is None or not len(selection):
        return np.unique(table.merged(select_rows(matrix, selection, name))), Matches()
    if table.options.duplicates == "error":
        refuse_repeats(table.ids)
    matches = table.match(selection)
    if not matches.found:
        raise AdaSamplingError(_no_match_message(table, matches, name))
    return table.rows_of(list(matches.found.values())), matches


def match_notes(matches: Matches, table: Table, role: str = "positives") -> list[str]:
    if not matches.unmatched:
        return _spelling_notes(matches, role)
    share = f"{len(matches.unmatched):,} of {len(matches.found) + len(matches.unmatched):,}"
    missed = f"Did not find {share} {role}: {first_few(matches.unmatched, 10)}.{_hgnc_hint(table, matches)}"
    return [missed, *_spelling_notes(matches, role)]


def _hgnc_hint(table: Table, matches: Matches) -> str:
    if table.options.aliases is not None or len(table.ids) > _MOST_GENES or not table.hints:
        return ""
    gain = gain_from_hgnc(table.ids, matches.unmatched)
    return f" If they are human genes, {argument('aliases', 'hgnc')} finds {gain:,} of them." if gain else ""


def _spelling_notes(matches: Matches, role: str) -> list[str]:
    notes = []
    if matches.ambiguous:
        choices = [f"{given} ({' or '.join(map(str, ids[:4]))})" for given, ids in matches.ambiguous.items()]
        notes.append(f"Left out as ambiguous: {first_few(choices)}.")
    if dates := dates_among([*matches.unmatched, *matches.found]):
        notes.append(f"These {role} look like symbols that a spreadsheet made dates: {first_few(dates, 10)}.")
    if any(len(str(given).split()) > 2 for given in matches.unmatched):
        notes.append("Some look like several ids in one. Put each on a line of its own.")
    return notes


def _marks(matrix: LabelledMatrix, column: str, name: str) -> pd.Series:
    """Read a column as people mark rows in one. A blank means not known."""
    try:
        values = row_values(matrix, column, name)
    except AdaSamplingError as error:
        raise AdaSamplingError(
            f"{error}" + advice(" Ids go in a list, such as read_ids makes of a file.", "")
        ) from None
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
    if not isinstance(selection, pd.Series) and getattr(selection, "dtype", None) != np.dtype(bool):
        selection = sorted(selection, key=str) if isinstance(selection, set | frozenset) else list(selection)
    if getattr(selection, "dtype", object) != np.dtype(bool) and not all(
        map(pd.api.types.is_hashable, selection)
    ):
        raise AdaSamplingError(f"{name} must be a flat list of ids.")
    return selection


def _no_match_message(table: Table, matches: Matches, name: str) -> str:
    message = (
        f"0 of the {len(matches.unmatched):,} ids in {name} match a row: {first_few(matches.unmatched, 3)}. "
        f"The table's ids begin {first_few(table.ids[:3])}."
    )
    matrix = table.given
    if matrix.column_ids is not None and IdMatcher(matrix.column_ids).match(matches.unmatched).found:
        other = "var" if matrix.axis == "obs" else "obs"
        return f"{message} They are on the other axis: set {argument('axis', other)}."
    annotations = pd.DataFrame() if matrix.annotations is None else matrix.annotations
    for column, values in annotations.items():
        if values.dtype.kind == "O" and values.isin(matches.unmatched).any():
            ids = advice("index", "--id-column")
            return f"{message} They are in the column {column!r}: make that the {ids}."
    return " ".join([message, *_spelling_notes(matches, name)]) + _hgnc_hint(table, matches)
