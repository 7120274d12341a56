"""Reading .h5ad files, whole or as a table."""

import math
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from adasampling._io import limits
from adasampling._io.options import Options, locate
from adasampling._io.source import parsing
from adasampling._io.values import TEXT
from adasampling._messages import first_few, quote
from adasampling.errors import AdaSamplingError

if TYPE_CHECKING:
    from anndata import AnnData


def read_anndata(path: Path, options: Options, *, as_table: bool = False) -> "AnnData":
    import anndata

    with parsing(".h5ad file"), warnings.catch_warnings():
        _check_size(path, as_table)
        warnings.filterwarnings("ignore", ".* names are not unique")  # They are kept by position.
        adata = anndata.read_h5ad(path)
        if options.transpose:
            adata = adata.T
        if options.id_column not in (None, False, "none"):
            ids = _annotation(adata, options.id_column)
            if ids.isna().any():
                raise AdaSamplingError(
                    f"column {quote(ids.name)} has no id for {first_few(ids.index[ids.isna()])}."
                )
            adata.obs_names = pd.Index(ids.to_numpy(), dtype=TEXT)
    return adata


def read_anndata_table(path: Path, options: Options) -> pd.DataFrame:
    """Return X, after the annotations that `text_columns` names."""
    adata = read_anndata(path, options, as_table=True)
    matrix: Any = adata.X
    if matrix is None:
        raise AdaSamplingError(
            f"it has no X. Open it with anndata to use a layer: {first_few(adata.layers)}."
        )
    with parsing(".h5ad file"):
        matrix = matrix.astype(np.float64, copy=False)
    frame = pd.DataFrame(
        matrix if isinstance(matrix, np.ndarray) else matrix.toarray(),
        index=adata.obs_names.astype(TEXT),
        columns=adata.var_names.astype(TEXT),
        copy=False,
    )
    for position, name in enumerate(options.text_columns):
        frame.insert(position, name, _annotation(adata, name).array, allow_duplicates=True)
    return frame


def _annotation(adata: "AnnData", name: Any) -> pd.Series:
    obs: Any = adata.obs
    values = obs.iloc[:, locate(name, list(obs.columns), "annotation column")]
    return values.astype(object).map(str, na_action="ignore").astype(TEXT)


def _check_size(path: Path, as_table: bool) -> None:
    import h5py

    sizes = []

    def note_size(_name: str, node: Any) -> None:
        if isinstance(node, h5py.Dataset):
            sizes.append(math.prod(node.shape or ()) * node.dtype.itemsize)

    with h5py.File(path) as file:
        if "obs" not in file or "var" not in file:
            raise AdaSamplingError("it is an HDF5 file, but not AnnData. Convert it to .h5ad with scanpy.")
        if as_table and (matrix := file.get("X")) is not None:
            shape = matrix.shape if isinstance(matrix, h5py.Dataset) else matrix.attrs.get("shape", (0, 0))
            limits.check_shape(*map(int, shape))
        file.visititems(note_size)
    limits.check(sum(sizes), limits.H5AD_BYTES, "unpacked bytes", "Open it in Python, with backed='r'.")
