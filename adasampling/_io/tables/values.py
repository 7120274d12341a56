"""Giving each column its type: numbers, truth values or text."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from adasampling._io.tables.columns import Column
from adasampling._io.vocabulary import (
    MISSING_NUMBER,
    MISSING_TEXT,
    NUMBER,
    is_code_heading,
    is_missing,
    is_number,
    plain,
)
from adasampling._messages import first_few, quote, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

TEXT = pd.Series([""]).dtype  # object before pandas 3

_MISSING = pa.array(sorted(MISSING_TEXT | MISSING_NUMBER))
_QUOTED = re.compile(r""""(.*)"|'(.*)'|“(.*)”|‘(.*)’""")
_ENOUGH_PROOF = 10
_TRUTH = {"true": True, "false": False}
_COORDINATES = re.compile(r"\d+(;\d+)*")


def find_decimal(columns: Iterable[Column], sep: str | None) -> str:
    """Find the decimal mark from numbers that can be read only one way, such as 0,5 but not 1,500."""
    texts = [column for column in columns if not column.is_numeric and not column.is_text]
    if sep != ";" and not has_decimal_commas(texts):
        return "."
    proofs: dict[str, list[set[str]]] = {".": [], ",": []}
    doubts: list[tuple[str, str]] = []
    for column in filter(_may_be_measured, texts):
        for mark in proofs:
            marked = column.content.filter(pc.match_substring(column.content, mark))
            sure, unsure = _readings(marked)
            if sure:
                proofs[sure[0][1]].append({cell for cell, _ in sure})
            else:
                doubts += [(cell, column.name) for cell in unsure]
    decimal = max(proofs, key=lambda mark: len(proofs[mark]))
    proof = set().union(*proofs[decimal])
    # A few cells such as "1,2" may be lists, and must not silently turn another column's 1.250 into 1250.
    is_weak = decimal == "," and sep != ";" and len(proof) <= len(doubts)
    if doubt := next((pair for pair in doubts if ("." if is_weak else ",") in pair[0] or sep == ";"), None):
        message = (
            f"{quote(doubt[0])} in column {quote(doubt[1])} may have a decimal mark or a thousands mark. "
            f"Set {argument('decimal')} to '.' or ','."
        )
        if not proof or (is_weak and len(proof) == 1):
            raise AdaSamplingError(message)
        if is_weak and len(proof) < _ENOUGH_PROOF:
            warn(f"{message} It was read as thousands, because of {first_few(sorted(proof), 2)}.")
    return decimal


def has_decimal_commas(columns: Iterable[Column]) -> bool:
    """Tell whether a column of numbers has commas, which may be decimal marks."""
    return any(_holds_comma(column) and _may_be_measured(column) for column in columns)


def _readings(cells: pa.ChunkedArray) -> tuple[list[tuple[str, str]], list[str]]:
    """Return the first numbers that allow one decimal mark, with that mark, and some that allow both."""
    sure, unsure = [], list[str]()
    for cell in (scalar.as_py() for scalar in cells):
        marks = [mark for mark in ".," if NUMBER[mark].fullmatch(plain(cell))]
        if len(marks) == 1:
            sure.append((cell, marks[0]))
        elif marks and len(unsure) < _ENOUGH_PROOF:
            unsure.append(cell)
        if len(sure) == _ENOUGH_PROOF:
            break
    return sure, unsure


def _holds_comma(column: Column) -> bool:
    """Search the bytes of all cells at once, which is far quicker than cell by cell."""
    chunks = [] if column.is_numeric else column.content.chunks
    return any(b"," in bytes(chunk.buffers()[2] or b"") for chunk in chunks)


def _may_be_measured(column: Column) -> bool:
    """Notes and codes say nothing about the decimal mark."""
    first = [cell for cell in column.cells(50) if not is_missing(cell)]
    if not is_mostly_numbers(first) and not is_mostly_numbers(column.cells()):
        return False
    return not _holds_codes(column)


def typed(column: Column, decimal: str, place: Callable[[int], str]) -> Any:
    """Return a column's values. `place` says where a row's cell is, for a message."""
    if column.is_text or _holds_codes(column):
        return _text(column.cells())
    if column.is_numeric:
        return column.content
    numbers, rows = _numbers(column, decimal)
    if not rows:
        return numbers
    cells = column.cells()
    present, strays = {cell for cell in set(cells) if not is_missing(cell)}, {cells[row] for row in rows}
    if all(cell.strip().lower() in _TRUTH for cell in present):
        truths = [_TRUTH.get(cell.strip().lower()) for cell in cells]
        return pd.array(truths, dtype="boolean") if None in truths else np.array(truths)
    if not is_mostly_numbers(cells) or _holds_places(column.name, present, strays):
        return _text(cells)
    stray = cells[rows[0]]
    advice = f"name the column in {argument('text_columns')} if it is not a measurement"
    if is_number(stray):
        advice = f"set {argument('decimal')}, now {quote(decimal)}, or {advice}"
    elif rows == [0]:
        advice = (
            f"delete the row if it holds units, set {argument('header_row')} if it holds names, or {advice}"
        )
    others = f" ({len(rows):,} such cells in all)" if len(rows) > 1 else ""
    raise AdaSamplingError(
        f"{place(rows[0])} has {quote(stray[:80])} among the numbers of column {quote(column.name)}{others}. "
        f"Correct or empty the cell, or {advice}."
    )


def as_numbers(cells: pd.Series, decimal: str | None = None) -> np.ndarray:
    """Turn a column of `columns_in` into float64, or name the line of a cell that is no number."""
    column = Column.of(str(cells.name), cells.tolist())
    numbers, rows = _numbers(column, decimal or find_decimal([column], None))
    if rows:
        raise AdaSamplingError(
            f"{cells.index.name} {cells.index[rows[0]]} has {quote(cells.iloc[rows[0]][:80])} among the "
            f"numbers of column {quote(column.name)}."
        )
    return numbers


def _numbers(column: Column, decimal: str) -> tuple[np.ndarray, list[int]]:
    """Return a column's values, and the rows that hold words."""
    with suppress(ValueError):
        return _clean_numbers(column.content, decimal), []
    cells = column.cells()
    numbers = list(map({cell: number(cell, decimal) for cell in set(cells)}.get, cells))
    return np.array(numbers, np.float64), [row for row, value in enumerate(numbers) if value is None]


