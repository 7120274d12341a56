"""What is known of the training rows: their classes, their weights, and perhaps how many are positive."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np


@dataclass(frozen=True)
class Target:
    """Of two ``codes``, 1 is the positive one. ``hidden_share`` is the unlabeled rows' share of positives."""

    codes: np.ndarray
    weights: np.ndarray
    hidden_share: float | None = None

    @classmethod
    def unweighted(cls, codes: np.ndarray) -> Self:
        return cls(codes, np.ones(len(codes)))

    @property
    def used(self) -> np.ndarray:
        """The positions of the rows that count. A weight of zero leaves a row out."""
        return np.flatnonzero(self.weights)

    @property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes[self.used], minlength=self.codes.max() + 1)

    @property
    def labelled_share(self) -> float:
        return float(np.average(self.codes, weights=self.weights))

    def hidden_share_at(self, prior: float) -> float:
        return (prior - self.labelled_share) / (1 - self.labelled_share)

    def on_rows(self, rows: np.ndarray) -> Self:
        return replace(self, codes=self.codes[rows], weights=self.weights[rows])
