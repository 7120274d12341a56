"""Reading a list of ids."""

from adasampling._io.delimited import Row
from adasampling._io.gene_sets import gene_sets_in
from adasampling._io.list_layout import TITLE_ROWS, list_columns, list_rows
from adasampling._io.options import Options, locate
from adasampling._io.source import FilePath, opened
from adasampling._io.vocabulary import is_word, names_ids
from adasampling._messages import first_few
from adasampling.errors import AdaSamplingError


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
            sets = gene_sets_in(source, encoding)
            if column is None and len(sets) > 1:
                raise AdaSamplingError(
                    f"it holds several sets: {first_few(sets, 12)}. Choose one as the column."
                )
            ids = list(sets.values())[0 if column is None else locate(column, list(sets), "set")]
        else:
            rows, header = list_rows(source, options, header, is_table=column is not None)
            ids = _id_column(rows, column, header) if rows else []
        if not ids:
            raise AdaSamplingError("it holds no ids.")
        return ids


def _id_column(rows: list[Row], column: str | int | None, header: bool | None) -> list[str]:
    if header is None and isinstance(column, str) and not column.isdecimal():
        header = True
        rows = rows[
            next((position for position, row in enumerate(rows[:TITLE_ROWS]) if column in row.cells), 0) :
        ]
    if column is None and len(rows) == 1 and not header:
        rows = [Row(rows[0].line, [cell]) for cell in rows[0].cells if cell]
    names, columns = list_columns(rows, header)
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
