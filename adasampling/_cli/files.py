"""The files that a command reads, as its flags say."""

import inspect
import logging
import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

import click

from adasampling import _io
from adasampling._cli.options import kept, kept_flags
from adasampling._inputs import is_anndata
from adasampling._io.account import LOGGER
from adasampling._io.databases.set_limit import limited_sets
from adasampling._io.tables.options import Options
from adasampling._messages import first_few, one_of
from adasampling._spelling import argument, spelt_as
from adasampling.errors import AdaSamplingError

_UNFLAGGED = {field.name: f"{field.name} (in Python: no flag reaches this file)" for field in fields(Options)}
_OPTION_TYPES = {"header_row": int, "organism": int, "min_weight": float}
_OPTION_TYPES |= dict.fromkeys(("descriptions", "names", "transpose", "wide"), bool)
_REPEATED_OPTIONS = ("where", "text_columns")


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
    with reading("table"):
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
    is_kept = ~names_along(data, "var").isin(dropped)
    return data[:, is_kept] if is_anndata(data) else data.loc[:, is_kept]


def names_along(data: Any, axis: str) -> Any:
    if is_anndata(data):
        return getattr(data, axis).index
    return data.index if axis == "obs" else data.columns


def is_file(value: Any) -> bool:
    """Some flags take either a file or a key of an AnnData."""
    return isinstance(value, str) and os.path.isfile(os.path.expanduser(value))  # noqa: PTH111, PTH113


def privileged(source: str | None, data: Any) -> Any:
    if source is None or (is_anndata(data) and not is_file(source)):
        return source
    with reading():
        return _io.read_data(source)


def aliases(path: Path | None) -> Any:
    if path is None or (str(path).lower() == "hgnc" and not path.exists()):
        return path and "hgnc"
    with reading():
        return _io.read_aliases(path)


def ids(path: Path, own_flag: str | None = None, column: str | None = None) -> list[str]:
    """A list with a flag of its own for its ``column`` is then out of reach of those that all lists share."""
    own = {"column": argument(own_flag)} if own_flag else {}
    with reading("list" if column is None else None, **own):
        return _io.read_ids(path, **kept("list") if column is None else {"column": column})


def gene_sets(path: Path) -> dict[str, list[str]] | None:
    """Return the sets of a GMT file, unless the file is something else or one set was chosen."""
    from adasampling._ranking.api import MOST_SETS

    options = kept("list")
    if ".gmt" not in map(str.lower, path.suffixes[-2:]) or options["column"] is not None or options["where"]:
        return None
    with reading("list"), limited_sets(*MOST_SETS):
        return _io.read_gene_sets(path, encoding=options["encoding"])


def read(reader: Callable[..., Any], path: Path, **arguments: Any) -> Any:
    """Call a reader with the arguments that ``--file-option`` gives for this file."""
    names = [name for name in inspect.signature(reader).parameters if name != "path"]
    for file, name, text in kept("files")["file_option"]:
        if file.resolve() == path.resolve():
            one_of(f"An option of {file}", name, tuple(names))
            value = click.types.convert_type(_OPTION_TYPES.get(name, str))(text)
            arguments[name] = [*arguments.get(name, ()), value] if name in _REPEATED_OPTIONS else value
    with reading(**{name: f"--file-option {shlex.quote(str(path))} {name}" for name in names}):
        return reader(path, **arguments)


def check_file_options() -> None:
    parameters = click.get_current_context().params
    paths = [path for name in ("network", "annotations", "features") for path in parameters[name]]
    paths += filter(None, map(parameters.get, ("sets", "later")))
    for file, *_ in kept("files")["file_option"]:
        if file.resolve() not in map(Path.resolve, paths):
            raise click.UsageError(f"--file-option names {file}, which is no file of sets or evidence here.")


@contextmanager
def reading(group: str | None = None, /, **flags: str) -> Iterator[None]:
    """Print the readers' account of each file. Their messages name only these flags, and the group's."""
    printer, level, propagates = logging.StreamHandler(sys.stderr), LOGGER.level, LOGGER.propagate
    LOGGER.addHandler(printer)
    LOGGER.setLevel(logging.INFO)
    LOGGER.propagate = False
    try:
        with spelt_as(_UNFLAGGED | (kept_flags(group) if group else {}) | flags):
            yield
    finally:
        LOGGER.removeHandler(printer)
        LOGGER.setLevel(level)
        LOGGER.propagate = propagates
