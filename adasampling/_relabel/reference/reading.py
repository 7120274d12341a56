"""What is read besides the labels: the matrix, batches, another model's predictions, an embedding."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from adasampling._inputs import LabelledMatrix, as_matrix, is_anndata, row_values, stored_under
from adasampling._inputs.conversion import in_memory
from adasampling._messages import counted, first_few, quote
from adasampling._relabel.options import LabelOptions
from adasampling._relabel.reference.labels import Labels, class_order
from adasampling._spelling import argument
from adasampling._types import Axis, Data, PerRow
from adasampling.errors import AdaSamplingError

_EMBEDDINGS = {"X_umap": "UMAP", "X_tsne": "t-SNE", "X_draw_graph_fa": "FA", "X_pca": "PC"}
_BATCHES_ALWAYS_ALLOWED = 10


def read_matrix(data: Data, labels: PerRow, options: LabelOptions) -> LabelledMatrix:
    place: Any = {name: options.get(name) for name in ("axis", "layer", "use_rep")}
    if options["use_raw"]:
        return raw_matrix(data, "data", **place)
    return as_matrix(
        data, name="data", exclude=[labels, options["batch"]], skip_text=True, stream=True, **place
    )


def raw_matrix(data: Data, name: str, axis: Axis, layer: str | None, use_rep: str | None) -> LabelledMatrix:
    raw = getattr(data, "raw", None) if is_anndata(data) else None
    if raw is None:
        raise AdaSamplingError(f"{argument('use_raw')} needs an AnnData with .raw, and {name} has none.")
    if axis != "obs" or layer is not None or use_rep is not None:
        others = f"{argument('layer')}, {argument('use_rep')} or {argument('axis', 'var')}"
        raise AdaSamplingError(f"{argument('use_raw')} cannot be combined with {others}.")
    obs = in_memory(data.obs)  # type: ignore[union-attr]
    matrix = as_matrix(raw.X, name=f"{name}.raw", stream=True)
    return replace(matrix, row_ids=obs.index, column_ids=raw.var_names, annotations=obs, anndata=data)


def read_batches(matrix: LabelledMatrix, batch: PerRow | Literal[False] | None) -> np.ndarray:
    """Return a code for each row."""
    if batch is None or batch is False:
        return np.zeros(matrix.n_rows, dtype=np.intp)
    codes, names = pd.factorize(row_values(matrix, batch, argument("batch")))
    if (codes < 0).any():
        lacking = matrix.rows[codes < 0]
        raise AdaSamplingError(
            f"{argument('batch')} is missing for {counted(len(lacking), 'row')}: {first_few(lacking)}."
        )
    if len(names) > max(_BATCHES_ALWAYS_ALLOWED, matrix.n_rows / 2):
        raise AdaSamplingError(
            f"{argument('batch')} has {len(names):,} different values among {counted(matrix.n_rows, 'row')}, "
            "so they look like ids or measurements, not batches."
        )
    return codes


def embedding_of(matrix: LabelledMatrix) -> pd.DataFrame | None:
    stored = {} if matrix.anndata is None else getattr(matrix.anndata, f"{matrix.axis}m")
    for key, name in _EMBEDDINGS.items():
        if key in stored and len(stored[key].shape) == 2 and stored[key].shape[1] >= 2:
            plane = getattr(stored[key], "iloc", stored[key])[:, :2]
            return pd.DataFrame(np.array(plane, np.float32), matrix.rows.copy(), [f"{name} 1", f"{name} 2"])
    return None


def colours_of(matrix: LabelledMatrix, labels: pd.Series) -> dict[str, str]:
    """scanpy keeps a colour for each category of a column that it has plotted."""
    colours = () if matrix.anndata is None else matrix.anndata.uns.get(f"{labels.name}_colors", ())
    if not len(colours):
        return {}
    names = labels.astype("category").cat.categories
    return {str(name): str(colour) for name, colour in zip(names, colours, strict=False)}


def read_probabilities(
    matrix: LabelledMatrix, given: pd.DataFrame | np.ndarray | str | None, labels: Labels
) -> np.ndarray | None:
    """Return rows × class codes."""
    if given is None:
        return None
    name = argument("probabilities")
    if isinstance(given, str):
        if matrix.anndata is None:
            raise AdaSamplingError(f"{name} names an entry of obsm, but {matrix.name} is not an AnnData.")
        given = stored_under(
            getattr(matrix.anndata, f"{matrix.axis}m"), given, f"{matrix.name}.{matrix.axis}m"
        )
    table = as_matrix(given, name=name, skip_text=True).require_finite()
    places = pd.Series(np.arange(table.n_rows), table.row_ids)
    values = table.dense()[row_values(matrix, places, name).to_numpy()]
    off = (values < 0).any(axis=1) | (np.abs(values.sum(axis=1) - 1) > 0.02)
    values = values[:, _class_columns(table, labels)]
    if off.any():
        raise AdaSamplingError(
            f"Each row of {name} must be at least 0 and sum to 1, and row "
            f"{quote(matrix.rows[off.argmax()])} does not. Divide scores by their row's sum."
        )
    return values


def _class_columns(table: LabelledMatrix, labels: Labels) -> np.ndarray:
    wanted = pd.Index(labels.names.tolist(), tupleize_cols=False)
    if table.columns.is_unique and table.column_ids is not None:
        for places in (
            table.columns.get_indexer(wanted),
            table.columns.astype(str).get_indexer(wanted.astype(str)),
        ):
            if (places >= 0).all():
                return places
    if isinstance(table.columns, pd.RangeIndex) and table.n_columns == len(wanted):
        # Sorted by name even where categories have an order of their own, as scikit-learn does.
        return np.argsort(class_order(pd.Series(wanted)))
    raise AdaSamplingError(
        f"{table.name} needs one column for each of the {len(wanted)} classes, named like it or in sorted "
        f"order: {first_few(labels.classes)}. It has {table.n_columns}: {first_few(table.columns)}."
    )
