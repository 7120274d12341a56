"""scikit-learn's face: the algorithms of the 2017 paper as estimators."""

from adasampling._estimators.adaptive import AdaSamplingClassifier
from adasampling._estimators.bagging import BaggingPUClassifier
from adasampling._estimators.elkan_noto import ElkanNotoClassifier
from adasampling._estimators.hidden_share import estimate_hidden_share

__all__ = ["AdaSamplingClassifier", "BaggingPUClassifier", "ElkanNotoClassifier", "estimate_hidden_share"]
