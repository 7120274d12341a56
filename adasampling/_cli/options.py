"""The options that several commands share. Those of files are kept for the code that reads or writes."""

import json
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click


class _File(click.Path):
    """A file, or a Zarr store. The shell leaves the tilde in ``--output=~/x`` to us."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value), param, ctx)  # noqa: PTH111 (Path's fails on ~$a.xlsx)


FILE = _File(path_type=Path)
FILE.name = "file"
COUNT = click.IntRange(min=1)
SHARE = click.FloatRange(0, 1)
SUBSTRATE_ROLES = ("kinase", "protein", "position", "residue", "window")

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def kept_option(group: str, *declarations: str, **settings: Any) -> Decorator:
    """An option that is filed under ``group`` in the context, instead of being passed to the command."""

    def keep(ctx: click.Context, parameter: click.Parameter, value: Any) -> None:
        # Lists and substrates repeat the table's options, under a prefix.
        name = str(parameter.name).removeprefix(f"{group}_")
        ctx.meta.setdefault(group, {})[name] = value, max(parameter.opts, key=len)

    return click.option(*declarations, callback=keep, expose_value=False, **settings)


def kept(group: str) -> dict[str, Any]:
    return {name: value for name, (value, _) in click.get_current_context().meta[group].items()}


def kept_flags(group: str) -> dict[str, str]:
    return {name: flag for name, (_, flag) in click.get_current_context().meta[group].items()}


def given(**arguments: Any) -> dict[str, Any]:
    """Leave out what was not set, so that the function's own defaults apply."""
    return {name: value for name, value in arguments.items() if not isinstance(value, tuple | None) or value}


def _parameters(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Any] | None:
    parameters = {}
    for pair in dict.fromkeys(pairs):
        name, equals, text = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"{pair!r} is not of the form NAME=VALUE.")
        if name in parameters:
            raise click.BadParameter(f"{name!r} is given twice, with different values.")
        try:
            parameters[name] = json.loads(text)
        except ValueError:
            parameters[name] = text
    return parameters or None


_table, _list, _substrates = (partial(kept_option, group) for group in ("table", "list", "substrates"))
_output = partial(kept_option, "outputs", type=FILE)

