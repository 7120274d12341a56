"""Making a DataFrame from a grid: its ids, its rows, its orientation and the types of its columns."""

import re
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa

from adasampling._io.tables.bulk import assembled
from adasampling._io.tables.columns import Column, Grid, text_columns
from adasampling._io.tables.filters import failing_rows
from adasampling._io.tables.id_column import take_ids
from adasampling._io.tables.options import Options, locate, named
from adasampling._io.tables.summaries import leave_out_summaries
from adasampling._io.tables.values import TEXT, find_decimal, tidy, typed
from adasampling._io.vocabulary import is_number, is_word
from adasampling._messages import counted, first_few, quote, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError


def to_frame(grid: Grid, options: Options) -> pd.DataFrame:
    """Build the table. The grid's columns are emptied on the way, to free their text."""
    take_ids(grid, options)
    if options.id_column is None:
        grid.ids = grid.ids or grid.spare_ids
    leave_out_summaries(grid, options)
    if unnamed := [position for position, name in enumerate(grid.names) if not name]:
        for position in unnamed:
            grid.columns[position].name = f"unnamed_{position + 1}"
        called = first_few(grid.columns[position].name for position in unnamed)
        warn(f"The header gives no name to {counted(len(unnamed), 'column')}, now called {called}.")
    if (table := _transposed(grid) if options.transpose else grid) is not grid:
        leave_out_summaries(table, replace(options, transpose=False))
    numbers = np.delete(np.arange(1, len(table.lines) + 1), keep_where(table, options))
    ids = _complete_ids(table) if table.ids else list(map(str, numbers))
    index_name, names = table.ids.name or None if table.ids else None, table.names
    for name in options.text_columns:
        if not (positions := named(name, names)) and name != index_name:
            raise AdaSamplingError(f"there is no column {quote(name)}, only {first_few(names, 12)}.")
        for position in positions:
            table.columns[position].is_text = True

    def place(column: int, row: int) -> str:
        return f"{grid.place(column if options.transpose else row)} ({quote(ids[row])})"

    decimal, values = options.decimal or find_decimal(table.columns, grid.sep), []
    for position, column in enumerate(table.columns):
        values.append(typed(column, decimal, partial(place, position)))
        column.content = None
        if position % 100 == 99:  # Arrow would hold on to the text's memory while the numbers take more.
            pa.default_memory_pool().release_unused()
    frame = assembled(values, len(ids), table.matrix)
    frame.index, frame.columns = pd.Index(ids, dtype=TEXT, name=index_name), pd.Index(names, dtype=TEXT)
    return frame


def keep_where(grid: Grid, options: Options) -> np.ndarray:
    """Leave out the rows that fail the conditions, and return where they stood."""
    columns = [*filter(None, [grid.ids]), *grid.columns]
    names = [column.name for column in columns]

    def column_of(name: str) -> Column:
        if not named(name, names):
            raise AdaSamplingError(f"there is no column {quote(name)}, only {first_few(names, 40)}.")
        return columns[locate(name, names, "column")]

    failing = failing_rows(options.where, column_of, options.decimal, grid.sep)
    grid.leave_out(failing, f"{counted(len(failing), 'row')} by {argument('where')}")
    return failing


def plain_ids(grid: Grid) -> list[str]:
    if grid.ids is None:
        return [str(number) for number in range(1, len(grid.lines) + 1)]
    ids = list(map(tidy, grid.ids.cells()))
    # pandas writes whole-number ids as 7157.0 once their column has held a missing value.
    if all(re.fullmatch(r"\d+\.0|", name) for name in ids):
        return [name.removesuffix(".0") for name in ids]
    return ids


def _complete_ids(grid: Grid) -> list[str]:
    ids = plain_ids(grid)
    if grid.ids and "" in ids:
        others = f" ({ids.count(''):,} such rows in all)" if ids.count("") > 1 else ""
        units = "delete the row if it holds units, " if not ids[0] else ""
        raise AdaSamplingError(
            f"{grid.place(ids.index(''))} has no id in column {quote(grid.ids.name)}{others}. "
            f"Fill it in, {units}or set {argument('id_column')} to another column or to 'none'."
        )
    return ids


def _transposed(grid: Grid) -> Grid:
    """Turn the cells before they have types, so that a row of labels becomes a text column."""
    names, columns = _complete_ids(grid), [column for column in grid.columns if not _is_annotation(column)]
    if 0 < len(columns) < len(grid.columns):
        notes = first_few(column.name for column in grid.columns if _is_annotation(column))
        warn(f"Left out text columns that would become rows of the transposed table: {notes}.")
        grid.skipped.append(f"the text columns {notes}")
    if not (columns := columns or grid.columns):
        raise AdaSamplingError(f"it has only ids, so {argument('transpose')} leaves no rows.")
    contents: list | np.ndarray
    if all(column.is_numeric for column in columns):
        contents = np.column_stack([column.content for column in columns])
    else:
        contents = text_columns((column.cells() for column in columns), len(names))
    ids, grid.columns = Column.of("", [column.name for column in columns]), []
    return Grid(list(map(Column, names, contents)), range(len(columns)), ids=ids, skipped=grid.skipped)


def _is_annotation(column: Column) -> bool:
    if column.is_text or column.is_numeric or any(map(is_number, column.cells(5))):
        return column.is_text
    cells = column.cells()
    return not any(map(is_number, cells)) and sum(map(is_word, cells)) > len(cells) / 2
