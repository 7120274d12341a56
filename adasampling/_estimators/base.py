"""What the estimators share: reading their input, choosing a threshold, and predicting."""

import copy
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from numbers import Real
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from adasampling._engine import (
    Engine,
    Member,
    mean_probabilities,
    out_of_bag_probabilities,
    spawn_seeds,
    stratified_folds,
)
from adasampling._estimators.calibration import Calibration, given_labels, likeliest_prior
from adasampling._estimators.columns import examine_columns, rescaled
from adasampling._estimators.target import Target
from adasampling._inputs import LabelledMatrix, as_matrix, as_privileged, binary_labels, feature_weights_for
from adasampling._inputs.labels import for_rows_of
from adasampling._messages import checked_weights, counted, quote, whole_number
from adasampling._registry.contract import Plugin
from adasampling._runtime import one_call, run_tasks
from adasampling._types import ClassifierChoice, Data, FeatureWeights, Parameters, PerRow, Seed
from adasampling.errors import AdaSamplingError, PluginError
from adasampling.metrics import _Tails
from adasampling.numerics import two_columns

FOLDS = 5
_SMALL_CLASS = 10
_NESTED = "classifier__"
_TINY = np.finfo(float).tiny
# A prior typed to two digits may fall just short of the labelled share.
_PRIOR_ROUNDING = 0.95
_SET_BY_SOME_FITS = (
    "estimators_",
    "hidden_proba_",
    "hidden_share_",
    "prior_",
    "_calibration",
    "_column_factors",
)

Share = float | Literal["auto"]


