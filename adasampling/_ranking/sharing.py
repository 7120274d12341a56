"""The weights that many sets teach together. A screen and ``pretrain`` both learn them here."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from adasampling._random import Stream
from adasampling._ranking.columns import Columns, Learnt, Matrix
from adasampling._ranking.fitting import extras_of_counts, folds_of, training_rows
from adasampling._ranking.learner import Learner, Shared
from adasampling._ranking.positives import PositiveSet
from adasampling._ranking.validation import shuffled
from adasampling._registry.contract import Plugin
from adasampling._runtime import run_tasks
from adasampling.errors import AdaSamplingError

FEWEST_SETS_THAT_SHARE, _MOST_SETS_THAT_TEACH = 10, 200
_POSITIVES_THAT_TEACH, _UNLABELED_THAT_TEACH = 150, 500


@dataclass(frozen=True)
class Lessons:
    """A sample of labelled rows from each of many sets, with the columns that the set gave them."""

    X: np.ndarray
    y: np.ndarray
    rows: np.ndarray
    samples: list[np.ndarray]
    extras: dict[str, np.ndarray]


def lessons_of(
    columns: Columns,
    context: list[Learnt],
    known: Sequence[np.ndarray],
    targets: Mapping[int, np.ndarray],
    stream: Stream,
    pools: Mapping[int, np.ndarray | None] | None = None,
) -> Lessons:
    """``targets`` are the positives of some of the ``known`` sets: their own rows, or those added later."""
    blocks, labels, drawn = [], [], []
    for (at, own), learnt in zip(targets.items(), columns.learn(known, list(targets)), strict=True):
        pool = np.arange(columns.n_rows) if (stated := (pools or {}).get(at)) is None else stated
        others = pool[~np.isin(pool, np.r_[known[at], own], kind="table")]
        own, matrix = own[:: -(-len(own) // _POSITIVES_THAT_TEACH)], Matrix(columns, [*learnt, *context])
        drawn.append(np.r_[own, others[stream.indices(len(others), _UNLABELED_THAT_TEACH)]])
        blocks.append(matrix[drawn[-1]])
        labels.append(np.repeat([1, 0], [len(own), _UNLABELED_THAT_TEACH]))
    y = np.concatenate(labels)
    samples = np.split(np.arange(len(y)), np.cumsum([*map(len, labels)])[:-1])
    extras = {"feature_weights": matrix.weights, "feature_groups": matrix.groups}
    return Lessons(np.concatenate(blocks), y, np.concatenate(drawn), samples, extras)


def taught_by_all(learner: Learner, columns: Columns, sets: Sequence[PositiveSet]) -> Learner:
    """Let the sets learn what they have in common, if the classifier can and they are enough."""
    if not learner.plugin.shares_strength or len(sets) < FEWEST_SETS_THAT_SHARE:
        return learner
    folds = folds_of(sets)
    shared = run_tasks(_in_common, folds, columns, sets, learner, n_jobs=learner.n_jobs)
    if learner.fixed and not any(shared):
        return learner
    usual = Shared(columns.context, learner.plugin, learner.plugin)
    return replace(learner, shared={fold: own or usual for fold, own in zip(folds, shared, strict=True)})


def _in_common(
    columns: Columns, sets: Sequence[PositiveSet], learner: Learner, fold: int | None
) -> Shared | None:
    """A row's likeness to the positives of any set becomes context. Its own other sets never count."""
    known, stream = [own.known_in(fold) for own in sets], Stream(learner.seed)
    # Sets that take a pretrained model's weights have nothing to learn, and would mislead the others.
    learning = [at for at, own in enumerate(known) if not learner.fixed_for(columns, own)]
    usable = np.array([at for at in learning if len(known[at]) > 1], dtype=np.intp)
    wanted = usable[shuffled(stream, len(usable))[:_MOST_SETS_THAT_TEACH]].tolist()
    if len(wanted) < FEWEST_SETS_THAT_SHARE:
        return None
    in_any = np.unique(np.concatenate([known[at] for at in learning]))
    context = [*columns.context, *columns.likeness_to(in_any)]
    pools = {at: training_rows(columns, sets[at], fold) for at in wanted}
    lessons = lessons_of(columns, context, known, {at: known[at] for at in wanted}, stream, pools)

    def informed(X: np.ndarray, extras: dict[str, np.ndarray]) -> Plugin:
        return learner.plugin.informed(learner.plugin.shared_params(X, lessons.y, lessons.samples, **extras))

    on_counts = learner.plugin
    if (counts := columns.counts) is not None and counts.size:
        with suppress(AdaSamplingError):  # It may depend on the other columns.
            on_counts = informed(counts[lessons.rows], extras_of_counts(counts))
    return Shared(context, informed(lessons.X, lessons.extras), on_counts)
