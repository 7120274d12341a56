"""``screen``: many sets of positives in one pass."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Unpack

import numpy as np
import pandas as pd

from adasampling._engine import spawn_seeds
from adasampling._ids import Matches
from adasampling._messages import counted, first_few, warn, whole_number
from adasampling._ranking.api import check_sets
from adasampling._ranking.assembly import common_notes, common_settings, matching_table, remarks
from adasampling._ranking.controls import fame_ranks
from adasampling._ranking.method import Method
from adasampling._ranking.options import Options, RankingArguments
from adasampling._ranking.plan import Plan, with_folds
from adasampling._ranking.result import Ranking
from adasampling._ranking.scoring import score
from adasampling._ranking.screen_result import Screen
from adasampling._ranking.study import Study
from adasampling._ranking.table import Table, read_rows
from adasampling._ranking.validation import COLUMNS, beats, figures
from adasampling._ranking.workflow import Sets, rank
from adasampling._runtime import one_call, progress_bar, run_tasks
from adasampling._spelling import argument
from adasampling._types import Data, Rows
from adasampling.errors import AdaSamplingError

MOST_SETS = 50_000
MOST_SCORES = 2_000_000_000
_SETS_IN_A_TASK = 400
_MEMBERS, _MEMBERS_OF_A_CHOSEN_CLASSIFIER = 2, 15
_VALIDATION = ["n_positives", *COLUMNS[:3], "recall_at_100", "has_signal", "median_rank", "recall_at_500"]


@one_call
def screen(
    data: Data | None,
    sets: Mapping[Any, Rows],
    *,
    min_positives: int = 5,
    max_positives: int | None = None,
    eligible: Mapping[Any, Rows] | None = None,
    **options: Unpack[RankingArguments],
) -> Screen:
    """Score every row for each of many sets, and validate each set.

    By default the sets learn together what each source of evidence is worth, and which rows resemble the
    positives of any set. That a row is itself in another set never counts for it.

    Parameters
    ----------
    data
        As in ``prioritize``.
    sets
        The positives of each set, as ``read_gene_sets`` gives.
    min_positives, max_positives
        A set with fewer or more positives among the rows is skipped.
    eligible
        For some sets, the only rows that could belong, such as tyrosines. The others get no score.
    **options
        Those of ``prioritize``, such as ``evidence``, ``aliases``, ``cv`` and ``classifier``. Here the
        default classifier is ``"stack"`` with 2 members (15 for any other), and ``n_rounds`` is 0.
    """
    check_sets(sets, MOST_SETS, "Screen them in parts.")
    members = _MEMBERS if options.get("classifier") in (None, "stack") else _MEMBERS_OF_A_CHOSEN_CLASSIFIER
    options.setdefault("n_estimators", members)
    options.setdefault("n_rounds", 0)
    settings, steps = Options(**options), Sets()
    sizes = _Sizes.of(min_positives, max_positives)
    method, (fit_seed, fold_seed) = Method.of(settings, "stack"), spawn_seeds(settings.random_state, 2)
    table = replace(read_rows(data, sets.values(), settings), hints=False)
    plans = steps.each(sizes.check, steps.matched(table, sets, eligible))
    if len(plans) * len(table.ids) > MOST_SCORES:
        raise AdaSamplingError(
            f"{len(table.ids):,} rows × {len(plans):,} sets is over the limit of {MOST_SCORES:,} scores. "
            "Screen the sets in parts."
        )
    design, plans = steps.prepared(table, method, plans)
    if isinstance(settings.cv, Mapping | pd.Series):
        plans = steps.each(lambda plan: with_folds(table, [plan], fold_seed)[0], plans)
    study = Study(design, with_folds(table, list(plans.values()), fold_seed), [method], fit_seed).sharing()
    return _assemble(table, study, list(plans), steps, _scan(table, study))


@dataclass(frozen=True)
class _Sizes:
    least: int
    most: float

    @classmethod
    def of(cls, least: int, most: int | None) -> "_Sizes":
        least = whole_number(argument("min_positives"), least)
        return cls(least, np.inf if most is None else whole_number(argument("max_positives"), most, least))

    def check(self, plan: Plan) -> Plan:
        found = f"It has {counted(len(plan.positives), 'positive')} among the rows"
        if len(plan.positives) < self.least:
            raise AdaSamplingError(f"{found}, fewer than {argument('min_positives', self.least)}.")
        if len(plan.positives) > self.most:
            raise AdaSamplingError(f"{found}, more than {argument('max_positives', self.most)}.")
        return plan


@dataclass
class _Scan:
    scores: np.ndarray
    """Sets × the rows that are shown."""
    held_out: list[np.ndarray]
    """For each set, 2 × positives: the held-out ranks and scores."""
    failures: dict[int, str]


def _scan(table: Table, study: Study) -> _Scan:
    tasks: list[tuple[int | None, list[int]]] = []
    # A classifier that fits each set on its own is slow enough for small tasks, which spread better.
    step = _SETS_IN_A_TASK if study.methods[0].plugin.shares_strength else 4
    for fold in study.folds():
        wanted = [at for at, plan in enumerate(study.plans) if fold is None or fold in plan.tested_folds]
        tasks += [(fold, wanted[start : start + step]) for start in range(0, len(wanted), step)]
    with progress_bar(table.options.progress, len(tasks), "batch") as bar:
        outcomes = run_tasks(_scan_sets, tasks, study, n_jobs=table.options.n_jobs, bar=bar)
    shown = study.plans[0].roles.candidates
    scan = _Scan(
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


@dataclass(frozen=True)
class _Ranker:
    """Makes a set's whole ranking when it is asked for, with the screen's own scores."""

    table: Table
    study: Study
    places: dict[Any, int]

    @one_call
    def __call__(self, name: Any, scores: np.ndarray) -> Ranking:
        method = self.study.methods[0]
        study = replace(self.study, methods=[method, method.baseline()])
        return rank(self.table, study, self.places[name], scores)

    @one_call
    def motif(self, name: Any) -> pd.DataFrame | None:
        plan = self.study.plans[self.places[name]]
        return self.study.final_design(plan).motif(plan.positives)


def _assemble(table: Table, study: Study, names: list[Any], steps: Sets, scan: _Scan) -> Screen:
    def succeeded(at: int) -> int:
        if at in scan.failures:
            raise AdaSamplingError(scan.failures[at])
        return at

    places = steps.each(succeeded, {name: at for at, name in enumerate(names)})
    index, plans = (
        pd.Index(list(places), name="set", tupleize_cols=False),
        [study.plans[at] for at in places.values()],
    )
    rows = [_validation(study, study.plans[at], scan.held_out[at][0]) for at in places.values()]
    validation = pd.DataFrame(rows, index).reindex(columns=list(dict.fromkeys([*_VALIDATION, *rows[0]])))
    shown = plans[0].roles.candidates
    scores = scan.scores[list(places.values())] if scan.failures else scan.scores
    held_out = np.hstack([scan.held_out[at] for at in places.values()])
    positives = {
        "set": index.repeat([len(plan.positives) for plan in plans]),
        "id": table.ids.to_flat_index()[np.concatenate([plan.positives for plan in plans])],
        "held_out_rank": held_out[0],
        "held_out_score": held_out[1],
    }
    notes = [*_set_notes(dict(zip(places, plans, strict=True)), steps.skipped), *common_notes(table, study)]
    for note in notes:
        warn(note)
    return Screen(
        scores=pd.DataFrame(
            scores.T, table.ids.copy() if shown is None else table.ids[shown], index, copy=False
        ),
        validation=validation,
        skipped=steps.skipped,
        positives=pd.DataFrame(positives),
        unmatched={
            name: p.matches.unmatched for name, p in zip(places, plans, strict=True) if p.matches.unmatched
        },
        notes=[*notes, *remarks(table, study)],
        settings=common_settings(table, study) | {"n_sets": len(plans), "shared": bool(study.shared)},
        releases={
            s.name: s.evidence.release for s in study.design.sources if getattr(s.evidence, "release", "")
        },
        matching=matching_table(
            {"positives": _merged([plan.matches for plan in plans])} | plans[0].roles.matches
        ),
        _ranker=_Ranker(table, study, places),
    )


def _merged(each: list[Matches]) -> Matches:
    merged = Matches(unmatched=list(dict.fromkeys(given for matches in each for given in matches.unmatched)))
    for matches in each:
        merged.found |= matches.found
        merged.ambiguous |= matches.ambiguous
        merged.how |= matches.how
    return merged


def _validation(study: Study, plan: Plan, ranks: np.ndarray) -> dict[str, Any]:
    tested, n_compared = plan.tested, int(plan.compared().sum())
    row: dict[str, Any] = {"n_positives": len(plan.positives), "has_signal": False}
    fame = fame_ranks(study.design, plan)
    if fame is not None:
        row |= {"fame_auroc": np.nan, "beats_fame": False}
    if plan.validated:
        row |= dict(zip(COLUMNS, figures(ranks[tested], plan.groups[tested], n_compared), strict=True))
        row["has_signal"] = row["auroc_low"] > 0.5
        if fame is not None:
            row["fame_auroc"] = 1 - (fame[tested].mean() - 1) / n_compared
            row["beats_fame"] = row["has_signal"] and beats(ranks[tested], fame[tested], plan.groups[tested])
    return row | {"caution": " ".join(plan.giveaways)}


def _set_notes(plans: dict[Any, Plan], skipped: dict[Any, str]) -> list[str]:
    """One message for each kind of trouble, however many sets have it."""
    notes = []
    if skipped:
        name, reason = next(iter(skipped.items()))
        notes.append(
            f"Skipped {counted(len(skipped), 'set')}: {first_few(skipped)}. Of {first_few([name])}: {reason}"
        )
    if lost := dict.fromkeys(given for plan in plans.values() for given in plan.matches.unmatched):
        notes.append(
            f"Did not find {counted(len(lost), 'id')} of the sets among the rows: {first_few(lost)}."
        )
    if marked := {name: plan.giveaways[0] for name, plan in plans.items() if plan.giveaways}:
        notes.append(
            f"A column or a term all but marks the positives of {counted(len(marked), 'set')}: "
            f"{first_few(marked)}. For the first: {next(iter(marked.values()))}"
        )
    return notes
