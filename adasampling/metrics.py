"""The paper's four measures, and what can be measured without true negatives.

Each measure takes true and predicted labels and returns a fraction, or NaN where it is undefined.
Labels and scores are lists, arrays, Series or single columns. Two Series are matched by their row names.
"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import betaincinv
from sklearn.base import BaseEstimator

from adasampling._inputs import is_anndata
from adasampling._inputs.labels import in_row_order
from adasampling._messages import first_few, warn
from adasampling._types import Data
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
# Held-out folds are not independent, so noise passes the usual two standard errors too often.
_STANDARD_ERRORS_OF_SIGNAL = 3
# With less, negatives reach the top of the list, and are counted as hidden positives.
_AUROC_OF_DISTINCT_CLASSES = 0.92


def sensitivity(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Hashable = 1) -> float:
    """Se: the share of the positives that are called positive."""
    true, called = _positives(y_true, y_pred, pos_label)
    return _ratio((true & called).sum(), true.sum())


def specificity(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Hashable = 1) -> float:
    """Sp: the share of the negatives that are called negative."""
    true, called = _positives(y_true, y_pred, pos_label)
    return _ratio((~true & ~called).sum(), (~true).sum())


def f1(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Hashable = 1) -> float:
    """F1: the harmonic mean of sensitivity and precision."""
    true, called = _positives(y_true, y_pred, pos_label)
    return _ratio(2 * (true & called).sum(), true.sum() + called.sum())


def geometric_mean(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Hashable = 1) -> float:
    """GM as the paper defines it: the geometric mean of sensitivity and precision (not specificity)."""
    true, called = _positives(y_true, y_pred, pos_label)
    return _ratio((true & called).sum(), np.sqrt(true.sum() * float(called.sum())))


def scores(y_true: ArrayLike, y_pred: ArrayLike, *, pos_label: Hashable = 1) -> dict[str, float]:
    """Return all four measures under the paper's names: Se, Sp, F1 and GM."""
    measures = {"Se": sensitivity, "Sp": specificity, "F1": f1, "GM": geometric_mean}
    return {name: measure(y_true, y_pred, pos_label=pos_label) for name, measure in measures.items()}


def pu_score(y_labelled: ArrayLike, y_pred: ArrayLike, *, pos_label: Hashable = 1) -> float:
    """Return recall² over the share of rows called positive, from positive and unlabeled labels.

    If the labelled positives are a random sample of all positives, this is recall × precision divided by
    the prevalence (Lee and Liu, 2003), so it orders models as the true GM does. Calling every row scores 1.
    """
    labelled, called = _positives(y_labelled, y_pred, pos_label)
    return _ratio((labelled & called).sum(), labelled.sum()) ** 2 / called.mean() if called.any() else 0.0


def pu_scorer(estimator: BaseEstimator, X: Data, y: ArrayLike) -> float:
    """``pu_score`` as ``scoring=`` for ``GridSearchCV``. It follows the estimator's ``pos_label``."""
    rows = X.index if isinstance(X, pd.DataFrame) else getattr(X, "obs_names", None)
    return pu_score(
        in_row_order(y, rows, "y", "X"), estimator.predict(X), pos_label=_positive_class(estimator)
    )


def hidden_share(y_labelled: ArrayLike, held_out_scores: ArrayLike, *, pos_label: Hashable = 1) -> float:
    """Estimate at most what share of the unlabeled rows is positive, from scores of rows not trained on.

    Above a high cut nearly all rows are positive, so the share of unlabeled rows above it, over that of
    labelled rows, is the answer. The cut is the one above which labelled rows are most surely dense (an
    exact binomial bound). Negatives above the cut are counted too, so the true share may be far smaller. A
    warning says so where the classes overlap, or where there is no signal and the estimate nears 1.
    """
    tails = _checked_tails(y_labelled, held_out_scores, pos_label)
    tails.warn_without_signal("the estimate of the hidden share has")
    share = tails.hidden_share()
    tails.warn_if_loose(share)
    return share


def best_threshold(y_labelled: ArrayLike, held_out_scores: ArrayLike, *, pos_label: Hashable = 1) -> float:
    """Return the cut on held-out scores that has the highest estimated F1 against the unseen truth."""
    tails = _checked_tails(y_labelled, held_out_scores, pos_label)
    tails.warn_without_signal("the estimate of the threshold has")
    return tails.best_threshold(tails.hidden_share())


