"""Fit sets, finally or without a fold. Nothing that learns from labels sees the fold that is held out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np

from adasampling._engine import mean_probabilities, spawn_seeds
from adasampling._ranking.columns import CONTEXT, Columns, Learnt, Matrix
from adasampling._ranking.learner import Ensemble, Learner, Training
from adasampling._ranking.positives import PositiveSet
from adasampling._ranking.validation import ranks_among
from adasampling._runtime import quietly
from adasampling.errors import AdaSamplingError

_ROOM_OF_A_COUNT = 6.0


@dataclass(frozen=True)
class Fit:
    """What one set learnt when it was denied ``fold``, or from all its positives if that is None."""

    fold: int | None
    learnt: list[Learnt]
    """One for each source, and then the context."""
    ensembles: list[Ensemble]
    held_out_scores: np.ndarray
    """Ensembles × the positives of the fold."""
    fame_ranks: np.ndarray
    """Of those positives, by what the same learner makes of the counts alone."""


def folds_of(sets: Sequence[PositiveSet]) -> list[int | None]:
    return [None, *sorted({fold for own in sets for fold in own.tested_folds})]


def fits(
    columns: Columns,
    sets: Sequence[PositiveSet],
    learners: Sequence[Learner],
    fold: int | None,
    wanted: Sequence[int],
) -> Iterator[Fit]:
    """Fit the ``wanted`` sets. Learners after the first are its rivals, which only a fold needs."""
    first = learners[0]
    learners = [learner.in_fold(fold) for learner in (learners[:1] if fold is None else learners)]
    seed = first.seed if fold is None else spawn_seeds(first.seed, fold + 1)[fold]
    known = [own.known_in(fold) for own in sets]
    for at, learnt in zip(wanted, columns.learn(known, wanted), strict=True):
        own, fixed = sets[at], first.fixed_for(columns, known[at])
        learnt = [*learnt, *(first.shared[fold].context if first.shared and not fixed else columns.context)]
        training = cache(partial(_training, columns, learnt, own, fold))
        if fixed and fixed.members:
            ensemble = Ensemble(fixed.members, 0, np.nan, is_fixed=True)
        elif fixed:
            ensemble = replace(learners[0], plugin=fixed.plugin, n_rounds=0).fit(training(), seed)
        else:
            ensemble = learners[0].fit(training(), seed)
        ensembles = [ensemble, *(rival.fit(training(), seed) for rival in learners[1:])]
        held_out = own.held_out_in(fold)
        scores, fame = np.empty((len(ensembles), 0)), np.zeros(len(held_out))
        if len(held_out):
            X = Matrix(columns, learnt)[held_out]
            scores = np.array([mean_probabilities(each.members, X, n_jobs=1)[:, 1] for each in ensembles])
        if len(held_out) and columns.counts is not None:
            if fixed or not columns.counts.size:
                by_counts = columns.by_counts(known[at])
            else:
                plugin = first.shared[fold].on_counts if first.shared else first.plugin
                rival = replace(learners[0], plugin=plugin, n_rounds=ensemble.n_rounds)
                by_counts = _by_counts(rival, training(), columns.counts, seed)
            fame = ranks_among(by_counts[held_out], by_counts[own.compared()])
        yield Fit(fold, learnt, ensembles, scores, fame)


def training_rows(columns: Columns, own: PositiveSet, fold: int | None) -> np.ndarray | None:
    """Of a large table, only a sample takes part. None stands for every row."""
    if own.eligible is None and not columns.table.is_sampled:
        return None
    taken = own.roles.mask(columns.table.survey.sample)
    taken[own.known_in(fold)] = taken[own.roles.negatives] = True
    return np.flatnonzero(taken & own.roles.mask(own.eligible))


def _training(columns: Columns, learnt: list[Learnt], own: PositiveSet, fold: int | None) -> Training:
    """Held-out positives hide among the unlabeled rows."""
    positives, negatives, privileged = own.known_in(fold), own.roles.negatives, columns.privileged
    if (pool := training_rows(columns, own, fold)) is not None:
        positives, negatives = np.searchsorted(pool, positives), np.flatnonzero(np.isin(pool, negatives))
        privileged = None if privileged is None else privileged[pool]
    X = Matrix(columns, learnt, pool)
    groups = own.groups[own.folds != fold]
    weights = None if columns.row_weights is None else columns.row_weights[own.known_in(fold)]
    return Training(X, positives, groups, negatives, privileged, X.weights, X.groups, weights)


def extras_of_counts(counts: np.ndarray) -> dict[str, np.ndarray]:
    """As context with much room, since one count alone may be all that marks the positives."""
    width = counts.shape[1]
    return {"feature_weights": np.full(width, _ROOM_OF_A_COUNT), "feature_groups": np.full(width, CONTEXT)}


def _by_counts(learner: Learner, training: Training, counts: np.ndarray, seed: int) -> np.ndarray:
    training = replace(training, X=counts[training.X.rows], **extras_of_counts(counts))
    # A classifier may depend on the table's own columns, and its complaints would be about no input.
    with quietly():
        try:
            return mean_probabilities(learner.fit(training, seed).members, counts, n_jobs=1)[:, 1]
        except AdaSamplingError:
            return mean_probabilities(learner.baseline().fit(training, seed).members, counts, n_jobs=1)[:, 1]
