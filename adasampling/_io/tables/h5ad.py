"""Reading an AnnData from an .h5ad file or a Zarr store: whole, lazily, or as a table."""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from adasampling._io import limits
from adasampling._io.account import announce
from adasampling._io.output import protect_input
from adasampling._io.source import parsing
from adasampling._io.tables.columns import Column
from adasampling._io.tables.filters import failing_rows
from adasampling._io.tables.h5ad_output import COMPRESSION, annotation_tables
from adasampling._io.tables.options import Options, locate
from adasampling._io.tables.values import TEXT
from adasampling._messages import counted, first_few, quote
from adasampling._runtime import quietly
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError

if TYPE_CHECKING:
    from anndata import AnnData

# Below this, a matrix is quicker to use in memory.
LAZY_BYTES = 500_000_000
_PARTS = ("X", "obs", "var", "uns", "obsm", "varm", "obsp", "varp", "layers", "raw")


def read_anndata(
    path: Path, options: Options, *, axis: str = "obs", lazy: bool = False, as_table: bool = False
) -> "AnnData":
    """Read the file. ``id_column`` and ``where`` apply along ``axis``."""
    # Blocks are read by rows, so a matrix that is used by columns or in part comes into memory.
    lazy = lazy and axis == "obs" and not options.transpose and not options.where
    origin, skipped = f"{axis}_names", []
    with parsing("AnnData file"), quietly():  # Repeated names bring a warning, but are kept by position.
        adata, compression = _opened(path, lazy, as_table)
        for table in annotation_tables(adata).values():
            # SeuratDisk leaves a column under this name, which anndata reads but will not write.
            if "_index" in table.columns:
                table.columns = table.rename(columns={"_index": _free_name("index", table)}).columns
        if options.transpose:
            adata = _transposed(adata)
        table = getattr(adata, axis)
        failing = failing_rows(
            options.where, lambda name: Column.of(name, _annotation(table, name).fillna("").tolist()), "."
        )
        if len(failing):
            kept = np.delete(np.arange(len(table)), failing)
            adata = (adata[kept] if axis == "obs" else adata[:, kept]).copy()
            skipped.append(f"{counted(len(failing), 'row')} by {argument('where')}")
        if options.id_column not in (None, False, "none"):
            origin = f"column {quote(_rename(adata, axis, options.id_column))}"
    size = f"{counted(adata.n_obs, 'row')} × {counted(adata.n_vars, 'column')}"
    announce(path, f"{size}, ids from {origin}", skipped)
    setattr(adata, COMPRESSION, compression)
    return adata


def read_anndata_table(path: Path, options: Options) -> pd.DataFrame:
    """Return X, after the annotations that `text_columns` names."""
    adata = read_anndata(path, options, as_table=True)
    matrix: Any = adata.X
    if matrix is None:
        raise AdaSamplingError(
            f"it has no X. Open it with anndata to use a layer: {first_few(adata.layers)}."
        )
    with parsing("AnnData file"):
        matrix = matrix.astype(np.float64, copy=False)
    frame = pd.DataFrame(
        matrix if isinstance(matrix, np.ndarray) else matrix.toarray(),
        index=adata.obs_names.astype(TEXT),
        columns=adata.var_names.astype(TEXT),
        copy=False,
    )
    for position, name in enumerate(options.text_columns):
        frame.insert(position, name, _annotation(adata.obs, name).array, allow_duplicates=True)
    return frame


def _opened(path: Path, lazy: bool, as_table: bool) -> tuple["AnnData", dict[str, Any]]:
    import anndata
    import h5py
    import zarr

    store: Any = zarr.open_group(path, mode="r") if path.is_dir() else h5py.File(path)
    try:
        if "obs" not in store or "var" not in store:
            kind = "a Zarr store" if path.is_dir() else "an HDF5 file"
            raise AdaSamplingError(f"it is {kind}, but not AnnData. Convert it to .h5ad with scanpy.")
        if as_table and (matrix := store.get("X")) is not None:
            limits.check_shape(*map(int, getattr(matrix, "shape", None) or matrix.attrs.get("shape", (0, 0))))
        arrays = list(_arrays(store))
        size, compression = sum(map(_bytes, arrays)), _compression(max(arrays, key=_bytes))
        # Files from before anndata 0.8 do not say how their parts are stored.
        if lazy and size > LAZY_BYTES and store.attrs.get("encoding-type") == "anndata":
            parts, store = {name: _on_disk(store[name]) for name in _PARTS if name in store}, None
            return anndata.AnnData(**parts), compression
        limits.check(size, limits.H5AD_BYTES, "unpacked bytes", "Open it in Python, with backed='r'.")
    finally:
        with suppress(AttributeError):  # Only an HDF5 file that is no longer needed is closed.
            store.close()
    return (anndata.read_zarr(path) if path.is_dir() else anndata.read_h5ad(path)), compression


def _arrays(node: Any) -> Iterator[Any]:
    if hasattr(node, "file"):  # An HDF5 link may lead into another file.
        protect_input(node.file.filename)
    if hasattr(node, "dtype"):
        yield node
    else:
        for name in node:
            yield from _arrays(node[name])


def _bytes(array: Any) -> int:
    return math.prod(array.shape or ()) * array.dtype.itemsize


def _compression(array: Any) -> dict[str, Any]:
    """Return h5py's settings for packing as this array is packed. gzip stands in for Zarr's codecs."""
    if not hasattr(array, "compression"):
        is_packed = array.compressors if hasattr(array, "compressors") else array.compressor
        return {"compression": "gzip"} if is_packed else {}
    if array.compression in ("gzip", "lzf"):
        return {"compression": array.compression, "compression_opts": array.compression_opts}
    return {"compression": "gzip"} if array.compression else {}


def _on_disk(node: Any) -> Any:
    """Leave X and the layers, also those of raw, where they are, and read the rest."""
    from anndata.io import read_elem, sparse_dataset

    path, kind = node.name.strip("/"), node.attrs.get("encoding-type")
    if path in ("layers", "raw") and kind != "null":
        return {name: _on_disk(node[name]) for name in node}
    if path in ("X", "raw/X") or path.startswith("layers/"):
        return node if kind == "array" else sparse_dataset(node) if kind == "csr_matrix" else read_elem(node)
    return read_elem(node)


def _transposed(adata: "AnnData") -> "AnnData":
    """anndata's transposition drops raw, which can follow only if it has the same columns."""
    turned = adata.T
    if adata.raw is not None and adata.raw.var_names.equals(adata.var_names):
        turned.raw = type(adata)(adata.raw.X.T, turned.obs[[]], turned.var)
    elif adata.raw is not None:
        turned.varm["raw"], turned.uns["raw_var"] = adata.raw.X, adata.raw.var
    return turned


def _rename(adata: "AnnData", axis: str, column: Any) -> object:
    """Name the rows by a column, and keep their former names in another."""
    table = getattr(adata, axis)
    ids = _annotation(table, column)
    if ids.isna().any():
        raise AdaSamplingError(f"column {quote(ids.name)} has no id for {first_few(ids.index[ids.isna()])}.")
    table[_free_name(table.index.name or "original_name", table)] = table.index.to_numpy(object)
    setattr(adata, f"{axis}_names", pd.Index(ids.to_numpy(), dtype=TEXT))
    return ids.name


def _free_name(name: str, table: pd.DataFrame) -> str:
    return _free_name(f"{name}_", table) if name in table.columns else name


def _annotation(table: Any, name: Any) -> pd.Series:
    values = table.iloc[:, locate(name, list(table.columns), "annotation column")]
    return values.astype(object).map(str, na_action="ignore").astype(TEXT)
