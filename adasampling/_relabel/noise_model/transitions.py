"""Estimate how labels go wrong, from the rows whose class the features make clearest."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import gammaln
from scipy.stats import rankdata

LEAST_PROBABILITY = 1e-12
# The range of how many rows' worth of belief stands behind errors being spread evenly, as powers of ten.
_LOG_STRENGTHS = (1, 4)
_FADE = 0.3


@dataclass(frozen=True)
class Noise:
    rate: float
    transitions: np.ndarray
    """The chance that a row of one class (down) is given each label (across)."""

    def label_chances(self, codes: np.ndarray) -> np.ndarray:
        """Return rows × classes: the chance of the row's label, if the row were of that class."""
        return self.transitions.T[codes]


def posterior(evidence: np.ndarray, label_chances: np.ndarray) -> np.ndarray:
    joint = (evidence + LEAST_PROBABILITY) * label_chances
    return joint / joint.sum(axis=1, keepdims=True)


def estimate_noise(log_evidence: np.ndarray, codes: np.ndarray) -> Noise:
    """Where the held-out prediction is clearest, a label that disagrees with it is taken to be wrong.

    Fitting the rate by likelihood instead often ends at 0, with the noise explained as overlap.
    """
    n_classes = log_evidence.shape[1]
    predicted = log_evidence.argmax(axis=1)
    margins = np.diff(np.partition(log_evidence, -2, axis=1)[:, -2:]).ravel()
    clear = _clarity(margins)
    counts = np.zeros((n_classes, n_classes))
    for label in np.unique(predicted):
        rows = predicted == label
        counts[label] = np.bincount(codes[rows], np.minimum(clear[rows], _clarity(margins[rows])), n_classes)
    # Overlap between classes can only add disagreement, so the lower figure is the better one.
    rate = min(np.average(predicted != codes, weights=clear), 1 - counts.trace() / counts.sum())
    rate = float(np.clip(rate, 0.1 / (1 + counts.sum()), 0.95 * (1 - 1 / n_classes)))
    even = _even_errors(rate, np.bincount(codes, minlength=n_classes) + 1)
    strength = (
        10 ** minimize_scalar(lambda log: -_log_likelihood(counts, 10**log * even), bounds=_LOG_STRENGTHS).x
    )
    smoothed = counts + strength * even
    return Noise(rate, smoothed / smoothed.sum(axis=1, keepdims=True))


def _clarity(margins: np.ndarray) -> np.ndarray:
    """1 for the clearer half of the rows. It fades out, or one row at the cut would move the estimate."""
    return np.clip(0.5 + ((rankdata(margins) - 0.5) / len(margins) - 0.5) / _FADE, 0, 1)


def _even_errors(rate: float, sizes: np.ndarray) -> np.ndarray:
    """Spread errors evenly over the other labels, but give no label more errors than it has rows."""
    errors = np.minimum(rate / (len(sizes) - 1), sizes / (sizes.sum() - sizes)) * (1 - np.eye(len(sizes)))
    return errors + np.diag(1 - errors.sum(axis=1))


def _log_likelihood(counts: np.ndarray, prior: np.ndarray) -> float:
    """Of each row of counts under a Dirichlet-multinomial, less what does not depend on the prior."""
    by_cell = gammaln(counts + prior) - gammaln(prior)
    by_row = gammaln((counts + prior).sum(axis=1)) - gammaln(prior.sum(axis=1))
    return float(by_cell.sum() - by_row.sum())
