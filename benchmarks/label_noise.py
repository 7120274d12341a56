"""The labelled data sets of the label benchmarks, and the kinds of noise that they are given."""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits

KINDS = (
    "clean",
    "uniform20",
    "similar20",
    "similar35",
    "boundary15",
    "subcluster",
    "batch",
    "doublets",
    "novel",
)


def labelled_sets(bio: Path | None) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    """The liver cells are GEO GSE87795 with its authors' labels, as packaged in scReClassify."""
    import scanpy

    if bio is None:
        print("The liver cells are left out: name their folder with --bio.", file=sys.stderr)
    else:
        cells = pd.read_csv(bio / "cells" / "fetal_liver.tsv.gz", sep="\t", index_col=0)
        types = pd.factorize(cells.pop("cell_type"))[0]
        yield "liver", cells.to_numpy(), types
    blood = scanpy.datasets.pbmc68k_reduced()
    yield "pbmc", blood.X.astype(float), pd.factorize(blood.obs["bulk_labels"])[0]
    images, digits = load_digits(return_X_y=True)
    yield "digits", images[::2], digits[::2]


def corrupt(
    kind: str, X: np.ndarray, y: np.ndarray, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the features, the true classes (−1 where none fits) and the given labels."""
    k, n, given = y.max() + 1, len(y), y.copy()
    centres = np.array([X[y == c].mean(0) for c in range(k)])
    by_size = np.argsort(-np.bincount(y))
    nearest = (((centres[:, None] - centres) ** 2).sum(2) + np.diag([np.inf] * k)).argmin(1)
    distance = np.linalg.norm(X[:, None] - centres, axis=2)
    own = distance[range(n), y].copy()
    distance[range(n), y] = np.inf
    if kind == "uniform20":
        wrong = rng.random(n) < 0.2
        given[wrong] = (y[wrong] + rng.integers(1, k, wrong.sum())) % k
    elif kind.startswith("similar"):
        wrong = rng.random(n) < int(kind[-2:]) / 100
        given[wrong] = nearest[y[wrong]]
    elif kind == "boundary15":  # the smaller the margin, the likelier a move to the runner-up
        weight = np.exp(-6 * (distance.min(1) - own).argsort().argsort() / n)
        wrong = rng.choice(n, int(0.15 * n), False, weight / weight.sum())
        given[wrong] = distance.argmin(1)[wrong]
    elif kind == "subcluster":  # a quarter of a large class gets its neighbour's name
        c = by_size[rng.integers(3)]
        rows = np.flatnonzero(y == c)
        part = KMeans(4, n_init=2, random_state=int(rng.integers(99))).fit_predict(X[rows])
        given[rows[part == np.argsort(np.bincount(part))[2]]] = nearest[c]
    elif kind == "batch":  # half the rows are shifted, and 30% of those get the neighbour's name
        shifted, direction = rng.random(n) < 0.5, rng.normal(size=X.shape[1])
        X = X + shifted[:, None] * direction / np.linalg.norm(direction) * 2 * np.median(own)
        wrong = shifted & (rng.random(n) < 0.3)
        given[wrong] = nearest[y[wrong]]
    elif kind == "doublets":
        a, b = rng.integers(n, size=(2, n // 8))
        a, b = a[y[a] != y[b]], b[y[a] != y[b]]
        X, y, given = np.vstack([X, (X[a] + X[b]) / 2]), np.r_[y, -np.ones_like(a)], np.r_[given, y[a]]
    elif kind == "novel":  # a class that the labels lack, spread over its two neighbours
        c = by_size[2 + rng.integers(3)]
        rows, two = y == c, np.argsort(((centres - centres[c]) ** 2).sum(1))[1:3]
        given[rows] = rng.choice(two, rows.sum(), p=[0.7, 0.3])
        given -= given > c
        y = np.where(rows, -1, y - (y > c))
    return X, y, given
