"""Reading and writing Parquet."""

import re
from typing import Any, BinaryIO

import numpy as np
import pandas as pd
import pyarrow as pa

from adasampling._io import limits
from adasampling._io.source import parsing
from adasampling._io.tables.columns import Column, Grid
from adasampling._io.vocabulary import names_ids

_UNNAMED = re.compile(r"__index_level_\d+__|__null_dask_index__")


def parquet_grid(data: bytes) -> Grid:
    """Read the columns, with the index that pandas stores last, or only describes, put first."""
    from pyarrow.parquet import ParquetFile

    with parsing("Parquet file"):
        file = ParquetFile(pa.BufferReader(data))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        limits.check(sum(group.total_byte_size for group in groups), limits.FILE_BYTES, "unpacked bytes")
        table = file.read(use_threads=False)
        levels = (table.schema.pandas_metadata or {}).get("index_columns", [])
        columns = list(map(_column, table.column_names, table.columns))
        columns.sort(key=lambda column: column.name not in levels and not _UNNAMED.fullmatch(column.name))
        for column in [column for column in columns if _UNNAMED.fullmatch(column.name)]:
            column.counts_rows = _are_row_numbers(column)
            column.name = "" if column is columns[0] or column.counts_rows else column.name
        grid = Grid(columns, range(1, len(table) + 1))
        if levels and isinstance(levels[0], dict):
            _add_range(grid, table.select([]).to_pandas().index)
    return grid


def _are_row_numbers(column: Column) -> bool:
    """Filtering, sorting and joining frames leave small whole numbers. Large ones may be Entrez ids."""
    largest = max(100, 10 * len(column.content))
    return column.is_numeric and bool(np.isin(column.content, np.arange(largest + 1)).all())


def _add_range(grid: Grid, index: pd.Index) -> None:
    column = _column("" if index.name is None else str(index.name), pa.chunked_array([index.to_numpy()]))
    if column.name and column.name not in grid.names:
        column.counts_rows = not names_ids(column.name) or index.min() in (0, 1)
        grid.columns.insert(0, column)
    else:
        grid.spare_ids = column


def _column(name: str, values: pa.ChunkedArray) -> Column:
    kind = values.type
    if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        numbers = np.array(values.cast(pa.float64(), safe=False), dtype=np.float64)
        if not pa.types.is_integer(kind) or not (np.abs(numbers) >= 2**53).any():  # Longer ones are codes.
            return Column(name, numbers)
    cells = ("" if value is None else str(value) for value in values.to_pylist())
    return Column.of(name, cells, is_text=not (pa.types.is_boolean(kind) or pa.types.is_null(kind)))


def write_parquet(frame: pd.DataFrame, names: list[str], file: BinaryIO) -> None:
    """Write the index as ordinary first columns, which every program reads alike."""
    from pyarrow.parquet import write_table

    columns = [cells for part in (frame.index.to_frame(), frame) for _, cells in part.items()]
    write_table(pa.Table.from_arrays(list(map(_array, columns)), names), file)


def _array(cells: pd.Series) -> Any:
    try:
        return pa.array(cells)
    except (pa.ArrowException, OverflowError):  # a column of mixed types
        return pa.array(cells.map(str, na_action="ignore"), pa.string())
