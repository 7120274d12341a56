"""Turn a record into JSON and a list of plain arrays, and back. No name in a record is ever imported."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from adasampling.errors import AdaSamplingError


def encoded(value: Any, arrays: list[np.ndarray]) -> Any:
    """Return what JSON can hold, with ``[kind, contents]`` for what it lacks. Arrays join ``arrays``."""

    def each(values: Iterable[Any]) -> list[Any]:
        return [encoded(item, arrays) for item in values]

    match value:
        case np.generic() if value.dtype.kind in "biufU":
            return value.item()
        case None | str() | bool() | int() | float():
            return value
        case np.ndarray() if value.dtype.kind in "biuf":
            arrays.append(value)
            return ["array", len(arrays) - 1]
        case np.ndarray() if value.dtype.kind in "mM":
            return ["times", each([value.view(np.int64), str(value.dtype)])]
        case np.ndarray():
            is_text = pd.api.types.infer_dtype(value, skipna=False) == "string"  # spares a call for each id
            return ["objects", value.tolist() if is_text else each(value.tolist())]
        case pd.Categorical():
            return ["categorical", each([value.codes, value.categories, value.ordered])]
        case pd.api.extensions.ExtensionArray():
            return ["typed", each([value.to_numpy(object, na_value=None), str(value.dtype)])]
        case pd.Index():
            return ["index", each([_values(value.to_flat_index()), value.name])]
        case pd.Series():
            return ["series", each([_values(value), value.index, value.name])]
        case pd.DataFrame():
            columns = [_values(column) for _, column in value.items()]
            return ["table", each([columns, value.index, value.columns, value.attrs])]
        case Mapping() if all(isinstance(key, str) for key in value):
            return dict(zip(value, each(value.values()), strict=True))
        case Mapping():
            return ["dict", [each(item) for item in value.items()]]
        case list() | tuple():
            return ["list" if isinstance(value, list) else "tuple", each(value)]
        case _ if value is pd.NA:
            return None
    raise AdaSamplingError(f"A model cannot be saved with {value!r} in it. Use text or numbers.")


def decoded(value: Any, array: Callable[[int], np.ndarray], converters: Mapping[str, Any] = {}) -> Any:
    """``array`` fetches one by its number. ``converters`` read the further kinds of an older format."""

    def plain(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: plain(inner) for key, inner in item.items()}
        if not isinstance(item, list):
            return item
        kind, contents = item
        if kind == "array":
            return array(contents)
        if kind == "dict":
            return {plain(key): plain(inner) for key, inner in contents}
        if kind in converters:
            return converters[kind](plain(contents))
        return _BUILDERS[kind](*map(plain, contents))

    return plain(value)


def _values(column: pd.Series | pd.Index) -> Any:
    return column.to_numpy() if isinstance(column.dtype, np.dtype) else column.array


def _table(columns: list[Any], index: pd.Index, names: pd.Index, attrs: dict[str, Any]) -> pd.DataFrame:
    series = {place: pd.Series(values, dtype=values.dtype) for place, values in enumerate(columns)}
    table = pd.DataFrame(series, pd.RangeIndex(len(index))).set_axis(index).set_axis(names, axis=1)
    table.attrs = attrs
    return table


_BUILDERS: dict[str, Any] = {
    "list": lambda *items: list(items),
    "tuple": lambda *items: items,
    "objects": lambda *items: np.fromiter(items, dtype=object, count=len(items)),
    "times": np.ndarray.view,
    "categorical": pd.Categorical.from_codes,
    "typed": lambda values, dtype: pd.array(values, dtype=dtype),
    "index": lambda values, name: pd.Index(values, dtype=values.dtype, name=name, tupleize_cols=False),
    "series": lambda values, index, name: pd.Series(values, index, dtype=values.dtype, name=name),
    "table": _table,
}
