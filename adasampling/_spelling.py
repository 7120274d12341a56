"""How a message names an argument: as Python spells it or, within a command, as its flag."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_flags: ContextVar[Mapping[str, str] | None] = ContextVar("flags", default=None)


def current_flags() -> Mapping[str, str] | None:
    """Return what a worker must pass to ``spelt_as`` to speak as its caller does."""
    return _flags.get()


@contextmanager
def spelt_as(flags: Mapping[str, str] | None) -> Iterator[None]:
    """Within the block, each argument in ``flags`` goes by its flag. None stands for Python's spelling."""
    token = _flags.set(None if flags is None else {**(_flags.get() or {}), **flags})
    try:
        yield
    finally:
        _flags.reset(token)


def argument(name: str, value: object = None) -> str:
    """Return ``axis`` or ``axis='var'`` to a Python caller, and ``--axis`` or ``--axis var`` in a command."""
    flag = (_flags.get() or {}).get(name)
    if value is None:
        return flag or name
    return f"{name}={value!r}" if flag is None else flag if value is True else f"{flag} {value}"


def advice(python: str, command: str) -> str:
    """Choose between two wordings, where the way out differs by more than an argument's name."""
    return python if _flags.get() is None else command
