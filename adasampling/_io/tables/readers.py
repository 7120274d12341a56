"""The table readers, which send each format to its parser."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import pandas as pd

from adasampling._io.account import announce
from adasampling._io.source import Source, opened
from adasampling._io.tables.arranging import arrange
from adasampling._io.tables.columns import Grid
from adasampling._io.tables.delimited import find_separator, split_rows, unwrap
from adasampling._io.tables.filters import Where
from adasampling._io.tables.frames import keep_where, to_frame
from adasampling._io.tables.h5ad import read_anndata, read_anndata_table
from adasampling._io.tables.options import Options
from adasampling._io.tables.parquet import parquet_grid
from adasampling._io.tables.pasted import split_list
from adasampling._io.tables.values import TEXT, tidy
from adasampling._io.tables.workbook import sheet_rows
from adasampling._messages import counted
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

if TYPE_CHECKING:
    from anndata import AnnData

_ANNDATA = ("h5ad", "zarr")
_JSON = re.compile(r'[\s\[]*\{\s*("[^"]*"\s*:|\})')


def read_table(
    path: FilePath,
    *,
    sep: str | None = None,
    decimal: str | None = None,
    id_column: str | int | None = None,
    transpose: bool = False,
    sheet: str | int | None = None,
    object_name: str | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    text_columns: Iterable[str] = (),
    where: Where = None,
) -> pd.DataFrame:
    """Read a table from text (compressed or not), GCT, a workbook, Parquet, .rds, .RData, .h5ad or Zarr.

    The layout is found from the file. Where it is ambiguous, the error names the option that settles it.

    Parameters
    ----------
    path
        The file.
    sep
        The separator: one character, or "tab", "comma", "semicolon" or "space".
    decimal
        The decimal mark, "." or ",".
    id_column
        The column of ids, by name or by number from 1. "none" numbers the rows instead.
    transpose
        Whether the ids run along the header, with a feature in each row.
    sheet
        A workbook's sheet, by name or by number from 1.
    object_name
        The object to take from an R file that holds several.
    header_row
        The line of the column names, from 1, or 0 if there are none.
    encoding
        The encoding of text that is not UTF-8, UTF-16 or Windows-1252.
    text_columns
        Columns to keep as text whatever they hold, such as class labels.
    where
        Keep only the rows that meet every condition: ``"padj<0.05"``, ``["status=green,amber", "note~seen"]``
        or ``{"status": ["green", "amber"]}``. The signs are ``= != < <= > >=``, and ``~`` for "contains".

    Returns
    -------
    pandas.DataFrame
        Indexed by the ids as text, repeats included. Columns are float64, boolean or text.
    """
    options = Options(
        sep, decimal, id_column, transpose, sheet, object_name, header_row, encoding, text_columns, where
    )
    with opened(path) as source:
        if source.format in _ANNDATA:
            return read_anndata_table(source.path, options)
        return _table(source, options)


def read_data(
    path: FilePath, *, axis: str = "obs", lazy: bool = False, **options: Any
) -> "pd.DataFrame | AnnData":
    """Read as `read_table` does, but leave an .h5ad file or a Zarr store an AnnData.

    For these, ``id_column`` and ``where`` apply along ``axis``, and ``lazy`` leaves the matrices on disk.
    """
    checked = Options(**options)
    with opened(path) as source:
        if source.format in _ANNDATA:
            return read_anndata(source.path, checked, axis=axis, lazy=lazy)
        return _table(source, checked)


def columns_in(source: Source, options: Options) -> pd.DataFrame:
    """Read any table as text, with "" for an empty cell and no ids. The index says where each row is."""
    grid = grid_of(source, options)
    keep_where(grid, options)
    grid.columns = [column for column in grid.columns if not (column.counts_rows and column.name)]
    cells = {position: list(map(tidy, column.cells())) for position, column in enumerate(grid.columns)}
    frame = pd.DataFrame(cells, index=pd.Index(grid.lines, name=grid.unit), dtype=TEXT)
    return frame.set_axis(grid.names, axis=1)


def grid_of(source: Source, options: Options) -> Grid:
    if source.format in ("rds", "rdata"):
        from adasampling._io.tables.rfiles import r_grid  # rdata is slow to import.

        grid = r_grid(source, options.object_name, vectors=options.is_list)
    elif source.format == "parquet":
        grid = parquet_grid(source.take_bytes())
    elif source.format == "workbook":
        grid = arrange(sheet_rows(source.take_bytes(), options), options, None)
    else:
        grid = _text_grid(source.take_lines(options.encoding), options)
    if not grid.lines or not grid.columns:
        raise AdaSamplingError("it holds no data.")
    return grid


def _text_grid(lines: list[str], options: Options) -> Grid:
    declared = unwrap(lines)
    if _JSON.match("".join(lines[:20])):
        raise AdaSamplingError("it is JSON. Give a phenopacket to `adasampling patient` or read_phenopacket.")
    sep = options.sep or declared
    if options.is_list:
        rows, sep = split_list(lines, sep, is_table=options.id_column is not None or bool(options.where))
        return arrange(rows, options, sep)
    while len(lines) > 1 and not lines[-1]:
        lines.pop()
    sep = sep or find_separator(lines)
    return arrange(split_rows(lines, sep), options, sep, lines)


def _table(source: Source, options: Options) -> pd.DataFrame:
    grid = grid_of(source, options)
    frame = to_frame(grid, options)
    origin = "the header" if options.transpose else grid.id_origin
    size = f"{counted(len(frame), 'row')} × {counted(frame.shape[1], 'column')}"
    announce(source.path, f"{size}, ids from {origin}", grid.skipped)
    return frame
