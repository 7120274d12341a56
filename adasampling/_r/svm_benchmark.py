"""``adaSvmBenchmark``."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.svm import SVR

from adasampling._engine import Engine, RScheme, mean_probabilities
from adasampling._inputs import LabelledMatrix, as_matrix, row_values
from adasampling._messages import first_few, positive_number, whole_number
from adasampling._r.folds import caret_folds
from adasampling._r.sampling import ROUND_SEEDS, member_seeds
from adasampling._random import RRandom, check_seed
from adasampling._registry.contract import Plugin
from adasampling._runtime import one_call, run_tasks
from adasampling._types import Data, PerRow
from adasampling.errors import AdaSamplingError
from adasampling.metrics import f1, sensitivity, specificity
from adasampling.numerics import column_scaling

_FOLDS = 5


@one_call
def adaSvmBenchmark(
    data_mat: Data,
    data_cls: PerRow,
    data_cls_truth: PerRow,
    cvSeed: int,
    C: int = 50,
    sampleFactor: float = 1,
) -> pd.DataFrame:
    """Compare SVMs with and without adaptive sampling, by five-fold cross-validation.

    ``data_cls`` holds the noisy labels and ``data_cls_truth`` the true ones, as 0 and 1. The result has
    the columns Se, Sp and F1, and the rows Original (trained on the truth), Baseline (on the noisy
    labels), AdaSingle and AdaEnsemble (``adaSample`` with 1 and ``C`` members).
    """
    matrix = as_matrix(data_mat, name="data_mat").require_finite()
    noisy = _zero_one(matrix, data_cls, "data_cls")
    truth = _zero_one(matrix, data_cls_truth, "data_cls_truth")
    folds = caret_folds(truth, _FOLDS, RRandom(check_seed("cvSeed", cvSeed)))
    settings = Plugin("adasampling:svm"), whole_number("C", C), positive_number("sampleFactor", sampleFactor)
    tested = [folds == fold for fold in np.unique(folds)]
    scores = run_tasks(_score_fold, tested, matrix.dense(), noisy, truth, settings, n_jobs=None)
    return pd.DataFrame(
        # Python's round, like R's, rounds the decimal value; NumPy's scales by 1000 first.
        [[round(score, 3) for score in row] for row in np.mean(scores, axis=0).tolist()],
        index=["Original", "Baseline", "AdaSingle", "AdaEnsemble"],
        columns=["Se", "Sp", "F1"],
    )


def _zero_one(matrix: LabelledMatrix, labels: Any, name: str) -> np.ndarray:
    values = row_values(matrix, labels, name)
    if set(values.unique()) != {0, 1}:
        raise AdaSamplingError(
            f"{name} must hold both 0 and 1, and only these, not {first_few(values.unique())}."
        )
    return values.to_numpy(dtype=float)


def _score_fold(
    X: np.ndarray,
    noisy: np.ndarray,
    truth: np.ndarray,
    settings: tuple[Plugin, int, float],
    tested: np.ndarray,
) -> list[list[float]]:
    plugin, n_members, sample_factor = settings
    train, test, labels = X[~tested], X[tested], noisy[~tested]
    if np.ptp(labels) == 0:
        raise AdaSamplingError(
            f"A training fold holds one class only: data_cls has {int(noisy.sum())} positives "
            f"among {len(noisy)} rows."
        )
    scheme = RScheme(np.flatnonzero(labels == 1), np.flatnonzero(labels == 0), sample_factor)
    _, members = Engine(plugin, train).run(scheme, ROUND_SEEDS, member_seeds(1, n_members))
    scores = [
        _regression(train, truth[~tested], test),
        _regression(train, labels, test),
        mean_probabilities(members[:1], test, n_jobs=1)[:, 1],
        mean_probabilities(members, test, n_jobs=1)[:, 1],
    ]
    return [
        [metric(truth[tested], score > 0.5) for metric in (sensitivity, specificity, f1)] for score in scores
    ]


def _regression(train: np.ndarray, labels: np.ndarray, test: np.ndarray) -> np.ndarray:
    """Given numeric labels, e1071 fits a regression, and scales the labels along with the features."""
    table = np.column_stack([train, labels])
    mean, scale = column_scaling(table, ddof=1)
    if (train[0] == train).all(axis=0).any():
        mean[:], scale[:] = 0, 1
    table = (table - mean) / scale
    model = SVR(gamma=1 / train.shape[1], epsilon=0.1).fit(table[:, :-1], table[:, -1])
    return model.predict((test - mean[:-1]) / scale[:-1]) * scale[-1] + mean[-1]
