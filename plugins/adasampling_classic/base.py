"""What scikit-learn expects of every bundled classifier."""

from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.base import BaseEstimator, ClassifierMixin

from adasampling.numerics import SavedAsArrays, two_columns


class BundledClassifier(SavedAsArrays, ClassifierMixin, BaseEstimator):
    classes_: np.ndarray

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class TwoClassPlugin(BundledClassifier):
    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """Unless a subclass knows better, its decision values are log-odds."""
        return two_columns(expit(self.decision_function(X)))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
