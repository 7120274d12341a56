"""Regression trees as plain arrays, which can be saved and walked without scikit-learn."""

from collections.abc import Sequence
from typing import Any

import numpy as np

_CACHED_WALKERS = 1 << 14
_STEPS_BETWEEN_CHECKS = 4


def tabulated(trees: Sequence[Any]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the roots, each node's (left, right, column), and each node's (threshold, value).

    A leaf is its own child, so a walk may run past it.
    """
    roots = np.cumsum([0, *(tree.node_count for tree in trees)])
    links, numbers = np.empty((roots[-1], 3), dtype=np.intp), np.empty((roots[-1], 2))
    for root, tree in zip(roots, trees, strict=False):
        own, leaf = np.arange(tree.node_count), tree.children_left < 0
        children = [root + np.where(leaf, own, side) for side in (tree.children_left, tree.children_right)]
        links[root + own] = np.column_stack([*children, np.where(leaf, 0, tree.feature)])
        numbers[root + own] = np.column_stack([tree.threshold, tree.value.ravel()])
    return roots[:-1], links, numbers


def leaf_values(X: np.ndarray, roots: np.ndarray, links: np.ndarray, numbers: np.ndarray) -> np.ndarray:
    """Return, as trees × rows, the value of the leaf that each row reaches."""
    children, columns = links[:, :2].ravel(), links[:, 2].copy()
    thresholds, values = numbers.T.copy()
    inner = links[:, 0] != links[:, 1]
    found = np.empty((len(roots), len(X)))
    step = max(1, _CACHED_WALKERS // max(1, len(roots)))
    for start in range(0, len(X), step):
        block = X[start : start + step]
        cells, leaves = block.ravel(), np.repeat(roots, len(block))
        offsets = np.tile(np.arange(len(block)) * X.shape[1], len(roots))
        nodes, walking = leaves, np.arange(len(leaves))
        while len(walking):
            for _ in range(_STEPS_BETWEEN_CHECKS):
                right = cells.take(offsets + columns.take(nodes)) > thresholds.take(nodes)
                nodes = children.take(2 * nodes + right)
            leaves[walking] = nodes
            going = np.flatnonzero(inner.take(nodes))
            nodes, walking, offsets = nodes.take(going), walking.take(going), offsets.take(going)
        found[:, start : start + step] = values.take(leaves).reshape(len(roots), len(block))
    return found
