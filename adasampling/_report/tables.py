"""Tables and matrices, as text for the templates and in a compact form for ``scripts/data.js``."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from adasampling._report.glossary import GLOSSARY, Kind, Term

_DECIMALS = {"whole": 0, "decimal": 3, "percent": 2, "score": 4, "factor": 1}
_DIGITS = {"chance": 2, "number": 6}
"""These are packed in full, and shown to so many significant digits."""
_DECIMALS_NOT_SHOWN = 2
_LONGEST_WORDS = 30


@dataclass(frozen=True)
class Column:
    key: str
    term: Term
    values: np.ndarray
    is_shown: bool
    """Other columns appear in the details of a row, and in exports."""
    decimals: int
    """To show. Those of a percentage count as of its share."""

    @property
    def is_number(self) -> bool:
        return self.term.kind in _DECIMALS | _DIGITS

    def text(self, row: int) -> str:
        value = self.values[row]
        return "" if pd.isna(value) is True else self._written(value)

    def _written(self, value: Any) -> str:
        match self.term.kind:
            case "flag":
                return "yes" if value else "no"
            case "percent":
                return f"{value:.0%}"
            case kind if kind in _DIGITS:
                return f"{value:.0f}" if float(value).is_integer() else f"{value:.{_DIGITS[kind]}g}"
        return f"{value:z,.{self.decimals}f}" if self.is_number else str(value)

    def packed(self) -> dict[str, Any]:
        packed = {"key": self.key, **self.term._asdict(), "shown": self.is_shown}
        if self.term.kind in _DECIMALS:
            return packed | {"decimals": self.decimals, "values": self._rounded()}
        if self.term.kind in _DIGITS:
            exact = [value if np.isfinite(value) else None for value in _floats(self.values).tolist()]
            return packed | {"digits": _DIGITS[self.term.kind], "values": {"values": exact}}
        is_flag = self.term.kind == "flag"
        return packed | {"values": texts(map(self.text, range(len(self.values))) if is_flag else self.values)}

    def _rounded(self) -> dict[str, Any]:
        """A value that packing leaves halfway would be rounded twice, so Python says which way it goes."""
        values, kept = _floats(self.values), self.decimals + _DECIMALS_NOT_SHOWN
        step, ways = 10**_DECIMALS_NOT_SHOWN, []
        multiples = np.rint(np.nan_to_num(values, posinf=0, neginf=0) * 10**kept)
        for row in np.flatnonzero(multiples % step == step / 2).tolist():
            goes_up = self.text(row) == self._written((multiples[row] + 1) / 10**kept)
            ways.append((row, 1 if goes_up else -1))
        return numbers(values, kept) | ({"halfway": ways} if ways else {})


@dataclass(frozen=True)
class Table:
    columns: list[Column]

    @classmethod
    def of(
        cls,
        source: pd.DataFrame | Mapping[str, Any],
        shown: Collection[str] | None = None,
        labels: Mapping[str, str] | None = None,
        decimals: Mapping[str, int] | None = None,
    ) -> Self:
        """Take the columns, without a frame's index. ``labels`` replace the glossary's."""
        columns = []
        for name, given in source.items():
            key, values = str(name), given if isinstance(given, np.ndarray) else pd.Series(given).to_numpy()
            term = GLOSSARY.get(key) or Term(key, _kind_of(values))
            if labels and key in labels:
                term = term._replace(label=labels[key])
            own_decimals = (decimals or {}).get(key, _DECIMALS.get(term.kind, 0))
            columns.append(Column(key, term, values, shown is None or key in shown, own_decimals))
        return cls(columns)

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @property
    def shown(self) -> list[Column]:
        return [column for column in self.columns if column.is_shown]

    def packed(self) -> list[Column]:
        return self.columns


@dataclass(frozen=True)
class Matrix:
    values: pd.DataFrame
    """NaN leaves a cell empty. The names of its axes stand in the corner."""
    pattern: str
    shades: np.ndarray
    """From −1 for the deepest blue to 1 for the deepest orange."""
    is_bold: np.ndarray | None = None

    def packed(self) -> list[list[str]]:
        return [[*map(str, names)] for names in self.values.axes]


def skipped_table(reasons: Mapping[Any, str], noun: str) -> Table:
    return Table.of(
        {"set": [*map(str, reasons)], "reason": [*reasons.values()]}, None, {"set": noun.capitalize()}
    )


def _kind_of(values: np.ndarray) -> Kind:
    """Of a user's own column."""
    if pd.api.types.infer_dtype(values) in ("integer", "floating", "mixed-integer-float"):
        return "number"
    return "prose" if any(len(str(value)) > _LONGEST_WORDS for value in values) else "text"


def _floats(values: np.ndarray) -> np.ndarray:
    return np.where(pd.isna(values), np.nan, values).astype(float)


def numbers(values: Any, decimals: int = 0) -> dict[str, Any]:
    """Round to whole multiples. Of sorted values, the steps between them compress far better."""
    scaled = np.rint(np.asarray(values, dtype=float) * 10**decimals)
    finite = np.isfinite(scaled)
    whole = np.where(finite, scaled, 0).astype(np.int64)
    if not (whole % 10**decimals).any():
        whole, decimals = whole // 10**decimals, 0
    steps = np.diff(whole, prepend=0)
    if finite.all() and ((steps[1:] >= 0).all() or (steps[1:] <= 0).all()):
        return {"scale": 10**decimals, "steps": steps.tolist()}
    multiples = whole.astype(object)
    multiples[~finite] = None
    return {"scale": 10**decimals, "multiples": multiples.tolist()}


def texts(values: Iterable[Any]) -> dict[str, Any]:
    """Write each distinct text once, if many repeat. A missing value becomes empty."""
    given = np.fromiter(values, dtype=object)
    words = ["" if missing else str(value) for value, missing in zip(given, pd.isna(given), strict=True)]
    distinct = {word: code for code, word in enumerate(dict.fromkeys(words))}
    if len(distinct) > len(words) / 2:
        return {"words": words}
    return {"words": list(distinct), "codes": [distinct[word] for word in words]}
