"""Making a DataFrame from a grid: choosing the ids, turning the table, and typing its columns."""

import re
from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd

from adasampling._io.columns import Column, Grid, joined_columns
from adasampling._io.options import Options, locate, named
from adasampling._io.values import TEXT, find_decimal, is_mostly_numbers, tidy, typed
from adasampling._io.vocabulary import is_code_heading, is_missing, is_number, is_word, names_ids
from adasampling._messages import counted, first_few, quote, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

# What R and pandas call a column of row names that they read without a heading.
_NO_NAME = ("", "Unnamed: 0", "...1", "X")
_TOTALS = ("total", "totals", "grand total", "sum")


def to_frame(grid: Grid, options: Options) -> pd.DataFrame:
    """Build the table. The grid is emptied on the way, to free its text."""
    if not grid.lines or not grid.columns:
        raise AdaSamplingError("it holds no data.")
    id_column = _take_id_column(grid, options)
    ids = _ids(grid, id_column)
    index_name = id_column.name or None if id_column else None
    columns = grid.columns
    if unnamed := [position for position, column in enumerate(columns) if not column.name]:
        for position in unnamed:
            columns[position].name = f"unnamed_{position + 1}"
        names = first_few(columns[position].name for position in unnamed)
        warn(f"The header gives no name to {counted(len(unnamed), 'column')}, now called {names}.")
    if options.transpose:
        columns, ids = _transposed(columns, ids)
        index_name = None

    def place(column: int, row: int) -> str:
        return f"{grid.place(column if options.transpose else row)} ({quote(ids[row])})"

    column_names = [column.name for column in columns]
    for name in options.text_columns:
        positions = named(name, column_names)
        if not positions and name != index_name:
            raise AdaSamplingError(f"there is no column {quote(name)}, only {first_few(column_names, 12)}.")
        for position in positions:
            columns[position].is_text = True
    frame = _typed_frame(columns, options.decimal or find_decimal(columns, grid.sep), place, len(ids))
    frame.index = pd.Index(ids, dtype=TEXT, name=index_name)
    frame.columns = pd.Index(column_names, dtype=TEXT)
    return _without_totals(frame)


def _typed_frame(
    columns: list[Column], decimal: str, place: Callable[[int, int], str], length: int
) -> pd.DataFrame:
    values = {}
    for position, column in enumerate(columns):
        values[position] = typed(column, decimal, partial(place, position))
        column.content = ""
    return pd.DataFrame(values, index=pd.RangeIndex(length))


def _take_id_column(grid: Grid, options: Options) -> Column | None:
    columns = grid.columns
    names = [column.name for column in columns]
    if options.id_column is False or (options.id_column == "none" and "none" not in names):
        return None
    position = None if options.id_column is None else locate(options.id_column, names, "column")
    has_counter = len(columns) > 1 and is_row_counter(names[0], columns[0].cells())
    if position is None:
        if has_counter and names[1] not in options.text_columns and _follows_counter_as_ids(columns[1]):
            position = 1
        else:
            position = _find_id_column(columns, options)
    if position is None:
        return None
    column = columns.pop(position)
    if position and has_counter:
        del columns[0]
    elif position and not columns[0].name:
        columns[0].name, columns[0].is_text = "row_names", True
    return column


def is_row_counter(name: str, cells: list[str]) -> bool:
    """Recognise the row numbers that R and pandas write by default."""
    start = 0 if cells[:1] == ["0"] else 1
    return name in _NO_NAME and all(cell.strip() == str(number) for number, cell in enumerate(cells, start))


def _follows_counter_as_ids(column: Column) -> bool:
    cells = column.cells()
    if not all(map(str.strip, cells)) or re.search("(?<!ref)seq|window", column.name, re.IGNORECASE):
        return False
    return _is_named_as_ids(column.name, cells) or (_kind(cells) == "text" and len(set(cells)) == len(cells))


def _find_id_column(columns: list[Column], options: Options) -> int | None:
    first, cells = columns[0], columns[0].cells()
    kind, is_distinct = _kind(cells), _is_distinct(cells)
    may_be_ids = first.name not in options.text_columns
    if not first.name or (_is_named_as_ids(first.name, cells) and (may_be_ids or is_distinct)):
        return 0
    if may_be_ids and kind == "text" and is_distinct:
        return 0
    for position, column in enumerate(columns[1:], 1):
        if names_ids(column.name) and column.name not in options.text_columns:
            others = column.cells()
            if len(set(others)) == len(others) and _is_named_as_ids(column.name, others):
                return position
    if may_be_ids and kind == "whole" and is_distinct:
        warn(
            f"The first column, {quote(first.name)}, holds whole numbers and was taken as the ids. Set "
            f"{argument('id_column')} to its name to confirm that, or to 'none' if it is a measurement."
        )
        return 0
    return 0 if may_be_ids and kind == "text" else None


