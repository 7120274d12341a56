"""The steps that one set and a thousand share, in the order in which they run."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from adasampling._messages import first_few, warn
from adasampling._ranking.assembly import assemble
from adasampling._ranking.design import Design
from adasampling._ranking.method import Method
from adasampling._ranking.plan import FEWEST_TO_VALIDATE, Plan, plan_set
from adasampling._ranking.result import Ranking
from adasampling._ranking.scoring import score
from adasampling._ranking.selection import find_roles, find_rows, match_notes
from adasampling._ranking.study import Fit, Study
from adasampling._ranking.table import Table
from adasampling._runtime import progress_bar, run_tasks
from adasampling._spelling import advice
from adasampling.errors import AdaSamplingError
from adasampling.evidence._columns import giveaway_note

Item = TypeVar("Item")
Result = TypeVar("Result")


class Sets:
    """Runs a step for each set. One that fails is put aside with its reason, unless it was the last."""

    def __init__(self, alone: bool = False) -> None:
        self.skipped: dict[Any, str] = {}
        self._alone = alone

    def each(self, step: Callable[[Item], Result], items: Mapping[Any, Item]) -> dict[Any, Result]:
        results = {}
        for name, item in items.items():
            try:
                results[name] = step(item)
            except AdaSamplingError as error:
                if self._alone:
                    raise
                self.skipped[name] = str(error)
        if not results:
            name, reason = next(iter(self.skipped.items()))
            raise AdaSamplingError(f"No set can be ranked. Set {first_few([name])} was left out: {reason}")
        return results

    def matched(
        self, table: Table, sets: Mapping[Any, Any], eligible: Mapping[Any, Any] | None = None
    ) -> dict[Any, Plan]:
        roles, limits = find_roles(table), _eligible_rows(table, sets, eligible or {})
        return self.each(
            lambda name: plan_set(table, sets[name], roles, limits.get(name)), {n: n for n in sets}
        )

    def prepared(
        self, table: Table, method: Method, plans: dict[Any, Plan]
    ) -> tuple[Design, dict[Any, Plan]]:
        known = np.concatenate([plan.positives for plan in plans.values()])
        design = Design.of(table, method.plugin, known, next(iter(plans.values())).roles.negatives)
        return design, self.each(partial(_with_giveaways, design), plans)


def rank(table: Table, study: Study, at: int, shown_scores: np.ndarray | None = None) -> Ranking:
    """Fit one set of a study finally and in each fold, score the rows, and assemble its ranking."""
    plan, options = study.plans[at], table.options
    folds = [None, *plan.tested_folds]
    with progress_bar(options.progress, len(folds), "ensemble") as bar:
        fits = run_tasks(partial(_fit, at=at), folds, study, n_jobs=options.n_jobs, bar=bar)
    scored = score(study, plan, fits, with_spread=True)
    if shown_scores is not None:
        scored.scores[plan.roles.mask(plan.roles.candidates)] = shown_scores
    return assemble(table, study, plan, fits, scored)


def _eligible_rows(
    table: Table, sets: Mapping[Any, Any], eligible: Mapping[Any, Any]
) -> dict[Any, np.ndarray]:
    if unknown := [name for name in eligible if name not in sets]:
        raise AdaSamplingError(f"eligible names {first_few(unknown)}, but the sets begin {first_few(sets)}.")
    # Many sets share one object, such as the mask of all tyrosines.
    found = {id(rows): rows for rows in eligible.values()}
    for key, selection in found.items():
        found[key], matches = find_rows(table, selection, "eligible")
        for note in match_notes(matches, table, "eligible ids"):
            warn(note)
    return {name: found[id(selection)] for name, selection in eligible.items()}


def _fit(study: Study, fold: int | None, at: int) -> Fit:
    return next(study.fits(fold, [at]))


def _with_giveaways(design: Design, plan: Plan) -> Plan:
    if blind := [source.name for source in design.sources if not source.covered[plan.positives].any()]:
        plan = replace(plan, notes=[*plan.notes, f"No positive is known to the source {first_few(blind)}."])
    # With fewer positives, a real feature could single them out by chance.
    if len(plan.positives) < FEWEST_TO_VALIDATE:
        return plan
    exact, near = design.columns.giveaways(plan.positives)
    if len(exact):
        raise AdaSamplingError(
            f"The column {first_few(exact)} marks exactly the positives, which gives the answer away. "
            + advice(
                "Drop it, or give its name as the positives.",
                "Drop it with --drop-column, or give it as --positives-column.",
            )
        )
    found, compared = giveaway_note(near), plan.compared()
    found += [note for source in design.sources for note in source.giveaways(plan.positives, compared)]
    doubt = "If that comes from the labels, the validation is far too kind: leave it out."
    return replace(plan, giveaways=[f"{note} {doubt}" for note in found])
