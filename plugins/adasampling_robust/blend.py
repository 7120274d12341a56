"""``blend``: the default for ranking. A linear model, a kernel model and trees, averaged."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from scipy.special import expit
from sklearn import config_context

from adasampling import AdaSamplingError, RRandom
from adasampling.numerics import column_scaling, ridge_logistic
from adasampling_classic.base import TwoClassPlugin
from adasampling_robust.pooling import MOST_MEMBERS, pooled_logistic, pooled_ridge, sample_weights
from adasampling_robust.shrubs import shrubs
from adasampling_robust.trees import grown, leaf_values, tabulated

# Added to each variance before decorrelating, so that directions of pure noise are not blown up.
_VARIANCE_FLOOR = 0.05
_MOST_CENTRES_A_CLASS = 150
# On the kernel's diagonal, it keeps coefficients small enough for single precision.
_RIDGE = 1e-2
_ROWS_FOR_A_VIEW = 5000
_FEWEST_ROWS_FOR_A_SPREAD = 30
# Trees add the most variance between seeds, so they get the least say.
_SHARES = np.array([2, 4, 1])
_CACHED_ROWS = 512
_FARTHEST = 1e6


class Blend(TwoClassPlugin):
    """Ridge logistic regression, RBF kernel ridge regression and randomised trees, weighted 2 : 4 : 1.

    Both classes carry the same total weight, however many rows each has. Columns are standardised and
    partly decorrelated, so that a block of similar features, such as fifty tissues, does not drown the rest.
    ``C`` is the logistic model's inverse penalty, and ``gamma`` the kernel's, times the number of columns.
    Standardised rows are scored in single precision, which halves the time of a genome-wide ranking.
    """

    # It balances the classes itself, so more unlabeled rows only steady it.
    min_unlabeled = 1000

    def __init__(self, C: float = 0.05, gamma: float = 0.3, n_trees: int = 8) -> None:
        self.C = C
        self.gamma = gamma
        self.n_trees = n_trees

    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        feature_weights: np.ndarray | None = None,
        rng: RRandom | None = None,
    ) -> Self:
        generator = self._start(rng)
        self._learn_view(X, _reference(y), feature_weights)
        view, weights = self._view(X), _balancing(y)[y]
        solver = "newton-cholesky" if view.shape[1] <= 500 else "lbfgs"
        with config_context(assume_finite=True):
            linear = ridge_logistic(self.C, max_iter=500, solver=solver)
            self.linear_ = linear.fit(view.astype(float), y, weights).coef_[0].astype(np.float32)
        self._fit_kernel(view, y, weights, generator)
        self.trees_ = tabulated(grown(view, y, weights, self.n_trees, generator))
        parts = self._parts(view)
        self.part_weights_ = _SHARES / _SHARES.sum() / column_scaling(parts[_reference(y)])[1]
        self.intercept_ = -np.average(parts @ self.part_weights_, weights=weights)
        return self

    def fit_ensemble(
        self,
        X: np.ndarray,
        y: np.ndarray,
        samples: Sequence[np.ndarray],
        feature_weights: np.ndarray | None = None,
        rng: RRandom | None = None,
    ) -> Self:
        """Fit one blend that stands for the mean of a blend on each sample.

        The members share one view and one set of centres, so their linear and kernel parts collapse. Trees
        do not, so they are shallow, and only some members grow them: 8 of 15, or 20 of 120.
        """
        generator = self._start(rng)
        typical = np.concatenate(samples[: max(1, _ROWS_FOR_A_VIEW // len(samples[0]))])
        self._learn_view(X[typical], _reference(y[typical]), feature_weights)
        view, balancing = self._view(X), _balancing(y[samples[0]])[y].astype(np.float32)
        weights = sample_weights(len(y), samples) * balancing
        linear = pooled_logistic(view, y, weights, self.C)[:-1].astype(np.float32)
        # With 15 members there are about as many centres as one blend has, and with 120 twice as many.
        chosen = self._choose_centres(view, y, int(70 * min(len(samples), 120) ** 0.3), generator)
        penalty = self._kernel(view[chosen]) + _RIDGE * np.eye(len(chosen))
        kernel = pooled_ridge(lambda rows: self._kernel(view[rows]), 2 * y - 1, weights, penalty)
        kernel = kernel.astype(np.float32)
        self.linear_, self.member_linear_ = linear[:, 0].copy(), linear[:, 1:]
        self.kernel_, self.member_kernel_ = kernel[:, 0].copy(), kernel[:, 1:]
        growing = samples[: min(round(2 * len(samples) ** 0.5), MOST_MEMBERS)]
        self.trees_ = shrubs(view, y, growing, self.n_trees, generator)
        self._weigh_member_parts(view[samples[-1]], y[samples[-1]])
        return self

    def member_probabilities(self, X: np.ndarray) -> np.ndarray:
        """After ``fit_ensemble``, return the probability of class 1 from single members, a column each."""
        parts = self._member_parts(self._view(X))
        return expit(sum(map(np.multiply, self.part_weights_, parts)) + self.member_intercepts_)

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self._parts(self._view(X)) @ self.part_weights_ + self.intercept_

    def _start(self, rng: RRandom | None) -> np.random.RandomState:
        if not (self.C > 0 and self.gamma > 0 and self.n_trees >= 0):
            raise AdaSamplingError(
                "blend needs C and gamma above 0 and n_trees of at least 0, "
                f"not {self.C}, {self.gamma} and {self.n_trees}."
            )
        self.classes_ = np.arange(2)
        return np.random.RandomState(int((rng or RRandom(1)).runif(1)[0] * 2**32))

    def _learn_view(self, X: np.ndarray, reference: np.ndarray, feature_weights: np.ndarray | None) -> None:
        """Divide each principal direction by the fourth root of its variance: half way to whitening."""
        self.mean_, self.scale_ = X[reference].mean(axis=0), column_scaling(X)[1]
        standard = (X[reference] - self.mean_) / (self.scale_ * np.sqrt(reference.sum()))
        if narrow := X.shape[1] <= len(standard):
            variances, directions = np.linalg.eigh(standard.T @ standard)
        else:
            _, roots, transposed = np.linalg.svd(standard, full_matrices=False)
            variances, directions = roots**2, transposed.T
        kept = (_VARIANCE_FLOOR / (variances + _VARIANCE_FLOOR)) ** 0.25
        spread = np.sqrt((variances * kept**2).sum().clip(0) / X.shape[1]) or 1.0
        weights = np.ones(X.shape[1]) if feature_weights is None else feature_weights
        self.stretch_ = (np.sqrt(weights) / spread).astype(np.float32)
        removed = (directions * (1 - kept)).T * self.stretch_
        # For wide data one square matrix would not fit, so what is taken off stays in two factors.
        factors = (
            (np.diag(self.stretch_) - directions @ removed, removed[:0]) if narrow else (directions, removed)
        )
        # In the order that a file gives back, since some processors round a product by its layout.
        self.mapping_, self.removed_ = (factor.astype(np.float32, order="C") for factor in factors)

    def _view(self, X: np.ndarray) -> np.ndarray:
        standard = X - self.mean_
        standard *= 1 / self.scale_
        standard = standard.clip(-_FARTHEST, _FARTHEST, out=standard).astype(np.float32)
        mapped = standard @ self.mapping_
        return standard * self.stretch_ - mapped @ self.removed_ if len(self.removed_) else mapped

    def _choose_centres(
        self, view: np.ndarray, y: np.ndarray, most_a_class: int, generator: np.random.RandomState
    ) -> np.ndarray:
        """Every row is fitted, but only some carry a kernel, which keeps prediction quick."""
        by_class = [generator.permutation(np.flatnonzero(y == label)) for label in (0, 1)]
        chosen = np.concatenate([rows[:most_a_class] for rows in by_class])
        centres = view[chosen]
        # With two more columns for the squared norms, one product gives the kernel's exponent.
        extended = np.column_stack([-2 * centres, np.ones(len(centres)), np.vecdot(centres, centres)])
        self.exponents_ = (-self.gamma / view.shape[1] * extended.T).astype(np.float32, order="C")
        return chosen

    def _fit_kernel(
        self, view: np.ndarray, y: np.ndarray, weights: np.ndarray, generator: np.random.RandomState
    ) -> None:
        chosen = self._choose_centres(view, y, _MOST_CENTRES_A_CLASS, generator)
        design = self._kernel(view).astype(float)
        penalty = design[chosen] + _RIDGE * np.eye(len(chosen))
        design -= np.average(design, axis=0, weights=weights)
        design *= np.sqrt(weights)[:, None]
        targets = design.T @ (np.sqrt(weights) * (2 * y - 1))
        self.kernel_ = np.linalg.solve(design.T @ design + penalty, targets).astype(np.float32)

    def _kernel(self, view: np.ndarray) -> np.ndarray:
        extended = np.column_stack([view, np.vecdot(view, view), np.ones(len(view), dtype=np.float32)])
        exponents = extended @ self.exponents_
        return np.exp(exponents, out=exponents)

    def _weigh_member_parts(self, view: np.ndarray, y: np.ndarray) -> None:
        """Each part is scaled by its spread in a single member, so what they disagree on cancels out."""
        parts, weights = self._member_parts(view), _balancing(y)[y]
        spreads = [column_scaling(part[_reference(y)])[1].mean() for part in parts]
        self.part_weights_ = _SHARES / _SHARES.sum() / spreads
        self.member_intercepts_ = -self.part_weights_ @ np.average(parts, axis=1, weights=weights)
        self.intercept_ = self.member_intercepts_.mean()

    def _member_parts(self, view: np.ndarray) -> np.ndarray:
        """Return what ``_parts`` would for single members, as parts × rows × members."""
        parts = np.zeros((3, len(view), self.member_linear_.shape[1]), dtype=np.float32)
        parts[0] = view @ self.member_linear_
        for rows in _cached(len(view)):
            parts[1, rows] = self._kernel(view[rows]) @ self.member_kernel_
        if self.n_trees:
            n_growing = len(self.trees_["values"]) // self.n_trees
            for rows, values in leaf_values(view, self.trees_):
                sums = values.reshape(n_growing, self.n_trees, -1).sum(axis=1)
                parts[2, rows] = n_growing * sums[np.arange(parts.shape[2]) % n_growing].T
        return parts

    def _parts(self, view: np.ndarray) -> np.ndarray:
        parts = np.zeros((len(view), 3))
        parts[:, 0] = np.vecdot(view, self.linear_)
        for rows in _cached(len(view)):
            parts[rows, 1] = np.vecdot(self._kernel(view[rows]), self.kernel_)
        for rows, values in leaf_values(view, self.trees_):
            parts[rows, 2] = values.sum(axis=0)
        return parts


def _balancing(y: np.ndarray) -> np.ndarray:
    """Return the weight of a row of each class that gives both classes the same total."""
    counts = np.bincount(y)
    return counts.min() / counts


def _reference(y: np.ndarray) -> np.ndarray:
    """Mark the rows that set the scale: the unlabeled ones, if there are enough."""
    return y == 0 if np.count_nonzero(y == 0) >= _FEWEST_ROWS_FOR_A_SPREAD else np.ones(len(y), dtype=bool)


def _cached(n_rows: int) -> list[slice]:
    return [slice(start, start + _CACHED_ROWS) for start in range(0, n_rows, _CACHED_ROWS)]
