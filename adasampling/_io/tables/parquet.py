"""Reading and writing Parquet."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from adasampling._io import limits
from adasampling._io.source import parsing
from adasampling._io.tables.columns import Column, Grid


def parquet_grid(data: bytes) -> Grid:
    """Read the columns, with the index that pandas stores last put first."""
    from pyarrow.parquet import ParquetFile

    with parsing("Parquet file"):
        file = ParquetFile(pa.BufferReader(data))
        limits.check_shape(file.metadata.num_rows, file.metadata.num_columns)
        table = file.read(use_threads=False)
        index = (table.schema.pandas_metadata or {}).get("index_columns", [])
        pairs = sorted(
            zip(table.column_names, table.columns, strict=True), key=lambda pair: pair[0] not in index
        )
        columns = [_column("" if name == "__index_level_0__" else name, values) for name, values in pairs]
    return Grid(columns, range(1, len(table) + 1))


def _column(name: str, values: pa.ChunkedArray) -> Column:
    kind = values.type
    if pa.types.is_floating(kind) or pa.types.is_integer(kind) or pa.types.is_decimal(kind):
        numbers = np.array(values.cast(pa.float64(), safe=False), dtype=np.float64)
        if not pa.types.is_integer(kind) or not (np.abs(numbers) >= 2**53).any():  # Longer ones are codes.
            return Column(name, numbers)
    cells = ("" if value is None else str(value) for value in values.to_pylist())
    return Column.of(name, cells, is_text=not (pa.types.is_boolean(kind) or pa.types.is_null(kind)))


def write_parquet(frame: pd.DataFrame, names: list[str], path: Path) -> None:
    """Write the index as ordinary first columns, which every program reads alike."""
    from pyarrow.parquet import write_table

    columns = [cells for part in (frame.index.to_frame(), frame) for _, cells in part.items()]
    with path.open("wb") as file:
        write_table(pa.Table.from_arrays(list(map(_array, columns)), names), file)


def _array(cells: pd.Series) -> Any:
    try:
        return pa.array(cells)
    except (pa.ArrowException, OverflowError):  # a column of mixed types
        return pa.array(cells.map(str, na_action="ignore"), pa.string())
