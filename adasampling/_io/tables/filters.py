"""Keeping the rows that meet conditions such as ``padj<0.05`` or ``status=green``."""

import operator
import re
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple, TypeAlias

import numpy as np

from adasampling._io.tables.columns import Column
from adasampling._io.tables.values import find_decimal, number, tidy
from adasampling._messages import first_few, quote
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

Where: TypeAlias = str | Iterable[str] | Mapping[str, object] | None

_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_CONDITION = re.compile(r"(.+?)(<=|>=|!=|==|=|<|>|~)(.*)", re.DOTALL)
_TRUTH = {"true": "1", "false": "0"}


class Condition(NamedTuple):
    column: str
    sign: str
    values: list[str]

    def meets(self, cell: str, decimal: str) -> bool:
        cell = tidy(cell).casefold()
        if self.sign == "~":
            return any(value.casefold() in cell for value in self.values)
        found = number(_TRUTH.get(cell, cell), decimal)
        if self.sign not in _ORDERS:
            wanted = [_TRUTH.get(value.casefold(), value.casefold()) for value in self.values]
            is_equal = cell in wanted or (found is not None and found in [number(v, ".") for v in wanted])
            return is_equal != (self.sign == "!=")
        if found is None:
            raise AdaSamplingError(f"column {quote(self.column)} holds {quote(cell)}, which is no number.")
        return _ORDERS[self.sign](found, float(self.values[0]))


def conditions(where: Where) -> list[Condition]:
    if isinstance(where, Mapping):
        return [Condition(str(name).strip(), "=", _texts(values)) for name, values in where.items()]
    return [_parsed(text) for text in _texts([] if where is None else where)]


def _texts(values: object) -> list[str]:
    is_several = isinstance(values, Iterable) and not isinstance(values, str)
    return [str(value).strip() for value in (values if is_several else [values])]  # type: ignore[attr-defined]


def _parsed(text: str) -> Condition:
    if found := _CONDITION.fullmatch(text):
        column, sign, value = (part.strip() for part in found.groups())
        if sign not in _ORDERS:
            value = value.strip("\"'")
            return Condition(column, sign, list(dict.fromkeys([value, *map(str.strip, value.split(","))])))
        if re.fullmatch(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", value):
            return Condition(column, sign, [value])
    raise AdaSamplingError(
        f"{argument('where')} takes a column, one of = != ~ < <= > >=, and a value, as in 'status=green' or "
        f"'padj<0.05', not {quote(text)}."
    )


def failing_rows(
    where: Where, column_of: Callable[[str], Column], decimal: str | None, sep: str | None = None
) -> np.ndarray:
    """Return the positions of the rows that fail a condition. It is an error if all do."""
    tested = [(condition, column_of(condition.column)) for condition in conditions(where)]
    decimal = decimal or find_decimal((column for _, column in tested), sep)
    kept = np.ones(len(tested[0][1].content) if tested else 0, dtype=bool)
    for condition, column in tested:
        cells = column.cells()
        left = dict.fromkeys(cells[row] for row in np.flatnonzero(kept))
        meeting = {cell for cell in left if condition.meets(cell, decimal)}
        if not meeting:
            raise AdaSamplingError(
                f"no row meets {argument('where')}: "
                f"column {quote(condition.column)} holds {first_few(left, 8)}."
            )
        kept &= [cell in meeting for cell in cells]
    return np.flatnonzero(~kept)
