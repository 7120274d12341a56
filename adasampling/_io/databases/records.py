"""Tables of text records, such as pairs of ids: a database's large download, or a user's own."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import chain, takewhile
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv

from adasampling._io.cells import FILL_DOWN, missing_ids, warn_of_missing
from adasampling._io.layouts import Layout, headed, layout_of, layout_of_line
from adasampling._io.source import Source
from adasampling._io.tables.columns import Column
from adasampling._io.tables.filters import failing_rows
from adasampling._io.tables.options import Options, key_of, locate
from adasampling._io.tables.readers import columns_in
from adasampling._io.tables.values import TEXT, is_mostly_numbers
from adasampling._io.vocabulary import COUNTER, are_flags, is_number, is_symbol
from adasampling._messages import first_few, quote
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

OPENING_BYTES = 1 << 16
_TITLE_ROWS = 10
_COMMENTS = ("#", "!")

Columns = str | Sequence[str | int] | None


def opening(source: Source) -> list[str]:
    """Return the first lines that are not blank, to tell a format by. A binary format has none."""
    if source.format != "text":
        return []
    start = source.data[:OPENING_BYTES]
    # What tells the formats apart is ASCII, which is still there in wider encodings once NULs are gone.
    text = start.replace(b"\0", b"").decode("ascii", "ignore")
    return [line for line in text.splitlines() if line.strip()]


def database_columns(source: Source, names: Sequence[str], sep: str = "\t") -> pd.DataFrame | None:
    """Read columns as categories if the first line is a header with them all, and otherwise return None.

    This is for downloads of millions of lines, as their database wrote them. The index counts the lines.
    """
    types = dict.fromkeys(names, pa.dictionary(pa.int32(), pa.string()))
    try:
        table = csv.read_csv(
            pa.BufferReader(source.data),
            csv.ReadOptions(block_size=1 << 24, use_threads=False),
            csv.ParseOptions(delimiter=sep, quote_char=False, ignore_empty_lines=False),
            csv.ConvertOptions(include_columns=list(names), column_types=types),
            # Arrow's own allocator first clears far more memory than one file needs.
            memory_pool=pa.system_memory_pool(),
        )
    except (pa.ArrowInvalid, pa.ArrowKeyError):
        return None  # The general reader finds the header, or says which line is at fault.
    source.take_bytes()
    frame = table.to_pandas(pa.system_memory_pool(), use_threads=False).set_axis(
        pd.RangeIndex(2, len(table) + 2, name="line")
    )
    return frame[(frame != "").any(axis=1)]


def records(
    source: Source, kind: str, options: Options, columns: Columns, names_roles: Callable[[list[str]], bool]
) -> tuple[pd.DataFrame, Layout | None]:
    """Read the rows that count, and their layout if it is known. ``names_roles`` knows other headers."""
    layout = table = None
    if options.header_row is None:
        layout = line_layout(source, kind)
        if layout and columns is None:
            table = matched_lines(source, layout, options.encoding)
        elif options == Options() and columns is None:
            table = _large_download(source, kind)
    if table is None:
        asked = {str(column) for column in _each(columns) if not str(column).isdecimal()}

        def is_header(rows: pd.DataFrame) -> bool:
            first = rows.iloc[0].tolist()
            is_named = not first[0] or asked & set(first) or layout_of(kind, first)
            return bool(is_named) or _heads(rows, names_roles)

        table, layout = text_records(source, replace(options, where=None), is_header), None
    layout = layout or layout_of(kind, table.columns)
    if options.where:
        table = _meeting(table, options)
    if layout is None:
        return table, None
    if columns is None:
        layout.refuse_if_unread()
        table = first_of_each_name(table)
    return layout.kept(table, source.path.name, options.columns_named()), layout


def _meeting(table: pd.DataFrame, options: Options) -> pd.DataFrame:
    def column_of(name: str) -> Column:
        return Column.of(name, table.iloc[:, locate(name, list(table.columns), "column")].tolist())

    return table.drop(table.index[failing_rows(options.where, column_of, options.decimal)])


def line_layout(source: Source, kind: str) -> Layout | None:
    line = next((line for line in opening(source) if not line.lstrip().startswith(_COMMENTS)), "")
    return layout_of_line(kind, line) if "\t" in line else None


def matched_lines(source: Source, layout: Layout, encoding: str | None) -> pd.DataFrame:
    """Read a file without a header by its layout's pattern."""
    layout.refuse_if_unread()
    pattern, rows, numbers = re.compile(layout.line), [], []
    for number, line in enumerate(source.take_lines(encoding), 1):
        if found := pattern.match(line):
            rows.append(found.groups(""))
            numbers.append(number)
        elif line.strip() and not line.lstrip().startswith(_COMMENTS):
            raise AdaSamplingError(f"line {number} is not like the lines of {layout.title} above it.")
    return pd.DataFrame(rows, pd.Index(numbers, name="line"), list(pattern.groupindex), dtype=object)


def _large_download(source: Source, kind: str) -> pd.DataFrame | None:
    first = "".join(opening(source)[:1])
    sep = "\t" if "\t" in first else " "
    layout = layout_of(kind, first.split(sep))
    if layout is None or not layout.details.get("large") or '"' in first:
        return None
    needed = chain(layout.signature, *layout.roles.values(), (rule["column"] for rule in layout.filters))
    table = database_columns(source, list(dict.fromkeys(headed(needed, first.split(sep)))), sep)
    return None if table is None else table.rename(columns=lambda name: name.lstrip("#"))


