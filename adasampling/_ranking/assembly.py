"""Put the fits and scores of one set together as a ``Ranking``."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import Matches
from adasampling._messages import counted
from adasampling._ranking.controls import fame_ranks, sources_alone
from adasampling._ranking.design import Design
from adasampling._ranking.explanation import Explainer
from adasampling._ranking.listing import Listing, best_first
from adasampling._ranking.method import Ensemble, Method
from adasampling._ranking.model import RankingModel
from adasampling._ranking.plan import Plan
from adasampling._ranking.result import Ranking
from adasampling._ranking.scoring import Scored
from adasampling._ranking.study import Fit, Study
from adasampling._ranking.table import Table, uses_hgnc
from adasampling._ranking.validation import FAME, beats, summarise
from adasampling.evidence._similarity import listed

N_EXPLAINED = 100
_LONGEST_SHORT_LIST = 1000


def assemble(table: Table, study: Study, plan: Plan, fits: Sequence[Fit], scored: Scored) -> Ranking:
    """The first of ``fits`` is the final one."""
    design, options, ensemble = study.final_design(plan), table.options, fits[0].ensembles[0]
    parts = design.frozen(fits[0].parts, plan.positives)
    explainer = Explainer(design, parts, ensemble.members, plan.positives, table.ids, options.aliases)
    explained, n_tied = _best_candidates(plan, scored.scores, plan.eligible)
    explanation = overall = explainer.explain(explained)
    if (shown := plan.shown()) is not None and plan.roles.candidates is not None:
        best, n_tied = _best_candidates(plan, scored.scores, shown)
        explained = shown if len(shown) <= _LONGEST_SHORT_LIST else best
        explanation = explainer.explain(explained)
    texts = {"top_features": explanation.top_features} | ({"why": explanation.why} if options.sources else {})
    n_missing, with_names = design.columns.survey.n_filled, uses_hgnc(options)
    listing = Listing(
        table.ids, table.merged_into, plan, scored.scores, scored.spread, n_missing, scored.ranks[0],
        explained, texts, with_names,
    )  # fmt: skip

    tested, names = plan.tested, [method.name for method in study.methods if plan.validated]
    ranks = dict(zip(names, scored.ranks[:, tested], strict=False))
    settings = _settings(table, study, plan, ensemble)
    if plan.validated and (fame := fame_ranks(design, plan)) is not None:
        ranks[FAME] = fame[tested]
        settings["beats_fame"] = beats(scored.ranks[0, tested], ranks[FAME], plan.groups[tested])
    validation = summarise(ranks, plan.groups[tested], settings["n_compared"])
    sources, gains = sources_alone(study, plan, fits), overall.lifts.clip(lower=0).sum()
    sources["weight"] = gains / (gains.sum() or 1)
    if not design.sources and plan.validated:
        sources["auroc"] = validation["auroc"].iloc[0]

    held_out_ids = table.ids[plan.positives[tested]]
    ties = f"{n_tied:,} candidates tie for first place, and are listed in the order of the table."
    return Ranking(
        table=listing.table,
        validation=validation,
        unmatched=plan.matches.unmatched,
        ambiguous=plan.matches.ambiguous,
        matched={given: found for given, found in plan.matches.found.items() if given != found},
        held_out=pd.DataFrame(ranks, held_out_ids),
        importance=overall.importance,
        motif=design.motif(plan.positives),
        left_out=design.columns.survey.left_out,
        notes=[*plan.notes, *[ties] * (n_tied >= 10), *common_notes(table, study), *remarks(table, study)],
        settings=settings,
        table_rows=listing.table_rows,  # type: ignore[arg-type]
        sources=sources[["auroc", "coverage", "weight", "release"]],
        model=_model(table, explainer, settings),
        cautions=list(plan.giveaways),
        held_out_scores=pd.DataFrame(
            dict(zip(names, scored.held_out_scores[:, tested], strict=False)), held_out_ids
        ),
        matching=matching_table({"positives": plan.matches} | plan.roles.matches),
        _explainer=explainer,
    )


def common_notes(table: Table, study: Study) -> list[str]:
    """What the user should look at, whatever the set. These are also given as warnings."""
    return [*study.design.notes, *table.cautions, *study.plans[0].roles.cautions]


def remarks(table: Table, study: Study) -> list[str]:
    columns, notes = study.design.columns, []
    if columns.projection is not None:
        notes.append(
            f"Reduced {len(columns.names):,} columns to {columns.prepared.shape[1]} principal "
            "components and a signature of the positives."
        )
    return [*notes, *table.remarks, *study.plans[0].roles.remarks]


def common_settings(table: Table, study: Study) -> dict[str, Any]:
    columns = study.design.columns
    return {"classifier": study.methods[0].name, **table.options.recorded()} | {
        "n_features": len(columns.names),
        "n_components": 0 if columns.projection is None else columns.prepared.shape[1],
        "n_rows": len(table.ids),
        "inputs": _inputs(study.design),
    }


def _inputs(design: Design) -> str:
    columns = design.columns
    table = counted(len(columns.names), "column")
    table += "" if columns.projection is None else f" as {columns.prepared.shape[1]} components"
    others = [source.name for source in design.sources if not source.offers("column_direction")]
    return listed([table] * bool(len(columns.names)) + others, limit=12)


def _best_candidates(plan: Plan, scores: np.ndarray, among: np.ndarray | None) -> tuple[np.ndarray, int]:
    """Return the rows to explain, and how many candidates tie for first place."""
    open_rows = plan.roles.mask(among)
    open_rows[plan.positives] = open_rows[plan.roles.negatives] = False
    rows = np.flatnonzero(open_rows)
    if len(rows) > N_EXPLAINED:
        rows = rows[scores[rows] >= np.partition(scores[rows], -N_EXPLAINED)[-N_EXPLAINED]]
    n_tied = int(np.count_nonzero(scores[rows] == scores[rows].max(initial=0)))
    return best_first(scores, rows)[:N_EXPLAINED], n_tied


def _settings(table: Table, study: Study, plan: Plan, ensemble: Ensemble) -> dict[str, Any]:
    return common_settings(table, study) | {
        "n_rounds": ensemble.n_rounds,
        "n_rounds_reason": _reason(study.methods[0], ensemble),
        "n_folds": len(plan.tested_folds),
        "n_positives": len(plan.positives),
        "n_compared": int(plan.compared().sum()),
    }


def _reason(method: Method, ensemble: Ensemble) -> str:
    if method.n_rounds is not None:
        return "set by the caller"
    if np.isnan(ensemble.rounds_gain):
        return "too few positives to try adaptive rounds"
    clear = "a clear gain" if ensemble.n_rounds else "no clear gain"
    return f"adaptive rounds changed the held-out AUROC by {ensemble.rounds_gain:+.3f}, {clear}"


def _model(table: Table, explainer: Explainer, settings: dict[str, Any]) -> RankingModel:
    design, options = explainer.design, table.options
    parts = [*explainer.parts, *design.context]
    by_id = any(part.rule is None for part in parts)
    known = counted(settings["n_positives"], "positive")
    return RankingModel(
        preparation=design.columns.preparation,
        members=explainer.members,
        axis=options.axis,
        layer=options.layer,
        use_rep=options.use_rep,
        sees_columns=bool(design.n_direct),
        evidence=[part if part.rule is None else replace(part, values=part.values[:, :0]) for part in parts],
        ids=table.ids if by_id else None,
        aliases=options.aliases if by_id else None,
        sequences=options.sequences if isinstance(options.sequences, str) else None,
        description=f"{settings['classifier']}, trained on {known} with {settings['inputs']}.",
    )


def matching_table(by_role: dict[str, Matches]) -> pd.DataFrame:
    rows: list[tuple[Any, ...]] = []
    for role, matches in by_role.items():
        if role != "background":
            rows += [(role, given, found, matches.how[given]) for given, found in matches.found.items()]
            lost = {
                given: "ambiguous" if given in matches.ambiguous else "not found"
                for given in matches.unmatched
            }
            rows += [(role, given, None, how) for given, how in lost.items()]
    return pd.DataFrame(rows, columns=["role", "given", "id", "how"], dtype=object)
