"""How large a file may be. Each limit is checked before the memory for it is taken."""

from adasampling.errors import AdaSamplingError

FILE_BYTES = 2_000_000_000
WORKBOOK_BYTES = 1_000_000_000
H5AD_BYTES = 16_000_000_000
LINE_CHARACTERS = 50_000_000
ROWS = 10_000_000
COLUMNS = 1_000_000
CELLS = 500_000_000
WORKBOOK_CELLS = 20_000_000

# Sparse count tables shrink about a hundredfold. Only filler shrinks much further.
EXPANSION = 500
ALWAYS_UNPACKED_BYTES = 100_000_000


def check(count: int, limit: int, unit: str, advice: str = "") -> None:
    if count > limit:
        raise AdaSamplingError(f"it is over the limit of {limit:,} {unit}. {advice}".strip())


def check_unpacked(size: int, packed_size: int, ceiling: int, advice: str = "") -> None:
    unit = f"unpacked bytes (above 100 MB, a file may expand {EXPANSION}-fold at most)"
    check(size, min(ceiling, max(ALWAYS_UNPACKED_BYTES, EXPANSION * packed_size)), unit, advice)


def check_shape(rows: int, columns: int) -> None:
    advice = "Keep a matrix of this size sparse, in an .h5ad file that a command or anndata opens."
    check(rows, ROWS, "rows", advice)
    check(columns, COLUMNS, "columns", advice)
    check(rows * columns, CELLS, "cells", advice)
