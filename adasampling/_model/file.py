"""The file of a saved model. ``docs/models.md`` describes the format."""

import io
import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np

from adasampling import __version__
from adasampling._io import atomic_output
from adasampling._model.records import decoded, encoded
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

FORMAT = "adasampling model"
FORMAT_VERSION = 1


def write_model(model: object, path: FilePath) -> None:
    import h5py
    from anndata.io import write_elem

    arrays: list[np.ndarray] = []
    structure = json.dumps(encoded(model, arrays)).encode()
    contents = {
        "structure": np.frombuffer(structure, dtype=np.uint8),
        "arrays": {str(number): array for number, array in enumerate(arrays)},
    }
    # Built in memory, because HDF5 cannot recover from a full disk. Compression also brings checksums.
    image = io.BytesIO()
    with h5py.File(image, "w") as file:
        file.attrs.update(format=FORMAT, format_version=FORMAT_VERSION, release=__version__)
        write_elem(file, "model", contents, dataset_kwargs={"compression": "gzip", "compression_opts": 1})
    with atomic_output(path) as draft:
        draft.write_bytes(image.getbuffer())


def read_model(path: FilePath, classes: Iterable[type]) -> Any:
    """``classes`` are all that the file may ask for."""
    import h5py
    from anndata.io import read_elem

    where, name = Path(path).expanduser(), os.fspath(path)
    if not where.is_file():
        raise AdaSamplingError(f"Cannot read {name}: there is no such file.")
    foreign = f"{name} is not a model saved by adasampling."
    if not h5py.is_hdf5(where):
        raise AdaSamplingError(foreign)
    try:
        with h5py.File(where, "r") as file:
            if file.attrs.get("format") != FORMAT:
                raise AdaSamplingError(foreign)
            if (version := file.attrs["format_version"]) > FORMAT_VERSION:
                raise AdaSamplingError(
                    f"{name} was saved by a newer adasampling, {file.attrs.get('release')}, in format "
                    f"{version}. This release reads up to format {FORMAT_VERSION}: upgrade it."
                )
            contents = read_elem(file["model"])
        arrays = [contents["arrays"][str(number)] for number in range(len(contents["arrays"]))]
        structure = json.loads(contents["structure"].tobytes())
        return decoded(structure, arrays, {known.__name__: known for known in classes})
    except (AdaSamplingError, MemoryError):
        raise
    except Exception as error:  # HDF5 reports damage under many types
        raise AdaSamplingError(f"{name} is cut short or damaged: {error}") from error
