"""How results show themselves in a notebook, and how their scores are printed."""

from collections.abc import Iterable, Mapping
from heapq import nlargest
from html import escape

import pandas as pd

_SCORES_TOLD_APART = 10
_MOST_DECIMALS = 9


def as_html(paragraphs: Iterable[str], tables: Mapping[str, pd.DataFrame], notes: Iterable[str] = ()) -> str:
    """The first paragraph is the heading. Empty tables are left out, and all text stays text."""
    heading, *rest = map(escape, paragraphs)
    parts = [f"<p><strong>{heading}</strong></p>", *(f"<p>{text}</p>" for text in rest)]
    for caption, table in tables.items():
        if len(table):
            shown = table.to_html(float_format=_rounded, na_rep="", border=0)
            parts.append(f"<p><em>{escape(caption)}</em></p>{shown}")
    if items := "".join(f"<li>{escape(note)}</li>" for note in notes):
        parts.append(f"<ul>{items}</ul>")
    return f"<div>{''.join(parts)}</div>"


def _rounded(value: float) -> str:
    return f"{value:,.0f}" if abs(value) >= 10 else f"{value:.3f}"


def telling_decimals(scores: Iterable[float], least: int) -> int:
    """Return how many decimals tell the best scores apart, and from 1, just below which they often crowd."""
    best = nlargest(_SCORES_TOLD_APART, {1.0, *map(float, scores)})
    for decimals in range(least, _MOST_DECIMALS):
        if len({round(score, decimals) for score in best}) == len(best):
            return decimals
    return _MOST_DECIMALS
