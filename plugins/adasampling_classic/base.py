"""What R's two-class classifiers have in common."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from adasampling.numerics import SavedAsArrays


class TwoClassPlugin(SavedAsArrays, ClassifierMixin, BaseEstimator):
    classes_: np.ndarray

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        raise NotImplementedError

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
