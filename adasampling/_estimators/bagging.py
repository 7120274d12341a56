"""``BaggingPUClassifier``."""

from typing import Any

import numpy as np

from adasampling._engine import DEFAULT_MAX_SAMPLES, Engine, PUScheme, out_of_bag_probabilities, spawn_seeds
from adasampling._estimators.base import PluginClassifier
from adasampling._messages import positive_number, whole_number


class BaggingPUClassifier(PluginClassifier):
    """The paper's BagModel: all positives against uniform draws of unlabeled rows, averaged.

    Repeats within a draw are dropped. ``sample_factor=None`` draws as often as there are unlabeled rows,
    as the paper does; a number draws that many times a positive. The other parameters, and
    ``oob_scores_``, are those of ``AdaSamplingClassifier``.
    """

    def __init__(
        self,
        classifier: Any = "rbf-svm",
        *,
        classifier_params: dict[str, Any] | None = None,
        n_estimators: int = 11,
        sample_factor: float | None = None,
        max_samples: int | None = DEFAULT_MAX_SAMPLES,
        threshold: float | str = 0.5,
        pos_label: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.classifier = classifier
        self.classifier_params = classifier_params
        self.n_estimators = n_estimators
        self.sample_factor = sample_factor
        self.max_samples = max_samples
        self.threshold = threshold
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit_codes(self, engine: Engine, codes: np.ndarray, seed: int) -> None:
        n_unlabeled, n_positives = np.bincount(codes)
        factor = n_unlabeled / n_positives if self.sample_factor is None else self.sample_factor
        scheme = PUScheme(
            codes == 1, positive_number("sample_factor", factor), self.max_samples, distinct=True
        )
        seeds = spawn_seeds(seed, whole_number("n_estimators", self.n_estimators))
        _, self._members = engine.run(scheme, [], seeds)

    def _describe_fit(self, engine: Engine) -> None:
        self.oob_scores_ = self._by_class(
            out_of_bag_probabilities(self._members, engine.X, n_jobs=self.n_jobs)
        )
