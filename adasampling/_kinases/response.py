"""The measurements as evidence, weighted for each kinase by how well they find its held-out proteins."""

import numpy as np
import pandas as pd
from scipy.special import logsumexp

from adasampling._inputs import as_matrix
from adasampling.evidence._reasons import strongest_columns
from adasampling.evidence._table import PreparedTable

_RIDGE = 1.0
_USUAL_SQUARED_SEPARATION = 0.3


class Response:
    """A log-odds for responding as a kinase's measured substrates do. The measured sites are the first rows.

    ``evidence.Features`` will not do. Most kinases have one or two measured substrates, whose direction is
    noise, and the sites of one peptide share their numbers, so that they would vouch for each other.
    """

    name = "profile"
    is_log_odds = True
    weights = (1.0,)

    def __init__(self, measurements: pd.DataFrame, groups: np.ndarray) -> None:
        self._matrix = as_matrix(measurements, name="sites").require_finite(allow_missing=True)
        self._groups = groups

    def prepare(self, ids: pd.Index) -> None:
        self._n_rows, self._table = len(ids), PreparedTable.of(self._matrix, n_jobs=None)
        self.notes = self._table.survey.notes
        values = self._table.prepared[np.arange(self._matrix.n_rows)].astype(float)
        values -= values.mean(axis=0)
        variances, axes = np.linalg.eigh(values.T @ values / len(values))
        self._whitening = axes / np.sqrt(variances + _RIDGE)
        self._points, self._variances = values @ self._whitening, variances / (variances + _RIDGE)

    def covered(self) -> np.ndarray:
        return np.arange(self._n_rows) < len(self._points)

    def learn(self, positives: np.ndarray) -> np.ndarray:
        column = np.zeros(self._n_rows)
        measured, group_of, means = self._by_protein(positives)
        if len(means) < 2:
            return column
        others = (means.sum(axis=0) - means) / (len(means) - 1)
        weight = self._weight(np.vecdot(means, others), means.mean(axis=0))
        scores = self._points @ (weight * means.mean(axis=0))
        usual = logsumexp(scores) - np.log(len(scores))
        scores[measured] = weight * np.vecdot(self._points[measured], others[group_of])
        # Many substrates do not respond, so a flat profile says less against a site than a fit says for it.
        column[: len(scores)] = np.logaddexp(0, scores - usual) - np.log(2)
        return column

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        weights = self._table.by_name(self._whitening @ self._by_protein(positives)[2].sum(axis=0))
        own = rows.clip(max=len(self._points) - 1)
        return strongest_columns(
            self._table, own, self._table.terms(own) * weights * self.covered()[rows, None]
        )

    def _by_protein(self, positives: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the measured positives, the group of each, and each group's mean."""
        measured = positives[positives < len(self._points)]
        _, group_of, sizes = np.unique(self._groups[measured], return_inverse=True, return_counts=True)
        means = np.zeros((len(sizes), self._points.shape[1]))
        np.add.at(means, group_of, self._points[measured] / sizes[group_of, None])
        return measured, group_of, means

    def _weight(self, held_out: np.ndarray, direction: np.ndarray) -> float:
        """Return the separation of the held-out proteins, shrunk for its error, per unit of the score."""
        spread = np.sqrt(self._variances @ direction**2) + 1e-12
        separation = held_out.mean() / spread
        # Each pair of proteins vouches both ways, which doubles the variance.
        error = 2 * max(1, held_out.var() / spread**2) / len(held_out)
        if separation <= np.sqrt(error):
            return 0
        believed = _USUAL_SQUARED_SEPARATION / (_USUAL_SQUARED_SEPARATION + error)
        return float(believed * (separation - error / separation) / spread)