def _is_named_as_ids(name: str, cells: list[str]) -> bool:
    """A name is not enough: "protein" may head amounts, and "positive" zeros and ones."""
    if is_code_heading(name):
        return True
    if not names_ids(name):
        return False
    kind = _kind(cells)
    return kind == "text" or (kind == "whole" and (_is_distinct(cells) or name.lower() == "gene"))


def _is_distinct(cells: list[str]) -> bool:
    return len(set(cells)) >= 0.9 * len(cells)


def _kind(cells: list[str]) -> str:
    present = [cell.strip() for cell in cells[:2000] if not is_missing(cell)]
    if present and all(cell.lower() in ("true", "false") for cell in present):
        return "measurement"
    if not is_mostly_numbers(present):
        return "text" if present or cells[0].strip() else "measurement"
    numbers = list(filter(is_number, present))
    # Padded codes and RIKEN clones, such as 2310009E13, are never measurements.
    if any(re.fullmatch(r"0\d+|\d{7}E\d\d", cell) for cell in numbers):
        return "text"
    return "whole" if all(re.fullmatch(r"\d+(\.0)?", cell) for cell in numbers) else "measurement"


def _ids(grid: Grid, column: Column | None) -> list[str]:
    if column is None:
        return [str(number) for number in range(1, len(grid.lines) + 1)]
    ids = list(map(tidy, column.cells()))
    if "" in ids:
        others = f" ({ids.count(''):,} such rows in all)" if ids.count("") > 1 else ""
        units = "delete the row if it holds units, " if not ids[0] else ""
        raise AdaSamplingError(
            f"{grid.place(ids.index(''))} has no id in column {quote(column.name)}{others}. "
            f"Fill it in, {units}or set {argument('id_column')} to another column or to 'none'."
        )
    # pandas writes whole-number ids as 7157.0 once their column has held a missing value.
    if all(re.fullmatch(r"\d+\.0", name) for name in ids):
        return [name.removesuffix(".0") for name in ids]
    return ids


def _transposed(columns: list[Column], ids: list[str]) -> tuple[list[Column], list[str]]:
    """Turn the cells before they have types, so that a row of labels becomes a text column."""
    notes = {position for position, column in enumerate(columns) if _is_annotation(column)}
    if 0 < len(notes) < len(columns):
        names = first_few(columns[position].name for position in sorted(notes))
        warn(f"Left out text columns that would become rows of the transposed table: {names}.")
        columns[:] = [column for position, column in enumerate(columns) if position not in notes]
    if not columns:
        raise AdaSamplingError(f"it has only ids, so {argument('transpose')} leaves no rows.")
    contents: list[str] | np.ndarray
    if all(isinstance(column.content, np.ndarray) for column in columns):
        contents = np.column_stack([column.content for column in columns])
    else:
        contents = joined_columns((column.cells() for column in columns), len(ids))
    new_ids = [column.name for column in columns]
    columns.clear()
    return [Column(name, content) for name, content in zip(ids, contents, strict=True)], new_ids


def _is_annotation(column: Column) -> bool:
    if column.is_text or not isinstance(column.content, str):
        return column.is_text
    cells = column.cells()
    return not any(map(is_number, cells)) and sum(map(is_word, cells)) > len(cells) / 2


def _without_totals(frame: pd.DataFrame) -> pd.DataFrame:
    if len(frame) < 3 or frame.index[-1].lower().rstrip(":") not in _TOTALS:
        return frame
    numbers = frame.select_dtypes("float64").to_numpy()
    with np.errstate(all="ignore"):
        is_sum = np.isclose(np.nansum(numbers[:-1], axis=0), numbers[-1], rtol=1e-3)
    if not is_sum.any() or not (is_sum | np.isnan(numbers[-1])).all():
        return frame
    warn(f"Left out the last row, {quote(frame.index[-1])}, which holds the sums of the columns.")
    return frame.iloc[:-1].copy()
