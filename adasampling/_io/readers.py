"""The table readers, which send each format to its parser."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from adasampling._io.columns import JOINT, Column, Grid
from adasampling._io.delimited import split_table
from adasampling._io.frames import to_frame
from adasampling._io.h5ad import read_anndata, read_anndata_table
from adasampling._io.layout import arrange
from adasampling._io.options import Options
from adasampling._io.rfiles import r_grid
from adasampling._io.source import FilePath, Source, opened
from adasampling._io.values import TEXT, find_decimal, numbers_of, tidy
from adasampling._io.workbook import sheet_rows

if TYPE_CHECKING:
    from anndata import AnnData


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
) -> pd.DataFrame:
    """Read a table from delimited text (compressed or not), GCT, .xlsx, .rds, .RData or .h5ad.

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

    Returns
    -------
    pandas.DataFrame
        Indexed by the ids as text, repeats included. Columns are float64, boolean or text.
    """
    options = Options(
        sep, decimal, id_column, transpose, sheet, object_name, header_row, encoding, text_columns
    )
    with opened(path) as source:
        if source.format == "h5ad":
            return read_anndata_table(source.path, options)
        return to_frame(_grid(source, options), options)


def read_data(path: FilePath, **options: Any) -> "pd.DataFrame | AnnData":
    """Read as `read_table` does, but leave an .h5ad file an AnnData, sparse if it was saved so."""
    checked = Options(**options)
    with opened(path) as source:
        if source.format == "h5ad":
            return read_anndata(source.path, checked)
        return to_frame(_grid(source, checked), checked)


def read_columns(path: FilePath, **options: Any) -> pd.DataFrame:
    """Read any table as text, with "" for an empty cell. The index says where each row is in the file.

    No column is taken as the ids. The options are those of `read_table`.
    """
    with opened(path) as source:
        grid = _grid(source, Options(**options))
    cells = {position: list(map(tidy, column.cells())) for position, column in enumerate(grid.columns)}
    frame = pd.DataFrame(cells, index=pd.Index(grid.lines, name=grid.unit), dtype=TEXT)
    return frame.set_axis([column.name for column in grid.columns], axis=1)


def as_numbers(cells: pd.Series, decimal: str | None = None) -> np.ndarray:
    """Turn a column of `read_columns` into float64, or name the line of a cell that is no number."""
    column = Column(str(cells.name), JOINT.join(cells.tolist()))
    mark = decimal or find_decimal([column], None)
    return numbers_of(column, mark, lambda row: f"{cells.index.name} {cells.index[row]}")[: len(cells)]


def _grid(source: Source, options: Options) -> Grid:
    if source.format in ("rds", "rdata"):
        return r_grid(source, options.object_name)
    if source.format == "xlsx":
        return arrange(sheet_rows(source.take_bytes(), options), options.header_row, "row")
    rows, sep = split_table(source.take_lines(options.encoding), options.sep)
    return arrange(rows, options.header_row, "line", sep)
