"""Writing tables."""

import gzip
import io
import math
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from adasampling._io.output import atomic_output, check_output
from adasampling._io.tables.parquet import write_parquet
from adasampling._messages import first_few, quote, warn
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_BLOCK_CELLS = 100_000
_FORMULA = re.compile(r"\s*(?:=.|[-+@]\s*[^\W\d]|[-+@].*[(|!]|[-+][\d.]+[-+*/^])")
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")  # A reader would take such text for a coded character.
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_table(frame: pd.DataFrame, path: FilePath | None = None) -> None:
    """Write a table, with its index as the first column, whole or not at all.

    The extension chooses the format: .tsv, .txt or .csv, each with or without .gz, .xlsx or .parquet.
    Without a path, TSV goes to standard output. Numbers read back exactly. Only in a terminal are the columns
    aligned and the numbers rounded.
    """
    if not isinstance(frame, pd.DataFrame):
        raise AdaSamplingError(f"write_table takes a DataFrame, not a {type(frame).__name__}.")
    if path is None:
        _print(frame)
        return
    check_output(path)
    name = Path(path).name.lower()
    with atomic_output(path) as draft, draft.open("wb") as file:
        if name.endswith(".xlsx"):
            file.write(_workbook(frame))
        elif name.endswith(".parquet"):
            write_parquet(frame, _header(frame), file)
        else:
            _warn_of_formulas(frame, name)
            lines = _lines(frame, "," if name.endswith((".csv", ".csv.gz")) else "\t")
            # Without a name or a time in the gzip header, equal tables give equal files.
            with gzip.GzipFile("", "wb", 6, file, mtime=0) if name.endswith(".gz") else file as stream:
                stream.writelines(line.encode() for line in lines)


def _print(frame: pd.DataFrame) -> None:
    sys.stdout.flush()
    for line in _aligned(frame) if sys.stdout.isatty() else _lines(frame, "\t"):
        if hasattr(sys.stdout, "buffer"):  # UTF-8 whatever the locale. Notebooks have no buffer.
            rest = line.encode()
            while rest:  # Under python -u, a write may take only a part.
                rest = rest[sys.stdout.buffer.write(rest) :]
        else:
            sys.stdout.write(line)
    sys.stdout.flush()


def _aligned(frame: pd.DataFrame) -> Iterator[str]:
    """Lay the table out for a person: numbers to the right, and with as many decimals as their neighbours."""
    levels, columns = frame.index.nlevels, []
    dtypes = [*frame.index.to_frame().dtypes, *frame.dtypes]
    for position, (name, *values) in enumerate(np.vstack(list(_blocks(frame))).T.tolist()):
        is_number = position >= levels and dtypes[position].kind in "iuf"
        cells = [name, *(_rounded(values) if is_number else map(_spelled, values))]
        cells = [_CONTROL.sub(" ", cell) for cell in cells]
        width = max(map(len, cells))
        columns.append([cell.rjust(width) if is_number else cell.ljust(width) for cell in cells])
    return ("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def _rounded(values: list[Any]) -> Iterator[str]:
    is_whole = all(value is None or float(value).is_integer() for value in values)
    for value in values:
        if value is None:
            yield ""
        elif value and not 0.001 <= abs(value) < 1e15:
            yield f"{value:.1e}"
        else:
            yield f"{value:.0f}" if is_whole else f"{value:.3f}"


def _spelled(value: Any) -> str:
    if isinstance(value, bool | np.bool_):
        return str(value).upper()  # R reads "True" as text.
    return "" if value is None else str(value)


def _header(frame: pd.DataFrame) -> list[str]:
    names = ["id" if name in (None, "") else name for name in frame.index.names] + list(frame.columns)
    return ["_".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in names]


def _blocks(frame: pd.DataFrame) -> Iterator[np.ndarray]:
    """Yield the header and then some rows at a time, as Python values with None for a missing one."""
    yield np.array([_header(frame)], dtype=object)
    step = max(64, _BLOCK_CELLS // (frame.shape[1] + 1))
    for start in range(0, len(frame), step):
        block = frame.iloc[start : start + step]
        cells = np.hstack([block.index.to_frame().to_numpy(object), block.to_numpy(object)])
        cells[pd.isna(cells)] = None
        yield cells


def _lines(frame: pd.DataFrame, sep: str) -> Iterator[str]:
    # Tabs are quoted in CSV too, so that a reader that looks for the separator is not misled.
    needs_quotes = re.compile(rf'[{sep}\t"\r\n]').search

    def spelled(value: Any) -> str:
        if isinstance(value, float):
            return str(value)
        text = _spelled(value)
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    def spelled_column(cells: list[Any]) -> Iterable[str]:
        """Most columns are all numbers or all plain text, and need no look at each cell."""
        kinds = set(map(type, cells))
        if kinds <= {float, int}:
            return map(str, cells)
        return cells if kinds == {str} and not needs_quotes("".join(cells)) else map(spelled, cells)

    for block in _blocks(frame):
        columns = map(spelled_column, block.T.tolist())
        yield "\n".join(map(sep.join, zip(*columns, strict=True))) + "\n"


def _warn_of_formulas(frame: pd.DataFrame, name: str) -> None:
    columns = (cells for _, cells in frame.select_dtypes(exclude="number").items())
    texts = chain(frame.index, frame.columns, *columns)
    found = [cell for cell in texts if isinstance(cell, str) and _FORMULA.match(cell)]
    if found:
        warn(
            f"{name} holds text that a spreadsheet would run as a formula: {first_few(found, 3)}. "
            "It was written unchanged. Write .xlsx to open the table in a spreadsheet."
        )


def _workbook(frame: pd.DataFrame) -> bytes:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(frame) >= SHEET_ROWS or len(_header(frame)) > _SHEET_COLUMNS:
        raise AdaSamplingError(
            f"A sheet holds {SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns, too few for a table of "
            f"{len(frame):,} × {frame.shape[1]:,} with its header and ids. Write .tsv instead."
        )
    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet("adasampling")
    sheet.freeze_panes = "B2"

    def cell(value: Any, is_id: bool) -> Any:
        value = value.item() if isinstance(value, np.number | np.bool_) else value
        if value is None or (isinstance(value, bool) and not is_id):
            return value
        text = str(value)
        if len(text) > _CELL_CHARACTERS or _NOT_XML.search(text):
            raise AdaSamplingError(
                f"A sheet cannot hold {quote(text[:40])}, which is too long or has a control character. "
                "Write .tsv instead."
            )
        # With the type set here, "=A1" stays text, and a number keeps the 17th digit, which openpyxl drops.
        written = WriteOnlyCell(sheet, _ESCAPE.sub("_x005F_", text))
        if isinstance(value, int | float) and math.isfinite(value) and not is_id:
            written.data_type = "n"
        else:
            written.data_type, written.number_format = "s", "@"
        return written

    levels, image = frame.index.nlevels, io.BytesIO()
    try:
        for row in chain.from_iterable(_blocks(frame)):
            sheet.append([cell(value, position < levels) for position, value in enumerate(row)])
        workbook.save(image)
    except BaseException:
        # Left open, the sheet's streams print tracebacks. openpyxl removes its temporary file at exit.
        for _ in range(2):
            with suppress(Exception):
                sheet.close()
        raise
    return image.getvalue()
