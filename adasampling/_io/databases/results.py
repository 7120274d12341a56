"""Telling a table of results, in which only some rows count, from a list of ids, pairs or edges."""

import re
from collections.abc import Callable, Mapping

from adasampling._io.layouts import Layout, headed, places_of
from adasampling._io.tables.filters import Where, conditions
from adasampling._io.tables.values import is_mostly_numbers, tidy
from adasampling._io.vocabulary import affirmative, is_number
from adasampling._messages import first_few, quote, warn
from adasampling._spelling import argument

Cells = Mapping[str, Callable[[], list[str]]]
"""A way to get each column's cells, since few of a wide table's are needed."""

_AGAINST = re.compile(
    r"(?:refuted|disputed)(?: evidence)?|no (?:known|reported) (?:disease|evidence).*|(?:likely[ _])?benign"
    r"|not[ _](?:significant|associated|validated|confirmed|replicated)|rejected|retracted",
    re.IGNORECASE,
)
_JUDGED_COLUMNS = 100


def warn_of_results(columns: Cells, layout: Layout | None, where: Where, file: str) -> bool:
    """Warn of verdicts against a row and, unless rows were chosen, of test statistics. Return whether so."""
    tested = {condition.column for condition in conditions(where)}
    for name in [name for name in list(columns)[-_JUDGED_COLUMNS:] if name not in tested]:
        if against := sorted(filter(_AGAINST.fullmatch, set(columns[name]()))):
            warn(
                f"{file}: rows with {first_few(against)} in column {quote(name)} were taken too. To leave "
                f"them out, set {argument('where', name + '!=' + ','.join(against))}."
            )
            return True
    if where or not (hits := _usual_hits(columns, layout)):
        return False
    (condition,) = conditions(hits)
    cells = [tidy(cell) for cell in columns[condition.column]()]
    decimal = "," if any("," in cell for cell in cells) else "."
    passing = sum(is_number(cell) and condition.meets(cell, decimal) for cell in cells)
    if passing < len(cells):
        warn(
            f"{file} is a table of test results{f' ({layout.title})' if layout else ''}, and all its "
            f"{len(cells):,} rows were taken. To take only the hits, set a condition such as "
            f"{argument('where', hits)}, met by {passing:,}."
        )
    return passing < len(cells)


def _usual_hits(columns: Cells, layout: Layout | None) -> str | None:
    names = list(columns)
    if layout and "hits" in layout.details:
        name, limit = layout.details["hits"].split("<")
        return next((f"{found}<{limit}" for found in headed([name], names)), None)
    for role, limit in (("p_value", "<0.05"), ("statistic", ">2"), ("fold_change", ">1")):
        for place in places_of("lists", role, names):
            if is_mostly_numbers(columns[names[place]]()[:1000]):
                return names[place] + limit
    return None


def warn_of_marks(columns: Cells, file: str) -> None:
    """Warn of the first column that says yes for only some rows."""
    for name, cells in columns.items():
        if name and (yes := affirmative(answers := cells())):
            warn(
                f"All {len(answers):,} rows of {file} were taken, but its column {quote(name)} marks only "
                f"some. To take those, set {argument('where', f'{name}={yes}')}."
            )
            return


def warn_of_mixture(columns: Cells, names: list[str], what: str, file: str) -> None:
    """Warn if one of these columns shows that the rows are of several sets, or organisms."""
    for name in names:
        if len(values := dict.fromkeys(columns[name]())) > 1:
            example = next(
                (value for value in values if value in ("9606", "Homo sapiens")), next(iter(values))
            )
            warn(
                f"{file} holds {len(values):,} {what}, and all were taken. To take one, set a condition such "
                f"as {argument('where', f'{name}={example}')}."
            )
