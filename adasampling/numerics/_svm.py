"""Several RBF support vector machines on parts of one sample, from one kernel matrix."""

from typing import NamedTuple

import numpy as np
from sklearn import config_context
from sklearn.svm import SVC

from adasampling.numerics._distances import rbf_expansion, rbf_kernel

# The kernel matrix of this many rows takes 200 MB. Beyond it, libsvm computes the entries that it needs.
_MOST_ROWS_FOR_KERNEL_MATRIX = 5000


class SvmSolution(NamedTuple):
    """The decision value of x is ``Σ coefficients·k(x, X[support]) + intercept``; above 0 is positive."""

    support: np.ndarray
    coefficients: np.ndarray
    intercept: float


class SvmSolver:
    """Solves two-class problems on rows of ``X`` with libsvm, the positives as its first class."""

    def __init__(self, X: np.ndarray, gamma: float, cost: float = 1.0) -> None:
        self._X, self._gamma = X, gamma
        self._kernel = rbf_kernel(X, X, gamma) if len(X) <= _MOST_ROWS_FOR_KERNEL_MATRIX else None
        kernel = "rbf" if self._kernel is None else "precomputed"
        self._machine = SVC(C=cost, kernel=kernel, gamma=gamma, random_state=np.random.RandomState(0))

    def solve(self, rows: np.ndarray, positive: np.ndarray) -> SvmSolution:
        """Train on ``rows`` in the order given. ``positive`` has one boolean for each row of ``X``."""
        if self._kernel is None:
            training = self._X[rows]
        elif np.array_equal(rows, np.arange(len(self._X))):
            training = self._kernel
        else:
            training = self._kernel.take(rows, axis=0).take(rows, axis=1)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            machine = self._machine.fit(training, (~positive[rows]).astype(np.intp))
        return SvmSolution(rows[machine.support_], -machine.dual_coef_[0], -machine.intercept_[0])

    def decide(self, rows: np.ndarray, solution: SvmSolution) -> np.ndarray:
        """Return the decision values of rows of ``X``."""
        support, coefficients, intercept = solution
        if self._kernel is None:
            return rbf_expansion(self._X[rows], self._X[support], coefficients, self._gamma) + intercept
        spread = np.zeros(len(self._X))
        spread[support] = coefficients
        return self._kernel[rows] @ spread + intercept
