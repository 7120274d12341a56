"""Turn a model into JSON and a list of plain arrays, and back. No name in a record is ever imported."""

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
import pandas as pd

from adasampling._engine import Member
from adasampling._registry.saving import restored, saved
from adasampling.errors import AdaSamplingError


def encoded(value: Any, arrays: list[np.ndarray]) -> Any:
    """Return what JSON can hold, with ``[kind, contents]`` for each container. Arrays join ``arrays``."""

    def each(values: Iterable[Any]) -> list[Any]:
        return [encoded(item, arrays) for item in values]

    match value:
        case np.generic() if value.dtype.kind in "biufU":
            return value.item()
        case None | str() | bool() | int() | float():
            return value
        case np.ndarray() if value.dtype.kind in "biuf" or _is_text(value):
            arrays.append(value)
            return ["array", len(arrays) - 1]
        case np.ndarray() if value.dtype.kind in "mM":
            return ["times", each([value.view(np.int64), str(value.dtype)])]
        case np.ndarray():
            return ["objects", each(value.tolist())]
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
        case Member():
            return ["member", encoded(saved(value.fitted), arrays)]
        case Mapping():
            return ["dict", [each(item) for item in value.items()]]
        case list() | tuple():
            return ["list" if isinstance(value, list) else "tuple", each(value)]
        case _ if value is pd.NA:
            return None
        case _ if is_dataclass(value):
            contents = {field.name: encoded(getattr(value, field.name), arrays) for field in fields(value)}
            return [type(value).__name__, contents]
    raise AdaSamplingError(f"A model cannot be saved with {value!r} in it. Use text or numbers.")


def decoded(record: Any, arrays: list[np.ndarray], classes: Mapping[str, type]) -> Any:
    if not isinstance(record, list):
        return record

    def each(records: Iterable[Any]) -> list[Any]:
        return [decoded(item, arrays, classes) for item in records]

    kind, contents = record
    if kind == "array":
        return arrays[contents]
    if kind == "member":
        return Member(restored(decoded(contents, arrays, classes)), np.empty(0, dtype=np.intp))
    if kind == "dict":
        return dict(map(each, contents))
    if kind in _BUILDERS:
        return _BUILDERS[kind](*each(contents))
    return classes[kind](**dict(zip(contents, each(contents.values()), strict=True)))


def _is_text(array: np.ndarray) -> bool:
    return array.ndim == 1 and array.dtype == object and pd.api.types.infer_dtype(array, False) == "string"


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
