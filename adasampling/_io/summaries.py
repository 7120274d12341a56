"""Leaving out the rows that sum up a table, or that count what its rows did not take."""

import re

import numpy as np

from adasampling._io.columns import Grid
from adasampling._io.options import Options
from adasampling._io.values import number
from adasampling._messages import counted, first_few, warn

# STAR's and htseq-count's.
_UNASSIGNED = "n_(unmapped|multimapping|nofeature|ambiguous)|__(no_feature|ambiguous|too_low_aqual)"
_UNASSIGNED += "|(__)?(not_aligned|alignment_not_unique)|no_feature|too_low_aqual"
_SUMMARY = re.compile(
    rf"(?i)(?:(?P<unassigned>{_UNASSIGNED})"
    r"|(?P<total>(grand |sub|column )?(total|sum)s?( genes| count| reads)?([ :(]+n? ?=? ?\d+\)?)?)"
    r"|(?P<statistic>(grand |overall )?(mean|average|avg|median)s?|min(imum)?|maximum|variance"
    r"|std?\.? ?dev\w*|standard (deviation|error))"
    r"|(?P<doubtful>max|s\.?d\.?|std|sem?|cv|n|count))\W?"  # MAX is a gene.
)


def leave_out_summaries(grid: Grid, options: Options) -> None:
    names = grid.ids.cells() if grid.ids else []
    kinds = {
        row: found.lastgroup for row, name in enumerate(names) if (found := _SUMMARY.fullmatch(name.strip()))
    }
    rows = {row for row, kind in kinds.items() if kind == "unassigned"}
    totals = [row for row, kind in kinds.items() if kind == "total"]
    rows.update(
        row
        for row in totals[:100]
        if options.is_list or _is_total(grid, row, [at for at in kinds if kinds[at] != "doubtful"])
    )
    # Statistics stand at an end of the table. In one that is to be transposed, they are features.
    for end in () if options.transpose else (range(len(names)), range(len(names))[::-1]):
        run = sorted(end[: next((count for count, row in enumerate(end) if row not in kinds), 0)])
        has_minimum = any(names[row].lower().startswith("min") for row in run)
        for row in run:
            is_sure = has_minimum or (row - 1 in rows - set(totals) and end.step < 0)
            if kinds[row] == "statistic" or (kinds[row] == "doubtful" and is_sure):
                rows.add(row)
    if 0 < len(rows) < len(names):
        what = f"{counted(len(rows), 'summary row')}"
        warn(f"Left out {what}: {first_few(names[row].strip() for row in sorted(rows))}.")
        grid.leave_out(rows, what)


def _is_total(grid: Grid, row: int, summaries: list[int]) -> bool:
    """A sample may be called "Total". A sum matches its column or, if rows were since removed, tops it."""
    matches, tops = [], []
    for column in grid.columns[:20]:
        values = np.array([_value(cell) for cell in column.cells()], dtype=float)
        others = np.nan_to_num(np.delete(values, summaries))
        if np.isfinite(values[row]) and len(others) > 1:
            matches.append(values[row] != 0 and np.isclose(others.sum(), values[row], rtol=1e-3))
            tops.append(values[row] >= 0.999 * np.abs(others[: row or None]).sum())
    return any(matches) or (len(grid.lines) > 2 and all(tops))


def _value(cell: str) -> float | None:
    value = number(cell, ".")
    return number(cell, ",") if value is None else value
