"""The methods and classifiers that the paper compares."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from adasampling._engine import Engine, Member, Pool, map_blocks
from adasampling._estimators import AdaSamplingClassifier, BaggingPUClassifier, ElkanNotoClassifier
from adasampling._estimators.base import PluginClassifier
from adasampling._estimators.target import Target

PAPER_CLASSIFIERS = {"SVM": "rbf-svm", "kNN": "wKNN"}
PAPER_METHODS = ("Original", "Baseline", "BiasModel", "BagModel", "AdaSingle", "AdaEnsemble")
METHODS = (*PAPER_METHODS, "BalancedBagging")
GIVEN_TRUE_LABELS = "Original"

# From the training rows, their class codes, a seed and the test rows, to which test rows are called positive.
Method = Callable[[Engine, np.ndarray, int, Any], np.ndarray]


def methods_by_name(n_estimators: int, n_rounds: int) -> dict[str, Method]:
    adaptive = partial(AdaSamplingClassifier, max_samples=None)
    estimators = {
        "BiasModel": ElkanNotoClassifier(max_samples=None),
        "BagModel": BaggingPUClassifier(max_samples=None),
        "AdaSingle": adaptive(n_estimators=1, n_rounds=n_rounds),
        "AdaEnsemble": adaptive(n_estimators=n_estimators, n_rounds=n_rounds),
        "BalancedBagging": adaptive(n_estimators=n_estimators, n_rounds=0),
    }
    wrapped = {name: partial(_estimator_calls, estimator) for name, estimator in estimators.items()}
    return {"Original": _plain_calls, "Baseline": _plain_calls, **wrapped}


def _estimator_calls(
    estimator: PluginClassifier, engine: Engine, codes: np.ndarray, seed: int, tested: Any
) -> np.ndarray:
    return estimator._scores_of_copy(engine, Target.unweighted(codes), seed, tested) > 0.5


def _plain_calls(engine: Engine, codes: np.ndarray, seed: int, tested: Any) -> np.ndarray:
    members = engine.fit([Pool(np.arange(len(codes)), codes)], [seed])
    return map_blocks(_own_calls, members, tested, n_jobs=1)


def _own_calls(members: list[Member], block: Any, _: slice) -> np.ndarray:
    """A classifier's own boundary: an SVM's is the sign of its decision value, not its sigmoid's midpoint."""
    fitted = members[0].fitted
    if hasattr(fitted.model, "decision_function") and fitted.column_order is None:
        return np.ravel(fitted.model.decision_function(block)) > 0
    return fitted.probabilities(block)[:, 1] > 0.5
