"""The one adaptive loop, and the ensemble that follows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from tqdm import tqdm

from adasampling._engine.prediction import MOST_SINGLE_MEMBERS, Member, mean_probabilities
from adasampling._engine.schemes import Pool, Scheme
from adasampling._random import Stream
from adasampling._registry.contract import Plugin
from adasampling._runtime import run_tasks

# Smaller fits spend their time in the interpreter, where threads only hold each other up.
_FEWEST_ROWS_FOR_THREADS = 150
# A model that stands for an ensemble holds all its rows at once, and more than these no longer move it.
_MOST_DRAWS = 150_000

Job = tuple[Plugin, list[Pool], dict[str, Any]]


@dataclass
class Adaptation:
    """The course of the rounds. A row's weight is the predicted probability of its own label."""

    weights: np.ndarray
    history: list[np.ndarray] = field(default_factory=list)
    changes: list[float] = field(default_factory=list)
    converged: bool = False


@dataclass(frozen=True)
class Engine:
    """A classifier, and the data from which its samples are drawn."""

    plugin: Plugin
    X: Any
    privileged: np.ndarray | None = None
    feature_weights: np.ndarray | None = None
    n_jobs: int | None = None
    bar: tqdm | None = None
    feature_groups: np.ndarray | None = None
    """The evidence source of each column, or −1. A classifier that does not ask for it never hears of it."""
    shortcuts: bool = False
    """Let a classifier that can do so fit one model that stands for the whole ensemble."""

    def run(
        self,
        scheme: Scheme,
        round_seeds: Sequence[int],
        member_seeds: Sequence[int],
        tol: float | None = None,
    ) -> tuple[Adaptation, list[Member]]:
        """Adapt the weights for one round a seed, or until they change by less than ``tol``; then fit."""
        course = Adaptation(np.ones(len(scheme.labels)))
        for seed in round_seeds:
            fitted = self.fit(scheme.pools(course.weights), [seed])
            probabilities = mean_probabilities(fitted, self.X, scheme.rows, n_jobs=self.n_jobs)
            weights = probabilities[np.arange(len(probabilities)), scheme.labels]
            course.changes.append(float(np.abs(weights - course.weights).mean()))
            course.history.append(weights)
            course.weights = weights
            if tol is not None and course.changes[-1] < tol:
                course.converged = True
                break
        return course, self.fit(scheme.pools(course.weights), member_seeds)

    @property
    def extras(self) -> dict[str, Any]:
        """What a classifier may ask for, under the names that its ``fit`` uses."""
        return {
            "X_privileged": self.privileged,
            "feature_weights": self.feature_weights,
            "feature_groups": self.feature_groups,
        }

    def without_matrix(self) -> Self:
        """Return what a task needs besides the matrix, which travels to a cluster on its own, once."""
        return replace(self, X=None, bar=None)

    def on_rows(self, X: Any, rows: np.ndarray) -> Self:
        """Return the engine for a fold of ``X``. Privileged rows follow their regular ones."""
        return replace(self, X=X[rows], privileged=None if self.privileged is None else self.privileged[rows])

    def fit(self, pools: list[Pool], seeds: Sequence[int]) -> list[Member]:
        """Fit one classifier a seed, each on its own draw from the pools, or one that stands for them all."""
        n_classes = 1 + max(int(np.max(pool.label)) for pool in pools)
        self.plugin.require_usable(
            n_classes,
            privileged=self.privileged is not None,
            feature_weights=self.feature_weights is not None,
            feature_groups=self.feature_groups is not None,
        )
        job, size = (self.plugin, pools, self.extras), sum(pool.size or len(pool.rows) for pool in pools)
        if self.shortcuts and self.plugin.fits_ensembles and n_classes == 2 and len(seeds):
            return [_fit_ensemble(self.X, job, seeds[: max(MOST_SINGLE_MEMBERS, _MOST_DRAWS // size)])]
        return run_tasks(
            _fit_member,
            seeds,
            self.X,
            job,
            n_jobs=self.n_jobs,
            prefer="one thread" if size < _FEWEST_ROWS_FOR_THREADS else "threads",
            bar=self.bar,
        )


def _fit_member(X: Any, job: Job, seed: int) -> Member:
    plugin, pools, extras = job
    stream = Stream(seed)
    rows, labels = _drawn(pools, stream)
    return Member(plugin.fit(X[rows], labels, stream, **_for_rows(extras, rows)), rows)


def _fit_ensemble(X: Any, job: Job, seeds: Sequence[int]) -> Member:
    """Draw each member's sample as usual, and hand the classifier every drawn row once."""
    plugin, pools, extras = job
    streams = [Stream(seed) for seed in seeds]
    draws = [_drawn(pools, stream) for stream in streams]
    keys, places = np.unique(
        np.concatenate([2 * rows + labels for rows, labels in draws]), return_inverse=True
    )
    samples = np.split(places, np.cumsum([len(rows) for rows, _ in draws[:-1]], dtype=np.intp))
    rows, labels = np.divmod(keys, 2)
    return Member(plugin.fit(X[rows], labels, streams[0], samples, **_for_rows(extras, rows)), rows)


def _drawn(pools: list[Pool], stream: Stream) -> tuple[np.ndarray, np.ndarray]:
    parts = [pool.sample(stream) for pool in pools]
    labels = [np.full(len(part), pool.label) for pool, part in zip(pools, parts, strict=True)]
    return np.concatenate(parts), np.concatenate(labels)


def _for_rows(extras: dict[str, Any], rows: np.ndarray) -> dict[str, Any]:
    privileged = extras["X_privileged"]
    return extras if privileged is None else extras | {"X_privileged": privileged[rows]}
