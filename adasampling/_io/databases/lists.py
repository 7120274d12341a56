"""Reading a list of ids."""

import re

import pandas as pd

from adasampling._io.account import announce
from adasampling._io.cells import missing_ids, several_ids, warn_of_missing, warn_of_several
from adasampling._io.databases.gene_sets import is_named_gmt
from adasampling._io.databases.gmt import gmt_sets
from adasampling._io.databases.records import line_layout, matched_lines
from adasampling._io.databases.results import warn_of_marks, warn_of_mixture, warn_of_results
from adasampling._io.layouts import Layout, headed, list_layout
from adasampling._io.source import Source, opened
from adasampling._io.tables.columns import Column, Grid
from adasampling._io.tables.filters import Where
from adasampling._io.tables.frames import keep_where, plain_ids
from adasampling._io.tables.id_column import take_ids
from adasampling._io.tables.options import Options, locate
from adasampling._io.tables.readers import grid_of
from adasampling._io.tables.summaries import leave_out_summaries
from adasampling._messages import counted, first_few, quote
from adasampling._spelling import argument, respelt
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError


def read_ids(
    path: FilePath,
    *,
    column: str | int | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    sep: str | None = None,
    object_name: str | None = None,
    encoding: str | None = None,
    where: Where = None,
    split: bool | None = None,
) -> list[str]:
    """Read ids, in the file's order, from a list, a column of a table, a GMT file or an R vector.

    Parameters
    ----------
    path
        The file.
    column
        A table's column or a GMT file's set, by name or by number from 1.
    header
        Whether the first line is a heading. By default it is one only if it cannot be an id.
    sheet, sep, object_name, encoding, where
        As in `read_table`.
    split
        Whether a cell such as ``MYH11;NDE1`` is several ids. By default it is where the layout is known to
        list them, as ANNOVAR's is. Elsewhere it may be a protein group, and stays whole with a warning.
    """
    options = Options(sep, None, column, False, sheet, object_name, None, encoding, (), where, is_list=True)
    options.header_row, options.has_header = 0 if header is False else None, bool(header)
    with opened(path) as source:
        return _one_set(source, options) if is_named_gmt(source) else ids_in(source, options, split)


@respelt(id_column="column", header_row="header")
def ids_in(source: Source, options: Options, split: bool | None = None) -> list[str]:
    grid, layout = _rows(source, options)
    take_ids(grid, options)
    leave_out_summaries(grid, options)
    keep_where(grid, options)
    ids = _names_in(grid, layout, split, source.path.name)
    _warn_of_other_rows(grid, layout, options, source.path.name)
    origin = f" from {grid.id_origin}" if grid.columns or grid.has_header else ""
    announce(source.path, counted(len(ids), "id") + origin, grid.skipped)
    return ids


def _rows(source: Source, options: Options) -> tuple[Grid, Layout | None]:
    """Read the rows, and let a known layout filter them and name the column of ids."""
    is_open = options.id_column is None
    if is_open and (layout := line_layout(source, "sets")):
        table = matched_lines(source, layout, options.encoding)
        grid = Grid([Column.of(name, table[name].tolist()) for name in table], table.index.tolist(), "line")
    else:
        grid = grid_of(source, options)
        layout = list_layout(grid.names) if grid.has_header else None
    if is_open and len(grid.lines) == 1 and not grid.has_header:  # ids along a row of a sheet
        grid.columns = [Column.of("V1", (cells.cells()[0] for cells in grid.columns))]
        grid.lines = list(grid.lines) * len(grid.columns[0].content)
    if layout and is_open:
        layout.refuse_if_unread()
        named = layout.columns("listed", grid.names) + layout.columns("id", grid.names)
        options.id_column = named[0] if named else None
    if layout and (tested := headed((rule["column"] for rule in layout.filters), grid.names)):
        table = pd.DataFrame({name: grid.columns[grid.names.index(name)].cells() for name in tested})
        out = table.index.difference(layout.kept(table, source.path.name, options.columns_named()).index)
        if len(out) == len(table):
            raise AdaSamplingError(f"none of its rows counts. Choose some with {argument('where')}.")
        grid.leave_out(out, counted(len(out), "row"))
    return grid, layout


def _names_in(grid: Grid, layout: Layout | None, split: bool | None, file: str) -> list[str]:
    cells = plain_ids(grid)
    missing = missing_ids(cells)
    if not (ids := [cell for cell in cells if cell not in missing]):
        raise AdaSamplingError("it holds no ids.")
    if missing:
        grid.skipped.append(f"{counted(len(cells) - len(ids), 'row')} without an id")
    if missing - {""}:
        warn_of_missing(file, len(cells) - len(ids), missing)
    if layout and split is not False and (joint := layout.details.get("split", {}).get("id")):
        return [name for cell in ids for name in re.split(joint, cell) if name not in ("", "NONE")]
    joined = {} if split is False else several_ids(dict.fromkeys(ids))
    is_even = len(joined) == len(set(ids)) > 2 and len(set(map(len, joined.values()))) == 1
    if is_even and not grid.columns and grid.sep == "\n":
        outcome = "They were split" if split else f"Each is one id, unless you set {argument('split', True)}"
        warn_of_several(file, joined, f"{outcome}. If they are a table's columns, set {argument('sep')}.")
    elif joined and not split:
        warn_of_several(
            file, joined, f"Each is taken as one id. To part them, set {argument('split', True)}."
        )
    return [name for cell in ids for name in joined.get(cell, [cell])] if split else ids


def _one_set(source: Source, options: Options) -> list[str]:
    if options.where:
        raise AdaSamplingError(f"GMT has no columns for {argument('where')} to test.")
    sets, column = gmt_sets(source, options.encoding, None).sets, options.id_column
    if column is None and len(sets) > 1:
        raise AdaSamplingError(
            f"it holds several sets: {first_few(sets, 12)}. Choose one with {argument('column')}."
        )
    name = list(sets)[0 if column is None else locate(column, list(sets), "set")]
    if not sets[name]:
        raise AdaSamplingError("it holds no ids.")
    announce(source.path, f"{counted(len(sets[name]), 'id')} from the set {quote(name)}")
    return sets[name]


def _warn_of_other_rows(grid: Grid, layout: Layout | None, options: Options, file: str) -> None:
    """A list takes every row, so say if its other columns tell that only some are meant."""
    columns = {column.name: column.cells for column in reversed(grid.columns)}
    if not columns or warn_of_results(columns, layout, options.where, file) or options.where:
        return
    if layout:
        warn_of_mixture(columns, layout.columns("set", columns)[:1], "sets", file)
    warn_of_marks(dict(reversed(columns.items())), file)
