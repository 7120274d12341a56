"""Rows by index or by block, from memory, a sparse matrix or a file that is never read whole."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import sparse

from adasampling._inputs.locations import Hdf5Matrix, in_hdf5

_BLOCK_ROWS = 4096
_BLOCK_CELLS = 1 << 22
# A compressed file is read in chunks, which blocks much smaller than a chunk would unpack again and again.
_BLOCKS_OF_A_LARGE_SOURCE = 256


def row_slices(n_rows: int, n_columns: int, most_rows: int = _BLOCK_ROWS) -> list[slice]:
    """Cut rows into equal blocks of bounded size. The cuts depend on the shape alone, not on the cores."""
    most_rows = max(1, min(most_rows, _BLOCK_CELLS // max(n_columns, 1)))
    count = -(-n_rows // most_rows)
    if 1 < count < n_rows:
        count += count % 2  # so that neither of two cores waits for a last block
    return [slice(*ends) for ends in pairwise(n_rows * part // max(count, 1) for part in range(count + 1))]


def is_on_disk(stored: object) -> bool:
    """Whether this is an HDF5, Zarr or Dask array, or one of anndata's sparse datasets."""
    library = type(stored).__module__.partition(".")[0]
    is_dataset = library == "anndata" and hasattr(stored, "group")
    return library in ("h5py", "zarr", "dask") or is_dataset or isinstance(stored, Hdf5Matrix)


def loaded(stored: Any) -> Any:
    if hasattr(stored, "compute"):
        return stored.compute(scheduler="synchronous")
    if hasattr(stored, "to_memory"):
        return stored.to_memory()
    return stored[...] if is_on_disk(stored) else stored


class RowSource:
    """``source[rows]`` is an array or a CSR matrix of floats, for a slice or an array of positions."""

    def __init__(self, stored: Any) -> None:
        self._stored = stored
        self.shape: tuple[int, int] = tuple(stored.shape)

    def blocks(self) -> list[slice]:
        return row_slices(*self.shape, max(_BLOCK_ROWS, self.shape[0] // _BLOCKS_OF_A_LARGE_SOURCE))

    def mapped(self, function: Callable[[Any], Any]) -> "RowSource":
        """Return a source whose rows pass through ``function`` as they are read."""
        return _Mapped(self, function)

    def of_rows(self, rows: np.ndarray) -> "RowSource":
        """Return a source of some sorted, distinct rows."""
        return self if len(rows) == self.shape[0] else _Chosen(self, rows)

    def holding(self, rows: np.ndarray, values: Any) -> "RowSource":
        """Return a source that has the ``values`` of some sorted ``rows`` at hand, and reads the rest."""
        return _Holding(self, rows, values)

    def __getitem__(self, rows: slice | np.ndarray) -> Any:
        if not is_on_disk(self._stored):
            is_stretch = isinstance(rows, slice) and sparse.issparse(self._stored)
            return _stretch(self._stored, rows) if is_stretch else self._stored[rows]
        if isinstance(rows, slice):
            return self._read(rows)
        # Reading a stretch and picking from it is far quicker than asking the file for single rows.
        wanted, order = np.unique(rows, return_inverse=True)
        groups = np.split(wanted, np.searchsorted(wanted, [block.start for block in self.blocks()[1:]]))
        parts = [self._read(slice(at[0], at[-1] + 1))[at - at[0]] for at in groups if len(at)]
        return stacked(parts or [self._read(slice(0, 1))])[order]

    def _read(self, rows: slice) -> Any:
        block = loaded(self._stored[rows])
        if sparse.issparse(block):
            block = sparse.csr_array(block)
            block.sum_duplicates()
        return block if block.dtype in (np.float32, np.float64) else block.astype(np.float64)

    def __reduce__(self) -> tuple[Any, ...]:
        """An open HDF5 file cannot travel, so a worker is told where it is and reads its own blocks."""
        return RowSource, (self._stored if in_hdf5(self._stored) is None else Hdf5Matrix.of(self._stored),)


class _Derived(RowSource):
    _source: RowSource
    __reduce__ = object.__reduce__  # type: ignore[assignment]

    def blocks(self) -> list[slice]:
        return self._source.blocks()


class _Mapped(_Derived):
    def __init__(self, source: RowSource, function: Callable[[Any], Any]) -> None:
        self._source, self._function = source, function
        self.shape = source.shape[0], function(source[0:1]).shape[1]

    def __getitem__(self, rows: slice | np.ndarray) -> Any:
        return self._function(self._source[rows])


class _Chosen(_Derived):
    blocks = RowSource.blocks

    def __init__(self, source: RowSource, rows: np.ndarray) -> None:
        self._source, self._rows, self.shape = source, rows, (len(rows), source.shape[1])

    def __getitem__(self, rows: slice | np.ndarray) -> Any:
        return self._source[self._rows[rows]]


class _Holding(_Derived):
    def __init__(self, source: RowSource, rows: np.ndarray, values: Any) -> None:
        self._source, self._rows, self._values, self.shape = source, rows, values, source.shape

    def __getitem__(self, rows: slice | np.ndarray) -> Any:
        if isinstance(rows, slice):
            return self._source[rows]
        places = np.searchsorted(self._rows, rows).clip(max=len(self._rows) - 1)
        held = self._rows[places] == rows
        if held.all():
            return self._values[places]
        order = np.argsort(np.argsort(~held, kind="stable"))
        return stacked([self._values[places[held]], self._source[rows[~held]]])[order]


def _stretch(matrix: Any, rows: Any) -> sparse.csr_array:
    """Return consecutive rows of a CSR matrix without the scan of every value that SciPy's slicing makes."""
    start, stop, _ = rows.indices(matrix.shape[0])
    ends = matrix.indptr[start : stop + 1]
    stored = slice(ends[0], ends[-1])
    entries = matrix.data[stored], matrix.indices[stored], ends - ends[0]
    return sparse.csr_array(entries, (stop - start, matrix.shape[1]))


def densified(values: Any) -> np.ndarray:
    return values.toarray() if sparse.issparse(values) else values


def stacked(blocks: list[Any]) -> Any:
    return sparse.vstack(blocks, "csr") if sparse.issparse(blocks[0]) else np.concatenate(blocks)
