"""Tables of text records, such as pairs of ids: a database's large download, or a user's own."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

import pandas as pd

from adasampling._io.source import Source
from adasampling._io.tables.options import Options
from adasampling._io.tables.readers import columns_in
from adasampling._io.tables.values import TEXT
from adasampling.errors import AdaSamplingError

_OPENING_BYTES = 1 << 16
_TITLE_ROWS = 10


def opening(source: Source) -> list[str]:
    """Return the first lines that are not blank, to tell a format by. A binary format has none."""
    if source.format != "text":
        return []
    start = source.data[:_OPENING_BYTES]
    # What tells the formats apart is ASCII, which is still there in wider encodings once NULs are gone.
    text = start.replace(b"\0", b"").decode("ascii", "ignore")
    return [line for line in text.splitlines() if line.strip()]


def database_columns(source: Source, names: Sequence[str], sep: str = "\t") -> pd.DataFrame | None:
    """Read columns as categories if the first line is a header with them all, and otherwise return None.

    This is for downloads of millions of lines, as their database wrote them. The index counts the lines.
    """
    first_line = re.match(rb"[^\r\n]*", source.data[:_OPENING_BYTES])
    if not first_line or not set(names) <= set(first_line[0].decode("ascii", "replace").split(sep)):
        return None
    import pyarrow as pa
    from pyarrow import csv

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
    except pa.ArrowInvalid:
        return None  # The general reader says which line is at fault.
    source.take_bytes()
    frame = table.to_pandas(pa.system_memory_pool(), use_threads=False).set_axis(
        pd.RangeIndex(2, len(table) + 2, name="line")
    )
    return frame[(frame != "").any(axis=1)]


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


def require_cells(cells: pd.Series, what: str) -> None:
    if (blank := cells == "").any():
        raise AdaSamplingError(f"{cells.index.name} {blank.idxmax()} has no {what} in column {cells.name!r}.")


def beside(source: Source, *patterns: str) -> Path | None:
    """Find a file that belongs with this one, in its folder."""
    return next((path for pattern in patterns for path in sorted(source.path.parent.glob(pattern))), None)
