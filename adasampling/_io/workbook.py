"""Reading a sheet of an .xlsx workbook as rows of text."""

import datetime
import io
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing
from itertools import islice
from typing import Any

from adasampling._io import limits
from adasampling._io.columns import number_text
from adasampling._io.delimited import Row
from adasampling._io.options import Options, locate
from adasampling._io.source import parsing
from adasampling._messages import first_few
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_ADVICE = "Save the sheet as CSV."


def sheet_rows(data: bytes, options: Options, *, is_list: bool = False) -> Iterator[Row]:
    from openpyxl import load_workbook

    with parsing(".xlsx workbook"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.check(size, limits.unpacked_bytes(len(data), limits.WORKBOOK_BYTES), limits.UNPACKED, _ADVICE)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which are not read.
            workbook = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
        with closing(workbook):
            yield from _rows(_choose(workbook.worksheets, options, is_list), options.decimal or ".")


def _choose(sheets: list[Any], options: Options, is_list: bool) -> Any:
    if options.sheet is not None:
        return sheets[locate(options.sheet, [sheet.title.strip() for sheet in sheets], "sheet")]
    used = [sheet for sheet in sheets if sheet.sheet_state == "visible" and next(_rows(sheet, "."), None)]
    if len(used) > 1 and not is_list:
        # A single column, such as a "Read me" sheet has, may be a list but is no table.
        used = [sheet for sheet in used if _has_columns(sheet)] or used
    if len(used) > 1:
        names = first_few((sheet.title for sheet in used), 12)
        raise AdaSamplingError(f"it has several sheets: {names}. Choose one with {argument('sheet')}.")
    return (used or sheets)[0]


def _has_columns(sheet: Any) -> bool:
    return any(len(row.filled()) > 1 for row in islice(_rows(sheet, "."), 100))


def _rows(sheet: Any, decimal: str) -> Iterator[Row]:
    """Yield the rows that hold anything, and a blank one for each gap between them."""
    sheet.reset_dimensions()  # Many programs record the wrong size, which would cut rows off.
    count = previous = 0
    for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
        count += len(values) or 1
        limits.check(count, limits.WORKBOOK_CELLS, "cells in a sheet", _ADVICE)
        cells = ["" if value is None else _text(value, decimal) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells:
            if 0 < previous < line - 1:
                yield Row(line - 1, [])
            yield Row(line, cells)
            previous = line


def _text(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return number_text(value).replace(".", decimal)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)
