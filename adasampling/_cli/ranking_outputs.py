"""What the commands that rank write, besides or as their table."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli.options import COUNT, FILE, _together

report_option = click.option("--report", type=FILE, help="Also write an HTML report.")
ranking_output_options = _together(
    report_option,
    click.option("--top", type=COUNT, help="List only this many candidates of each ranking."),
    click.option(
        "--recall",
        metavar="SHARE",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        help="Instead, list as many as should hold this share of the positives still to be found.",
    ),
    click.option("--save-model", type=FILE, help="Also save the model, for 'adasampling apply'."),
)
screen_output_options = _together(
    report_option,
    click.option("--matrix", type=FILE, help="Also write every score, as a table of rows × sets."),
    click.option("--validation", type=FILE, help="Also write the validation, a row for each set."),
)


def check_extra_outputs(report: Path | None, *tables: Path | None, save_model: Path | None = None) -> None:
    from adasampling import _io
    from adasampling._cli import files

    files.check_outputs(report, (".html", ".htm"))
    files.check_outputs(save_model, ("",))
    for path in tables:
        files.check_outputs(path, _io.TABLE_SUFFIXES)


def check_length(top: int | None, recall: float | None, cv: int) -> None:
    if top and recall:
        raise click.UsageError("Give either --top or --recall.")
    if recall and not cv:
        raise click.UsageError("--recall goes by the validation, which --cv 0 turns off.")


def lengths(
    rankings: Mapping[Any, "ada.Ranking"], top: int | None, recall: float | None
) -> dict[Any, int | None]:
    """Return how many candidates of each ranking to list. None stands for the whole table."""
    found: dict[Any, int | None] = dict.fromkeys(rankings, top)
    for name, ranking in rankings.items() if recall else ():
        try:
            found[name] = ranking.cut(recall or 0)
        except ada.AdaSamplingError as error:
            raise error if name is None else ada.AdaSamplingError(f"Set {name!r}: {error}") from None
    return found


def show_rankings(
    rankings: Mapping[Any, "ada.Ranking"],
    title: str,
    report: Path | None,
    save_model: Path | None,
    notes: Sequence[str] = (),
) -> None:
    """Print the summaries, and write the model and the report. A single ranking has the name None."""
    for name, ranking in rankings.items():
        click.echo(ranking.summary() if name is None else f"\n{name}\n{ranking.summary()}", err=True)
    if save_model:
        next(iter(rankings.values())).model.save(save_model)
    if report:
        ada.write_report(rankings, report, title=title, notes=notes)


def long_table(
    rankings: Mapping[Any, "ada.Ranking"],
    tops: Mapping[Any, int | None],
    copied: Sequence[Any] = (),
    *,
    with_known: bool = False,
) -> Any:
    """Stack the tables, with a column ``set`` if they have names. ``copied`` are columns of the input.

    ``with_known`` keeps the known rows beside the top candidates, as a user's own short list needs.
    """
    import numpy as np
    import pandas as pd

    parts = []
    for name, ranking in rankings.items():
        part, top = ranking.table.copy(deep=False), tops[name]
        is_candidate = ~(part["known"] | part.get("negative", False)).to_numpy()
        is_known = part["known"].to_numpy()
        for column in copied:
            places, input_rows = np.unique(ranking.table_rows, return_index=True)
            values = column.to_numpy()[input_rows[places >= 0]]
            part.insert(part.shape[1], column.name, values, allow_duplicates=True)
        if name is not None:
            part.insert(0, "set", name, allow_duplicates=True)
        if top:
            part = part[(is_candidate & (is_candidate.cumsum() <= top)) | (is_known & with_known)]
        parts.append(part)
    return pd.concat(parts)


def show_screen(
    screen: "ada.Screen", title: str, report: Path | None, matrix: Path | None, validation: Path | None
) -> None:
    """Print the summary, and write the extra outputs."""
    click.echo(screen.summary(), err=True)
    for table, path in ((screen.scores, matrix), (screen.validation, validation)):
        if path:
            ada.write_table(table, path)
    if report:
        ada.write_report(screen, report, title=title)
