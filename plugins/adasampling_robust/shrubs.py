"""Grow shallow randomised trees, several at once.

A set of rows is a string of bits, so the rows that a split would move are counted 64 at a time.
"""

from collections.abc import Sequence

import numpy as np

from adasampling_robust.trees import leaf_rows

_DEPTH = 5
_THRESHOLDS = 16


def shrubs(
    X: np.ndarray, y: np.ndarray, samples: Sequence[np.ndarray], count: int, generator: np.random.RandomState
) -> dict[str, np.ndarray]:
    """Return ``count`` trees for each sample, in the layout of ``trees``. Both classes weigh the same."""
    grid = _grid(X[samples[0]], y[samples[0]])
    grown = [_grown(X[rows], y[rows], grid, count, generator) for rows in samples]
    splits, values = (np.hstack(part) for part in zip(*grown, strict=True))
    leaves = np.concatenate([np.arange(2**level, dtype=np.uint8) for level in range(_DEPTH)])
    return {
        "leaves": np.tile(leaves[:, None], splits.shape[1]),
        "columns": splits // grid.shape[1],
        "thresholds": grid.ravel()[splits],
        "values": values.T.copy(),
    }


def _grown(
    X: np.ndarray, y: np.ndarray, grid: np.ndarray, count: int, generator: np.random.RandomState
) -> tuple[np.ndarray, np.ndarray]:
    """Return each split's place in the grid and each leaf's value, with a column for each tree."""
    sizes = np.bincount(y)
    classes = [X[y == label].T.copy() for label in (0, 1)]
    above = [_bits(values[:, None, :] > grid[:, :, None]).reshape(grid.size, -1) for values in classes]
    # For each class: leaves × trees × words.
    inside = [np.tile(_bits(np.ones(size, dtype=bool)), (1, count, 1)) for size in sizes]
    splits, n_tried = [], int(3 * X.shape[1] ** 0.5)
    for level in range(_DEPTH):
        tried = generator.randint(grid.size, size=(1 + n_tried, 2**level, count))
        tried[0] = _THRESHOLDS  # moves no row, and wins where no other split is allowed
        moved = np.array([_count(bits[tried] & rows) for bits, rows in zip(above, inside, strict=True)])
        stayed = np.array([_count(rows) for rows in inside])[:, None] - moved
        purity = _purity(moved, sizes) + _purity(stayed, sizes)
        purity[1:][np.minimum(moved.sum(axis=0), stayed.sum(axis=0))[1:] < leaf_rows(len(y))] = -np.inf
        best = np.take_along_axis(tried, purity.argmax(axis=0)[None], axis=0)[0]
        inside = [
            np.vstack([rows & ~bits[best], rows & bits[best]])
            for bits, rows in zip(above, inside, strict=True)
        ]
        splits.append(best)
    negative, positive = (_count(rows) / size for rows, size in zip(inside, sizes, strict=True))
    return np.vstack(splits), positive / (negative + positive + 1e-12)


def _grid(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return for each column even steps over the bulk of either class, and then infinity."""
    means, spreads = (
        np.array([moment(X[y == label], axis=0) for label in (0, 1)]) for moment in (np.mean, np.std)
    )
    lowest, highest = (means - 2.5 * spreads).min(axis=0), (means + 2.5 * spreads).max(axis=0)
    grid = np.linspace(lowest, highest, _THRESHOLDS + 2, axis=1, dtype=np.float32)[:, 1:]
    grid[:, -1] = np.inf
    return grid


def _purity(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """The term of a leaf that a split by squared error, or by Gini's index, maximises."""
    negative, positive = counts[0] / sizes[0], counts[1] / sizes[1]
    return positive**2 / (negative + positive + 1e-12)


def _bits(mask: np.ndarray) -> np.ndarray:
    packed = np.packbits(mask, axis=-1)
    words = np.zeros((*packed.shape[:-1], -(-packed.shape[-1] // 8) * 8), dtype=np.uint8)
    words[..., : packed.shape[-1]] = packed
    return words.view(np.uint64)


def _count(words: np.ndarray) -> np.ndarray:
    return np.bitwise_count(words).sum(axis=-1, dtype=np.int32)
