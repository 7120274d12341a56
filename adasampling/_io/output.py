"""Output paths: checked early, and written whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from adasampling._types import FilePath
from adasampling.errors import AdaSamplingError

TABLE_SUFFIXES = (".tsv", ".txt", ".csv", ".tsv.gz", ".txt.gz", ".csv.gz", ".xlsx", ".parquet")
_planned: ContextVar[tuple[FilePath, ...]] = ContextVar("planned_outputs", default=())


class InputAsOutputError(AdaSamplingError):
    """The fault is the output's, whichever file was being read."""


@contextmanager
def planned_output(path: FilePath) -> Iterator[None]:
    """Within the block, `protect_input` refuses a file that writing `path` would replace."""
    token = _planned.set((*_planned.get(), path))
    try:
        yield
    finally:
        _planned.reset(token)


def protect_input(path: FilePath) -> None:
    """Called for each file or folder that is read, whether the user named it or a reader found it."""
    for output in _planned.get():
        if would_replace(output, path):
            raise InputAsOutputError(
                f"Cannot write {os.fspath(output)}: it is one of the inputs. Choose another name."
            )


def would_replace(output: FilePath, path: FilePath) -> bool:
    """Links, and file systems that ignore case, give one file several names. A Zarr store is a folder."""
    written, other = _real(output), _real(path)
    return written.is_relative_to(other) or (written.exists() and other.exists() and written.samefile(other))


def _real(path: FilePath) -> Path:
    return Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111


def check_output(path: FilePath | None, suffixes: Sequence[str] = TABLE_SUFFIXES) -> None:
    """Refuse an unknown extension or a path that cannot be written. None, for standard output, passes."""
    if path is None:
        return
    if not Path(path).name.lower().endswith(tuple(suffixes)):
        raise AdaSamplingError(f"Cannot write {os.fspath(path)}: the name must end in {', '.join(suffixes)}.")
    with _draft(path):
        pass


@contextmanager
def atomic_output(path: FilePath) -> Iterator[Path]:
    """Yield a temporary path with the same extension, which replaces `path` if the block succeeds."""
    with _draft(path) as (draft, target):
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        draft.replace(target)


@contextmanager
def _draft(path: FilePath) -> Iterator[tuple[Path, Path]]:
    try:
        # A link is written through, as open() would do.
        target = _real(path)
        if not target.parent.is_dir():
            raise OSError(f"there is no folder {target.parent}")
        if target.exists() and not target.is_file():
            raise OSError("it is a folder" if target.is_dir() else "it is not an ordinary file")
        if target.exists() and not os.access(target, os.W_OK):
            raise OSError("it is read-only")
        # tempfile would make a file that only its owner can read.
        draft = target.with_name(f".{secrets.token_hex(6)}.{Path(path).name[-40:]}")
        draft.touch(exist_ok=False)
        try:
            if target.exists():
                shutil.copymode(target, draft)
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise AdaSamplingError(f"Cannot write {os.fspath(path)}: {error.strerror or error}.") from error
