"""One linear model of windows for many kinases, in which each borrows from those that resemble it.

A window is a point in a space that is made without labels. A kinase's motif is the mean of its substrates
there, drawn towards the means of similar kinases. Carried back to residues it is a table of log-odds.
"""

from collections.abc import Sequence

import numpy as np
from scipy import linalg, sparse

from adasampling.evidence._windows import MISSING, RESIDUES

# The constants were chosen on human substrates held out by protein: see benchmarks/kinases.py.
_POSITION_WEIGHTS = (0.3, 0.4, 0.7, 0.6, 1, 1, 0.8, 1, 1.3, 0.8, 0.8, 0.6, 0.4, 0.3, 0.3)
_FAR_WEIGHT = 0.1
_SIMILAR = ("RK", "DE", "ST", "FYW", "ILVM", "NQ", "AG", "C", "H", "P")
_ALIKE = np.array(
    [[any(a in group and b in group for group in _SIMILAR) for a in RESIDUES] for b in RESIDUES]
)
_SHARED_BY_SIMILAR = 0.5
_SHARED_BY_NEIGHBOURS, _NEIGHBOURHOOD = 0.5, 4
_RIDGE = 0.088
# Substrates of one study or family are alike, so their mean is noisier than their number says.
_EXCESS_NOISE = 1.5
# In substrates: with this many, a kinase keeps at least half of what is its own.
_WORTH_OF_NO_MOTIF, _WORTH_OF_A_LENT_MOTIF = 30, 200
_SHARED_BY_ALL = 0.3
_SHARE_OF_COUNTING, _KINASES_TO_HALVE_COUNTING = 0.5, 20
_SHARE_FROM_SIMILAR, _PSEUDO_COUNTS = 0.4, 10


