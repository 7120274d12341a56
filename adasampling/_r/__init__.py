"""R's face: the functions of AdaSampling 1.3, with R's names, argument order and numbers."""

from adasampling._r.sampling import adaSample, singleIter
from adasampling._r.svm_benchmark import adaSvmBenchmark
from adasampling._r.weighted_knn import weightedKNN

__all__ = ["adaSample", "adaSvmBenchmark", "singleIter", "weightedKNN"]
