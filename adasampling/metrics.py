"""The paper's four measures, and what can be measured without true negatives.

Each measure takes true and predicted labels and returns a fraction, or NaN where it is undefined.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from adasampling._messages import first_few
from adasampling.errors import AdaSamplingError

__all__ = [
    "best_threshold",
    "f1",
    "geometric_mean",
    "hidden_share",
    "pu_score",
    "pu_scorer",
    "scores",
    "sensitivity",
    "specificity",
]


def sensitivity(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = 1) -> float:
    """Se: the share of the positives that are called positive."""
    true, called = _positives(y_true, y_pred, pos_label)
    return _ratio((true & called).sum(), true.sum())


def specificity(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = 1) -> float:
    """Sp: the share of the negatives that are called negative."""
    true, called = _positives(y_true, y_pred, pos_label)
    return _ratio((~true & ~called).sum(), (~true).sum())


def f1(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = 1) -> float:
    """F1: the harmonic mean of sensitivity and precision."""
    true, called = _positives(y_true, y_pred, pos_label)
    return _ratio(2 * (true & called).sum(), true.sum() + called.sum())


def geometric_mean(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = 1) -> float:
    """GM as the paper defines it: the geometric mean of sensitivity and precision (not specificity)."""
    true, called = _positives(y_true, y_pred, pos_label)
    return _ratio((true & called).sum(), np.sqrt(true.sum() * float(called.sum())))


def scores(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = 1) -> dict[str, float]:
    """Return all four measures under the paper's names: Se, Sp, F1 and GM."""
    measures = {"Se": sensitivity, "Sp": specificity, "F1": f1, "GM": geometric_mean}
    return {name: measure(y_true, y_pred, pos_label=pos_label) for name, measure in measures.items()}


def pu_score(y_labelled: ArrayLike, y_pred: ArrayLike, *, pos_label: Any = 1) -> float:
    """Return recall² over the share of rows called positive, from positive and unlabeled labels.

    If the labelled positives are a random sample of all positives, this is recall × precision divided by
    the prevalence (Lee and Liu, 2003), so it orders models as the true GM does. Calling every row scores 1.
    """
    labelled, called = _positives(y_labelled, y_pred, pos_label)
    return _ratio((labelled & called).sum(), labelled.sum()) ** 2 / called.mean() if called.any() else 0.0


def pu_scorer(estimator: Any, X: Any, y: ArrayLike) -> float:
    """``pu_score`` as ``scoring=`` for ``GridSearchCV``. It follows the estimator's ``pos_label``."""
    final = estimator
    while hasattr(final, "steps") or hasattr(final, "best_estimator_"):
        final = final.steps[-1][1] if hasattr(final, "steps") else final.best_estimator_
    pos_label = getattr(final, "pos_label", None)
    return pu_score(y, estimator.predict(X), pos_label=final.classes_[-1] if pos_label is None else pos_label)


def hidden_share(y_labelled: ArrayLike, held_out_scores: ArrayLike, *, pos_label: Any = 1) -> float:
    """Estimate the share of positives among the unlabeled rows, from scores of rows not trained on.

    Above a high cut nearly all rows are positive, so the share of unlabeled rows above it, over that of
    labelled rows, is the answer. The cut is the one with the lowest upper confidence bound, after the
    best-bin estimator of Garg and others (2021). Where classes overlap, the estimate is too high.
    """
    return _Tails(y_labelled, held_out_scores, pos_label).hidden_share()


def best_threshold(y_labelled: ArrayLike, held_out_scores: ArrayLike, *, pos_label: Any = 1) -> float:
    """Return the cut on held-out scores that has the highest estimated F1 against the unseen truth."""
    tails = _Tails(y_labelled, held_out_scores, pos_label)
    n_positives = tails.n_labelled + tails.hidden_share() * tails.n_unlabeled
    n_called = tails.labelled * tails.n_labelled + tails.unlabeled * tails.n_unlabeled
    estimated_f1 = 2 * np.minimum(tails.labelled * n_positives, n_called) / (n_positives + n_called)
    # The curve is ragged with few labels. The middle of its plateau is steadier than its highest point.
    plateau = np.flatnonzero(estimated_f1 >= 0.95 * estimated_f1.max())
    return float(tails.cuts[plateau[len(plateau) // 2]])


class _Tails:
    """For a cut just under each labelled score, the shares of labelled and of unlabeled rows above it."""

    def __init__(self, y_labelled: ArrayLike, held_out_scores: ArrayLike, pos_label: Any) -> None:
        is_labelled, _ = _positives(y_labelled, y_labelled, pos_label)
        values = np.asarray(held_out_scores, dtype=float)
        if values.shape != is_labelled.shape or not np.isfinite(values).all():
            raise AdaSamplingError(f"Each of the {len(is_labelled):,} labels needs one finite score.")
        labelled, unlabeled = np.sort(values[is_labelled]), np.sort(values[~is_labelled])
        self.n_labelled, self.n_unlabeled = len(labelled), len(unlabeled)
        if not self.n_labelled or not self.n_unlabeled:
            raise AdaSamplingError("Both labelled and unlabeled rows are needed.")
        levels, steps = np.unique(values), np.unique(labelled)
        self.cuts = (steps + np.r_[levels[0] - 1e-9, levels][np.searchsorted(levels, steps)]) / 2
        self.labelled = 1 - np.searchsorted(labelled, steps) / self.n_labelled
        self.unlabeled = 1 - np.searchsorted(unlabeled, steps) / self.n_unlabeled

    def hidden_share(self) -> float:
        ratio = self.unlabeled / self.labelled
        # Two standard errors of the ratio, with one pseudo-count so that an empty tail is not taken as certain.
        above = self.unlabeled * self.n_unlabeled + 1
        relative_error = np.sqrt(1 / above + 1 / (self.labelled * self.n_labelled))
        bound = above / self.n_unlabeled / self.labelled * (1 + 2 * relative_error)
        return float(min(1.0, ratio[bound.argmin()]))


def _positives(y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any) -> tuple[np.ndarray, np.ndarray]:
    true, predicted = np.asarray(y_true), np.asarray(y_pred)
    if true.ndim != 1 or true.shape != predicted.shape:
        raise AdaSamplingError(f"The labels have shape {true.shape}, and the predictions {predicted.shape}.")
    seen = list(dict.fromkeys([*true.tolist(), *predicted.tolist()]))
    if sum(label != pos_label for label in seen) > 1:
        raise AdaSamplingError(
            f"Expected two classes with pos_label={pos_label!r} among them, but found {first_few(seen)}."
        )
    return true == pos_label, predicted == pos_label


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else float("nan")
