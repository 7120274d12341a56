"""``adasampling apply``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import FILE, SHARE, given
from adasampling._cli.running import running

_FOR_LABELS = ("batch", "min_confidence", "max_novelty", "aliases")


@click.command(short_help="Score or label new rows with a saved model.")
@click.argument("model_file", metavar="MODEL", type=FILE)
@click.argument("table", type=FILE)
@click.option("--sequence-column", "sequences", metavar="NAME", help="Windows, if the model named another.")
@click.option("--batch", metavar="COLUMN", help="For labels: each row's batch. By default all are one.")
@click.option("--min-confidence", type=SHARE, help="For labels: suggest nothing below this confidence.")
@click.option("--max-novelty", type=SHARE, help="For labels: suggest nothing above this novelty.")
@click.option("--aliases", type=FILE, help="For labels: a table of the columns' other ids, or hgnc.")
@options.matrix_options
@options.running_options
@options.key_option
@options.table_options
def apply(model_file: Path, table: Path, key_added: str, **flags: Any) -> None:
    """Apply a MODEL that --save-model wrote to the rows of TABLE, whose columns are matched by name.

    A ranking's model gives each row a score. A label model gives a suggestion, its confidence and a novelty.
    """
    from adasampling._annotations.labels import check_transfer_key, store_transfer
    from adasampling._annotations.store import store
    from adasampling._cli import files, outputs
    from adasampling._relabel import QueryOptions, transferred
    from adasampling._runtime import one_call
    from adasampling._spelling import argument

    outputs.check(may_annotate=True)
    model, arguments = ada.load_model(model_file), given(**flags)
    if isinstance(model, ada.Pretrained):
        raise ada.AdaSamplingError(f"{model_file} is pretrained, and needs a list: give it to --pretrained.")
    ranks = isinstance(model, ada.RankingModel)
    for name in set(arguments).intersection(_FOR_LABELS if ranks else ["sequences"]):
        raise click.UsageError(
            f"{argument(name)} does not go with a {'ranking' if ranks else 'label'} model."
        )
    if "aliases" in arguments:
        arguments["aliases"] = files.aliases(arguments["aliases"])
    whole = files.table(table, flags["batch"], lazy=model.axis == "obs")
    target = outputs.annotation_target(whole, [key_added])
    if target is not None and not ranks:
        check_transfer_key(target, key_added)
    query = files.features(whole)
    with running() as where:
        arguments["n_jobs"] = where["n_jobs"]
        if target is None:
            result = model.predict(query, **arguments)
            outputs.write(result.to_frame() if ranks else result)
            return
        if isinstance(model, ada.RankingModel):
            scores = model.predict(query, **arguments).to_frame()
            store(target, key_added, model.axis, scores, f"apply_{model.axis}", {"model": model.description})
        else:
            asked = QueryOptions(**arguments)
            store_transfer(target, key_added, model, *one_call(transferred)(model, query, asked))
    outputs.write(target)
