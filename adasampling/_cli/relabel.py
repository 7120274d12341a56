"""``adasampling relabel``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import COUNT, FILE, given
from adasampling._cli.running import running


@click.command(short_help="Find and correct wrong labels.")
@click.argument("table", type=FILE)
@click.option("--labels", required=True, metavar="COLUMN", help="The column of labels, such as cell types.")
@click.option("--components", "n_components", type=COUNT, help="Principal components for a wide table.")
@options.axis_option
@options.matrix_options
@options.ensemble_options
@options.seed_option
@options.running_options
@options.key_option
@options.table_options
def relabel(table: Path, labels: str, output: Path | None, key_added: str, **arguments: Any) -> None:
    """Give each row of TABLE a suggested label, a confidence, and a flag if its label looks wrong.

    Rows without a label get a suggestion too.
    """
    from adasampling import _io
    from adasampling._annotations.labels import check_label_key, store_relabelling
    from adasampling._cli import files

    files.check_outputs(output)
    data = files.table(table, labels)
    target = files.annotation_target(output, data, [key_added])
    if target is not None:
        check_label_key(labels, key_added)
    with running() as where:
        result = ada.relabel(files.features(data), labels, **given(**arguments) | where)
    click.echo(f"Flagged {result['flagged'].sum():,} of {len(result):,} rows.", err=True)
    if output is None or target is None:
        _io.write_table(result, output)
    else:
        store_relabelling(target, key_added, result, labels, arguments["axis"])
        _io.write_anndata(target, output)
