"""Making sets from a table that has a column for each: a list of its ids, or a flag for every id."""

import pandas as pd

from adasampling._io.cells import missing_ids
from adasampling._io.databases.annotations import NamedSets, grouped
from adasampling._io.layouts import places_of, shown
from adasampling._io.vocabulary import COUNTER, MEMBER, are_flags, is_missing, names_ids
from adasampling._messages import warn
from adasampling._spelling import argument


def sets_in_columns(table: pd.DataFrame, file: str) -> NamedSets:
    flags, labels = _flags_and_labels(table)
    # One gene, such as T, may pass for a flag. A repeat, or a table mostly of flags, may not.
    if flags and labels and (len(flags) >= len(labels) or set(flags) & set(unlike_sets(table))):
        return sets_in_matrix(table, file)
    if odd := unlike_sets(table):
        warn(
            f"{file}: took each column for a set, but there are repeats or measurements in "
            f"{shown(table, odd)}. If each row has a set and an id, set {argument('columns')} in place of "
            f"{argument('wide')}."
        )
    return _sets([(str(name), cell) for name, cells in table.items() if name for cell in cells.tolist()])


def unlike_sets(table: pd.DataFrame) -> list[int]:
    """Return the places of the columns that cannot be lists of ids."""

    def is_unlike(cells: pd.Series) -> bool:
        filled = cells[[not is_missing(cell) for cell in cells]]
        return filled.nunique() < 0.8 * len(filled) or filled.str.fullmatch(r"-?\d+[.,]\d*[1-9].*").any()

    return [at for at, (name, cells) in enumerate(table.iloc[:1000].items()) if name and is_unlike(cells)]


def is_matrix(table: pd.DataFrame) -> bool:
    """A single column of 0 and 1 under a heading such as "cluster", or under none, numbers two sets."""
    flags, labels = _flags_and_labels(table)
    names = [str(table.columns[at]) for at in flags]
    is_headed = not all(map(str.isdecimal, names)) and (len(names) > 1 or not places_of("sets", "set", names))
    return len(labels) == 1 and is_headed


def sets_in_matrix(table: pd.DataFrame, file: str) -> NamedSets:
    (flags, labels), names = _flags_and_labels(table), list(table.columns)
    at = next((at for at in labels if names_ids(names[at])), labels[0])
    rows = table.iloc[:, at]
    pairs = []
    for place in flags:
        cells = table.iloc[:, place]
        is_member = cells.isin([*filter(MEMBER.fullmatch, cells.unique())])
        pairs += [(names[place], row) for row in rows[is_member]]
    if places_of("sets", "set", [names[at]]):
        return _sets([(row, name) for name, row in pairs])
    if labels[1:] or not names_ids(names[at]):
        warn(
            f"{file} is a matrix of members. Took the ids from {shown(table, [at])}, and a set from each "
            "column of flags. To confirm that, leave one column of text, headed 'id'. If each row is a set, "
            "head it 'set'."
        )
    return _sets(pairs)


def _flags_and_labels(table: pd.DataFrame) -> tuple[list[int], list[int]]:
    """Return the places of the columns of flags, and of the others but for empty ones and row numbers."""
    flags, labels = [], []
    for at, (name, cells) in enumerate(table.items()):
        is_counter = (not name or COUNTER.fullmatch(name)) and cells.iloc[0] in ("0", "1")
        if name and are_flags(cells.unique()):
            flags.append(at)
        elif not is_counter and not all(map(is_missing, cells.unique())):
            labels.append(at)
    return flags, labels


def _sets(pairs: list[tuple[str, str]]) -> NamedSets:
    missing = missing_ids({cell for _, cell in pairs})
    return NamedSets(grouped(pair for pair in pairs if pair[1] not in missing))
