"""The SPUPIL benchmarks' data: bundled with scikit-learn, or simulated."""

from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from sklearn.datasets import load_breast_cancer, load_digits

N_TEST = 1500
LABELED_SHARE = 0.4

Views = tuple[np.ndarray, np.ndarray, np.ndarray]
"""Regular features, privileged features and the true class."""


class Split(NamedTuple):
    X: np.ndarray
    X_privileged: np.ndarray
    labeled: np.ndarray
    truth: np.ndarray
    X_test: np.ndarray
    truth_test: np.ndarray


@cache
def digits() -> Views:
    """Even digits against odd, from 4 × 4 thumbnails. The full 8 × 8 image is privileged."""
    images, digit = load_digits(return_X_y=True)
    thumbnails = images.reshape(-1, 4, 2, 4, 2).mean(axis=(2, 4)).reshape(-1, 16)
    return thumbnails, images, digit % 2 == 0


@cache
def wdbc(first_regular: int) -> Views:
    """Malignant tumours. The columns are ten means, ten standard errors and ten worst values."""
    columns, benign = load_breast_cancer(return_X_y=True)
    return columns[:, first_regular : first_regular + 10], columns[:, first_regular + 10 :], benign == 0


def simulate(kind: str, n_rows: int, rng: np.random.Generator) -> Views:
    """Two Gaussian classes in ten dimensions, two units apart, with one of four privileged views."""
    truth = rng.random(n_rows) < 0.4
    side = np.where(truth, 1.0, -1.0)[:, None]
    direction = rng.normal(size=10)
    direction /= np.linalg.norm(direction)
    noise = rng.normal(size=(n_rows, 10))
    if kind == "slack":
        privileged = -side * (noise @ direction)[:, None]
    elif kind == "clean":
        privileged = side + rng.normal(scale=0.5, size=(n_rows, 2))
    elif kind == "het":
        noise_level = np.where(rng.random((n_rows, 1)) < 0.3, 4.0, 0.7)
        noise *= noise_level
        privileged = noise_level + rng.normal(scale=0.1, size=(n_rows, 1))
    else:
        privileged = rng.normal(size=(n_rows, 5))
    return side * direction + noise, privileged, truth


DATA_SETS: dict[str, Callable[[int, np.random.Generator], Views]] = {
    "digits": lambda n_rows, rng: digits(),
    "wdbc": lambda n_rows, rng: wdbc(0),
    "wdbc-SE": lambda n_rows, rng: wdbc(10),
    **{f"syn-{kind}": partial(simulate, kind) for kind in ("slack", "clean", "het", "junk")},
}


def split(name: str, seed: int, n_train: int = 300) -> Split:
    """Draw training and test rows, and label 40% of the training positives."""
    rng = np.random.default_rng(seed)
    X, X_privileged, truth = DATA_SETS[name](n_train + N_TEST, rng)
    order = rng.permutation(len(X))
    train, test = order[:n_train], order[n_train : n_train + N_TEST]
    positives = np.flatnonzero(truth[train])
    labeled = np.zeros(n_train, dtype=int)
    labeled[rng.choice(positives, round(LABELED_SHARE * len(positives)), replace=False)] = 1
    return Split(X[train], X_privileged[train], labeled, truth[train], X[test], truth[test])
