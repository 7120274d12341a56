"""Output paths: checked early, and written whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from adasampling._io.source import FilePath
from adasampling.errors import AdaSamplingError

TABLE_SUFFIXES = (".tsv", ".txt", ".csv", ".tsv.gz", ".txt.gz", ".csv.gz", ".xlsx", ".parquet")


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
        target = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111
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
