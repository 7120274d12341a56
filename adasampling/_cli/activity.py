"""``adasampling activity``."""

import sys
from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import ranking_outputs, site_inputs
from adasampling._cli.options import FILE

_SHOWN_OF_A_CONTRAST = 10


@click.command(short_help="Find the kinases that changed in an experiment.")
@site_inputs.substrate_options
@click.option(
    "--compare",
    type=(str, str),
    metavar="TREATED CONTROL",
    multiple=True,
    help="For a table of samples: two groups, as patterns like 'EGF*' or names with commas. May be repeated.",
)
@click.option(
    "--predicted/--no-predicted", default=True, help="Let a sharp motif stand in for curated sites."
)
@ranking_outputs.report_option
@click.option("-o", "--output", type=FILE, help="Write to a .tsv, .csv, .xlsx or .parquet.")
@site_inputs.site_options
def activity(
    sites: Path,
    compare: tuple[tuple[str, str], ...],
    predicted: bool,
    report: Path | None,
    output: Path | None,
    **flags: Any,
) -> None:
    """Estimate each kinase's activity in SITES, a table of log fold changes or of samples."""
    from adasampling import _io
    from adasampling._cli import files
    from adasampling._report.activities import verdict_of

    files.check_outputs(output, _io.TABLE_SUFFIXES)
    ranking_outputs.check_extra_outputs(report)
    table, pairs = site_inputs.read(sites, flags)

    def group(text: str) -> list[str]:
        return [text] if text in table else [name.strip() for name in text.split(",")]

    groups = {f"{treated} vs {control}": (group(treated), group(control)) for treated, control in compare}
    result = ada.kinase_activity(table, pairs, compare=groups or None, predicted=predicted)
    click.echo(verdict_of(result).text, err=True)
    if report:
        ada.write_report(result, report, title=f"Kinase activities in {sites.name}")
    if output is None and sys.stdout.isatty():
        click.echo("The largest changes follow. For all, with their sites, add -o FILE.", err=True)
        result = result.groupby("contrast").head(_SHOWN_OF_A_CONTRAST).drop(columns="sites")
    _io.write_table(result.set_index("contrast"), output)
