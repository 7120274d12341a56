"""How a message names an argument: as Python spells it or, within a command, as its flag."""

import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_flags: ContextVar[Mapping[str, str] | None] = ContextVar("flags", default=None)
_names: ContextVar[Mapping[str, str] | None] = ContextVar("names", default=None)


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


@contextmanager
def respelt(**names: str) -> Iterator[None]:
    """Within the block, shared code calls each of its arguments by the name that this caller gives it."""
    token = _names.set(names)
    try:
        yield
    finally:
        _names.reset(token)


def argument(name: str, value: object = None) -> str:
    """Return ``axis`` or ``axis='var'`` to a Python caller, and ``--axis`` or ``--axis var`` in a command."""
    name = (_names.get() or {}).get(name, name)
    flag = (_flags.get() or {}).get(name)
    if value is None:
        return flag or name
    if flag is None:
        return f"{name}={value!r}"
    if isinstance(value, bool) and " " not in flag:  # A flag of several words takes every value.
        return flag if value else flag.replace("--", "--no-", 1)
    return f"{flag} {shlex.quote(str(value))}"


def advice(python: str, command: str) -> str:
    """Choose between two wordings, where the way out differs by more than an argument's name."""
    return python if _flags.get() is None else command
