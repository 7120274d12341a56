"""``ElkanNotoClassifier``."""

from collections.abc import Hashable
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
from adasampling._estimators.base import PluginClassifier, Share
from adasampling._estimators.target import Target
from adasampling._messages import warn
from adasampling._types import ClassifierChoice, Parameters, Seed
from adasampling.numerics import two_columns

# Where fewer than half of even the surest positives are labelled, an SVM's best answer is "unlabeled"
# everywhere. Noise in the labels brings that about a little earlier.
_LEAST_RATE_FOR_SVM = 0.55
_IMPLAUSIBLE_PRIOR = 0.9


class ElkanNotoClassifier(PluginClassifier):
    """The paper's BiasModel (Elkan and Noto, 2008): P(labelled) divided by the labelling rate, at most 1.

    The rate, ``label_frequency_``, is the mean five-fold held-out probability of the labelled positives,
    and at least the share of all rows that is labelled. Where ``max_samples`` thins the rows, the odds are
    corrected for it. With ``prior`` the rate is known, and a sigmoid takes the place of the division.
    The parameters, and ``hidden_proba_``, are those of ``AdaSamplingClassifier``.
    """

    _divides_by_rate = True

    def __init__(
        self,
        classifier: ClassifierChoice = "rbf-svm",
        *,
        classifier_params: Parameters | None = None,
        max_samples: int | None = DEFAULT_MAX_SAMPLES,
        prior: Share | None = None,
        threshold: Share = 0.5,
        pos_label: Hashable = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.classifier = classifier
        self.classifier_params = classifier_params
        self.max_samples = max_samples
        self.prior = prior
        self.threshold = threshold
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit_target(self, engine: Engine, target: Target, seed: int) -> None:
        self._divides_by_rate = self.prior is None
        if not self._divides_by_rate:
            self._members, self._odds_factor = self._fit_rows(engine, target, target.used, seed)
            return
        folds = self._folds(target, seed, "Estimating the labelling rate")
        final_seed, *fold_seeds = spawn_seeds(seed, 1 + len(folds))
        positives = [tested[target.codes[tested] == 1] for tested in folds]
        held_out = []
        for tested, rows, fold_seed in zip(folds, positives, fold_seeds, strict=True):
            members, odds_factor = self._fit_rows(
                engine, target, np.setdiff1d(target.used, tested), fold_seed
            )
            held_out.append(self._labelled(members, odds_factor, engine.X[rows]))
        rate = np.average(np.concatenate(held_out), weights=target.weights[np.concatenate(positives)])
        # No more rows than all can be positive, so the rate is at least the share that is labelled.
        self.label_frequency_ = float(max(rate, target.labelled_share))
        self._members, self._odds_factor = self._fit_rows(engine, target, target.used, final_seed)

    def _describe_fit(self, engine: Engine, target: Target) -> None:
        if self.prior is not None:
            self.label_frequency_ = target.labelled_share / self.prior_
        rate, name = self.label_frequency_, engine.plugin.name
        if name.casefold().endswith(("svm", "svc")) and rate < _LEAST_RATE_FOR_SVM:
            warn(
                f"Elkan and Noto's estimate is unreliable here: the labelling rate comes out at {rate:.0%}, "
                f"so unlabeled rows prevail everywhere, and an SVM such as {name} finds no boundary. "
                "Use classifier='ridge-logit', or AdaSamplingClassifier(prior='auto')."
            )
        elif self.prior is None and target.labelled_share / rate > _IMPLAUSIBLE_PRIOR:
            warn(
                "Elkan and Noto's estimate is unreliable here: held-out labelled rows score hardly higher "
                "than the rest, so nearly every row is taken for positive. The features may carry no signal."
            )

    def _probabilities(self, values: Any) -> np.ndarray:
        labelled = self._labelled(self._members, self._odds_factor, values)
        return two_columns(
            np.minimum(labelled / self.label_frequency_, 1) if self._divides_by_rate else labelled
        )

    def _fit_rows(
        self, engine: Engine, target: Target, rows: np.ndarray, seed: int
    ) -> tuple[list[Member], float]:
        codes, weights = target.codes[rows], target.weights[rows]
        sizes = levelled_sizes(np.bincount(codes), self.max_samples)
        pools = [subsample(rows[codes == code], code, sizes[code], weights[codes == code]) for code in (1, 0)]
        kept_unlabeled, kept_positive = sizes / np.bincount(codes, weights)
        return engine.fit(pools, [seed]), kept_unlabeled / kept_positive

    def _labelled(self, members: list[Member], odds_factor: float, values: Any) -> np.ndarray:
        against, in_favour = mean_probabilities(members, values, n_jobs=self.n_jobs).T
        return odds_factor * in_favour / (odds_factor * in_favour + against)
