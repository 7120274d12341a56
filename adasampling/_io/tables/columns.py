"""A table before its columns have types, in the one form that every format is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
import pyarrow as pa

from adasampling._messages import quote

_BLOCK_CELLS = 200_000


@dataclass
class Column:
    name: str
    content: Any
    """Arrow's strings, a tenth the size of Python's, or the NumPy floats of a format that stores numbers."""
    is_text: bool = False
    counts_rows: bool = False
    """The file stores it as an index, and it only numbers the rows."""

    @classmethod
    def of(cls, name: str, cells: Iterable[str], is_text: bool = False) -> "Column":
        return cls(name, pa.chunked_array([pa.array(cells, pa.string())]), is_text)

    @property
    def is_numeric(self) -> bool:
        return isinstance(self.content, np.ndarray)

    def cells(self, limit: int | None = None) -> list[str]:
        if self.is_numeric:
            return ["" if np.isnan(value) else number_text(value) for value in self.content[:limit].tolist()]
        return self.content[:limit].to_pylist()

    def is_blank(self) -> bool:
        return not self.is_numeric and not any(map(str.strip, self.cells()))


@dataclass
class Grid:
    columns: list[Column]
    lines: Sequence[int]
    """Where each row is in the file."""
    unit: str = "row"
    sep: str | None = None
    has_header: bool = True
    ids: Column | None = None
    spare_ids: Column | None = None
    """The numbers that the file gives its rows, for when no column holds ids."""
    skipped: list[str] = field(default_factory=list)
    """What the file holds besides, for the account of what was read."""
    matrix: np.ndarray | None = None
    """A row for each column of a large file. The numeric columns are views of it."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @property
    def id_origin(self) -> str:
        if self.ids is None:
            return "the row numbers"
        return f"column {quote(self.ids.name)}" if self.ids.name else "the row names"

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"

    def leave_out(self, rows: Iterable[int], what: str) -> None:
        wanted = np.ones(len(self.lines), dtype=bool)
        wanted[list(rows)] = False
        if wanted.all():
            return
        mask, self.matrix = pa.array(wanted), None
        for column in filter(None, [self.ids, *self.columns]):
            column.content = column.content[wanted] if column.is_numeric else column.content.filter(mask)
        self.lines = np.asarray(self.lines)[wanted].tolist()
        self.skipped.append(what)


def number_text(number: float) -> str:
    """Spell a number exactly, and a whole one as an id would be."""
    return repr(number).removesuffix(".0")


def text_columns(rows: Iterable[Sequence[str]], width: int) -> list[pa.ChunkedArray]:
    """Turn rows of equal length into columns, a block at a time."""
    pieces: list[list[pa.Array]] = [[] for _ in range(width)]
    remaining = iter(rows)
    while block := list(islice(remaining, max(256, _BLOCK_CELLS // max(width, 1)))):
        for column, cells in zip(pieces, zip(*block, strict=True), strict=True):
            column.append(pa.array(cells, pa.string()))
    return [pa.chunked_array(column, pa.string()) for column in pieces]