class PluginClassifier(ClassifierMixin, BaseEstimator):
    """Subclasses fit members on class codes, in which 1 is the positive one of two classes."""

    classifier: ClassifierChoice
    classifier_params: Parameters | None
    max_samples: int | None
    threshold: Share
    pos_label: Hashable
    random_state: Seed
    n_jobs: int | None
    oob_scores_: np.ndarray
    _members: list[Member]
    # Defaults on the class, so that estimators pickled without them still predict.
    prior: Share | None = None
    _calibration: Calibration | None = None
    _column_factors: np.ndarray | None = None

    @one_call
    def fit(
        self,
        X: Data,
        y: PerRow,
        X_privileged: Data | str | None = None,
        feature_weights: FeatureWeights | None = None,
        sample_weight: PerRow | None = None,
    ) -> Self:
        """Fit on labelled and unlabeled rows.

        Parameters
        ----------
        X : DataFrame, array, sparse matrix or AnnData
        y : one label a row
            A Series or mapping is matched to the rows by name. For an AnnData, it may name a column.
        X_privileged : table, optional
            Features that only training rows have, for a classifier that asks for them.
        feature_weights : one weight a column, optional
            For a classifier that asks for them.
        sample_weight : one weight a row, optional
            Given like ``y``. It multiplies a row's chance of being drawn, and 0 leaves the row out.
        """
        self._check_settings()
        # What an earlier fit left must not outlive a refit that fails, or that does not set it.
        for attribute in _SET_BY_SOME_FITS:
            self.__dict__.pop(attribute, None)
        matrix = self._matrix(X, reset=True)
        self.classes_, self._positive_index, codes = self._read_labels(y, matrix)
        target = self._weighted(codes, sample_weight, matrix)
        plugin = Plugin(self.classifier, self.classifier_params)
        self._column_factors = examine_columns(matrix.values, plugin.name)
        engine = Engine(
            plugin,
            rescaled(matrix.values, self._column_factors),
            None if X_privileged is None else as_privileged(X_privileged, matrix, name="X_privileged"),
            feature_weights_for(feature_weights, matrix, "feature_weights"),
            self.n_jobs,
        )
        fit_seed, fold_seed = spawn_seeds(self.random_state, 2)
        if self.threshold != "auto":
            self.threshold_ = float(self.threshold)
        with self._naming_a_small_class(target):
            if self.prior is None:
                self._fit_uncalibrated(engine, target, fit_seed, fold_seed)
            else:
                self.prior_ = self._settled_prior(self.prior, engine, target, fold_seed)
                self._fit_calibrated(engine, target, fit_seed, fold_seed)
        self._row_ids = matrix.row_ids
        self.estimators_ = [member.fitted.model for member in self._members]
        self.estimators_samples_ = [member.rows for member in self._members]
        return self

    @one_call
    def predict_proba(self, X: Data) -> np.ndarray:
        """Return one column for each of ``classes_``. They are calibrated only if ``prior`` is set."""
        check_is_fitted(self, "estimators_")
        values = rescaled(self._matrix(X, reset=False).values, self._column_factors)
        probabilities = self._probabilities(values)
        if len(self.classes_) == 2:
            positive = probabilities[:, 1]
            if self._calibration is not None:
                positive = self._calibration(positive)
            # A tied vote loses its last bit, so that argmax calls it negative whichever class sorts first.
            probabilities = two_columns(np.where(positive == 0.5, np.nextafter(0.5, 0), positive))
        return self._by_class(probabilities)

    def predict(self, X: Data) -> np.ndarray:
        """Return the positive class where its probability exceeds ``threshold_``; of many, the likeliest."""
        probabilities = self.predict_proba(X)
        if len(self.classes_) > 2:
            return self.classes_[probabilities.argmax(axis=1)]
        positive = self._positive_index
        return self.classes_[np.where(probabilities[:, positive] > self.threshold_, positive, 1 - positive)]

    def decision_function(self, X: Data) -> np.ndarray:
        """Return the log-odds of ``classes_[1]``, moved so that ``predict`` cuts at 0.

        With more than two classes, return the log of each one's probability.
        """
        probabilities = self.predict_proba(X)
        if len(self.classes_) > 2:
            return np.log(probabilities.clip(min=_TINY))
        positive = probabilities[:, self._positive_index]
        margin = _finite_logit(positive) - _finite_logit(np.array(self.threshold_))
        # Rounding must not put a row at the threshold on the other side than predict does.
        margin = np.where(positive > self.threshold_, margin.clip(min=_TINY), margin.clip(max=-_TINY))
        return margin if self._positive_index == 1 else -margin

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the parameters. With ``deep``, ``classifier_params`` also shows as ``classifier__C``."""
        params = super().get_params(deep)
        if deep and isinstance(self.classifier_params, Mapping):
            params |= {_NESTED + key: value for key, value in self.classifier_params.items()}
        return params

    def set_params(self, **params: object) -> Self:
        """Set parameters. For a classifier given by name, ``classifier__C`` goes to ``classifier_params``."""
        nested = {key: params.pop(key) for key in list(params) if key.startswith(_NESTED)}
        super().set_params(**params)
        settable = hasattr(self.classifier, "set_params") and not isinstance(self.classifier, type)
        for key, value in nested.items():
            name, given = key.removeprefix(_NESTED), self.classifier_params or {}
            # classifier_params overrides an instance's own values, so what it holds must change there.
            if settable and name not in given:
                super().set_params(**{key: value})
            elif name not in given or given[name] is not value:
                self.classifier_params = {**given, name: value}
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags

    def _check_settings(self) -> None:
        if not _is_share(self.threshold):
            raise AdaSamplingError(f"threshold must be from 0 to 1, or 'auto', not {quote(self.threshold)}.")
        if self.prior is not None and (not _is_share(self.prior) or self.prior in (0, 1)):
            raise AdaSamplingError(
                f"prior must be a share between 0 and 1, 'auto' or None, not {quote(self.prior)}."
            )
        if self.max_samples is not None:
            whole_number("max_samples", self.max_samples, minimum=2)

    def _read_labels(self, y: PerRow, matrix: LabelledMatrix) -> tuple[np.ndarray, int, np.ndarray]:
        classes, positive_index, positive = binary_labels(y, self.pos_label, data=matrix)
        return classes, positive_index, positive.astype(np.intp)

    def _weighted(self, codes: np.ndarray, sample_weight: PerRow | None, matrix: LabelledMatrix) -> Target:
        if sample_weight is None:
            return Target.unweighted(codes)
        given = for_rows_of(matrix, sample_weight, "sample_weight")
        weights = checked_weights("sample_weight", given, matrix.n_rows, "row")
        # Only ratios count. With a mean of 1, a total of weights stands for a number of rows.
        weights /= weights.max()
        target = Target(codes, weights / weights[weights > 0].mean())
        if not target.counts.all():
            raise AdaSamplingError(
                f"With the rows of sample_weight 0 left out, {self._smallest_class(target)}."
            )
        return target

    def _fit_uncalibrated(self, engine: Engine, target: Target, fit_seed: int, fold_seed: int) -> None:
        if self.threshold == "auto":
            held_out = self._held_out_scores(engine, target, fold_seed, "threshold='auto'")
            tails = _Tails(target.codes == 1, held_out, target.weights)
            tails.warn_without_signal("the estimates of the hidden share and of the threshold have")
            self.hidden_share_ = tails.hidden_share()
            tails.warn_if_loose(self.hidden_share_)
            self.threshold_ = tails.best_threshold(self.hidden_share_)
        self._fit_target(engine, target, fit_seed)
        self._describe_fit(engine, target)

    def _fit_calibrated(self, engine: Engine, target: Target, fit_seed: int, fold_seed: int) -> None:
        self.hidden_share_ = target.hidden_share_at(self.prior_)
        target = replace(target, hidden_share=self.hidden_share_)
        held_out = self._held_out_scores(engine, target, fold_seed, "prior")
        self._fit_target(engine, target, fit_seed)
        self._describe_fit(engine, target)
        self._calibration = Calibration.fit(held_out, target, self.prior_)
        if hasattr(self, "oob_scores_"):
            # The folds' models had fewer rows, so the level is taken from the final one where it can be.
            unseen = self.oob_scores_[:, self._positive_index]
            scores = np.where(np.isnan(unseen), held_out, unseen)
            self._calibration = self._calibration.centred(scores, target, self.prior_)
            self.oob_scores_ = self._by_class(two_columns(self._calibration(unseen)))
        else:
            scores, left_out = held_out.copy(), np.flatnonzero(target.weights == 0)
            if len(left_out):
                scores[left_out] = self._probabilities(engine.X[left_out])[:, 1]
        self.hidden_proba_ = given_labels(self._calibration(scores), target, self.prior_)
        if self.threshold == "auto":
            tails = _Tails(target.codes == 1, self._calibration(held_out), target.weights)
            tails.warn_without_signal("the estimate of the threshold has")
            self.threshold_ = tails.best_threshold(self.hidden_share_)

    def _settled_prior(self, prior: Share, engine: Engine, target: Target, seed: int) -> float:
        if prior == "auto":
            held_out = self._held_out_scores(engine, target, seed, "prior")
            tails = _Tails(target.codes == 1, held_out, target.weights)
            tails.warn_without_signal("the estimate of the prior has")
            estimate = likeliest_prior(held_out, target)
            tails.warn_if_loose(target.hidden_share_at(estimate))
            return estimate
        if prior < _PRIOR_ROUNDING * target.labelled_share:
            raise AdaSamplingError(
                f"prior is {prior:g}, but {target.labelled_share:.3g} of the rows are labelled positive "
                "already. It is the share of positives among all rows, the labelled ones included."
            )
        return max(float(prior), target.labelled_share)

    def _fit_target(self, engine: Engine, target: Target, seed: int) -> None:
        raise NotImplementedError

    def _describe_fit(self, engine: Engine, target: Target) -> None:
        """Set attributes that only the final fit needs, and no fold."""
        out_of_bag = out_of_bag_probabilities(self._members, engine.X, n_jobs=self.n_jobs)
        self.oob_scores_ = self._by_class(out_of_bag)

    def _probabilities(self, values: Any) -> np.ndarray:
        return mean_probabilities(self._members, values, n_jobs=self.n_jobs)

    def _scores_of_copy(self, engine: Engine, target: Target, seed: int, tested: Any) -> np.ndarray:
        """Fit a copy on checked input, and return its positive probabilities of ``tested``."""
        estimator = copy.copy(self)
        estimator._fit_target(engine, target, seed)
        return estimator._probabilities(tested)[:, 1]

    def _by_class(self, by_code: np.ndarray) -> np.ndarray:
        return by_code if self._positive_index == 1 else by_code[:, ::-1].copy()

    def _matrix(self, X: Data, reset: bool) -> LabelledMatrix:
        matrix = as_matrix(X).require_finite()
        header = np.empty((0, matrix.n_columns))
        # Repeated names, common among an AnnData's genes, identify nothing: such columns go by position.
        names = matrix.column_ids
        named = pd.DataFrame(header, columns=names) if names is not None and names.is_unique else header
        try:
            validate_data(self, named, reset=reset, skip_check_array=True)
        except (TypeError, ValueError) as error:
            hint = "fit_labels makes a model that matches columns by name."
            raise AdaSamplingError(f"{error}{hint if 'should match' in str(error) else ''}") from None
        return matrix

    def _smallest_class(self, target: Target) -> str:
        counts = target.counts
        label = self._by_class(self.classes_[None, :])[0, counts.argmin()]
        return f"class {quote(label)} has {counted(counts.min(), 'row')} to train on"

    @contextmanager
    def _naming_a_small_class(self, target: Target) -> Iterator[None]:
        """A classifier sees only its sample, so its own complaint cannot name the likely cause."""
        try:
            yield
        except PluginError as error:
            if target.counts.min() >= _SMALL_CLASS:
                raise
            raise PluginError(
                f"{str(error).rstrip('.')}. Note that {self._smallest_class(target)}."
            ) from error

    def _folds(self, target: Target, seed: int, purpose: str) -> list[np.ndarray]:
        fewest, used = target.counts.min(), target.used
        if fewest < 2:
            raise AdaSamplingError(
                f"{purpose} holds rows out, which needs at least 2 of each class, "
                f"but {self._smallest_class(target)}."
            )
        return [used[fold] for fold in stratified_folds(target.codes[used], min(FOLDS, fewest), seed)]

    def _held_out_scores(self, engine: Engine, target: Target, seed: int, purpose: str) -> np.ndarray:
        """Score each row by a copy that did not see it. Rows without weight get 0.5, which nothing reads."""
        folds = self._folds(target, seed, purpose)
        scores = np.full(len(target.codes), 0.5)
        items = list(zip(folds, spawn_seeds(seed, len(folds)), strict=True))
        job = (self, engine.without_matrix(), target)
        scores[np.concatenate(folds)] = np.concatenate(
            run_tasks(_score_fold, items, engine.X, job, n_jobs=self.n_jobs)
        )
        return scores


def _is_share(value: object) -> bool:
    if isinstance(value, str):
        return value == "auto"
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= 1


def _finite_logit(probabilities: np.ndarray) -> np.ndarray:
    return np.log(probabilities.clip(min=_TINY)) - np.log((1 - probabilities).clip(min=_TINY))


def _score_fold(
    X: Any, job: tuple[PluginClassifier, Engine, Target], fold: tuple[np.ndarray, int]
) -> np.ndarray:
    (estimator, engine, target), (tested, seed) = job, fold
    trained = np.setdiff1d(target.used, tested, assume_unique=True)
    return estimator._scores_of_copy(engine.on_rows(X, trained), target.on_rows(trained), seed, X[tested])
