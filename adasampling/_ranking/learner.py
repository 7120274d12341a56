"""What learns a set: an ensemble on the one engine, with adaptive rounds if the evidence favours them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np

from adasampling._engine import Engine, Member, Pool, PUScheme, spawn_seeds
from adasampling._random import Stream
from adasampling._ranking.columns import Columns, Learnt
from adasampling._ranking.fixed import FixedWeights
from adasampling._ranking.options import Options
from adasampling._ranking.validation import deal_folds, ranks_among, shuffled
from adasampling._registry.contract import Plugin

BASELINE = "bagging baseline"
ADAPTIVE_ROUNDS = 2
# Further members steady the order of near neighbours, but no longer move a summary of ranks.
_MOST_MEMBERS_IN_A_FOLD = 15
_TRIAL_FOLDS = 3
_TRIAL_ROWS = 3000
_FEWEST_GROUPS_FOR_A_TRIAL = 9
_LEAST_USEFUL_GAIN = 0.002


@dataclass(frozen=True)
class Training:
    """All that one fit may know. ``X`` gives its rows when indexed, and the others name rows of it."""

    X: Any
    positives: np.ndarray
    groups: np.ndarray
    """One for each positive."""
    negatives: np.ndarray
    privileged: np.ndarray | None
    feature_weights: np.ndarray
    feature_groups: np.ndarray
    weights: np.ndarray | None = None
    """One for each positive."""


@dataclass(frozen=True)
class Ensemble:
    members: list[Member]
    n_rounds: int
    rounds_gain: float
    """What adaptive rounds added to the held-out AUROC, or NaN if they were not tried."""
    is_fixed: bool = False
    """Whether it has a pretrained model's weights, and learnt none."""


class Shared(NamedTuple):
    """What the sets of a screen have learnt together."""

    context: Sequence[Learnt]
    plugin: Plugin
    on_counts: Plugin
    """Fame would be no fair rival if it had to learn from one set alone."""


