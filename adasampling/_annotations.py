"""How results are stored in an AnnData. ``docs/anndata.md`` describes the format."""

import warnings
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from adasampling._inputs import is_anndata, stored_under
from adasampling._messages import first_few, warn
from adasampling._ranking import Ranking
from adasampling.errors import AdaSamplingError

FORMAT_VERSION = 1


def check_target(adata: Any, key: str, copy: bool) -> None:
    """Refuse, before any long computation, an AnnData or a key under which results cannot be stored."""
    if not is_anndata(adata):
        raise AdaSamplingError(f"tl annotates an AnnData, not a {type(adata).__name__}.")
    if not isinstance(key, str) or key in ("", ".") or "/" in key:
        raise AdaSamplingError(
            f"key_added must be text without '/', which .h5ad files cannot hold, not {key!r}."
        )
    if adata.isbacked and adata.is_view and not copy:
        raise AdaSamplingError("A view of a backed AnnData cannot be changed. Set copy=True.")
    stored = adata.uns.get(key, {"format_version": FORMAT_VERSION})
    if not isinstance(stored, Mapping) or stored.get("format_version") != FORMAT_VERSION:
        raise AdaSamplingError(
            f"uns[{key!r}] holds something other than results of format {FORMAT_VERSION}. "
            "Choose another key_added."
        )


def check_label_key(label_key: Any, key: str) -> None:
    if not isinstance(label_key, str):
        raise AdaSamplingError(
            "label_key must name a column. adasampling.relabel takes the labels themselves."
        )
    if label_key in (f"{key}_{name}" for name in ("suggested", "confidence", "flagged")):
        raise AdaSamplingError(
            f"The result would replace the labels in {label_key!r}. Choose another key_added."
        )


def annotatable(data: Any, annotations: Iterable[str | None]) -> Any:
    """Return an AnnData as it is, and a DataFrame as one with its text and ``annotations`` in obs."""
    if is_anndata(data):
        return data
    from anndata import AnnData

    numeric = np.array([dtype.kind in "fb" for dtype in data.dtypes]) & ~data.columns.isin(list(annotations))
    obs = data.loc[:, ~numeric].set_axis(pd.Index(_texts(data.index), dtype=object))
    if unusable := [name for name in obs.columns if "/" in name] or [*obs.columns[obs.columns.duplicated()]]:
        raise AdaSamplingError(
            f".h5ad cannot hold text columns named twice or with '/': {first_few(unusable)}."
        )
    for name in obs.columns[[dtype.kind not in "fb" for dtype in obs.dtypes]]:
        obs = _categorical(obs, name)
    var = pd.DataFrame(index=pd.Index(_texts(data.columns[numeric]), dtype=object))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* names are not unique")  # results are stored by position
        return AnnData(data.loc[:, numeric].to_numpy(float, na_value=np.nan), obs, var)


def set_keys(key: str, names: Iterable[str]) -> dict[Any, str]:
    """Return the key under which each set's ranking is stored."""
    keys = pd.Series({name: f"{key}_{name}".replace("/", "_") for name in names})
    if keys.duplicated().any():
        clashing = first_few(keys.index[keys.duplicated(keep=False)])
        raise AdaSamplingError(f"The sets {clashing} would share a key, since .h5ad cannot hold '/' in one.")
    return keys.to_dict()


def store_ranking(adata: Any, key: str, ranking: Ranking) -> None:
    columns = ranking.table.iloc[ranking.table_rows].astype({"top_features": object})
    record = {
        "params": dict(ranking.settings),
        "validation": ranking.validation.set_axis(
            pd.Index(_texts(ranking.validation.index), dtype=object, name="method")
        ),
        "verdict": ranking.verdict,
        "unmatched": _texts(ranking.unmatched),
        "notes": _texts(ranking.notes),
        "importance": {"feature": _texts(ranking.importance.index), "share": ranking.importance.to_numpy()},
    }
    axis = ranking.settings["axis"]
    store(adata, key, axis, _categorical(columns, "top_features"), f"prioritize_{axis}", record)


def store_relabelling(adata: Any, key: str, result: pd.DataFrame, label_key: str, axis: str) -> None:
    record = {"params": {**result.attrs, "label_key": label_key, "axis": axis}}
    store(adata, key, axis, _categorical(result.drop(columns="label"), "suggested"), "relabel", record)


def stored_relabelling(adata: Any, key: str) -> pd.DataFrame:
    """Return the given and the suggested labels that ``store_relabelling`` left."""
    record = stored_under(stored_under(adata.uns, key, "uns"), "relabel", f"uns[{key!r}]")
    axis, label_key = record["params"]["axis"], record["params"]["label_key"]
    keys = {"label": label_key, "suggested": f"{key}_suggested"}
    return pd.DataFrame(
        {name: stored_under(getattr(adata, axis), at, axis).array for name, at in keys.items()}
    )


def store(
    adata: Any, key: str, axis: str, columns: pd.DataFrame, section: str, record: dict[str, Any]
) -> None:
    """Columns go in by position, since names may repeat. Other sections under the same key are kept."""
    taken = [f"{key}_{name}" for name in columns if f"{key}_{name}" in getattr(adata, axis)]
    if taken and section not in adata.uns.get(key, {}):
        warn(f"Replaced {first_few(taken)} in {axis}. Another key_added would have kept them.")
    for name, values in columns.items():
        getattr(adata, axis)[f"{key}_{name}"] = values.array
    adata.uns[key] = {**adata.uns.get(key, {}), "format_version": FORMAT_VERSION, section: record}


def _categorical(table: pd.DataFrame, column: str) -> pd.DataFrame:
    values = table[column].astype("category").array
    names = values.categories
    if names.dtype.kind not in "biuf":
        # Plain objects are the one form of text that every supported anndata writes by default.
        values = pd.Categorical.from_codes(
            values.codes, pd.Index(_texts(names), dtype=object), values.ordered
        )
    return table.assign(**{column: values})


def _texts(values: Any) -> np.ndarray:
    return np.array([str(value) for value in values], dtype=object)
