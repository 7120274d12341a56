"""The files of a command: the readers and writers, driven by its flags."""

import inspect
import logging
import os
import shlex
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from adasampling import _io
from adasampling._annotations.store import annotatable, check_target
from adasampling._bundled import DATA
from adasampling._cli.options import kept
from adasampling._inputs import is_anndata
from adasampling._io.account import LOGGER, announce
from adasampling._io.databases.set_limit import limited_sets
from adasampling._io.output import planned_output, protect_input, would_replace
from adasampling._io.tables.options import Options
from adasampling._io.tables.writers import SHEET_ROWS
from adasampling._messages import counted, first_few, one_of, warn
from adasampling._spelling import argument, spelt_as
from adasampling.errors import AdaSamplingError

RESULT_SUFFIXES = (*_io.TABLE_SUFFIXES, ".h5ad")
_OUTPUTS = ("output", "report", "save_model", "validation", "matrix")
_UNFLAGGED = {field.name: f"{field.name} (in Python: no flag reaches this file)" for field in fields(Options)}
_OPTION_TYPES = {"header_row": int, "organism": int, "min_weight": float}
_OPTION_TYPES |= dict.fromkeys(("descriptions", "names", "transpose", "wide"), bool)
_REPEATED_OPTIONS = ("where", "text_columns")


def check_outputs(output: Path | None, suffixes: tuple[str, ...] = RESULT_SUFFIXES) -> None:
    """Refuse, before the work, a path that cannot be written, or would replace an input or another output."""
    _io.check_output(output, suffixes)
    if output is None:
        return
    context = click.get_current_context()
    # The readers report each file as they open it, which is before anything is written.
    context.with_resource(planned_output(output))
    protect_input(DATA)
    for name, values in context.params.items():
        for value in values if isinstance(values, tuple | list) else [values]:
            if value is output or not (isinstance(value, Path) or _is_file(value)):
                continue
            if name not in _OUTPUTS:
                protect_input(value)
            elif would_replace(output, value):
                raise AdaSamplingError(
                    f"Cannot write {output}: {argument(name)} names it too. Choose another name."
                )


def _is_file(value: Any) -> bool:
    """Some flags take either a file or a key of an AnnData."""
    return isinstance(value, str) and os.path.isfile(os.path.expanduser(value))  # noqa: PTH111, PTH113


def table(path: Path, *text_columns: str | None, lazy: bool = False) -> Any:
    """Read the command's main table. ``text_columns``, and those to be dropped, stay text.

    With ``lazy``, the matrices of a large .h5ad file or Zarr store stay on disk, for a command that streams.
    """
    dropped = kept("table")["dropped"]
    data = other_table(path, *filter(None, text_columns), *dropped, lazy=lazy and not dropped)
    if is_anndata(data) and (absent := [name for name in dropped if name not in data.var_names]):
        raise AdaSamplingError(f"{path} has no column {first_few(absent)}.")
    return data


def other_table(path: Path, *text_columns: str, lazy: bool = False) -> Any:
    options, parameters = kept("table"), click.get_current_context().params
    del options["dropped"]
    options["text_columns"] = [*options["text_columns"], *text_columns]
    with _reading({}):
        data = _io.read_data(path, axis=parameters.get("axis", "obs"), lazy=lazy, **options)
    if not is_anndata(data):
        # The reader has settled what is text. As categories, it is not taken for damaged numbers again.
        for place in (place for place, dtype in enumerate(data.dtypes) if dtype.kind == "O"):
            data.isetitem(place, data.iloc[:, place].astype("category"))
    return data


def features(data: Any) -> Any:
    """Apply ``--drop-column``."""
    if not (dropped := kept("table")["dropped"]):
        return data
    return (
        data[:, ~data.var_names.isin(dropped)]
        if is_anndata(data)
        else data.loc[:, ~data.columns.isin(dropped)]
    )


def privileged(source: str | None, data: Any) -> Any:
    if source is None or (is_anndata(data) and not _is_file(source)):
        return source
    with unflagged():
        return _io.read_data(source)


