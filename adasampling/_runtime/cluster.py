"""Hand data to the workers of a Dask cluster once a call.

The data travels as a worker plugin. Scattered data dies with the worker that holds it, whereas the
scheduler keeps a plugin and gives it to every worker that joins or restarts.
"""

from dataclasses import dataclass
from typing import Any
from uuid import uuid4

from adasampling._runtime.scope import Scope


@dataclass(frozen=True)
class Ticket:
    """Stands in a task for a value that the workers already hold."""

    name: str


def is_dask(backend: object) -> bool:
    return type(backend).__name__ == "DaskDistributedBackend"


def on_worker() -> bool:
    from distributed import get_worker

    try:
        get_worker()
    except ValueError:
        return False
    return True


def send(client: Any, value: Any, scope: Scope) -> Ticket:
    from distributed import WorkerPlugin

    class Parcel(WorkerPlugin):
        def __init__(self, contents: Any) -> None:
            self.contents = contents

    if id(value) not in scope.sent_to_cluster:
        ticket = Ticket(f"adasampling-{uuid4().hex}")
        client.register_plugin(Parcel(value), name=ticket.name)
        scope.cleanup.callback(client.unregister_worker_plugin, ticket.name)
        # Holding the value keeps its id from being reused.
        scope.sent_to_cluster[id(value)] = (ticket, value)
    return scope.sent_to_cluster[id(value)][0]


def receive(value: Any) -> Any:
    if not isinstance(value, Ticket):
        return value
    from distributed import get_worker

    return get_worker().plugins[value.name].contents  # type: ignore[attr-defined]
