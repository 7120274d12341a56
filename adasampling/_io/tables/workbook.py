"""Reading a sheet of a workbook (.xlsx, .xls or .ods) as rows of text."""

import datetime
import io
import re
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any
from xml.etree import ElementTree

from adasampling._io import limits
from adasampling._io.source import parsing
from adasampling._io.tables.columns import number_text
from adasampling._io.tables.delimited import Row
from adasampling._io.tables.options import Options, locate
from adasampling._messages import first_few
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_ADVICE = "Save the sheet as CSV."
_FILLED_CELL = re.compile(rb'c [^>]*?\br="([A-Z]{1,3})([0-9]+)"[^>]*+(?<!/)>')


def sheet_rows(data: bytes, options: Options) -> Iterator[Row]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with parsing("workbook"):
        members: dict[str, str] = {}
        if data.startswith(b"PK"):
            archive = zipfile.ZipFile(io.BytesIO(data))
            members = _sheet_members(archive, len(data))
        try:
            workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        except CalamineError as error:
            raise AdaSamplingError(
                f"it is damaged, has a password, or is no workbook ({error}). Save it as plain .xlsx."
            ) from None
        sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        if options.sheet is not None:
            sheets = [sheets[locate(options.sheet, [sheet.name.strip() for sheet in sheets], "sheet")]]
        else:
            sheets = [sheet for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        for member in filter(None, (members.get(sheet.name) for sheet in sheets)):
            _check_extent(archive, member)
        chosen = _only_one_in_use([workbook.get_sheet_by_name(s.name) for s in sheets], options.is_list)
        yield from _rows(chosen, options.decimal or ".")


def _only_one_in_use(sheets: list[Any], is_list: bool) -> Any:
    used = [sheet for sheet in sheets if next(_rows(sheet, "."), None)]
    if len(used) > 1 and not is_list:
        # A single column, such as a "Read me" sheet has, may be a list but is no table.
        used = [s for s in used if any(len(row.filled()) > 1 for row in islice(_rows(s, "."), 100))] or used
    if len(used) > 1:
        names = first_few((sheet.name for sheet in used), 12)
        raise AdaSamplingError(f"it has several sheets: {names}. Choose one with {argument('sheet')}.")
    if not used:
        raise AdaSamplingError("it is empty.")
    return used[0]


def _sheet_members(archive: zipfile.ZipFile, packed_bytes: int) -> dict[str, str]:
    """Check the archive, and return where each sheet of an .xlsx file is in it."""
    size, names = sum(member.file_size for member in archive.infolist()), archive.namelist()
    limits.check_unpacked(size, packed_bytes, limits.WORKBOOK_BYTES, _ADVICE)
    if "content.xml" not in names and not any(name.startswith("xl") for name in names):
        raise AdaSamplingError(
            f"it is a zip archive of {first_few(names, 3)}, not a workbook. Unpack it first."
        )
    if "xl/workbook.xml" not in names:
        return {}
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {
        link.get("Id"): "xl/" + link.get("Target", "").lstrip("/").removeprefix("xl/") for link in links
    }
    return {
        sheet.attrib["name"]: targets[value]
        for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
        for key, value in sheet.items()
        if key.endswith("}id") and targets.get(value) in names
    }


def _check_extent(archive: zipfile.ZipFile, member: str) -> None:
    """calamine allocates the rectangle around the filled cells, and ends the process if it cannot."""
    count, width, rest = 0, 0, b""
    with archive.open(member) as file:
        while chunk := file.read(1 << 22):  # Counting is much quicker, so a huge sheet is refused here.
            count += chunk.count(b"</c>")
            limits.check(count, limits.WORKBOOK_CELLS, "cells in a sheet", _ADVICE)
        file.seek(0)
        while chunk := file.read(1 << 22):
            cells, rest = _FILLED_CELL.findall(rest + chunk), chunk[-200:]
            for letters in {letters for letters, _ in cells}:
                width = max(width, sum((code - 64) * 26**at for at, code in enumerate(reversed(letters))))
            height = max(map(int, {row for _, row in cells}), default=0)
            limits.check(
                width * height, limits.WORKBOOK_CELLS, "cells in a sheet, up to its last filled one", _ADVICE
            )


def _rows(sheet: Any, decimal: str) -> Iterator[Row]:
    """Yield the rows from the sheet's first, without the empty cells at their ends."""
    for line, values in enumerate(sheet.iter_rows() if sheet.start else (), 1):
        cells = [value if isinstance(value, str) else _text(value, decimal) for value in values]
        while cells and not cells[-1].strip():
            cells.pop()
        if cells or line > sheet.start[0] + 1:
            yield Row(line, cells)


def _text(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return number_text(value).replace(".", decimal)
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)
