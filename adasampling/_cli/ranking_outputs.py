"""What the commands that rank write, besides or as their table."""

from collections.abc import Mapping, Sequence
from typing import Any

import click
import pandas as pd

import adasampling as ada
from adasampling._cli import outputs
from adasampling._cli.options import kept

Rankings = Mapping[Any, ada.Ranking]
"""A single ranking has the name None."""


def check_length(top: int | None, recall: float | None, cv: int) -> None:
    if top and recall:
        raise click.UsageError("Give either --top or --recall.")
    if recall and not cv:
        raise click.UsageError("--recall goes by the validation, which --cv 0 turns off.")


def lengths(rankings: Rankings, top: int | None, recall: float | None) -> dict[Any, int | None]:
    """Return how many candidates of each ranking to list. None stands for the whole table."""
    found: dict[Any, int | None] = dict.fromkeys(rankings, top)
    for name, ranking in rankings.items() if recall else ():
        try:
            found[name] = ranking.cut(recall or 0)
        except ada.AdaSamplingError as error:
            raise error if name is None else ada.AdaSamplingError(f"Set {name!r}: {error}") from None
    return found


def show_rankings(
    rankings: Rankings, title: str, notes: Sequence[str] = (), copied: Sequence[Any] = ()
) -> None:
    """Print the summaries, and write the report."""
    for name, ranking in rankings.items():
        click.echo(ranking.summary() if name is None else f"\n{name}\n{ranking.summary()}", err=True)
    if copied and kept("outputs")["report"]:
        from adasampling._report.rankings import with_columns

        rankings = {name: with_columns(ranking, copied) for name, ranking in rankings.items()}
    outputs.write_report(rankings, title, notes)


def long_table(
    rankings: Rankings, tops: Mapping[Any, int | None], copied: Sequence[Any] = (), *, with_known: bool
) -> pd.DataFrame:
    """Stack the tables, with a column ``set`` if they have names. ``copied`` are columns of the input.

    ``with_known`` keeps the known rows beside the top candidates, as a user's own short list needs.
    """
    parts = []
    for name, ranking in rankings.items():
        part, top = ranking.table.copy(deep=False), tops[name]
        is_candidate = ~(part["known"] | part.get("negative", False)).to_numpy()
        is_known = part["known"].to_numpy()
        for column in copied:
            values = column.to_numpy()[ranking._input_rows()]
            part.insert(part.shape[1], column.name, values, allow_duplicates=True)
        if name is not None:
            part.insert(0, "set", name, allow_duplicates=True)
        if top:
            part = part[(is_candidate & (is_candidate.cumsum() <= top)) | (is_known & with_known)]
        parts.append(part)
    return pd.concat(parts)


def show_screen(screen: ada.Screen, title: str) -> None:
    """Print the summary, and write the extra outputs."""
    click.echo(screen.summary(), err=True)
    for table, name in ((screen.scores, "matrix"), (screen.validation, "validation")):
        if path := kept("outputs")[name]:
            ada.write_table(table, path)
    outputs.write_report(screen, title)
