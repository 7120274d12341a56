"""Refusing a file of more sets than a command takes, from its first lines."""

from collections.abc import Callable, Iterator, Sized
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from copy import copy

from adasampling._io import limits
from adasampling._io.source import Source
from adasampling._runtime import quietly
from adasampling.errors import AdaSamplingError

_limit: ContextVar[tuple[int, str] | None] = ContextVar("set_limit", default=None)
_FIRST_BYTES = 1 << 18


@contextmanager
def limited_sets(most: int, advice: str) -> Iterator[None]:
    token = _limit.set((most, advice))
    try:
        yield
    finally:
        _limit.reset(token)


def refuse_too_many(source: Source, sets_in: Callable[[Source], Sized]) -> None:
    """Read longer and longer beginnings, up to a quarter of the file, so that any layout is counted."""
    limit, size = _limit.get(), _FIRST_BYTES
    while limit and source.format == "text" and 4 * size < len(source.data):
        start, count = copy(source), 0
        start.data = source.data[: source.data.rfind(b"\n", 0, size) + 1]
        with quietly(), suppress(AdaSamplingError):  # What else is wrong is said of the whole file.
            count = len(sets_in(start))
        limits.check(count, limit[0], "sets", limit[1])
        size *= 1 + limit[0] // max(count, 1)  # where the limit will be passed, at this pace