_marks = _together(
    _table("--sep", help="The table's separator: a character, tab, comma, semicolon or space."),
    _table("--decimal", type=click.Choice([".", ","]), help="The table's decimal mark."),
)
_whereabouts = _together(
    _table("--sheet", help="A workbook's sheet, by name or number."),
    _table("--object", "object_name", help="The object to take from an R file."),
    _table("--header-row", type=int, help="The line of the column names; 0 for none."),
    _table("--encoding", help="If not UTF-8, UTF-16 or Windows-1252."),
)
table_options = _together(
    _marks,
    _table("--id-column", help="The column of ids: a name, a number from 1, or none."),
    _table("--transpose", is_flag=True, help="The ids run along the header."),
    _whereabouts,
    _table("--text-column", "text_columns", multiple=True, help="A column that stays text."),
    _table(
        "--where",
        metavar="CONDITION",
        multiple=True,
        help="Keep only rows with 'status=green' or 'padj<0.05'.",
    ),
    _table("--drop-column", "dropped", multiple=True, help="A column that is not a feature."),
)
list_options = _together(
    _list("--list-column", help="Where ids come in a table or a GMT file: its column or set."),
    _list("--list-header/--no-list-header", default=None, help="Lists have a heading."),
    _list("--list-sheet", help="As --sheet, for lists of ids."),
    _list("--list-where", metavar="CONDITION", multiple=True, help="As --where, for lists of ids."),
    _list("--list-split/--no-list-split", default=None, help="Part cells like MYH11;NDE1."),
    _list("--list-sep", help="As --sep, for lists of ids."),
    _list("--list-object", "list_object_name", help="As --object, for lists of ids."),
    _list("--list-encoding", help="As --encoding, for lists of ids."),
)
matrix_options = _together(
    click.option("--layer", help="For .h5ad: the layer to use instead of X."),
    click.option("--use-rep", help="For .h5ad: the key of obsm or varm to use instead of X."),
)
ensemble_options = _together(
    click.option("--classifier", help="A name that 'adasampling plugins' lists."),
    click.option(
        "--param",
        "classifier_params",
        metavar="NAME=VALUE",
        multiple=True,
        callback=_parameters,
        help="A parameter of the classifier.",
    ),
    click.option("--ensemble", "n_estimators", type=COUNT, help="The number of members."),
    click.option("--rounds", "n_rounds", type=click.IntRange(min=0), help="The number of adaptive rounds."),
    click.option("--max-samples", type=int, help="The most rows that a member is trained on."),
)
axis_option = click.option(
    "--axis", type=click.Choice(["obs", "var"]), default="obs", help="Work on rows (obs) or columns (var)."
)
cv_option = click.option(
    "--cv", type=click.IntRange(min=0), default=5, help="Folds of validation; 0 for none."
)
seed_option = click.option("--seed", "random_state", type=int, default=0, help="The random seed.")
key_option = click.option("--key-added", default="adasampling", help="For -o .h5ad: the results' prefix.")
privileged_option = click.option(
    "--privileged", metavar="FILE", help="Features for training only: a table, or a layer or key of an .h5ad."
)
running_options = _together(
    _output("-o", "--output", help="Write to a .tsv, .csv, .xlsx, .parquet or annotated .h5ad."),
    kept_option("running", "--jobs", "n_jobs", type=int, help="The number of cores; all by default."),
    kept_option("running", "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    kept_option("running", "--progress/--no-progress", default=None, help="By default, on a terminal."),
)

report_option = _output("--report", help="Also write an HTML report.")
model_option = _output("--save-model", help="Also save the model, for 'adasampling apply'.")
ranking_output_options = _together(
    report_option,
    click.option("--top", type=COUNT, help="List only this many candidates of each ranking."),
    click.option(
        "--recall",
        metavar="SHARE",
        type=click.FloatRange(0, 1, min_open=True, max_open=True),
        help="Instead, list as many as should hold this share of the positives still to be found.",
    ),
    model_option,
)
screen_output_options = _together(
    report_option,
    _output("--matrix", help="Also write every score, as a table of rows × sets."),
    _output("--validation", help="Also write the validation, a row for each set."),
)

aliases_option = click.option(
    "--aliases", type=FILE, help="A table of aliases and their ids, or hgnc for human genes."
)
duplicates_option = click.option(
    "--duplicates", metavar="RULE", help="For repeated ids: keep, first, mean, median, max or sum."
)
evidence_options = _together(
    click.option("--network", multiple=True, type=FILE, help="Evidence: a file of edges. May be repeated."),
    click.option("--annotations", multiple=True, type=FILE, help="Evidence: a file of terms and their ids."),
    click.option("--features", multiple=True, type=FILE, help="Evidence: another table with the same ids."),
    kept_option(
        "files",
        "--file-option",
        type=(FILE, str, str),
        multiple=True,
        metavar="FILE NAME VALUE",
        help="How to read one file of sets, edges or features, as in: edges.csv columns bait,prey.",
    ),
)
pretrained_options = _together(
    click.option(
        "--pretrained", type=FILE, help="A model from 'adasampling pretrain'. Give its evidence too."
    ),
    click.option("--other-sets", is_flag=True, help="Let a row's own sets in that model count for it."),
)
region_options = _together(
    click.option(
        "--region",
        metavar="LOCUS",
        multiple=True,
        help="List only the genes here on GRCh38, such as chr2:179M-181M. May be repeated.",
    ),
    click.option("--regions", type=FILE, multiple=True, help="The same for the loci of a BED file."),
)
role_options = _together(
    click.option("--negatives", type=FILE, help="Ids that are known not to belong."),
    click.option("--negatives-column", metavar="NAME", help="Its column of ids, in place of --list-column."),
    click.option("--candidates", type=FILE, help="List only these ids, after training on everything."),
    click.option("--candidates-column", metavar="NAME", help="Its column of ids, in place of --list-column."),
    click.option("--background", type=FILE, help="Compare held-out positives with these ids only."),
    cv_option,
)
row_options = _together(
    click.option(
        "--sequence-column", "sequences", metavar="NAME", help="Windows from which to learn a motif."
    ),
    click.option("--group-column", "groups", metavar="NAME", help="Rows of a group are held out together."),
    click.option("--group-by-protein", is_flag=True, help="Group sites by the protein in their ids."),
    aliases_option,
    duplicates_option,
    click.option("--graph", multiple=True, metavar="KEY", help="Evidence, for .h5ad: a key of obsp or varp."),
)

substrate_options = _together(
    click.argument("sites", type=FILE),
    click.option(
        "--substrates",
        type=FILE,
        required=True,
        multiple=True,
        help="Known substrates: PhosphoSitePlus, SIGNOR, OmniPath, a GMT file, an R list or plain pairs.",
    ),
    _substrates("--organism", help="Use only the substrates of this organism."),
    _substrates("--substrates-sheet", help="As --sheet, for the substrates."),
    _substrates("--substrates-object", "substrates_object_name", help="As --object, for the substrates."),
    _substrates(
        "--substrates-header-row", type=click.IntRange(0), help="As --header-row, for the substrates."
    ),
    click.option(
        "--substrates-column",
        "substrates_columns",
        type=(str, click.Choice(SUBSTRATE_ROLES), str),
        metavar="FILE ROLE NAME",
        multiple=True,
        help=f"The column of a file of substrates that has a role: {', '.join(SUBSTRATE_ROLES)}.",
    ),
)
site_options = _together(
    click.option("--fasta", type=FILE, help="Protein sequences, from which sites without a window get one."),
    click.option("--drop-decoys/--keep-decoys", default=True, help="Leave out decoys and contaminants."),
    click.option("--min-probability", type=SHARE, default=0.75, help="The least localisation probability."),
    click.option(
        "--measurement", "measurements", metavar="NAME", multiple=True, help="Use only this column."
    ),
    click.option(
        "--zeros-missing/--keep-zeros", default=None, help="Take 0 as missing; by default in intensities."
    ),
    click.option("--log/--no-log", default=None, help="Take log2; by default of raw intensities."),
    click.option(
        "--merge-multiplicities/--keep-multiplicities", default=True, help="Make one row of each site."
    ),
    click.option("--protein-column", metavar="NAME", help="The column of genes or proteins."),
    click.option("--residue-column", metavar="NAME", help="The column of S, T and Y."),
    click.option(
        "--position-column", metavar="NAME", help="The column of positions, as 473, S473 or AKT1_S473."
    ),
    click.option(
        "--window-column", "--sequence-column", metavar="NAME", help="The column of windows, or none."
    ),
    _marks,
    _whereabouts,
)
