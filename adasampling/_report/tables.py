"""A table, as text for the templates and in a compact form for ``scripts/data.js``."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from adasampling._report.glossary import GLOSSARY, Term

_DECIMALS_KEPT = {"whole": 1, "decimal": 3, "percent": 3, "score": 5, "factor": 1}
_FORMATS = {
    "whole": "{:,.0f}",
    "decimal": "{:.3f}",
    "percent": "{:.0%}",
    "score": "{:.4f}",
    "factor": "{:,.1f}",
}


@dataclass(frozen=True)
class Column:
    key: str
    term: Term
    values: np.ndarray
    is_shown: bool
    """Other columns appear in the details of a row, and in exports."""
    decimals: int | None = None
    """To show, in place of those usual for its kind."""

    @property
    def is_number(self) -> bool:
        return self.term.kind in _FORMATS

    @property
    def _decimals_kept(self) -> int:
        return _DECIMALS_KEPT[self.term.kind] if self.decimals is None else self.decimals + 1

    def text(self, row: int) -> str:
        value = self.values[row]
        if pd.isna(value) is True:
            return ""
        if self.term.kind == "flag":
            return "yes" if value else "no"
        # Round as the scripts will, which see the packed value and take a tied rank's .5 upwards.
        if self.term.kind == "whole":
            value = np.floor(value + 0.5)
        elif self.is_number:
            value = np.round(float(value), self._decimals_kept)
        if self.decimals is not None:
            return f"{value:.{self.decimals}f}"
        return _FORMATS.get(self.term.kind, "{}").format(value)

    def packed(self) -> dict[str, Any]:
        if self.is_number:
            values = numbers(self.values, self._decimals_kept)
        else:
            values = texts(
                map(self.text, range(len(self.values))) if self.term.kind == "flag" else self.values
            )
        packed = {"key": self.key, **self.term._asdict(), "shown": self.is_shown, "values": values}
        return packed if self.decimals is None else packed | {"decimals": self.decimals}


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
            term = GLOSSARY.get(key) or Term(key, "score" if values.dtype.kind == "f" else "text")
            if labels and key in labels:
                term = term._replace(label=labels[key])
            columns.append(
                Column(key, term, values, shown is None or key in shown, (decimals or {}).get(key))
            )
        return cls(columns)

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    @property
    def shown(self) -> list[Column]:
        return [column for column in self.columns if column.is_shown]

    def packed(self) -> list[Column]:
        return self.columns


def numbers(values: Any, decimals: int = 0) -> dict[str, Any]:
    """Round to whole multiples. Of sorted values, the steps between them compress far better."""
    scaled = np.rint(np.asarray(values, dtype=float) * 10**decimals)
    finite = np.isfinite(scaled)
    whole = np.where(finite, scaled, 0).astype(np.int64)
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
