"""Position on the genome as evidence: neighbours are often deleted together, or are paralogues."""

import numpy as np
import pandas as pd

from adasampling._messages import listed
from adasampling.evidence._annotations import Annotations
from adasampling.evidence._similarity import strongest_first

_STEP = 500_000
_STEPS_IN_A_WINDOW = 4
_REACH = f"{_STEP * _STEPS_IN_A_WINDOW / 1e6:g} Mb"


class Position(Annotations):
    """Annotations whose terms are overlapping windows. A gene is in those that hold its midpoint."""

    # Every gene is in as many windows, however much it was studied.
    fame = None  # type: ignore[assignment]
    # No list of positives can have shaped the genome.
    giveaways = None  # type: ignore[assignment]
    # It must stay out of what is pretrained, so that it can be left out within a locus.
    vectors = None  # type: ignore[assignment]

    def __init__(self, places: pd.DataFrame, *, name: str, release: str) -> None:
        """``places`` has the columns ``chrom``, ``start`` and ``end``, and goes by gene."""
        midpoints = (places["start"].to_numpy(np.int64) + places["end"].to_numpy(np.int64)) // 2
        windows: dict[tuple[str, int], list[str]] = {}
        steps = (midpoints // _STEP).tolist()
        for gene, chromosome, step in zip(places.index.tolist(), places["chrom"], steps, strict=True):
            for first in range(step - _STEPS_IN_A_WINDOW + 1, step + 1):
                windows.setdefault((chromosome, first), []).append(gene)
        super().__init__(windows, name=name, release=release)

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        """Name the positives that share a window with each row, those that share the most first."""
        shared = self._members[self._node[rows]] @ self._members[self._node[positives]].T
        shared.sort_indices()
        names, texts = self._rows[positives].to_numpy(), []
        for row, near in zip(rows, strongest_first(shared), strict=True):
            near = near[positives[near] != row]
            texts.append(f"lies within {_REACH} of {listed(names[near])}" if len(near) else "")
        return texts
