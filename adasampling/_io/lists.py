"""Reading lists of ids, gene sets and aliases."""

import re
from itertools import zip_longest

import pandas as pd

from adasampling._io import limits
from adasampling._io.delimited import Row, find_separator, split_rows, unwrap
from adasampling._io.frames import is_row_counter
from adasampling._io.options import Options, locate
from adasampling._io.rfiles import r_grid
from adasampling._io.source import FilePath, Source, opened
from adasampling._io.values import TEXT, tidy
from adasampling._io.vocabulary import is_id_heading, is_missing, is_number, is_word, names_ids
from adasampling._io.workbook import sheet_rows
from adasampling._messages import counted, first_few, quote, warn
from adasampling.errors import AdaSamplingError

_QUOTED = re.compile(r""""(.*)"|'(.*)'|“(.*)”|‘(.*)’""")
_CODE_LIST = re.compile(r"(?:[\w.]+\s*(?:<-|=)\s*)?(?:c\((.*)\)|\[\s*([\"'\d].*)\])", re.DOTALL)
_SITE_POSITION = re.compile(r"[STYK]?\d+")
_TITLE_ROWS = 20
_ALIAS_HEADING = re.compile("alias|synonym|^prev|^old", re.IGNORECASE)


def read_ids(
    path: FilePath,
    *,
    column: str | int | None = None,
    header: bool | None = None,
    sheet: str | int | None = None,
    sep: str | None = None,
    object_name: str | None = None,
    encoding: str | None = None,
) -> list[str]:
    """Read ids, in the file's order, from a list, a column of a table, a GMT file or an R vector.

    Parameters
    ----------
    path
        The file.
    column
        A table's column or a GMT file's set, by name or by number from 1.
    header
        Whether the first line is a heading. By default it is one only if it cannot be an id.
    sheet, sep, object_name, encoding
        As in `read_table`.
    """
    options = Options(sep=sep, sheet=sheet, object_name=object_name, encoding=encoding)
    with opened(path) as source:
        if ".gmt" in map(str.lower, source.path.suffixes) and source.format == "text":
            sets = _gene_sets(source, encoding)
            if column is None and len(sets) > 1:
                raise AdaSamplingError(
                    f"it holds several sets: {first_few(sets, 12)}. Choose one as the column."
                )
            ids = list(sets.values())[0 if column is None else locate(column, list(sets), "set")]
        else:
            rows, header = _rows(source, options, header, is_table=column is not None)
            ids = _id_column(rows, column, header) if rows else []
        if not ids:
            raise AdaSamplingError("it holds no ids.")
        return ids


def read_gene_sets(path: FilePath, *, encoding: str | None = None) -> dict[str, list[str]]:
    """Read a GMT file: on each line a set's name, a description and its ids, separated by tabs."""
    with opened(path) as source:
        return _gene_sets(source, encoding)


def read_aliases(path: FilePath) -> pd.DataFrame:
    """Read pairs of alias and id: two columns in that order, or those that the header names as such."""
    with opened(path) as source:
        rows, header = _rows(source, Options(), None, is_table=True)
        names, columns = _columns(rows, header) if rows else ([], [])
        aliases_at, id_at = _alias_columns(names)
        pairs = []
        for row, *cells in zip(rows[len(rows) - len(columns[0]) :], *columns, strict=True):
            aliases = [alias.strip() for at in aliases_at for alias in re.split(r"\||, ", cells[at])]
            if any(aliases) and not cells[id_at]:
                raise AdaSamplingError(f"line {row.line} gives no id for {first_few(filter(None, aliases))}.")
            pairs += [(alias, cells[id_at]) for alias in aliases if alias]
        if not pairs:
            raise AdaSamplingError("it holds no aliases.")
        return pd.DataFrame(pairs, columns=["alias", "id"], dtype=TEXT)


def _alias_columns(names: list[str]) -> tuple[list[int], int]:
    """Return the positions of the aliases and of the id."""
    aliases = [position for position, name in enumerate(names) if _ALIAS_HEADING.search(name)]
    others = [position for position in range(len(names)) if position not in aliases]
    ids = [position for position in others if len(others) == 1 or names_ids(names[position])]
    if aliases and len(ids) == 1:
        return aliases, ids[0]
    if len(names) != 2:
        raise AdaSamplingError(f"it needs two columns, alias and id, but has {len(names)}.")
    return [0], 1


def _gene_sets(source: Source, encoding: str | None) -> dict[str, list[str]]:
    sets: dict[str, list[str]] = {}
    for number, line in enumerate(source.take_lines(encoding), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        name, *cells = map(_unquoted, line.split("\t"))
        if not name or not cells:
            raise AdaSamplingError(
                f"line {number} is not GMT: a name, a description and ids, separated by tabs."
            )
        if name in sets:
            raise AdaSamplingError(f"line {number} repeats the name {quote(name)}. Rename one of the sets.")
        # Enrichr follows each id with a weight.
        sets[name] = [re.sub(r",\d\.\d+$", "", cell) for cell in cells[1:] if cell]
    if not any(sets.values()):
        raise AdaSamplingError("it holds no sets. GMT has a name, a description and ids on each line.")
    if empty := [name for name, ids in sets.items() if not ids]:
        warn(f"{source.path.name} gives no ids for {counted(len(empty), 'set')}: {first_few(empty)}.")
    return sets


def _rows(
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
    rows = [Row(line, [_unquoted(cell) for cell in cells]) for line, cells in found]
    rows = [row for row in rows if not row.is_blank() and not _is_remark(row)]
    for position, row in enumerate(rows[:_TITLE_ROWS] if header is not False else []):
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
    cells = next((line.split(sep) for line in content[:_TITLE_ROWS] if sep in line), [])
    names = [_unquoted(cell) for cell in cells]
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


def _unquoted(cell: str) -> str:
    cell = tidy(cell)
    return quoted[quoted.lastindex or 0].strip() if (quoted := _QUOTED.fullmatch(cell)) else cell


def _columns(rows: list[Row], header: bool | None) -> tuple[list[str], list[list[str]]]:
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


def _id_column(rows: list[Row], column: str | int | None, header: bool | None) -> list[str]:
    if header is None and isinstance(column, str) and not column.isdecimal():
        header = True
        rows = rows[
            next((position for position, row in enumerate(rows[:_TITLE_ROWS]) if column in row.cells), 0) :
        ]
    if column is None and len(rows) == 1 and not header:
        rows = [Row(rows[0].line, [cell]) for cell in rows[0].cells if cell]
    names, columns = _columns(rows, header)
    if not columns:
        return []
    if column is not None:
        position = locate(column, names, "column")
    elif len(columns) == 1 or (any(names) and not names[0]):
        position = 0
    elif headed := [position for position, name in enumerate(names) if names_ids(name)]:
        position = headed[0]
    elif all(not any(map(is_word, cells)) for cells in columns[1:]):
        position = 0
    else:
        raise AdaSamplingError(
            f"it has {len(columns)} columns, starting {first_few(rows[0].cells)}, and none is named as ids. "
            "Choose the column by name or number, or save the ids one to a line."
        )
    return [cell for cell in columns[position] if cell]
