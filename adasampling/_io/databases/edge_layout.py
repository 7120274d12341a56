"""Recognising the header and the columns of a table of edges."""

import re
from collections.abc import Sequence

import pandas as pd

from adasampling._io.tables.options import locate
from adasampling._io.tables.values import is_mostly_numbers
from adasampling._io.vocabulary import is_number, is_word, names_ids
from adasampling._messages import first_few, quote
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

BIOGRID_ENDS = ["Official Symbol Interactor A", "Official Symbol Interactor B"]
_END_HEADING = re.compile(
    r"source|target|from|to|bait|prey|tf|regulator|ligand|receptor|src|dst"
    r"|(?:node|gene|protein|symbol|interactor|participant|id|preferredname|[a-z]+[ _.]?symbol)[ _.]?[12ab]",
    re.IGNORECASE,
)
_WEIGHT_HEADING = re.compile(r"(?:edge|combined)?[ _.]?(?:weight|score|confidence)", re.IGNORECASE)


def has_header(table: pd.DataFrame) -> bool:
    first, below = table.iloc[0].tolist(), table.iloc[1:1000]
    if not first[0] or BIOGRID_ENDS[0] in first:
        return True
    if table.iloc[1:, :2].isin(first[:2]).any(axis=None):
        return False
    named = [bool(_END_HEADING.fullmatch(cell)) or names_ids(cell) for cell in first]
    if sum(named) > 1 or first[:2] == ["a", "b"] or any(map(_WEIGHT_HEADING.fullmatch, first)):
        return True
    if any(map(is_number, first)) or below.empty:
        return False
    # Otherwise names are words where the rows below have numbers, or lower case where they have none.
    ends = below.iloc[:, :2].to_numpy().ravel().tolist()
    if all(map(is_number, ends)):
        return True
    is_plain = all(not cell.isupper() and not re.search(r"\d", cell) for cell in first[:2])
    has_numbers = any(is_mostly_numbers(below.iloc[:, at].tolist()) for at in range(2, len(first)))
    return is_plain and (has_numbers or all(cell.isupper() for cell in ends))


def edge_columns(table: pd.DataFrame, columns: Sequence[str | int] | None) -> list[int]:
    """Return the positions of the two ends and, if there is one, of the weight."""
    names = list(table.columns)
    if columns is not None:
        if isinstance(columns, str) or len(columns) not in (2, 3):
            raise AdaSamplingError(
                f"{argument('columns')} takes two columns of ids and perhaps one of weights."
            )
        return [locate(column, names, "column") for column in columns]
    places = [place for place, name in enumerate(names) if name]  # R and pandas leave row numbers unnamed.
    if len(places) < 2:
        raise AdaSamplingError("it has one column, but an edge needs two ids.")
    ends = [place for place in places if _END_HEADING.fullmatch(names[place])][:2]
    if len(ends) < 2:
        ends = [places[0], places[2]] if _is_relation(table.iloc[:, places]) else places[:2]
    for place in ends:
        cells = table.iloc[:1000, place]
        if _WEIGHT_HEADING.fullmatch(names[place]) or (all(map(is_number, cells)) and _has_fractions(cells)):
            raise AdaSamplingError(f"column {quote(names[place])} holds weights, but an edge needs two ids.")
    others = [place for place in places if place not in ends]
    named = [place for place in others if _WEIGHT_HEADING.fullmatch(names[place])]
    numeric = [place for place in others if is_mostly_numbers(table.iloc[:1000, place].tolist())]
    if len(weights := named or numeric) > 1:
        raise AdaSamplingError(
            f"the weights may be in any of the columns {first_few(names[place] for place in weights)}. "
            f"Keep one, or set {argument('columns')} in read_network."
        )
    return ends + weights


def _has_fractions(cells: pd.Series) -> bool:
    return any(re.search(r"[.,]0*[1-9]", cell) for cell in cells)


def _is_relation(table: pd.DataFrame) -> bool:
    """Recognise SIF under another extension: the second column has a few words that are never nodes."""
    if table.shape[1] < 3:
        return False
    first, second, third = (set(table.iloc[:, place]) for place in range(3))
    is_few = len(second) < len(third) and all(is_word(cell) and cell.islower() for cell in second)
    return is_few and not second & first and any(map(is_word, third)) == any(map(is_word, first))
