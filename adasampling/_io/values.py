"""Giving each column its type: numbers, truth values or text."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from adasampling._io.columns import JOINT, Column
from adasampling._io.vocabulary import (
    MISSING_NUMBER,
    MISSING_TEXT,
    NUMBER,
    is_code_heading,
    is_missing,
    is_number,
    plain,
)
from adasampling._messages import quote
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

TEXT = pd.Series([""]).dtype  # object before pandas 3

_AS_NAN = dict.fromkeys(MISSING_TEXT | MISSING_NUMBER, "nan")
_QUOTED = re.compile(r""""(.*)"|'(.*)'|“(.*)”|‘(.*)’""")
_TRUTH = {"true": True, "false": False}
_CELLS_WITH = {mark: re.compile(rf"(?<![^\0])[^\0A-DF-Za-df-z{mark}]*+[{mark}][^\0]*") for mark in ".,"}


def find_decimal(columns: Iterable[Column], sep: str | None) -> str:
    """Find the decimal mark from numbers that can be read only one way, such as 0,5 but not 1,500."""
    texts = [
        (column.name, column.content)
        for column in columns
        if isinstance(column.content, str) and not column.is_text
    ]
    if sep != ";" and not any("," in text for _, text in texts):
        return "."
    votes = {".": 0, ",": 0}
    doubt = None
    for name, text in texts:
        for mark in (mark for mark in votes if mark in text):
            for found in _CELLS_WITH[mark].finditer(text):
                readings = [decimal for decimal in votes if NUMBER[decimal].fullmatch(plain(found[0]))]
                if len(readings) == 1:
                    votes[readings[0]] += 1
                    break
                if readings and (mark == "," or sep == ";"):
                    doubt = doubt or f"{quote(found[0])} in column {quote(name)}"
    if doubt and not any(votes.values()):
        raise AdaSamplingError(
            f"{doubt} may have a decimal mark or a thousands mark. Set {argument('decimal')} to '.' or ','."
        )
    return max(votes, key=votes.__getitem__)


def typed(column: Column, decimal: str, place: Callable[[int], str]) -> Any:
    """Return a column's values. `place` says where a row's cell is, for a message."""
    if column.is_text or _holds_codes(column):
        return _text(column.cells())
    if not isinstance(column.content, str):
        return column.content
    with suppress(ValueError):
        return _clean_numbers(column.content, decimal)
    cells = column.cells()
    numbers = {cell: _number(cell, decimal) for cell in set(cells)}
    strays = {cell for cell, number in numbers.items() if number is None}
    if not strays:
        return np.array([numbers[cell] for cell in cells], dtype=np.float64)
    present = {cell for cell in numbers if not is_missing(cell)}
    if all(cell.strip().lower() in _TRUTH for cell in present):
        truths = [_TRUTH.get(cell.strip().lower()) for cell in cells]
        return pd.array(truths, dtype="boolean") if None in truths else np.array(truths)
    if not is_mostly_numbers(cells) or _holds_chromosomes(column.name, strays):
        return _text(cells)
    rows = [row for row, cell in enumerate(cells) if cell in strays]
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


def numbers_of(column: Column, decimal: str, place: Callable[[int], str]) -> np.ndarray:
    with suppress(ValueError):
        return _clean_numbers(str(column.content), decimal)
    cells = column.cells()
    numbers = [_number(cell, decimal) for cell in cells]
    if None in numbers:
        row = numbers.index(None)
        raise AdaSamplingError(
            f"{place(row)} has {quote(cells[row][:80])} among the numbers of column {quote(column.name)}."
        )
    return np.array(numbers, dtype=np.float64)


def is_mostly_numbers(cells: list[str]) -> bool:
    """Judge by distinct values too, so that a frequent "<LOD" does not make a measurement text."""
    present = {cell for cell in set(cells) if not is_missing(cell)}
    numbers = set(filter(is_number, present))
    words = present - numbers
    count = sum(cell in numbers for cell in cells)
    return len(numbers) > len(words) or 0 < count >= sum(cell in words for cell in cells)


def _holds_chromosomes(name: str, words: set[str]) -> bool:
    is_named = re.fullmatch(r"chr|chrom|chromosome(.name)?|seqnames?", name, re.IGNORECASE)
    return bool(is_named) and bool(words & {"X", "Y", "M", "MT", "W", "Z"})


def _holds_codes(column: Column) -> bool:
    """Recognise what only looks like a measurement: Entrez ids, and codes of one length such as 007."""
    if is_code_heading(column.name):
        return not any("." in cell and is_number(cell) and not cell.endswith(".0") for cell in column.cells())
    if not isinstance(column.content, str) or not (first := re.match(r"[0-9]{2,}(?=\0|$)", column.content)):
        return False
    codes = rf"(?:(?:[0-9]{{{len(first[0])}}}|NA|)(?:\0|$))++"
    return bool(re.fullmatch(codes, column.content) and re.search(r"(?:^|\0)0", column.content))


def _clean_numbers(text: str, decimal: str) -> np.ndarray:
    # float() rounds correctly, as R parity needs, but would also take 1_000.
    if "_" in text or not text.isascii() or (decimal == "," and "." in text):
        raise ValueError
    cells = text.replace(decimal, ".").split(JOINT)
    try:
        return np.fromiter(map(float, cells), np.float64, len(cells))
    except ValueError:
        return np.fromiter(map(float, map(_AS_NAN.get, cells, cells)), np.float64, len(cells))


def _number(cell: str, decimal: str) -> float | None:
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
