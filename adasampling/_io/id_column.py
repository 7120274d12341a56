"""Choosing the column of ids, for a table and for a list, and leaving out columns that only count rows."""

import re

from adasampling._io.columns import Column, Grid
from adasampling._io.options import Options, locate
from adasampling._io.values import is_mostly_numbers
from adasampling._io.vocabulary import (
    COUNTER_HEADING,
    NO_NAME,
    is_code_heading,
    is_missing,
    is_word,
    names_ids,
)
from adasampling._messages import first_few, quote, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError


def take_ids(grid: Grid, options: Options) -> None:
    """Move the column of ids, if there is one, to ``grid.ids``."""
    columns, wanted = grid.columns, options.id_column
    has_counter = options.is_list and len(columns) > 1 and columns[0].name in NO_NAME and _counts(columns[0])
    if has_counter and (names_ids(columns[1].name) or any(map(is_word, columns[1].cells()))):
        del columns[0]
    if wanted is None:
        position = _choose(grid, options)
    else:
        is_none = wanted is False or (wanted == "none" and "none" not in grid.names)
        position = None if is_none else locate(wanted, grid.names, "column")
    grid.ids = None if position is None else columns.pop(position)
    asked_for = options.columns_named()
    for column in [column for column in columns if column.name not in asked_for]:
        is_row_names = bool(position) and column is columns[0] and column.name in NO_NAME
        is_counter = COUNTER_HEADING.fullmatch(column.name) and _counts(column, in_order=False)
        if is_counter or (is_row_names and (_counts(column) or (wanted is None and _is_leftover(column)))):
            columns[:] = [other for other in columns if other is not column]
            grid.skipped.append(f"the row numbers in {quote(column.name)}" if column.name else "row numbers")
            if not is_row_names and not options.is_list:
                warn(f"Left out the column {quote(column.name)}, which only numbers the rows.")
        elif is_row_names and not column.name:
            column.name, column.is_text = "row_names", True
        elif len(grid.lines) >= 10 and not options.is_list and column.name != "rank" and _counts(column):
            warn(f"The column {quote(column.name)} counts the rows. Drop it, unless it is a measurement.")


def _choose(grid: Grid, options: Options) -> int | None:
    """Prefer a column named like ids to row numbers, and say so where the choice could be another."""
    first, *others = grid.columns
    kind, is_free = _kind(first), first.name not in options.text_columns
    is_leftover, is_counter = _is_leftover(first), _counts(first)
    named = [
        position
        for position, column in enumerate(others, 1)
        if _is_named_as_ids(column) and column.name not in options.text_columns
    ]
    usable = [
        at for at in named if options.is_list or _is_complete(grid.columns[at], at > 1 or not is_leftover)
    ]
    if _is_named_as_ids(first) and (is_free or _is_distinct(first)):
        is_outdone = is_counter and options.is_list and usable
        return _doubted(grid, usable[0], 0) if is_outdone else _doubted(grid, 0, *usable[:is_counter])
    if is_leftover and usable:
        is_plain = is_counter or max(_whole_numbers(first)) <= max(100, 10 * len(grid.lines))
        return usable[0] if is_plain else _doubted(grid, usable[0], 0)
    if is_leftover and others and others[0].name not in options.text_columns and _could_be_ids(others[0]):
        return 1 if is_counter else _doubted(grid, 0, 1)
    if not first.name:
        origin = next((at for at in named if _is_made_unique(first, grid.columns[at])), None)
        return origin or _doubted(grid, 0, *(named if is_leftover else usable))
    if is_free and kind == "text" and _is_distinct(first) and not options.is_list:
        return _doubted(grid, 0, *usable)
    if usable or (options.is_list and not others):
        return usable[0] if usable else 0
    if options.is_list:
        rest = [cell for column in others for cell in column.cells(2000)]
        is_pasted = not grid.has_header and len(others) > 1 and len(set(rest)) == len(rest)
        is_pasted = is_pasted and kind == "whole" and "".join(rest).isdecimal()
        if is_pasted or kind == "measurement" or any(map(is_word, rest)):
            starts = first_few(column.cells(1)[0] for column in grid.columns)
            raise AdaSamplingError(
                f"it has {len(grid.columns)} columns, starting {starts},"
                f" and none is named as ids. Choose the column: set {argument('id_column')} to a name or a "
                "number, or save the ids one to a line."
            )
    if is_free and kind == "whole" and (options.is_list or _is_distinct(first)):
        way_out = "" if options.is_list else ", or to 'none' if it is a measurement"
        warn(
            f"The first column, {quote(first.name)}, holds whole numbers and was taken as the ids. Set "
            f"{argument('id_column')} to 1 to confirm that{way_out}."
        )
        return 0
    return 0 if is_free and kind == "text" else None


