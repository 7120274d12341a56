"""Reading a data frame, matrix, vector or named list of vectors from R's .rds and .RData files.

rdata parses the file. Its conversion is not used: that merges columns of the same name, and fails on a
workspace that holds any object it does not know.
"""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from rdata.parser import DEFAULT_ALTREP_MAP, CharFlags, parse_data

from adasampling._io import limits
from adasampling._io.source import Source, parsing
from adasampling._io.tables.columns import Column, Grid
from adasampling._messages import first_few, quote
from adasampling._runtime import quietly
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_VECTOR_TYPES = ("LGL", "INT", "REAL", "STR")


def r_grid(source: Source, object_name: str | None, *, vectors: bool = False) -> Grid:
    """Read the chosen object. Its row names, if it has any, come first, in a column without a name."""
    with parsing("R data file"):
        chosen = _choose(_objects(source), object_name, vectors)
        attributes = _pairs(chosen.attributes)
        if "data.frame" in _classes(chosen):
            return _data_frame(chosen, attributes)
        if _is_table(chosen):
            return _matrix(chosen, attributes)
        return Grid([_column("id", chosen)], range(1, len(chosen.value) + 1))


def r_sets(source: Source, object_name: str | None) -> dict[str, list[str]] | None:
    """Read a named list of vectors, or return None if the object is something else, like a table."""
    with parsing("R data file"):
        objects = _objects(source)
        lists = {
            name: items
            for name, value in objects.items()
            if (items := _items(value)) and not any(_is_table(item) for _, item in items)
        }
        if not lists or (object_name and object_name.partition("$")[0] in objects.keys() - lists):
            return None
        if len(lists) > 1 and object_name not in lists:
            raise AdaSamplingError(
                f"it holds several lists. Set {argument('object_name')} to one of {first_few(lists, 12)}."
            )
        sets: dict[str, list[str]] = {}
        for name, item in lists.get(object_name or "") or next(iter(lists.values())):
            sets.setdefault(name, []).extend(_cells(item))
        return sets


def _objects(source: Source) -> dict[str, Any]:
    ranges = {kind: partial(_expanded_range, kind) for kind in (b"compact_intseq", b"compact_realseq")}
    constructors: Any = {**DEFAULT_ALTREP_MAP, **ranges, b"deferred_string": _deferred_strings}
    with quietly():
        root = parse_data(source.take_bytes(), altrep_constructor_dict=constructors).object
    return _pairs(root) if source.format == "rdata" else {"": root}


def _items(value: Any) -> list[tuple[str, Any]]:
    """Return the names and items of a named list. Any other object has none."""
    if value.info.type.name != "VEC" or "data.frame" in _classes(value):
        return []
    return list(zip(_strings(_pairs(value.attributes).get("names")), map(_target, value.value), strict=False))


def _cells(value: Any) -> list[str]:
    """Flatten a vector, or a list of them, as unlist() does."""
    if value.info.type.name == "VEC":
        return [cell for item in value.value for cell in _cells(_target(item))]
    return _column("", value).cells() if value.info.type.name in _VECTOR_TYPES else []


def _expanded_range(kind: bytes, state: Any) -> tuple[Any, np.ndarray]:
    """R saves 1:2e9 as three numbers. rdata's own expansion of a falling range is two short."""
    length, start, step = state.value
    limits.check(int(length), limits.ROWS, "values in a range")
    info, first = DEFAULT_ALTREP_MAP[kind](replace(state, value=np.array([1, start, 1])))
    return info, (start + step * np.arange(int(length))).astype(first.dtype)


def _deferred_strings(state: Any) -> tuple[Any, list[Any]]:
    """R saves as.character(x) as x. rdata would spell 100000L as 1e+05, and NA as nan."""
    vector, settings = state.value
    numbers = _values(vector).tolist()
    rounded = replace(vector, value=[float(f"{number:.15g}") for number in numbers])
    info, items = DEFAULT_ALTREP_MAP[b"deferred_string"](replace(state, value=(rounded, settings)))
    for item, number in zip(items, numbers, strict=True):
        if np.isnan(number) or vector.info.type.name == "INT":
            item.value = None if np.isnan(number) else b"%d" % number
    return info, items


def _choose(objects: dict[str, Any], name: str | None, vectors: bool) -> Any:
    for outer, value in list(objects.items()):
        if not _classes(value):
            objects |= {f"{outer}${inner}" if outer else inner: item for inner, item in _items(value)}
    usable = {
        key: value
        for key, value in objects.items()
        if _is_table(value) or (vectors and value.info.type.name in _VECTOR_TYPES)
    }
    kinds = "data frame, matrix or vector" if vectors else "data frame or matrix"
    if not usable:
        raise AdaSamplingError(
            f"it holds no {kinds}. In R, convert it with as.data.frame(). A vector of ids is for read_ids."
        )
    if len(usable) == 1 and (name is None or "" in usable):
        return next(iter(usable.values()))
    if name not in usable:
        problem = "it holds several objects" if name is None else f"it has no {kinds} named {quote(name)}"
        raise AdaSamplingError(f"{problem}. Set {argument('object_name')} to one of {first_few(usable, 12)}.")
    return usable[name]


