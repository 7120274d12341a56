"""Run independent tasks on threads, on processes, or on the backend that joblib is configured with."""

from collections.abc import Callable, Generator, Mapping, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import closing
from functools import partial
from threading import Event
from typing import Any, Literal, TypeVar

from joblib import Parallel, delayed, effective_n_jobs
from joblib.parallel import ThreadingBackend, get_active_backend
from tqdm import tqdm

from adasampling._messages import whole_number
from adasampling._runtime import cluster
from adasampling._runtime.scope import Scope, current_scope, entered, process_settings
from adasampling._spelling import argument, current_flags, spelt_as
from adasampling.errors import AdaSamplingError

Result = TypeVar("Result")


def progress_bar(shown: bool | None, total: int, unit: str) -> tqdm:
    """Return a bar on standard error. With ``shown=None`` it appears on a terminal only."""
    return tqdm(total=total, unit=unit, leave=False, disable=None if shown is None else not shown)


def run_tasks(
    function: Callable[..., Result],
    items: Sequence[Any],
    *shared: Any,
    n_jobs: int | None,
    prefer: Literal["threads", "processes", "one thread"] = "threads",
    bar: tqdm | None = None,
) -> list[Result]:
    """Return ``function(*shared, item)`` for each item, in order. Call it within ``one_call``.

    Tasks that a task starts run one after another, so the cores are never oversubscribed. ``prefer``
    applies where the caller has set neither ``n_jobs`` nor a joblib backend.
    """
    scope = current_scope.get()
    if n_jobs is not None and whole_number("n_jobs", n_jobs, minimum=None) == 0:
        raise AdaSamplingError(f"{argument('n_jobs')} cannot be 0. Use 1 for one core, or -1 for all.")
    results = []
    with closing(_outcomes(function, items, shared, n_jobs, prefer, scope)) as outcomes:
        for result, raised in outcomes:
            scope.record(raised)
            results.append(result)
            if bar is not None:
                bar.update()
    return results


def _outcomes(
    function: Callable[..., Result],
    items: Sequence[Any],
    shared: tuple[Any, ...],
    n_jobs: int | None,
    prefer: str,
    scope: Scope,
) -> Generator[tuple[Result, list[Warning]], None, None]:
    if scope.in_task or len(items) < 2:
        for item in items:
            if scope.abandoned and scope.abandoned.is_set():
                raise CancelledError
            yield function(*shared, item), []
        return
    default_jobs = 1 if prefer == "one thread" else process_settings.free_threads
    prefer = "threads" if prefer == "one thread" else prefer
    # Asked with a preference for threads, joblib reports one job where none was configured.
    backend, configured_jobs = get_active_backend(prefer=prefer)[0], get_active_backend()[1]
    if cluster.is_dask(backend) and n_jobs != 1:
        if cluster.on_worker():
            n_jobs = 1
        else:
            shared = tuple(cluster.send(backend.client, value, scope) for value in shared)
            configured_jobs = n_jobs = -1
    n_jobs = int(n_jobs or configured_jobs or default_jobs)
    task = partial(_run_task, function, shared, current_flags())
    if n_jobs == 1:
        yield from map(task, items)
    elif isinstance(backend, ThreadingBackend):
        # joblib polls for results every 10 ms, which is longer than many of these maps take.
        abandoned = Event()
        with ThreadPoolExecutor(effective_n_jobs(n_jobs)) as pool:
            try:
                yield from pool.map(partial(task, abandoned=abandoned), items)
            finally:
                abandoned.set()
    else:
        streams = getattr(backend, "supports_return_generator", False)
        parallel = Parallel(n_jobs=n_jobs, prefer=prefer, return_as="generator" if streams else "list")
        # Bound into the callable, an item is out of reach of joblib's scattering, which dies with a worker.
        yield from parallel(delayed(partial(task, item))() for item in items)


def _run_task(
    function: Callable[..., Result],
    shared: tuple[Any, ...],
    flags: Mapping[str, str] | None,
    item: Any,
    abandoned: Event | None = None,
) -> tuple[Result, list[Warning]]:
    with spelt_as(flags), entered(Scope(in_task=True, abandoned=abandoned)) as scope:
        result = function(*map(cluster.receive, shared), item)
    return result, list(scope.warnings.values())
