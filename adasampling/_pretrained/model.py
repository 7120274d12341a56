"""What ``pretrain`` returns."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._messages import counted, listed
from adasampling._model.file import write_model
from adasampling._types import FilePath, Record

# The parts of a score, which are the first level of a model's weights.
LIST, PREDICTED, ROW, OWN = "list", "predicted", "row", "own"
INTERCEPT = (PREDICTED, "", "intercept")


@dataclass(frozen=True, repr=False, eq=False)
class Pretrained:
    """What a collection of sets teaches about any new one. Give it to ``prioritize`` or ``screen``."""

    ids: pd.Index
    """The rows that it knows."""
    sets: pd.Index
    weights: pd.Series
    """In log-odds, by part, source and column. ``pretrain`` takes them back for a newer collection."""
    release: str
    _words: tuple[str, ...]
    """What a set is, what a member of any is, and what members do to a set."""
    _members: sparse.csr_array
    """Rows × sets."""
    _axes: np.ndarray
    """Where each member of any set lies by its own sets. The lengths of the axes weigh them."""
    _embedding: np.ndarray
    """Where the evidence alone puts each row on those axes."""
    _leverage: np.ndarray
    """For each member, the diagonal of the inverse in ``OwnSets``, by which it leaves itself out."""
    _prior: np.ndarray
    """The standardised log-odds that a row is in any set, which its own membership did not teach."""
    _base: np.ndarray
    """The part of a row's log-odds that is the same for every list."""

    @property
    def sources(self) -> list[str]:
        """The names of the sources that a ranking with this model needs."""
        parts, names = (self.weights.index.get_level_values(level) for level in (0, 1))
        return names[parts == LIST].unique().tolist()

    def _weights_of(self, part: str, source: str = "") -> np.ndarray:
        weights = [own for label, own in self.weights.items() if label[:2] == (part, source)]
        return np.array(weights, np.float32)

    def save(self, path: FilePath) -> None:
        """Write the model to one HDF5 file of plain arrays and text, which ``load_model`` opens."""
        write_model(self._to_record(), path)

    def __repr__(self) -> str:
        sets = counted(len(self.sets), self._words[0])
        rows = f"{len(self._axes):,} of {counted(len(self.ids), 'row')}"
        return f"Pretrained: {sets} that hold {rows}, with {listed(self.sources, limit=12)}."

    def _without(self, sources: Collection[str]) -> Self:
        """Without all its sources, a model only serves ``other_sets``."""
        dropped = [part == LIST and source in sources for part, source, _ in self.weights.index]
        return replace(self, weights=self.weights[~np.array(dropped)])

    def _to_record(self) -> Record:
        by_set = self._members.tocsc()
        return {
            "kind": "pretrained",
            "ids": self.ids,
            "sets": self.sets,
            "weights": self.weights.rename("weight").reset_index(),
            "release": self.release,
            "words": self._words,
            # The gaps between a set's rows take a third of the room of the rows themselves.
            "member_gaps": np.diff(by_set.indices, prepend=0).astype(np.min_scalar_type(-len(self.ids))),
            "set_sizes": np.diff(by_set.indptr),
            "axes": _packed(self._axes),
            "embedding": _packed(self._embedding),
            "leverage": self._leverage,
            "prior": self._prior,
            "base": self._base,
        }

    @classmethod
    def _from_record(cls, saved: Record) -> Self:
        rows, ends = np.cumsum(saved["member_gaps"], dtype=np.int32), np.r_[0, np.cumsum(saved["set_sizes"])]
        entries = np.ones(len(rows), np.float32), rows, ends.astype(np.int32)
        weights = saved["weights"]
        return cls(
            saved["ids"],
            saved["sets"],
            weights.set_index(list(weights.columns[:3]))["weight"],
            saved["release"],
            saved["words"],
            sparse.csc_array(entries, (len(saved["ids"]), len(saved["sets"]))).tocsr(),
            _unpacked(saved["axes"]),
            _unpacked(saved["embedding"]),
            saved["leverage"],
            saved["prior"],
            saved["base"],
        )


def as_saved(points: np.ndarray) -> np.ndarray:
    """Round as a file will, so that a model ranks alike before and after saving."""
    return _unpacked(_packed(points))


def _packed(points: np.ndarray) -> Record:
    """A byte for each number. A row's unit is a power of two, so that packing again changes nothing."""
    unit = np.exp2(np.ceil(np.log2(np.abs(points).max(axis=1, initial=1e-30) / 127))).astype(np.float32)
    return {"multiples": np.rint(points / unit[:, None]).astype(np.int8), "unit": unit}


def _unpacked(saved: Record) -> np.ndarray:
    return saved["multiples"] * saved["unit"][:, None]
