"""Choose the rows that a page has room for, for one set or thousands."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from adasampling._inputs import row_slices

MOST_ROWS = 65_000
MOST_SETS = 5_000
MOST_ENTRIES = 400_000
"""Pairs of a set and one of its best rows."""
N_BEST_SETS = 5


@dataclass(frozen=True)
class Listing:
    kept: np.ndarray
    """The sorted rows that are on the page."""
    rows: list[np.ndarray]
    """For each set, its listed rows, best first."""
    places: list[np.ndarray]
    """The place of each of those, from 0, among all rows of the set."""
    best_sets: np.ndarray
    """The kept rows × their best few sets, or −1 where a row has fewer."""
    depth: int
    is_cut: bool

    @classmethod
    def of(cls, merit: np.ndarray, known: list[np.ndarray]) -> Self:
        """``merit`` is rows × sets, and NaN where a set does not rank a row. ``known``: each set's rows."""
        n_rows, n_sets = merit.shape
        all_fit = n_rows <= MOST_ROWS
        depth = (MOST_ENTRIES if all_fit else MOST_ROWS) // n_sets
        best_sets = _best_sets(merit) if all_fit else None
        rows, places, is_cut = [], [], False
        for at in range(n_sets):
            own = merit[:, at]
            order = np.argsort(-own, kind="stable")[: np.count_nonzero(~np.isnan(own))]
            listed = most_wanted(np.isin(order, known[at], kind="table"), depth)
            if best_sets is not None and not listed.all():
                listed[np.isin(order, np.flatnonzero(best_sets.ravel() == at) // best_sets.shape[1])] = True
            is_cut |= not listed.all()
            rows.append(order[listed])
            places.append(np.flatnonzero(listed))
        kept = np.arange(n_rows) if all_fit else np.unique(np.concatenate(rows))
        return cls(
            kept, rows, places, _best_sets(merit[kept]) if best_sets is None else best_sets, depth, is_cut
        )

    def on_page(self, rows: np.ndarray) -> np.ndarray:
        """Return the positions among the kept rows, of those that are kept."""
        return np.searchsorted(self.kept, rows[np.isin(rows, self.kept, kind="table")])

    def cuts(self, n_rows: int, noun: str, set_noun: str = "set") -> list[str]:
        if not self.is_cut:
            return []
        if len(self.rows) == 1:
            chosen = "the best candidates and the best known ones"
            return [f"It lists {len(self.kept):,} of the {n_rows:,} {noun}s: {chosen}."]
        each = f"Each {set_noun} lists {self.depth:,} {noun}s: its best candidates and its best known ones."
        if len(self.kept) < n_rows:
            return [f"{each} That makes {len(self.kept):,} of the {n_rows:,}."]
        return [f"{each} Every {noun} is also listed under its {self.best_sets.shape[1]} best {set_noun}s."]


def most_wanted(is_known: np.ndarray, count: int) -> np.ndarray:
    """Mask ``count`` of some rows, which come best first. Known ones get up to half, whatever their rank."""
    if count >= len(is_known):
        return np.ones(len(is_known), dtype=bool)
    known, others = np.flatnonzero(is_known), np.flatnonzero(~is_known)
    n_known = min(len(known), max(count // 2, count - len(others)))
    wanted = np.zeros(len(is_known), dtype=bool)
    wanted[known[:n_known]] = wanted[others[: count - n_known]] = True
    return wanted


def _best_sets(merit: np.ndarray) -> np.ndarray:
    n_best = min(N_BEST_SETS, merit.shape[1])
    best = np.empty((len(merit), n_best), dtype=np.intp)
    for rows in row_slices(*merit.shape):
        block = np.nan_to_num(np.ascontiguousarray(merit[rows]), nan=-np.inf)
        for turn in range(n_best):
            at = np.arange(len(block)), block.argmax(axis=1)
            best[rows, turn], block[at] = np.where(block[at] > -np.inf, at[1], -1), -np.inf
    return best
