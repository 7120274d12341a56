"""Probabilities for classifiers that only give decision values, such as scikit-learn's ``SVC``."""

from typing import Any

import numpy as np
from scipy.special import expit, softmax

from adasampling.numerics import two_columns


class DecisionProbabilities:
    """Squashes decision values, which keeps both their order and the classifier's own boundary."""

    def __init__(self, model: Any) -> None:
        self.model = model

    def decision_function(self, X: Any) -> np.ndarray:
        return np.asarray(self.model.decision_function(X))

    def predict_proba(self, X: Any) -> np.ndarray:
        decisions = self.decision_function(X)
        # Hinge and squared losses aim at ±1, for which the log-odds are about twice the decision value.
        return two_columns(expit(2 * decisions)) if decisions.ndim == 1 else softmax(2 * decisions, axis=1)
