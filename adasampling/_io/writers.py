"""Writing tables and AnnData files."""

import gzip
import math
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from adasampling._io.output import atomic_output, check_output
from adasampling._io.source import FilePath
from adasampling._messages import first_few, quote, warn
from adasampling.errors import AdaSamplingError

if TYPE_CHECKING:
    from anndata import AnnData

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_BLOCK_CELLS = 100_000
_FORMULA = re.compile(r"\s*(?:=.|[-+@].*[(|!])")
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_table(frame: pd.DataFrame, path: FilePath | None = None) -> None:
    """Write a table, with its index as the first column, whole or not at all.

    The extension chooses the format: .tsv, .txt or .csv, each with or without .gz, or .xlsx.
    Without a path, TSV goes to standard output. Numbers read back exactly.
    """
    if not isinstance(frame, pd.DataFrame):
        raise AdaSamplingError(f"write_table takes a DataFrame, not a {type(frame).__name__}.")
    if path is None:
        _print(frame)
        return
    check_output(path)
    name = Path(path).name.lower()
    with atomic_output(path) as draft:
        if name.endswith(".xlsx"):
            _write_workbook(frame, draft)
            return
        _warn_of_formulas(frame, name)
        lines = _lines(frame, "," if name.endswith((".csv", ".csv.gz")) else "\t")
        with draft.open("wb") as file:
            # Without a name or a time in the gzip header, equal tables give equal files.
            stream = gzip.GzipFile("", "wb", 6, file, mtime=0) if name.endswith(".gz") else file
            with stream:
                stream.writelines(line.encode() for line in lines)


def write_anndata(adata: "AnnData", path: FilePath) -> None:
    """Write an .h5ad file, whole or not at all."""
    import anndata

    check_output(path, (".h5ad",))
    with atomic_output(path) as draft, anndata.settings.override(allow_write_nullable_strings=True):
        try:
            adata.write_h5ad(draft)
        except OSError:
            raise
        except Exception as error:  # anndata's error for a value that it cannot store is a bare Exception.
            cause = " ".join([str(error), *getattr(error, "__notes__", [])])
            raise AdaSamplingError(f"Cannot write {os.fspath(path)}: {cause}") from error


def _print(frame: pd.DataFrame) -> None:
    sys.stdout.flush()
    for line in _lines(frame, "\t"):
        if hasattr(sys.stdout, "buffer"):  # UTF-8 whatever the locale. Notebooks have no buffer.
            sys.stdout.buffer.write(line.encode())
        else:
            sys.stdout.write(line)
    sys.stdout.flush()


def _header(frame: pd.DataFrame) -> list[str]:
    names = ["id" if name in (None, "") else name for name in frame.index.names] + list(frame.columns)
    return ["_".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in names]


def _rows(frame: pd.DataFrame) -> Iterator[list[Any]]:
    """Yield the header and then each row, as Python values with None for a missing one."""
    yield _header(frame)
    step = max(64, _BLOCK_CELLS // (frame.shape[1] + 1))
    for start in range(0, len(frame), step):
        block = frame.iloc[start : start + step]
        cells = np.hstack([block.index.to_frame().to_numpy(object), block.to_numpy(object)])
        cells[pd.isna(cells)] = None
        yield from cells.tolist()


def _lines(frame: pd.DataFrame, sep: str) -> Iterator[str]:
    # Tabs are quoted in CSV too, so that a reader that looks for the separator is not misled.
    needs_quotes = re.compile(rf'[{sep}\t"\r\n]').search

    def spelled(value: Any) -> str:
        if isinstance(value, float):
            return str(value)
        if isinstance(value, bool | np.bool_):
            return str(value).upper()  # R reads "True" as text.
        text = "" if value is None else str(value)
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    for row in _rows(frame):
        yield sep.join(map(spelled, row)) + "\n"


def _warn_of_formulas(frame: pd.DataFrame, name: str) -> None:
    texts = [
        frame.index,
        frame.columns,
        *(cells for _, cells in frame.select_dtypes(exclude="number").items()),
    ]
    found = [cell for cells in texts for cell in cells if isinstance(cell, str) and _FORMULA.match(cell)]
    if found:
        warn(
            f"{name} holds text that a spreadsheet would run as a formula: {first_few(found, 3)}. "
            "It was written unchanged. Write .xlsx to open the table in a spreadsheet."
        )


def _write_workbook(frame: pd.DataFrame, path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(frame) >= _SHEET_ROWS or len(_header(frame)) > _SHEET_COLUMNS:
        raise AdaSamplingError(
            f"A sheet holds {_SHEET_ROWS:,} rows and {_SHEET_COLUMNS:,} columns, too few for a table of "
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
        written = WriteOnlyCell(sheet, text)
        if isinstance(value, int | float) and math.isfinite(value) and not is_id:
            written.data_type = "n"
        else:
            written.data_type, written.number_format = "s", "@"
        return written

    levels = frame.index.nlevels
    try:
        for row in _rows(frame):
            sheet.append([cell(value, position < levels) for position, value in enumerate(row)])
    finally:
        workbook.save(path)  # Also after a failure: only saving removes openpyxl's own temporary file.
