"""What a page needs of the study behind a ``Screen``, beyond its public tables."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from adasampling._inputs import row_values
from adasampling._ranking import Screen
from adasampling._ranking.explanation import Explainer


class ScreenStudy:
    def __init__(self, screen: Screen) -> None:
        ranker = screen._ranker
        self._table, self._study, self._places = ranker.table, ranker.study, ranker.places
        self.design = self._study.design
        listed = self._study.plans[0].roles.candidates
        self.rows = np.arange(len(self._table.ids)) if listed is None else listed
        """The row of the data behind each row of the scores."""

    def known(self, name: Any) -> tuple[np.ndarray, np.ndarray]:
        """Return a set's positives among the rows of the scores, and which of all its positives those are."""
        positives = self._study.plans[self._places[name]].positives
        is_scored = np.isin(positives, self.rows, kind="table")
        return np.searchsorted(self.rows, positives[is_scored]), is_scored

    def n_compared(self, name: Any) -> int:
        return int(self._study.plans[self._places[name]].compared().sum())

    def explainers(self, names: pd.Index) -> Iterator[Explainer]:
        """Repeat the final fit of these sets. ``screen[name]`` would repeat every fold too."""
        wanted, design = [self._places[name] for name in names], self._study.design_in(None)
        for at, fit in zip(wanted, self._study.fits(None, wanted), strict=True):
            members, positives = fit.ensembles[0].members, self._study.plans[at].positives
            yield Explainer(
                design, fit.parts, members, positives, self._table.ids, self._table.options.aliases
            )

    def windows(self) -> np.ndarray | None:
        sequences = self._table.options.sequences
        if sequences is None or self._table.merged_into is not None:
            return None
        return row_values(self._table.given, sequences, "sequences").to_numpy()[self.rows]
