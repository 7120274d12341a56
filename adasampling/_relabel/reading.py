"""What ``fit_labels`` and a model read besides the labels: the matrix, other predictions, an embedding."""

from dataclasses import replace

import numpy as np
import pandas as pd

from adasampling._inputs import LabelledMatrix, as_matrix, is_anndata, row_values, stored_under
from adasampling._messages import first_few, quote
from adasampling._relabel.labels import Classes
from adasampling._spelling import argument
from adasampling._types import Axis, Data
from adasampling.errors import AdaSamplingError

_EMBEDDINGS = {"X_umap": "UMAP", "X_tsne": "t-SNE", "X_draw_graph_fa": "FA", "X_pca": "PC"}


def read_matrix(
    data: Data, axis: Axis, layer: str | None, use_rep: str | None, use_raw: bool, exclude: list[object]
) -> LabelledMatrix:
    if use_raw:
        return raw_matrix(data, "data", axis, layer, use_rep)
    return as_matrix(
        data,
        name="data",
        axis=axis,
        layer=layer,
        use_rep=use_rep,
        exclude=exclude,
        skip_text=True,
        stream=True,
    )


def raw_matrix(data: Data, name: str, axis: Axis, layer: str | None, use_rep: str | None) -> LabelledMatrix:
    raw = getattr(data, "raw", None) if is_anndata(data) else None
    if raw is None:
        raise AdaSamplingError(f"{argument('use_raw')} needs an AnnData with .raw, and {name} has none.")
    if axis != "obs" or layer is not None or use_rep is not None:
        others = f"{argument('layer')}, {argument('use_rep')} or {argument('axis', 'var')}"
        raise AdaSamplingError(f"{argument('use_raw')} cannot be combined with {others}.")
    obs = data.obs  # type: ignore[union-attr]
    matrix = as_matrix(raw.X, name=f"{name}.raw", stream=True)
    return replace(matrix, row_ids=obs.index, column_ids=raw.var_names, annotations=obs, anndata=data)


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
    matrix: LabelledMatrix, given: pd.DataFrame | np.ndarray | str | None, classes: Classes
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
    values = values[:, _class_columns(table, classes)]
    if off.any():
        raise AdaSamplingError(
            f"Each row of {name} must be at least 0 and sum to 1, and row "
            f"{quote(matrix.rows[off.argmax()])} does not. Divide scores by their row's sum."
        )
    return values


def _class_columns(table: LabelledMatrix, classes: Classes) -> np.ndarray:
    wanted = pd.Index(classes.names.tolist(), tupleize_cols=False)
    if table.columns.is_unique and table.column_ids is not None:
        for places in (
            table.columns.get_indexer(wanted),
            table.columns.astype(str).get_indexer(wanted.astype(str)),
        ):
            if (places >= 0).all():
                return places
    if isinstance(table.columns, pd.RangeIndex) and table.n_columns == len(classes):
        # Sorted by name even where categories have an order of their own, as scikit-learn does.
        return np.argsort(Classes(pd.Series(wanted)).order)
    raise AdaSamplingError(
        f"{table.name} needs one column for each of the {len(classes)} classes, named like it or in sorted "
        f"order: {first_few(classes.index)}. It has {table.n_columns}: {first_few(table.columns)}."
    )
