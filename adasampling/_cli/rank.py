"""``adasampling rank``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import FILE
from adasampling._cli.running import running


@click.command(short_help="Rank candidates from a few known positives, with validation.")
@click.argument("table", type=FILE, required=False)
@click.option("--positives", type=FILE, help="The known ids, or a GMT file of several sets.")
@click.option("--positives-column", metavar="NAME", help="Instead, a column that marks them.")
@options.evidence_options
@options.pretrained_options
@options.role_options
@options.row_options
@options.ranking_output_options
@click.option("--keep-column", "shown", multiple=True, help="A column to copy to the result; not a feature.")
@options.axis_option
@options.matrix_options
@options.privileged_option
@options.ensemble_options
@options.seed_option
@options.running_options
@options.key_option
@options.table_options
@options.list_options
def rank(
    table: Path | None,
    positives: Path | None,
    positives_column: str | None,
    top: int | None,
    recall: float | None,
    shown: tuple[str, ...],
    key_added: str,
    **flags: Any,
) -> None:
    """Rank every row of TABLE by its likeness to the known positives, and say how far to trust the ranking.

    Without TABLE, the rows are the ids of --network, --annotations and --features. A GMT file gives one long
    table with a column 'set'. Scores order the rows, and are not probabilities.
    """
    if (positives is None) == (positives_column is None):
        raise click.UsageError("Give either --positives or --positives-column.")
    sources = [*flags["network"], *flags["annotations"], *flags["features"]]
    if table is None and (not sources or shown or positives_column):
        raise click.UsageError("Give a TABLE, or else only --positives with --network or other evidence.")
    from adasampling._annotations.ranking import set_keys, store_ranking
    from adasampling._cli import files, outputs, ranking_inputs, ranking_outputs
    from adasampling._inputs import is_anndata

    ranking_outputs.check_length(top, recall, flags["cv"])
    outputs.check(may_annotate=table is not None)
    if (top or recall) and outputs.annotates():
        raise click.UsageError("--top and --recall shorten a table, and an .h5ad file holds every row.")
    sets = positives and files.gene_sets(positives)
    if sets and options.kept("outputs")["save_model"]:
        raise click.UsageError("--save-model saves one model. Choose one set with --list-column.")
    known = sets or (files.ids(positives) if positives else positives_column)
    whole: Any = None
    data: Any = None
    copied = []
    if table is not None:
        whole = files.table(table, flags["groups"], *shown, lazy=flags["axis"] == "obs")
        if not is_anndata(whole):
            _point_to_kinases(table, whole)
        data, copied = files.features(whole), _columns_to_copy(whole, shown, flags["axis"])
    keys = set_keys(key_added, sets) if sets and outputs.annotates() else {None: key_added}
    target = outputs.annotation_target(whole, keys.values(), positives_column)
    if target is not None and flags["axis"] == "var" and is_anndata(data) and data.n_vars < target.n_vars:
        raise click.UsageError("--drop-column would leave columns of the .h5ad file without a rank.")
    arguments = ranking_inputs.ranking_arguments(flags, data)
    with running() as where:
        if sets:
            rankings = ada.prioritize_sets(data, sets, **arguments | where)
        else:
            rankings = {None: ada.prioritize(data, known, **arguments | where)}  # type: ignore[arg-type]

    tops = ranking_outputs.lengths(rankings, top, recall)
    lost = [f"The set {name} could not be ranked." for name in sets or () if name not in rankings]
    ranking_outputs.show_rankings(rankings, f"Ranking of {(table or sources[0]).name}", lost, copied)
    if target is None:
        outputs.write(
            ranking_outputs.long_table(rankings, tops, copied, with_known=bool(flags["candidates"]))
        )
    else:
        for name, ranking in rankings.items():
            store_ranking(target, keys[name], ranking)
        outputs.write(target)
    if not sets:
        outputs.save_model(rankings[None].model)


def _point_to_kinases(table: Path, data: Any) -> None:
    """A search engine's site table has a command of its own, whether or not this one copes with it."""
    from adasampling._io.layouts import layout_of
    from adasampling._messages import warn

    if (layout := layout_of("sites", map(str, [data.index.name, *data.columns]))) and not layout.instead:
        warn(
            f"{table.name} is a site table of {layout.maker}. 'adasampling kinases SITES --substrates FILE' "
            "reads it as it is: it builds the ids, leaves out decoys and bookkeeping, and takes logarithms."
        )


def _columns_to_copy(data: Any, names: tuple[str, ...], axis: str) -> list[Any]:
    from adasampling._inputs import is_anndata, stored_under

    if names and axis == "var" and not is_anndata(data):
        raise click.UsageError("--keep-column does not go with --axis var. Use --transpose instead.")
    annotations = getattr(data, axis) if is_anndata(data) else data
    return [stored_under(annotations, name, "The table", "column ") for name in names]
