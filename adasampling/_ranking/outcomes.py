"""Fit and score sets: one in full, or the many of a screen in brief."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from adasampling._notes import Note
from adasampling._ranking.columns import Columns
from adasampling._ranking.explanation import Explainer
from adasampling._ranking.fitting import Fit, fits, folds_of
from adasampling._ranking.fixed import notes_on_pretraining, own_shifts, shifted
from adasampling._ranking.forecast import Forecast
from adasampling._ranking.learner import Ensemble, Learner
from adasampling._ranking.positives import PositiveSet
from adasampling._ranking.rows import Rows
from adasampling._ranking.scoring import score, sources_alone
from adasampling._ranking.validation import HeldOut, ranks_among
from adasampling._runtime import progress_bar, run_tasks
from adasampling.errors import AdaSamplingError

N_EXPLAINED = 100
_LONGEST_SHORT_LIST = 1000
_FEWEST_TIES_NOTED = 10
_SETS_IN_A_TASK = 400


@dataclass(frozen=True)
class Detail:
    """What a set has when it is kept in full."""

    scores: np.ndarray
    forecast: Forecast
    ensemble: Ensemble
    spread: np.ndarray
    """Rows × 2: the 10th and 90th percentiles of the ranks that single members give."""
    explainer: Explainer
    reasons: pd.DataFrame
    """``top_features`` and ``why``, by the positions of the few rows that have them."""
    importance: pd.Series
    sources: pd.DataFrame
    notes: list[Note]


@dataclass(frozen=True)
class Outcome:
    held_out: HeldOut
    detail: Detail | None = None


def in_full(
    rows: Rows,
    columns: Columns,
    sets: Sequence[PositiveSet],
    at: int,
    learner: Learner,
    screened: np.ndarray | None = None,
) -> Outcome:
    """Fit the set ``at`` beside a baseline, and explain it. ``screened`` are scores that it must keep."""
    own, learners = sets[at], [learner, learner.baseline()]
    folds = folds_of([own])
    with progress_bar(rows.options["progress"], len(folds), "ensemble") as bar:
        fitted = run_tasks(
            partial(_fit, at=at), folds, columns, sets, learners, n_jobs=learner.n_jobs, bar=bar
        )
    scores, spread, ranks = score(columns, own, fitted, learner.n_jobs, with_spread=True)
    tests = {fit.fold: _test(fit, found) for fit, found in zip(fitted[1:], ranks, strict=True)}
    held_out = _held_out(columns, own, learners, tests)
    forecast = Forecast.of(own, held_out, scores)
    if (shifts := own_shifts(columns, own.rows, scores)) is not None:
        scores, spread = shifted(scores, shifts), _shifted_ranks(spread, scores, shifts)
    if screened is not None:
        scores[own.roles.mask(own.roles.candidates)] = screened

    columns, ensemble = columns.beside(each.rows for each in sets if each is not own), fitted[0].ensembles[0]
    learnt, aliases = columns.frozen(fitted[0].learnt, own.rows), rows.options["aliases"]
    explainer = Explainer(columns, learnt, ensemble.members, own.rows, rows.ids, aliases, shifts)
    explained, n_tied = _best_candidates(own, scores, own.eligible)
    explanation = overall = explainer.explain(explained)
    if own.roles.candidates is not None and (shown := own.shown()) is not None:
        best, n_tied = _best_candidates(own, scores, shown)
        explained = shown if len(shown) <= _LONGEST_SHORT_LIST else best
        explanation = explainer.explain(explained)
    reasons = {"top_features": explanation.top_features}
    reasons |= {"why": explanation.why} if rows.options["evidence"] or columns.predicted else {}

    gains, aurocs = overall.lifts.clip(lower=0).sum(), sources_alone(columns, own, fitted[1:])
    if not columns.sources and own.validated:
        aurocs = dict.fromkeys(gains.index, held_out.figures()["auroc"])
    sources = columns.described(shifts is not None).assign(
        auroc=pd.Series(aurocs, dtype=float), weight=gains / (gains.sum() or 1)
    )
    ties = f"{n_tied:,} candidates tie for first place, and are listed in the order of the table."
    notes = [Note("ties", "warning", ties)] * (n_tied >= _FEWEST_TIES_NOTED)
    notes += notes_on_pretraining(columns, own.rows)
    detail = Detail(
        scores,
        forecast,
        ensemble,
        spread,
        explainer,
        pd.DataFrame(reasons, explained, dtype=object),
        overall.importance,
        sources[["auroc", "coverage", "weight", "release"]],
        notes,
    )
    return Outcome(held_out, detail)


def in_brief(
    columns: Columns,
    named: Mapping[Any, PositiveSet],
    learner: Learner,
    log_priors: Mapping[Any, float],
    progress: bool | None,
) -> tuple[dict[Any, Outcome | AdaSamplingError], np.ndarray]:
    """Also return the scores, as the sets that did not fail × the candidates.

    Each fit is let go as soon as it has scored the rows.
    """
    sets, tasks = list(named.values()), list[tuple[int | None, list[int]]]()
    # A classifier that fits each set on its own is slow enough for small tasks, which spread better.
    step = _SETS_IN_A_TASK if learner.plugin.shares_strength else 4
    for fold in folds_of(sets):
        wanted = [at for at, own in enumerate(sets) if fold is None or fold in own.tested_folds]
        tasks += [(fold, wanted[start : start + step]) for start in range(0, len(wanted), step)]
    with progress_bar(progress, len(tasks), "batch") as bar:
        batches = run_tasks(_fit_and_score, tasks, columns, sets, learner, n_jobs=learner.n_jobs, bar=bar)
    by_set: list[dict[int | None, Any]] = [{} for _ in sets]
    for fold, wanted in tasks:
        for at, found in zip(wanted, batches.pop(0), strict=True):
            by_set[at][fold] = found
    outcomes: dict[Any, Outcome | AdaSamplingError] = {}
    n_candidates, n_scored = sets[0].roles.mask(sets[0].roles.candidates).sum(), 0
    matrix = np.empty((len(sets), n_candidates), dtype=np.float32)
    for (name, own), by_fold in zip(named.items(), by_set, strict=True):
        if errors := [found for found in by_fold.values() if isinstance(found, AdaSamplingError)]:
            outcomes[name] = errors[-1]
            continue
        scores = by_fold.pop(None)
        matrix[n_scored] = expit(logit(scores) + log_priors[name]) if name in log_priors else scores
        outcomes[name], n_scored = Outcome(_held_out(columns, own, [learner], by_fold)), n_scored + 1
    return outcomes, matrix[:n_scored]


def best_first(scores: np.ndarray, rows: np.ndarray | None) -> np.ndarray:
    """Ties keep the table's order."""
    return (
        np.argsort(-scores, kind="stable") if rows is None else rows[np.argsort(-scores[rows], kind="stable")]
    )