def _is_table(value: Any) -> bool:
    if {"data.frame", "dgCMatrix"} & set(_classes(value)):
        return True
    shape = _pairs(value.attributes).get("dim")
    return value.info.type.name in _VECTOR_TYPES and shape is not None and len(shape.value) == 2


def _data_frame(frame: Any, attributes: dict[str, Any]) -> Grid:
    row_names = attributes["row.names"]
    # R stores the row names 1 to n as NA and ±n.
    is_counted = row_names.info.type.name == "INT" and np.ma.is_masked(row_names.value)
    length = abs(int(row_names.value[1])) if is_counted else len(row_names.value)
    limits.check_shape(length, len(frame.value))
    columns = [Column("", np.arange(1.0, length + 1)) if is_counted else _column("", row_names)]
    for name, vector in zip(_strings(attributes.get("names")), map(_target, frame.value), strict=True):
        if vector.info.type.name == "VEC" and not _is_table(vector):
            items = [_target(item) for item in vector.value]
            if all(item.info.type.name in _VECTOR_TYPES and len(item.value) == 1 for item in items):
                # A list of single values, as lapply() leaves. The AdaSampling package's brca has one.
                columns.append(Column.of(name, _cells(vector)))
                continue
        if vector.info.type.name not in _VECTOR_TYPES or len(vector.value) != length:
            raise AdaSamplingError(f"column {quote(name)} is a list or a matrix. Flatten or remove it in R.")
        columns.append(_column(name, vector))
    return Grid(columns, range(1, length + 1))


def _matrix(matrix: Any, attributes: dict[str, Any]) -> Grid:
    is_sparse = "dgCMatrix" in _classes(matrix)
    length, width = map(int, attributes["Dim" if is_sparse else "dim"].value)
    limits.check_shape(length, width)
    dimnames = attributes.get("Dimnames" if is_sparse else "dimnames")
    row_names, names = (_strings(_target(part)) for part in dimnames.value) if dimnames else ([], [])
    if is_sparse:
        values: Any = np.zeros((width, length))
        owners = np.repeat(np.arange(width), np.diff(attributes["p"].value))
        values[owners, attributes["i"].value] = attributes["x"].value
    else:
        values = _values(matrix).reshape(width, length)
    names = names or [f"V{number}" for number in range(1, width + 1)]
    ids = Column.of("", row_names) if row_names else Column("", np.arange(1.0, length + 1))
    columns = [_from_values(name, cells) for name, cells in zip(names, values, strict=True)]
    return Grid([ids, *columns], range(1, length + 1))


def _column(name: str, vector: Any) -> Column:
    classes = _classes(vector)
    if "factor" in classes:
        levels = ["", *_strings(_pairs(vector.attributes)["levels"])]
        return Column.of(name, (levels[code] for code in np.ma.filled(vector.value, 0)))
    if "integer64" in classes:  # data.table keeps large integers in the bits of doubles.
        integers = np.asarray(vector.value, np.float64).view(np.int64)
        return Column(name, np.where(integers == np.iinfo(np.int64).min, np.nan, integers))
    if "Date" in classes:
        days = np.datetime_as_string(_values(vector).astype("datetime64[D]"))
        return Column.of(name, (day.replace("NaT", "") for day in days.tolist()), is_text=True)
    return _from_values(name, _values(vector))


def _from_values(name: str, values: np.ndarray) -> Column:
    return Column.of(name, values) if values.dtype == object else Column(name, values)


def _values(vector: Any) -> np.ndarray:
    if vector.info.type.name == "STR":
        return np.array(_strings(vector), dtype=object)
    numbers = np.ma.filled(np.ma.asarray(vector.value).astype(np.float64), np.nan)
    numbers[np.isnan(numbers)] = np.nan  # R's NA is a signalling NaN, which makes NumPy warn.
    if vector.info.type.name == "LGL":
        return np.where(np.isnan(numbers), "", np.where(numbers, "TRUE", "FALSE")).astype(object)
    return numbers


def _strings(vector: Any) -> list[str]:
    return list(map(_string, vector.value)) if vector and vector.info.type.name == "STR" else []


def _string(item: Any) -> str:
    encoding = "latin_1" if item.info.gp & CharFlags.LATIN1 else "utf_8"
    return (item.value or b"").decode(encoding)


def _classes(value: Any) -> list[str]:
    return _strings(_pairs(value.attributes).get("class"))


def _pairs(node: Any) -> dict[str, Any]:
    """Read a pairlist, the form of both a workspace and an object's attributes."""
    pairs = {}
    while node is not None and node.info.type.name == "LIST":
        pairs[_string(_target(node.tag).value)] = _target(node.value[0])
        node = node.value[1]
    return pairs


def _target(value: Any) -> Any:
    return value.referenced_object if value.info.type.name == "REF" else value
