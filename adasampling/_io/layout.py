"""Sorting a file's rows into named columns, leaving out comments and footnotes."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from adasampling._io import limits
from adasampling._io.columns import Column, Grid, joined_columns
from adasampling._io.delimited import Row
from adasampling._io.header import find_header
from adasampling._io.vocabulary import is_number
from adasampling._messages import counted, first_few, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_SAMPLE_ROWS = 120
_SAMPLE_CELLS = 1_000_000


def arrange(rows: Iterable[Row], header_row: int | None, unit: str, sep: str | None = None) -> Grid:
    """Sort rows into named columns. Without a separator they are a sheet's, and may stop short."""
    remaining = iter(rows)
    sample = _sample(remaining, header_row or 1)
    if header_row is None and _is_gct(sample):
        return _arrange_gct(sample, remaining, unit, sep)
    content = [row for row in sample if not row.is_blank()]
    if header_row and (not content or content[0].line != header_row):
        raise AdaSamplingError(f"{unit} {header_row} is empty, so it cannot be {argument('header_row')}.")
    if not content:
        raise AdaSamplingError("it is empty.")
    if header_row == 0:
        first = next((row for row in content if not row.is_comment()), content[0])
        width = len(first.cells) if sep else max(len(row.cells) for row in content)
        header = Row(first.line - 1, [f"V{number}" for number in range(1, width + 1)])
    else:
        header = content[0] if header_row else find_header(content, unit)
    names = _names(header, [row for row in content if row.line > header.line], sep)
    limits.check_shape(0, len(names))
    lines: list[int] = []
    below = (row for row in chain(sample, remaining) if row.line > header.line)
    texts = joined_columns(_body(below, names, lines, unit, sep), len(names))
    if not lines:
        raise AdaSamplingError(f"it has no rows below the header on {unit} {header.line}.")
    columns = [Column(name, text) for name, text in zip(names, texts, strict=True)]
    return Grid([column for column in columns if column.name or not column.is_blank()], lines, unit, sep)


def _sample(rows: Iterator[Row], first_line: int) -> list[Row]:
    """Take the first rows, with one blank row for each gap between them."""
    sample: list[Row] = []
    count = cells = 0
    for row in rows:
        if row.line < first_line or (row.is_blank() and (not sample or sample[-1].is_blank())):
            continue
        sample.append(row)
        count += not row.is_comment()
        cells += len(row.cells)
        if count >= _SAMPLE_ROWS or (cells > _SAMPLE_CELLS and count >= 10):
            break
    return sample


def _names(header: Row, body: list[Row], sep: str | None) -> list[str]:
    names = [" ".join(cell.split("\n")).strip() for cell in header.cells]
    if header.is_comment():
        names[0] = names[0].lstrip("# ")
    body = [row for row in body if not row.is_comment()] or body
    if sep is None:
        return names + [""] * (max((len(row.cells) for row in body), default=0) - len(names))
    longer = [row for row in body if len(row.cells) == len(names) + 1]
    # write.table gives the row names no heading.
    if 2 * len(longer) > len(body) and any(row.filled()[-1] > header.filled()[-1] for row in longer):
        return ["", *names]
    return names


def _body(
    rows: Iterable[Row], names: list[str], lines: list[int], unit: str, sep: str | None
) -> Iterator[list[str]]:
    """Yield each row's cells, one for each name, and note its line."""
    width = len(names)
    needed = max((position + 1 for position, name in enumerate(names) if name), default=1)
    most_rows = min(limits.ROWS, limits.CELLS // width)
    notes: list[Row] = []
    after_gap = False
    for row in rows:
        if row.is_blank():
            after_gap = bool(lines)
            continue
        if len(row.cells) != width and _is_remark(row, sep):
            continue
        if after_gap and width > 1 and row.filled() == [0] and " " in row.cells[0].strip():
            notes.append(row)
            continue
        for line, cells in (*notes, row):
            if len(cells) != width:
                if any(map(str.strip, cells[width:])) or (sep and len(cells) < needed):
                    advice = f"{argument('sep')} or " if sep else ""
                    raise AdaSamplingError(
                        f"{unit} {line} has {counted(len(cells), 'cell')}, but the header has {width:,}. "
                        f"Correct that {unit}, or set {advice}{argument('header_row')}."
                    )
                cells = cells[:width] + [""] * (width - len(cells))
            lines.append(line)
            yield cells
        notes, after_gap = [], False
        if len(lines) > most_rows:
            limits.check_shape(len(lines), width)
    if notes:
        warn(f"Left out the notes below the table, from {unit} {notes[0].line}: {notes[0].cells[0]!r}.")


def _is_remark(row: Row, sep: str | None) -> bool:
    """An id may start with #, and a sheet's row may stop after it."""
    is_prose = sep is not None or " " in row.cells[0]
    return row.is_comment() and is_prose and (sep == " " or not any(map(is_number, row.cells[1:])))


def _is_gct(sample: list[Row]) -> bool:
    if len(sample) < 3 or sample[2].is_blank() or sample[0].cells[0].strip() not in ("#1.2", "#1.3"):
        return False
    sizes = " ".join(sample[1].cells).split()
    return len(sizes) in (2, 4) and all(size.isdecimal() and len(size) < 16 for size in sizes)


def _arrange_gct(sample: list[Row], remaining: Iterator[Row], unit: str, sep: str | None) -> Grid:
    """Read a GCT table, whose second line gives its size and, from version 1.3, its annotations."""
    sizes = [int(size) for size in " ".join(sample[1].cells).split()]
    rows, samples, text_columns, text_rows = [*sizes, 1, 0][:4]
    below = (row for row in chain(sample[2:], remaining) if not row.is_blank())
    top = list(islice(below, 1 + text_rows))
    if annotations := [row.cells[0] for row in top[1:]]:
        warn(f"Left out the GCT file's sample annotations: {first_few(annotations)}.")
    grid = arrange(chain(top[:1], below), top[0].line, unit, sep)
    found = len(grid.lines), len(grid.columns) - 1 - text_columns
    if found != (rows, samples):
        raise AdaSamplingError(
            f"{unit} {sample[1].line} announces {rows:,} × {samples:,} values, but there are "
            f"{found[0]:,} × {found[1]:,}. If rows or columns were changed on purpose, "
            f"set {argument('header_row')} to {top[0].line}."
        )
    for column in grid.columns[1 : 1 + text_columns]:
        column.is_text = True
    return grid
