"""Choosing the column of ids, for a table and for a list, and leaving out columns that only count rows."""

import re
from enum import IntEnum
from itertools import dropwhile, takewhile

from adasampling._io.tables.columns import Column, Grid
from adasampling._io.tables.options import Options, key_of, locate
from adasampling._io.tables.values import is_mostly_numbers
from adasampling._io.vocabulary import (
    COUNTER,
    NO_NAME,
    is_code_heading,
    is_missing,
    is_symbol,
    is_word,
    names_ids,
)
from adasampling._messages import first_few, quote, warn
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

# A column's claim to be the ids, from the weakest.
Claim = IntEnum("Claim", "NONE POSSIBLE ROW_NUMBERS AFTER_NUMBERS NAMED FIRST SURE")
_JUDGED_COLUMNS = 100
# "Tumour antigen p53" and "ATM kinase" are prose, but "Mouse 3" is an id.
_PROSE = re.compile(r"[a-z]{2},? +\(?[A-Za-z]\w|\w +[a-z]{4}")


def take_ids(grid: Grid, options: Options) -> None:
    """Move the column of ids, if there is one, to ``grid.ids``."""
    columns, wanted, asked_for = grid.columns, options.id_column, options.columns_named()
    is_unnamed = columns[0].counts_rows or columns[0].name in NO_NAME
    has_counter = options.is_list and len(columns) > 1 and is_unnamed and _counts(columns[0])
    if has_counter and (names_ids(columns[1].name) or any(map(is_word, columns[1].cells()))):
        del columns[0]
    first, numbering = columns[0], list(takewhile(_is_leftover, columns))
    if wanted is not False and (wanted != "none" or "none" in grid.names):
        position = _choose(grid, options) if wanted is None else locate(wanted, grid.names, "column")
        grid.ids = None if position is None else columns.pop(position)
    for column in [column for column in columns if column.name not in asked_for]:
        is_row_names = column is first and column.name in (NO_NAME if grid.ids else [""])
        is_row_names |= column.counts_rows
        is_leading = wanted is None and grid.ids and any(column is other for other in numbering)
        is_counter = COUNTER.fullmatch(column.name) and _counts(column, in_order=False)
        if is_leading or is_counter or (is_row_names and _counts(column)):
            columns[:] = [other for other in columns if other is not column]
            grid.skipped.append("row numbers")
            if not is_row_names and not options.is_list:
                warn(f"Left out the column {quote(column.name)}, which only numbers the rows.")
        elif is_row_names and grid.ids and not column.name:
            column.name, column.is_text = "row_names", True
        elif len(grid.lines) >= 10 and not options.is_list and column.name != "rank" and _counts(column):
            warn(f"The column {quote(column.name)} counts the rows. Drop it, unless it is a measurement.")


def _choose(grid: Grid, options: Options) -> int | None:
    """Take the strongest claim, and warn if another column holds other ids and could be meant."""
    columns = grid.columns
    claims = [_claim(columns, at, options) for at in range(len(columns))]
    ranked = sorted((at for at in range(len(claims)) if claims[at] > Claim.NONE), key=lambda at: -claims[at])
    fit = ranked
    if options.is_list and any(_holds_symbols(columns[at]) for at in ranked):
        fit = [at for at in ranked if not _is_prose_or_sparse(columns[at])]
    if not fit or claims[best := fit[0]] <= Claim.POSSIBLE:
        return _first_by_default(grid, options)
    if options.is_list:  # It loses the other columns, so any rival is told, and one that was passed over.
        rivals = [at for at in ranked if at != best and at in (ranked[0], *fit)]
    else:
        rivals = [at for at in ranked[1:2] if claims[at] < claims[best] < Claim.SURE]
    if rivals := [at for at in rivals if _could_be_meant(columns[at], columns[best])]:
        confirming, changing = (argument("id_column", key_of(grid.names, at)) for at in (best, rivals[0]))
        others = ", ".join(_shown(columns[at]) for at in rivals[:5])
        warn(
            f"Took the ids from {_shown(columns[best])}, not from {others}. Set {confirming} to confirm "
            f"that, or {changing}."
        )
    return best


def _could_be_meant(other: Column, taken: Column) -> bool:
    # Large numbers without a name may be Entrez ids.
    largest = max(100, 10 * len(other.content))
    is_plain = other.counts_rows or (_is_leftover(other) and max(_whole_numbers(other)) <= largest)
    is_copy = other.cells() == taken.cells() or _is_made_unique(other.cells(), taken.cells())
    return not is_plain and not is_copy


def _top(column: Column) -> list[str]:
    """Of lists side by side, the shorter ends in empty cells."""
    return list(dropwhile(lambda cell: not cell.strip(), reversed(column.cells(200))))


def _holds_symbols(column: Column) -> bool:
    """Recognise mostly distinct names such as TP53. Verdicts and other words have no digits."""
    cells = _top(column)
    symbols = {cell for cell in cells if is_word(cell) and is_symbol(cell.strip())}
    return 2 * len(symbols) > len(cells) and bool(re.search(r"\d", "".join(symbols)))


def _is_prose_or_sparse(column: Column) -> bool:
    cells = _top(column)
    return 2 * sum(is_missing(cell) or bool(_PROSE.search(cell)) for cell in cells) > len(cells)