class _Tails:
    """For a cut under each distinct score, the counts of labelled and of unlabeled rows above it."""

    def __init__(self, is_labelled: np.ndarray, scores: np.ndarray, weights: np.ndarray) -> None:
        used = weights > 0
        levels, level_of = np.unique(scores[used].astype(float), return_inverse=True)
        self.cuts = np.r_[np.nextafter(levels[0], -np.inf), (levels[:-1] + levels[1:]) / 2]
        by_class = [weights[used] * member[used] for member in (is_labelled, ~is_labelled)]
        self.labelled, self.unlabeled = (np.bincount(level_of, w)[::-1].cumsum()[::-1] for w in by_class)
        self.n_labelled, self.n_unlabeled = self.labelled[0], self.unlabeled[0]
        # Unequal weights hold the evidence of fewer rows (Kish's effective sample size).
        self._effective_sizes = [w.sum() ** 2 / (w @ w) for w in by_class]

    def hidden_share(self) -> float:
        # Only a cut just under a labelled score can be the best.
        steps = np.diff(self.labelled, append=0) < 0
        labelled, unlabeled = self.labelled[steps], self.unlabeled[steps]
        best = betaincinv(labelled, unlabeled + 1, _BOUND_LEVEL).argmax()
        return float(min(1, (unlabeled[best] / self.n_unlabeled) / (labelled[best] / self.n_labelled)))

    def best_threshold(self, hidden_share: float) -> float:
        n_positives = self.n_labelled + hidden_share * self.n_unlabeled
        n_called = self.labelled + self.unlabeled
        n_found = np.minimum(self.labelled / self.n_labelled * n_positives, n_called)
        estimated_f1 = 2 * n_found / (n_positives + n_called)
        # The curve is ragged with few labels. The middle of its plateau is steadier than its highest point.
        plateau = self.cuts[estimated_f1 >= _PLATEAU * estimated_f1.max()]
        return float((plateau[0] + plateau[-1]) / 2)

    def warn_without_signal(self, subject: str) -> None:
        if not self._has_signal():
            warn(
                "Held-out labelled rows do not clearly score above unlabeled ones "
                f"(AUROC {self._auroc():.2f}), so {subject} nothing to go on. "
                "The features carry no signal, or too few rows are labelled."
            )

    def warn_if_loose(self, hidden_share: float) -> None:
        """Warn where, even if this share is right, positives are poorly separated from negatives."""
        # Against hidden positives, labelled rows have an AUROC of a half. The rest is against negatives.
        needed = hidden_share / 2 + (1 - hidden_share) * _AUROC_OF_DISTINCT_CLASSES
        if self._has_signal() and self._auroc() < needed:
            warn(
                f"At most about {hidden_share:.1%} of the unlabeled rows are hidden positives, and the true "
                "share may be far smaller: positives and negatives overlap too much to count them (held-out "
                f"AUROC {self._auroc():.2f}). Do not report it as a count. If you know the share of "
                "positives, give it to an estimator as prior."
            )

    def _auroc(self) -> float:
        recall = np.r_[self.labelled, 0] / self.n_labelled
        return float(-np.trapezoid(recall, np.r_[self.unlabeled, 0] / self.n_unlabeled))

    def _has_signal(self) -> bool:
        """Whether the labelled rows clearly outrank the unlabeled ones, by Mann and Whitney's test."""
        first, second = self._effective_sizes
        standard_error = np.sqrt((first + second + 1) / (12 * first * second))
        return bool(self._auroc() - 0.5 >= _STANDARD_ERRORS_OF_SIGNAL * standard_error)


def _checked_tails(y_labelled: ArrayLike, held_out_scores: ArrayLike, pos_label: Hashable) -> _Tails:
    is_labelled, _ = _positives(y_labelled, y_labelled, pos_label)
    values = _beside(y_labelled, held_out_scores, "held_out_scores")
    if values.shape != is_labelled.shape or values.dtype.kind not in "biuf":
        raise AdaSamplingError(
            f"Each of the {len(is_labelled):,} labels needs one number as its score, "
            f"but the scores have shape {values.shape} and type {values.dtype}."
        )
    if not (finite := np.isfinite(values)).all():
        raise AdaSamplingError(f"The score at position {finite.argmin()} is {values[finite.argmin()]}.")
    if is_labelled.all() or not is_labelled.any():
        raise AdaSamplingError(
            f"Both labelled and unlabeled rows are needed, but {is_labelled.sum():,} of the "
            f"{len(values):,} labels are pos_label={pos_label!r}."
        )
    return _Tails(is_labelled, values, np.ones(len(values)))


def _positive_class(estimator: Any) -> Any:
    """Look through pipelines and searches for a ``pos_label``; without one, the last class is positive."""
    final = estimator
    while hasattr(final, "steps") or hasattr(final, "best_estimator_"):
        final = final.steps[-1][1] if hasattr(final, "steps") else final.best_estimator_
    pos_label = getattr(final, "pos_label", None)
    return final.classes_[-1] if pos_label is None else pos_label


def _positives(y_true: ArrayLike, y_pred: ArrayLike, pos_label: Hashable) -> tuple[np.ndarray, np.ndarray]:
    true, predicted = _vector(y_true, "The labels"), _beside(y_true, y_pred, "y_pred")
    if true.shape != predicted.shape:
        raise AdaSamplingError(f"The labels have shape {true.shape}, and the predictions {predicted.shape}.")
    for name, labels in (("labels", true), ("predictions", predicted)):
        if (missing := pd.isna(labels)).any():
            raise AdaSamplingError(f"The {name} have a missing value at position {missing.argmax()}.")
    seen = list(dict.fromkeys([*true.tolist(), *predicted.tolist()]))
    if sum(label != pos_label for label in seen) > 1:
        are_scores = predicted.dtype.kind == "f" and (predicted % 1).any()
        raise AdaSamplingError(
            f"Expected two classes with pos_label={pos_label!r} among them, but found {first_few(seen)}."
            + (" Cut scores at a threshold first, as in scores > 0.5." if are_scores else "")
        )
    return true == pos_label, predicted == pos_label


def _beside(labels: object, values: object, name: str) -> np.ndarray:
    """Return ``values`` in the order of ``labels``: by name, where both have names."""
    rows = labels.index if isinstance(labels, pd.Series | pd.DataFrame) else None
    return _vector(in_row_order(values, rows, name, "y"), name)


def _vector(values: object, name: str) -> np.ndarray:
    listed = isinstance(values, Sequence) and not isinstance(values, str)
    if (not listed and not hasattr(values, "__array__")) or is_anndata(values):
        raise AdaSamplingError(
            f"{name} must be a list, an array or a Series, but has the type {type(values).__name__}. "
            "Of a table or an AnnData, pass the column itself, as in adata.obs['known']."
        )
    array = np.asarray(values)
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise AdaSamplingError(
            f"{name} must hold one value a row, not shape {array.shape}. Pass one column, such as the "
            "positive class's of predict_proba."
        )
    return array.ravel()


def _ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else float("nan")