def _fit(
    columns: Columns, sets: Sequence[PositiveSet], learners: Sequence[Learner], fold: int | None, at: int
) -> Fit:
    return next(fits(columns, sets, learners, fold, [at]))


def _fit_and_score(
    columns: Columns, sets: Sequence[PositiveSet], learner: Learner, task: tuple[int | None, Sequence[int]]
) -> list[Any]:
    """Return an error in its set's place, and go on, so that one unusable set does not lose the others."""
    (fold, wanted), found = task, list[Any]()
    while len(found) < len(wanted):
        try:
            for fit in fits(columns, sets, [learner], fold, wanted[len(found) :]):
                found.append(_briefly(columns, sets[wanted[len(found)]], learner, fit))
        except AdaSamplingError as error:
            # Without its traceback, which would keep the whole fit alive.
            found.append(AdaSamplingError(str(error)))
    return found


def _briefly(columns: Columns, own: PositiveSet, learner: Learner, fit: Fit) -> np.ndarray:
    """Return a fold's test, or the final scores of the candidates."""
    if fit.fold is not None and fit.ensembles[0].is_fixed and learner.fixed:
        log_odds = learner.fixed.log_odds(fit.learnt)
        return _test(fit, ranks_among(log_odds[own.rows[own.folds == fit.fold]], log_odds[own.compared()]))
    scores, _, ranks = score(columns, own, [fit], learner.n_jobs)
    if fit.fold is not None:
        return _test(fit, ranks[0])
    if (shifts := own_shifts(columns, own.rows, scores)) is not None:
        scores = shifted(scores, shifts)
    scores = np.where(own.roles.mask(own.eligible), scores, np.nan).astype(np.float32)
    return scores if own.roles.candidates is None else scores[own.roles.candidates]


def _test(fit: Fit, ranks: np.ndarray) -> np.ndarray:
    """Return, for a fold's positives, a row of ranks for each learner, one of scores for each, and fame's."""
    return np.vstack([ranks, fit.held_out_scores, fit.fame_ranks])


def _shifted_ranks(ranks: np.ndarray, scores: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    """Take each row's ranks for the scores at those places, and find where they stand once shifted."""
    moved = shifted(-np.sort(-scores)[ranks - 1], shifts[:, None])
    return 1 + np.searchsorted(np.sort(-shifted(scores, shifts)), -moved).clip(max=len(scores) - 1)


def _held_out(
    columns: Columns, own: PositiveSet, learners: Sequence[Learner], tests: Mapping[Any, np.ndarray]
) -> HeldOut:
    found = np.empty((2 * len(learners) + 1, len(own.rows)))
    for fold, test in tests.items():
        found[:, own.folds == fold] = test
    ranks, scores, (fame,) = np.split(found[:, own.tested], [len(learners), -1])
    compared, prior_ranks = own.compared(), None
    if columns.any_set:
        prior_ranks = ranks_among(
            columns.any_set.prior[own.rows[own.tested]], columns.any_set.prior[compared]
        )
    return HeldOut(
        learners=[learner.name for learner in learners],
        ranks=ranks,
        scores=scores,
        fame_ranks=None if columns.studied is None else fame,
        studied=None if columns.studied is None else columns.studied[own.rows[own.tested]],
        prior_ranks=prior_ranks,
        groups=own.groups[own.tested],
        n_compared=int(compared.sum()),
    )


def _best_candidates(
    own: PositiveSet, scores: np.ndarray, among: np.ndarray | None
) -> tuple[np.ndarray, int]:
    """Return the rows to explain, and how many candidates tie for first place."""
    rows = np.flatnonzero(own.unlabeled(among))
    if len(rows) > N_EXPLAINED:
        rows = rows[scores[rows] >= np.partition(scores[rows], -N_EXPLAINED)[-N_EXPLAINED]]
    n_tied = int(np.count_nonzero(scores[rows] == scores[rows].max(initial=0)))
    return best_first(scores, rows)[:N_EXPLAINED], n_tied
