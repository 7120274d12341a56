"""Leaving out the rows that sum up a table, or that count what its rows did not take."""

import re

import numpy as np

from adasampling._io.tables.columns import Grid
from adasampling._io.tables.options import Options
from adasampling._io.tables.values import number
from adasampling._messages import counted, first_few, warn

SUMMARY = re.compile(
    r"(?i)(?:(?P<unassigned>n_(unmapped|multimapping|nofeature|ambiguous)|__ambiguous"  # STAR, htseq-count
    r"|(__)?(no_feature|too_low_aqual|not_aligned|alignment_not_unique))"
    r"|(?P<total>(grand |sub|col|row)?(total|sum|summe|gesamt)s?( genes)?([ :(]+n? ?=? ?\d+[ a-z]*\)?)?)"
    r"|(?P<statistic>(col|row)?(mean|average|avg|median|mittelwert|moyenne)s?|min(imum)?|maximum|variance"
    r"|std?\.? ?dev\w*|standard \w+ion)"
    r"|(?P<doubtful>ambiguous|max|s\.?d\.?|std|sem?|cv|n|count|all|overall"
    r"|.*\b(total|sum|mean|average|median)s?\b.*))\W?"
)


def leave_out_summaries(grid: Grid, options: Options) -> None:
    names = [name.strip() for name in grid.ids.cells()] if grid.ids else []
    kinds = {row: found.lastgroup for row, name in enumerate(names) if (found := SUMMARY.fullmatch(name))}
    sure = [row for row, kind in kinds.items() if kind != "doubtful"]
    totals = [row for row in sure if kinds[row] == "total"][-20:]
    rows = {row for row in sure if kinds[row] == "unassigned"}
    rows.update(row for row in totals if options.is_list or _sums_up(grid, row, sure, is_total=True))
    # Statistics stand at an end of the table. In one that is to be transposed, they are features.
    for end in () if options.transpose else (range(len(names)), range(len(names))[::-1]):
        run = sorted(end[: next((count for count, row in enumerate(end[:20]) if row not in kinds), 0)])
        has_minimum = any(names[row].lower() in ("min", "minimum") for row in run)
        for row in [row for row in run if kinds[row] in ("statistic", "doubtful")]:
            # MAX is a gene, and "total protein" a measurement: they need company, or the right values.
            has_company = has_minimum or (end.step < 0 and row - 1 in rows and row - 1 not in totals)
            is_proven = names[row].lower() != "max" and _sums_up(grid, row, run, is_total=False)
            if kinds[row] == "statistic" or has_company or is_proven:
                rows.add(row)
    if 0 < len(rows) < len(names):
        what = counted(len(rows), "summary row")
        warn(f"Left out {what}: {first_few(names[row] for row in sorted(rows))}.")
        grid.leave_out(rows, what)


def _sums_up(grid: Grid, row: int, summaries: list[int], is_total: bool) -> bool:
    """A sample may be called "Total". A sum matches a column or, if rows were since removed, tops all."""
    matches, tops = [], []
    for column in grid.columns[:20]:
        decimal = "," if re.search(r",(\d\d?|\d{4,})\b", " ".join(column.cells(100))) else "."
        values = np.array([number(cell, decimal) for cell in column.cells()], dtype=float)
        others = np.delete(values, summaries)
        if np.isfinite(values[row]) and len(others := others[np.isfinite(others)]) > 1:
            figures = [others.sum(), others.mean(), np.median(others), others.std(ddof=1)]
            is_close = np.isclose(figures[: 1 if is_total else 4], values[row], rtol=0.005).any()
            matches.append(is_close and values[row] != 0)
            tops.append(values[row] >= 0.999 * np.abs(others).sum())
    if is_total:
        return any(matches) or (len(grid.lines) > 2 and all(tops))
    return len(matches) > 1 and all(matches)
