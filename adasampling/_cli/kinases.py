"""``adasampling kinases``."""

import shlex
import sys
from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options, ranking_outputs
from adasampling._cli.options import COUNT, FILE, given
from adasampling._cli.running import running

_SHOWN_ON_A_TERMINAL = 15
_ROLES = ("kinase", "protein", "position", "residue", "window")
_OF_ASSIGNMENT = ("profiles", "kinases", "min_positives", "equal_priors", "cv", "random_state")


@click.command(short_help="Score every phosphosite for every kinase, with validation.")
@click.argument("sites", type=FILE)
@click.option(
    "--substrates",
    type=FILE,
    required=True,
    multiple=True,
    help="Known substrates: PhosphoSitePlus, SIGNOR, OmniPath, a GMT file, an R list or plain pairs.",
)
@click.option("--organism", help="Use only the substrates of this organism.")
@click.option("--substrates-sheet", help="As --sheet, for the substrates.")
@click.option("--substrates-object", help="As --object, for the substrates.")
@click.option("--substrates-header-row", type=click.IntRange(0), help="As --header-row, for the substrates.")
@click.option(
    "--substrates-column",
    "substrates_columns",
    type=(str, click.Choice(_ROLES), str),
    metavar="FILE ROLE NAME",
    multiple=True,
    help=f"The column of a file of substrates that has a role: {', '.join(_ROLES)}.",
)
@click.option("--kinase", "kinases", metavar="NAME", multiple=True, help="Report only this kinase.")
@click.option("--min-positives", type=COUNT, default=5, help="Skip a kinase with fewer usable substrates.")
@click.option("--profiles/--no-profiles", default=True, help="Use the measurements, besides the motifs.")
@click.option("--equal-priors", is_flag=True, help="Do not favour kinases with many known substrates.")
@options.cv_option
@click.option("--top", type=COUNT, help="List this many candidates of each kinase, instead of every site.")
@ranking_outputs.screen_output_options
@click.option("--drop-decoys/--keep-decoys", default=True, help="Leave out decoys and contaminants.")
@click.option(
    "--min-probability", type=click.FloatRange(0, 1), default=0.75, help="The least localisation probability."
)
@click.option("--measurement", "measurements", metavar="NAME", multiple=True, help="Use only this column.")
@click.option(
    "--zeros-missing/--keep-zeros", default=None, help="Take 0 as missing; by default in intensities."
)
@click.option("--log/--no-log", default=None, help="Take log2; by default of raw intensities.")
@click.option("--merge-multiplicities/--keep-multiplicities", default=True, help="Make one row of each site.")
@click.option("--protein-column", metavar="NAME", help="The column of genes or proteins.")
@click.option("--residue-column", metavar="NAME", help="The column of S, T and Y.")
@click.option("--position-column", metavar="NAME", help="The column of positions, as 473, S473 or AKT1_S473.")
@click.option("--window-column", "--sequence-column", metavar="NAME", help="The column of windows, or none.")
@options.format_options
@options.seed_option
@options.running_options
def kinases(
    sites: Path,
    substrates: tuple[Path, ...],
    organism: str | None,
    substrates_sheet: str | None,
    substrates_object: str | None,
    substrates_header_row: int | None,
    substrates_columns: tuple[tuple[str, str, str], ...],
    top: int | None,
    report: Path | None,
    matrix: Path | None,
    validation: Path | None,
    output: Path | None,
    **flags: Any,
) -> None:
    """Give each site of SITES its best kinase and the runner-up, and say how far to trust each kinase.

    SITES comes from MaxQuant, Spectronaut, DIA-NN, FragPipe, Proteome Discoverer or Perseus, or is a plain
    table. Scores compare between kinases, and are not probabilities.
    """
    import pandas as pd

    from adasampling import _io
    from adasampling._cli import files
    from adasampling._spelling import argument, spelt_as

    files.check_outputs(output, _io.TABLE_SUFFIXES)
    ranking_outputs.check_extra_outputs(report, matrix, validation)
    for file, _, _ in substrates_columns:
        if Path(file) not in substrates:
            raise click.UsageError(f"--substrates-column names {file!r}, which no --substrates gives.")
    arguments = given(**{name: flags.pop(name) for name in _OF_ASSIGNMENT})
    flags |= options.kept("table")
    table_flags = {name: argument(name) for name in flags}
    with files.unflagged(), spelt_as(table_flags):
        table = ada.read_sites(sites, **given(**flags))
    shared = {
        "sheet": substrates_sheet,
        "object_name": substrates_object,
        "header_row": substrates_header_row,
    }
    pairs = pd.concat(
        _read_pairs(path, substrates_columns, organism=organism, **shared) for path in substrates
    )
    with running() as where, spelt_as({"sequences": argument("window_column")}):
        result = ada.assign_kinases(table, pairs, **arguments | where)

    ranking_outputs.show_screen(result, f"Kinases of {sites.name}", report, matrix, validation)
    if top:
        _io.write_table(result.top(top).set_index("set"), output)
        return
    best = result.best.assign(
        known=result.positives.groupby("id")["set"].agg(", ".join), window=table["window"]
    )
    if output is None and sys.stdout.isatty() and len(best) > _SHOWN_ON_A_TERMINAL:
        click.echo(
            f"The {_SHOWN_ON_A_TERMINAL} highest scores follow. For every site, add -o FILE.", err=True
        )
        best = best.nlargest(_SHOWN_ON_A_TERMINAL, "score").drop(columns="window")
    _io.write_table(best, output)


def _read_pairs(path: Path, columns: tuple[tuple[str, str, str], ...], **arguments: Any) -> Any:
    from adasampling._cli import files
    from adasampling._spelling import spelt_as

    arguments |= {f"{role}_column": name for file, role, name in columns if Path(file) == path}
    flags = {f"{role}_column": f"--substrates-column {shlex.quote(str(path))} {role}" for role in _ROLES}
    flags |= {
        "sheet": "--substrates-sheet",
        "object_name": "--substrates-object",
        "header_row": "--substrates-header-row",
    }
    with files.unflagged(), spelt_as(flags):
        return ada.read_substrates(path, **arguments)