def _claim(columns: list[Column], position: int, options: Options) -> Claim:
    first, column = columns[0], columns[position]
    is_named, is_free = _is_named_as_ids(column), column.name not in options.text_columns
    if column.counts_rows:
        return Claim.NONE if position else Claim.ROW_NUMBERS
    if position == 0:
        if is_named and (is_free or _is_distinct(first)):
            if _counts(first):
                return Claim.ROW_NUMBERS if options.is_list else Claim.FIRST
            return Claim.SURE if _is_distinct(first) else Claim.FIRST
        if _is_leftover(first) and (not first.name or any(map(_is_named_as_ids, columns))):
            return Claim.ROW_NUMBERS
        if first.name and not (is_free and _kind(first) == "text" and _is_distinct(first)):
            return Claim.NONE
        return Claim.POSSIBLE if first.name and options.is_list else Claim.FIRST
    follows_numbers = position < 3 and all(map(_is_leftover, columns[:position]))
    if not is_free or not (is_named or follows_numbers):
        is_possible = options.is_list and position < _JUDGED_COLUMNS and _holds_symbols(column)
        return Claim.POSSIBLE if is_possible else Claim.NONE
    cells = column.cells()
    is_full, is_unique = all(map(str.strip, cells)), len(set(cells)) == len(cells)
    if is_named and not first.name and _is_made_unique(first.cells(), cells):
        return Claim.SURE
    is_text = _kind(column) == "text" and not re.search("(?i)seq|window", column.name)
    # DESeq2 calls the ids "row", and R calls row names that it read back "X".
    is_named = is_named or (is_text and column.name in ("row", *NO_NAME[1:]))
    if is_named and (options.is_list or (is_full and (is_unique or follows_numbers))):
        return Claim.NAMED
    if is_full and is_unique and is_text and (_counts(first) or (options.is_list and len(columns) == 2)):
        return Claim.AFTER_NUMBERS
    is_like_ids = is_text or (options.is_list and _kind(column) == "whole")
    is_possible = (is_named and _is_leftover(first)) or (is_full and is_unique and is_like_ids)
    return Claim.POSSIBLE if is_possible else Claim.NONE


def _first_by_default(grid: Grid, options: Options) -> int | None:
    first, *others = grid.columns
    kind = "measurement" if first.name in options.text_columns else _kind(first)
    if options.is_list and others:
        rest = [cell for column in others for cell in column.cells(2000)]
        is_pasted = kind == "whole" and not grid.has_header and len(others) > 1 and "".join(rest).isdecimal()
        if (is_pasted and len(set(rest)) == len(rest)) or kind == "measurement" or any(map(is_word, rest)):
            raise AdaSamplingError(
                f"it has {len(grid.columns)} columns, and none is clearly the ids: {_shown(first)}, "
                f"{', '.join(map(_shown, others[:15]))}. "
                f"Choose the column: set {argument('id_column')} to a name or a number, "
                "or save the ids one to a line."
            )
    if kind == "whole" and (bool(others) if options.is_list else _is_distinct(first)):
        way_out = "" if options.is_list else ", or to 'none' if it is a measurement"
        warn(
            f"The first column, {quote(first.name)}, holds whole numbers and was taken as the ids. Set "
            f"{argument('id_column')} to 1 to confirm that{way_out}."
        )
        return 0
    return 0 if kind == "text" or options.is_list else None


def _shown(column: Column) -> str:
    return f"{quote(column.name) if column.name else 'the row names'} ({first_few(column.cells(2))}…)"


def _whole_numbers(column: Column, limit: int | None = None) -> list[int]:
    cells = [cell.strip().removesuffix(".") for cell in column.cells(limit) if cell]
    return list(map(int, cells)) if all(re.fullmatch(r"0|[1-9][0-9]{0,6}", cell) for cell in cells) else []


def _counts(column: Column, in_order: bool = True) -> bool:
    """Recognise 1, 2, 3… or, unless ``in_order``, what sorting or filtering the rows leaves of that."""
    numbers = _whole_numbers(column) if not in_order or _whole_numbers(column, 1) in ([0], [1]) else []
    is_run = bool(numbers) and min(numbers) < 2 and max(numbers) - min(numbers) == len(numbers) - 1
    signs = (is_run, numbers == sorted(numbers))
    is_distinct = len(column.content) / 2 < len(numbers) == len(set(numbers))
    return column.counts_rows or (is_distinct and (all(signs) if in_order else any(signs)))


def _is_leftover(column: Column) -> bool:
    """Recognise the row numbers that R and pandas write by default, or that a heading such as "No." marks."""
    is_unnamed = column.name in NO_NAME or bool(COUNTER.fullmatch(column.name))
    return column.counts_rows or (is_unnamed and len(set(_whole_numbers(column))) == len(column.content))


def _is_made_unique(row_names: list[str], ids: list[str]) -> bool:
    """R tells repeated row names apart as RPS2.1 or RPS21, and the latter is another gene."""
    ends = [name.removeprefix(base) for name, base in zip(row_names, ids, strict=True)]
    return "" in ends and any(ends) and all(re.fullmatch(r"\.*\d*", end) for end in ends)


def _is_named_as_ids(column: Column) -> bool:
    """A name is not enough: "protein" may head amounts, and "positive" zeros and ones."""
    kind = _kind(column) if names_ids(column.name) else None
    is_whole = kind == "whole" and (_is_distinct(column) or column.name.lower() == "gene")
    return is_code_heading(column.name) or kind == "text" or is_whole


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
