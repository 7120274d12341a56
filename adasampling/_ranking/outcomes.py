"""Fit and score sets: one in full, or the many of a screen in brief."""

from collections.abc import Callable, Iterator, Mapping, Sequence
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
from adasampling._ranking.fixed import (
    FixedWeights,
    log_odds_of,
    notes_on_pretraining,
    own_shifts,
    shifted,
)
from adasampling._ranking.forecast import Forecast
from adasampling._ranking.learner import Ensemble, Learner
from adasampling._ranking.positives import PositiveSet
from adasampling._ranking.rows import Rows
from adasampling._ranking.scoring import score, sources_alone
from adasampling._ranking.validation import HeldOut, best_first, ranks_among
from adasampling._runtime import progress_bar, run_tasks
from adasampling.errors import AdaSamplingError
from adasampling.evidence._protocol import batches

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
        fit_one = partial(_fit, at=at)
        fitted = run_tasks(fit_one, folds, columns, sets, learners, n_jobs=learner.n_jobs, bar=bar)
    scores, spread, ranks = score(columns, own, fitted, learner.n_jobs, with_spread=True)
    tests = {fit.fold: _test(fit, tested) for fit, tested in zip(fitted[1:], ranks, strict=True)}
    held_out = _held_out(columns, own, learners, tests)
    forecast = Forecast.of(own, held_out, scores)
    if (shifts := own_shifts(columns, own.rows, scores)) is not None:
        scores, spread = shifted(scores, shifts), _shifted_ranks(spread, scores, shifts)
    if screened is not None:
        scores[own.roles.mask(own.roles.candidates)] = screened

    columns, ensemble = columns.beside(each.rows for each in sets if each is not own), fitted[0].ensembles[0]
    learnt, aliases = columns.frozen(fitted[0].learnt, own.rows), rows.options["aliases"]
    explainer = Explainer(columns, learnt, ensemble.members, own.rows, rows.ids, aliases, shifts)
    leading, n_tied = _best_candidates(own, scores, own.eligible)
    further = explained = leading
    if own.roles.candidates is not None and (shown := own.shown()) is not None:
        best, n_tied = _best_candidates(own, scores, shown)
        further = explained = shown if len(shown) <= _LONGEST_SHORT_LIST else best
    elif shifts is not None and columns.own_sets:
        # Rows with sets of their own crowd out the others, whose best need a reason as much.
        outside = np.setdiff1d(np.flatnonzero(own.roles.mask(own.eligible)), columns.own_sets.rows)
        further = _best_candidates(own, scores, outside)[0]
        explained = np.union1d(leading, further)
    every = np.r_[leading, np.setdiff1d(further, leading)]
    found = explainer.explain(every, len(leading))
    reasons = {"top_features": found.top_features}
    reasons |= {"why": found.why} if rows.options["evidence"] or columns.predicted else {}

    gains = found.lifts.iloc[: len(leading)].clip(lower=0).sum()
    aurocs = sources_alone(columns, own, fitted[1:])
    if not columns.sources and own.validated:
        aurocs = dict.fromkeys(gains.index, held_out.figures()["auroc"])
    sources = columns.described(shifts is not None)
    sources.insert(0, "auroc", pd.Series(aurocs, dtype=float))
    sources.insert(2, "weight", gains / (gains.sum() or 1))
    ties = f"{n_tied:,} candidates tie for first place, and are listed in the order of the table."
    notes = [Note("ties", "warning", ties)] * (n_tied >= _FEWEST_TIES_NOTED)
    notes += [] if own.are_examples else notes_on_pretraining(columns, own.rows)
    why = pd.DataFrame(reasons, every, dtype=object).loc[explained]
    detail = Detail(scores, forecast, ensemble, spread, explainer, why, found.importance, sources, notes)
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
        fitted, weighed = list[int](), list[int]()
        for at, own in enumerate(sets):
            if fold is None or fold in own.tested_folds:
                (weighed if _complete_weights(columns, own, learner, fold) else fitted).append(at)
        for wanted in (fitted, weighed):
            tasks += [(fold, wanted[at : at + step]) for at in range(0, len(wanted), step)]
    with progress_bar(progress, len(tasks), "batch") as bar:
        done = run_tasks(_fit_and_score, tasks, columns, sets, learner, n_jobs=learner.n_jobs, bar=bar)
    by_set: list[dict[int | None, Any]] = [{} for _ in sets]
    for fold, wanted in tasks:
        for at, found in zip(wanted, done.pop(0), strict=True):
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


