"""Scaling, squared distances and the RBF kernel, by matrix products."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.distance import cdist

# A block of distances this large (1 MB) stays in cache between the product and the next pass over it.
_BLOCK_CELLS = 1 << 17
_MIN_BLOCK_ROWS = 256
# A product's rounding error grows with the squared norms. Beyond this it would show in a kernel value.
_MAX_PRODUCT_EXPONENT = 1e5


def column_scaling(X: np.ndarray, ddof: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's mean and standard deviation. A constant column gets a deviation of 1."""
    mean = X.mean(axis=0)
    centred = X - mean
    spread = np.sqrt(np.einsum("ij,ij->j", centred, centred) / max(len(X) - ddof, 1))
    # Compared directly: the deviation of a constant such as 0.1 is rounding noise, not zero.
    spread[(X[0] == X).all(axis=0) | (spread == 0)] = 1.0
    return mean, spread


def distance_blocks(
    X: np.ndarray, Z: np.ndarray, factor: float = 1.0
) -> Iterator[tuple[slice, np.ndarray, np.ndarray]]:
    """Yield ``(rows, distances, error)`` for cache-sized blocks of the rows of ``X``.

    ``distances`` is ``factor`` times the squared Euclidean distance from ``X[rows]`` to each row of ``Z``,
    from one matrix product. The caller may overwrite it, and the next block does. ``error`` bounds each
    row's rounding error, for callers to whom near ties matter.
    """
    n_columns = Z.shape[1]
    centre = Z.mean(axis=0)
    # Two extra columns carry the squared norms, so that the product is already the distance.
    right = np.empty((len(Z), n_columns + 2))
    centred = np.subtract(Z, centre, out=right[:, :n_columns])
    norms = np.einsum("ij,ij->i", centred, centred)
    centred *= -2 * factor
    right[:, -2] = factor
    right[:, -1] = factor * norms
    largest_norm = norms.max()
    unit_error = 4 * (n_columns + 4) * np.finfo(float).eps * abs(factor)

    step = max(1, min(len(X), max(_MIN_BLOCK_ROWS, _BLOCK_CELLS // len(Z))))
    left = np.ones((step, n_columns + 2))
    product = np.empty((step, len(Z)))
    for start in range(0, len(X), step):
        size = min(step, len(X) - start)
        rows = slice(start, start + size)
        centred = np.subtract(X[rows], centre, out=left[:size, :n_columns])
        left[:size, -2] = np.einsum("ij,ij->i", centred, centred)
        np.matmul(left[:size], right.T, out=product[:size])
        yield rows, product[:size], unit_error * (left[:size, -2] + largest_norm)


def _kernel_blocks(X: np.ndarray, Z: np.ndarray, gamma: float) -> Iterator[tuple[slice, np.ndarray]]:
    too_spread_out = gamma * np.square(np.ptp(Z, axis=0)).sum() > _MAX_PRODUCT_EXPONENT
    for rows, exponent, _ in distance_blocks(X, Z, -gamma):
        if too_spread_out:
            exponent = -gamma * cdist(X[rows], Z, "sqeuclidean")
        yield rows, np.exp(exponent, out=exponent)


def rbf_kernel(X: np.ndarray, Z: np.ndarray, gamma: float) -> np.ndarray:
    """Return the matrix of exp(−gamma ‖x − z‖²). If ``Z`` is ``X``, its diagonal is exactly 1."""
    kernel = np.empty((len(X), len(Z)))
    for rows, block in _kernel_blocks(X, Z, gamma):
        kernel[rows] = block
    if Z is X:
        np.fill_diagonal(kernel, 1.0)
    return kernel


def rbf_expansion(X: np.ndarray, Z: np.ndarray, coefficients: np.ndarray, gamma: float) -> np.ndarray:
    """Return ``rbf_kernel(X, Z, gamma) @ coefficients`` without holding the kernel matrix."""
    result = np.zeros((len(X), *coefficients.shape[1:]))
    if len(Z):
        for rows, block in _kernel_blocks(X, Z, gamma):
            # Unlike a matrix-vector product, vecdot rounds equal rows equally, so their scores tie.
            result[rows] = np.vecdot(block, coefficients) if coefficients.ndim == 1 else block @ coefficients
    return result
