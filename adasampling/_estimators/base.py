"""What the estimators share: reading their input, choosing a threshold, and predicting."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from adasampling._engine import Engine, Member, mean_probabilities, spawn_seeds, stratified_folds
from adasampling._inputs import (
    LabelledMatrix,
    as_matrix,
    as_privileged,
    binary_labels,
    feature_weights_for,
    row_values,
)
from adasampling._messages import counted, quote, whole_number
from adasampling._registry.contract import Plugin
from adasampling._runtime import one_call, run_tasks
from adasampling.errors import AdaSamplingError, PluginError
from adasampling.metrics import best_threshold, hidden_share
from adasampling.numerics import two_columns

FOLDS = 5
_SMALL_CLASS = 10


class PluginClassifier(ClassifierMixin, BaseEstimator):
    """Subclasses fit members on class codes, in which 1 is the positive one of two classes."""

    classifier: Any
    classifier_params: dict[str, Any] | None
    max_samples: int | None
    threshold: float | str
    pos_label: Any
    random_state: Any
    n_jobs: int | None
    _members: list[Member]

    @one_call
    def fit(self, X: Any, y: Any, X_privileged: Any = None, feature_weights: Any = None) -> Self:
        """Fit on a DataFrame, array, sparse matrix or AnnData.

        ``X_privileged`` holds features that only the training rows have, and ``feature_weights`` one weight
        a column. Both go to classifiers that ask for them. ``y`` may name a column of an AnnData.
        """
        if not _is_threshold(self.threshold):
            raise AdaSamplingError(f"threshold must be from 0 to 1, or 'auto', not {quote(self.threshold)}.")
        if self.max_samples is not None:
            whole_number("max_samples", self.max_samples, minimum=2)
        # What an earlier fit left must not outlive a refit that fails, or that does not set it.
        for attribute in ("estimators_", "hidden_share_"):
            self.__dict__.pop(attribute, None)
        matrix = self._matrix(X, reset=True)
        if isinstance(y, str) and matrix.anndata is not None:
            y = row_values(matrix, y, "y")
        self.classes_, self._positive_index, codes = self._read_labels(y)
        if len(codes) != matrix.n_rows:
            raise AdaSamplingError(f"y has {counted(len(codes), 'label')}, but X has {matrix.n_rows:,} rows.")
        engine = Engine(
            Plugin(self.classifier, self.classifier_params),
            matrix.values,
            None if X_privileged is None else as_privileged(X_privileged, matrix, name="X_privileged"),
            feature_weights_for(feature_weights, matrix, "feature_weights"),
            self.n_jobs,
        )
        fit_seed, fold_seed = spawn_seeds(self.random_state, 2)
        with self._naming_a_small_class(codes):
            if self.threshold == "auto":
                scores = self._held_out_scores(engine, codes, fold_seed)
                self.hidden_share_ = hidden_share(codes, scores)
                self.threshold_ = best_threshold(codes, scores)
            else:
                self.threshold_ = float(self.threshold)
            self._fit_codes(engine, codes, fit_seed)
            self._describe_fit(engine)
        self._row_ids = matrix.row_ids
        self.estimators_ = [member.fitted.model for member in self._members]
        self.estimators_samples_ = [member.rows for member in self._members]
        return self

    @one_call
    def predict_proba(self, X: Any) -> np.ndarray:
        """Return one column for each of ``classes_``. Those from balanced samples are not calibrated."""
        check_is_fitted(self, "estimators_")
        probabilities = self._probabilities(self._matrix(X, reset=False).values)
        if len(self.classes_) == 2:
            # A tied vote loses its last bit, so that argmax calls it negative whichever class sorts first.
            positive = probabilities[:, 1]
            probabilities = two_columns(np.where(positive == 0.5, np.nextafter(0.5, 0), positive))
        return self._by_class(probabilities)

    def predict(self, X: Any) -> np.ndarray:
        """Return the positive class where its probability exceeds ``threshold_``; of many, the likeliest."""
        probabilities = self.predict_proba(X)
        if len(self.classes_) > 2:
            return self.classes_[probabilities.argmax(axis=1)]
        positive = self._positive_index
        return self.classes_[np.where(probabilities[:, positive] > self.threshold_, positive, 1 - positive)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.classifier_tags.multi_class = False
        return tags

    def _fit_codes(self, engine: Engine, codes: np.ndarray, seed: int) -> None:
        raise NotImplementedError

    def _describe_fit(self, engine: Engine) -> None:
        """Set attributes that only the final fit needs, and no fold."""

    def _read_labels(self, y: Any) -> tuple[np.ndarray, int, np.ndarray]:
        classes, positive_index, positive = binary_labels(y, self.pos_label)
        return classes, positive_index, positive.astype(np.intp)

    def _probabilities(self, values: Any) -> np.ndarray:
        return mean_probabilities(self._members, values, n_jobs=self.n_jobs)

    def _scores_of_copy(self, engine: Engine, codes: np.ndarray, seed: int, tested: Any) -> np.ndarray:
        """Fit a copy on checked input, and return its positive probabilities of ``tested``."""
        estimator = copy.copy(self)
        estimator._fit_codes(engine, codes, seed)
        return estimator._probabilities(tested)[:, 1]

    def _by_class(self, by_code: np.ndarray) -> np.ndarray:
        return by_code if self._positive_index == 1 else by_code[:, ::-1].copy()

    def _matrix(self, X: Any, reset: bool) -> LabelledMatrix:
        matrix = as_matrix(X).require_finite()
        header = np.empty((0, matrix.n_columns))
        # Repeated names, common among an AnnData's genes, identify nothing: such columns go by position.
        names = matrix.column_ids
        named = pd.DataFrame(header, columns=names) if names is not None and names.is_unique else header
        try:
            validate_data(self, named, reset=reset, skip_check_array=True)
        except (TypeError, ValueError) as error:
            raise AdaSamplingError(str(error)) from None
        return matrix

    def _smallest_class(self, codes: np.ndarray) -> str:
        counts = np.bincount(codes)
        label = self._by_class(self.classes_[None, :])[0, counts.argmin()]
        return f"class {quote(label)} has {counted(counts.min(), 'row')} to train on"

    @contextmanager
    def _naming_a_small_class(self, codes: np.ndarray) -> Iterator[None]:
        """A classifier sees only its sample, so its own complaint cannot name the likely cause."""
        try:
            yield
        except PluginError as error:
            if np.bincount(codes).min() >= _SMALL_CLASS:
                raise
            raise PluginError(
                f"{str(error).rstrip('.')}. Note that {self._smallest_class(codes)}."
            ) from error

    def _folds(self, codes: np.ndarray, seed: int, purpose: str) -> list[np.ndarray]:
        fewest = np.bincount(codes).min()
        if fewest < 2:
            raise AdaSamplingError(
                f"{purpose} holds rows out, which needs at least 2 of each class, "
                f"but {self._smallest_class(codes)}."
            )
        return stratified_folds(codes, min(FOLDS, fewest), seed)

    def _held_out_scores(self, engine: Engine, codes: np.ndarray, seed: int) -> np.ndarray:
        folds = self._folds(codes, seed, "threshold='auto'")
        scores = np.empty(len(codes))
        items = list(zip(folds, spawn_seeds(seed, len(folds)), strict=True))
        scores[np.concatenate(folds)] = np.concatenate(
            run_tasks(
                _score_fold, items, engine.X, (self, engine.without_matrix(), codes), n_jobs=self.n_jobs
            )
        )
        return scores


def _is_threshold(value: object) -> bool:
    if isinstance(value, str):
        return value == "auto"
    return isinstance(value, Real) and not isinstance(value, bool) and 0 <= float(value) <= 1


def _score_fold(
    X: Any, job: tuple[PluginClassifier, Engine, np.ndarray], fold: tuple[np.ndarray, int]
) -> np.ndarray:
    (estimator, engine, codes), (tested, seed) = job, fold
    trained = np.delete(np.arange(len(codes)), tested)
    return estimator._scores_of_copy(engine.on_rows(X, trained), codes[trained], seed, X[tested])
