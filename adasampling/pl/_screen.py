"""Plots of a ``Screen``."""

from collections.abc import Hashable, Iterable, Sequence

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.colors import PowerNorm

from adasampling._ids import IdMatcher
from adasampling._messages import counted, first_few, whole_number
from adasampling._ranking import Screen
from adasampling.errors import AdaSamplingError
from adasampling.pl._ranking import draw_logo
from adasampling.pl._style import ORANGE, axes_for, legend_beside, tick_labels

_SETS_IN_A_HEATMAP, _ROWS_IN_A_HEATMAP = 20, 40
_LOGOS, _LOGOS_ACROSS = 9, 3


def heatmap(
    screen: Screen,
    sets: Iterable[Hashable] | None = None,
    rows: Iterable[Hashable] | None = None,
    *,
    n: int | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the scores of some rows for some sets. A dot marks a known positive, and grey no score.

    Parameters
    ----------
    screen
        What ``screen`` or ``assign_kinases`` returned.
    sets
        By default the 20 that are best for most rows.
    rows
        By default each set's ``n`` best, starting with those for which it beats the other sets shown.
    n
        By default as many as give about 40 rows.
    ax
        The axes to draw on.
    """
    scores = screen.scores[_chosen_sets(screen, sets, _SETS_IN_A_HEATMAP)]
    if rows is None:
        n = max(_ROWS_IN_A_HEATMAP // scores.shape[1], 1) if n is None else whole_number("n", n)
        scores = scores.iloc[_best_rows(scores.fillna(-1).to_numpy(), n)]
    else:
        scores = scores.loc[_found(scores.index, rows, "row")]
    ax = axes_for(ax, (max(4.5, 2.8 + 0.24 * scores.shape[1]), 1.5 + 0.16 * len(scores)))
    colours = colormaps["Blues"].with_extremes(bad="#CCCCCC")
    # Most scores are near 0, and the square root keeps them apart.
    image = ax.imshow(scores, colours, PowerNorm(0.5, vmin=0), aspect="auto", interpolation="nearest")
    ax.figure.colorbar(image, ax=ax, shrink=min(1, 16 / len(scores)), label="Score (not a probability)")
    known = screen.positives.groupby("set", sort=False)["id"].agg(list)
    down, across = np.nonzero(np.column_stack([scores.index.isin(known[name]) for name in scores]))
    if len(down):
        ax.plot(across, down, "o", color=ORANGE, markersize=4, label="known")
        legend_beside(ax)
    ax.set_xticks(range(scores.shape[1]), tick_labels(scores.columns), rotation=90, size="small")
    ax.set_yticks(range(len(scores)), tick_labels(scores.index), size="x-small")
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return ax


def logos(
    screen: Screen, sets: Iterable[Hashable] | None = None, *, axes: Sequence[Axes] | np.ndarray | None = None
) -> list[Axes]:
    """Draw each set's motif as a logo, as ``motif`` does for one ranking.

    Parameters
    ----------
    screen
        What ``assign_kinases`` returned, or ``screen`` with ``sequences``.
    sets
        By default the nine that are best for most rows.
    axes
        One for each set.
    """
    names = _chosen_sets(screen, sets, _LOGOS)
    motifs = [motif for name in names if (motif := screen.motif(name)) is not None]
    if not motifs:
        raise AdaSamplingError("This screen has no motifs, because no sequences were given.")
    panels = _panels(len(names)) if axes is None else list(np.ravel(np.array(axes, dtype=object)))
    if len(panels) < len(names):
        raise AdaSamplingError(f"{counted(len(names), 'logo')} need as many axes, not {len(panels)}.")
    for name, title, motif, ax in zip(names, tick_labels(names), motifs, panels, strict=False):
        draw_logo(motif, axes_for(ax))
        ax.set_title(f"{title} ({screen.validation['n_positives'][name]:,} known)", size="medium")
        if axes is None:
            ax.set(xlabel="", ylabel="")
            ax.tick_params(labelsize="x-small")
    return panels[: len(names)]


def _panels(count: int) -> list[Axes]:
    from matplotlib import pyplot  # only a new figure needs a backend

    across = min(count, _LOGOS_ACROSS)
    down = -(-count // across)
    figure = pyplot.figure(figsize=(0.4 + 3.2 * across, 0.6 + 1.8 * down), layout="constrained")
    figure.supxlabel("Position from the site", size="medium")
    figure.supylabel("Frequency × log-odds", size="medium")
    return [figure.add_subplot(down, across, place + 1) for place in range(count)]


def _chosen_sets(screen: Screen, sets: Iterable[Hashable] | None, limit: int) -> list[Hashable]:
    if not isinstance(screen, Screen):
        raise AdaSamplingError(
            f"This plot takes a Screen, not a {type(screen).__name__}. screen and assign_kinases return one."
        )
    if sets is not None:
        return _found(screen.scores.columns, sets, "set")
    wins = screen.best["best"].value_counts().reindex(screen.scores.columns, fill_value=0)
    return wins.sort_values(ascending=False, kind="stable").index[:limit].tolist()


def _found(names: pd.Index, wanted: Iterable[Hashable], noun: str) -> list[Hashable]:
    matches = IdMatcher(names).match([wanted] if isinstance(wanted, str) else wanted)
    if matches.unmatched or not matches.found:
        raise AdaSamplingError(
            f"There is no {noun} {first_few(matches.unmatched) or 'to plot'}. "
            f"The {noun}s begin {first_few(names)}."
        )
    return list(dict.fromkeys(matches.found.values()))


def _best_rows(values: np.ndarray, n: int) -> list[int]:
    winners, chosen = values.argmax(axis=1), list[int]()
    for column, scores in enumerate(values.T):
        order = np.lexsort((-scores, winners != column))
        chosen += order[~np.isin(order, chosen) & (scores[order] >= 0)][:n].tolist()
    return chosen