def aliases(path: Path | None) -> Any:
    if path is None or (str(path).lower() == "hgnc" and not path.exists()):
        return path and "hgnc"
    with unflagged():
        pairs = _io.read_aliases(path)
        announce(path, counted(len(pairs), "alias pair"))
    return pairs


def ids(path: Path, own_flag: str | None = None, column: str | None = None) -> list[str]:
    """A list with a flag of its own for its ``column`` is then out of reach of those that all lists share."""
    own = {"column": argument(own_flag)} if own_flag else {}
    with _list_flags() if column is None else unflagged(), spelt_as(own):
        return _io.read_ids(path, **kept("list") if column is None else {"column": column})


def gene_sets(path: Path) -> dict[str, list[str]] | None:
    """Return the sets of a GMT file, unless the file is something else or one set was chosen."""
    from adasampling._ranking.api import MOST_SETS

    options = kept("list")
    if ".gmt" not in map(str.lower, path.suffixes[-2:]) or options["column"] is not None or options["where"]:
        return None
    with _list_flags(), limited_sets(*MOST_SETS):
        sets = _io.read_gene_sets(path, encoding=options["encoding"])
        announce(path, counted(len(sets), "set"))
    return sets


def read(reader: Callable[..., Any], path: Path, **arguments: Any) -> Any:
    """Call a reader with the arguments that ``--file-option`` gives for this file."""
    names = [name for name in inspect.signature(reader).parameters if name != "path"]
    for file, name, text in kept("files")["options"]:
        if file.resolve() == path.resolve():
            one_of(f"An option of {file}", name, tuple(names))
            value = click.types.convert_type(_OPTION_TYPES.get(name, str))(text)
            arguments[name] = [*arguments.get(name, ()), value] if name in _REPEATED_OPTIONS else value
    with _reading({name: f"--file-option {shlex.quote(str(path))} {name}" for name in names}):
        return reader(path, **arguments)


def check_file_options() -> None:
    parameters = click.get_current_context().params
    paths = [path for name in ("network", "annotations", "features") for path in parameters[name]]
    paths += filter(None, map(parameters.get, ("sets", "later")))
    for file, *_ in kept("files")["options"]:
        if file.resolve() not in map(Path.resolve, paths):
            raise click.UsageError(f"--file-option names {file}, which is no file of sets or evidence here.")


def annotation_target(output: Path | None, data: Any, keys: Iterable[str], *annotations: str | None) -> Any:
    """Return the AnnData that an ``.h5ad`` output will be made of, or None for any other output.

    What the output cannot hold is refused here, before the work.
    """
    suffix, parameters = output and output.suffix.lower(), click.get_current_context().params
    n_rows = (
        0
        if data is None or parameters.get("top") or parameters.get("recall")
        else data.shape[parameters.get("axis") == "var"]
    )
    if suffix == ".xlsx" and n_rows >= SHEET_ROWS:
        raise AdaSamplingError(
            f"Cannot write {output}: a sheet is too short for {n_rows:,} rows. Write .tsv."
        )
    if output is None or suffix != ".h5ad":
        return None
    target = annotatable(data, annotations)
    for key in keys:
        check_target(target, key, copy=False)
    _io.check_writable(target, output)
    if "raw_var" in target.uns and kept("table")["transpose"]:
        warn(".raw has other genes and cannot be transposed. It goes to varm['raw'] and uns['raw_var'].")
    return target


def unflagged() -> AbstractContextManager[None]:
    """Read, within the block, a file that the flags of the main table do not reach."""
    return _reading(_UNFLAGGED)


def _list_flags() -> AbstractContextManager[None]:
    return _reading(_UNFLAGGED | {name: argument(f"list_{name}") for name in kept("list")})


@contextmanager
def _reading(flags: dict[str, str]) -> Iterator[None]:
    """Print the readers' account of each file, and let their messages name these flags."""
    printer, level, propagates = logging.StreamHandler(sys.stderr), LOGGER.level, LOGGER.propagate
    LOGGER.addHandler(printer)
    LOGGER.setLevel(logging.INFO)
    LOGGER.propagate = False
    try:
        with spelt_as(flags):
            yield
    finally:
        LOGGER.removeHandler(printer)
        LOGGER.setLevel(level)
        LOGGER.propagate = propagates