def _heads(table: pd.DataFrame, names_roles: Callable[[list[str]], bool]) -> bool:
    """Tell whether the first row is a header: by its words, or because it is unlike the rows below."""
    first, below = table.iloc[0].tolist(), [cells.tolist() for _, cells in table.iloc[1:1000].items()]
    if set(first[:2]).intersection(chain(*below[:2])):
        return False
    if names_roles(first):
        return True
    if any(map(is_number, first)) or not below[0]:
        return False
    if all(map(is_number, chain(*below[:2]))) or (are_flags(below[-1]) and not are_flags(["0", first[-1]])):
        return True
    is_plain = all(
        not is_symbol(name) or not (name.isupper() or re.search(r"\d", name)) for name in first[:2]
    )
    return is_plain and any(
        is_mostly_numbers(cells)
        or (at < 2 and (all(map(str.isupper, cells)) or (not is_symbol(name) and all(map(is_symbol, cells)))))
        for at, (name, cells) in enumerate(zip(first, below, strict=True))
    )


def _each(columns: Columns) -> Sequence[str | int]:
    return columns.split(",") if isinstance(columns, str) else columns or ()


def chosen_places(table: pd.DataFrame, columns: Columns, counts: tuple[int, ...], usage: str) -> list[int]:
    if len(_each(columns)) not in counts:
        raise AdaSamplingError(f"{argument('columns')} takes {usage}.")
    return [locate(column, list(table.columns), "column") for column in _each(columns)]


def named_places(table: pd.DataFrame) -> list[int]:
    """Return the positions of all columns but the row numbers, which R and pandas leave unnamed."""
    places = [place for place, name in enumerate(table.columns) if name and not COUNTER.fullmatch(name)]
    if len(places) < 2:
        raise AdaSamplingError("it has one column, but each row needs a pair of names.")
    return places


def setting(table: pd.DataFrame, places: Sequence[int]) -> str:
    """Spell the argument that chooses these columns: by their numbers where a name would not do."""
    return argument("columns", ",".join(str(key_of(list(table.columns), at)) for at in places))


def complete_rows(columns: Sequence[pd.Series], file: str) -> np.ndarray:
    """Mark the rows that have a name in each of these columns, and warn of the others."""
    missing = missing_ids({name for cells in columns for name in cells.unique().tolist()})
    is_out = np.any([cells.isin(missing) for cells in columns], axis=0)
    if is_out.all():
        raise AdaSamplingError(f"each row lacks a value in {first_few(cells.name for cells in columns)}.")
    if is_out.any():
        index, first = columns[0].index, int(is_out.argmax())
        column = next(cells for cells in columns if cells.iloc[first] in missing)
        advice = f" The first is in column {quote(column.name)}."
        advice += FILL_DOWN * (first > 0 and column.iloc[first] == "")
        warn_of_missing(f"{file}, from {index.name} {index[first]}", int(is_out.sum()), missing, advice)
    return ~is_out


def text_records(source: Source, options: Options, is_header: Callable[[pd.DataFrame], bool]) -> pd.DataFrame:
    """Read a table whose header is optional. ``is_header`` judges the first row of a table.

    Without a header the columns are named by their numbers, from 1.
    """
    if options.header_row is not None or source.format in ("rds", "rdata", "parquet"):
        frame = columns_in(source, options)
        return _numbered(frame) if options.header_row == 0 else frame
    rows = _all_rows(source, options)
    is_narrow = (rows.iloc[:_TITLE_ROWS, min(1, rows.shape[1] - 1)] == "").tolist()
    for start, is_title in enumerate(is_narrow if is_narrow[0] else [False]):
        if not is_title and is_header(rows.iloc[start:]):
            return rows.iloc[start + 1 :].set_axis(list(rows.iloc[start]), axis=1)
    # Words alone in their row are a title, but an id alone is a record that lacks its partner.
    while len(rows) > 1 and is_narrow and is_narrow.pop(0) and " " in rows.iloc[0, 0]:
        rows = rows.iloc[1:]
    return _numbered(rows)


def _all_rows(source: Source, options: Options) -> pd.DataFrame:
    """Read the rows below any comments, whether or not the first holds names."""
    with suppress(AdaSamplingError):  # A title may have fewer cells than the rows below it.
        rows = columns_in(copy(source), replace(options, header_row=0))
        if rows.shape[1] > 1 and not _has_commented_header(source, rows.shape[1]):
            return rows
    below = columns_in(source, options)
    names = pd.DataFrame([below.columns], [below.index[0] - 1], below.columns, dtype=TEXT)
    return pd.concat([names, below]).rename_axis(below.index.name)


def _has_commented_header(source: Source, width: int) -> bool:
    comments = list(takewhile(lambda line: line.startswith("#"), opening(source)))
    return bool(comments) and any(comments[-1].count(sep) == width - 1 for sep in "\t,;")


def _numbered(frame: pd.DataFrame) -> pd.DataFrame:
    frame = frame.loc[:, (frame != "").any()]
    return frame.set_axis([str(number) for number in range(1, frame.shape[1] + 1)], axis=1)


def first_of_each_name(table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[:, ~table.columns.duplicated()]


def beside(source: Source, *patterns: str) -> Path | None:
    """Find a file that belongs with this one, in its folder."""
    return next((path for pattern in patterns for path in sorted(source.path.parent.glob(pattern))), None)
