"""Everything that learns from labels happens in here, and never with the fold that is held out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from adasampling._engine import mean_probabilities, spawn_seeds
from adasampling._random import Stream
from adasampling._ranking.columns import CONTEXT, Columns, Learnt, Matrix
from adasampling._ranking.learner import Ensemble, Learner, Training
from adasampling._ranking.positives import PositiveSet
from adasampling._ranking.validation import shuffled
from adasampling._registry.contract import Plugin
from adasampling._runtime import quietly, run_tasks
from adasampling.errors import AdaSamplingError

_FEWEST_SETS_THAT_SHARE, _MOST_SETS_THAT_TEACH = 10, 200
_POSITIVES_THAT_TEACH, _UNLABELED_THAT_TEACH = 150, 500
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
    fame: Ensemble | None
    """In a fold, what the same learner makes of the counts alone."""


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
    context = first.shared[fold][0] if first.shared else columns.context
    learners = [learner.in_fold(fold) for learner in (learners[:1] if fold is None else learners)]
    seed = first.seed if fold is None else spawn_seeds(first.seed, fold + 1)[fold]
    for at, learnt in zip(wanted, columns.learn(_known(sets, fold), wanted), strict=True):
        own, learnt = sets[at], [*learnt, *context]
        training = _training(columns, learnt, own, fold)
        ensembles = [learner.fit(training, seed) for learner in learners]
        scores, fame = np.empty((len(ensembles), 0)), None
        if len(held_out := own.rows[own.folds == fold]):
            X = Matrix(columns, learnt)[held_out]
            scores = np.array([mean_probabilities(each.members, X, n_jobs=1)[:, 1] for each in ensembles])
            if columns.counts is not None and columns.counts.size:
                counts = columns.counts[training.X.rows]
                fame = _on_counts(first, ensembles[0], training, counts, fold, seed)
        yield Fit(fold, learnt, ensembles, scores, fame)


def taught_by_all(learner: Learner, columns: Columns, sets: Sequence[PositiveSet]) -> Learner:
    """Let the sets learn what they have in common, if the classifier can and they are enough."""
    if not learner.plugin.shares_strength or len(sets) < _FEWEST_SETS_THAT_SHARE:
        return learner
    folds = folds_of(sets)
    shared = run_tasks(_in_common, folds, columns, sets, learner, n_jobs=learner.n_jobs)
    return replace(learner, shared=dict(zip(folds, shared, strict=True)))


def _in_common(
    columns: Columns, sets: Sequence[PositiveSet], learner: Learner, fold: int | None
) -> tuple[list[Learnt], Plugin]:
    """A row's likeness to the positives of any set becomes context. Its own other sets never count."""
    known, stream = _known(sets, fold), Stream(learner.seed)
    usable = np.flatnonzero([len(rows) > 1 for rows in known])
    wanted = usable[shuffled(stream, len(usable))[:_MOST_SETS_THAT_TEACH]].tolist()
    if len(wanted) < _FEWEST_SETS_THAT_SHARE:
        return columns.context, learner.plugin
    context = [*columns.context, *columns.likeness_to(np.unique(np.concatenate(known)))]
    blocks, labels = [], []
    for at, learnt in zip(wanted, columns.learn(known, wanted), strict=True):
        training = _training(columns, [*learnt, *context], sets[at], fold)
        positives = training.positives[:: -(-len(training.positives) // _POSITIVES_THAT_TEACH)]
        others = np.delete(np.arange(training.X.shape[0]), training.positives)
        blocks.append(
            training.X[np.r_[positives, others[stream.indices(len(others), _UNLABELED_THAT_TEACH)]]]
        )
        labels.append(np.repeat([1, 0], [len(positives), _UNLABELED_THAT_TEACH]))
    y = np.concatenate(labels)
    samples = np.split(np.arange(len(y)), np.cumsum([*map(len, labels)])[:-1])
    extras = {"feature_weights": training.feature_weights, "feature_groups": training.feature_groups}
    return context, learner.plugin.sharing(np.concatenate(blocks), y, samples, **extras)


def _on_counts(
    learner: Learner, rival_of: Ensemble, training: Training, counts: np.ndarray, fold: int | None, seed: int
) -> Ensemble:
    learner = replace(learner, shared={}, n_rounds=rival_of.n_rounds).in_fold(fold)
    # As context with much room, since one count alone may be all that marks the positives.
    weights, groups = np.full(counts.shape[1], _ROOM_OF_A_COUNT), np.full(counts.shape[1], CONTEXT)
    training = replace(training, X=counts, feature_weights=weights, feature_groups=groups)
    # A classifier may depend on the table's own columns, and its complaints would be about no input.
    with quietly():
        try:
            return learner.fit(training, seed)
        except AdaSamplingError:
            return learner.baseline().fit(training, seed)


def _known(sets: Sequence[PositiveSet], fold: int | None) -> list[np.ndarray]:
    return [own.rows[own.folds != fold] for own in sets]


def _training(columns: Columns, learnt: list[Learnt], own: PositiveSet, fold: int | None) -> Training:
    """Held-out positives hide among the unlabeled rows. Of a large table, only a sample takes part."""
    known, pool = own.folds != fold, None
    positives, negatives, privileged = own.rows[known], own.roles.negatives, columns.privileged
    if own.eligible is not None or columns.table.is_sampled:
        taken = own.roles.mask(columns.table.survey.sample)
        taken[positives] = taken[negatives] = True
        pool = np.flatnonzero(taken & own.roles.mask(own.eligible))
        positives, negatives = np.searchsorted(pool, positives), np.flatnonzero(np.isin(pool, negatives))
        privileged = None if privileged is None else privileged[pool]
    X = Matrix(columns, learnt, pool)
    return Training(X, positives, own.groups[known], negatives, privileged, X.weights, X.groups)
