"""The model behind a ranking, which scores new rows."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from adasampling._engine import mean_probabilities
from adasampling._features import Preparation
from adasampling._ids import IdMatcher
from adasampling._inputs import LabelledMatrix, RowSource, is_anndata, row_values
from adasampling._messages import counted, first_few, warn
from adasampling._model import Model
from adasampling._ranking.design import Part, joined
from adasampling._runtime import one_call, run_tasks
from adasampling._spelling import argument
from adasampling._types import Aliases, Data, PerRow
from adasampling.errors import AdaSamplingError
from adasampling.evidence._columns import prepared
from adasampling.evidence._motif import MotifRule
from adasampling.evidence._profile import Basis, ProfileRule
from adasampling.evidence._protocol import Query
from adasampling.evidence._signature import SignatureRule

_UNKNOWN = -1


@dataclass(frozen=True, repr=False, eq=False)
class RankingModel(Model):
    """What a ranking learnt. It gives the ranking's unlabeled rows their own scores, and scores new ones."""

    sees_columns: bool
    evidence: list[Part]
    ids: pd.Index | None
    """The rows for which evidence that is tied to ids was learnt."""
    aliases: Aliases | None
    sequences: str | None
    description: str

    @one_call
    def predict(
        self,
        query: Data | Iterable[Hashable],
        *,
        sequences: PerRow | None = None,
        layer: str | None = None,
        use_rep: str | None = None,
        n_jobs: int | None = None,
    ) -> pd.Series:
        """Return a score for each row of ``query``, in its order.

        Parameters
        ----------
        query
            A table, whose columns are matched by name. Extra ones are ignored, and missing ones filled. For a
            model without a table, a list of ids will do.
        sequences, layer, use_rep
            As in ``prioritize``. By default, those that the ranking named.
        n_jobs
            The number of cores; all by default.
        """
        is_list = (
            pd.api.types.is_list_like(query) and getattr(query, "ndim", 1) == 1 and not is_anndata(query)
        )
        if is_list and not len(self.preparation.columns):
            query = pd.DataFrame(index=pd.Index(list(query), tupleize_cols=False))
        matrix, preparation = self._read(query, layer, use_rep)
        sequences = self.sequences if sequences is None else sequences
        windows = None if sequences is None else row_values(matrix, sequences, argument("sequences"))
        places = self._places(matrix.row_ids, matrix.n_rows)
        job = _Job(self, preparation, matrix.rows, matrix.columns, windows, places)
        scores = run_tasks(_score_block, matrix.source.blocks(), matrix.source, job, n_jobs=n_jobs)
        if n_filled := sum(count for _, count in scores):
            warn(
                f"Filled {counted(n_filled, 'missing value')} with the medians that the model was fitted on."
            )
        return pd.Series(np.concatenate([block for block, _ in scores]), matrix.rows.copy(), name="score")

    def _places(self, ids: pd.Index | None, n_rows: int) -> np.ndarray | None:
        """Return where each row of a query stands in the evidence that is tied to ids."""
        if self.ids is None:
            return None
        if ids is None and not self.ids.equals(pd.RangeIndex(n_rows)):
            raise AdaSamplingError("The model's evidence is tied to ids, so the query's rows need names.")
        if len(self.preparation.columns) and [*map(str, self.ids[:3])] == ["0", "1", "2"]:
            warn(
                "The model's evidence is tied to row numbers, so the scores are right only if these rows "
                "are the ones that it ranked."
            )
        if ids is None or ids.equals(self.ids):
            return np.arange(n_rows)
        matches = IdMatcher(self.ids, self.aliases).match(ids)
        if not matches.found and not len(self.preparation.columns):
            raise AdaSamplingError(
                f"The model knows none of the query's ids, which begin {first_few(ids[:3])}. "
                f"Its own begin {first_few(self.ids[:3])}."
            )
        if matches.unmatched:
            warn(
                f"The model has no evidence for {counted(len(matches.unmatched), 'id')}, which may lower "
                f"their scores: {first_few(matches.unmatched)}."
            )
        place_of = dict(zip(self.ids[::-1], range(len(self.ids))[::-1], strict=True))
        return np.array([place_of[matches.found[i]] if i in matches.found else _UNKNOWN for i in ids])

    def __repr__(self) -> str:
        return f"RankingModel: {self.description}"


@dataclass(frozen=True)
class _Job:
    model: RankingModel
    preparation: Preparation
    ids: pd.Index
    columns: pd.Index
    windows: pd.Series | None
    places: np.ndarray | None


def _score_block(source: RowSource, job: _Job, rows: slice) -> tuple[np.ndarray, int]:
    given = LabelledMatrix(source, job.ids, job.columns, "query").finite_rows(rows)
    clean = job.preparation.cleaning.apply(given)
    windows = None if job.windows is None else job.windows.iloc[rows]
    query, learnt = Query(job.ids[rows], clean, prepared(job.preparation, clean), windows), []
    for part in job.model.evidence:
        mean, spread = part.mean[:, None], part.spread[:, None]
        if part.rule is not None:
            learnt.append((part.rule.columns(query).T.astype(np.float32) - mean) / spread)
        elif job.places is not None:
            places = job.places[rows]
            learnt.append(np.where(places == _UNKNOWN, -mean / spread, part.values[:, places]))
    X = joined(query.prepared if job.model.sees_columns else None, learnt)
    scores = mean_probabilities(job.model.members, X, n_jobs=1)[:, 1]
    return scores.copy(), int(job.preparation.cleaning.gaps(given).sum())


SAVED_CLASSES = (RankingModel, Part, MotifRule, SignatureRule, ProfileRule, Basis)