def _fit(
    columns: Columns, sets: Sequence[PositiveSet], learners: Sequence[Learner], fold: int | None, at: int
) -> Fit:
    return next(fits(columns, sets, learners, fold, [at]))


def _complete_weights(
    columns: Columns, own: PositiveSet, learner: Learner, fold: int | None
) -> FixedWeights | None:
    """Return a pretrained model's weights, if they leave this set nothing to learn."""
    return learner.fixed_for(columns, own.known_in(fold)) if learner.fixed and learner.fixed.members else None


def _fit_and_score(
    columns: Columns, sets: Sequence[PositiveSet], learner: Learner, task: tuple[int | None, list[int]]
) -> list[Any]:
    """Return each set's test in a fold, or else the final scores of its candidates."""
    (fold, wanted), found = task, list[Any]()
    results = _each_or_error(partial(_results, columns, sets, learner, fold), wanted)
    if fold is not None:
        return list(results)
    for batch in batches(wanted, columns.n_rows):
        found += _final(columns, [sets[at] for at in batch], [next(results) for _ in batch])
    return found


def _each_or_error(results_of: Callable[[list[int]], Iterator[Any]], wanted: list[int]) -> Iterator[Any]:
    """An error takes its set's place, so that one unusable set does not lose the others."""
    n_done = 0
    while left := wanted[n_done:]:
        try:
            for found in results_of(left):
                n_done += 1
                yield found
        except AdaSamplingError as error:
            n_done += 1
            # Without its traceback, which would keep the whole fit alive.
            yield AdaSamplingError(str(error))


def _results(
    columns: Columns, sets: Sequence[PositiveSet], learner: Learner, fold: int | None, wanted: list[int]
) -> Iterator[np.ndarray]:
    """Either all the wanted sets have something to learn, or none."""
    if not (fixed := _complete_weights(columns, sets[wanted[0]], learner, fold)):
        for at, fit in zip(wanted, fits(columns, sets, [learner], fold, wanted), strict=True):
            scores, _, ranks = score(columns, sets[at], [fit], learner.n_jobs)
            yield scores if fold is None else _test(fit, ranks[0])
        return
    # The same in a fraction of the time.
    known = [own.known_in(fold) for own in sets]
    for at, sums in zip(wanted, fixed.sums(columns, known, wanted), strict=True):
        if fold is None:
            yield fixed.scores(sums)
            continue
        held_out, compared = sets[at].held_out_in(fold), sets[at].compared()
        fame = np.zeros(len(held_out))
        if columns.counts is not None:
            by_counts = columns.by_counts(known[at])
            fame = ranks_among(by_counts[held_out], by_counts[compared])
        yield np.array([ranks_among(sums[held_out], sums[compared]), fixed.scores(sums[held_out]), fame])


def _final(columns: Columns, sets: Sequence[PositiveSet], found: list[Any]) -> list[Any]:
    """Add what the rows' own sets say to the scores, and keep the candidates. Errors stay as they are."""
    scored = {at: own for at, own in enumerate(sets) if not isinstance(found[at], AdaSamplingError)}
    alike = {at: own.rows for at, own in scored.items() if columns.is_like_the_collection(own.rows)}
    if columns.own_sets and alike:
        log_odds = log_odds_of(np.array([found[at] for at in alike]))
        for at, shifts in zip(alike, columns.own_sets.shifts([*alike.values()], log_odds), strict=True):
            found[at] = shifted(found[at], shifts)
    for at, own in scored.items():
        scores = np.where(own.roles.mask(own.eligible), found[at], np.nan).astype(np.float32)
        found[at] = scores if own.roles.candidates is None else scores[own.roles.candidates]
    return found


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
    if any_set := columns.any_set:
        prior_ranks = ranks_among(any_set.prior[own.rows[own.tested]], any_set.prior[compared])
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
    n_tied = int(np.count_nonzero(scores[rows] == scores[rows].max(initial=0)))
    return best_first(scores, rows, N_EXPLAINED), n_tied
