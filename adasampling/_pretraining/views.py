"""Each source as a vector for each row, whose products say how alike two rows are."""

from typing import Any

import numpy as np
from scipy import linalg, sparse

from adasampling._ranking.columns import Columns
from adasampling.evidence._protocol import Abilities, offers

_LANDMARKS = 512
# A column that more than this share of the rows has is multiplied quicker as a dense one.
_DENSE_SHARE = 1 / 40


def views_of(columns: Columns, members: np.ndarray) -> list[Any]:
    """The vectors of the ``members`` have a mean squared length of 1 in each view."""
    described = [columns.table.prepared[np.arange(columns.n_rows)]] * bool(len(columns.table.names))
    described += [
        each.evidence.vectors() for each in columns.sources if offers(each.evidence, Abilities.vectors)
    ]
    views = [view for given in described for view in ([given] if sparse.issparse(given) else _curved(given))]
    lengths = [(view[members] ** 2).sum() / len(members) for view in views]
    return [(view / np.sqrt(own)).astype(np.float32) for view, own in zip(views, lengths, strict=True) if own]


def gram(vectors: Any) -> np.ndarray:
    if not sparse.issparse(vectors):
        return vectors @ vectors.T
    vectors = vectors.tocsc()
    is_common = np.diff(vectors.indptr) > _DENSE_SHARE * vectors.shape[0]
    common, rare = vectors[:, is_common].toarray(), vectors[:, ~is_common]
    return common @ common.T + (rare @ rare.T).toarray()


def _curved(table: np.ndarray) -> list[np.ndarray]:
    """Rows are alike by their values, and by the shape of their profiles whatever their size."""
    centred = table - table.mean(axis=0)
    variances, axes = np.linalg.eigh(centred.T @ centred / len(table))
    values, shapes = (centred @ axes / np.sqrt(variances + floor * variances.mean()) for floor in (1, 0.5))
    lengths = np.vecdot(shapes, shapes)
    shapes /= np.sqrt(lengths + 0.3 * lengths.mean())[:, None]
    return [_by_landmarks(values, 1), _by_landmarks(shapes, 2)]


def _by_landmarks(points: np.ndarray, sharpness: float) -> np.ndarray:
    chosen = np.random.default_rng(0).permutation(len(points))[:_LANDMARKS]
    squares = np.vecdot(points, points)
    distances = (squares[:, None] + squares[chosen] - 2 * points @ points[chosen].T).clip(0)
    kernel = np.exp(-sharpness * distances / (np.median(distances[chosen]) or 1))
    root = linalg.cholesky(kernel[chosen].astype(float) + 0.01 * np.eye(len(chosen)))
    return kernel @ linalg.inv(root).astype(np.float32)
