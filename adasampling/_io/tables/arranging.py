"""Sorting a file's rows into named columns, leaving out titles, comments and footnotes."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from adasampling._io import limits
from adasampling._io.layouts import list_layout
from adasampling._io.tables.bulk import bulk_columns
from adasampling._io.tables.columns import Column, Grid, text_columns
from adasampling._io.tables.delimited import Row
from adasampling._io.tables.header import below_titles, find_header
from adasampling._io.tables.options import Options
from adasampling._io.tables.values import unquoted
from adasampling._io.vocabulary import is_number, is_symbol
from adasampling._messages import counted, first_few, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_SAMPLE_ROWS = 120
_SAMPLE_CELLS = 1_000_000
# Perseus and QIIME describe their columns in such rows.
_ANNOTATION = re.compile(r"#!\{|#q2:")


def arrange(rows: Iterable[Row], options: Options, sep: str | None, text: list[str] | None = None) -> Grid:
    """Sort rows into columns. They are a sheet's, or were split from the lines in ``text`` by ``sep``."""
    grid = Grid([], [], "line" if sep else "row", sep)
    if options.is_list:
        rows = [Row(line, [unquoted(cell) for cell in cells]) for line, cells in rows if not _is_rule(cells)]
    remaining = iter(rows)
    sample = _sample(remaining, options.header_row or 1)
    content = [row for row in sample if not row.is_blank()]
    if options.header_row and (not content or content[0].line != options.header_row):
        raise AdaSamplingError(f"{grid.unit} {options.header_row} is empty, so it cannot be the header.")
    sizes = _gct_sizes(content) if options.header_row is None else None
    if options.is_list and not sizes:
        content = [row for row in content if len(row.filled()) > 1 or not row.is_comment()]
    if not content:
        raise AdaSamplingError("it holds no ids." if options.is_list else "it is empty.")
    if options.is_list and options.header_row is None and (known := _known_header(content)):
        header: Row | None = known
    elif options.header_row is None:
        gaps = [row.line for row in sample if row.is_blank()]
        content = content if sizes else below_titles(content, gaps, options)
        header = content[2] if sizes else find_header(content, options, grid.unit)
    else:
        header = content[0] if options.header_row else None
    grid.has_header = header is not None
    first = next((row for row in content if not row.is_comment()), content[0])
    header = header or Row(first.line - 1, [f"V{number + 1}" for number in range(len(first.cells))])
    names = _names(header, [row for row in content if row.line > header.line], bool(sep) and grid.has_header)
    if options.is_list or not sep:  # Their rows may be of any length.
        widest = max(len(row.cells) for row in (rows if options.is_list else content))
        names += ["" if grid.has_header else f"V{number + 1}" for number in range(len(names), widest)]
    limits.check_shape(0, len(names))
    if above := sum(row.line < header.line + (not grid.has_header) and not row.is_blank() for row in sample):
        grid.skipped.append(f"{counted(above, grid.unit)} at the top")
    if text and (contents := bulk_columns(text[header.line :], names, grid, options)):
        grid.lines = range(header.line + 1, len(text) + 1)
    else:
        below = (row for row in chain(sample, remaining) if row.line > header.line)
        contents = text_columns(_body(below, names, grid, options.is_list), len(names))
    if not grid.lines:
        nothing = "ids" if options.is_list else "rows"
        raise AdaSamplingError(f"it has no {nothing} below the header on {grid.unit} {header.line}.")
    is_named = [bool(name) and (grid.has_header or not options.is_list) for name in names]
    columns = zip(map(Column, names, contents), is_named, strict=True)
    grid.columns = [column for column, has_name in columns if has_name or not column.is_blank()]
    return _as_gct(grid, sizes, options, header.line) if sizes else grid


def _is_rule(cells: list[str]) -> bool:
    return len(cells) > 1 and all(re.fullmatch(r"[+=-]{4,}", cell) for cell in cells)


def _known_header(rows: list[Row]) -> Row | None:
    return next((row for row in rows[:10] if len(row.cells) < 1000 and list_layout(row.cells)), None)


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


