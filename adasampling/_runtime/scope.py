"""The scope of one public call: each warning is given once, and BLAS keeps to one thread.

The package spreads work over the cores itself. With BLAS on one thread the two do not compete, and
rounding does not depend on the number of cores.
"""

import re
import sys
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from joblib import cpu_count
from threadpoolctl import ThreadpoolController

from adasampling.errors import AdaSamplingWarning

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


@dataclass
class Scope:
    """What one call, or one task of it, has gathered and must release."""

    in_task: bool
    abandoned: threading.Event | None = None
    """Set when nobody waits for this task any longer, after an error or Ctrl-C."""
    warnings: dict[tuple[type, str], Warning] = field(default_factory=dict)
    cleanup: ExitStack = field(default_factory=ExitStack)
    sent_to_cluster: dict[int, Any] = field(default_factory=dict)

    def record(self, raised: Iterable[Warning]) -> None:
        for warning in raised:
            # Other libraries put each fit's own numbers into what is one and the same warning.
            ours = isinstance(warning, AdaSamplingWarning)
            text = str(warning) if ours else re.sub(r"[\d.]+", "", str(warning))
            self.warnings.setdefault((type(warning), text), warning)


current_scope: ContextVar[Scope] = ContextVar("current_scope")


class _InScope(type):
    def __subclasscheck__(cls, _: type) -> bool:
        return current_scope.get(None) is not None


class _RaisedInScope(Warning, metaclass=_InScope):
    """As a filter's category, this matches any warning of a thread that is within a call, and no other."""


class _ProcessSettings:
    """Warning hooks and BLAS limits belong to the process: the first scope sets them, the last restores."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._open_scopes = 0
        self._restore = ExitStack()
        self.free_threads = 1

    def __enter__(self) -> None:
        with self._lock:
            if not self._open_scopes:
                self._apply()
            self._open_scopes += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._open_scopes -= 1
            if not self._open_scopes:
                self._restore.close()

    def _apply(self) -> None:
        blas, cores = _machine(len(sys.modules))
        # The user's limit applies to every library, whereas cvxopt's is built with one thread anyway.
        self.free_threads = min(
            cores, max((library["num_threads"] for library in blas.info()), default=cores)
        )
        self._restore.enter_context(blas.limit(limits=1))
        # catch_warnings would change, and later reset, the filters of every thread.
        warnings.simplefilter("always", _RaisedInScope)
        filters: Any = warnings.filters
        ours, show_elsewhere = filters[0], warnings.showwarning

        def show(message: Any, *details: Any, **named: Any) -> None:
            if scope := current_scope.get(None):
                scope.record([message])
            else:
                show_elsewhere(message, *details, **named)

        @self._restore.callback
        def restore() -> None:
            with suppress(ValueError):
                filters.remove(ours)
            if warnings.showwarning is show:
                warnings.showwarning = show_elsewhere

        warnings.showwarning = show


@lru_cache(maxsize=1)
def _machine(n_modules: int) -> tuple[ThreadpoolController, int]:
    """Finding the BLAS libraries takes milliseconds, and only an import can add one."""
    return ThreadpoolController().select(user_api="blas"), cpu_count()


process_settings = _ProcessSettings()


@contextmanager
def entered(scope: Scope) -> Iterator[Scope]:
    token = current_scope.set(scope)
    try:
        with process_settings, scope.cleanup:
            yield scope
    finally:
        current_scope.reset(token)


def quietly() -> AbstractContextManager[Scope]:
    """Drop the warnings that this thread raises within the block."""
    return entered(Scope(in_task=True))


def one_call(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Run a public function in a scope of its own, unless it is part of a larger call."""

    @wraps(function)
    def scoped(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        if current_scope.get(None):
            return function(*args, **kwargs)
        scope = Scope(in_task=False)
        with entered(scope):
            result = function(*args, **kwargs)
        for warning in scope.warnings.values():
            warnings.warn(warning, stacklevel=2)
        return result

    return scoped
