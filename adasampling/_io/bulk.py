"""Splitting the body of a large text file with Arrow, where that gives what the csv module would."""

import pyarrow as pa

from adasampling._io import limits

FEWEST_CELLS = 50_000
_BLOCK_BYTES = 1 << 24


def bulk_columns(lines: list[str], sep: str, width: int) -> list[pa.ChunkedArray] | None:
    """Return the columns if every line is a plain row of ``width`` cells, and otherwise None."""
    if (
        len(lines) * width <= FEWEST_CELLS
        or not sep.isascii()
        or not all(_is_plain(line, sep) for line in lines)
    ):
        return None
    from pyarrow import csv

    limits.check_shape(len(lines), width)
    names = list(map(str, range(width)))
    splitting = csv.ParseOptions(delimiter=sep)
    as_text = csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False)
    step = max(256, _BLOCK_BYTES // max(map(len, lines)))
    blocks = []
    for start in range(0, len(lines), step):
        data = "\n".join([*lines[start : start + step], ""]).encode()
        reading = csv.ReadOptions(column_names=names, block_size=len(data) + 1, use_threads=False)
        try:
            blocks.append(csv.read_csv(pa.BufferReader(data), reading, splitting, as_text))
        except pa.ArrowInvalid:
            return None
    table = pa.concat_tables(blocks)
    return table.columns if len(table) == len(lines) else None


def _is_plain(line: str, sep: str) -> bool:
    """Comments, blank rows, padding and unusual quoting are for the rules of the ordinary route."""
    if line.lstrip(f'{sep}" \t\xa0')[:1] in ("", "#"):
        return False
    if " " in line and (line[0] == " " or f"{sep} " in line or line[-1] == sep == " "):
        return False
    if '"' not in line:
        return True
    first, *between, last = line.split('"')[::2] if line.count('"') % 2 == 0 else ["?", "?"]
    is_around_cells = all(part[:1] == sep == part[-1:] for part in between)
    return is_around_cells and first[-1:] in ("", sep) and last[:1] in ("", sep) and '\\"' not in line
