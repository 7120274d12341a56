"""The file of a saved model. ``docs/formats.md`` describes the format."""

import hashlib
import io
import json
import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

import numpy as np

from adasampling import __version__
from adasampling._io import atomic_output
from adasampling._model import format_1
from adasampling._model.records import decoded, encoded
from adasampling._types import FilePath, Record
from adasampling.errors import AdaSamplingError

FORMAT = "adasampling model"
FORMAT_VERSION = 3

# Every later format must keep the mark and the checksum, or this release would call its files damaged.
_MARK = b"\x89adasampling\r\n\x1a\n"
_CHECKED_FROM = len(_MARK) + 64
_USER_BLOCK = 512
_HEAD = 1 << 16

_Built = TypeVar("_Built")


def write_model(record: Record, path: FilePath) -> None:
    import h5py

    arrays: list[np.ndarray] = []
    text = np.frombuffer(json.dumps(encoded(record, arrays)).encode(), dtype=np.uint8)
    datasets = {"record": text, **{f"arrays/{number}": array for number, array in enumerate(arrays)}}
    # Built in memory, because HDF5 cannot recover from a full disk.
    image = io.BytesIO()
    with h5py.File(image, "w", userblock_size=_USER_BLOCK) as file:
        file.attrs.update(format=FORMAT, format_version=FORMAT_VERSION, release=__version__)
        for name, array in datasets.items():
            file.create_dataset(name, data=array, compression="gzip", compression_opts=1)
    # The second mark tells a model that has lost its start from a foreign file.
    image.seek(0, os.SEEK_END)
    image.write(_MARK)
    contents = image.getbuffer()
    contents[:_CHECKED_FROM] = _header(contents)
    with atomic_output(path) as draft:
        draft.write_bytes(contents)


def read_model(path: FilePath, builders: Mapping[str, Callable[[Record], _Built]]) -> _Built:
    """``builders`` has a function for each kind of model, which makes one from its record."""
    import h5py

    where, name = Path(path).expanduser(), os.fspath(path)
    if not where.is_file():
        why = "it is a folder" if where.is_dir() else "there is no such file"
        raise AdaSamplingError(f"Cannot read {name}: {why}.")
    foreign = f"{name} is not a model saved by adasampling."
    try:
        if (contents := _checked_contents(where)) is None:
            raise AdaSamplingError(foreign)
        with h5py.File(io.BytesIO(contents), "r") as file:
            if file.attrs.get("format") != FORMAT:
                raise AdaSamplingError(foreign)
            version = file.attrs["format_version"]
            newer = f"{name} was saved by a newer adasampling, {file.attrs['release']},"
            if not contents.startswith(_MARK):
                record = format_1.record_in(file)
            elif version > FORMAT_VERSION:
                raise AdaSamplingError(
                    f"{newer} in format {version}. This release reads up to format {FORMAT_VERSION}: "
                    "upgrade it."
                )
            else:
                structure = json.loads(file["record"][()].tobytes())
                record = decoded(structure, lambda number: file[f"arrays/{number}"][()])
        if record["kind"] not in builders:
            raise AdaSamplingError(f"{newer} as a model of the kind {record['kind']!r}. Upgrade to open it.")
        return builders[record["kind"]](record)
    except (AdaSamplingError, MemoryError):
        raise
    except PermissionError as error:
        raise AdaSamplingError(f"Cannot read {name}: {error.strerror}.") from error
    except Exception as error:  # HDF5 reports damage under many types
        raise AdaSamplingError(f"{name} is cut short or damaged: {error}") from error


def _header(contents: bytes | memoryview) -> bytes:
    return _MARK + hashlib.sha256(memoryview(contents)[_CHECKED_FROM:]).hexdigest().encode()


def _checked_contents(where: Path) -> bytes | None:
    """Return what HDF5 may open, since damage can make it hang. A foreign file, often huge, gives None."""
    with where.open("rb") as file:
        head = file.read(_HEAD)
        file.seek(max(where.stat().st_size - len(_MARK), 0))
        is_marked = file.read() == _MARK or (head and _MARK.startswith(head[: len(_MARK)]))
    if not is_marked and format_1.begins(head):
        return format_1.with_sound_heaps(where.read_bytes())
    # With both marks gone, the value of the attribute "format" still shows whose file it was.
    if not is_marked and f"{FORMAT}\0".encode() not in head:
        return None
    contents = where.read_bytes()
    if not contents.startswith(_header(contents)):
        raise ValueError("its checksum is wrong or missing.")
    return contents
