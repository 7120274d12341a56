"""``adasampling screen``."""

from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling._cli import options
from adasampling._cli.options import COUNT, FILE
from adasampling._cli.running import running


@click.command(short_help="Rank candidates for many sets at once, with validation.")
@click.argument("table", type=FILE, required=False)
@click.option("--sets", type=FILE, required=True, help="The sets: a GMT file, or a long table of pairs.")
@click.option("--min-positives", type=COUNT, default=5, help="Skip a set with fewer among the rows.")
@click.option("--max-positives", type=COUNT, help="Skip a set with more.")
@click.option("--top", type=COUNT, default=20, help="The candidates to list for each set.")
@options.screen_output_options
@options.evidence_options
@options.pretrained_options
@options.role_options
@options.row_options
@options.axis_option
@options.matrix_options
@options.ensemble_options
@options.seed_option
@options.running_options
@options.key_option
@options.table_options
@options.list_options
def screen(table: Path | None, sets: Path, top: int, key_added: str, **flags: Any) -> None:
    """Score every row of TABLE for each set, and list each set's best candidates.

    Without TABLE, the rows are the human genes, with the bundled evidence and model. Scores compare between
    sets, and are not probabilities.
    """
    from adasampling._annotations.ranking import check_screen_options, set_keys, store_screen
    from adasampling._cli import files, outputs, ranking_inputs, ranking_outputs
    from adasampling._genes import screen_genes
    from adasampling._io.databases.set_limit import limited_sets
    from adasampling._ranking.api import MOST_SETS_SCREENED

    outputs.check(may_annotate=table is not None)
    with limited_sets(*MOST_SETS_SCREENED):
        known = ranking_inputs.read_sets(sets, options.kept("list")["encoding"])
    whole = table and files.table(table, flags["groups"], lazy=flags["axis"] == "obs")
    data = None if table is None else files.features(whole)
    arguments = ranking_inputs.ranking_arguments(flags, data)
    if (target := outputs.annotation_target(whole, [key_added])) is not None:
        check_screen_options(arguments)
        set_keys(key_added, known)
    with running() as where:
        arguments |= where
        result = screen_genes(known, **arguments) if data is None else ada.screen(data, known, **arguments)

    ranking_outputs.show_screen(result, f"Screen of {sets.name}")
    if target is None:
        outputs.write(result.top(top).set_index("set"))
    else:
        store_screen(target, key_added, result)
        outputs.write(target)
