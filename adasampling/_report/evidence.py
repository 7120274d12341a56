"""What answers "why this row?": each source's part in its score, and its links in the networks."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._ranking import Ranking
from adasampling._ranking.explanation import Explainer
from adasampling._report.listing import most_wanted
from adasampling._report.tables import numbers, texts
from adasampling.evidence import Network

MOST_EDGES = 500_000
# For a whole page. Each keeps the work to a few seconds, whatever the classifier and the table's width.
MOST_EXPLAINED = 21_000
_MOST_PREDICTIONS = 1_500_000
_MOST_VALUES_READ = 30_000_000
_ROWS_AT_ONCE = 3000


@dataclass(frozen=True)
class Explained:
    places: np.ndarray
    """Among the listed rows."""
    lifts: pd.DataFrame
    reasons: pd.DataFrame

    def packed(self) -> dict[str, Any]:
        sources = [
            {"name": name, "lifts": numbers(lifts, 2), "reasons": texts(self.reasons[name])}
            for name, lifts in self.lifts.items()
        ]
        return {"places": numbers(self.places), "sources": sources}


def explain(ranking: Ranking, places: np.ndarray, n_sets: int) -> tuple[np.ndarray, Explained]:
    """Return a line of reasons for each of these ``places`` in the table, and the details of the best."""
    table, explainer = ranking.table, ranking._explainer
    why = table["why" if "why" in table else "top_features"].to_numpy(object)[places]
    chosen = places[:0]
    if explainer is not None:
        chosen = np.flatnonzero(
            most_wanted(table["known"].to_numpy()[places], _affordable(explainer) // n_sets)
        )
    if explainer is None or not len(chosen):
        return why, Explained(chosen, pd.DataFrame(), pd.DataFrame())
    rows = _rows_of(ranking, explainer)[places[chosen]]
    found = [explainer.explain(rows[at : at + _ROWS_AT_ONCE]) for at in range(0, len(rows), _ROWS_AT_ONCE)]
    lines = [line for each in found for line in (each.why if "why" in table else each.top_features)]
    why[chosen] = np.where(why[chosen] == "", np.array(lines, dtype=object), why[chosen])
    lifts, reasons = pd.concat(each.lifts for each in found), pd.concat(each.reasons for each in found)
    return why, Explained(chosen, lifts, reasons)


def _affordable(explainer: Explainer) -> int:
    design = explainer.design
    predictions = len(explainer.members) * (1 + design.n_direct + len(design.sources))
    width = max(len(design.columns.names), 1)
    return min(MOST_EXPLAINED, _MOST_PREDICTIONS // predictions, _MOST_VALUES_READ // width)


def _rows_of(ranking: Ranking, explainer: Explainer) -> np.ndarray:
    """Return the row of the data behind each row of the table."""
    if explainer.ids.is_unique:
        return explainer.ids.get_indexer(ranking.table.index)
    return np.argsort(ranking.table_rows, kind="stable")[np.count_nonzero(ranking.table_rows < 0) :]


class Networks:
    """The edges among the rows of a page. Sets that share a network share its edges."""

    def __init__(self, ids: pd.Index) -> None:
        self._ids, self._is_known = ids, np.zeros(len(ids), dtype=bool)
        self._places: dict[tuple[str, bytes], int] = {}
        self._networks: list[tuple[str, np.ndarray, sparse.coo_array]] = []

    def add(self, ranking: Ranking, known: np.ndarray) -> list[int]:
        """Return the places of this ranking's networks on the page."""
        self._is_known[known], explainer, places = True, ranking._explainer, []
        # An edge between ids that repeat could belong to any of their rows.
        if explainer is None or not explainer.ids.is_unique:
            return []
        for source in explainer.design.sources:
            if isinstance(network := source.evidence, Network):
                key = source.name, network.fame().tobytes()
                if key not in self._places:
                    self._places[key] = len(self._networks)
                    rows = explainer.ids.to_flat_index().get_indexer(self._ids)
                    present, links = np.flatnonzero(rows >= 0), np.where(rows >= 0, network.fame()[rows], 0)
                    edges = sparse.triu(network.neighbours(rows[present], rows[present]), format="coo")
                    ends = present[edges.row], present[edges.col]
                    self._networks.append(
                        (source.name, links, sparse.coo_array((edges.data, ends), [len(rows)] * 2))
                    )
                places.append(self._places[key])
        return places

    @property
    def _n_edges(self) -> int:
        return sum(edges.nnz for *_, edges in self._networks)

    def cuts(self) -> list[str]:
        cut = f"It holds {MOST_EDGES:,} of {self._n_edges:,} edges: those of the known and the best rows."
        return [cut] * (self._n_edges > MOST_EDGES)

    def packed(self) -> list[dict[str, Any]]:
        """Each edge is written once, under its first end, as the gap from that end's last partner."""
        packed = []
        for name, links, edges in self._networks:
            urgency = np.where(self._is_known[edges.row] | self._is_known[edges.col], -1, edges.row)
            kept = np.argsort(urgency, kind="stable")[: edges.nnz * MOST_EDGES // max(self._n_edges, 1)]
            kept = kept[np.lexsort((edges.col[kept], edges.row[kept]))]
            first, second = edges.row[kept], edges.col[kept]
            gaps = second - np.where(np.diff(first, prepend=-1) > 0, first, np.roll(second, 1))
            counts = np.bincount(first, minlength=len(links))
            packed.append(
                {"name": name, "links": links.tolist(), "counts": counts.tolist(), "gaps": gaps.tolist()}
            )
        return packed
