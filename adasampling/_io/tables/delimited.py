"""Splitting lines of text into cells, and finding the separator."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import dropwhile, filterfalse, groupby, islice
from typing import NamedTuple

from adasampling._io import limits
from adasampling._io.vocabulary import is_number
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 20_000
_QUOTED_CELL = re.compile(r'(?<![^\n\t;,| ])"(?:[^"]|"")*+"(?![^\n\t;,| ])')


class Row(NamedTuple):
    line: int
    cells: list[str]

    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))

    def is_comment(self) -> bool:
        return bool(self.cells) and self.cells[0].lstrip().startswith("#")

    def is_sentence(self, is_apart: bool) -> bool:
        """Two words will do if an empty row sets them apart."""
        return len(self.cells[0].split()) > (1 if is_apart else 2)

    def filled(self) -> list[int]:
        return [position for position, cell in enumerate(self.cells) if cell.strip()]


def unwrap(lines: list[str]) -> str | None:
    """Blank out a code fence and Excel's "sep=;" line, and return the separator that the latter declares."""
    content = (position for position in range(len(lines) - 1, -1, -1) if lines[position].strip())
    if lines[0].startswith("```") and lines[last := next(content)].strip() == "```":
        lines[0] = lines[last] = ""
    if declared := re.fullmatch(r'"?sep=([^"])"?[,;\s]*', lines[0]):
        lines[0] = ""
        return declared[1]
    return None


def split_rows(lines: list[str], sep: str) -> Iterator[Row]:
    # Counting is slow, and only very long text can hold too many separators.
    if max(map(len, lines)) > limits.COLUMNS or sum(map(len, lines)) > limits.CELLS:
        counts = [line.count(sep) for line in lines]
        limits.check(max(counts), limits.COLUMNS, "columns")
        limits.check(sum(counts) if sep != " " else 0, limits.CELLS, "cells")  # Spaces may be padding.
    reader = csv.reader(_prepared(lines, sep), delimiter=sep, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            # Two stray quotes would otherwise swallow the rows between them.
            if reader.line_num > line and any(
                "\n" in cell and cell.count(sep) >= len(cells) - 1 > 1 for cell in cells if sep != " "
            ):
                raise csv.Error(f"it is closed only on line {reader.line_num}")
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise AdaSamplingError(
            f"line {line} has a stray quotation mark or an overlong cell ({error}). "
            f"Correct it, or set {argument('sep')}."
        ) from None


def find_separator(lines: list[str]) -> str:
    """Choose the separator that splits the header as well as the rows, and frees the most numbers.

    Counting characters would not do: site ids hold semicolons, decimals commas, and names spaces.
    """
    sample = _sample(lines)
    fits: dict[str, tuple[int, int, int]] = {}
    for sep in "\t;,| ":
        rows = [line.strip(" ").split(sep) for line in sample]
        if sep == " " and any(re.search(f" {other}|{other} ", sample[0]) for other in fits):
            break  # The spaces pad another separator.
        runs = [list(run) for split, run in groupby(rows, key=lambda cells: len(cells) > 1) if split]
        run = max(runs, key=len, default=[])
        if not run or 2 * sum(map(len, runs)) < len(rows) - 10:
            continue
        if sep == "\t" and (len(run) > 1 or len(rows) == 1):
            return sep
        numbers = sum(is_number(cell) for cells in run[-5:] for cell in cells[:50])
        agreeing = max(Counter(map(len, run)).values())
        if sep != " " or numbers or not fits:
            fits[sep] = (len(run), numbers, agreeing)
    return max(fits, key=fits.__getitem__, default="\t")


def _sample(lines: list[str]) -> list[str]:
    """Take the first lines, less comments, with a placeholder for each quoted cell."""
    first = islice(dropwhile(_is_empty, lines), _SAMPLE_LINES)
    text = "\n".join(line[:_SAMPLE_CHARACTERS] for line in first)
    return list(filterfalse(_is_empty, _QUOTED_CELL.sub("x", text).split("\n")))


def _is_empty(line: str) -> bool:
    return not line.strip() or line.startswith("#")


def _prepared(lines: list[str], sep: str) -> Iterator[str]:
    """Rewrite two habits that the csv module refuses."""
    padding = re.compile(rf'("(?:[^"]|"")*+")(?: +(?={re.escape(sep)}|$))?')
    # write.table quotes its header, and puts a backslash before a quote inside a cell.
    may_be_from_r = sep in " \t" and lines[0].startswith('"')
    for line in lines:
        if sep == " ":
            line = re.sub("^# +", "#", line.strip())
        if may_be_from_r and '\\"' in line and line.replace('\\"', "").count('"') % 2 == 0:
            line = line.replace('\\"', '""')
        elif sep != " " and '" ' in line and line.count('"') % 2 == 0:
            line = padding.sub(r"\1", line)
        yield line + "\n"
