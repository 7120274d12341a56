"""Timing for the benchmarks."""

import statistics
import time


def median_seconds(call, repeats):
    """Return the median wall time of a call, and its last result."""
    seconds = []
    for _ in range(repeats):
        start = time.perf_counter()
        result = call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result
