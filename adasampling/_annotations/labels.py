"""Corrected and transferred labels in an AnnData."""

from typing import Any

import numpy as np
import pandas as pd

from adasampling._annotations.store import categorical, store, text_index, texts
from adasampling._inputs import stored_under
from adasampling._relabel import LabelModel
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

_COLUMNS = ("suggested", "confidence", "flagged", "label_quality", "novelty")


def check_label_key(label_key: Any, key: str) -> None:
    if not isinstance(label_key, str):
        raise AdaSamplingError(
            "label_key must name a column. adasampling.relabel takes the labels themselves."
        )
    if label_key in (f"{key}_{name}" for name in _COLUMNS):
        raise AdaSamplingError(
            f"The result would replace the labels in {label_key!r}. Choose another {argument('key_added')}."
        )


def check_transfer_key(adata: Any, key: str) -> None:
    if "relabel" in adata.uns.get(key, {}):
        raise AdaSamplingError(
            f"A transfer would replace part of the relabelling under {key!r}. "
            f"Choose another {argument('key_added')}."
        )


def store_relabelling(
    adata: Any, key: str, model: LabelModel, label_key: str, groups: pd.Series | None = None
) -> None:
    """The summary is by ``groups``, or else by label."""
    summary = model.summary(None if groups is None else groups.array)
    summary["changed_to"] = texts(summary["changed_to"].where(summary["changed_to"].notna(), ""))
    record = {
        "params": {**model.settings, "label_key": label_key, "axis": model.axis},
        "verdict": model.verdict,
        "notes": texts(model.notes),
        "confusion": model.confusion.to_numpy(),
        "summary": summary.set_axis(text_index(summary.index)),
    }
    _store(adata, key, model, model.table.drop(columns="label"), model.probabilities, "relabel", record)
    adata.uns[key].pop("transfer", None)


def store_transfer(
    adata: Any, key: str, model: LabelModel, result: pd.DataFrame, probabilities: pd.DataFrame
) -> None:
    """The tables are those of ``transferred``, and the key has passed ``check_transfer_key``."""
    record = {"params": {**model.settings, "axis": model.axis}}
    _store(adata, key, model, result, probabilities, "transfer", record)


def stored_relabelling(adata: Any, key: str) -> pd.DataFrame:
    """Return the given and the suggested labels that ``store_relabelling`` left."""
    record = stored_under(stored_under(adata.uns, key, "uns"), "relabel", f"uns[{key!r}]")
    axis, label_key = record["params"]["axis"], record["params"]["label_key"]
    keys = {"label": label_key, "suggested": f"{key}_suggested"}
    return pd.DataFrame(
        {name: stored_under(getattr(adata, axis), at, axis).array for name, at in keys.items()}
    )


def _store(
    adata: Any,
    key: str,
    model: LabelModel,
    result: pd.DataFrame,
    probabilities: pd.DataFrame,
    section: str,
    record: dict[str, Any],
) -> None:
    suggested = pd.Categorical(result["suggested"], dtype=_categories_of(model.table["label"]))
    columns = result.assign(suggested=categorical(suggested))
    store(adata, key, model.axis, columns, section, {**record, "classes": texts(model.classes)})

    names = texts(suggested.categories)
    adata.uns.pop(f"{key}_suggested_colors", None)
    if set(names) <= set(model.colours):
        adata.uns[f"{key}_suggested_colors"] = texts(model.colours[name] for name in names)
    rows, values = getattr(adata, f"{model.axis}_names"), probabilities.to_numpy(np.float32)
    by_class = pd.DataFrame(values, rows, _storable(model.classes))
    getattr(adata, f"{model.axis}m")[f"{key}_probabilities"] = by_class


def _categories_of(labels: pd.Series) -> pd.CategoricalDtype:
    """scanpy colours categories by their place, so return those that it has or makes of the labels."""
    from anndata import AnnData

    if isinstance(labels.dtype, pd.CategoricalDtype):
        return labels.dtype
    # Only a column with repeated values is converted.
    twice = pd.DataFrame({"label": labels.dropna().drop_duplicates().repeat(2).array})
    AnnData().strings_to_categoricals(twice)
    return pd.CategoricalDtype(twice["label"].astype("category").cat.categories)


def _storable(classes: pd.Index) -> pd.Index:
    """HDF5 takes '/' and '.' for parts of a path, and anndata keeps '_index' for itself."""
    from anndata.utils import make_index_unique

    names = [f"{name}_" if name in (".", "_index") else name.replace("/", "_") for name in texts(classes)]
    return make_index_unique(text_index(names))
