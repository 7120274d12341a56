"""A ranking's table, kept in a lean form until it is read."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from adasampling._ids import current_names
from adasampling._ranking.plan import Plan


@dataclass(frozen=True)
class Listing:
    """The arrays have an entry for every row, listed or not."""

    ids: pd.Index
    merged_into: np.ndarray | None
    plan: Plan
    scores: np.ndarray
    spread: np.ndarray
    n_missing: np.ndarray
    held_out_ranks: np.ndarray
    """One for each positive."""
    explained: np.ndarray
    texts: dict[str, list[str]]
    """Columns that only the ``explained`` rows have."""
    with_names: bool

    def table(self) -> pd.DataFrame:
        plan, order = self.plan, self._order()
        columns = {
            "score": self.scores[order],
            "rank": np.arange(1, len(order) + 1),
            "known": plan.roles.mask(plan.positives)[order],
            "rank_low": self.spread[order, 0].astype(np.int64),
            "rank_high": self.spread[order, 1].astype(np.int64),
            "held_out_rank": self._scattered(plan.positives, self.held_out_ranks, np.nan)[order],
            "n_missing": self.n_missing[order],
        }
        for name, texts in self.texts.items():
            columns[name] = self._scattered(self.explained, np.array(texts, dtype=object), "")[order]
        if len(plan.roles.negatives):
            columns["negative"] = plan.roles.mask(plan.roles.negatives)[order]
        if plan.shown() is not None:
            overall = np.argsort(best_first(self.scores, None))[order] + 1
            for name in ("rank_low", "rank_high"):
                columns[name] = 1 + np.searchsorted(overall, columns[name]).clip(max=len(order) - 1)
            columns["overall_rank"] = overall
        if self.with_names:
            columns |= {name: values.to_numpy() for name, values in current_names(self.ids[order]).items()}
        return pd.DataFrame(columns, self.ids[order], copy=False)

    def table_rows(self) -> np.ndarray:
        order = self._order()
        places = self._scattered(order, np.arange(len(order)), -1)
        return places if self.merged_into is None else places[self.merged_into]

    def _order(self) -> np.ndarray:
        return best_first(self.scores, self.plan.shown())

    def _scattered(self, rows: np.ndarray, values: np.ndarray, elsewhere: object) -> np.ndarray:
        column = np.full(len(self.ids), elsewhere, dtype=values.dtype)
        column[rows] = values
        return column


def best_first(scores: np.ndarray, rows: np.ndarray | None) -> np.ndarray:
    """Ties keep the table's order."""
    return (
        np.argsort(-scores, kind="stable") if rows is None else rows[np.argsort(-scores[rows], kind="stable")]
    )
