"""How a public call runs: its scope, and the one way in which it spreads work."""

from adasampling._runtime.parallel import progress_bar, run_tasks
from adasampling._runtime.scope import one_call, quietly

__all__ = ["one_call", "progress_bar", "quietly", "run_tasks"]
