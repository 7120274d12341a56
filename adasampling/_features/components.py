"""Principal components of a dense or CSR matrix or a ``RowSource``, read a block of rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from scipy import linalg, sparse

from adasampling._features.moments import column_sums
from adasampling._inputs import RowSource, row_slices
from adasampling._runtime import one_call, run_tasks

_SPARE_DIRECTIONS = 15
_PASSES = 6
# Up to this many columns, one pass that forms the whole covariance costs no more than iterating.
_MOST_COLUMNS_FOR_EXACT = 300
# Each part returns a columns × directions array, so parts are few however many rows there are.
_MOST_PARTS = 8
_BLOCK_VALUES = 1 << 21
_NEGLIGIBLE_VARIANCE = 1e-13


@dataclass(frozen=True)
class Components:
    """``scores`` (rows × k) is the centred, scaled matrix times ``loadings`` (columns × k, orthonormal)."""

    scores: np.ndarray
    loadings: np.ndarray


@one_call
def principal_components(
    X: Any, n_components: int, *, scale: np.ndarray | None = None, n_jobs: int | None = None
) -> Components:
    """Return the leading components of a finite matrix whose columns are divided by ``scale``.

    There are fewer than ``n_components`` if the matrix varies in fewer directions. A wide matrix gets a
    fixed number of passes of subspace iteration from a fixed start: components that stand out converge,
    those within the noise are approximate, and every form of the same data gives the same result.
    scikit-learn's PCA would copy a dense matrix, and compute in float32 for float32.
    """
    X = X.tocsr() if sparse.issparse(X) else X
    n_rows, n_columns = X.shape
    parts = _parts(X)
    mean = column_sums(X) / n_rows
    divisor = np.ones((n_columns, 1)) if scale is None else np.reshape(scale, (n_columns, 1))

    def scatter_times(basis: np.ndarray) -> np.ndarray:
        return sum(run_tasks(_scatter_times, parts, X, (mean, basis / divisor), n_jobs=n_jobs)) / divisor

    width = n_components + _SPARE_DIRECTIONS
    if n_columns <= max(width, _MOST_COLUMNS_FOR_EXACT):
        basis = np.eye(n_columns)
    else:
        basis = np.random.default_rng(0).standard_normal((n_columns, width))
        for _ in range(_PASSES - 1):
            basis = linalg.qr(scatter_times(basis), mode="economic", check_finite=False)[0]
    variances, rotation = np.linalg.eigh(basis.T @ scatter_times(basis))
    # Centring leaves rounding noise in proportion to the means, even where nothing varies.
    noise = _NEGLIGIBLE_VARIANCE * (variances[-1] + 1e-11 * n_rows * np.square(mean / divisor.T).sum())
    loadings = basis @ rotation[:, variances > noise][:, ::-1][:, :n_components]
    # A fixed direction settles the signs. The largest loading would not, since loadings can tie.
    loadings *= np.where(np.random.default_rng(1).random(n_columns) @ loadings < 0, -1, 1)
    scores = run_tasks(_scores, parts, X, (mean, loadings / divisor), n_jobs=n_jobs)
    return Components(np.concatenate(scores), loadings)


def _parts(X: Any) -> list[list[slice]]:
    """Group blocks of rows into tasks. The cuts depend on the matrix alone, so sums never vary."""
    if isinstance(X, RowSource):
        blocks = X.blocks()
    elif sparse.issparse(X):
        count = min(X.shape[0], 1 + X.nnz // _BLOCK_VALUES)
        blocks = [slice(*ends) for ends in pairwise(X.shape[0] * cut // count for cut in range(count + 1))]
    else:
        blocks = row_slices(*X.shape)
    step = -(-len(blocks) // _MOST_PARTS)
    return [blocks[start : start + step] for start in range(0, len(blocks), step)]


def _centred_blocks(X: Any, mean: np.ndarray, part: list[slice]) -> Iterator[tuple[Any, np.ndarray]]:
    """Yield float64 blocks, each with the mean that is still to be taken off it."""
    for rows in part:
        if sparse.issparse(block := X[rows]):
            yield block.astype(np.float64, copy=False), mean
        else:
            yield block - mean, np.zeros_like(mean)


def _scatter_times(X: Any, job: tuple[np.ndarray, np.ndarray], part: list[slice]) -> np.ndarray:
    mean, basis = job[0], np.ascontiguousarray(job[1])
    total = np.zeros_like(basis)
    for block, offset in _centred_blocks(X, mean, part):
        scores = block @ basis - offset @ basis
        total += block.T @ scores
        total -= np.outer(offset, scores.sum(axis=0))
    return total


def _scores(X: Any, job: tuple[np.ndarray, np.ndarray], part: list[slice]) -> np.ndarray:
    mean, loadings = job
    return np.concatenate(
        [block @ loadings - offset @ loadings for block, offset in _centred_blocks(X, mean, part)]
    )
