"""Finding the ends and the weight in a table of edges."""

import re
from itertools import permutations

import pandas as pd

from adasampling._io.databases.records import Columns, chosen_places, named_places, setting
from adasampling._io.layouts import Layout, doubt, guessed, heading, patterns, places_of
from adasampling._io.tables.values import is_mostly_numbers
from adasampling._io.vocabulary import is_missing, is_number, is_word, names_ids
from adasampling._messages import quote, warn
from adasampling.errors import AdaSamplingError


def edge_columns(table: pd.DataFrame, layout: Layout | None, columns: Columns, file: str) -> list[int]:
    """Return the positions of the two ends and, if there is one, of the weight."""
    names = list(table.columns)
    if columns is not None:
        return chosen_places(table, columns, (2, 3), "two columns of ids and perhaps one of weights")
    if layout:
        return [
            names.index(name) for role in ("a", "b", "weight") for name in layout.columns(role, names)[:1]
        ]
    places = named_places(table)
    cells = {at: [cell for cell in table.iloc[:1000, at].tolist() if not is_missing(cell)] for at in places}
    ends, rivals = _ends(table, cells)
    taken = ends + _weight(table, ends, {at: cells[at] for at in places if at not in ends}, file)
    if rivals:
        guessed(file, "the ends of the edges", table, ends, setting(table, taken), rivals)
    return taken


def names_ends(names: list[str]) -> bool:
    """Tell whether a row is a header. A and B may be nodes."""
    is_named = len(_headed_ends(names)) > 1 and any(
        not name.isupper() or names_ids(name) for name in names[:2]
    )
    return is_named or bool(_pairs(names) and len(names[0]) > 1) or bool(_fit("weight", names))


def _fit(role: str, names: list[str]) -> list[int]:
    return places_of("networks", role, names)


def _headed_ends(names: list[str]) -> list[int]:
    return [place for place in _fit("end", names) if place not in _fit("remark", names)]


def _pairs(names: list[str]) -> list[list[int]]:
    """Find headings that differ only in their side, such as "Gene A" and "Gene B"."""
    sides = [side.split() for side in patterns("networks", "sides")]
    keys = {place: heading(names[place]) for place in _headed_ends(names)[:50]}
    return sorted(
        sorted([one, other])
        for (one, key), (other, twin) in permutations(keys.items(), 2)
        if any(
            key[: at.start()] + b + key[at.end() :] == twin for a, b in sides for at in re.finditer(a, key)
        )
    )


def _ends(table: pd.DataFrame, cells: dict[int, list[str]]) -> tuple[list[int], list[int]]:
    """Return the likeliest two columns, and the others that may be meant."""
    names = list(table.columns)
    weights = _fit("weight", names) + [at for at in cells if _are_measurements(cells[at])]
    possible = [at for at in cells if at not in weights]
    if len(possible) < 2:
        raise AdaSamplingError(
            f"column {quote(names[weights[0]])} holds weights, but an edge needs two ids. A matrix is not "
            "read: give each edge a row."
        )
    if pairs := [pair for pair in _pairs(names) if set(pair) <= set(possible)]:
        ends, rivals = pairs[0], sorted({at for pair in pairs for at in pair})
    else:
        remarks = _fit("remark", names) + [at for at in possible if _is_relation(at, cells)]
        if len(plain := [at for at in possible if at not in remarks]) > 1:
            possible = plain
        headed = [at for at in _headed_ends(names) if at in possible and heading(names[at]) != "source"]
        if len(headed) > 1:
            possible = headed + [at for at in possible if at not in headed and at < headed[1]]
        ends, is_text = possible[:2], {at: not is_mostly_numbers(cells[at]) for at in possible}
        # Numbers after the ends may be weights. Numbers beside one name may be row numbers.
        rivals = ends + [at for at in possible[2:] if is_text[at]]
        if is_text[ends[0]] != is_text[ends[1]] and rivals[2:]:
            named = [at for at in rivals if is_text[at]]
            raise doubt("the ends of its edges", table, rivals, setting(table, named[:2]))
    if rivals[:2] != ends:
        raise doubt("the ends of its edges", table, rivals, setting(table, pairs[-1]))
    return ends, [at for at in rivals[2:] if cells[at]]


def _are_measurements(cells: list[str]) -> bool:
    is_flag = len(cells) > 2 and set(cells) <= {"0", "1"}
    return is_flag or (
        all(map(is_number, cells)) and any(re.search(r"[.,]0*[1-9]|^-", cell) for cell in cells)
    )


def _is_relation(place: int, cells: dict[int, list[str]]) -> bool:
    """Recognise a few words, such as "binds", that are never nodes."""
    words, others = set(cells[place]), [set(cells[at]) for at in cells if at != place]
    is_few = len(words) < max(map(len, others)) and all(is_word(word) and word.islower() for word in words)
    return is_few and all(map(words.isdisjoint, others))


def _weight(table: pd.DataFrame, ends: list[int], cells: dict[int, list[str]], file: str) -> list[int]:
    names = list(table.columns)
    named = [at for at in _fit("weight", names) if at in cells]
    numeric = named or [at for at in cells if is_mostly_numbers(cells[at])]
    reasons = {at: _why_no_weight(table.iloc[:, at], is_named=bool(named)) for at in numeric}
    weights = [at for at in numeric if not reasons[at]]
    if len(weights) > 1:
        likeliest = max(weights, key=lambda at: ("score" in heading(names[at]), _are_measurements(cells[at])))
        raise doubt("the weights", table, weights, setting(table, [*ends, likeliest]))
    if numeric and not weights:
        warn(
            f"{file}: in the column {quote(names[numeric[0]])} {reasons[numeric[0]]}, so it is no weight, "
            f"and every edge counts alike. Set {setting(table, ends)} to confirm that, or add a column."
        )
    elif weights and not named and not (names[weights[0]] == "3" and len(names) == 3):  # the plain edge list
        guessed(file, "the weights", table, weights, setting(table, ends + weights))
    return weights


def _why_no_weight(column: pd.Series, is_named: bool) -> str:
    name, cells = [str(column.name)], [cell for cell in column.unique().tolist() if not is_missing(cell)]
    is_whole = all(re.fullmatch(r"-?\d+(\.0)?", cell) for cell in cells)
    numbers = sorted(int(cell.removesuffix(".0")) for cell in cells) if is_whole else []
    # A few small numbers without a heading are as likely to be counts.
    is_telling = len(column) >= 10 or not name[0].isdecimal()
    if is_telling and numbers == [-1, 1]:
        return "the numbers are signs"
    if is_named:
        return ""
    if _fit("small_is_strong", name):
        return "small means strong"
    is_flag = is_telling and numbers in ([0], [0, 1])
    is_rank = len(column) >= 10 and numbers == list(range(1, len(column) + 1))
    is_code = numbers and (numbers[0] >= 100_000 or 1900 <= numbers[0] <= numbers[-1] <= 2100)
    is_other = is_flag or is_rank or is_code or (is_whole and _fit("no_weight", name))
    return "the numbers are ids, flags, years or ranks" if is_other else ""
