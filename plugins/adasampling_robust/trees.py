"""Regression trees as plain arrays, which can be saved, and applied without scikit-learn.

A tree is a list of splits. Every row starts in leaf 0, and split i moves those rows of one leaf that lie
above a threshold to the new leaf i + 1. So all rows and trees take each step together, without branching.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sklearn import config_context

_CACHED_CELLS = 1 << 18
_LEAF_ROWS = 10


def leaf_rows(n_rows: int) -> int:
    """Return the fewest rows in a leaf, for a sample of this size."""
    return max(1, min(_LEAF_ROWS, n_rows // 20))


def grown(
    X: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    count: int,
    generator: np.random.RandomState,
) -> list[Any]:
    """Grow randomised trees on rows in single precision."""
    from sklearn.tree import ExtraTreeRegressor

    # On labels of 0 and 1, a regression tree splits as a Gini tree does, and predicts with less work.
    columns, targets = np.asfortranarray(X), y.astype(float)
    settings = {"min_samples_leaf": leaf_rows(len(y)), "max_features": "sqrt"}
    with config_context(skip_parameter_validation=True, assume_finite=True):
        return [
            ExtraTreeRegressor(random_state=generator, **settings).fit(columns, targets, weights, False).tree_
            for _ in range(count)
        ]


def tabulated(trees: Sequence[Any]) -> dict[str, np.ndarray]:
    """Describe scikit-learn's trees: the leaf, column and threshold of each split, and each leaf's value."""
    shape = (max((tree.node_count // 2 for tree in trees), default=0), len(trees))
    leaves, columns = np.zeros(shape, dtype=np.min_scalar_type(shape[0])), np.zeros(shape, dtype=np.intp)
    thresholds, values = np.full(shape, np.inf), np.zeros((len(trees), shape[0] + 1))
    for number, tree in enumerate(trees):
        left, right, leaf_of = tree.children_left, tree.children_right, np.zeros(tree.node_count, dtype=int)
        inner = np.flatnonzero(left >= 0)
        leaf_of[right[inner]] = np.arange(1, len(inner) + 1)
        for node in inner:  # a parent comes before its children
            leaf_of[left[node]] = leaf_of[node]
        splits = np.s_[: len(inner), number]
        leaves[splits], columns[splits] = leaf_of[inner], tree.feature[inner]
        thresholds[splits] = tree.threshold[inner]
        values[number, leaf_of[left < 0]] = tree.value.ravel()[left < 0]
    # Rounded down, a threshold parts values in single precision exactly as before.
    rounded = thresholds.astype(np.float32)
    rounded = np.where(rounded > thresholds, np.nextafter(rounded, -np.inf), rounded)
    return {"leaves": leaves, "columns": columns, "thresholds": rounded, "values": values}


def as_bytes(X: np.ndarray, coding: np.ndarray) -> np.ndarray:
    """Round columns to bytes, for trees with a ``coding``: an origin and a factor for each column."""
    return ((X - coding[0]) * coding[1]).clip(0, 255).astype(np.uint8)


def leaf_values(X: np.ndarray, trees: dict[str, np.ndarray]) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield blocks of rows, and the value of the leaf that each reaches, as trees × rows."""
    values = trees["values"]
    starts = np.arange(len(values))[:, None] * values.shape[1]
    step = _CACHED_CELLS // max(64, len(values)) + 1
    for start in range(0, len(X), step):
        block = X[start : start + step]
        by_column = (as_bytes(block, trees["coding"]) if "coding" in trees else block).T.copy()
        reached = np.zeros((len(values), by_column.shape[1]), dtype=trees["leaves"].dtype)
        splits = zip(trees["leaves"], trees["columns"], trees["thresholds"], strict=True)
        for new_leaf, (leaf, column, threshold) in enumerate(splits, 1):
            moves = by_column[column] > threshold[:, None]
            moves &= reached == leaf[:, None]
            np.maximum(reached, moves.view(np.uint8) * reached.dtype.type(new_leaf), out=reached)
        yield slice(start, start + step), values.take(starts + reached)
