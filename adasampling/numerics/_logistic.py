"""Ridge logistic regression from any supported scikit-learn."""

from functools import cache
from inspect import signature
from typing import Any


def ridge_logistic(C: float, *, solver: str = "lbfgs", max_iter: int = 100, tol: float = 1e-4) -> Any:
    """Return an unfitted ``LogisticRegression`` whose inverse penalty is ``C``."""
    kind, takes_alpha = _logistic_regression()
    return kind(**{"alpha": 1 / C} if takes_alpha else {"C": C}, solver=solver, max_iter=max_iter, tol=tol)


@cache
def _logistic_regression() -> tuple[type, bool]:
    # A ranking never gets here, and is spared the import.
    from sklearn.linear_model import LogisticRegression

    # scikit-learn 1.10 replaces C by its inverse, alpha.
    return LogisticRegression, "alpha" in signature(LogisticRegression).parameters
