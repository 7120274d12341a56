"""Timing for the benchmarks."""

import statistics
import time
from functools import partial

import numpy as np


def median_seconds(call, repeats):
    """Return the median wall time of a call, and its last result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def machine_rates(dtype):
    """Return the operations of a matrix product, and the exponentials, that are done in a second."""
    square = np.random.default_rng(0).normal(size=(2000, 2000)).astype(dtype)
    exponents = -np.linspace(0, 5, 30_000, dtype=dtype)
    flops = 2 * len(square) ** 3 / median_seconds(lambda: square @ square, 7)[0]
    return flops, len(exponents) / median_seconds(partial(np.exp, exponents, out=exponents.copy()), 2001)[0]
