"""What the rounds do to the scores, and to a boundary in the plane: Figures 2 and 3 of the 2017 paper."""

from collections.abc import Set
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from adasampling._estimators import AdaSamplingClassifier
from adasampling._inputs import LabelledMatrix, as_matrix, row_values, select_rows
from adasampling._messages import counted, whole_number
from adasampling._types import Data, PerRow, Rows
from adasampling.errors import AdaSamplingError
from adasampling.metrics import _positive_class
from adasampling.pl._style import BLUE, GREEN, GREY, ORANGE, RED, axes_for, plain

_MARKERS = "o^sDv"
_SHADE = 0.15


def round_scores(estimator: AdaSamplingClassifier, rows: Rows, *, ax: Axes | None = None) -> Axes:
    """Plot the scores that each round of a fitted ``AdaSamplingClassifier`` gave to some training rows.

    ``rows``, such as the hidden positives of a simulation, is a mask, or names if the training rows had
    them, or else positions. Each row is a dot, and a line joins the rounds' means.
    """
    if not isinstance(estimator, AdaSamplingClassifier):
        raise AdaSamplingError(f"Only an AdaSamplingClassifier has rounds, not a {type(estimator).__name__}.")
    check_is_fitted(estimator, "estimators_")
    if not estimator.n_rounds_:
        raise AdaSamplingError("The estimator was fitted with n_rounds=0, so it has no rounds to show.")
    by_row = LabelledMatrix(estimator.round_scores_.T, estimator._row_ids, None, "the training data")
    scores = by_row.values[
        select_rows(by_row, sorted(rows, key=str) if isinstance(rows, Set) else rows, "rows")
    ]
    rounds = np.arange(1, estimator.n_rounds_ + 1)
    # A row keeps its place across a round's strip, so that equal scores stay apart.
    offsets = np.linspace(-0.25, 0.25, len(scores) + 2)[1:-1, None]

    ax = axes_for(ax)
    ax.scatter(rounds + offsets, scores, s=9, color=BLUE, alpha=0.45, linewidths=0)
    ax.plot(rounds, scores.mean(axis=0), "o-", color=RED, label=f"mean of {counted(len(scores), 'row')}")
    ax.locator_params(axis="x", integer=True, min_n_ticks=1)
    of_what = "the positive class" if estimator.mode == "pu" else "the row's own label"
    ax.set(xlabel="Round", ylabel=f"Probability of {of_what}", xlim=(0.5, rounds[-1] + 0.5))
    ax.set_ylim(-0.03, 1.03)
    ax.legend(loc="lower right")
    return ax


def decision_boundary(
    estimator: BaseEstimator,
    X: Data,
    y: PerRow,
    *,
    ax: Axes | None = None,
    resolution: int = 150,
    legend: bool = True,
) -> Axes:
    """Draw the rows of a two-column ``X`` over the regions that any fitted classifier predicts.

    ``y``, a column's name or one value a row, only colours the rows, so it may tell hidden positives from
    labelled ones. Of two classes, the positive one's region is shaded. ``resolution`` is the grid's side.
    """
    if not (hasattr(estimator, "predict") and hasattr(estimator, "classes_")):
        raise AdaSamplingError(
            f"A boundary needs a fitted classifier, with predict and classes_, "
            f"and this {type(estimator).__name__} is not one."
        )
    matrix = as_matrix(X, exclude=[y] if isinstance(y, str) else []).require_finite()
    if matrix.n_columns != 2:
        raise AdaSamplingError(
            f"A boundary is drawn in two columns, but X has {matrix.n_columns:,}. "
            "Fit and draw on two, such as adata.obsm['X_pca'][:, :2]."
        )
    groups = pd.Categorical(row_values(matrix, y, "y")).remove_unused_categories()
    if groups.isna().any():
        raise AdaSamplingError(f"y has a missing value at position {groups.isna().argmax()}.")
    points = matrix.dense()
    margin = np.where(np.ptp(points, axis=0) > 0, 0.05 * np.ptp(points, axis=0), 0.5)
    side = whole_number("resolution", resolution, minimum=2)
    across, up = np.meshgrid(*np.linspace(points.min(axis=0) - margin, points.max(axis=0) + margin, side).T)
    grid: Any = np.column_stack([across.ravel(), up.ravel()])
    if hasattr(estimator, "feature_names_in_"):
        names = estimator.feature_names_in_ if matrix.column_ids is None else matrix.column_ids
        grid = pd.DataFrame(grid, columns=names)
    called = np.reshape(estimator.predict(grid), across.shape)

    ax = axes_for(ax)
    handles: list[Any] = []
    for code, (group, colour) in enumerate(
        zip(groups.categories, _colours(len(groups.categories)), strict=True)
    ):
        marker = _MARKERS[code % len(_MARKERS)]
        style = {"color": colour, "marker": marker, "s": 12, "linewidths": 0, "zorder": 2}
        handles.append(ax.scatter(*points[groups.codes == code].T, label=plain(group), **style))
    for label, colour in _shaded_classes(estimator):
        inside = (called == label).astype(float)
        ax.contourf(across, up, inside, [0.5, 1.5], colors=[colour], alpha=_SHADE, zorder=0)
        if np.ptp(inside):
            ax.contour(across, up, inside, [0.5], colors="black", linewidths=0.8)
        handles.append(Patch(color=colour, alpha=_SHADE, label=f"called {plain(label)}"))
    across_name, up_name = ("Feature 1", "Feature 2") if matrix.column_ids is None else matrix.column_ids
    ax.set(xlabel=plain(across_name), ylabel=plain(up_name))
    if legend:
        ax.legend(handles=handles, fontsize="small")
    return ax


def _shaded_classes(estimator: Any) -> list[tuple[Any, Any]]:
    classes = estimator.classes_
    if len(classes) > 2:
        return list(zip(classes, _colours(len(classes)), strict=True))
    return [(_positive_class(estimator), BLUE)]


def _colours(count: int) -> list[Any]:
    palette = [GREY, BLUE, ORANGE, GREEN, RED]
    return palette[:count] if count <= len(palette) else list(colormaps["turbo"](np.linspace(0, 1, count)))
