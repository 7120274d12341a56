"""A table before its columns have types, in the one form that every format is read into."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

# Cells are joined by a character that text cannot hold. A string for each would take ten times the memory.
JOINT = "\0"
_BLOCK_CELLS = 50_000


@dataclass
class Column:
    name: str
    content: str | np.ndarray
    """Joined cells, or the numbers of a format that stores them as such."""
    is_text: bool = False

    def cells(self) -> list[str]:
        if isinstance(self.content, str):
            return self.content.split(JOINT)
        return ["" if np.isnan(number) else number_text(number) for number in self.content.tolist()]

    def is_blank(self) -> bool:
        return isinstance(self.content, str) and not self.content.replace(JOINT, "").strip()


@dataclass
class Grid:
    columns: list[Column]
    lines: Sequence[int]
    """Where each row is in the file."""
    unit: str = "row"
    sep: str | None = None

    def place(self, row: int) -> str:
        return f"{self.unit} {self.lines[row]}"


def number_text(number: float) -> str:
    """Spell a number exactly, and a whole one as an id would be."""
    return repr(number).removesuffix(".0")


def joined_columns(rows: Iterable[Sequence[str]], width: int) -> list[str]:
    """Turn rows of equal length into joined columns, a block at a time."""
    pieces: list[list[str]] = [[] for _ in range(width)]
    remaining = iter(rows)
    while block := list(islice(remaining, max(64, _BLOCK_CELLS // max(width, 1)))):
        for column, cells in zip(pieces, zip(*block, strict=True), strict=True):
            column.append(JOINT.join(cells))
    pieces.reverse()
    return [JOINT.join(pieces.pop()) for _ in range(width)]
