"""The options that several commands share."""

import json
import os
from collections.abc import Callable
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

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Callable[..., Any]) -> Callable[..., Any]:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _kept(group: str, name: str, *flags: str, **settings: Any) -> Decorator:
    """An option that is filed under ``group`` in the context, instead of being passed to the command."""

    def keep(ctx: click.Context, _: click.Parameter, value: Any) -> None:
        ctx.meta.setdefault(group, {})[name] = value

    parameter = f"list_{name}" if group == "list" else name  # Lists repeat the table's options.
    return click.option(*flags, parameter, callback=keep, expose_value=False, **settings)


def kept(group: str) -> dict[str, Any]:
    return dict(click.get_current_context().meta[group])


def given(**arguments: Any) -> dict[str, Any]:
    """Leave out what was not set, so that the function's own defaults apply."""
    return {name: value for name, value in arguments.items() if value is not None and not _is_unset(value)}


def _is_unset(value: Any) -> bool:
    return isinstance(value, tuple) and not value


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


_marks = _together(
    _kept(
        "table", "sep", "--sep", help="The table's separator: a character, tab, comma, semicolon or space."
    ),
    _kept("table", "decimal", "--decimal", type=click.Choice([".", ","]), help="The table's decimal mark."),
)
_whereabouts = _together(
    _kept("table", "sheet", "--sheet", help="A workbook's sheet, by name or number."),
    _kept("table", "object_name", "--object", help="The object to take from an R file."),
    _kept("table", "header_row", "--header-row", type=int, help="The line of the column names; 0 for none."),
    _kept("table", "encoding", "--encoding", help="If not UTF-8, UTF-16 or Windows-1252."),
)
format_options = _together(_marks, _whereabouts)
table_options = _together(
    _marks,
    _kept("table", "id_column", "--id-column", help="The column of ids: a name, a number from 1, or none."),
    _kept("table", "transpose", "--transpose", is_flag=True, help="The ids run along the header."),
    _whereabouts,
    _kept("table", "text_columns", "--text-column", multiple=True, help="A column that stays text."),
    _kept(
        "table",
        "where",
        "--where",
        metavar="CONDITION",
        multiple=True,
        help="Keep only rows with 'status=green' or 'padj<0.05'.",
    ),
    _kept("table", "dropped", "--drop-column", multiple=True, help="A column that is not a feature."),
)
list_options = _together(
    _kept(
        "list", "column", "--list-column", help="Where ids come in a table or a GMT file: its column or set."
    ),
    _kept("list", "header", "--list-header/--no-list-header", default=None, help="Lists have a heading."),
    _kept("list", "sheet", "--list-sheet", help="As --sheet, for lists of ids."),
    _kept(
        "list",
        "where",
        "--list-where",
        metavar="CONDITION",
        multiple=True,
        help="As --where, for lists of ids.",
    ),
    _kept("list", "split", "--list-split/--no-list-split", default=None, help="Part cells like MYH11;NDE1."),
    _kept("list", "sep", "--list-sep", help="As --sep, for lists of ids."),
    _kept("list", "object_name", "--list-object", help="As --object, for lists of ids."),
    _kept("list", "encoding", "--list-encoding", help="As --encoding, for lists of ids."),
)
file_option = _kept(
    "files",
    "options",
    "--file-option",
    type=(FILE, str, str),
    multiple=True,
    metavar="FILE NAME VALUE",
    help="How to read one file of sets, edges or features, as in: edges.csv columns bait,prey.",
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
    click.option(
        "-o", "--output", type=FILE, help="Write to a .tsv, .csv, .xlsx, .parquet or annotated .h5ad."
    ),
    _kept("running", "n_jobs", "--jobs", type=int, help="The number of cores; all by default."),
    _kept("running", "scheduler", "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster."),
    _kept("running", "progress", "--progress/--no-progress", default=None, help="By default, on a terminal."),
)