def is_mostly_numbers(cells: list[str]) -> bool:
    """Judge by distinct values too, so that a frequent "<LOD" does not make a measurement text."""
    present = {cell for cell in set(cells) if not is_missing(cell)}
    numbers = set(filter(is_number, present))
    words = present - numbers
    count = sum(cell in numbers for cell in cells)
    return len(numbers) > len(words) or 0 < count >= sum(cell in words for cell in cells)


def _holds_places(name: str, cells: set[str], words: set[str]) -> bool:
    """Recognise chromosomes, and positions that featureCounts or MaxQuant list as 301;350."""
    is_named = re.fullmatch(r"chr|chrom|chromosome(.name)?|seqnames?", name, re.IGNORECASE)
    if is_named and any(word in ("X", "Y", "M", "MT", "W", "Z") or ";" in word for word in words):
        return True
    return all(_COORDINATES.fullmatch(cell.strip()) for cell in cells)


def _holds_codes(column: Column) -> bool:
    """Recognise what only looks like a measurement: Entrez ids, and codes of one length such as 007."""
    if is_code_heading(column.name):
        return not any("." in cell and is_number(cell) and not cell.endswith(".0") for cell in column.cells())
    if column.is_numeric or not re.fullmatch("[0-9]{2,}", first := "".join(column.cells(1)).strip()):
        return False
    is_even = pc.all(pc.match_substring_regex(column.content, f"^ *([0-9]{{{len(first)}}}|NA|)$")).as_py()
    return is_even and any(cell.lstrip().startswith("0") for cell in column.cells())


def _clean_numbers(cells: pa.ChunkedArray, decimal: str) -> np.ndarray:
    """Arrow rounds correctly, as R parity needs. It raises a ValueError for any but a plain number."""
    if decimal == ",":
        cells = pc.replace_substring(pc.replace_substring(cells, ".", "'"), ",", ".")
    try:
        return np.array(cells.cast(pa.float64()))
    except ValueError:
        cells = pc.utf8_trim_whitespace(cells)
        return np.array(pc.if_else(pc.is_in(cells, _MISSING), "nan", cells).cast(pa.float64()))


def number(cell: str, decimal: str) -> float | None:
    """Return a cell's value, which is NaN if it is missing, or None for a word."""
    cell = plain(cell)
    if is_missing(cell):
        return np.nan
    if not NUMBER[decimal].fullmatch(cell):
        return None
    digits = re.sub("[, '’]" if decimal == "." else "[. '’]", "", cell)
    return float(digits.replace(",", ".").replace("%", "e-2"))


def _text(cells: list[str]) -> pd.Series:
    return pd.Series([np.nan if cell in MISSING_TEXT else cell for cell in map(tidy, cells)], dtype=TEXT)


def tidy(cell: str) -> str:
    """Remove the padding and invisible characters that text picks up from web pages."""
    return cell.replace("\xa0", " ").replace("\u200b", "").replace("\ufeff", "").strip()


def unquoted(cell: str) -> str:
    cell = tidy(cell)
    return quoted[quoted.lastindex or 0].strip() if (quoted := _QUOTED.fullmatch(cell)) else cell
