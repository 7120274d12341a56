"""Reading the body of a large text file with Arrow, where that gives what the csv module would."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from adasampling._io import limits
from adasampling._io.tables.columns import Column, Grid
from adasampling._io.tables.options import Options
from adasampling._io.tables.values import has_decimal_commas
from adasampling._io.vocabulary import MISSING_NUMBER, MISSING_TEXT, is_code_heading, names_ids

FEWEST_CELLS = 50_000
_BLOCK_BYTES = 3_000_000
_MOST_INSERTS = 50  # pandas warns of a frame in many more pieces.
_SAMPLE_LINES = 50
_MAY_BE_IDS = 3  # Row numbers may come before the ids, and twice.


def bulk_columns(lines: list[str], names: list[str], grid: Grid, options: Options) -> list[Any]:
    """Return the columns if every line is a plain row with a cell for each name, and otherwise none."""
    sep, is_small = grid.sep, len(lines) * len(names) <= FEWEST_CELLS
    if is_small or not sep or not sep.isascii() or not all(_is_plain(line, sep) for line in lines):
        return []
    limits.check_shape(len(lines), len(names))
    # Keeping the text of numbers would take more time and memory than all the rest.
    if numeric := _measurements(lines, names, sep, options):
        matrix = np.empty((len(names), len(lines)))  # Its unused rows take no memory.
        columns = _parsed(lines, len(names), sep, numeric, matrix)
        if columns and not has_decimal_commas(map(Column, names, columns)):
            grid.matrix = matrix
            return columns
        del matrix, columns
    return _parsed(lines, len(names), sep)


def assembled(values: list[Any], length: int, matrix: np.ndarray | None) -> pd.DataFrame:
    """Make a frame of typed columns. It takes over a grid's matrix, where a copy would double the memory."""
    others = {at: column for at, column in enumerate(values) if column.dtype != np.float64}
    if matrix is None or len(others) > _MOST_INSERTS:
        return pd.DataFrame(dict(enumerate(values)), index=pd.RangeIndex(length))
    floats = [at for at in range(len(values)) if at not in others]
    for row, position in enumerate(floats):  # Each moves up, so none is overwritten before its turn.
        matrix[row] = values[position]
    frame = pd.DataFrame(matrix[: len(floats)].T, columns=floats, copy=False)
    for position, column in others.items():
        frame.insert(position, position, column)
    return frame


def _measurements(lines: list[str], names: list[str], sep: str, options: Options) -> set[int]:
    """Find the columns that start with plain numbers, and whose spelling cannot matter."""
    is_chosen_by_number = str(options.id_column).isdecimal() and int(str(options.id_column)) > _MAY_BE_IDS
    if sep == ";" or options.decimal == "," or options.transpose or is_chosen_by_number:
        return set()
    asked_for = {"", str(options.id_column).strip(), *map(str.strip, options.columns_named())}
    sample = _parsed(lines[:_SAMPLE_LINES], len(names), sep)
    return {
        position
        for position, (name, cells) in enumerate(zip(names, sample, strict=False))
        if position >= _MAY_BE_IDS
        and not (name in asked_for or is_code_heading(name) or names_ids(name))
        and _are_amounts(cells)
    }


def _are_amounts(cells: pa.ChunkedArray) -> bool:
    """Digits of one length may turn out to be padded codes, and an empty column to be text."""
    present = [cell.strip() for cell in cells.to_pylist() if cell.strip() not in MISSING_TEXT]
    try:
        pa.array(present, pa.string()).cast(pa.float64())
    except pa.ArrowInvalid:
        return False
    lengths = set(map(len, present))
    return bool(present) and (len(lengths) > 1 or lengths == {1} or not "".join(present).isdecimal())


def _parsed(
    lines: list[str], width: int, sep: str, numeric: Collection[int] = (), matrix: Any = None
) -> list[Any]:
    """Put the numeric columns into their rows of the matrix, and keep the other columns as text."""
    from pyarrow import csv

    texts: dict[int, list[pa.Array]] = {position: [] for position in range(width) if position not in numeric}
    measured = sorted(numeric)
    types = {str(position): pa.string() if position in texts else pa.float64() for position in range(width)}
    splitting = csv.ParseOptions(delimiter=sep)
    missing = sorted(MISSING_TEXT | MISSING_NUMBER)
    converting = csv.ConvertOptions(column_types=types, null_values=missing, check_utf8=False)
    step = max(256, _BLOCK_BYTES // max(map(len, lines)))
    for start in range(0, len(lines), step):
        part = lines[start : start + step]
        data = "\n".join([*part, ""]).encode()
        reading = csv.ReadOptions(column_names=list(types), block_size=len(data) + 1, use_threads=False)
        try:
            block = csv.read_csv(pa.BufferReader(data), reading, splitting, converting)
        except pa.ArrowInvalid:
            return []
        if len(block) != len(part):
            return []
        if measured:
            (batch,) = block.select(measured).combine_chunks().to_batches()
            numbers = batch.to_tensor(null_to_nan=True, row_major=False).to_numpy()
            matrix[measured, start : start + step] = numbers.T
        for position, chunks in texts.items():
            chunks += block.column(position).chunks
    return [pa.chunked_array(texts[at]) if at in texts else matrix[at] for at in range(width)]


def _is_plain(line: str, sep: str) -> bool:
    """Comments, blank rows, padding and unusual quoting are for the rules of the ordinary route."""
    if line.lstrip(f'{sep}" \t\xa0')[:1] in ("", "#"):
        return False
    if " " in line and (line[0] == " " or f"{sep} " in line or line[-1] == sep == " "):
        return False
    if '"' not in line:
        return True
    first, *between, last = line.split('"')[::2] if line.count('"') % 2 == 0 else ["?", "?"]
    is_around_cells = all(part[:1] == sep == part[-1:] for part in between)
    return is_around_cells and first[-1:] in ("", sep) and last[:1] in ("", sep) and '\\"' not in line
