"""``adasampling relabel``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import COUNT, FILE, SHARE, given
from adasampling._cli.running import running


@click.command(short_help="Find and correct wrong labels.")
@click.argument("table", type=FILE)
@click.option("--labels", required=True, metavar="COLUMN", help="The column of labels, such as cell types.")
@click.option("--unlabeled", metavar="LABEL", multiple=True, help="A label that means none, such as Unknown.")
@click.option("--batch", metavar="COLUMN", help="The column of batches, each of which may be shifted.")
@click.option("--noise-rate", type=SHARE, help="The share of labels to flag; estimated by default.")
@click.option(
    "--probabilities", metavar="FILE", help="Judge by another model's predictions: a table, or a key of obsm."
)
@click.option("--min-confidence", type=SHARE, help="Leave rows with less confidence unassigned.")
@click.option("--max-novelty", type=SHARE, help="Leave rows with more novelty unassigned; try 0.5.")
@click.option("--components", "n_components", type=COUNT, help="Principal components for a wide table.")
@options.model_option
@options.report_option
@options.axis_option
@options.matrix_options
@click.option("--use-raw", is_flag=True, help="For .h5ad: use .raw instead of X.")
@options.ensemble_options
@options.seed_option
@options.running_options
@options.key_option
@options.table_options
def relabel(table: Path, labels: str, probabilities: str | None, key_added: str, **arguments: Any) -> None:
    """Give each row of TABLE a suggested label, a confidence, and a flag if its label looks wrong.

    Rows without a label get a suggestion too.
    """
    from adasampling._annotations.labels import check_label_key, store_relabelling
    from adasampling._cli import files, outputs

    outputs.check(may_annotate=True)
    data = files.table(
        table, labels, arguments["batch"], lazy=not (outputs.annotates() or arguments["use_raw"])
    )
    target = outputs.annotation_target(data, [key_added])
    if target is not None:
        check_label_key(labels, key_added)
    arguments["probabilities"] = files.privileged(probabilities, data)
    with running() as where:
        model = ada.fit_labels(files.features(data), labels, **given(**arguments) | where)
    click.echo(model.verdict, err=True)
    outputs.write_report(model, f"{labels} in {table.name}")
    if target is None:
        outputs.write(model.table)
    else:
        store_relabelling(target, key_added, model, labels)
        outputs.write(target)
    outputs.save_model(model)
