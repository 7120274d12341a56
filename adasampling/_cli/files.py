"""The files of a command: the readers and writers, driven by its flags."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from adasampling import _io
from adasampling._annotations.store import annotatable, check_target
from adasampling._cli.options import kept
from adasampling._inputs import is_anndata
from adasampling._messages import first_few
from adasampling.errors import AdaSamplingError

RESULT_SUFFIXES = (*_io.TABLE_SUFFIXES, ".h5ad")


def check_outputs(output: Path | None, suffixes: tuple[str, ...] = RESULT_SUFFIXES) -> None:
    """Refuse, before the work, a path that cannot be written or that would replace an input."""
    _io.check_output(output, suffixes)
    if output is None or not output.exists():
        return
    for name, value in click.get_current_context().params.items():
        is_input = name not in ("output", "report") and (isinstance(value, Path) or name == "privileged")
        if is_input and value and Path(value).exists() and output.samefile(value):
            raise AdaSamplingError(f"Cannot write {output}: it is one of the inputs. Choose another name.")


def table(path: Path, *text_columns: str | None) -> Any:
    """Read the command's main table whole. ``text_columns``, and those to be dropped, stay text."""
    dropped = kept("table")["dropped"]
    data = other_table(path, *filter(None, text_columns), *dropped)
    if is_anndata(data) and (absent := [name for name in dropped if name not in data.var_names]):
        raise AdaSamplingError(f"{path} has no column {first_few(absent)}.")
    return data


def other_table(path: Path, *text_columns: str) -> Any:
    options = kept("table")
    del options["dropped"]
    data = _io.read_data(path, **options | {"text_columns": [*options["text_columns"], *text_columns]})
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
    if source is None or (is_anndata(data) and not Path(source).is_file()):
        return source
    with _flags_renamed(""):
        return _io.read_data(source)


def aliases(path: Path | None) -> Any:
    with _flags_renamed(""):
        return path and _io.read_aliases(path)


def ids(path: Path) -> list[str]:
    with _flags_renamed(r" (--list-\1)"):
        return _io.read_ids(path, **kept("list"))


def gene_sets(path: Path) -> dict[str, list[str]] | None:
    """Return the sets of a GMT file, unless the file is something else or one set was chosen."""
    options = kept("list")
    if ".gmt" not in map(str.lower, path.suffixes[-2:]) or options["column"] is not None:
        return None
    with _flags_renamed(r" (--list-\1)"):
        return _io.read_gene_sets(path, encoding=options["encoding"])


def annotation_target(output: Path | None, data: Any, keys: Iterable[str], *annotations: str | None) -> Any:
    """Return the AnnData that an ``.h5ad`` output will be made of, or None for any other output."""
    if output is None or output.suffix.lower() != ".h5ad":
        return None
    target = annotatable(data, annotations)
    for key in keys:
        check_target(target, key, copy=False)
    return target


@contextmanager
def _flags_renamed(replacement: str) -> Iterator[None]:
    """The readers name the main table's flags, which do not reach the command's other files."""
    try:
        yield
    except AdaSamplingError as error:
        message, count = re.subn(r" \(--([a-z-]+)\)", replacement, str(error))
        advice = " Flags do not reach this file: save it as plain TSV." if count and not replacement else ""
        raise AdaSamplingError(message + advice) from None
