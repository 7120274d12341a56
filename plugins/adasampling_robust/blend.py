"""``blend``: the default for ranking. A linear model, a kernel model and trees, averaged."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import ExtraTreeRegressor

from adasampling import AdaSamplingError, RRandom
from adasampling.numerics import SavedAsArrays, column_scaling, two_columns
from adasampling_robust.penalty import ridge_logistic
from adasampling_robust.trees import leaf_values, tabulated

# Added to each variance before decorrelating, so that directions of pure noise are not blown up.
_VARIANCE_FLOOR = 0.05
_MOST_CENTRES_A_CLASS = 150
_LEAF_ROWS = 10
_FEWEST_ROWS_FOR_A_SPREAD = 30
# Trees add the most variance between seeds, so they get the least say.
_SHARES = np.array([2, 4, 1])
_CACHED_ROWS = 512
_FARTHEST = 1e6


class Blend(SavedAsArrays, ClassifierMixin, BaseEstimator):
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
        if not (self.C > 0 and self.gamma > 0 and self.n_trees >= 0):
            raise AdaSamplingError(
                "blend needs C and gamma above 0 and n_trees of at least 0, "
                f"not {self.C}, {self.gamma} and {self.n_trees}."
            )
        self.classes_ = np.arange(2)
        counts = np.bincount(y)
        weights = (counts.min() / counts)[y]
        reference = y == 0 if counts[0] >= _FEWEST_ROWS_FOR_A_SPREAD else np.ones(len(y), dtype=bool)
        self._learn_view(X, reference, feature_weights)
        view = self._view(X)
        generator = np.random.RandomState(int((rng or RRandom(1)).runif(1)[0] * 2**32))
        solver = "newton-cholesky" if view.shape[1] <= 500 else "lbfgs"
        with config_context(assume_finite=True):
            linear = ridge_logistic(self.C, max_iter=500, solver=solver)
            self.linear_ = linear.fit(view.astype(float), y, weights).coef_[0].astype(np.float32)
        self._fit_kernel(view, y, weights, generator)
        self._fit_trees(view, y, weights, generator)
        parts = self._parts(view)
        self.part_weights_ = _SHARES / _SHARES.sum() / column_scaling(parts[reference])[1]
        self.intercept_ = -np.average(parts @ self.part_weights_, weights=weights)
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return self._parts(self._view(X)) @ self.part_weights_ + self.intercept_

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return two_columns(expit(self.decision_function(X)))

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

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
        self.mapping_, self.removed_ = (factor.astype(np.float32) for factor in factors)

    def _view(self, X: np.ndarray) -> np.ndarray:
        standard = X - self.mean_
        standard *= 1 / self.scale_
        standard = standard.clip(-_FARTHEST, _FARTHEST, out=standard).astype(np.float32)
        mapped = standard @ self.mapping_
        return standard * self.stretch_ - mapped @ self.removed_ if len(self.removed_) else mapped

    def _fit_kernel(
        self, view: np.ndarray, y: np.ndarray, weights: np.ndarray, generator: np.random.RandomState
    ) -> None:
        """Every row is fitted, but only some carry a kernel, which keeps prediction quick."""
        by_class = [generator.permutation(np.flatnonzero(y == label)) for label in (0, 1)]
        chosen = np.concatenate([rows[:_MOST_CENTRES_A_CLASS] for rows in by_class])
        centres = view[chosen]
        # With two more columns for the squared norms, one product gives the kernel's exponent.
        extended = np.column_stack([-2 * centres, np.ones(len(centres)), np.vecdot(centres, centres)])
        self.exponents_ = (-self.gamma / view.shape[1] * extended.T).astype(np.float32)
        design = self._kernel(view).astype(float)
        # The ridge on the diagonal keeps coefficients small enough for single precision.
        penalty = design[chosen] + 1e-2 * np.eye(len(chosen))
        design -= np.average(design, axis=0, weights=weights)
        design *= np.sqrt(weights)[:, None]
        targets = design.T @ (np.sqrt(weights) * (2 * y - 1))
        self.kernel_ = np.linalg.solve(design.T @ design + penalty, targets).astype(np.float32)

    def _kernel(self, view: np.ndarray) -> np.ndarray:
        extended = np.column_stack([view, np.vecdot(view, view), np.ones(len(view), dtype=np.float32)])
        exponents = extended @ self.exponents_
        return np.exp(exponents, out=exponents)

    def _fit_trees(
        self, view: np.ndarray, y: np.ndarray, weights: np.ndarray, generator: np.random.RandomState
    ) -> None:
        # On labels of 0 and 1, a regression tree splits as a Gini tree does, and predicts with less work.
        columns, targets = np.asfortranarray(view), y.astype(float)
        settings = {"min_samples_leaf": max(1, min(_LEAF_ROWS, len(y) // 20)), "max_features": "sqrt"}
        with config_context(skip_parameter_validation=True):
            trees = [
                ExtraTreeRegressor(random_state=generator, **settings).fit(columns, targets, weights, False)
                for _ in range(self.n_trees)
            ]
        self.roots_, self.links_, self.numbers_ = tabulated([tree.tree_ for tree in trees])

    def _parts(self, view: np.ndarray) -> np.ndarray:
        parts = np.zeros((len(view), 3))
        parts[:, 0] = np.vecdot(view, self.linear_)
        for start in range(0, len(view), _CACHED_ROWS):
            rows = slice(start, start + _CACHED_ROWS)
            parts[rows, 1] = np.vecdot(self._kernel(view[rows]), self.kernel_)
        parts[:, 2] = sum(leaf_values(view, self.roots_, self.links_, self.numbers_))
        return parts
