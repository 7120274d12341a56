"""The plot of kinase activities."""

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes

from adasampling._kinases.activity import SIGNIFICANT, is_activity_table, strongest
from adasampling._messages import whole_number
from adasampling.errors import AdaSamplingError
from adasampling.pl._style import BLUE, RED, axes_for, legend_beside, tick_labels


def activities(table: pd.DataFrame, n: int = 20, *, ax: Axes | None = None) -> Axes:
    """Plot the kinases that changed most: as bars for one contrast, and as a heatmap for several.

    Parameters
    ----------
    table
        What ``kinase_activity`` returned, or some of its rows.
    n
        The number of kinases.
    ax
        The axes to draw on.
    """
    if not is_activity_table(table):
        raise AdaSamplingError(
            "This plot takes the table that kinase_activity returns, with at least one row."
        )
    values, n = strongest(table, whole_number("n", n)), int(n)
    is_significant = strongest(table, n, "q_value").to_numpy() < SIGNIFICANT
    is_predicted = values.index.isin(table.loc[table["evidence"] == "predicted", "kinase"])
    names = np.char.add(tick_labels(values.index), np.where(is_predicted, " *", ""))
    ax = axes_for(ax, (max(5, 3.4 + 0.24 * values.shape[1]), 2 + 0.2 * len(values)))
    down, across = np.nonzero(is_significant)
    if values.shape[1] == 1:
        own = values.iloc[:, 0].to_numpy()
        ax.barh(range(len(own)), own, color=np.where(own > 0, RED, BLUE))
        ax.set(xlabel="Activity", title=tick_labels(values.columns)[0], ylim=(len(own) - 0.4, -0.6))
        across = own[down] / 2
    else:
        most, colours = np.nanmax(np.abs(values)) or 1, colormaps["RdBu_r"].with_extremes(bad="#CCCCCC")
        image = ax.imshow(values, colours, vmin=-most, vmax=most, aspect="auto", interpolation="nearest")
        ax.figure.colorbar(image, ax=ax, shrink=0.6, label="Activity (grey: no site)")
        ax.set_xticks(range(values.shape[1]), tick_labels(values.columns), rotation=90, size="small")
    ax.plot(
        across, down, "o", color="white", markeredgecolor="black", markersize=4, label=f"q < {SIGNIFICANT}"
    )
    legend_beside(ax)
    ax.set_yticks(range(len(values)), names, size="small")
    ax.set_ylabel("* rests on predicted sites" * bool(is_predicted.any()), size="small")
    return ax
