"""The plot of a label correction."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from adasampling._annotations.labels import stored_relabelling
from adasampling._inputs import is_anndata
from adasampling._relabel import LabelModel
from adasampling.errors import AdaSamplingError
from adasampling.pl._style import axes_for, tick_label

if TYPE_CHECKING:
    from anndata import AnnData

_MOST_CLASSES_WITH_COUNTS = 30


def label_changes(
    result: "pd.DataFrame | LabelModel | AnnData", *, key: str = "adasampling", ax: Axes | None = None
) -> Axes:
    """Plot given against suggested labels: counts, shaded by their share of the given label.

    ``result`` is what ``relabel`` or ``fit_labels`` returned, or an AnnData that ``tl.relabel`` annotated
    under ``key``.
    """
    result = result.table if isinstance(result, LabelModel) else result
    table = stored_relabelling(result, key) if is_anndata(result) else result
    if not isinstance(table, pd.DataFrame) or not {"label", "suggested"} <= set(table.columns):
        raise AdaSamplingError("label_changes takes the result of relabel, or an AnnData after tl.relabel.")
    given, suggested = (np.array([*map(_as_text, table[column])]) for column in ("label", "suggested"))
    classes = pd.Series([*given, *suggested], dtype=object).value_counts().index.drop("", errors="ignore")
    # A label that is never suggested, such as "Unknown", goes last and gets no column.
    offered = classes[classes.isin(suggested)]
    classes = offered.append(classes.drop(offered))
    counts = np.zeros((len(classes) + ("" in given), len(offered) + ("" in suggested)), dtype=int)
    np.add.at(counts, (classes.get_indexer(given), classes.get_indexer(suggested)), 1)

    side = min(3 + 0.35 * len(classes), 14)
    ax = axes_for(ax, (side + 1, side))
    shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
    # The square root keeps a few moved rows visible beside a full diagonal.
    ax.imshow(np.sqrt(shares), cmap="Blues", vmin=0, vmax=1, aspect="auto")
    if len(classes) <= _MOST_CLASSES_WITH_COUNTS:
        for row, column in np.argwhere(counts):
            colour = "white" if shares[row, column] > 0.4 else "black"
            ax.text(column, row, f"{counts[row, column]:,}", ha="center", va="center", color=colour, size=8)
    names = [*map(tick_label, classes)]
    across = [*names[: len(offered)], "(unassigned)"][: counts.shape[1]]
    down = [*names, "(no label)"][: len(counts)]
    ax.set_xticks(range(len(across)), across, rotation=45, ha="right", rotation_mode="anchor")
    ax.set_yticks(range(len(down)), down)
    ax.set(xlabel="Suggested", ylabel="Given")
    return ax


def _as_text(label: object) -> str:
    return "" if pd.isna(label) is True or not str(label).strip() else str(label)
