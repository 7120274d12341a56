"""The colours and axes that all plots share."""

from matplotlib.axes import Axes

# From the palette of Okabe and Ito, which stays distinct under colour blindness.
BLUE, ORANGE, GREEN, RED, GREY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#8C8C8C"
PURPLE = "#CC79A7"
_LONGEST_LABEL = 38


def axes_for(ax: Axes | None, size: tuple[float, float] = (5.5, 4)) -> Axes:
    if ax is None:
        from matplotlib import pyplot  # only a new figure needs a backend

        ax = pyplot.subplots(figsize=size, layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def plain(text: object) -> str:
    """Keep a user's text from being read as a formula."""
    return str(text).replace("$", r"\$")


def tick_label(name: object) -> str:
    text = str(name)
    return plain(text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 1] + "…")