def _doubted(grid: Grid, chosen: int, *rivals: int) -> int:
    """Return the choice, with a warning if a rival holds other ids."""
    cells = grid.columns[chosen].cells()
    if (rival := next((at for at in rivals if grid.columns[at].cells() != cells), None)) is not None:
        taken, other = (
            f"{quote(column.name) if column.name else 'the row names'} ({first_few(column.cells(2))}…)"
            for column in (grid.columns[chosen], grid.columns[rival])
        )
        warn(
            f"Took the ids from {taken}, not from {other}. Set {argument('id_column')} to {chosen + 1} to "
            f"confirm that, or to {rival + 1}."
        )
    return chosen


def _whole_numbers(column: Column, limit: int | None = None) -> list[int]:
    cells = [cell.strip().removesuffix(".") for cell in column.cells(limit)]
    return list(map(int, cells)) if all(re.fullmatch(r"0|[1-9][0-9]{0,6}", cell) for cell in cells) else []


def _counts(column: Column, in_order: bool = True) -> bool:
    """Recognise 1, 2, 3… or, unless ``in_order``, what sorting or filtering the rows leaves of that."""
    if in_order and _whole_numbers(column, 3) not in ([0, 1, 2], [1, 2, 3]) and len(column.content) > 2:
        return False
    numbers = _whole_numbers(column)
    is_whole_run = bool(numbers) and min(numbers) < 2 and max(numbers) - min(numbers) == len(numbers) - 1
    signs = (is_whole_run, numbers == sorted(numbers))
    return 0 < len(numbers) == len(set(numbers)) and (all(signs) if in_order else any(signs))


def _is_leftover(column: Column) -> bool:
    """Recognise the row numbers that R and pandas write by default."""
    return column.name in NO_NAME and len(set(_whole_numbers(column))) == len(column.content)


def _is_made_unique(row_names: Column, column: Column) -> bool:
    """R tells repeated row names apart as RPS2.1 or RPS21, and the latter is another gene."""
    pairs = list(zip(row_names.cells(), column.cells(), strict=True))
    is_derived = all(re.fullmatch(r"\.*\d*", name.removeprefix(base)) for name, base in pairs)
    return is_derived and len({name == base for name, base in pairs}) == 2


def _could_be_ids(column: Column) -> bool:
    return _kind(column) == "text" and _is_complete(column) and not re.search("(?i)seq|window", column.name)


def _is_named_as_ids(column: Column) -> bool:
    """A name is not enough: "protein" may head amounts, and "positive" zeros and ones."""
    if not names_ids(column.name) or is_code_heading(column.name):
        return is_code_heading(column.name)
    kind = _kind(column)
    return kind == "text" or (kind == "whole" and (_is_distinct(column) or column.name.lower() == "gene"))


def _is_complete(column: Column, unique: bool = True) -> bool:
    cells = column.cells()
    return all(map(str.strip, cells)) and (not unique or len(set(cells)) == len(cells))


def _is_distinct(column: Column) -> bool:
    return len(set(column.cells())) >= 0.9 * len(column.content)


def _kind(column: Column) -> str:
    cells = column.cells(2000)
    present = [cell.strip() for cell in cells if not is_missing(cell)]
    if present and all(cell.lower() in ("true", "false") for cell in present):
        return "measurement"
    if not is_mostly_numbers(present):
        return "text" if present or cells[0].strip() else "measurement"
    numbers = [cell for cell in present if not is_word(cell)]
    # Padded codes and RIKEN clones, such as 2310009E13, are never measurements.
    if any(re.fullmatch(r"0\d+|\d{7}E\d\d", cell) for cell in numbers):
        return "text"
    return "whole" if all(re.fullmatch(r"\d+(\.0)?", cell) for cell in numbers) else "measurement"
