"""``blend``: the default for ranking. A linear model, a kernel model and trees, averaged."""

from typing import Any, Self

import numpy as np
from scipy.special import expit
from sklearn import config_context
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.linear_model import LogisticRegression
from sklearn.tree import ExtraTreeRegressor

from adasampling import RRandom
from adasampling.numerics import column_scaling, rbf_expansion, rbf_kernel, two_columns

# Added to each variance before decorrelating, so that directions of pure noise are not blown up.
_VARIANCE_FLOOR = 0.05
_MOST_CENTRES_A_CLASS = 150
_LEAF_ROWS = 10
_FEWEST_ROWS_FOR_A_SPREAD = 30


class Blend(ClassifierMixin, BaseEstimator):
    """Ridge logistic regression, RBF kernel ridge regression and randomised trees, with an equal say.

    Both classes carry the same total weight, however many rows each has. Columns are standardised and
    partly decorrelated, so that a block of similar features, such as fifty tissues, does not drown the rest.
    ``C`` is the logistic model's inverse penalty, and ``gamma`` the kernel's, times the number of columns.
    """

    # It balances the classes itself, so more unlabeled rows only steady it.
    min_unlabeled = 1000

    def __init__(self, C: float = 0.05, gamma: float = 0.3, n_trees: int = 12) -> None:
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
        self.classes_ = np.arange(2)
        counts = np.bincount(y)
        weights = (counts.min() / counts)[y]
        reference = y == 0 if counts[0] >= _FEWEST_ROWS_FOR_A_SPREAD else np.ones(len(y), dtype=bool)
        self._learn_view(X, reference, feature_weights)
        view = self._view(X)
        generator = np.random.RandomState(int((rng or RRandom(1)).runif(1)[0] * 2**32))
        with config_context(assume_finite=True):
            linear = LogisticRegression(C=self.C, tol=1e-8, max_iter=500, solver=_solver_for(view))
            self.linear_ = linear.fit(view, y, weights).coef_[0]
        self._fit_kernel(view, y, weights, generator)
        self._fit_trees(view, y, weights, generator)
        parts = self._parts(view)
        self.part_weights_ = 1 / (parts.shape[1] * column_scaling(parts[reference])[1])
        self.intercept_ = -np.average(parts @ self.part_weights_, weights=weights)
        return self

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return np.vecdot(self._parts(self._view(X)), self.part_weights_) + self.intercept_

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
        if X.shape[1] <= len(standard):
            variances, self.directions_ = np.linalg.eigh(standard.T @ standard)
        else:
            _, roots, directions = np.linalg.svd(standard, full_matrices=False)
            variances, self.directions_ = roots**2, directions.T
        kept = (_VARIANCE_FLOOR / (variances + _VARIANCE_FLOOR)) ** 0.25
        self.removed_ = (self.directions_ * (1 - kept)).T
        spread = np.sqrt((variances * kept**2).sum().clip(0) / X.shape[1]) or 1.0
        self.stretch_ = (1.0 if feature_weights is None else np.sqrt(feature_weights)) / spread

    def _view(self, X: np.ndarray) -> np.ndarray:
        standard = (X - self.mean_) / self.scale_
        standard -= (standard @ self.directions_) @ self.removed_
        standard *= self.stretch_
        return standard

    def _fit_kernel(
        self, view: np.ndarray, y: np.ndarray, weights: np.ndarray, generator: np.random.RandomState
    ) -> None:
        """Every row is fitted, but only some carry a kernel, which keeps prediction quick."""
        chosen = [
            generator.permutation(np.flatnonzero(y == label))[:_MOST_CENTRES_A_CLASS] for label in (0, 1)
        ]
        centres = np.concatenate(chosen)
        self.centres_, self.gamma_ = view[centres], self.gamma / view.shape[1]
        design = rbf_kernel(view, self.centres_, self.gamma_)
        penalty = design[centres] + 1e-6 * np.eye(len(centres))
        design -= np.average(design, axis=0, weights=weights)
        design *= np.sqrt(weights)[:, None]
        self.kernel_ = np.linalg.solve(
            design.T @ design + penalty, design.T @ (np.sqrt(weights) * (2 * y - 1))
        )

    def _fit_trees(
        self, view: np.ndarray, y: np.ndarray, weights: np.ndarray, generator: np.random.RandomState
    ) -> None:
        # On labels of 0 and 1, a regression tree splits as a Gini tree does, and predicts with less work.
        columns, targets = np.asfortranarray(view, dtype=np.float32), y.astype(float)
        settings = {"min_samples_leaf": max(1, min(_LEAF_ROWS, len(y) // 20)), "max_features": "sqrt"}
        with config_context(skip_parameter_validation=True):
            self.trees_ = [
                ExtraTreeRegressor(random_state=generator, **settings).fit(columns, targets, weights, False)
                for _ in range(self.n_trees)
            ]

    def _parts(self, view: np.ndarray) -> np.ndarray:
        parts = [np.vecdot(view, self.linear_), rbf_expansion(view, self.centres_, self.kernel_, self.gamma_)]
        if self.trees_:
            rows = view.astype(np.float32)
            parts.append(sum(tree.tree_.predict(rows).ravel() for tree in self.trees_))
        return np.column_stack(parts)


def _solver_for(view: np.ndarray) -> str:
    return "newton-cholesky" if view.shape[1] <= 500 else "lbfgs"
