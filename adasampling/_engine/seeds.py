"""Seeds and folds, drawn before any work is spread, so that the backend cannot change a result."""

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from adasampling._random import LARGEST_SEED, Stream
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError


def spawn_seeds(random_state: Any, count: int) -> list[int]:
    if isinstance(random_state, np.random.Generator):
        return random_state.integers(LARGEST_SEED, size=count).tolist()
    try:
        generator = np.random.RandomState() if random_state is None else check_random_state(random_state)
    except ValueError as error:
        raise AdaSamplingError(f"{argument('random_state')} cannot be used: {error}") from None
    return generator.randint(LARGEST_SEED, size=count).tolist()


def stratified_folds(labels: np.ndarray, n_folds: int, seed: int) -> list[np.ndarray]:
    """Deal the rows of each class in turn, shuffled, and return each fold's rows."""
    dealt = np.lexsort((Stream(seed).uniforms(len(labels)), labels))
    return [np.sort(dealt[fold::n_folds]) for fold in range(n_folds)]