def _names(header: Row, body: list[Row], may_be_short: bool) -> list[str]:
    names = [" ".join(cell.split("\n")).strip() for cell in header.cells]
    if header.is_comment():
        names[0] = names[0].lstrip("# ")
    body = [row for row in body if not row.is_comment()] or body
    longer = [row for row in body if may_be_short and len(row.cells) == len(names) + 1]
    # write.table gives the row names no heading.
    if 2 * len(longer) > len(body) and any(row.filled()[-1] > header.filled()[-1] for row in longer):
        return ["", *names]
    return names


def _body(rows: Iterable[Row], names: list[str], grid: Grid, is_list: bool) -> Iterator[list[str]]:
    """Yield each row's cells, one for each name, and note its line in the grid."""
    width, unit = len(names), grid.unit
    needed = max((at + 1 for at, name in enumerate(names) if name and grid.sep and not is_list), default=0)
    most_rows = min(limits.ROWS, limits.CELLS // width)
    grid.lines = lines = list[int]()
    notes: list[Row] = []
    after_gap, are_symbols, comments = False, True, 0
    for row in rows:
        may_be_note = are_symbols or (after_gap and width > 1)  # Otherwise it could be an id like the others.
        if row.is_blank():
            after_gap = bool(lines)
        elif row.is_comment() and (is_list or _is_remark(row, width, grid.sep)):
            comments += 1
        elif lines and row.is_sentence(after_gap) and row.filled() == [0] and may_be_note:
            notes.append(row)
        else:
            for line, cells in (*notes, row):
                if len(cells) < needed or any(map(str.strip, cells[width:])):
                    advice = f"{argument('sep')} or " if grid.sep else ""
                    raise AdaSamplingError(
                        f"{unit} {line} has {counted(len(cells), 'cell')}, but the header has {width:,}. "
                        f"Correct that {unit}, or set {advice}{argument('header_row')}."
                    )
                lines.append(line)
                yield cells if len(cells) == width else cells[:width] + [""] * (width - len(cells))
            notes, after_gap, are_symbols = [], False, are_symbols and not notes and is_symbol(row.cells[0])
            if len(lines) > most_rows:
                limits.check_shape(len(lines), width)
    if notes:
        warn(f"Left out the notes below the table, from {unit} {notes[0].line}: {notes[0].cells[0]!r}.")
    grid.skipped += [counted(n, noun) for n, noun in ((comments, "comment"), (len(notes), "note")) if n]


def _is_remark(row: Row, width: int, sep: str | None) -> bool:
    """An id may start with #, and a sheet's row may stop after it."""
    if _ANNOTATION.match(row.cells[0]) or (row.cells[0].startswith("# ") and row.filled() == [0]):
        return True
    is_prose = len(row.cells) != width and (sep is not None or " " in row.cells[0])
    return is_prose and (sep == " " or not any(map(is_number, row.cells[1:])))


def _gct_sizes(rows: list[Row]) -> list[int] | None:
    """Return a GCT file's counts of rows and samples, and of the columns and rows that annotate them."""
    top = " ".join(" ".join(cell for row in rows[:2] for cell in row.cells).split())
    found = len(rows) > 2 and re.fullmatch(r"#1\.[23]((?: \d{1,15} \d{1,15}){1,2})", top)
    return [*map(int, found[1].split()), 1, 0][:4] if found else None


def _as_gct(grid: Grid, sizes: list[int], options: Options, header_line: int) -> Grid:
    rows, samples, n_text_columns, n_text_rows = sizes
    found = len(grid.lines) - n_text_rows, len(grid.columns) - 1 - n_text_columns
    if found != (rows, samples):
        raise AdaSamplingError(
            f"its second {grid.unit} announces {rows:,} × {samples:,} values, but there are {found[0]:,} × "
            f"{found[1]:,}. If it was changed on purpose, set {argument('header_row')} to {header_line}."
        )
    for column in grid.columns[1 : 1 + n_text_columns]:
        column.is_text = True
    wanted = options.columns_named() if options.transpose else ()
    if unused := {
        at: name for at, name in enumerate(grid.columns[0].cells(n_text_rows)) if name not in wanted
    }:
        warn(
            f"Left out the GCT file's sample annotations: {first_few(unused.values())}. With "
            f"{argument('transpose')}, {argument('text_columns')} keeps one."
        )
        grid.leave_out(unused, counted(len(unused), "annotation row"))
    return grid
