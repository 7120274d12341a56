"""The released name of ``numerics.ridge_logistic``, which takes any of scikit-learn's settings."""

from typing import Any

from adasampling import numerics


def ridge_logistic(C: float, **settings: Any) -> Any:
    return numerics.ridge_logistic(C).set_params(**settings)
