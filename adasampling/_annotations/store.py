"""What all results in an AnnData share: the checks, the columns and the record in ``uns``."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from adasampling._inputs import is_anndata
from adasampling._messages import first_few, warn
from adasampling._runtime import quietly
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

FORMAT_VERSION = 1


def check_target(adata: Any, key: str, copy: bool) -> None:
    """Refuse, before any long computation, an AnnData or a key under which results cannot be stored."""
    if not is_anndata(adata):
        raise AdaSamplingError(f"tl annotates an AnnData, not a {type(adata).__name__}.")
    if not isinstance(key, str) or key in ("", ".") or "/" in key:
        raise AdaSamplingError(
            f"{argument('key_added')} must be text without '/', which .h5ad files cannot hold, not {key!r}."
        )
    if adata.isbacked and adata.is_view and not copy:
        raise AdaSamplingError("A view of a backed AnnData cannot be changed. Set copy=True.")
    stored = adata.uns.get(key, {"format_version": FORMAT_VERSION})
    if not isinstance(stored, Mapping) or stored.get("format_version") != FORMAT_VERSION:
        raise AdaSamplingError(
            f"uns[{key!r}] holds something other than results of format {FORMAT_VERSION}. "
            f"Choose another {argument('key_added')}."
        )


def annotatable(data: Any, annotations: Iterable[str | None]) -> Any:
    """Return an AnnData as it is, and a DataFrame as one with its text and ``annotations`` in obs."""
    if is_anndata(data):
        return data
    from anndata import AnnData

    numeric = np.array([dtype.kind in "fb" for dtype in data.dtypes]) & ~data.columns.isin(list(annotations))
    obs = data.loc[:, ~numeric].set_axis(text_index(data.index)).copy()
    if unusable := [name for name in obs.columns if "/" in name] or [*obs.columns[obs.columns.duplicated()]]:
        raise AdaSamplingError(
            f".h5ad cannot hold text columns named twice or with '/': {first_few(unusable)}."
        )
    for name in obs.columns[[dtype.kind not in "fb" for dtype in obs.dtypes]]:
        obs[name] = categorical(obs[name])
    var = pd.DataFrame(index=text_index(data.columns[numeric]))
    with quietly():  # Repeated names bring a warning, but results are stored by position.
        return AnnData(data.loc[:, numeric].to_numpy(float, na_value=np.nan), obs, var)


def store(
    adata: Any, key: str, axis: str, columns: pd.DataFrame, section: str, record: dict[str, Any]
) -> None:
    """Columns go in by position, since names may repeat. Other sections under the same key are kept."""
    taken = [f"{key}_{name}" for name in columns if f"{key}_{name}" in getattr(adata, axis)]
    if taken and section not in adata.uns.get(key, {}):
        warn(f"Replaced {first_few(taken)} in {axis}. Another {argument('key_added')} would have kept them.")
    for name, values in columns.items():
        getattr(adata, axis)[f"{key}_{name}"] = values.array
    adata.uns[key] = {**adata.uns.get(key, {}), "format_version": FORMAT_VERSION, section: record}


def categorical(column: Any) -> pd.Categorical:
    values = pd.Categorical(column)
    if values.categories.dtype.kind in "biuf":
        return values
    return pd.Categorical.from_codes(values.codes, text_index(values.categories), values.ordered)


def texts(values: Any) -> np.ndarray:
    """Plain objects are the one form of text that every supported anndata writes by default."""
    return np.array([str(value) for value in values], dtype=object)


def text_index(values: Any, name: str | None = None) -> pd.Index:
    return pd.Index(texts(values), dtype=object, name=name)


def annotated(adata: Any, copy: bool, annotate: Callable[[Any], None]) -> Any:
    """Annotate in place and return None, or return an annotated copy."""
    if copy:
        adata = adata.to_memory(copy=True) if adata.isbacked else adata.copy()
    annotate(adata)
    return adata if copy else None
