"""``ElkanNotoClassifier``."""

from typing import Any

import numpy as np

from adasampling._engine import (
    DEFAULT_MAX_SAMPLES,
    Engine,
    Member,
    levelled_sizes,
    mean_probabilities,
    spawn_seeds,
    subsample,
)
from adasampling._estimators.base import PluginClassifier
from adasampling.numerics import two_columns


class ElkanNotoClassifier(PluginClassifier):
    """The paper's BiasModel (Elkan and Noto, 2008): P(labelled) divided by the labelling rate, at most 1.

    The rate, ``label_frequency_``, is the mean five-fold held-out probability of the labelled positives,
    and at least the share of all rows that is labelled. Where ``max_samples`` thins the rows, the odds are
    corrected for it. The parameters are those of ``AdaSamplingClassifier``.
    """

    def __init__(
        self,
        classifier: Any = "rbf-svm",
        *,
        classifier_params: dict[str, Any] | None = None,
        max_samples: int | None = DEFAULT_MAX_SAMPLES,
        threshold: float | str = 0.5,
        pos_label: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.classifier = classifier
        self.classifier_params = classifier_params
        self.max_samples = max_samples
        self.threshold = threshold
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit_codes(self, engine: Engine, codes: np.ndarray, seed: int) -> None:
        everything = np.arange(len(codes))
        held_out = []
        folds = self._folds(codes, seed, "Estimating the labelling rate")
        final_seed, *fold_seeds = spawn_seeds(seed, 1 + len(folds))
        for tested, fold_seed in zip(folds, fold_seeds, strict=True):
            members, odds_factor = self._fit_rows(engine, codes, np.delete(everything, tested), fold_seed)
            held_out.append(self._labelled(members, odds_factor, engine.X[tested[codes[tested] == 1]]))
        # No more rows than all can be positive, so the rate is at least the share that is labelled.
        self.label_frequency_ = float(max(np.concatenate(held_out).mean(), codes.mean()))
        self._members, self._odds_factor = self._fit_rows(engine, codes, everything, final_seed)

    def _probabilities(self, values: Any) -> np.ndarray:
        labelled = self._labelled(self._members, self._odds_factor, values)
        return two_columns(np.minimum(labelled / self.label_frequency_, 1))

    def _fit_rows(
        self, engine: Engine, codes: np.ndarray, rows: np.ndarray, seed: int
    ) -> tuple[list[Member], float]:
        counts = np.bincount(codes[rows])
        sizes = levelled_sizes(counts, self.max_samples)
        pools = [subsample(rows[codes[rows] == code], code, sizes[code]) for code in (1, 0)]
        kept_unlabeled, kept_positive = sizes / counts
        return engine.fit(pools, [seed]), kept_unlabeled / kept_positive

    def _labelled(self, members: list[Member], odds_factor: float, values: Any) -> np.ndarray:
        against, in_favour = mean_probabilities(members, values, n_jobs=self.n_jobs).T
        return odds_factor * in_favour / (odds_factor * in_favour + against)
