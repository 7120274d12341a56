"""Columns on which a classifier would fail without a word."""

from typing import Any

import numpy as np
from scipy import sparse

from adasampling._inputs import densified
from adasampling._messages import warn

# Beyond 2 to the power of ± this, the squares in a variance overflow or vanish.
_WIDEST_EXPONENT = 490
_FEWEST_SPARSE_COLUMNS = 100
_MOST_FILLED_SHARE = 0.1


def examine_columns(values: Any, classifier: str) -> np.ndarray | None:
    """Warn of columns that mislead, and return the powers of two that rescue extreme ones, if any are."""
    lowest, highest = (np.ravel(densified(ends)) for ends in (values.min(axis=0), values.max(axis=0)))
    if (lowest == highest).all():
        warn("No column of X varies, so there is nothing to learn from: every row gets the same probability.")
    elif classifier.casefold().endswith("rbf-svm") and values.shape[1] >= _FEWEST_SPARSE_COLUMNS:
        _warn_if_mostly_zero(values)
    exponents = np.frexp(np.maximum(-lowest, highest))[1]
    extreme = np.abs(exponents) > _WIDEST_EXPONENT
    return np.ldexp(1.0, np.where(extreme, -exponents.clip(-1000, 1000), 0)) if extreme.any() else None


def rescaled(values: Any, factors: np.ndarray | None) -> Any:
    if factors is None:
        return values
    return values.multiply(factors).tocsr() if sparse.issparse(values) else values * factors


def _warn_if_mostly_zero(values: Any) -> None:
    n_filled = np.count_nonzero(values.data if sparse.issparse(values) else values)
    filled = n_filled / (values.shape[0] * values.shape[1])
    if filled < _MOST_FILLED_SHARE:
        warn(
            f"{1 - filled:.1%} of the values in X are zero, as with counts of words or genes. rbf-svm "
            "standardises each column, so rare columns dominate its distances and it ranks such rows poorly. "
            "Use classifier='ridge-logit' or scikit-learn's LogisticRegression(), or reduce X to a few dozen "
            "components first."
        )
