"""The one-line account of what a reader took from a file. A command prints it."""

import logging
import os
from collections.abc import Sequence

from adasampling._types import FilePath

LOGGER = logging.getLogger("adasampling.files")


def announce(path: FilePath, content: str, skipped: Sequence[str] = ()) -> None:
    LOGGER.info(
        "Read %s: %s%s.", os.fspath(path), content, "; skipped " + ", ".join(skipped) if skipped else ""
    )
