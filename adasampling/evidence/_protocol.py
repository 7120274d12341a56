"""What a source of evidence must offer, and what it may."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeGuard, runtime_checkable

import numpy as np
import pandas as pd

_ROUNDING = 1e-4
_MOST_SETS_AT_ONCE = 32
_CELLS_AT_ONCE = 1 << 22


@runtime_checkable
class Evidence(Protocol):
    """A source of evidence. Its methods are called on a shallow copy, so one object serves many calls.

    ``docs/evidence.md`` shows one. Whatever else it can do is among the ``Abilities``.
    """

    name: str

    def prepare(self, ids: pd.Index) -> object:
        """Get ready for these rows. No label is known yet."""

    def learn(self, positives: np.ndarray) -> np.ndarray:
        """Return one value, or a few, for each row, given the positions of the known positives.

        A positive's own values must come from the other positives alone, as a new row's would. A row of
        which the source knows nothing gets 0.
        """


class Abilities(Protocol):
    """The methods that a source may add, each without the others. Ask ``offers`` before calling one."""

    def covered(self) -> np.ndarray:
        """Whether the source knows each row."""

    def fame(self) -> np.ndarray:
        """How much is known of each row, whatever the positives."""

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]: ...

    def giveaways(self, positives: np.ndarray) -> list[str]:
        """Return reasons to think that the source was made from these positives."""

    def copies(self, rows: np.ndarray) -> np.ndarray:
        """For each of some sorted rows, the position among them of its first copy, or else its own."""

    def vectors(self) -> Any:
        """For pretraining: sparse vectors whose products say how alike rows are, or dense measurements."""

    def weigh(self, weights: np.ndarray) -> None:
        """Take, after ``prepare``, a weight for each row. A positive then counts in proportion to its own."""

    def learn_many(self, sets: Sequence[np.ndarray], wanted: Sequence[int]) -> Iterator[np.ndarray]:
        """Yield what ``learn`` gives for each of the ``wanted`` positions in ``sets``."""


def offers(source: object, ability: Callable[..., object]) -> TypeGuard[Abilities]:
    """A source declines an ability that it inherits by setting the method to None."""
    return getattr(source, ability.__name__, None) is not None


@dataclass(frozen=True)
class Query:
    """A block of new rows, in each form that a rule may need."""

    clean: Any
    prepared: np.ndarray
    windows: pd.Series | None


class Batched:
    """A source that learns many sets in little more than the time of one."""

    _n_rows: int
    _row_weights: np.ndarray | None = None

    def weigh(self, weights: np.ndarray) -> None:
        """Let each positive count in proportion to the weight of its row."""
        self._row_weights = weights

    def _shares(self, rows: np.ndarray) -> np.ndarray:
        weights = np.ones(len(rows), np.float32) if self._row_weights is None else self._row_weights[rows]
        return weights / weights.sum()

    def learn(self, positives: np.ndarray) -> np.ndarray:
        return self._learn_batch([positives])[0].T

    def learn_many(self, sets: Sequence[np.ndarray], wanted: Sequence[int]) -> Iterator[np.ndarray]:
        for batch in batches(wanted, self._n_rows):
            for columns in self._learn_batch([sets[at] for at in batch]):
                yield columns.T

    def _learn_batch(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        """Return sets × columns × rows."""
        raise NotImplementedError

    def _learn_columns(self, sets: Sequence[np.ndarray], wanted: Sequence[int]) -> Iterator[np.ndarray]:
        """Yield sets × rows for each wanted column, for the caller to overwrite. Others may be spared."""
        columns = self._learn_batch(sets)
        return (columns[:, at] for at in wanted)


def left_out(means: np.ndarray, own: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Take each positive's own part out of its mean over the positives. With no other, that leaves 0."""
    rest = 1 - shares
    return np.where(rest > _ROUNDING, (means - shares * own) / np.maximum(rest, _ROUNDING), 0)


def batches(wanted: Sequence[int], n_rows: int) -> list[Sequence[int]]:
    step = int(np.clip(_CELLS_AT_ONCE // n_rows, 2, _MOST_SETS_AT_ONCE))
    return [wanted[start : start + step] for start in range(0, len(wanted), step)]
