"""The files that a command writes: checked before the work, and written after it."""

import sys
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path
from typing import Any

import click

import adasampling as ada
from adasampling import _io
from adasampling._annotations.store import annotatable, check_target
from adasampling._bundled import DATA
from adasampling._cli.files import is_file
from adasampling._cli.options import kept
from adasampling._inputs import is_anndata
from adasampling._io.output import planned_output, protect_input, would_replace
from adasampling._io.tables.writers import SHEET_ROWS
from adasampling._messages import warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError


def check(may_annotate: bool = False) -> None:
    """Refuse a path that cannot be written, or would replace an input or another output."""
    context, tables = click.get_current_context(), _io.TABLE_SUFFIXES
    suffixes = {
        "report": (".html", ".htm"),
        "save_model": ("",),
        "output": tables + (".h5ad",) * may_annotate,
    }
    paths = {name: path for name, path in kept("outputs").items() if path}
    for name, path in paths.items():
        _io.check_output(path, suffixes.get(name, tables))
        # The readers report each file as they open it, which is before anything is written.
        context.with_resource(planned_output(path))
    for (_, path), (name, other) in combinations(paths.items(), 2):
        if would_replace(path, other):
            raise AdaSamplingError(
                f"Cannot write {path}: {argument(name)} names it too. Choose another name."
            )
    for values in (DATA, *context.params.values()):
        for value in values if isinstance(values, tuple) else [values]:
            if isinstance(value, Path) or is_file(value):
                protect_input(value)


def is_terminal() -> bool:
    """Tell whether the result goes to a person, and not to a file or a pipe."""
    return kept("outputs")["output"] is None and sys.stdout.isatty()


def annotates() -> bool:
    return Path(kept("outputs")["output"] or "").suffix.lower() == ".h5ad"


def annotation_target(data: Any, keys: Iterable[str], *annotations: str | None) -> Any:
    """Return the AnnData that an ``.h5ad`` output will be made of, or None for any other output.

    What the output cannot hold is refused here, before the work.
    """
    output, parameters = kept("outputs")["output"], click.get_current_context().params
    is_whole = data is not None and not parameters.get("top") and not parameters.get("recall")
    n_rows = data.shape[parameters.get("axis") == "var"] if is_whole else 0
    if output and output.suffix.lower() == ".xlsx" and n_rows >= SHEET_ROWS:
        raise AdaSamplingError(
            f"Cannot write {output}: a sheet is too short for {n_rows:,} rows. Write .tsv."
        )
    if not annotates():
        return None
    target = annotatable(data, annotations)
    for key in keys:
        check_target(target, key, copy=False)
    _io.check_writable(target, output)
    if "raw_var" in target.uns and kept("table")["transpose"]:
        warn(".raw has other genes and cannot be transposed. It goes to varm['raw'] and uns['raw_var'].")
    return target


def write(result: Any) -> None:
    """Write the main result: a table, or the `annotation_target`."""
    (_io.write_anndata if is_anndata(result) else _io.write_table)(result, kept("outputs")["output"])


def save_model(model: Any) -> None:
    """It comes last, so that a classifier that cannot be saved does not cost the result."""
    if path := kept("outputs")["save_model"]:
        model.save(path)


def write_report(result: Any, title: str, notes: Iterable[str] = ()) -> None:
    if path := kept("outputs")["report"]:
        ada.write_report(result, path, title=title, notes=list(notes))
