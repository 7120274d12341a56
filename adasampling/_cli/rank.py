"""``adasampling rank``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import COUNT, FILE, given
from adasampling._cli.running import running


@click.command(short_help="Rank candidates from a few known positives, with validation.")
@click.argument("table", type=FILE)
@click.option("--positives", type=FILE, help="The known ids, or a GMT file of several sets.")
@click.option("--positives-column", metavar="NAME", help="Instead, a column that marks them.")
@click.option("--sequence-column", "sequences", metavar="NAME", help="Windows from which to learn a motif.")
@click.option("--group-column", "groups", metavar="NAME", help="Rows of a group are held out together.")
@click.option("--group-by-protein", is_flag=True, help="Group sites by the protein in their ids.")
@click.option("--background", type=FILE, help="Compare held-out positives with these ids only.")
@click.option("--aliases", type=FILE, help="A table of aliases and their ids.")
@click.option("--duplicates", metavar="RULE", help="For repeated ids: keep, first, mean, median, max or sum.")
@click.option("--cv", type=click.IntRange(min=0), default=5, help="Folds of validation; 0 for none.")
@click.option("--report", type=FILE, help="Also write an HTML report.")
@click.option("--top", type=COUNT, help="List only this many candidates of each ranking.")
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
    table: Path,
    positives: Path | None,
    positives_column: str | None,
    group_by_protein: bool,
    background: Path | None,
    aliases: Path | None,
    privileged: str | None,
    report: Path | None,
    top: int | None,
    shown: tuple[str, ...],
    output: Path | None,
    key_added: str,
    **arguments: Any,
) -> None:
    """Rank every row of TABLE by its likeness to the known positives, and say how far to trust the ranking.

    A GMT file gives one long table with a column 'set'. Scores order the rows, and are not probabilities.
    """
    if (positives is None) == (positives_column is None):
        raise click.UsageError("Give either --positives or --positives-column.")
    if group_by_protein and arguments["groups"]:
        raise click.UsageError("Give either --group-column or --group-by-protein.")
    from adasampling import _io
    from adasampling._annotations.ranking import set_keys, store_ranking
    from adasampling._cli import files
    from adasampling._inputs import is_anndata

    files.check_outputs(output)
    files.check_outputs(report, (".html", ".htm"))
    sets = positives and files.gene_sets(positives)
    known = sets or (files.ids(positives) if positives else positives_column)
    whole = files.table(table, arguments["groups"], *shown)
    data, copied = files.features(whole), _columns_to_copy(whole, shown, arguments["axis"])
    is_h5ad = output is not None and output.suffix.lower() == ".h5ad"
    if top and is_h5ad:
        raise click.UsageError("--top shortens a table, and an .h5ad file holds every row.")
    keys = set_keys(key_added, sets) if sets and is_h5ad else {None: key_added}
    target = files.annotation_target(output, whole, keys.values(), positives_column)
    if target is not None and arguments["axis"] == "var" and is_anndata(data) and data.n_vars < target.n_vars:
        raise click.UsageError("--drop-column would leave columns of the .h5ad file without a rank.")
    if group_by_protein:
        arguments["groups"] = _proteins(data, arguments["axis"])
    arguments = given(
        **arguments,
        background=background and files.ids(background),
        aliases=files.aliases(aliases),
        privileged=files.privileged(privileged, data),
    )
    with running() as where:
        if sets:
            rankings = ada.prioritize_sets(data, sets, **arguments | where)
        else:
            rankings = {None: ada.prioritize(data, known, **arguments | where)}

    for name, ranking in rankings.items():
        click.echo(f"\n{name}\n{ranking.summary()}" if sets else ranking.summary(), err=True)
    if report:
        lost = [f"The set {name} could not be ranked." for name in sets or () if name not in rankings]
        ada.write_report(rankings, report, title=f"Ranking of {table.name}", notes=lost)
    if output is None or target is None:
        _io.write_table(_long_table(rankings, top, copied), output)
    else:
        for name, ranking in rankings.items():
            store_ranking(target, keys[name], ranking)
        _io.write_anndata(target, output)


def _proteins(data: Any, axis: str) -> list[str]:
    if hasattr(data, "obs_names"):
        return ada.site_proteins(getattr(data, axis).index)
    return ada.site_proteins(data.index if axis == "obs" else data.columns)


def _columns_to_copy(data: Any, names: tuple[str, ...], axis: str) -> list[Any]:
    from adasampling._inputs import is_anndata, stored_under

    if names and axis == "var" and not is_anndata(data):
        raise click.UsageError("--keep-column does not go with --axis var. Use --transpose instead.")
    annotations = getattr(data, axis) if is_anndata(data) else data
    return [stored_under(annotations, name, "The table", "column ") for name in names]


def _long_table(rankings: dict[Any, "ada.Ranking"], top: int | None, copied: list[Any]) -> Any:
    import numpy as np
    import pandas as pd

    parts = []
    for name, ranking in rankings.items():
        part = ranking.table.copy()
        wanted = ~part["known"].to_numpy() if top else slice(None)
        input_rows = np.unique(ranking.table_rows, return_index=True)[1]
        for column in copied:
            part.insert(part.shape[1], column.name, column.to_numpy()[input_rows], allow_duplicates=True)
        if name is not None:
            part.insert(0, "set", name, allow_duplicates=True)
        parts.append(part[wanted][:top])
    return pd.concat(parts)
