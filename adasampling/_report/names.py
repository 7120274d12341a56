"""What ``scripts/matcher.js`` needs to match a pasted list as the commands would."""

from typing import Any

import pandas as pd

from adasampling._ids import IdMatcher
from adasampling._ids.spelling import bare
from adasampling._report.tables import texts
from adasampling._types import Aliases


def other_names(
    ids: pd.Index, all_ids: pd.Index, aliases: Aliases | None, matching: pd.DataFrame
) -> dict[str, Any]:
    """Return the names that lead to each of the page's ``ids``, and those that could mean several rows.

    They are matched among ``all_ids``, so that no name passes to a row because its owner is not on the page.
    What the run made of the user's own ids, such as a site of another species, comes before any alias.
    """
    given: dict[str, list[Any]] = {}
    for spelling, row in matching[["given", "id"]].dropna().to_numpy() if len(matching) else ():
        given.setdefault(bare(spelling), []).append(row)
    others: dict[Any, list[str]] = {row: [] for row in ids}
    ambiguous, taken = [], {*map(bare, all_ids), *given}
    for names, rows, is_match in IdMatcher(all_ids, aliases).by_all_aliases():
        names = [name for name in names if name not in taken]
        if is_match:
            others.get(rows[0], []).extend(names)
        elif any(row in others for row in rows):
            ambiguous += [(name, [*map(str, rows)]) for name in names]
    for name, rows in given.items():
        for row in dict.fromkeys(rows):
            others.get(row, []).extend([name] * (name != bare(row)))
    return {"others": texts("\t".join(others[row]) for row in ids), "ambiguous": ambiguous}
