"""Fit and score every set of a screen, and keep only the scores and held-out figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from adasampling._ranking.scoring import score
from adasampling._ranking.study import Study
from adasampling._ranking.table import Table
from adasampling._runtime import progress_bar, run_tasks
from adasampling.errors import AdaSamplingError

_SETS_IN_A_TASK = 400


@dataclass
class Scan:
    scores: np.ndarray
    """Sets × the rows that are shown."""
    held_out: list[np.ndarray]
    """For each set, 2 × positives: the held-out ranks and scores."""
    failures: dict[int, str]


def scan_all(table: Table, study: Study) -> Scan:
    tasks: list[tuple[int | None, list[int]]] = []
    # A classifier that fits each set on its own is slow enough for small tasks, which spread better.
    step = _SETS_IN_A_TASK if study.methods[0].plugin.shares_strength else 4
    for fold in study.folds():
        wanted = [at for at, plan in enumerate(study.plans) if fold is None or fold in plan.tested_folds]
        tasks += [(fold, wanted[start : start + step]) for start in range(0, len(wanted), step)]
    with progress_bar(table.options.progress, len(tasks), "batch") as bar:
        outcomes = run_tasks(_scan_sets, tasks, study, n_jobs=table.options.n_jobs, bar=bar)
    shown = study.plans[0].roles.candidates
    scan = Scan(
        np.empty((len(study.plans), len(table.ids) if shown is None else len(shown)), dtype=np.float32),
        [np.full((2, len(plan.positives)), np.nan) for plan in study.plans],
        {},
    )
    for fold, wanted in tasks:
        for at, outcome in zip(wanted, outcomes.pop(0), strict=True):
            if isinstance(outcome, str):
                scan.failures[at] = outcome
            elif fold is None:
                scan.scores[at] = outcome
            else:
                scan.held_out[at][:, study.plans[at].folds == fold] = outcome
    return scan


def _scan_sets(study: Study, task: tuple[int | None, Sequence[int]]) -> list[np.ndarray | str]:
    """Return a failure as its message, and go on, so that one unusable set does not lose the others."""
    (fold, wanted), outcomes = task, list[np.ndarray | str]()
    while len(outcomes) < len(wanted):
        try:
            for fit in study.fits(fold, wanted[len(outcomes) :]):
                plan = study.plans[wanted[len(outcomes)]]
                scored = score(study, plan, [fit])
                if fold is None:
                    scores = np.where(plan.roles.mask(plan.eligible), scored.scores, np.nan).astype(
                        np.float32
                    )
                    outcomes.append(
                        scores if plan.roles.candidates is None else scores[plan.roles.candidates]
                    )
                else:
                    outcomes.append(np.vstack([scored.ranks, scored.held_out_scores])[:, plan.folds == fold])
        except AdaSamplingError as error:
            outcomes.append(str(error))
    return outcomes
