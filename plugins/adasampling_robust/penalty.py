"""Ridge logistic regression from any supported scikit-learn."""

from inspect import signature
from typing import Any

from sklearn.linear_model import LogisticRegression

# scikit-learn 1.10 replaces C by its inverse, alpha.
_TAKES_ALPHA = "alpha" in signature(LogisticRegression).parameters


def ridge_logistic(C: float, **settings: Any) -> LogisticRegression:
    return LogisticRegression(**{"alpha": 1 / C} if _TAKES_ALPHA else {"C": C}, **settings)
