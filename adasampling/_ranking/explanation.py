"""Why a row scores as it does: what its log-odds lose when a column or a source is set to its mean."""

from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import logit

from adasampling._engine import Member, mean_probabilities
from adasampling._ids import IdMatcher
from adasampling._messages import first_few, quote
from adasampling._ranking.columns import Columns, Learnt, Matrix
from adasampling._ranking.sources import TABLE
from adasampling._runtime import one_call
from adasampling._types import Aliases
from adasampling.errors import AdaSamplingError
from adasampling.evidence._reasons import strongest_columns

_SOURCES_NAMED = 3
_LEAST_SHARE_NAMED = 0.1
_ROWS_AT_ONCE = 500


@dataclass(frozen=True)
class Explanation:
    """Of some rows. The tables are rows × sources."""

    lifts: pd.DataFrame
    reasons: pd.DataFrame
    top_features: list[str]
    importance: pd.Series

    @property
    def shares(self) -> pd.DataFrame:
        gains = self.lifts.clip(lower=0)
        return gains.div(gains.sum(axis=1).clip(lower=1e-12), axis=0)

    @property
    def why(self) -> list[str]:
        """For each row, the first reason of each of the sources that lift it most."""
        shares, sources, texts = self.shares.to_numpy(), self.lifts.columns.tolist(), []
        orders = np.argsort(-shares, kind="stable")[:, :_SOURCES_NAMED].tolist()
        for order, own, reasons in zip(orders, shares.tolist(), self.reasons.to_numpy(), strict=True):
            named = (reasons[at] or f"{sources[at]} (high)" for at in order if own[at] >= _LEAST_SHARE_NAMED)
            texts.append("; ".join(dict.fromkeys(reason.partition("; ")[0] for reason in named)))
        return texts


@dataclass(frozen=True)
class Explainer:
    columns: Columns
    learnt: list[Learnt]
    members: list[Member]
    positives: np.ndarray
    ids: pd.Index
    aliases: Aliases | None
    own_shifts: np.ndarray | None = None

    def row_of(self, given: Hashable) -> np.ndarray:
        if not isinstance(given, Hashable):
            raise AdaSamplingError(f"explain takes one id, not a {type(given).__name__}.")
        known = given
        if given not in self.ids:
            matches = IdMatcher(self.ids, self.aliases).match([given])
            if matches.unmatched:
                choices = f" It may mean {first_few(matches.ambiguous[given])}." if matches.ambiguous else ""
                raise AdaSamplingError(f"No row has the id {quote(given)}.{choices}")
            known = matches.found[given]
        return np.flatnonzero(self.ids.isin([known]))[:1]

    @one_call
    def explain(self, rows: np.ndarray, n_leading: int | None = None) -> Explanation:
        """The importance goes by the first ``n_leading`` rows, or by all."""
        columns, matrix = self.columns, Matrix(self.columns, self.learnt)
        X = matrix[rows]
        own = matrix.groups == np.arange(len(columns.sources))[:, None]
        direct = np.eye(columns.n_direct, X.shape[1], dtype=bool)
        by_direct, by_source = np.split(self._lifts(X, np.vstack([direct, own])), [columns.n_direct], axis=1)
        in_table = np.array([source.sums_the_table for source in columns.sources], dtype=bool)
        by_column = self._by_column(rows, by_direct, by_source[:, in_table])
        names = columns.table.names
        of_table = strongest_columns(columns.table, rows, by_column) if len(names) else []

        source_names = np.array([source.name for source in columns.sources], dtype=object)
        lifts = pd.DataFrame(by_source, self.ids[rows], source_names)
        reasons = pd.DataFrame(
            {
                s.name: of_table if s.sums_the_table else s.reasons(self.positives, rows)
                for s in columns.sources
            },
            lifts.index,
        )
        if columns.n_direct:
            whole = self._lifts(X, np.atleast_2d(direct.any(axis=0))) if len(own) else by_direct.sum(axis=1)
            lifts.insert(0, TABLE, whole)
            reasons.insert(0, TABLE, of_table)

        names = pd.Index([*names, *source_names[~in_table]], tupleize_cols=False)
        by_feature = np.hstack([by_column, by_source[:, ~in_table]])
        scores = pd.DataFrame(X @ (own[~in_table] * matrix.weights).T, columns=source_names[~in_table])
        if self.own_shifts is not None and columns.own_sets:
            name, shifts = columns.own_sets.name, self.own_shifts[rows]
            lifts[name], scores[name], reasons[name] = (
                shifts,
                shifts,
                columns.own_sets.reasons(self.positives, rows),
            )
            names, by_feature = names.append(pd.Index([name])), np.column_stack([by_feature, shifts])
        total = by_feature[:n_leading].clip(0).sum(axis=0)
        importance = pd.Series(total / (total.sum() or 1), names, name="importance")
        texts = strongest_columns(columns.table, rows, by_feature, scores)
        return Explanation(lifts, reasons, texts, importance.sort_values(ascending=False, kind="stable"))

    def _lifts(self, X: np.ndarray, removed: np.ndarray) -> np.ndarray:
        """Return rows × masks. A column's mean is 0."""
        kept = np.vstack([~removed, np.ones(X.shape[1], dtype=bool)])
        lifts = [np.empty((0, len(removed)))]
        for start in range(0, len(X), _ROWS_AT_ONCE):
            variants = (X[start : start + _ROWS_AT_ONCE, None, :] * kept).reshape(-1, X.shape[1])
            scores = mean_probabilities(self.members, variants, n_jobs=1)[:, 1]
            log_odds = logit(scores.clip(1e-12, 1 - 1e-12)).reshape(-1, len(kept))
            lifts.append(log_odds[:, -1:] - log_odds[:, :-1])
        return np.concatenate(lifts)

    def _by_column(self, rows: np.ndarray, by_direct: np.ndarray, by_sum: np.ndarray) -> np.ndarray:
        """Components and some sources are sums over the table's columns, so their lifts are shared out."""
        table = self.columns.table
        terms = table.terms(rows)
        maps = [s.evidence.column_direction(self.positives) for s in self.columns.sources if s.sums_the_table]
        if not maps:
            return by_direct
        if self.columns.n_direct:
            maps.insert(0, table.by_name(np.eye(self.columns.n_direct)))
        directions, lifts = np.column_stack(maps), np.hstack([by_direct, by_sum])
        sums = terms @ directions
        # One slope for all rows: a row's own would explode where its sum happens to be near 0.
        slopes = (lifts * sums).sum(axis=0) / (np.square(sums).sum(axis=0) + 1e-12)
        return terms * (directions @ slopes)
