"""Corrected labels in an AnnData."""

from typing import Any

import pandas as pd

from adasampling._annotations.store import categorical, store
from adasampling._inputs import stored_under
from adasampling.errors import AdaSamplingError


def check_label_key(label_key: Any, key: str) -> None:
    if not isinstance(label_key, str):
        raise AdaSamplingError(
            "label_key must name a column. adasampling.relabel takes the labels themselves."
        )
    if label_key in (f"{key}_{name}" for name in ("suggested", "confidence", "flagged")):
        raise AdaSamplingError(
            f"The result would replace the labels in {label_key!r}. Choose another key_added."
        )


def store_relabelling(adata: Any, key: str, result: pd.DataFrame, label_key: str, axis: str) -> None:
    record = {"params": {**result.attrs, "label_key": label_key, "axis": axis}}
    store(adata, key, axis, categorical(result.drop(columns="label"), "suggested"), "relabel", record)


def stored_relabelling(adata: Any, key: str) -> pd.DataFrame:
    """Return the given and the suggested labels that ``store_relabelling`` left."""
    record = stored_under(stored_under(adata.uns, key, "uns"), "relabel", f"uns[{key!r}]")
    axis, label_key = record["params"]["axis"], record["params"]["label_key"]
    keys = {"label": label_key, "suggested": f"{key}_suggested"}
    return pd.DataFrame(
        {name: stored_under(getattr(adata, axis), at, axis).array for name, at in keys.items()}
    )
