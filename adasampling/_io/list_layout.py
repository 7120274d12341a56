"""Recognising the rows and columns of a list, however it was typed, pasted or exported."""

import re
from itertools import zip_longest

from adasampling._io import limits
from adasampling._io.delimited import Row, find_separator, split_rows, unwrap
from adasampling._io.frames import is_row_counter
from adasampling._io.options import Options
from adasampling._io.rfiles import r_grid
from adasampling._io.source import Source
from adasampling._io.values import _QUOTED, unquoted
from adasampling._io.vocabulary import is_id_heading, is_missing, is_number, is_word, names_ids
from adasampling._io.workbook import sheet_rows

_CODE_LIST = re.compile(r"(?:[\w.]+\s*(?:<-|=)\s*)?(?:c\((.*)\)|\[\s*([\"'\d].*)\])", re.DOTALL)
_SITE_POSITION = re.compile(r"[STYK]?\d+")
TITLE_ROWS = 20


def list_rows(
    source: Source, options: Options, header: bool | None, is_table: bool
) -> tuple[list[Row], bool | None]:
    """Return the rows, less blanks and titles, and whether the first holds names, if that is known."""
    if source.format in ("rds", "rdata"):
        grid = r_grid(source, options.object_name, vectors=True)
        cells = zip(*([column.name, *column.cells()] for column in grid.columns), strict=True)
        return [Row(line, list(row)) for line, row in enumerate(cells)], True
    if source.format == "xlsx":
        found = list(sheet_rows(source.take_bytes(), options, is_list=True))
    else:
        found = _text_rows(source.take_lines(options.encoding), options.sep, is_table)
    rows = [Row(line, [unquoted(cell) for cell in cells]) for line, cells in found]
    rows = [row for row in rows if not row.is_blank() and not _is_remark(row)]
    for position, row in enumerate(rows[:TITLE_ROWS] if header is not False else []):
        if _is_header(row, rows[position + 1 :]):
            width = len(row.filled())
            if all(len(above.filled()) < width or " " in above.cells[0] for above in rows[:position]):
                return rows[position:], True
            break
    return rows, header


def _is_header(row: Row, below: list[Row]) -> bool:
    """Recognise a row of names by a heading for ids. "TP53, protein" has one too, but as a value."""
    first, *others = row.filled()
    if is_id_heading(row.cells[first]):
        return True
    if row.cells[first].isupper() or re.search(r"\d", row.cells[first]):
        return False
    headed = [position for position in others if is_id_heading(row.cells[position])]
    values = (cell for later in below[:100] for at in headed for cell in later.cells[at : at + 1])
    return bool(headed) and not any(map(is_id_heading, values))


def _is_remark(row: Row) -> bool:
    return row.is_comment() and not (len(row.filled()) > 1 and is_id_heading(row.cells[0]))


def _text_rows(lines: list[str], sep: str | None, is_table: bool) -> list[Row]:
    declared = unwrap(lines)
    lines = [_without_comment(line) for line in lines]
    content = [line for line in lines if line.strip()]
    if not content:
        return []
    # R calls a vector's column x, and quotes it.
    if re.fullmatch(r'(""[,;\t])?"(x|V1)"', content[0].strip()):
        position = lines.index(content[0])
        lines[position] = content[0] = re.sub("x|V1", "id", content[0])
    if code := _CODE_LIST.fullmatch("\n".join(content).strip()):
        return _pasted([code[1] or code[2] or ""], ",")
    if sep := sep or declared:
        return _pasted(content, sep) if len(content) == 1 and not is_table else list(split_rows(lines, sep))
    if len(content) == 1 and not is_table:
        return _pasted(content, _pasted_separator(content[0].strip()))
    sep = find_separator(lines)
    if is_table or sep == "\t" or _has_table_header(content, sep):
        return list(split_rows(lines, sep))
    if any("," in re.sub(r'"[^"]*"', "", line) for line in content):
        rows = [row for row in split_rows(lines, ",") if not row.is_blank()]
        is_even = len({len(row.cells) for row in rows}) == 1
        has_values = any(is_number(cell) for cell in rows[-1].cells[1:]) if rows else False
        is_prose = any(", " in line for line in content) and not has_values
        return rows if is_even and not is_prose else _pasted(content, ",")
    if not any(";" in line.rstrip("; ") for line in content):
        lines = [line.rstrip("; ") for line in lines]  # Trailing separators, since no id here has a part two.
    return [Row(number, [line]) for number, line in enumerate(lines, 1)]


