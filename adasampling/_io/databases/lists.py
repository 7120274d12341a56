"""Reading a list of ids."""

from adasampling._io.account import announce, id_origin
from adasampling._io.databases.gene_sets import gene_sets_in, holds_sets
from adasampling._io.source import opened
from adasampling._io.tables.columns import Column, Grid
from adasampling._io.tables.filters import Where
from adasampling._io.tables.frames import keep_where, plain_ids
from adasampling._io.tables.id_column import take_ids
from adasampling._io.tables.options import Options, locate
from adasampling._io.tables.readers import grid_of
from adasampling._io.tables.summaries import leave_out_summaries
from adasampling._io.vocabulary import affirmative
from adasampling._messages import counted, first_few, quote, warn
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
    """
    options = Options(sep, None, column, False, sheet, object_name, None, encoding, (), where, is_list=True)
    options.header_row, options.has_header = 0 if header is False else None, bool(header)
    with opened(path) as source, respelt(id_column="column", header_row="header"):
        is_gmt = ".gmt" in map(str.lower, source.path.suffixes)
        if holds_sets(source) and (is_gmt or (column is None and not where)):
            if where:
                raise AdaSamplingError(f"GMT has no columns for {argument('where')} to test.")
            return _one_set(path, gene_sets_in(source, encoding), column)
        grid = grid_of(source, options)
        if len(grid.lines) == 1 and not grid.has_header and column is None:  # ids along a row of a sheet
            grid.columns = [Column.of("V1", (cells.cells()[0] for cells in grid.columns))]
            grid.lines = list(grid.lines) * len(grid.columns[0].content)
        take_ids(grid, options)
        leave_out_summaries(grid, options)
        keep_where(grid, options)
        if not (ids := list(filter(None, plain_ids(grid)))):
            raise AdaSamplingError("it holds no ids.")
        if not where:
            _warn_of_flags(path, grid)
        if blanks := len(grid.lines) - len(ids):
            grid.skipped.append(f"{counted(blanks, 'row')} without an id")
        origin = f" from {id_origin(grid)}" if grid.columns or grid.has_header else ""
        announce(path, counted(len(ids), "id") + origin, grid.skipped)
        return ids


def _one_set(path: FilePath, sets: dict[str, list[str]], column: str | int | None) -> list[str]:
    if not sets:
        raise AdaSamplingError("it holds no ids.")
    if column is None and len(sets) > 1:
        raise AdaSamplingError(
            f"it holds several sets: {first_few(sets, 12)}. Choose one with {argument('column')}."
        )
    name = list(sets)[0 if column is None else locate(column, list(sets), "set")]
    if not sets[name]:
        raise AdaSamplingError("it holds no ids.")
    announce(path, f"{counted(len(sets[name]), 'id')} from the set {quote(name)}")
    return sets[name]


def _warn_of_flags(path: FilePath, grid: Grid) -> None:
    for column in grid.columns:
        is_panel = column.name == "GEL_Status" and len(set(column.cells())) > 1  # PanelApp: 3 is green
        if yes := "3" if is_panel else affirmative(column.cells()):
            warn(
                f"All {len(grid.lines):,} rows of {path} were taken, but its column {quote(column.name)} "
                f"marks only some. To take those, set {argument('where', f'{column.name}={yes}')}."
            )
            return
