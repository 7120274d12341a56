"""``adasampling pretrain``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import FILE


@click.command(short_help="Learn once from a collection of sets, for --pretrained.")
@click.argument("table", type=FILE, required=False)
@click.option(
    "--sets", type=FILE, required=True, help="The collection: a GMT file, or a long table of pairs."
)
@click.option("--later", type=FILE, help="The same sets at a later date, from whose gains to learn weights.")
@click.option("--weights", type=FILE, help="Instead, take the weights of this earlier model.")
@options.kept_option(
    "outputs", "-o", "--output", "save_model", type=FILE, required=True, help="The model's file."
)
@options.evidence_options
@options.aliases_option
@options.duplicates_option
@click.option("--release", help="The version of the collection, for reports.")
@click.option("--jobs", "n_jobs", type=int, help="The number of cores; all by default.")
@options.axis_option
@options.matrix_options
@options.table_options
def pretrain(table: Path | None, sets: Path, later: Path | None, weights: Path | None, **flags: Any) -> None:
    """Learn from all of --sets what helps to rank any new list of the rows of TABLE.

    Without TABLE, the rows are the human genes, with the bundled evidence, and 'adasampling genes' takes the
    model. Otherwise give 'adasampling rank' the same table and evidence.
    """
    from adasampling._cli import files, outputs, ranking_inputs
    from adasampling._genes.defaults import filled, human_rows

    outputs.check()
    earlier, known = ranking_inputs.pretrained(weights), ranking_inputs.read_sets(sets)
    data = filled(human_rows()) if table is None else files.features(files.table(table))
    arguments = ranking_inputs.ranking_arguments(flags, data)
    if table is None:
        arguments.setdefault("aliases", "hgnc")
        arguments["evidence"] = [*ada.evidence.human(), *arguments.get("evidence", ())]
    if earlier is not None:
        arguments |= {"weights": earlier.weights, "words": earlier._words}
    model = ada.pretrain(data, known, later=ranking_inputs.read_sets(later) if later else None, **arguments)
    outputs.save_model(model)
    click.echo(model, err=True)