def _without_comment(line: str) -> str:
    if not line.lstrip().startswith("#"):
        return re.sub(r' #(?:[\sA-Za-z][^"\t]*)?$', "", line)  # But "Mouse #3" is an id.
    return line.lstrip("# ") if "\t" in line and is_id_heading(line.split("\t")[0]) else ""


def _has_table_header(content: list[str], sep: str) -> bool:
    """Semicolons and spaces occur inside ids, so they separate columns only under a header that says so."""
    if sep == " ":
        first, last = content[0].split(), content[-1].split()
        is_named = len(first) > 1 and is_id_heading(first[0]) and not is_id_heading(content[0])
        is_from_r = re.match(r'"[^"]*" +\S', content[-1].strip())
        return bool(is_from_r) or (is_named and first[0] != last[0] and not any(map(is_number, first)))
    cells = next((line.split(sep) for line in content[:TITLE_ROWS] if sep in line), [])
    names = [unquoted(cell) for cell in cells]
    return bool(names) and (not names[0] or any(map(is_id_heading, names)))


def _pasted_separator(line: str) -> str:
    for sep in "\t,":
        if sep in line:
            return sep
    parts = line.split(";")
    # 7157;672 and 7157;672;1956; are Entrez ids, but 100043914;88; is a site.
    is_entrez_list = all(map(str.isdecimal, parts[:3]))
    is_site = not is_entrez_list and any(_SITE_POSITION.fullmatch(part) for part in parts[1:])
    if is_id_heading(line) or (_QUOTED.fullmatch(line) and not re.search(r"[\"'][ ;]+[\"']", line)):
        return "\n"
    return " " if is_site or len(parts) == 1 else ";"


def _pasted(lines: list[str], sep: str) -> list[Row]:
    token = re.compile(rf'"[^"\n]*"|[^\s{re.escape(sep)}][^\n{re.escape(sep)}]*')
    limits.check(sum(line.count(sep) for line in lines), limits.ROWS, "ids")
    return [Row(number, [cell]) for number, line in enumerate(lines, 1) for cell in token.findall(line)]


def list_columns(rows: list[Row], header: bool | None) -> tuple[list[str], list[list[str]]]:
    """Return the names (empty without a header) and cells of the columns, less any row numbers."""
    first = rows[0].cells
    limits.check_shape(len(rows), max(len(row.cells) for row in rows))
    is_short = len(rows) > 1 and all(row.filled()[-1] == len(first) for row in rows[1:])
    is_named = header if header is not None else len(first) > 1 and all(map(is_word, first))
    if is_short and is_named and (not names_ids(first[0]) or rows[1].cells[0] == "1"):
        first, header = ["", *first], True  # write.table gives the row names no heading.
    columns = [list(cells) for cells in zip_longest(first, *(row.cells for row in rows[1:]), fillvalue="")]
    columns = [cells for cells in columns if any(cells)]
    if header is None and len(columns) > 1:
        header = (not columns[0][0] and all(columns[0][1:])) or any(map(_heads_numbers, columns[1:]))
    names = [cells.pop(0) if header else "" for cells in columns]
    has_counter = header and len(columns) > 1 and is_row_counter(names[0], columns[0])
    if has_counter and (names_ids(names[1]) or any(map(is_word, columns[1]))):
        return names[1:], columns[1:]
    return names, columns


def _heads_numbers(cells: list[str]) -> bool:
    below = [cell for cell in cells[1:] if not is_missing(cell)]
    return is_word(cells[0]) and bool(below) and all(map(is_number, below))
