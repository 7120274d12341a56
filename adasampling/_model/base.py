"""The base of the models."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from adasampling._engine import Member
from adasampling._features import Preparation
from adasampling._inputs import LabelledMatrix, as_matrix, is_anndata
from adasampling._model.file import write_model
from adasampling._registry.saving import restored, saved
from adasampling._types import Axis, Data, FilePath, Record


@dataclass(frozen=True, repr=False, eq=False)
class Model(ABC):
    """A preparation, and the members that were trained on its output."""

    preparation: Preparation
    members: list[Member]
    axis: Axis
    layer: str | None
    use_rep: str | None

    def save(self, path: FilePath) -> None:
        """Write the model to one HDF5 file of plain arrays and text, which ``load_model`` opens."""
        write_model(self._to_record(), path)

    @abstractmethod
    def _to_record(self) -> Record:
        """Return what is saved. Its keys are the format in ``docs/formats.md``, and outlive any renaming."""

    def _read(self, query: Data, layer: str | None = None, use_rep: str | None = None) -> LabelledMatrix:
        """An AnnData is read as the reference was."""
        if is_anndata(query) and layer is None and use_rep is None:
            layer, use_rep = self.layer, self.use_rep
        options = {"axis": self.axis, "layer": layer, "use_rep": use_rep, "skip_text": True, "stream": True}
        wanted, table = query, isinstance(query, pd.DataFrame) and self.axis == "obs"
        if isinstance(query, pd.DataFrame) and table and self.preparation.named:
            # An extra column is ignored whatever it holds. If too few are shared, the error should show them.
            shared = query.columns.map(str).isin(self.preparation.columns.map(str))
            if 2 * shared.sum() >= len(self.preparation.columns):
                wanted = query.iloc[:, np.flatnonzero(shared)]
        matrix = as_matrix(wanted, name="query", **options)  # type: ignore[arg-type]
        return replace(matrix, annotations=query) if table else matrix


def member_records(members: list[Member]) -> list[Record]:
    return [saved(member.fitted) for member in members]


def members_from(records: list[Record]) -> list[Member]:
    return [Member(restored(record), np.empty(0, dtype=np.intp)) for record in records]
