"""The model behind a ranking, which scores new rows."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from adasampling._engine import mean_probabilities
from adasampling._features import Preparation
from adasampling._ids import IdMatcher
from adasampling._inputs import LabelledMatrix, is_anndata, row_values
from adasampling._messages import counted, first_few, warn
from adasampling._model import Model, member_records, members_from
from adasampling._ranking.columns import Learnt, joined
from adasampling._ranking.fixed import shifted
from adasampling._ranking.query_scale import warn_of_another_scale
from adasampling._ranking.sources import Rule
from adasampling._runtime import one_call, run_tasks
from adasampling._spelling import argument
from adasampling._types import Aliases, Data, PerRow, Record
from adasampling.errors import AdaSamplingError
from adasampling.evidence._motif import MotifRule
from adasampling.evidence._profile import Basis, ProfileRule
from adasampling.evidence._protocol import Query
from adasampling.evidence._signature import SignatureRule
from adasampling.evidence._table import prepared

_UNKNOWN = -1


@dataclass(frozen=True, repr=False, eq=False)
class RankingModel(Model):
    """What a ranking learnt. It gives the ranking's unlabeled rows their own scores, and scores new ones."""

    sees_columns: bool
    evidence: list[Learnt]
    ids: pd.Index | None
    """The rows for which evidence that is tied to ids was learnt."""
    aliases: Aliases | None
    sequences: str | None
    description: str
    shifts: np.ndarray | None = None
    """What its own sets add to the log-odds of each of the ids."""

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
            model without a table, a list of ids will do. Columns on another scale than the ranked
            table's bring a warning.
        sequences, layer, use_rep
            As in ``prioritize``. By default, those that the ranking named.
        n_jobs
            The number of cores; all by default.
        """
        is_flat = pd.api.types.is_list_like(query) and getattr(query, "ndim", 1) == 1
        if is_flat and not is_anndata(query) and not len(self.preparation.columns):
            query = pd.DataFrame(index=pd.Index(list(query), tupleize_cols=False))
        matrix = self._read(query, layer, use_rep)
        preparation = self.preparation.matched(matrix)
        sequences = self.sequences if sequences is None else sequences
        windows = None if sequences is None else row_values(matrix, sequences, argument("sequences"))
        places = self._places(matrix.row_ids, matrix.n_rows)
        # Without its annotations, which a cluster need not be sent.
        bare = LabelledMatrix(matrix.source, matrix.rows, matrix.columns, "query")
        shared = replace(self, preparation=preparation), bare, windows, places
        scores = run_tasks(_score_block, matrix.source.blocks(), *shared, n_jobs=n_jobs)
        warn_of_another_scale(preparation, matrix.source)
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

    def _to_record(self) -> Record:
        return {
            "kind": "ranking",
            "description": self.description,
            "axis": self.axis,
            "layer": self.layer,
            "use_rep": self.use_rep,
            "sequences": self.sequences,
            "preparation": self.preparation.to_record(),
            "uses_table": self.sees_columns,
            "evidence": [_evidence_record(part) for part in self.evidence],
            "ids": self.ids,
            "shifts": self.shifts,
            "aliases": self.aliases,
            "members": member_records(self.members),
        }

    @classmethod
    def _from_record(cls, saved: Record) -> Self:
        return cls(
            description=saved["description"],
            axis=saved["axis"],
            layer=saved["layer"],
            use_rep=saved["use_rep"],
            sequences=saved["sequences"],
            preparation=Preparation.from_record(saved["preparation"]),
            sees_columns=saved["uses_table"],
            evidence=[_evidence_from(part, place) for place, part in enumerate(saved["evidence"])],
            ids=saved["ids"],
            shifts=saved.get("shifts"),
            aliases=saved["aliases"],
            members=members_from(saved["members"]),
        )


def _score_block(
    model: RankingModel,
    matrix: LabelledMatrix,
    windows: pd.Series | None,
    places: np.ndarray | None,
    rows: slice,
) -> tuple[np.ndarray, int]:
    """Return the scores, and how many values were missing."""
    given, learnt = matrix.finite_rows(rows), []
    clean = model.preparation.cleaning.apply(given)
    query = Query(clean, prepared(model.preparation, clean), None if windows is None else windows.iloc[rows])
    for part in model.evidence:
        mean, spread = part.mean[:, None], part.spread[:, None]
        if part.rule is not None:
            learnt.append((part.rule.columns(query).T.astype(np.float32) - mean) / spread)
        elif places is not None:
            learnt.append(np.where(places[rows] == _UNKNOWN, -mean / spread, part.values[:, places[rows]]))
    X = joined(query.prepared if model.sees_columns else None, learnt)
    scores = mean_probabilities(model.members, X, n_jobs=1)[:, 1]
    if model.shifts is not None and places is not None:
        scores = shifted(scores, model.shifts[places[rows]] * (places[rows] != _UNKNOWN))
    return scores.copy(), int(model.preparation.cleaning.gaps(given).sum())


def _evidence_record(part: Learnt) -> Record:
    scale = {"mean": part.mean, "spread": part.spread}
    match part.rule:
        case MotifRule(log_odds):
            return {"kind": "motif", "log_odds": log_odds, **scale}
        case SignatureRule(weights, offset):
            return {"kind": "signature", "weights": weights, "offset": offset, **scale}
        case ProfileRule(Basis(view, landmarks, centre), coefficients):
            basis = {"view": view, "landmarks": landmarks, "centre": centre}
            return {"kind": "profile", **basis, "coefficients": coefficients, **scale}
    return {"kind": "by_id", "values": part.values, **scale}


def _evidence_from(saved: Record, place: int) -> Learnt:
    rule: Rule
    match saved["kind"]:
        case "motif":
            rule = MotifRule(saved["log_odds"])
        case "signature":
            rule = SignatureRule(saved["weights"], saved["offset"])
        case "profile":
            basis = Basis(saved["view"], saved["landmarks"], saved["centre"])
            rule = ProfileRule(basis, saved["coefficients"])
        case _:
            return Learnt(place, saved["values"], saved["mean"], saved["spread"])
    return Learnt(place, np.empty((len(saved["mean"]), 0)), saved["mean"], saved["spread"], rule)
