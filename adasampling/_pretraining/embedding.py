"""Sum up the sets in a few axes, and predict from the evidence where each row lies on them."""

from typing import Any

import numpy as np
from scipy import linalg, sparse
from sklearn.utils.extmath import randomized_svd

from adasampling._pretrained.own_sets import RIDGE, set_vectors
from adasampling._pretraining.views import gram
from adasampling._runtime import quietly, run_tasks
from adasampling.numerics import ridge_logistic

_AXES = 128
_HALF_WEIGHT_AT = 32
_ROWS_THAT_WEIGH_VIEWS, _STEPS = 2000, 8
_PRIOR_FOLDS, _PRIOR_C, _SCALE_OF_A_COLUMN = 5, 0.3, 0.15


def axes_of(members: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """Return the members' principal axes, each as long as it matters, and the leverages for ``OwnSets``."""
    kernel = gram(set_vectors(members))
    kernel -= kernel.mean(axis=0)
    kernel -= kernel.mean(axis=1)[:, None]
    axes, variances, _ = randomized_svd(kernel, min(_AXES, *members.shape, len(kernel)), random_state=0)
    axes *= np.sqrt(variances / (variances + _HALF_WEIGHT_AT))
    kernel[np.diag_indices_from(kernel)] += RIDGE
    return axes, _inverse(kernel).diagonal().copy()


def embedding_of(views: list[Any], members: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """Kernel ridge regression. A member is predicted from the others, so it never holds its own sets."""
    weights = _weights_of(views, members, axes)
    kernel = np.full((len(members),) * 2, 0.1, dtype=np.float32) + np.eye(len(members), dtype=np.float32)
    for view, weight in zip(views, weights, strict=True):
        kernel += weight * gram(view[members])
    inverse = _inverse(kernel)
    dual = inverse @ axes
    points = 0.1 * dual.sum(axis=0)
    for view, weight in zip(views, weights, strict=True):
        points = points + view @ (view[members].T @ (weight * dual))
    points[members] = axes - dual / inverse.diagonal()[:, None]
    return points - points.mean(axis=0)


def prior_of(views: list[Any], measured: np.ndarray, members: np.ndarray, n_jobs: int | None) -> np.ndarray:
    """Return how much each row looks like a member of any set, as learnt from other rows alone."""
    blocks = [*filter(sparse.issparse, views), sparse.csr_array(_SCALE_OF_A_COLUMN * measured)]
    is_member = np.isin(np.arange(len(measured)), members)
    if min(len(members), len(measured) - len(members)) < _PRIOR_FOLDS:
        return np.zeros(len(measured), np.float32)
    order = np.random.default_rng(0).permutation(len(measured))
    order = order[np.argsort(is_member[order], kind="stable")]
    folds = [order[fold::_PRIOR_FOLDS] for fold in range(_PRIOR_FOLDS)]
    found = run_tasks(_left_out, folds, sparse.hstack(blocks, "csr"), is_member, n_jobs=n_jobs)
    log_odds = np.concatenate(found)[np.argsort(np.concatenate(folds))]
    return ((log_odds - log_odds.mean()) / (log_odds.std() or 1)).astype(np.float32)


def _left_out(X: sparse.csr_array, y: np.ndarray, rows: np.ndarray) -> np.ndarray:
    others = np.delete(np.arange(len(y)), rows)
    with quietly():  # Stopping early is part of the penalty.
        model = ridge_logistic(_PRIOR_C, max_iter=40, tol=1e-3).fit(X[others], y[others])
    return model.decision_function(X[rows])


def _weights_of(views: list[Any], members: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """Weigh the views, as multiples of the noise, so that the axes are likeliest under a Gaussian process."""
    chosen = np.random.default_rng(0).permutation(len(members))[:_ROWS_THAT_WEIGH_VIEWS]
    kernels = np.array([*(gram(view[members[chosen]]) for view in views), np.eye(len(chosen))], np.float32)
    targets, flat = axes[chosen] / (axes[chosen].std() or 1), kernels.reshape(len(kernels), -1)
    weights = np.array([0.03] * len(views) + [0.8], np.float32)
    for _ in range(_STEPS):
        inverse = _inverse(np.tensordot(weights, kernels, 1) + 0.1)
        dual = inverse @ targets
        explained, expected = flat @ (dual @ dual.T).ravel() / targets.shape[1], flat @ inverse.ravel()
        weights *= explained.clip(0) / expected.clip(1e-6)
        # Sets that the evidence spells out would leave no noise, and a kernel that cannot be inverted.
        weights[-1] = max(weights[-1], 0.01 * weights.sum(), 1e-3)
    return weights[:-1] / weights[-1]


def _inverse(kernel: np.ndarray) -> np.ndarray:
    return linalg.inv(kernel, overwrite_a=True, check_finite=False)
