"""Where a command's work runs."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from adasampling._cli.options import kept
from adasampling.errors import AdaSamplingError

_SECONDS_TO_CONNECT = 10


@contextmanager
def running() -> Iterator[dict[str, Any]]:
    """Yield ``n_jobs`` and ``progress``, inside the Dask backend if a scheduler was named."""
    settings = kept("running")
    if (address := settings.pop("scheduler")) is None:
        yield settings
        return
    from joblib import parallel_config

    with _client(address), parallel_config(backend="dask"):
        yield settings


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise AdaSamplingError("--scheduler needs Dask: pip install 'dask[distributed]'.") from None
    try:
        return Client(address, timeout=_SECONDS_TO_CONNECT)
    except (OSError, ValueError) as error:
        raise AdaSamplingError(f"Cannot reach a Dask scheduler at {address}: {error}") from None


def pause_collector() -> None:
    """Searching the imports and a million ids for cycles, now and at exit, would take a sixth of the run."""
    if gc.isenabled():
        gc.disable()
        click.get_current_context().call_on_close(gc.enable)
        atexit.register(gc.freeze)
