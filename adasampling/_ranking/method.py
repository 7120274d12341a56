"""A ranking method: an ensemble on the one engine, with adaptive rounds if the evidence favours them."""

from dataclasses import dataclass

import numpy as np

from adasampling._engine import Engine, Member, PUScheme, spawn_seeds
from adasampling._random import Stream
from adasampling._ranking.features import Features
from adasampling._ranking.validation import deal_folds, ranks_among
from adasampling._registry.contract import Plugin

ADAPTIVE_ROUNDS = 2
_TRIAL_FOLDS = 3
_TRIAL_ROWS = 3000
_FEWEST_GROUPS_FOR_A_TRIAL = 9
_LEAST_USEFUL_GAIN = 0.002


@dataclass(frozen=True)
class Ensemble:
    X: np.ndarray
    members: list[Member]
    n_rounds: int
    rounds_gain: float
    """What adaptive rounds added to the held-out AUROC, or NaN if they were not tried."""


@dataclass(frozen=True)
class Method:
    name: str
    plugin: Plugin
    n_estimators: int
    n_rounds: int | None
    """None lets held-out positives decide."""
    sample_factor: float | None
    max_samples: int | None
    n_jobs: int | None

    def fit(self, features: Features, positives: np.ndarray, groups: np.ndarray, seed: int) -> Ensemble:
        """Fit as if only ``positives`` were known. Everything that learns from labels happens in here."""
        trial_seed, round_seed, member_seed = spawn_seeds(seed, 3)
        n_rounds, gain = self.n_rounds, np.nan
        if n_rounds is None:
            n_rounds, gain = self._try_rounds(features, positives, groups, trial_seed)
        engine, scheme = self._prepare(features, positives, slice(None))
        seeds = spawn_seeds(round_seed, n_rounds), spawn_seeds(member_seed, self.n_estimators)
        return Ensemble(engine.X, engine.run(scheme, *seeds)[1], n_rounds, gain)

    def _prepare(
        self, features: Features, positives: np.ndarray, rows: np.ndarray | slice
    ) -> tuple[Engine, PUScheme]:
        labelled = np.zeros(features.n_rows, dtype=bool)
        labelled[positives] = True
        labelled = labelled[rows]
        privileged = features.privileged if "X_privileged" in self.plugin.extras else None
        engine = Engine(
            self.plugin,
            features.matrix(positives, rows),
            None if privileged is None else privileged[rows],
            features.weights if "feature_weights" in self.plugin.extras else None,
            self.n_jobs,
        )
        n_unlabeled = min(self.plugin.min_unlabeled, len(labelled) - len(positives))
        factor = self.sample_factor or max(1, n_unlabeled / len(positives))
        return engine, PUScheme(labelled, factor, self.max_samples)

    def _try_rounds(
        self, features: Features, positives: np.ndarray, groups: np.ndarray, seed: int
    ) -> tuple[int, float]:
        """Compare a fit on uniform draws with one on adapted draws, by positives that both were denied."""
        if len(np.unique(groups)) < _FEWEST_GROUPS_FOR_A_TRIAL:
            return 0, np.nan
        shuffled = np.argsort(Stream(seed).uniforms(features.n_rows))
        unlabeled = shuffled[~np.isin(shuffled, positives)][:_TRIAL_ROWS]
        tried = np.argsort(Stream(seed).uniforms(len(positives)))[:_TRIAL_ROWS]
        positives, folds = positives[tried], deal_folds(groups, _TRIAL_FOLDS, seed)[tried]
        ranks = np.empty((2, len(positives)))
        for fold, fold_seed in enumerate(spawn_seeds(seed, _TRIAL_FOLDS)):
            held_out = folds == fold
            engine, scheme = self._prepare(features, positives[~held_out], np.r_[positives, unlabeled])
            course, _ = engine.run(scheme, spawn_seeds(fold_seed, 1 + ADAPTIVE_ROUNDS), [])
            for option, weights in enumerate((course.history[0], course.history[-1])):
                known, others = np.split(-weights, [len(positives)])
                ranks[option, held_out] = ranks_among(known[held_out], others)
        gains = (ranks[0] - ranks[1]) / len(unlabeled)
        # Users act on the head of the list, which the logarithm stresses and the AUROC hardly sees.
        wins = (
            gains.mean() > _LEAST_USEFUL_GAIN and _is_clear(gains) and _is_clear(np.log(ranks[0] / ranks[1]))
        )
        return (ADAPTIVE_ROUNDS if wins else 0), float(gains.mean())


def _is_clear(gains: np.ndarray) -> bool:
    return bool(gains.mean() > 2 * gains.std(ddof=1) / np.sqrt(len(gains)))
