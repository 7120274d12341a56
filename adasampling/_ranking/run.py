"""Run the final fit and the folds of every set as one batch of tasks, and assemble the rankings."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from adasampling._engine import mean_probabilities, spawn_seeds
from adasampling._ranking.explanation import N_EXPLAINED, explain, scores_with_stability
from adasampling._ranking.features import Features
from adasampling._ranking.method import Method
from adasampling._ranking.plan import Plan
from adasampling._ranking.result import Ranking
from adasampling._ranking.table import Table
from adasampling._ranking.validation import NEVER_HELD_OUT, ranks_among, summarise
from adasampling._runtime import progress_bar, run_tasks
from adasampling.errors import AdaSamplingError

# Further members steady the order of near neighbours, but no longer move a summary of ranks.
_MOST_MEMBERS_IN_A_FOLD = 15


@dataclass(frozen=True)
class FinalFit:
    scores: pd.DataFrame
    explained: np.ndarray
    top_features: list[str]
    importance: pd.Series
    n_rounds: int
    rounds_gain: float


@dataclass(frozen=True)
class Run:
    """``methods`` are the one in use, then the baseline."""

    methods: tuple[Method, Method]
    background: np.ndarray | None
    seed: int
    n_jobs: int | None

    def rank(
        self, table: Table, plans: list[Plan], settings: dict[str, Any], progress: bool | None
    ) -> list[Ranking | AdaSamplingError]:
        tasks = [(plan, fold) for plan in plans for fold in (None, *range(plan.folds.max() + 1))]
        with progress_bar(progress, len(tasks), "ensemble") as bar:
            outcomes = run_tasks(_attempt, tasks, table.features, self, n_jobs=self.n_jobs, bar=bar)
        rankings: list[Ranking | AdaSamplingError] = []
        for plan in plans:
            own = [outcomes.pop(0) for _ in range(plan.folds.max() + 2)]
            failure = next((outcome for outcome in own if isinstance(outcome, AdaSamplingError)), None)
            rankings.append(failure or self._assemble(table, plan, own[0], own[1:], settings))
        return rankings

    def final_fit(self, features: Features, plan: Plan) -> FinalFit:
        ensemble = self.methods[0].fit(features, plan.positives, plan.groups, self.seed)
        scores = scores_with_stability(ensemble, self.n_jobs)
        order = np.argsort(-scores["score"].to_numpy(), kind="stable")
        explained = order[~np.isin(order, plan.positives)][:N_EXPLAINED]
        texts, importance = explain(features, ensemble, plan.positives, explained, self.n_jobs)
        return FinalFit(scores, explained, texts, importance, ensemble.n_rounds, ensemble.rounds_gain)

    def held_out_ranks(self, features: Features, plan: Plan, fold: int) -> np.ndarray:
        """Held-out positives hide among the unlabeled rows, and are ranked against those never labelled."""
        held_out = plan.folds == fold
        compared = np.arange(features.n_rows) if self.background is None else self.background
        rows = np.concatenate([plan.positives[held_out], compared[~np.isin(compared, plan.positives)]])
        ranks = []
        for method in self.methods:
            seed = spawn_seeds(self.seed, fold + 1)[fold]
            smaller = replace(method, n_estimators=min(method.n_estimators, _MOST_MEMBERS_IN_A_FOLD))
            ensemble = smaller.fit(features, plan.positives[~held_out], plan.groups[~held_out], seed)
            scores = mean_probabilities(ensemble.members, ensemble.X, rows, n_jobs=self.n_jobs)[:, 1]
            ranks.append(ranks_among(*np.split(scores, [np.count_nonzero(held_out)])))
        return np.array(ranks)

    def _assemble(
        self,
        table: Table,
        plan: Plan,
        final: FinalFit,
        fold_ranks: list[np.ndarray],
        settings: dict[str, Any],
    ) -> Ranking:
        ranks = np.full((len(self.methods), len(plan.positives)), np.nan)
        for fold, found in enumerate(fold_ranks):
            ranks[:, plan.folds == fold] = found
        tested = plan.folds != NEVER_HELD_OUT
        by_method = {m.name: row[tested] for m, row in zip(self.methods, ranks, strict=True) if fold_ranks}
        ranked, order = _ranked_table(table, plan, final, ranks[0])
        features, loadings = table.features, table.features.columns.loadings
        return Ranking(
            table=ranked,
            validation=summarise(by_method, plan.groups[tested], plan.n_compared),
            unmatched=plan.matches.unmatched,
            ambiguous=plan.matches.ambiguous,
            matched={given: found for given, found in plan.matches.found.items() if given != found},
            held_out=pd.DataFrame(by_method, index=table.ids[plan.positives[tested]]),
            importance=final.importance,
            motif=None if features.motif is None else features.motif.table(plan.positives),
            left_out=features.columns.cleaned.left_out,
            notes=[*plan.notes, *_tie_notes(ranked), *table.cautions, *table.remarks],
            settings=settings
            | {
                "n_rounds": final.n_rounds,
                "n_rounds_reason": _reason(self.methods[0], final),
                "n_folds": len(fold_ranks),
                "n_positives": len(plan.positives),
                "n_compared": plan.n_compared,
                "n_features": len(features.columns.names),
                "n_components": 0 if loadings is None else loadings.shape[1],
            },
            table_rows=np.argsort(order)[table.merged_into],
        )


def _attempt(features: Features, run: Run, task: tuple[Plan, int | None]) -> Any:
    """Return an error instead of raising it, so that one unusable set does not lose the others."""
    plan, fold = task
    try:
        return run.final_fit(features, plan) if fold is None else run.held_out_ranks(features, plan, fold)
    except AdaSamplingError as error:
        return error


def _ranked_table(
    table: Table, plan: Plan, final: FinalFit, held_out_ranks: np.ndarray
) -> tuple[pd.DataFrame, np.ndarray]:
    n_rows = len(table.ids)
    known, held_out_rank = np.zeros(n_rows, dtype=bool), np.full(n_rows, np.nan)
    known[plan.positives], held_out_rank[plan.positives] = True, held_out_ranks
    top_features = np.full(n_rows, "", dtype=object)
    top_features[final.explained] = final.top_features
    order = np.argsort(-final.scores["score"].to_numpy(), kind="stable")
    ranked = final.scores.assign(
        held_out_rank=held_out_rank,
        n_missing=table.features.columns.cleaned.n_filled,
        top_features=top_features,
    ).iloc[order]
    ranked.insert(1, "rank", np.arange(1, n_rows + 1))
    ranked.insert(2, "known", known[order])
    return ranked.set_axis(table.ids[order]), order


def _tie_notes(ranked: pd.DataFrame) -> list[str]:
    candidates = ranked["score"].to_numpy()[~ranked["known"].to_numpy()]
    n_tied = np.count_nonzero(candidates == candidates[0])
    if n_tied < 10:
        return []
    return [f"{n_tied:,} candidates tie for first place, and are listed in the order of the table."]


def _reason(method: Method, final: FinalFit) -> str:
    if method.n_rounds is not None:
        return "set by the caller"
    if np.isnan(final.rounds_gain):
        return "too few positives to try adaptive rounds"
    clear = "a clear gain" if final.n_rounds else "no clear gain"
    return f"adaptive rounds changed the held-out AUROC by {final.rounds_gain:+.3f}, {clear}"
