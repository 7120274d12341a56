"""A ranking method: an ensemble on the one engine, with adaptive rounds if the evidence favours them."""

from dataclasses import dataclass, replace

import numpy as np

from adasampling._engine import Engine, Member, PUScheme, mean_probabilities, spawn_seeds
from adasampling._random import Stream
from adasampling._ranking.features import Features
from adasampling._ranking.validation import deal_folds, ranks_among
from adasampling._registry.contract import Plugin

ADAPTIVE_ROUNDS = 3
_TRIAL_FOLDS = 3
_TRIAL_MEMBERS = 2
_TRIAL_UNLABELED = 3000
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
        trial_seed, fit_seed = spawn_seeds(seed, 2)
        n_rounds, gain = self.n_rounds, np.nan
        if n_rounds is None:
            n_rounds, gain = self._try_rounds(features, positives, groups, trial_seed)
        X, members = replace(self, n_rounds=n_rounds)._fit_rows(features, positives, slice(None), fit_seed)
        return Ensemble(X, members, n_rounds, gain)

    def _fit_rows(
        self, features: Features, positives: np.ndarray, rows: np.ndarray | slice, seed: int
    ) -> tuple[np.ndarray, list[Member]]:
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
        scheme = PUScheme(
            labelled, self.sample_factor or max(1, n_unlabeled / len(positives)), self.max_samples
        )
        round_seed, member_seed = spawn_seeds(seed, 2)
        seeds = spawn_seeds(round_seed, self.n_rounds or 0), spawn_seeds(member_seed, self.n_estimators)
        return engine.X, engine.run(scheme, *seeds)[1]

    def _try_rounds(
        self, features: Features, positives: np.ndarray, groups: np.ndarray, seed: int
    ) -> tuple[int, float]:
        """Compare small ensembles with and without rounds. Rounds must win by two standard errors."""
        if len(np.unique(groups)) < _FEWEST_GROUPS_FOR_A_TRIAL:
            return 0, np.nan
        shuffled = np.argsort(Stream(seed).uniforms(features.n_rows))
        unlabeled = shuffled[~np.isin(shuffled, positives)][:_TRIAL_UNLABELED]
        rows = np.concatenate([positives, unlabeled])
        folds = deal_folds(groups, _TRIAL_FOLDS, seed)
        ranks = np.empty((2, len(positives)))
        for fold, fold_seed in enumerate(spawn_seeds(seed, _TRIAL_FOLDS)):
            held_out = folds == fold
            for option, n_rounds in enumerate((0, ADAPTIVE_ROUNDS)):
                trial = replace(self, n_estimators=min(self.n_estimators, _TRIAL_MEMBERS), n_rounds=n_rounds)
                X, members = trial._fit_rows(features, positives[~held_out], rows, fold_seed)
                scores = mean_probabilities(members, X, n_jobs=self.n_jobs)[:, 1]
                known, others = np.split(scores, [len(positives)])
                ranks[option, held_out] = ranks_among(known[held_out], others)
        gains = (ranks[0] - ranks[1]) / len(unlabeled)
        wins = gains.mean() > max(_LEAST_USEFUL_GAIN, 2 * gains.std(ddof=1) / np.sqrt(len(gains)))
        return (ADAPTIVE_ROUNDS if wins else 0), float(gains.mean())
