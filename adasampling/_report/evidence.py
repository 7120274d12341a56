"""What answers "why this row?": each source's part in its score, and its links in the networks."""

import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._messages import counted
from adasampling._ranking.columns import Columns
from adasampling._ranking.explanation import Explainer
from adasampling._report.listing import most_wanted
from adasampling._report.tables import numbers, texts
from adasampling.evidence import Network

MOST_EDGES, MOST_EDGES_BESIDE_SETS = 500_000, 250_000
# For a whole page. Each keeps the work to a few seconds, whatever the classifier and the table's width.
MOST_EXPLAINED, MOST_EXPLAINED_OF_SETS = 21_000, 10_000
_MOST_REASONS = 200_000
"""Rows × sources, of the rows under their best sets."""
_MOST_PREDICTIONS = 1_500_000
_MOST_VALUES_READ = 30_000_000
_ROWS_AT_ONCE = 3000
_NOTHING_FOR_IT = "little speaks for it"


@dataclass(frozen=True)
class Explained:
    places: np.ndarray
    """Among the listed rows."""
    n_leading: int
    """How many of them were chosen for their rank."""
    lifts: pd.DataFrame
    reasons: pd.DataFrame

    def packed(self) -> dict[str, Any]:
        sources = [
            {"name": name, "lifts": numbers(lifts, 2), "reasons": texts(self.reasons[name])}
            for name, lifts in self.lifts.items()
        ]
        return {"places": numbers(self.places), "sources": sources}


def explain(
    explainer: Explainer | None,
    rows: np.ndarray,
    is_known: np.ndarray,
    own_places: np.ndarray,
    n_sets: int,
    n_on_page: int,
) -> tuple[np.ndarray, Explained]:
    """Explain the best of these rows of the data, and those at ``own_places``, whose best set this is.

    Return a line for each row too, which is empty for the rest.
    """
    why, found = np.full(len(rows), "", dtype=object), []
    if explainer is not None:
        n_leading = (
            _affordable(explainer, MOST_EXPLAINED if n_sets == 1 else MOST_EXPLAINED_OF_SETS) // n_sets
        )
        share = _affordable(explainer, _MOST_REASONS // (len(explainer.columns.sources) + 1)) / n_on_page
        chosen = np.union1d(
            np.flatnonzero(most_wanted(is_known, n_leading)), own_places[: math.ceil(share * len(own_places))]
        )
        blocks = [rows[chosen[at : at + _ROWS_AT_ONCE]] for at in range(0, len(chosen), _ROWS_AT_ONCE)]
        # The rows of a large table are read from its file, which the user may have closed by now.
        # h5py then raises one of these.
        with suppress(OSError, RuntimeError):
            found = [explainer.explain(block) for block in blocks]
    if not found:
        return why, Explained(rows[:0], 0, pd.DataFrame(), pd.DataFrame())
    why[chosen] = [line or _NOTHING_FOR_IT for each in found for line in each.why]
    lifts, reasons = pd.concat(each.lifts for each in found), pd.concat(each.reasons for each in found)
    return why, Explained(chosen, n_leading, lifts, reasons)


def explanation_cuts(counts: list[tuple[int, int]], noun: str, set_noun: str = "set") -> list[str]:
    """``counts`` holds, for each set, how many leading rows are explained and how many rows are listed."""
    short = [n_explained for n_explained, n_listed in counts if 0 < n_explained < n_listed]
    n_sets = sum(n_explained > 0 for n_explained, _ in counts)
    if not n_sets:
        return [f"It does not weigh the evidence for single {noun}s."]
    if not short and n_sets == len(counts):
        return []
    rows = f"the best {counted(min(short), noun)}" if short else f"the {noun}s"
    sets = f" of each {set_noun}" * (len(counts) > 1)
    if n_sets < len(counts):
        sets = f" of the first {counted(n_sets, set_noun)}"
    return [f"It weighs the evidence for {rows}{sets}."]


def _affordable(explainer: Explainer, most: int) -> int:
    columns = explainer.columns
    predictions = len(explainer.members) * (1 + columns.n_direct + len(columns.sources))
    return min(most, _MOST_PREDICTIONS // predictions, _MOST_VALUES_READ // max(len(columns.table.names), 1))


class Networks:
    """The edges among the rows of a page. Sets that share a network share its edges."""

    def __init__(self, n_rows: int, n_sets: int) -> None:
        self._is_known = np.zeros(n_rows, dtype=bool)
        self._most = MOST_EDGES if n_sets == 1 else MOST_EDGES_BESIDE_SETS
        self._places: dict[tuple[str, bytes], int] = {}
        self._networks: list[tuple[str, np.ndarray, sparse.coo_array]] = []

    def add(self, columns: Columns, rows: np.ndarray, known: np.ndarray) -> list[int]:
        """Return the places of the networks in ``columns``. ``rows`` are theirs behind the page's, or −1."""
        self._is_known[known], places = True, []
        for source in columns.sources:
            if isinstance(network := source.evidence, Network):
                key = source.name, network.fame().tobytes()
                if key not in self._places:
                    self._places[key] = len(self._networks)
                    present, links = np.flatnonzero(rows >= 0), np.where(rows >= 0, network.fame()[rows], 0)
                    edges = sparse.triu(network.neighbours(rows[present], rows[present]), format="coo")
                    edges = sparse.coo_array(
                        (edges.data, (present[edges.row], present[edges.col])), (len(rows),) * 2
                    )
                    self._networks.append((source.name, links, edges))
                places.append(self._places[key])
        return places

    @property
    def _n_edges(self) -> int:
        return sum(edges.nnz for *_, edges in self._networks)

    def cuts(self) -> list[str]:
        cut = f"It holds {self._most:,} of {self._n_edges:,} links, first those of the known ones."
        return [cut] * (self._n_edges > self._most)

    def packed(self) -> list[dict[str, Any]]:
        """Each edge is written once, under its first end, as the gap from that end's last partner."""
        packed = []
        for name, links, edges in self._networks:
            urgency = np.where(self._is_known[edges.row] | self._is_known[edges.col], -1, edges.row)
            kept = np.argsort(urgency, kind="stable")[: edges.nnz * self._most // max(self._n_edges, 1)]
            kept = kept[np.lexsort((edges.col[kept], edges.row[kept]))]
            first, second = edges.row[kept], edges.col[kept]
            gaps = second - np.where(np.diff(first, prepend=-1) > 0, first, np.roll(second, 1))
            counts = np.bincount(first, minlength=len(links))
            packed.append(
                {"name": name, "links": links.tolist(), "counts": counts.tolist(), "gaps": gaps.tolist()}
            )
        return packed
