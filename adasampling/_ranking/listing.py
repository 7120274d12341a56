"""The tables of a result that have a line for each row, or for each id that was given."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import Matches, current_names
from adasampling._ranking.outcomes import Detail
from adasampling._ranking.positives import PositiveSet
from adasampling._ranking.run import Run
from adasampling._ranking.validation import best_first


def ranked_table(
    ids: pd.Index, own: PositiveSet, detail: Detail, held_out_ranks: np.ndarray, about: pd.DataFrame | bool
) -> pd.DataFrame:
    """This waits until the table is read, so it takes no run, which would keep the caller's data alive.

    ``about`` are a recipe's columns, or whether to add HGNC's names.
    """
    order = best_first(detail.scores, own.shown())

    def scattered(rows: np.ndarray, values: np.ndarray, elsewhere: object) -> np.ndarray:
        column = np.full(len(ids), elsewhere, dtype=values.dtype)
        column[rows] = values
        return column[order]

    columns = {
        "score": detail.scores[order],
        "rank": np.arange(1, len(order) + 1),
        "known": own.roles.mask(own.known)[order],
        "rank_low": detail.spread[order, 0].astype(np.int64),
        "rank_high": detail.spread[order, 1].astype(np.int64),
        "held_out_rank": scattered(own.rows[own.tested], held_out_ranks, np.nan),
        "n_missing": detail.explainer.columns.table.survey.n_filled[order],
    }
    for key in detail.reasons:
        columns[key] = scattered(detail.reasons.index.to_numpy(), detail.reasons[key].to_numpy(), "")
    if len(own.roles.negatives):
        columns["negative"] = own.roles.mask(own.roles.negatives)[order]
    if own.shown() is not None:
        overall = np.argsort(best_first(detail.scores, None))[order] + 1
        for key in ("rank_low", "rank_high"):
            columns[key] = 1 + np.searchsorted(overall, columns[key]).clip(max=len(order) - 1)
        columns["overall_rank"] = overall
    if isinstance(about, pd.DataFrame):
        columns |= {str(key): values.to_numpy()[order] for key, values in about.items()}
    elif about:
        columns |= {str(key): values.to_numpy() for key, values in current_names(ids[order]).items()}
    return pd.DataFrame(columns, ids[order], copy=False)


def places_in_table(own: PositiveSet, scores: np.ndarray, merged_into: np.ndarray | None) -> np.ndarray:
    """Return each input row's position in the ranked table, or −1."""
    order, places = best_first(scores, own.shown()), np.full(len(scores), -1)
    places[order] = np.arange(len(order))
    return places if merged_into is None else places[merged_into]


def matching_table(run: Run) -> pd.DataFrame:
    lines = run.recipe.matching
    if lines is None:
        positives = _merged(run.sets[name].matches for name in run.outcomes)
        lines = matching_lines({"positives": positives, **run.roles.matches})
    return pd.DataFrame(lines, columns=["role", "given", "id", "how"], dtype=object)


def matching_lines(by_role: Mapping[str, Matches]) -> list[tuple[str, Any, Any, str]]:
    lines = []
    for role, matches in by_role.items():
        lines += [(role, given, found, matches.how[given]) for given, found in matches.found.items()]
        lines += [
            (role, given, None, "ambiguous" if given in matches.ambiguous else "not found")
            for given in dict.fromkeys(matches.unmatched)
        ]
    return lines


def _merged(each: Iterable[Matches]) -> Matches:
    merged = Matches()
    for matches in each:
        merged.found |= matches.found
        merged.unmatched += matches.unmatched
        merged.ambiguous |= matches.ambiguous
        merged.how |= matches.how
    return merged
