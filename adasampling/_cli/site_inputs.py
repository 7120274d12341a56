"""The sites and the substrates of a command."""

import shlex
from pathlib import Path
from typing import Any

import click
import pandas as pd

import adasampling as ada
from adasampling._cli import files
from adasampling._cli.options import SUBSTRATE_ROLES, given, kept


def read(sites: Path, flags: dict[str, Any]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the sites and the pairs. ``flags`` are those of both groups of options."""
    paths, columns = flags.pop("substrates"), flags.pop("substrates_columns")
    for file, _, _ in columns:
        if Path(file) not in paths:
            raise click.UsageError(f"--substrates-column names {file!r}, which no --substrates gives.")
    with files.reading("table"):
        table = ada.read_sites(sites, **given(**flags, **kept("table")))
    return table, pd.concat(_read_pairs(path, columns) for path in paths)


def _read_pairs(path: Path, columns: tuple[tuple[str, str, str], ...]) -> pd.DataFrame:
    arguments = kept("substrates")
    arguments |= {f"{role}_column": name for file, role, name in columns if Path(file) == path}
    flag = f"--substrates-column {shlex.quote(str(path))}"
    with files.reading("substrates", **{f"{role}_column": f"{flag} {role}" for role in SUBSTRATE_ROLES}):
        return ada.read_substrates(path, **arguments)
