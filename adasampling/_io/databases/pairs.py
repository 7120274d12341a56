"""Making sets from a table that has a set and an id in each row."""

import re
from collections.abc import Iterable

import pandas as pd

from adasampling._io.cells import several_ids, warn_of_several
from adasampling._io.databases.annotations import NamedSets, grouped, observed
from adasampling._io.databases.gmt import ACCESSION
from adasampling._io.databases.records import Columns, chosen_places, complete_rows, named_places, setting
from adasampling._io.databases.results import warn_of_marks, warn_of_mixture, warn_of_results
from adasampling._io.databases.wide import is_matrix, sets_in_matrix, unlike_sets
from adasampling._io.layouts import Layout, doubt, fitting, guessed, places_of, shown
from adasampling._io.tables.filters import Where
from adasampling._io.tables.values import is_mostly_numbers
from adasampling._io.vocabulary import are_flags, is_symbol, names_ids
from adasampling._messages import warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError


def paired_sets(
    table: pd.DataFrame, layout: Layout | None, columns: Columns, file: str, where: Where
) -> NamedSets:
    if layout and layout.maker == "HPO":
        table = observed(table)
    if table.empty:
        return NamedSets({})
    if columns is None and layout is None and is_matrix(table):
        return sets_in_matrix(table, file)
    if columns is None and layout and layout.columns("set", table) and layout.columns("id", table):
        sets, ids = table[layout.columns("set", table)[0]], _first_filled(table[layout.columns("id", table)])
    else:
        usage = "two columns: of the sets, and of the ids"
        places = _pair_places(table, file) if columns is None else chosen_places(table, columns, (2,), usage)
        sets, ids, layout = table.iloc[:, places[0]], table.iloc[:, places[1]], None
    cells = {name: column.tolist for name, column in table.items() if name not in (sets.name, ids.name)}
    if layout is None:
        if not warn_of_results(cells, None, where, file) and not where:
            warn_of_marks(cells, file)
    else:
        warn_of_mixture(cells, layout.columns("organism", table), "organisms", file)
        if layout.note:
            warn(f"{file} is {layout.title}. {layout.note}")
    is_complete, details = complete_rows([sets, ids], file), layout.details if layout else {}
    pairs: Iterable[tuple[str, str]] = zip(sets[is_complete].tolist(), ids[is_complete].tolist(), strict=True)
    parts, members = (_parts(column, role, layout, file) for role, column in (("set", sets), ("id", ids)))
    if parts or members:
        pairs = (
            (part, one)
            for key, cell in pairs
            for part in parts.get(key, [key])
            for one in members.get(cell, [cell])
        )
    found = NamedSets(grouped(pairs), ontologies=details.get("ontologies", ()))
    for name in layout.columns("name", table) if layout else ():
        is_first = ~sets.duplicated() & (table[name] != "")
        found.names = dict(zip(sets[is_first], table[name][is_first], strict=True))
    return found


def _first_filled(table: pd.DataFrame) -> pd.Series:
    filled, *others = (cells for _, cells in table.items())
    for cells in others:
        if (is_gap := filled.isin(["", "-"])).any():
            filled = filled.astype(object).mask(is_gap, cells.astype(object))
    return filled


def _parts(cells: pd.Series, role: str, layout: Layout | None, file: str) -> dict[str, list[str]]:
    """Return the names in each cell that lists several."""
    distinct = cells.unique().tolist()
    if layout:
        joint = layout.details.get("split", {}).get(role)
        return {cell: re.split(joint, cell) for cell in distinct} if joint else {}
    parts = several_ids(distinct)
    if role == "set":  # A set's name may hold commas and spaces, but hardly these.
        parts = {cell: names for cell, names in parts.items() if all(map(ACCESSION.fullmatch, names))}
        listing = (cell for cell in distinct if re.search(r"[;|]", cell))
        parts |= {cell: list(filter(None, re.split(r"\s*[;|]\s*", cell))) for cell in listing}
    if parts:
        warn_of_several(file, parts, "They were split.")
    return parts


def names_a_pair(names: list[str]) -> bool:
    sets, ids = _headed_places(names)
    return bool(ids) and (len({*ids, *sets}) > 1 or (len(names) == 2 and not names[ids[0]].isupper()))


def _headed_places(names: list[str]) -> tuple[list[int], list[int]]:
    sets = places_of("sets", "set", names)
    others = [place for place, name in enumerate(names) if names_ids(name) and place not in sets]
    return sets, list(dict.fromkeys(places_of("sets", "id", names) + others))


def _pair_places(table: pd.DataFrame, file: str) -> list[int]:
    """In an unknown layout, return the positions of the column of sets and of the column of ids."""
    names, top, places = list(table.columns), table.iloc[:1000], named_places(table)
    texts = [place for place in places if not is_mostly_numbers(top.iloc[:, place].tolist())]
    sets, ids = _headed_places(names)
    is_wide = f", or set {argument('wide', True)} if each column is a set"
    if unlike_sets(top) and not any(are_flags(cells) for _, cells in top.items()):
        is_wide = ""
    # Where no heading gives a role, the columns that are left may.
    pair = [(sets or [at for at in texts + places if at not in ids] or places)[0]]
    pair += [at for at in ids + places if at != pair[0]][:1]
    if sets and ids:
        best = fitting("sets", "set", names)[0]
        is_guess = not all(_group_alike(top, sets[0], at) for at in best or texts if at not in ids)
    elif len(places) > 3 or (places[2:] and places[2] in texts) or (ids and pair[0] not in texts):
        raise doubt("it is not GMT, and its sets and ids", table, places, setting(table, pair) + is_wide)
    elif sets or ids:
        is_guess = len(ids) > 1
    else:
        first, second = (top.iloc[:, at] for at in places[:2])
        is_term = [all(map(ACCESSION.fullmatch, cells)) for cells in (first, second)]
        # Ids tend to be symbols, and to outnumber their sets.
        has_words = all(map(is_symbol, first)) and not all(map(is_symbol, second))
        is_guess = (has_words or first.nunique() > second.nunique()) and is_term[0] == is_term[1]
        is_turned = is_term == [False, True] or (is_guess and first.is_unique and not second.is_unique)
        pair = places[1::-1] if is_turned else places[:2]
    keys, members = (cells[cells != ""] for cells in (table.iloc[:, at] for at in pair))
    if members.iloc[:1000].str.fullmatch(r"-?\d+[.,]\d*[1-9]").any() and pair[1] not in texts + ids:
        raise AdaSamplingError(f"{shown(table, pair[1:])} holds measurements, but each set needs ids.")
    if not sets and len(keys) > 2 and keys.is_unique and members.is_unique and not several_ids(members):
        raise AdaSamplingError(
            f"read as pairs from {shown(table, pair)}, every set would have one id. If that is so, set "
            f"{setting(table, pair)}{is_wide}."
        )
    if is_guess:
        guessed(file, "the sets and their ids", table, pair, setting(table, pair), places)
    return pair


def _group_alike(table: pd.DataFrame, one: int, other: int) -> bool:
    """A term's name beside its accession is no rival."""
    both = table.iloc[:, [one, other]]
    return len(both.drop_duplicates()) == both.nunique().min()
