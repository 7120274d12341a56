"""How results show themselves in a notebook."""

from collections.abc import Iterable, Mapping
from html import escape

import pandas as pd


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