@dataclass(frozen=True)
class Learner:
    name: str
    plugin: Plugin
    n_estimators: int
    n_rounds: int | None
    """None lets held-out positives decide."""
    sample_factor: float | None
    max_samples: int | None
    n_jobs: int | None
    seed: int
    shared: Mapping[int | None, Shared] = field(default_factory=dict)
    """By fold."""
    fixed: FixedWeights | None = None

    @classmethod
    def of(cls, options: Options, default: str, seed: int) -> Self:
        privileged = options["privileged"] is not None
        chosen, default = options["classifier"], "spupil" if privileged else default
        plugin = Plugin(default if chosen is None else chosen, options["classifier_params"])
        named = {extra: extra in plugin.extras for extra in ("feature_weights", "feature_groups")}
        plugin.require_usable(2, privileged=privileged, **named)
        n_rounds = rounds if isinstance(rounds := options["n_rounds"], int) else None
        sampling = options["sample_factor"], options["max_samples"], options["n_jobs"]
        return cls(plugin.name, plugin, options["n_estimators"], n_rounds, *sampling, seed)

    @property
    def weighs_sources(self) -> bool:
        return "feature_groups" in self.plugin.extras

    def in_fold(self, fold: int | None) -> Self:
        members = self.n_estimators if fold is None else min(self.n_estimators, _MOST_MEMBERS_IN_A_FOLD)
        plugin = self.shared[fold].plugin if self.shared else self.plugin
        return replace(self, plugin=plugin, n_estimators=members)

    def fixed_for(self, columns: Columns, positives: np.ndarray) -> FixedWeights | None:
        return self.fixed if columns.is_like_the_collection(positives) else None

    def baseline(self) -> Self:
        plugin = Plugin("adasampling:ridge-logit")
        return replace(self, name=BASELINE, plugin=plugin, n_rounds=0, sample_factor=1, shared={})

    def fit(self, training: Training, seed: int) -> Ensemble:
        trial_seed, round_seed, member_seed = spawn_seeds(seed, 3)
        n_rounds, gain = self.n_rounds, np.nan
        if n_rounds is None:
            n_rounds, gain = self._try_rounds(training, trial_seed)
            if n_rounds:
                # A trial fits single members, and their luck can win it. So a win must repeat.
                n_rounds, gain = self._try_rounds(training, spawn_seeds(trial_seed, 1)[0])
        engine, scheme = self._prepare(training)
        round_seeds = spawn_seeds(round_seed, n_rounds) if n_rounds else []
        members = engine.run(scheme, round_seeds, spawn_seeds(member_seed, self.n_estimators))[1]
        # A ranking has no use for the rows that each member drew.
        return Ensemble([replace(member, rows=member.rows[:0].copy()) for member in members], n_rounds, gain)

    def reason_for(self, ensemble: Ensemble) -> str:
        """Say why the ensemble has its number of rounds."""
        if ensemble.is_fixed:
            return "pretrained weights need none"
        if self.n_rounds is not None:
            return "set by the caller"
        if np.isnan(ensemble.rounds_gain):
            return "too few positives to try adaptive rounds"
        clear = "a clear gain" if ensemble.n_rounds else "no clear gain"
        return f"adaptive rounds changed the held-out AUROC by {ensemble.rounds_gain:+.3f}, {clear}"

    def _prepare(self, training: Training) -> tuple[Engine, PUScheme]:
        extras, n_positives = self.plugin.extras, len(training.positives)
        engine = Engine(
            self.plugin,
            training.X,
            privileged=training.privileged if "X_privileged" in extras else None,
            feature_weights=training.feature_weights if "feature_weights" in extras else None,
            feature_groups=training.feature_groups if "feature_groups" in extras else None,
            n_jobs=self.n_jobs,
            shortcuts=True,
        )
        n_unlabeled = min(self.plugin.min_unlabeled, training.X.shape[0] - n_positives)
        factor = self.sample_factor or max(1, n_unlabeled / n_positives)
        return engine, _Scheme(training, factor, self.max_samples)

    def _try_rounds(self, training: Training, seed: int) -> tuple[int, float]:
        """Compare a fit on uniform draws with one on adapted draws, by positives that both were denied."""
        if len(np.unique(training.groups)) < _FEWEST_GROUPS_FOR_A_TRIAL:
            return 0, np.nan
        order = shuffled(Stream(seed), training.X.shape[0])
        unlabeled = order[~np.isin(order, training.positives)][:_TRIAL_ROWS]
        tried = shuffled(Stream(seed), len(training.positives))[:_TRIAL_ROWS]
        rows = np.r_[training.positives[tried], unlabeled]
        folds = deal_folds(training.groups[tried], _TRIAL_FOLDS, seed)
        privileged = None if training.privileged is None else training.privileged[rows]
        small = replace(training, X=training.X[rows], negatives=rows[:0], privileged=privileged, weights=None)
        ranks = np.empty((2, 0))
        for fold, fold_seed in enumerate(spawn_seeds(seed, _TRIAL_FOLDS)):
            ranks = np.hstack([ranks, self._ranks_before_and_after(small, folds == fold, fold_seed)])
            gains = (ranks[0] - ranks[1]) / len(unlabeled)
            # A gain that will end up clear is hardly ever behind on the way, and most trials are.
            if gains.mean() <= _LEAST_USEFUL_GAIN:
                return 0, float(gains.mean())
        # Users act on the head of the list, which the logarithm stresses and the AUROC hardly sees.
        wins = _is_clear(gains) and _is_clear(np.log(ranks[0] / ranks[1]))
        return (ADAPTIVE_ROUNDS if wins else 0), float(gains.mean())

    def _ranks_before_and_after(self, small: Training, held_out: np.ndarray, seed: int) -> np.ndarray:
        """Rank the held-out positives, which are among the first rows, without rounds and with them."""
        engine, scheme = self._prepare(replace(small, positives=np.flatnonzero(~held_out)))
        course, _ = engine.run(scheme, spawn_seeds(seed, 1 + ADAPTIVE_ROUNDS), [])
        scores = [np.split(-course.history[at], [len(held_out)]) for at in (0, -1)]
        return np.array([ranks_among(known[held_out], others) for known, others in scores])


class _Scheme(PUScheme):
    """Known negatives take up to half of the unlabeled rows' draws. None weighs more than a positive."""

    def __init__(self, training: Training, sample_factor: float, max_samples: int | None) -> None:
        positive = np.zeros(training.X.shape[0], dtype=bool)
        positive[training.positives] = True
        row_weights = None
        if training.weights is not None:
            row_weights = np.ones(len(positive))
            row_weights[training.positives] = training.weights
        super().__init__(positive, sample_factor, max_samples, row_weights=row_weights)
        self._negatives = training.negatives
        self._share = min(0.5, len(training.negatives) / len(training.positives))

    def pools(self, weights: np.ndarray) -> list[Pool]:
        if len(self._negatives):
            weights = weights * (self.labels == 0) + 1e-9
            weights[self._negatives] += weights.sum() * self._share / (1 - self._share) / len(self._negatives)
        return super().pools(weights)


def _is_clear(gains: np.ndarray) -> bool:
    return bool(gains.mean() > 2 * gains.std(ddof=1) / np.sqrt(len(gains)))
