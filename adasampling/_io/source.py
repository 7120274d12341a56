"""Opening an input file: its format, its unpacked bytes and its lines."""

import bz2
import gzip
import io
import lzma
import math
import os
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from adasampling._io import limits
from adasampling._io.output import InputAsOutputError, protect_input
from adasampling._spelling import argument
from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError, AdaSamplingWarning

_UNPACKERS: dict[tuple[bytes, ...], Callable[..., Any]] = {
    (b"\x1f\x8b",): gzip.open,
    tuple(b"BZh%d1AY&SY" % level for level in range(1, 10)): bz2.open,
    (b"\xfd7zXZ\0",): lzma.open,
    (b"\x28\xb5\x2f\xfd",): lambda file: pa.input_stream(file, compression="zstd"),
}
_FORMATS = {
    "h5ad": (b"\x89HDF\r\n",),
    "workbook": (b"PK\x03\x04", b"\xd0\xcf\x11\xe0"),
    "parquet": (b"PAR1\x15", b"PAR1\x16"),  # PAR1 alone is a gene.
    "rdata": (b"RDX2\n", b"RDX3\n", b"RDA2\n", b"RDA3\n"),
    "rds": (b"X\n\0\0\0", b"B\n\x02\0\0\0", b"B\n\x03\0\0\0"),
}
_CHUNK_BYTES = 1 << 24


class Source:
    """An input file. Its content gives the format, because extensions are often wrong."""

    def __init__(self, path: Path) -> None:
        protect_input(path)
        self.path = path
        if any((path / name).exists() for name in (".zgroup", "zarr.json")):
            self.data, self.format = b"", "zarr"
            return
        with path.open("rb") as file:
            if file.peek(8).startswith(_FORMATS["h5ad"]):
                self.data, self.format = b"", "h5ad"
                return
            limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes")
            self.data = _read_within_limits(file)
        for signatures, unpack in _UNPACKERS.items():
            if self.data.startswith(signatures):
                packed = io.BytesIO(self.data)
                with parsing("compressed file"), unpack(packed) as stream:
                    self.data = _read_within_limits(stream, packed)
        self.format = next(
            (name for name, starts in _FORMATS.items() if self.data.startswith(starts)), "text"
        )
        if self.format == "h5ad":
            raise AdaSamplingError("it is a compressed .h5ad file. Unpack it first.")
        if self.format == "text" and path.suffix.lower() == ".rds":
            self.format = "rds"  # saveRDS(ascii = TRUE) has no signature that a list could not start with.

    def take_bytes(self) -> bytes:
        """Hand the bytes over, so that they are freed once they are parsed."""
        data, self.data = self.data, b""
        return data

    def take_text(self, encoding: str | None) -> str:
        if self.format != "text":
            raise AdaSamplingError(f"its format is {self.format}, but text is needed here.")
        text = _decode(self.take_bytes(), encoding).removeprefix("\ufeff")
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise AdaSamplingError(
                f"line {line} holds a NUL character. If the file is text, set {argument('encoding')}."
            )
        limits.check(text.count("\n"), limits.ROWS, "lines")
        return unicodedata.normalize("NFC", text)

    def take_lines(self, encoding: str | None) -> list[str]:
        lines = self.take_text(encoding).split("\n")
        limits.check(max(map(len, lines)), limits.LINE_CHARACTERS, "characters in a line")
        return lines


@contextmanager
def opened(path: FilePath) -> Iterator[Source]:
    """Open a file, and put its name before whatever goes wrong with it."""
    if not isinstance(path, str | os.PathLike):
        raise AdaSamplingError(f"Expected the path of a file, not a {type(path).__name__}.")
    with naming(path):
        yield Source(Path(os.path.expanduser(path)))  # noqa: PTH111 (Path's raises for a name like ~$a.xlsx)


@contextmanager
def naming(path: FilePath) -> Iterator[None]:
    """Put a file's name before whatever goes wrong with it."""
    try:
        yield
    except InputAsOutputError:
        raise
    except (AdaSamplingError, OSError, MemoryError) as error:
        cause = f"{error.strerror or error}." if isinstance(error, OSError) else str(error)
        cause = "it does not fit in memory." if isinstance(error, MemoryError) else cause
        prefix = f"Cannot read {os.fspath(path)}: "
        raise AdaSamplingError(prefix + cause.removeprefix(prefix)) from error.__cause__


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Run another library's parser, which may raise anything on a damaged file."""
    try:
        yield
    except (AdaSamplingError, AdaSamplingWarning, MemoryError):
        raise
    except Exception as error:
        detail = str(error)[:200] or type(error).__name__
        raise AdaSamplingError(f"it is not a complete, readable {kind} ({detail}).") from error


def _read_within_limits(file: io.BufferedIOBase, packed: io.BytesIO | None = None) -> bytes:
    content = io.BytesIO()
    while chunk := file.read(_CHUNK_BYTES):
        content.write(chunk)
        if packed:  # The limit grows with what has been consumed, so filler is refused near its start.
            limits.check_unpacked(content.tell(), packed.tell(), limits.FILE_BYTES)
        limits.check(content.tell(), limits.FILE_BYTES, "bytes")
    return content.getvalue()


def _decode(data: bytes, encoding: str | None) -> str:
    from charset_normalizer import from_bytes

    try:
        if encoding is not None:
            return data.decode(encoding)
        # Ids and numbers are not prose, so judge no sample of them: the first encoding that fits wins.
        candidates = ["utf_8", "utf_16", "utf_32", "cp1252"]
        match = from_bytes(
            data,
            steps=1,
            chunk_size=1,
            threshold=math.inf,
            cp_isolation=candidates,
            preemptive_behaviour=False,
        )
        return str(match[0])
    except (LookupError, UnicodeError) as error:
        tried = encoding or "UTF-8, UTF-16 or Windows-1252"
        raise AdaSamplingError(f"it is not text in {tried}. Set {argument('encoding')}.") from error
