"""The sites and the substrates of a command."""

import shlex
from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import FILE, _together, given

_ROLES = ("kinase", "protein", "position", "residue", "window")

substrate_options = _together(
    click.argument("sites", type=FILE),
    click.option(
        "--substrates",
        type=FILE,
        required=True,
        multiple=True,
        help="Known substrates: PhosphoSitePlus, SIGNOR, OmniPath, a GMT file, an R list or plain pairs.",
    ),
    click.option("--organism", help="Use only the substrates of this organism."),
    click.option("--substrates-sheet", help="As --sheet, for the substrates."),
    click.option("--substrates-object", help="As --object, for the substrates."),
    click.option(
        "--substrates-header-row", type=click.IntRange(0), help="As --header-row, for the substrates."
    ),
    click.option(
        "--substrates-column",
        "substrates_columns",
        type=(str, click.Choice(_ROLES), str),
        metavar="FILE ROLE NAME",
        multiple=True,
        help=f"The column of a file of substrates that has a role: {', '.join(_ROLES)}.",
    ),
)
site_options = _together(
    click.option("--fasta", type=FILE, help="Protein sequences, from which sites without a window get one."),
    click.option("--drop-decoys/--keep-decoys", default=True, help="Leave out decoys and contaminants."),
    click.option(
        "--min-probability",
        type=click.FloatRange(0, 1),
        default=0.75,
        help="The least localisation probability.",
    ),
    click.option(
        "--measurement", "measurements", metavar="NAME", multiple=True, help="Use only this column."
    ),
    click.option(
        "--zeros-missing/--keep-zeros", default=None, help="Take 0 as missing; by default in intensities."
    ),
    click.option("--log/--no-log", default=None, help="Take log2; by default of raw intensities."),
    click.option(
        "--merge-multiplicities/--keep-multiplicities", default=True, help="Make one row of each site."
    ),
    click.option("--protein-column", metavar="NAME", help="The column of genes or proteins."),
    click.option("--residue-column", metavar="NAME", help="The column of S, T and Y."),
    click.option(
        "--position-column", metavar="NAME", help="The column of positions, as 473, S473 or AKT1_S473."
    ),
    click.option(
        "--window-column", "--sequence-column", metavar="NAME", help="The column of windows, or none."
    ),
    options.format_options,
)


def read(sites: Path, flags: dict[str, Any]) -> tuple[Any, Any]:
    """Return the sites and the pairs. ``flags`` are those of both groups of options."""
    import pandas as pd

    from adasampling._cli import files
    from adasampling._spelling import argument, spelt_as

    paths, columns = flags.pop("substrates"), flags.pop("substrates_columns")
    for file, _, _ in columns:
        if Path(file) not in paths:
            raise click.UsageError(f"--substrates-column names {file!r}, which no --substrates gives.")
    shared = {
        "organism": flags.pop("organism"),
        "sheet": flags.pop("substrates_sheet"),
        "object_name": flags.pop("substrates_object"),
        "header_row": flags.pop("substrates_header_row"),
    }
    flags |= options.kept("table")
    table_flags = {name: argument(name) for name in flags}
    with files.unflagged(), spelt_as(table_flags):
        table = ada.read_sites(sites, **given(**flags))
    return table, pd.concat(_read_pairs(path, columns, **shared) for path in paths)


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
