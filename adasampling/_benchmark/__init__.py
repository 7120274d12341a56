"""The evaluation protocol of the 2017 paper, on its five data sets or on any labelled table."""

from adasampling._benchmark.methods import METHODS, PAPER_CLASSIFIERS, PAPER_METHODS
from adasampling._benchmark.protocol import LABELLINGS, SCENARIOS
from adasampling._benchmark.run import run_benchmark
from adasampling._benchmark.tables import DATASETS

__all__ = [
    "DATASETS",
    "LABELLINGS",
    "METHODS",
    "PAPER_CLASSIFIERS",
    "PAPER_METHODS",
    "SCENARIOS",
    "run_benchmark",
]