class MotifModel:
    """Serines and threonines are one class and tyrosines another, each with its own background."""

    def __init__(self, codes: np.ndarray) -> None:
        self._width = width = codes.shape[1]
        self._residues = indicators(codes)
        self._classes = self._residues @ np.repeat(np.eye(2), width * MISSING, axis=0) > 0
        counts = self._residues.sum(axis=0).reshape(2, width, MISSING) + 0.05
        self._background = counts / counts.sum(axis=2, keepdims=True)
        # Padding stays at the origin, so that short windows do not resemble each other for being short.
        points = _residue_points(width).reshape(width, MISSING, -1)
        points = (points - np.einsum("cpr,prd->cpd", self._background, points)[:, :, None]).reshape(
            counts.size, -1
        )
        spread = points.T @ ((self._residues.T @ self._residues).toarray() @ points) / self._classes.sum()
        variances, axes = linalg.eigh(spread)
        self._points = points @ axes / np.sqrt(variances + _RIDGE)
        self._noise = _EXCESS_NOISE * (variances / (variances + _RIDGE)).sum()

    def fit(self, members: sparse.csr_array, wanted: Sequence[int]) -> np.ndarray:
        """Return wanted sets × classes × positions × residues of log-odds. ``members`` is sets × rows."""
        by_class = members @ self._classes.astype(float)
        sizes = by_class.sum(axis=1)
        counts = (members @ self._residues).toarray()
        means = counts @ self._points / sizes.clip(1)[:, None]
        motifs = self._borrowed(means, sizes, by_class.argmax(axis=1))[wanted]
        by_class, sizes = by_class[wanted], sizes[wanted]
        log_odds = (motifs @ self._points.T).reshape(-1, *self._background.shape)
        # Counting keeps a strict rule, such as a proline at +1, sharp. A whole kinome does as well without.
        share = _SHARE_OF_COUNTING / (1 + len(means) / _KINASES_TO_HALVE_COUNTING)
        log_odds += share * self._counted(counts[wanted].reshape(log_odds.shape))
        log_odds -= np.log((self._background * np.exp(log_odds)).sum(axis=3, keepdims=True))
        usual = sizes[:, None] * self._classes.sum(axis=0) / self._classes.sum()
        log_odds[:, :, self._width // 2] += np.log((by_class + 0.5) / (usual + 0.5))[:, :, None]
        return log_odds

    def scores(self, log_odds: np.ndarray, rows: np.ndarray | slice) -> np.ndarray:
        """Return rows × sets."""
        return self._residues[rows] @ log_odds.reshape(len(log_odds), -1).T

    def contributions(self, log_odds: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Return what each residue at each position adds to the mean score of ``rows``, for one set."""
        shares = self._residues[rows].sum(axis=0).reshape(log_odds.shape) / max(len(rows), 1)
        return (shares * log_odds).sum(axis=0)

    def _counted(self, counts: np.ndarray) -> np.ndarray:
        """Return plain log-odds of counts, smoothed towards similar residues and towards the background."""
        background, seen = self._background, counts.sum(axis=3, keepdims=True)
        from_similar = (counts @ _ALIKE) * background / (background @ _ALIKE)
        smoothed = counts + _SHARE_FROM_SIMILAR * (from_similar - counts) + _PSEUDO_COUNTS * background
        # A position counts for less unless its G statistic exceeds what chance gives.
        surprise = counts * np.log(counts.clip(1) / (seen.clip(1) * background))
        excess = (2 * surprise.sum(axis=3, keepdims=True) - (MISSING - 1)).clip(0)
        return np.log(smoothed / (seen + _PSEUDO_COUNTS) / background) * (excess + 6) / (excess + 16)

    def _borrowed(self, means: np.ndarray, sizes: np.ndarray, classes: np.ndarray) -> np.ndarray:
        directions = means / np.linalg.norm(means, axis=1, keepdims=True).clip(1e-12)
        lenders = (classes[:, None] == classes) * np.sqrt(sizes)
        np.fill_diagonal(lenders, 0)
        similar = lenders * (directions @ directions.T).clip(0) ** 2
        # The constants in the divisors keep a few unlike kinases from counting as a whole kinome.
        similar /= similar.sum(axis=1, keepdims=True) + 0.5
        lent = similar @ means
        common = lenders / (lenders.sum(axis=1, keepdims=True) + 50) @ means
        # James and Stein: a kinase keeps as much of its difference from the others as noise cannot explain.
        own = means - lent
        kept = 1 - self._noise / (sizes * np.square(own).sum(axis=1)).clip(1e-12)
        worth = np.interp(similar.sum(axis=1), [0, 1], [_WORTH_OF_NO_MOTIF, _WORTH_OF_A_LENT_MOTIF])
        kept = np.maximum(kept, sizes / (sizes + worth))
        return lent + kept[:, None] * own + _SHARED_BY_ALL * common


def is_tyrosine(codes: np.ndarray) -> np.ndarray:
    return codes[:, codes.shape[1] // 2] == RESIDUES.index("Y")


def indicators(codes: np.ndarray) -> sparse.csr_array:
    """Return a row for each window, with a column for each class, position and residue."""
    width = codes.shape[1]
    rows, positions = np.nonzero(codes != MISSING)
    columns = (is_tyrosine(codes)[rows] * width + positions) * MISSING + codes[rows, positions]
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), (len(codes), 2 * width * MISSING))


def _residue_points(width: int) -> np.ndarray:
    """Place each residue at each position near similar residues, and near itself at nearby positions."""
    offsets = np.arange(width) - width // 2
    weights = np.interp(offsets, np.arange(-7, 8), _POSITION_WEIGHTS, _FAR_WEIGHT, _FAR_WEIGHT)
    nearness = np.exp(-np.abs(offsets[:, None] - offsets) / _NEIGHBOURHOOD) * np.outer(
        offsets != 0, offsets != 0
    )
    positions = np.where(np.eye(width), 1, _SHARED_BY_NEIGHBOURS * nearness) * np.sqrt(
        np.outer(weights, weights)
    )
    residues = np.eye(MISSING) + _SHARED_BY_SIMILAR * _ALIKE * (_ALIKE.sum(axis=0) > 1)
    return np.kron(np.linalg.cholesky(positions), np.linalg.cholesky(residues))
