"""Fit sets of positives, finally and fold by fold. One set and a thousand share this code."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from adasampling._engine import mean_probabilities, spawn_seeds
from adasampling._random import Stream
from adasampling._ranking.design import Design, Matrix, Part
from adasampling._ranking.method import Ensemble, Method, Training
from adasampling._ranking.plan import Plan
from adasampling._ranking.validation import shuffled
from adasampling._runtime import run_tasks

# Further members steady the order of near neighbours, but no longer move a summary of ranks.
_MOST_MEMBERS_IN_A_FOLD = 15
_FEWEST_SETS_THAT_SHARE, _MOST_SETS_THAT_TEACH = 10, 200
_POSITIVES_THAT_TEACH, _UNLABELED_THAT_TEACH = 150, 500


@dataclass(frozen=True)
class Fit:
    """What one set learnt when it was denied ``fold``, or from all its positives if that is None."""

    fold: int | None
    parts: list[Part]
    ensembles: list[Ensemble]
    held_out_scores: np.ndarray
    """Ensembles × the positives of the fold."""


@dataclass(frozen=True)
class Study:
    design: Design
    plans: Sequence[Plan]
    methods: Sequence[Method]
    """The one in use, then any baseline, which is only validated."""
    seed: int
    shared: Mapping[int | None, tuple[list[Part], Method]] = field(default_factory=dict)
    """For each fold, the context and the method that the sets have learnt together."""

    def design_in(self, fold: int | None) -> Design:
        return replace(self.design, context=self.shared[fold][0]) if self.shared else self.design

    def final_design(self, plan: Plan) -> Design:
        return self.design_in(None).beside([other.positives for other in self.plans if other is not plan])

    def matrix(self, fit: Fit) -> Matrix:
        return Matrix(self.design_in(fit.fold), fit.parts)

    def fits(self, fold: int | None, wanted: Sequence[int]) -> Iterator[Fit]:
        """Everything that learns from labels happens in here, or in ``sharing``, without the fold."""
        design = self.design_in(fold)
        methods = [self.shared[fold][1] if self.shared else self.methods[0]]
        seed = self.seed if fold is None else spawn_seeds(self.seed, fold + 1)[fold]
        if fold is not None:
            methods = [
                replace(method, n_estimators=min(method.n_estimators, _MOST_MEMBERS_IN_A_FOLD))
                for method in (*methods, *self.methods[1:])
            ]
        for at, parts in zip(wanted, design.learn(self._known(fold), wanted), strict=True):
            plan = self.plans[at]
            training = _training(design, parts, plan, fold)
            ensembles = [method.fit(training, seed) for method in methods]
            scores = np.empty((len(ensembles), 0))
            if len(held_out := plan.positives[plan.folds == fold]):
                rows = Matrix(design, parts)[held_out]
                scores = np.array([mean_probabilities(e.members, rows, n_jobs=1)[:, 1] for e in ensembles])
            yield Fit(fold, parts, ensembles, scores)

    def folds(self) -> list[int | None]:
        return [None, *sorted({fold for plan in self.plans for fold in plan.tested_folds})]

    def sharing(self) -> Self:
        """Let the sets learn what they have in common, if the classifier can and they are enough."""
        if not self.methods[0].plugin.shares_strength or len(self.plans) < _FEWEST_SETS_THAT_SHARE:
            return self
        folds = self.folds()
        learnt = run_tasks(Study._share, folds, self, n_jobs=self.methods[0].n_jobs)
        return replace(self, shared=dict(zip(folds, learnt, strict=True)))

    def _known(self, fold: int | None) -> list[np.ndarray]:
        return [plan.positives[plan.known_in(fold)] for plan in self.plans]

    def _share(self, fold: int | None) -> tuple[list[Part], Method]:
        """A row's likeness to the positives of any set becomes context. Its own other sets never count."""
        sets, stream = self._known(fold), Stream(self.seed)
        design = self.design.knowing(np.unique(np.concatenate(sets)))
        usable = np.flatnonzero([len(rows) > 1 for rows in sets])
        wanted = usable[shuffled(stream, len(usable))[:_MOST_SETS_THAT_TEACH]].tolist()
        if len(wanted) < _FEWEST_SETS_THAT_SHARE:
            return self.design.context, self.methods[0]
        blocks, labels = [], []
        for at, parts in zip(wanted, design.learn(sets, wanted), strict=True):
            training = _training(design, parts, self.plans[at], fold)
            known = training.positives[:: -(-len(training.positives) // _POSITIVES_THAT_TEACH)]
            others = np.delete(np.arange(training.X.shape[0]), training.positives)
            blocks.append(
                training.X[np.r_[known, others[stream.indices(len(others), _UNLABELED_THAT_TEACH)]]]
            )
            labels.append(np.repeat([1, 0], [len(known), _UNLABELED_THAT_TEACH]))
        y = np.concatenate(labels)
        samples = np.split(np.arange(len(y)), np.cumsum([*map(len, labels)])[:-1])
        extras = {"feature_weights": training.feature_weights, "feature_groups": training.feature_groups}
        plugin = self.methods[0].plugin.sharing(np.concatenate(blocks), y, samples, **extras)
        return design.context, replace(self.methods[0], plugin=plugin)


def _training(design: Design, parts: list[Part], plan: Plan, fold: int | None) -> Training:
    """Held-out positives hide among the unlabeled rows. Of a large table, only a sample takes part."""
    known = plan.known_in(fold)
    positives, negatives, privileged = plan.positives[known], plan.roles.negatives, design.privileged
    pool = None
    if plan.eligible is not None or len(design.columns.sample) < design.n_rows:
        taken = plan.roles.mask(design.columns.survey.sample)
        taken[positives] = taken[negatives] = True
        pool = np.flatnonzero(taken & plan.roles.mask(plan.eligible))
        positives, negatives = np.searchsorted(pool, positives), np.flatnonzero(np.isin(pool, negatives))
        privileged = None if privileged is None else privileged[pool]
    X = Matrix(design, parts, pool)
    return Training(X, positives, plan.groups[known], negatives, privileged, X.weights, X.groups)
