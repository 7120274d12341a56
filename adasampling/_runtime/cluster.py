"""Hand data to the workers of a Dask cluster once a call.

The data travels as a worker plugin. Scattered data dies with the worker that holds it, whereas the
scheduler keeps a plugin and gives it to every worker that joins or restarts.
"""

from typing import Any
from uuid import uuid4

from adasampling._runtime.scope import Scope


class Ticket:
    """Stands in a task for a value that the workers already hold.

    The value stays behind when the ticket travels. It serves the tasks that joblib runs in the client, as it
    does whenever the cluster has just one thread.
    """

    def __init__(self, name: str, *at_home: Any) -> None:
        self.name, self.at_home = name, at_home

    def __reduce__(self) -> tuple[Any, ...]:
        return Ticket, (self.name,)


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
        ticket = Ticket(f"adasampling-{uuid4().hex}", value)
        client.register_plugin(Parcel(value), name=ticket.name)
        scope.cleanup.callback(client.unregister_worker_plugin, ticket.name)
        # The ticket holds the value, which keeps its id from being reused.
        scope.sent_to_cluster[id(value)] = ticket
    return scope.sent_to_cluster[id(value)]


def receive(value: Any) -> Any:
    if not isinstance(value, Ticket):
        return value
    if value.at_home:
        return value.at_home[0]
    from distributed import get_worker

    return get_worker().plugins[value.name].contents  # type: ignore[attr-defined]
