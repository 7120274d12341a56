"""From ranking scores, which have no natural zero, to log-odds."""

import numpy as np
from scipy.special import logit

from adasampling.numerics import column_scaling, fit_sigmoid, platt_targets
from adasampling_spupil._similarity import Similarity

_FLATTEST_SLOPE = 1e-3


def fit_log_odds(scores: np.ndarray, similarity: Similarity, balanced: bool) -> tuple[float, float]:
    """Return the slope, always above 0, and the intercept that turn a score into log-odds."""
    trusted = ~similarity.ambiguous
    targets = similarity.positive_weight.copy()
    targets[trusted] = platt_targets(similarity.labeled[trusted])
    weights = np.ones(len(scores))
    if balanced:
        share = similarity.labeled.mean()
        weights = np.where(similarity.labeled, 0.5 / share, 0.5 / (1 - share))

    # The scores shrink with C, and the sigmoid's stopping rule is absolute.
    (centre,), (spread,) = column_scaling(scores[:, None])
    slope, intercept = fit_sigmoid((scores - centre) / spread, targets, weights)
    if slope < _FLATTEST_SLOPE:
        slope, intercept = _FLATTEST_SLOPE, logit(np.average(targets, weights=weights))
    return float(slope / spread), float(intercept - slope * centre / spread)
