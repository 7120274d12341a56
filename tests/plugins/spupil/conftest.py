from typing import NamedTuple

import numpy as np
import pytest
from threadpoolctl import threadpool_limits


class Sample(NamedTuple):
    X: np.ndarray
    y: np.ndarray
    privileged: np.ndarray
    truth: np.ndarray


@pytest.fixture(scope="session")
def draw():
    """Two overlapping classes, with half of the positives labeled and a clearer privileged view."""

    def draw(n_rows=60, seed=0):
        rng = np.random.default_rng(seed)
        truth = rng.permutation(n_rows) < 0.4 * n_rows
        y = (truth & (np.cumsum(truth) % 2 == 1)).astype(int)
        X = 1.2 * truth[:, None] + rng.normal(size=(n_rows, 4))
        privileged = 4.0 * truth[:, None] + rng.normal(size=(n_rows, 2))
        return Sample(X, y, privileged, truth)

    return draw


@pytest.fixture
def sample(draw):
    return draw()


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    """The matrices are tiny, and threads that wait for a busy core would take longer than the work."""
    with threadpool_limits(1):
        yield
