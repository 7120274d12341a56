"""Several RBF support vector machines on parts of one sample, from one kernel matrix."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from sklearn import config_context

from adasampling.numerics._distances import rbf_expansion, rbf_kernel

# The kernel matrix of this many rows takes 200 MB. Beyond it, libsvm computes the entries that it needs.
_MOST_ROWS_FOR_KERNEL_MATRIX = 5000
_MOST_ROWS_TOGETHER = 700
# With this kernel value between two classes, libsvm is done with their pair after one step.
_UNRELATED = -1e6
# SVC draws a seed that it never uses, from NumPy's global state unless it is given another.
_UNUSED_STREAM = np.random.RandomState(0)


class SvmSolution(NamedTuple):
    """The decision value of x is ``Σ coefficients·k(x, X[support]) + intercept``; above 0 is positive."""

    support: np.ndarray
    coefficients: np.ndarray
    intercept: float


class SvmSolver:
    """Solves two-class problems on rows of ``X`` with libsvm, the positives as its first class."""

    def __init__(self, X: np.ndarray, gamma: float, cost: float = 1.0) -> None:
        from sklearn.svm import SVC  # a tenth of a second, which other classifiers are spared

        self._X, self._gamma = X, gamma
        self._kernel = rbf_kernel(X, X, gamma) if len(X) <= _MOST_ROWS_FOR_KERNEL_MATRIX else None
        kernel = "rbf" if self._kernel is None else "precomputed"
        self._machine = SVC(C=cost, kernel=kernel, gamma=gamma, random_state=_UNUSED_STREAM)

    def solve(self, subsets: Sequence[np.ndarray], positive: np.ndarray) -> list[SvmSolution]:
        """Train one machine on each subset of rows, in the order given.

        ``positive`` has one boolean for each row of ``X``, and each subset holds both classes.
        """
        sizes = [len(rows) for rows in subsets]
        if (
            self._kernel is not None
            and len(sizes) > 1
            and min(sizes) > 4
            and sum(sizes) <= _MOST_ROWS_TOGETHER
        ):
            return self._solve_together(self._kernel, subsets, positive)
        return [self._solve_one(rows, positive) for rows in subsets]

    def _solve_one(self, rows: np.ndarray, positive: np.ndarray) -> SvmSolution:
        if self._kernel is None:
            training = self._X[rows]
        elif np.array_equal(rows, np.arange(len(self._X))):
            training = self._kernel
        else:
            training = self._kernel.take(rows, axis=0).take(rows, axis=1)
        machine = self._fit(training, (~positive[rows]).astype(np.intp))
        # With two classes, scikit-learn turns libsvm's signs round.
        return SvmSolution(rows[machine.support_], -machine.dual_coef_[0], -machine.intercept_[0])

    def _solve_together(
        self, kernel: np.ndarray, subsets: Sequence[np.ndarray], positive: np.ndarray
    ) -> list[SvmSolution]:
        """Pose small problems as one of many classes, since checking a fit's input takes ten times its work.

        libsvm solves each pair of classes on its own, so classes 2i and 2i + 1 give just subset i's machine.
        """
        rows, ends = np.concatenate(subsets), np.cumsum([len(subset) for subset in subsets])
        training = np.full((len(rows), len(rows)), _UNRELATED)
        labels = (~positive[rows]).astype(np.intp)
        for number, (subset, end) in enumerate(zip(subsets, ends, strict=True)):
            own = slice(end - len(subset), end)
            training[own, own] = kernel.take(subset, axis=0).take(subset, axis=1)
            labels[own] += 2 * number
        machine = self._fit(training, labels)
        pairs = list(combinations(range(2 * len(subsets)), 2))
        support, subset_of = rows[machine.support_], labels[machine.support_] // 2
        solutions = []
        for number in range(len(subsets)):
            coefficients = machine.dual_coef_[2 * number]
            used = (subset_of == number) & (coefficients != 0)
            intercept = machine.intercept_[pairs.index((2 * number, 2 * number + 1))]
            solutions.append(SvmSolution(support[used], coefficients[used], intercept))
        return solutions

    def _fit(self, training: np.ndarray, labels: np.ndarray) -> Any:
        with config_context(assume_finite=True, skip_parameter_validation=True):
            return self._machine.fit(training, labels)

    def decide(self, rows: np.ndarray, solution: SvmSolution) -> np.ndarray:
        """Return the decision values of rows of ``X``."""
        support, coefficients, intercept = solution
        if self._kernel is None:
            return rbf_expansion(self._X[rows], self._X[support], coefficients, self._gamma) + intercept
        spread = np.zeros(len(self._X))
        spread[support] = coefficients
        return self._kernel[rows] @ spread + intercept
