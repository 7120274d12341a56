"""``AdaSamplingClassifier``."""

from collections.abc import Hashable
from typing import Literal

import numpy as np
from sklearn.utils import Tags

from adasampling._engine import DEFAULT_MAX_SAMPLES, Engine, NoiseScheme, PUScheme, spawn_seeds
from adasampling._estimators.base import PluginClassifier, Share
from adasampling._estimators.rounds import warn_of_harmful_rounds
from adasampling._estimators.target import Target
from adasampling._inputs import LabelledMatrix, class_labels
from adasampling._messages import one_of, positive_number, whole_number
from adasampling._types import ClassifierChoice, Parameters, PerRow, Seed
from adasampling.errors import AdaSamplingError


class AdaSamplingClassifier(PluginClassifier):
    """Adaptive sampling (Yang, Liu and Yang, 2017) around any classifier.

    Each round fits the classifier on a sample, and redraws the sample with each row weighted by the
    predicted probability of its own label. An ensemble is then fitted on draws from the last weights.

    Parameters
    ----------
    classifier : str or estimator
        A name from ``available_classifiers()``, or an unfitted classifier, which is cloned.
    classifier_params : dict, optional
        Parameters for the classifier. ``set_params(classifier__C=2)``, as in a grid search, adds to them.
    mode : {"pu", "noise"}
        ``"pu"`` trusts the positives, and resamples the unlabeled rows. ``"noise"`` trusts no label,
        resamples every class, and takes any number of classes.
    n_estimators : int
        Members of the ensemble. 1 is the paper's Algorithm 1, and more is its Algorithm 2.
    n_rounds : int
        Adaptive rounds, or their cap when ``tol`` is set. 0 gives balanced bagging. A warning says when
        rounds are likely to hurt: with rare hidden positives, or a classifier that gives only 0 and 1.
    tol : float, optional
        Stop once the mean absolute change of a row's probability is below this (Eq. 4 uses 0.01).
    sample_factor : float
        Unlabeled rows drawn for each positive. With ``mode="noise"``, draws for each row of a class.
    max_samples : int or None
        The most rows in one sample. The largest classes are cut first.
    prior : float, "auto" or None
        The share of positives among all rows, labelled ones included. With it, the rounds discount only that
        many rows, and ``predict_proba`` is calibrated on five-fold held-out scores, at five more fits.
        ``"auto"`` estimates it, at another five. It assumes that a random part of the positives is labelled.
    threshold : float or "auto"
        Where ``predict`` cuts the positive probability. ``"auto"`` maximises the F1 estimated from
        five-fold held-out scores, at five more fits.
    pos_label : optional
        The label of the positives. Needed for text labels; otherwise the larger label.
    random_state : int, RandomState or None
    n_jobs : int, optional
        The number of cores; all by default. It never changes the result.

    Attributes
    ----------
    classes_, threshold_, estimators_, estimators_samples_
        The classes, the cut in use, the fitted members, and the rows that each was trained on.
    n_rounds_, round_changes_, stop_reason_
        The rounds run, each one's mean absolute change, and ``"tol"`` or ``"n_rounds"``.
    round_scores_ : ndarray of shape (rounds, rows)
        Each round's probability of the positive class; with ``mode="noise"``, of the row's own label.
    sampling_weights_ : ndarray of shape (n_rows,)
        The weights from which the members were drawn. Trusted positives have 1, times their sample weight.
    oob_scores_ : ndarray of shape (n_rows, n_classes)
        The mean over the members that did not see a row. NaN where all did, as for trusted positives.
    prior_ : float
        With ``prior``, its value or estimate.
    hidden_share_ : float
        The share of positives among the unlabeled rows that follows from ``prior``. Where it is estimated,
        by ``prior="auto"`` or ``threshold="auto"``, read it as "at most about this share".
    hidden_proba_ : ndarray of shape (n_rows,)
        With ``prior``, each fitted row's chance of being positive given its label: 1 if it is labelled.
        For the others it is below ``predict_proba``, which is for new rows, whose label is not known.
    """

    def __init__(
        self,
        classifier: ClassifierChoice = "rbf-svm",
        *,
        classifier_params: Parameters | None = None,
        mode: Literal["pu", "noise"] = "pu",
        n_estimators: int = 20,
        n_rounds: int = 5,
        tol: float | None = None,
        sample_factor: float = 1.0,
        max_samples: int | None = DEFAULT_MAX_SAMPLES,
        prior: Share | None = None,
        threshold: Share = 0.5,
        pos_label: Hashable = None,
        random_state: Seed = None,
        n_jobs: int | None = None,
    ) -> None:
        self.classifier = classifier
        self.classifier_params = classifier_params
        self.mode = mode
        self.n_estimators = n_estimators
        self.n_rounds = n_rounds
        self.tol = tol
        self.sample_factor = sample_factor
        self.max_samples = max_samples
        self.prior = prior
        self.threshold = threshold
        self.pos_label = pos_label
        self.random_state = random_state
        self.n_jobs = n_jobs

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = self.mode == "noise"
        return tags

    def _read_labels(self, y: PerRow, matrix: LabelledMatrix) -> tuple[np.ndarray, int, np.ndarray]:
        one_of("mode", self.mode, ("pu", "noise"))
        if self.mode == "pu":
            return super()._read_labels(y, matrix)
        if self.threshold == "auto" or self.prior is not None:
            setting = "threshold='auto'" if self.threshold == "auto" else "prior"
            raise AdaSamplingError(f"{setting} relies on trusted positives, so it needs mode='pu'.")
        classes, codes = class_labels(y, matrix)
        if len(classes) > 2 and (self.threshold != 0.5 or self.pos_label is not None):
            raise AdaSamplingError(f"threshold and pos_label apply to two classes, and y has {len(classes)}.")
        return (classes, 1, codes) if self.pos_label is None else super()._read_labels(y, matrix)

    def _fit_target(self, engine: Engine, target: Target, seed: int) -> None:
        n_members = whole_number("n_estimators", self.n_estimators)
        n_rounds = whole_number("n_rounds", self.n_rounds, minimum=0)
        factor = positive_number("sample_factor", self.sample_factor)
        tol = None if self.tol is None else positive_number("tol", self.tol)
        codes, weights = target.codes, target.weights
        scheme = (
            PUScheme(
                codes == 1, factor, self.max_samples, row_weights=weights, hidden_share=target.hidden_share
            )
            if self.mode == "pu"
            else NoiseScheme(codes, factor, self.max_samples, row_weights=weights)
        )
        round_seed, member_seed = spawn_seeds(seed, 2)
        course, self._members = engine.run(
            scheme, spawn_seeds(round_seed, n_rounds), spawn_seeds(member_seed, n_members), tol
        )
        self.n_rounds_ = len(course.changes)
        self.round_changes_ = np.array(course.changes)
        self.stop_reason_ = "tol" if course.converged else "n_rounds"
        own_label = np.reshape(course.history, (self.n_rounds_, len(codes)))
        self.round_scores_ = np.where(codes, own_label, 1 - own_label) if self.mode == "pu" else own_label
        self.sampling_weights_ = scheme.chances(course.weights)

    def _describe_fit(self, engine: Engine, target: Target) -> None:
        super()._describe_fit(engine, target)
        if self.mode == "pu" and self.prior is None and self.n_rounds_:
            warn_of_harmful_rounds(engine, target, self.round_scores_, self.max_samples)
