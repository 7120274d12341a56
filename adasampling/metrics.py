"""The paper's four measures, and what can be measured without true negatives.

Each measure takes true and predicted labels and returns a fraction, or NaN where it is undefined.
"""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv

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

# Strict, because the best of many cuts is taken: a laxer bound picks top rows that are labelled by luck.
_BOUND_LEVEL = 1e-4
_PLATEAU = 0.98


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
    return pu_score(y, estimator.predict(X), pos_label=_positive_class(estimator))


def hidden_share(y_labelled: ArrayLike, held_out_scores: ArrayLike, *, pos_label: Any = 1) -> float:
    """Estimate the share of positives among the unlabeled rows, from scores of rows not trained on.

    Above a high cut nearly all rows are positive, so the share of unlabeled rows above it, over that of
    labelled rows, is the answer. The cut is the one above which labelled rows are most surely dense (an
    exact binomial bound). Where classes overlap the estimate is too high, and without signal it nears 1.
    """
    return _Tails(y_labelled, held_out_scores, pos_label).hidden_share()


def best_threshold(y_labelled: ArrayLike, held_out_scores: ArrayLike, *, pos_label: Any = 1) -> float:
    """Return the cut on held-out scores that has the highest estimated F1 against the unseen truth."""
    tails = _Tails(y_labelled, held_out_scores, pos_label)
    n_positives = tails.n_labelled + tails.hidden_share() * tails.n_unlabeled
    n_called = tails.labelled + tails.unlabeled
    n_found = np.minimum(tails.labelled / tails.n_labelled * n_positives, n_called)
    estimated_f1 = 2 * n_found / (n_positives + n_called)
    # The curve is ragged with few labels. The middle of its plateau is steadier than its highest point.
    plateau = tails.cuts[estimated_f1 >= _PLATEAU * estimated_f1.max()]
    return float((plateau[0] + plateau[-1]) / 2)


class _Tails:
    """For a cut under each distinct score, the counts of labelled and of unlabeled rows above it."""

    def __init__(self, y_labelled: ArrayLike, held_out_scores: ArrayLike, pos_label: Any) -> None:
        is_labelled, _ = _positives(y_labelled, y_labelled, pos_label)
        values = np.asarray(held_out_scores)
        if values.shape != is_labelled.shape or values.dtype.kind not in "biuf":
            raise AdaSamplingError(
                f"Each of the {len(is_labelled):,} labels needs one number as its score, "
                f"but the scores have shape {values.shape} and type {values.dtype}."
            )
        if not (finite := np.isfinite(values)).all():
            raise AdaSamplingError(f"The score at position {finite.argmin()} is {values[finite.argmin()]}.")
        labelled, unlabeled = np.sort(values[is_labelled]), np.sort(values[~is_labelled])
        self.n_labelled, self.n_unlabeled = len(labelled), len(unlabeled)
        if not self.n_labelled or not self.n_unlabeled:
            raise AdaSamplingError(
                f"Both labelled and unlabeled rows are needed, but {self.n_labelled:,} of the "
                f"{len(values):,} labels are pos_label={pos_label!r}."
            )
        levels = np.unique(values).astype(float)
        self.cuts = np.r_[np.nextafter(levels[0], -np.inf), (levels[:-1] + levels[1:]) / 2]
        self.labelled = self.n_labelled - np.searchsorted(labelled, levels)
        self.unlabeled = self.n_unlabeled - np.searchsorted(unlabeled, levels)

    def hidden_share(self) -> float:
        # Only a cut just under a labelled score can be the best.
        steps = np.diff(self.labelled, append=0) < 0
        labelled, unlabeled = self.labelled[steps], self.unlabeled[steps]
        best = betaincinv(labelled, unlabeled + 1, _BOUND_LEVEL).argmax()
        return float(min(1, (unlabeled[best] / self.n_unlabeled) / (labelled[best] / self.n_labelled)))


def _positive_class(estimator: Any) -> Any:
    """Look through pipelines and searches for a ``pos_label``; without one, the last class is positive."""
    final = estimator
    while hasattr(final, "steps") or hasattr(final, "best_estimator_"):
        final = final.steps[-1][1] if hasattr(final, "steps") else final.best_estimator_
    pos_label = getattr(final, "pos_label", None)
    return final.classes_[-1] if pos_label is None else pos_label


def _positives(y_true: ArrayLike, y_pred: ArrayLike, pos_label: Any) -> tuple[np.ndarray, np.ndarray]:
    true, predicted = np.asarray(y_true), np.asarray(y_pred)
    if true.ndim != 1 or true.shape != predicted.shape:
        raise AdaSamplingError(f"The labels have shape {true.shape}, and the predictions {predicted.shape}.")
    for name, labels in (("labels", true), ("predictions", predicted)):
        if (missing := pd.isna(labels)).any():
            raise AdaSamplingError(f"The {name} have a missing value at position {missing.argmax()}.")
    seen = list(dict.fromkeys([*true.tolist(), *predicted.tolist()]))
    if sum(label != pos_label for label in seen) > 1:
        raise AdaSamplingError(
            f"Expected two classes with pos_label={pos_label!r} among them, but found {first_few(seen)}."
        )
    return true == pos_label, predicted == pos_label


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else float("nan")
