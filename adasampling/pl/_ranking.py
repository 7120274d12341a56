"""Plots of a ``Ranking``."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.patches import PathPatch
from matplotlib.textpath import TextPath
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter
from matplotlib.transforms import Affine2D

from adasampling._messages import whole_number
from adasampling._ranking import Ranking
from adasampling.errors import AdaSamplingError
from adasampling.pl._style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, axes_for, plain, tick_labels

_RESIDUE_COLOURS = (
    dict.fromkeys("KRH", BLUE) | dict.fromkeys("DE", RED) | dict.fromkeys("STYNQ", GREEN) | {"P": ORANGE}
)


def recovery(ranking: Ranking, *, ax: Axes | None = None) -> Axes:
    """Plot the share of held-out positives found among the top candidates, beside the controls and chance.

    Dots mark the cuts that hold half and four fifths of the positives still to be found.
    """
    _require_ranking(ranking)
    if ranking.validation.empty:
        raise AdaSamplingError("This ranking was not validated, so it has no held-out positives to plot.")
    ax = axes_for(ax)
    last = ranking.settings["n_compared"] + 1
    curves = ranking._curves()
    for (method, ranks), colour, layer in zip(
        curves.items(), (BLUE, ORANGE, GREEN, RED, PURPLE), (5, 3, 2, 4, 2), strict=False
    ):
        found = np.r_[np.arange(len(ranks) + 1) / len(ranks), 1]
        label = f"{plain(method)} (AUROC {ranking.validation['auroc'][method]:.3f})"
        ax.step(np.r_[1, np.sort(ranks), last], found, where="post", color=colour, label=label, zorder=layer)
    for share, depth in ranking._marked_cuts().items():
        # The curves rise to the right, so the words go to whichever edge is further from the dot.
        edge, side, inset = (1, "left", 4) if depth > last**0.4 else (last, "right", -4)
        ax.plot([depth, edge], [share, share], "o-", color="black", lw=0.5, ms=4, markevery=[0], zorder=6)
        text = f"{share:.0%} of new ones in the best {depth:,}"
        ax.annotate(text, (edge, share), (inset, 3), textcoords="offset points", ha=side, size="small")
    depths = np.geomspace(1, last, 100)
    ax.plot(depths, depths / last, color=GREY, linestyle=":")
    ax.annotate("chance", (0.2 * last, 0.2), (3, -9), textcoords="offset points", color=GREY, size="small")
    ax.set(xscale="log", xlim=(1, last), ylim=(0, 1.02), xlabel="Top candidates looked at")
    ax.set_ylabel("Held-out positives found")
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    _legend_above(ax)
    return ax


def top_candidates(ranking: Ranking, n: int = 20, *, ax: Axes | None = None) -> Axes:
    """Plot the rank of the best ``n`` candidates, with the range of ranks that single members give them."""
    _require_ranking(ranking)
    top = ranking.table[_is_candidate(ranking.table)].head(whole_number("n", n))
    if top.empty:
        raise AdaSamplingError("This ranking lists no candidate: all its rows are known.")
    ax = axes_for(ax, (5.5, 1 + 0.2 * len(top)))
    places = np.arange(len(top))
    ax.hlines(places, top["rank_low"], top["rank_high"], color=GREY)
    ax.plot(top["rank"], places, "o", color=BLUE, markersize=5)
    ax.set_yticks(places, tick_labels(top.index))
    ax.set(ylim=(len(top) - 0.5, -0.5), xlabel="Rank, and the range of 80% of members")
    # A logarithmic axis that spans less than two powers of ten may have a single tick, or none.
    if top["rank_high"].max() >= 100 * top["rank_low"].min():
        ax.set_xscale("log")
    else:
        ax.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    ax.tick_params(axis="x", which="minor", labelbottom=False)
    return ax


def score_distribution(ranking: Ranking, *, ax: Axes | None = None) -> Axes:
    """Plot the scores of the unlabeled rows and of the known positives, which were trained on."""
    _require_ranking(ranking)
    ax = axes_for(ax)
    table = ranking.table
    edges = np.histogram_bin_edges(table["score"], 30)
    groups = [
        (_is_candidate(table), "unlabeled", GREY),
        (table["known"], "known, trained on", BLUE),
        (~(_is_candidate(table) | table["known"]), "known negatives", ORANGE),
    ]
    for rows, label, colour in (group for group in groups if group[0].any()):
        scores = table["score"][rows]
        shares = np.histogram(scores, edges)[0] / len(scores)
        ax.stairs(shares, edges, fill=True, alpha=0.6, color=colour, label=f"{label} ({len(scores):,})")
    ax.set(xlabel="Score (not a probability)", ylabel="Share of the group")
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    _legend_above(ax)
    return ax


def feature_importance(ranking: Ranking, n: int = 15, *, ax: Axes | None = None) -> Axes:
    """Plot the ``n`` features that lift the top candidates most."""
    _require_ranking(ranking)
    top = ranking.importance.head(whole_number("n", n))
    ax = axes_for(ax, (5.5, 1 + 0.22 * len(top)))
    ax.barh(np.arange(len(top)), top.to_numpy(), color=BLUE)
    ax.set_yticks(np.arange(len(top)), tick_labels(top.index))
    ax.set(ylim=(max(len(top), 5) - 0.5, -0.5), xlabel="Share of the top candidates' lift")
    ax.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    ax.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
    return ax


def motif(ranking: Ranking, *, ax: Axes | None = None) -> Axes:
    """Draw the learnt motif as a logo: a letter is as tall as what it adds to the positives' mean score."""
    _require_ranking(ranking)
    if ranking.motif is None:
        raise AdaSamplingError("This ranking has no motif, because no sequences were given.")
    return draw_logo(ranking.motif, axes_for(ax, (5.5, 3)))


def draw_logo(table: pd.DataFrame, ax: Axes) -> Axes:
    favoured = table.clip(lower=0)
    font = FontProperties(family="DejaVu Sans", weight="bold")
    for position in favoured.index:
        heights, base = favoured.loc[position], 0.0
        for residue, height in heights[heights > 0].sort_values().items():
            letter = TextPath((0, 0), str(residue), size=1, prop=font)
            box = letter.get_extents()
            width = 0.25 if residue == "I" else 0.9
            place = Affine2D().translate(-box.x0, -box.y0).scale(width / box.width, height / box.height)
            outline = place.translate(position - width / 2, base).transform_path(letter)
            colour = _RESIDUE_COLOURS.get(str(residue), "#333333")
            ax.add_patch(PathPatch(outline, facecolor=colour, linewidth=0))
            base += height
    reach = favoured.index.max()
    ax.set(xlim=(-reach - 0.6, reach + 0.6), ylim=(0, 1.03 * favoured.sum(axis=1).max() or 1))
    ax.set_xticks(favoured.index[favoured.index % (1 if reach < 9 else 5) == 0])
    ax.set(xlabel="Position from the site", ylabel="Frequency × log-odds")
    return ax


def _is_candidate(table: pd.DataFrame) -> pd.Series:
    return ~(table["known"] | table.get("negative", False))


def _legend_above(ax: Axes) -> None:
    """Inside the axes, no corner is free for every ranking."""
    ax.legend(
        frameon=False, loc="lower left", bbox_to_anchor=(0, 1), ncols=2, fontsize="small", columnspacing=1
    )


def _require_ranking(ranking: object) -> None:
    if not isinstance(ranking, Ranking):
        raise AdaSamplingError(
            f"This plot takes one Ranking, not a {type(ranking).__name__}. "
            "adasampling.prioritize returns one, for an AnnData too."
        )
