"""Find the rows that the user's positives or background stand for, and say what was not found."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import IdMatcher, Matches, dates_among, gain_from_hgnc
from adasampling._inputs import LabelledMatrix, as_mask, row_values, select_rows
from adasampling._messages import counted, first_few, warn
from adasampling._notes import Note
from adasampling._ranking.duplicates import refuse_repeats
from adasampling._ranking.rows import Rows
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
    """Of the negatives and the candidates."""
    notes: list[Note]

    def mask(self, rows: np.ndarray | None) -> np.ndarray:
        mask = np.full(self.n_rows, rows is None)
        if rows is not None:
            mask[rows] = True
        return mask


def find_roles(rows: Rows) -> Roles:
    found: dict[str, np.ndarray] = {}
    matches, notes = {}, list[Note]()
    for role in ("negatives", "candidates", "background"):
        if (selection := rows.options.get(role)) is not None:
            found[role], matches[role] = find_rows(rows, selection, argument(role))
            notes += match_notes(matches[role], rows, role) if role != "background" else []
    if "background" in found:
        lost = len(matches.pop("background").unmatched)
        size = counted(len(found["background"]), "row")
        ending = f"; {lost:,} of its ids were not found." if lost else "."
        text = f"Held-out positives are compared with a background of {size}{ending}"
        notes.append(Note("ids", "remark", text))
    negatives = found.get("negatives", np.empty(0, dtype=np.intp))
    return Roles(len(rows.ids), negatives, found.get("background"), found.get("candidates"), matches, notes)


def find_eligible(rows: Rows, sets: Mapping[Any, Any], eligible: Mapping[Any, Any]) -> dict[Any, np.ndarray]:
    if unknown := [name for name in eligible if name not in sets]:
        raise AdaSamplingError(f"eligible names {first_few(unknown)}, but the sets begin {first_few(sets)}.")
    # Many sets share one object, such as the mask of all tyrosines.
    found = {id(selection): selection for selection in eligible.values()}
    for key, selection in found.items():
        found[key], matches = find_rows(rows, selection, "eligible")
        for note in match_notes(matches, rows, "eligible ids"):
            warn(note.text)
    return {name: found[id(selection)] for name, selection in eligible.items()}


def find_rows(rows: Rows, selection: Any, name: str) -> tuple[np.ndarray, Matches]:
    """Return the sorted rows that ids, a boolean column's name, a mask or positions stand for."""
    matrix = rows.given
    selection = _marks(matrix, selection, name) if isinstance(selection, str) else _listed(selection, name)
    is_mask = as_mask(matrix, selection, name) is not None
    if not is_mask and len(selection) == matrix.n_rows > 2 and {*pd.Series(selection).dropna()} <= {0, 1}:
        raise AdaSamplingError(f"{name} has a 0 or 1 for each row. Pass it as booleans, or list the ids.")
    if is_mask or matrix.row_ids is None or not len(selection):
        return np.unique(rows.merged(select_rows(matrix, selection, name))), Matches()
    if rows.options["duplicates"] == "error":
        refuse_repeats(rows.ids)
    matches = rows.match(selection)
    if not matches.found:
        raise AdaSamplingError(_no_match_message(rows, matches, name))
    return rows.rows_of(list(matches.found.values())), matches


def several(given: Any) -> list[Any]:
    """List none, one or many. A set is sorted, so that no result depends on hashing."""
    if isinstance(given, set | frozenset):
        return sorted(given, key=str)
    return list(given) if pd.api.types.is_list_like(given) else [] if given is None else [given]


def match_notes(matches: Matches, rows: Rows, role: str = "positives") -> list[Note]:
    texts = _spelling_notes(matches, role)
    if matches.unmatched:
        share = f"{len(matches.unmatched):,} of {len(matches.found) + len(matches.unmatched):,}"
        missed = f"Did not find {share} {role}: {first_few(matches.unmatched, 10)}."
        texts.insert(0, missed + _hgnc_hint(rows, matches))
    return [Note("ids", "warning", text) for text in texts]


def _hgnc_hint(rows: Rows, matches: Matches) -> str:
    if rows.options["aliases"] is not None or len(rows.ids) > _MOST_GENES or not rows.hints:
        return ""
    gain = gain_from_hgnc(rows.ids, matches.unmatched)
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
        way_out = advice(" Ids go in a list, such as read_ids makes of a file.", "")
        raise AdaSamplingError(f"{error}{way_out}") from None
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
    if getattr(selection, "dtype", None) == np.dtype(bool):
        return selection
    selection = selection if isinstance(selection, pd.Series) else several(selection)
    if not all(map(pd.api.types.is_hashable, selection)):
        raise AdaSamplingError(f"{name} must be a flat list of ids.")
    return selection


def _no_match_message(rows: Rows, matches: Matches, name: str) -> str:
    message = (
        f"0 of the {len(matches.unmatched):,} ids in {name} match a row: {first_few(matches.unmatched, 3)}. "
        f"The table's ids begin {first_few(rows.ids[:3])}."
    )
    matrix = rows.given
    if matrix.column_ids is not None and IdMatcher(matrix.column_ids).match(matches.unmatched).found:
        other = "var" if matrix.axis == "obs" else "obs"
        return f"{message} They are on the other axis: set {argument('axis', other)}."
    annotations = pd.DataFrame() if matrix.annotations is None else matrix.annotations
    for column, values in annotations.items():
        if values.dtype.kind == "O" and values.isin(matches.unmatched).any():
            ids = advice("index", "--id-column")
            return f"{message} They are in the column {column!r}: make that the {ids}."
    return " ".join([message, *_spelling_notes(matches, name)]) + _hgnc_hint(rows, matches)
