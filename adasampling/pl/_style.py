"""The colours and axes that all plots share."""

from collections import Counter
from collections.abc import Iterable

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


def legend_beside(ax: Axes) -> None:
    ax.legend(frameon=False, loc="lower left", bbox_to_anchor=(1, 0), fontsize="small", handletextpad=0)


def plain(text: object) -> str:
    """Keep a user's text from being read as a formula."""
    return str(text).replace("$", r"\$")


def tick_labels(names: Iterable[object]) -> list[str]:
    """Cut long names at the end. Those that would then look alike are cut in the middle, or not at all."""
    whole = [*map(str, names)]
    shown = [_cut(text, 0) for text in whole]
    for fallback in ([_cut(text, _LONGEST_LABEL // 2) for text in whole], whole):
        counts = Counter(shown)
        shown = [text if counts[text] == 1 else other for text, other in zip(shown, fallback, strict=True)]
    return [*map(plain, shown)]


def _cut(text: str, tail: int) -> str:
    if len(text) <= _LONGEST_LABEL:
        return text
    return f"{text[: _LONGEST_LABEL - 1 - tail]}…{text[len(text) - tail :]}"
