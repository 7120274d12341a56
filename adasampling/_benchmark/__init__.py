"""The evaluation protocol of the 2017 paper, on its five data sets or on any labelled table."""

from adasampling._benchmark.run import run_benchmark

__all__ = ["run_benchmark"]
