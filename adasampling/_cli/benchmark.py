"""``adasampling benchmark``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import COUNT, FILE, given
from adasampling._cli.running import running


@click.command(short_help="Compare methods by the protocol of the 2017 paper.")
@click.argument("table", type=FILE, required=False)
@click.option("--labels", metavar="COLUMN", help="The column of TABLE with the true classes.")
@click.option("--positive", metavar="CLASS", help="The positive class; 1 or TRUE by default.")
@click.option("--dataset", "datasets", multiple=True, help="Breast, Ionosphere, Sonar, WDBC or Pima.")
@click.option("--classifier", "classifiers", multiple=True, help="SVM, kNN (the paper's) or any plugin.")
@click.option(
    "--scenario", "scenarios", multiple=True, help="easy hides half the positives, hard two thirds."
)
@click.option(
    "--method",
    "methods",
    multiple=True,
    help="Original, Baseline, BiasModel, BagModel, AdaSingle, AdaEnsemble or BalancedBagging.",
)
@click.option(
    "--labelling",
    type=click.Choice(["random", "contiguous"]),
    default="random",
    help="Which positives keep their label. The published tables fit contiguous.",
)
@click.option("--labellings", "n_labellings", type=COUNT, default=5, help="Draws of the hidden labels.")
@click.option("--splits", "n_splits", type=COUNT, default=1, help="Cross-validations of each draw.")
@click.option("--folds", "n_folds", type=int, default=5, help="Folds of each cross-validation.")
@click.option("--ensemble", "n_estimators", type=COUNT, default=20, help="Members of AdaEnsemble.")
@click.option("--rounds", "n_rounds", type=click.IntRange(min=0), default=5, help="Adaptive rounds.")
@options.matrix_options
@options.seed_option
@options.running_options
@options.table_options
def benchmark(table: Path | None, labels: str | None, positive: str | None, **arguments: Any) -> None:
    """Hide some positives' labels, and score each method by Se, Sp, F1 and GM, with standard errors.

    Without TABLE, the paper's five data sets are used. --dataset, --classifier, --scenario and --method may
    be repeated, and default to all of the paper's.
    """
    if (table is None) != (labels is None):
        raise click.UsageError("TABLE and --labels go together.")
    from adasampling._cli import files, outputs

    outputs.check()
    if table is not None:
        data = files.features(files.table(table, labels))
        pos_label = _positive_class(data, labels, positive)
        arguments |= {"data": data, "labels": labels, "pos_label": pos_label, "name": table.name}
    with running() as where:
        result = ada.run_benchmark(**given(**arguments) | where)
    outputs.write(result.set_index("classifier"))


def _positive_class(data: Any, labels: str | None, positive: str | None) -> Any:
    """Find the class that was typed among the column's values, whatever type they have."""
    from adasampling._inputs import stored_under

    column = stored_under(
        data.obs if hasattr(data, "obs_names") else data, str(labels), "The table", "column "
    )
    classes = {str(value): value for value in column.dropna().unique()}
    usual = [name for name in classes if len(classes) == 2 and name.upper() in ("1", "1.0", "TRUE")]
    if positive is None and len(usual) != 1:
        raise click.UsageError(f"Say with --positive which class is positive: {', '.join([*classes][:20])}.")
    return classes[usual[0]] if positive is None else classes.get(positive, positive)
