"""Writing an AnnData as .h5ad."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from adasampling._inputs.locations import in_hdf5
from adasampling._io.output import atomic_output, check_output
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

if TYPE_CHECKING:
    from anndata import AnnData

# The attribute in which an AnnData that we read keeps its file's compression. In uns, it would be saved.
COMPRESSION = "_adasampling_compression"


def write_anndata(adata: "AnnData", path: FilePath) -> None:
    """Write an .h5ad file, whole or not at all, and compressed as the file that it came from was.

    A matrix that is on disk is copied without being loaded.
    """
    import h5py
    from anndata.experimental import write_dispatched

    check_output(path, (".h5ad",))
    with atomic_output(path) as draft, _storing(path), _Patient(draft, "r+") as stream:
        for table in annotation_tables(adata).values():
            adata.strings_to_categoricals(table)
        with h5py.File(stream, "w") as file:
            write_dispatched(file, "/", adata, _write_part, dataset_kwargs=getattr(adata, COMPRESSION, {}))


def check_writable(adata: "AnnData", path: FilePath) -> None:
    """Find out before the work whether anndata can store the annotations, from their first rows."""
    import h5py
    from anndata.io import write_elem

    tables = annotation_tables(adata)
    for slot in ("obsm", "varm"):
        tables |= {
            f"{slot}_{key}": part for key, part in getattr(adata, slot).items() if hasattr(part, "head")
        }
    with _storing(path), h5py.File(io.BytesIO(), "w") as file:
        write_elem(file, "uns", dict(adata.uns))
        for name, table in tables.items():
            adata.strings_to_categoricals(first := table.head(1000).copy())
            write_elem(file, name, first)


def annotation_tables(adata: "AnnData") -> dict[str, Any]:
    return {"obs": adata.obs, "var": adata.var} | ({} if adata.raw is None else {"raw": adata.raw.var})


@contextmanager
def _storing(path: FilePath) -> Iterator[None]:
    import anndata

    try:
        with anndata.settings.override(allow_write_nullable_strings=True):
            yield
    except (OSError, MemoryError):
        raise
    except Exception as error:  # anndata's error for a value that it cannot store is a bare Exception.
        cause = " ".join([str(error), *getattr(error, "__notes__", [])])
        raise AdaSamplingError(f"Cannot write {os.fspath(path)}: {cause}") from error


def _write_part(write: Any, group: Any, key: str, part: Any, *, dataset_kwargs: Any, **_: Any) -> None:
    if (stored := in_hdf5(part)) is not None:
        group.copy(stored, key)
    elif part is not None or key.strip("/") != "raw":  # Older releases cannot read a null there.
        write(group, key, part, dataset_kwargs=dataset_kwargs)


class _Patient(io.FileIO):
    """Keeps a failure to write until HDF5 has closed the file, since HDF5 crashes on a full disk."""

    failure: OSError | None = None

    def write(self, data: Any) -> int:
        rest = whole = memoryview(data).cast("B")
        try:
            while rest and not self.failure:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self.failure = error
        return len(whole)

    def readinto(self, buffer: Any) -> int:
        """What was not written reads as zeros. HDF5 would take leftovers in the buffer for addresses."""
        whole = memoryview(buffer).cast("B")
        whole[:] = (self.read(len(whole)) or b"").ljust(len(whole), b"\0")
        return len(whole)

    def truncate(self, size: int | None = None) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self.failure = error
            return size or 0

    def __exit__(self, *details: Any) -> None:
        super().__exit__(*details)
        if self.failure:
            raise self.failure
