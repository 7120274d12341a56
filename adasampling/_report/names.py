"""What ``scripts/matcher.js`` needs to match a pasted list as the commands would."""

from typing import Any

import pandas as pd

from adasampling._ids import IdMatcher
from adasampling._ids.orthologues import SPECIES, by_all_names
from adasampling._ids.spelling import bare
from adasampling._report.tables import texts
from adasampling._types import Aliases


def other_names(
    ids: pd.Index, all_ids: pd.Index, aliases: Aliases | None, species: str | None, matching: pd.DataFrame
) -> dict[str, Any]:
    """Return the names that lead to each of the page's ``ids``, and the meanings of those that must not.

    They are matched among ``all_ids``, so that no name passes to a row because its owner is not on the page.
    What the run made of the user's own ids, such as a site of another species, comes first.
    """
    given: dict[str, dict[Any, None]] = {}
    for spelling, row in matching[["given", "id"]].dropna().to_numpy() if len(matching) else ():
        given.setdefault(bare(spelling), {})[row] = None
    # An alias yields to a row's own id, but a mouse's Nat1 is the human NAT2.
    if species in SPECIES:
        taken, usual = set(given), by_all_names(species)
    else:
        taken, usual = {*given, *map(bare, all_ids)}, IdMatcher(all_ids, aliases).by_all_aliases()
    outcomes = [
        ([name for name in names if name not in taken], rows, is_match) for names, rows, is_match in usual
    ]
    outcomes += [([name], list(rows), len(rows) == 1) for name, rows in given.items()]

    others: dict[Any, list[str]] = {row: [] for row in ids}
    own_ids, elsewhere = set(map(bare, ids)), []
    for names, rows, is_match in outcomes:
        if is_match and rows[0] in others:
            own_id = bare(rows[0])
            others[rows[0]] += [name for name in names if name != own_id]
        elif rows:
            elsewhere += [(name, [*map(str, rows)]) for name in names if not is_match or name in own_ids]
    return {"others": texts("\t".join(others[row]) for row in ids), "meanings": elsewhere}
