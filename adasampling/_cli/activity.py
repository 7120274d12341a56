"""``adasampling activity``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import FILE

_SHOWN_OF_A_CONTRAST = 10


@click.command(short_help="Find the kinases that changed in an experiment.")
@options.substrate_options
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
@options.report_option
@options.kept_option("outputs", "-o", "--output", type=FILE, help="Write to a .tsv, .csv, .xlsx or .parquet.")
@options.site_options
def activity(sites: Path, compare: tuple[tuple[str, str], ...], predicted: bool, **flags: Any) -> None:
    """Estimate each kinase's activity in SITES, a table of log fold changes or of samples."""
    from adasampling._cli import outputs, site_inputs
    from adasampling._report.activities import verdict_of

    outputs.check()
    table, pairs = site_inputs.read(sites, flags)

    def group(text: str) -> list[str]:
        return [text] if text in table else [name.strip() for name in text.split(",")]

    groups = {f"{treated} vs {control}": (group(treated), group(control)) for treated, control in compare}
    result = ada.kinase_activity(table, pairs, compare=groups or None, predicted=predicted)
    click.echo(verdict_of(result).text, err=True)
    outputs.write_report(result, f"Kinase activities in {sites.name}")
    if outputs.is_terminal():
        click.echo("The largest changes follow. For all, with their sites, add -o FILE.", err=True)
        result = result.groupby("contrast").head(_SHOWN_OF_A_CONTRAST).drop(columns="sites")
    outputs.write(result.set_index("contrast"))
