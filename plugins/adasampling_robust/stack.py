"""``stack``: the default with evidence. It learns what each source is worth for this set."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.special import expit

from adasampling import AdaSamplingError
from adasampling.numerics import column_scaling
from adasampling_classic.base import TwoClassPlugin
from adasampling_robust.pooling import pooled_logistic, sample_weights

_LOG_ODDS_OF_A_FEATURE_WEIGHT = 1 / 8
_SPREAD_OF_A_SOURCE, _SPREAD_OF_CONTEXT = 0.35, 0.15
# In standard errors: a source is doubted while its positives stand out by less than the first.
_DOUBTED, _TRUSTED = 0.5, 3.0
_LEAST_TRUST = 0.05
_POSITIVES_OF_A_USUAL_SET = 50
_LEAST_SPREAD_BETWEEN_SETS = 0.4
_FEWEST_POSITIVES_TO_DOUBT = 10
# Keeps the scores of the very best rows apart, even in single precision.
_SOFT_LIMIT = 8.0


class Stack(TwoClassPlugin):
    """Logistic regression on columns of evidence, shrunk towards what such columns are usually worth.

    Sources are judged as wholes: one whose positives do not stand out keeps little of its usual weight, and
    little room to move. Both classes carry the same total weight. ``C`` scales that room, and ``prior``
    replaces the usual weights, except where it is NaN, with those that ``shared_params`` learnt from many
    sets. In that fit the unlabeled rows weigh ``rarity`` times the positives, to stress a ranking's head.
    """

    # It balances the classes itself, so more unlabeled rows only steady it.
    min_unlabeled = 1000

    def __init__(self, C: float = 1.0, prior: np.ndarray | None = None, rarity: float = 1.0) -> None:
        self.C = C
        self.prior = prior
        self.rarity = rarity

    def fit(
        self,
        X: np.ndarray,
        y: np.ndarray,
        feature_weights: np.ndarray | None = None,
        feature_groups: np.ndarray | None = None,
    ) -> Self:
        return self.fit_ensemble(X, y, [np.arange(len(y))], feature_weights, feature_groups)

    def fit_ensemble(
        self,
        X: np.ndarray,
        y: np.ndarray,
        samples: Sequence[np.ndarray],
        feature_weights: np.ndarray | None = None,
        feature_groups: np.ndarray | None = None,
    ) -> Self:
        """Fit one model that stands for the mean of a model on each sample."""
        if not self.C > 0:
            raise AdaSamplingError(f"stack needs C above 0, not {self.C}.")
        self.classes_, weights = np.arange(2), sample_weights(len(y), samples)
        totals = np.array([weights[0] @ (1 - y), weights[0] @ y])
        weights *= (totals.min() / totals)[y].astype(np.float32)
        prior = self.prior
        if prior is None or np.isnan(prior).any():
            own = np.array(_usual(X, y, feature_weights, feature_groups))
            prior = own if prior is None else np.where(np.isnan(prior), own, prior)
        usual, spread = prior
        fits = _shrunk_logistic(X, y, weights, usual, spread * np.sqrt(self.C))
        self.coefficients_, self.intercepts_ = fits[:-1].T.copy(), fits[-1]
        return self

    def shared_params(
        self,
        X: np.ndarray,
        y: np.ndarray,
        samples: Sequence[np.ndarray],
        feature_weights: np.ndarray | None = None,
        feature_groups: np.ndarray | None = None,
    ) -> dict[str, Any]:
        """Fit one model to many sets, and measure how far the sets' own weights scatter around it."""
        weights = np.zeros(len(y), dtype=np.float32)
        for rows in samples:
            counts = np.bincount(y[rows], minlength=2)
            weights[rows] = (min(counts[1], _POSITIVES_OF_A_USUAL_SET) / counts * [self.rarity, 1])[y[rows]]
        usual, spread = _usual(X, y, feature_weights, feature_groups)
        fit = _shrunk_logistic(X, y, weights[None], usual, spread)[:, 0]
        chances = expit(X @ fit[:-1] + fit[-1])
        slopes = np.array([(weights * (y - chances))[rows] @ X[rows] for rows in samples])
        curves = np.array([(weights * chances * (1 - chances))[rows] @ X[rows] ** 2 for rows in samples])
        # A set's slope at the common fit varies by its curvature alone, unless its true weight differs.
        excess = (slopes**2 - curves).sum(axis=0) / (np.square(curves).sum(axis=0) + 1e-12)
        between = np.sqrt(excess.clip(0)).clip(_LEAST_SPREAD_BETWEEN_SETS * spread, _SPREAD_OF_A_SOURCE)
        return {"prior": np.array([fit[:-1], between])}

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return _softened(np.vecdot(X, self.coefficients_[0]) + self.intercepts_[0])

    def member_probabilities(self, X: np.ndarray) -> np.ndarray:
        """After ``fit_ensemble``, return the probability of class 1 from single members, a column each."""
        return expit(_softened(X @ self.coefficients_[1:].T + self.intercepts_[1:]))


def _usual(
    X: np.ndarray, y: np.ndarray, feature_weights: np.ndarray | None, groups: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray]:
    """Return the prior mean and standard deviation of each coefficient.

    Columns of evidence come standardised. Without groups, the columns are anybody's, and are not.
    """
    if groups is None:
        return np.zeros(X.shape[1]), _SPREAD_OF_A_SOURCE / column_scaling(X)[1]
    stated = np.ones(len(groups)) if feature_weights is None else feature_weights
    usual, spread = _LOG_ODDS_OF_A_FEATURE_WEIGHT * stated * (groups >= 0), _SPREAD_OF_CONTEXT * stated
    n_positives = np.count_nonzero(y)
    sources = groups[:, None] == np.unique(groups[groups >= 0])
    scores = X @ (sources * usual[:, None])
    others = scores[y == 0]
    deviation = np.where(np.ptp(others, axis=0) > 0, others.std(axis=0), scores.std(axis=0))
    lead = scores[y == 1].mean(axis=0) - others.mean(axis=0)
    standing = lead / (deviation / np.sqrt(n_positives) + 1e-12)
    benefit_of_doubt = max(_LEAST_TRUST, 1 - n_positives / _FEWEST_POSITIVES_TO_DOUBT)
    trust = np.clip((standing - _DOUBTED) / (_TRUSTED - _DOUBTED), benefit_of_doubt, 1)
    # A source that goes against the positives is rare, and is believed only when that is plain.
    room = np.where(standing < -_TRUSTED, 1, trust)
    return usual * (sources @ trust), np.where(groups >= 0, _SPREAD_OF_A_SOURCE * (sources @ room), spread)


def _shrunk_logistic(
    X: np.ndarray, y: np.ndarray, weights: np.ndarray, usual: np.ndarray, spread: np.ndarray
) -> np.ndarray:
    centre = X.mean(axis=0)
    centred = X - centre
    fits = pooled_logistic(centred * spread, y, weights, 1.0, (centred @ usual).astype(np.float32))
    fits[:-1] = usual[:, None] + spread[:, None] * fits[:-1]
    fits[-1] -= centre @ fits[:-1]
    return fits


def _softened(log_odds: np.ndarray) -> np.ndarray:
    far = np.abs(log_odds) > _SOFT_LIMIT
    log_odds[far] = np.copysign(_SOFT_LIMIT + np.log1p(np.abs(log_odds[far]) - _SOFT_LIMIT), log_odds[far])
    return log_odds
