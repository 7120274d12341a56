"""Grow shallow randomised trees, several at once.

A set of rows is a string of bits, so the rows that a split would move are counted 64 at a time. Columns are
rounded to bytes, which are compared quickly.
"""

from collections.abc import Sequence

import numpy as np

from adasampling_robust.trees import as_bytes, leaf_rows

_DEPTH = 5
_STEP = 16
_FEWEST_TRIED = 16


def shrubs(
    X: np.ndarray, y: np.ndarray, samples: Sequence[np.ndarray], count: int, generator: np.random.RandomState
) -> dict[str, np.ndarray]:
    """Return ``count`` trees for each sample, in the layout of ``trees``. Both classes weigh the same."""
    coding = _coding(X[samples[0]], y[samples[0]])
    grown = [_grown(as_bytes(X[rows], coding), y[rows], count, generator) for rows in samples]
    columns, thresholds, values = (np.hstack(part) for part in zip(*grown, strict=True))
    leaves = np.concatenate([np.arange(2**level, dtype=np.uint8) for level in range(_DEPTH)])
    return {
        "leaves": np.tile(leaves[:, None], columns.shape[1]),
        "columns": columns,
        "thresholds": thresholds,
        "coding": coding,
        "values": values.T.copy(),
    }


def _grown(
    X: np.ndarray, y: np.ndarray, count: int, generator: np.random.RandomState
) -> tuple[np.ndarray, ...]:
    """Return each split's column and threshold and each leaf's value, with a column for each tree."""
    sizes = np.bincount(y)
    classes = [X[y == label].T.copy() for label in (0, 1)]
    # Even steps from a random start, and last a threshold that no byte exceeds.
    grid = generator.randint(_STEP, size=(X.shape[1], 1)) + np.arange(0, 256 + _STEP, _STEP)
    grid = grid.clip(max=255).astype(np.uint8)
    above = [_bits(values[:, None, :] > grid[:, :, None]).reshape(grid.size, -1) for values in classes]
    # For each class: leaves × trees × words.
    inside = [np.tile(_bits(np.ones(size, dtype=bool)), (1, count, 1)) for size in sizes]
    splits, n_tried = [], max(_FEWEST_TRIED, int(3 * X.shape[1] ** 0.5))
    for level in range(_DEPTH):
        tried = generator.randint(grid.size, size=(1 + n_tried, 2**level, count))
        tried[0] = grid.size - 1  # moves no row, and wins where no other split is allowed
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
    chosen = np.vstack(splits)
    return chosen // grid.shape[1], grid.ravel()[chosen], positive / (negative + positive + 1e-12)


def _coding(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the origin and factor that spread the bulk of either class over a byte, for each column."""
    means = np.array([X[y == label].mean(axis=0) for label in (0, 1)])
    reach = 2.2 * np.array([X[y == label].std(axis=0) for label in (0, 1)])
    lowest, highest = (means - reach).min(axis=0), (means + reach).max(axis=0)
    return np.array([lowest, 255 / (highest - lowest + 1e-6)], dtype=np.float32)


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
