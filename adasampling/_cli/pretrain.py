"""``adasampling pretrain``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options, ranking_inputs
from adasampling._cli.options import FILE


@click.command(short_help="Learn once from a collection of sets, for --pretrained.")
@click.argument("table", type=FILE, required=False)
@click.option(
    "--sets", type=FILE, required=True, help="The collection: a GMT file, or a long table of pairs."
)
@click.option("--later", type=FILE, help="The same sets at a later date, from whose gains to learn weights.")
@click.option("--weights", type=FILE, help="Instead, take the weights of this earlier model.")
@click.option("-o", "--output", type=FILE, required=True, help="The model's file.")
@ranking_inputs.evidence_options
@click.option("--aliases", type=FILE, help="A table of aliases and their ids, or hgnc for human genes.")
@click.option("--duplicates", metavar="RULE", help="For repeated ids: keep, first, mean, median, max or sum.")
@click.option("--release", help="The version of the collection, for reports.")
@click.option("--jobs", "n_jobs", type=int, help="The number of cores; all by default.")
@options.axis_option
@options.matrix_options
@options.table_options
def pretrain(
    table: Path | None, sets: Path, later: Path | None, weights: Path | None, output: Path, **flags: Any
) -> None:
    """Learn from all of --sets what helps to rank any new list of the rows of TABLE.

    Without TABLE, the rows are the human genes, with the bundled evidence, and 'adasampling genes' takes the
    model. Otherwise give 'adasampling rank' the same table and evidence.
    """
    from adasampling._cli import files
    from adasampling._genes.defaults import filled, human_rows

    files.check_outputs(output, ("",))
    earlier, known = ranking_inputs.pretrained(weights), ranking_inputs.read_sets(sets)
    data = filled(human_rows()) if table is None else files.features(files.table(table))
    arguments = ranking_inputs.ranking_arguments(flags, data)
    if table is None:
        arguments.setdefault("aliases", "hgnc")
        arguments["evidence"] = [*ada.evidence.human(), *arguments.get("evidence", ())]
    if earlier is not None:
        arguments |= {"weights": earlier.weights, "words": earlier._words}
    model = ada.pretrain(data, known, later=ranking_inputs.read_sets(later) if later else None, **arguments)
    model.save(output)
    click.echo(model, err=True)
