"""Reading BED: on each line a chromosome, a start from 0, an end that is left out, and perhaps a name."""

import re
from typing import NamedTuple

from adasampling._io.source import opened
from adasampling._io.tables.values import unquoted
from adasampling._messages import quote
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

_BROWSER_LINE = re.compile(r"(?:track|browser)(?:\s|$)")
_OLD_ASSEMBLY = re.compile(r"\bdb=\W?(hg1\d|GRCh3[67])", re.IGNORECASE)
# R writes round numbers as 1e+08. A spreadsheet's 1.78E+08 may have lost digits.
_POSITION = re.compile(r"\d{1,15}(?:\.0+)?|\d(?:\.\d+)?e\+\d\d")
_HEADINGS = re.compile(r"(?:chr|seq|contig)\w* \w*(?:start|begin|from)\w* \w*(?:end|stop|to)\w*", re.I)


class Interval(NamedTuple):
    """It counts from 1 and holds both its ends, as a genome browser shows it."""

    chromosome: str
    first: int
    last: int
    name: str = ""


def read_bed(path: FilePath) -> list[Interval]:
    intervals = []
    with opened(path) as source:
        for number, line in enumerate(map(str.strip, source.take_lines(None)), 1):
            if _BROWSER_LINE.match(line) and (assembly := _OLD_ASSEMBLY.search(line)):
                raise AdaSamplingError(f"line {number} says that it is on {assembly[1]}. Lift it to GRCh38.")
            cells = [unquoted(cell) for cell in line.split("\t" if "\t" in line else None)]
            is_heading = _BROWSER_LINE.match(line) or _HEADINGS.fullmatch(" ".join(cells[:3]))
            if any(cells) and not is_heading and not cells[0].startswith("#"):
                intervals.append(_interval(cells, number))
        if not intervals:
            raise AdaSamplingError("it holds no regions.")
    return intervals


def _interval(cells: list[str], number: int) -> Interval:
    if len(cells) < 3 or not cells[0] or not all(map(_POSITION.fullmatch, cells[1:3])):
        raise AdaSamplingError(
            f"line {number} is not BED, which has a chromosome and two whole numbers, separated by tabs or "
            f"spaces. It begins {quote(' '.join(cells[:3])[:60])}."
        )
    start, end = round(float(cells[1])), round(float(cells[2]))
    if end < start:
        raise AdaSamplingError(f"the region in line {number} ends before it starts.")
    name = cells[3] if len(cells) > 3 and cells[3] != "." else ""
    return Interval(cells[0], start + 1, end, name)
