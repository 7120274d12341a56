"""Where a matrix on disk is, so that a worker, or a later read from another folder, finds the same one."""

import io
import os
import pickle
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import cloudpickle

from adasampling.errors import AdaSamplingError


def in_hdf5(stored: Any) -> Any:
    """Return the dataset or group behind a matrix in an open HDF5 file, or None for any other."""
    element = getattr(stored, "group", None) if type(stored).__module__.startswith("anndata") else stored
    return element if type(element).__module__.startswith("h5py") else None


@dataclass
class Hdf5Matrix:
    """Stands for a matrix in an open file, which cannot travel. It opens the file when rows are read.

    A failure is then a task's own error, which reaches the caller, and not one that kills the worker.
    """

    path: str
    name: str
    shape: tuple[int, int]
    stamp: tuple[int, int] | None
    """The file's size and time of change, or None if no path leads to it any longer."""
    locked: bool

    @classmethod
    def of(cls, stored: Any) -> Self:
        element = in_hdf5(stored)
        file = element.file
        if locked := file.mode != "r":
            file.flush()
        path = _path_of(file)
        return cls(path or file.filename, element.name, stored.shape, _stamp(path) if path else None, locked)

    def __getitem__(self, rows: slice) -> Any:
        return self._matrix[rows]

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_matrix"}

    @cached_property
    def _matrix(self) -> Any:
        import h5py
        from anndata.io import sparse_dataset

        try:
            if self.stamp is None or _stamp(self.path) != self.stamp:
                raise OSError("that name does not lead to the file that was opened, or the file has changed")
            # HDF5 locks a file that is open for writing, but takes no lock on a file object.
            element = h5py.File(io.FileIO(self.path) if self.locked else self.path, "r")[self.name]
        except OSError as error:
            raise AdaSamplingError(
                f"Cannot reopen {self.path}: {error.strerror or error}. Open it with backed='r', under a "
                "full path that every worker shares, or load it into memory."
            ) from error
        return sparse_dataset(element) if isinstance(element, h5py.Group) else element


def _stamp(path: str) -> tuple[int, int]:
    status = Path(path).stat()
    return status.st_size, status.st_mtime_ns


def _path_of(file: Any) -> str | None:
    """HDF5 remembers the name as it was typed, which may since have come to mean another file."""
    if file.driver != "sec2":  # The only driver with a descriptor to ask.
        return None
    descriptor = file.id.get_vfd_handle()
    for path in (Path(file.filename).absolute(), Path(f"/proc/self/fd/{descriptor}").resolve()):
        if path.exists() and os.path.samestat(path.stat(), os.fstat(descriptor)):
            return str(path)
    return None


def anchored(stored: Any) -> Any:
    """Return the matrix with every relative path in it made full. The caller's object stays as it is.

    Zarr stores and Dask graphs open their files anew for each read, and keep the paths deep inside.
    Pickling is the one public way to reach them all.
    """
    if in_hdf5(stored) is not None:
        return stored
    arrays: list[pickle.PickleBuffer] = []  # Set aside, so that they are not copied.
    pickler = _Anchoring(image := io.BytesIO(), protocol=5, buffer_callback=arrays.append)
    try:
        pickler.dump(stored)
    except Exception:  # A graph may hold anything, such as an open file. Then it cannot travel either.
        return stored
    return pickle.loads(image.getvalue(), buffers=arrays) if pickler.found_relative else stored


class _Anchoring(cloudpickle.Pickler):
    found_relative = False

    def reducer_override(self, part: Any) -> Any:
        if type(part).__name__ == "ZipStore" and part.mode != "r":
            raise pickle.PicklingError("A copy of a zipped store that is being written would empty its file.")
        if isinstance(part, Path) and not part.is_absolute():
            self.found_relative = True
            return Path, (str(part.absolute()),)
        return super().reducer_override(part)
