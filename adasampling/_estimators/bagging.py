"""``BaggingPUClassifier``."""

from collections.abc import Hashable

from adasampling._engine import DEFAULT_MAX_SAMPLES, Engine, PUScheme, spawn_seeds
from adasampling._estimators.base import PluginClassifier, Share
from adasampling._estimators.target import Target
from adasampling._messages import positive_number, whole_number
from adasampling._types import ClassifierChoice, Parameters, Seed


class BaggingPUClassifier(PluginClassifier):
    """The paper's BagModel: all positives against uniform draws of unlabeled rows, averaged.

    Repeats within a draw are dropped. ``sample_factor=None`` draws as often as there are unlabeled rows,
    as the paper does; a number draws that many times a positive. The other parameters,
    ``oob_scores_`` and ``hidden_proba_`` are those of ``AdaSamplingClassifier``.
    """

    def __init__(
        self,
        classifier: ClassifierChoice = "rbf-svm",
        *,
        classifier_params: Parameters | None = None,
        n_estimators: int = 11,
        sample_factor: float | None = None,
        max_samples: int | None = DEFAULT_MAX_SAMPLES,
        prior: Share | None = None,
        threshold: Share = 0.5,
        pos_label: Hashable = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.classifier = classifier
        self.classifier_params = classifier_params
        self.n_estimators = n_estimators
        self.sample_factor = sample_factor
        self.max_samples = max_samples
        self.prior = prior
        self.threshold = threshold
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit_target(self, engine: Engine, target: Target, seed: int) -> None:
        n_unlabeled, n_positives = target.counts
        given = n_unlabeled / n_positives if self.sample_factor is None else self.sample_factor
        factor = positive_number("sample_factor", given)
        scheme = PUScheme(
            target.codes == 1, factor, self.max_samples, distinct=True, row_weights=target.weights
        )
        seeds = spawn_seeds(seed, whole_number("n_estimators", self.n_estimators))
        _, self._members = engine.run(scheme, [], seeds)
