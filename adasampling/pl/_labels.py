"""The plot of a label correction."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from adasampling._annotations.labels import stored_relabelling
from adasampling._inputs import is_anndata
from adasampling._relabel import LabelModel
from adasampling.errors import AdaSamplingError
from adasampling.pl._style import axes_for, tick_labels

if TYPE_CHECKING:
    from anndata import AnnData

_MOST_CLASSES = 40


def label_changes(
    result: "pd.DataFrame | LabelModel | AnnData", *, key: str = "adasampling", ax: Axes | None = None
) -> Axes:
    """Plot given against suggested labels: counts, shaded by their share of the given label.

    ``result`` is what ``relabel`` or ``fit_labels`` returned, or an AnnData that ``tl.relabel`` annotated
    under ``key``. Of more than 40 labels, those with most changes are shown.
    """
    result = result.table if isinstance(result, LabelModel) else result
    table = stored_relabelling(result, key) if is_anndata(result) else result
    if not isinstance(table, pd.DataFrame) or table.empty or not {"label", "suggested"} <= set(table):
        raise AdaSamplingError("label_changes takes the result of relabel, or an AnnData after tl.relabel.")
    given, suggested = (np.array([*map(_as_text, table[column])]) for column in ("label", "suggested"))
    classes = pd.Series([*given, *suggested], dtype=object).value_counts().index.drop("", errors="ignore")
    n_changed = pd.Series(given[(given != suggested) & (suggested != "")]).value_counts()
    shown = classes[classes.isin(n_changed.reindex(classes, fill_value=0).nlargest(_MOST_CLASSES).index)]
    # A label that is never suggested, such as "Unknown", goes last and gets no column.
    offered, is_cut = shown[shown.isin(suggested)], len(shown) < len(classes)
    down = [*offered, *shown.drop(offered), *[""] * ("" in given)]
    across = [*offered, *["(other)"] * is_cut, *[""] * ("" in suggested)]
    suggested = np.where(np.isin(suggested, across), suggested, "(other)")
    counts = pd.crosstab(given, suggested).reindex(index=down, columns=across, fill_value=0).to_numpy()

    side = min(3 + 0.35 * len(shown), 14)
    ax = axes_for(ax, (side + 1, side))
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    # The square root keeps a few moved rows visible beside a full diagonal.
    ax.imshow(np.sqrt(shares), cmap="Blues", vmin=0, vmax=1, aspect="auto")
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.4 else "black"
        ax.text(column, row, f"{counts[row, column]:,}", ha="center", va="center", color=colour, size=8)
    if is_cut:
        ax.set_title(f"The {len(shown)} labels with most changes, of {len(classes):,}")
    across = tick_labels(name or "(unassigned)" for name in across)
    ax.set_xticks(range(len(across)), across, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(down)), tick_labels(name or "(no label)" for name in down))
    ax.set(xlabel="Suggested", ylabel="Given")
    return ax


def _as_text(label: object) -> str:
    return "" if pd.isna(label) is True or not str(label).strip() else str(label)
