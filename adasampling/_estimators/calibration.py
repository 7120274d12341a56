"""From a model's scores to the probability that a row is positive, without any known negative.

If the labelled positives are a random sample of all, a row is labelled with probability rate × P(positive),
where the rate is the labelled share over the prior. So the labels of held-out rows can judge a sigmoid.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, logit

from adasampling._engine.odds import log_odds, shift_to_mean
from adasampling._estimators.target import Target

# The log of the slope, on standardised scores, has a normal prior. It matters only with a handful of labels.
_TYPICAL_LOG_SLOPE = 1.0
_LOG_SLOPES = (-4.0, 3.5)
_SPREAD_OF_LOGIT_RATE = 2.0
_HIGHEST_PRIOR = 0.99


@dataclass(frozen=True)
class Calibration:
    """A rising sigmoid of the scores' log-odds, so the order of the rows stays."""

    slope: float
    intercept: float

    @classmethod
    def fit(cls, held_out: np.ndarray, target: Target, prior: float) -> Self:
        """Choose the slope under which the held-out labels are likeliest, with the mean held at ``prior``."""
        labels = _HeldOutLabels(held_out, target)

        def loss(log_slope: float) -> float:
            intercept = shift_to_mean(np.exp(log_slope) * labels.scores, prior, target.weights)
            return labels.loss(log_slope, intercept, target.labelled_share / prior)

        log_slope = minimize_scalar(loss, bounds=_LOG_SLOPES, method="bounded").x
        return cls(float(np.exp(log_slope) / labels.spread), 0.0).centred(held_out, target, prior)

    def centred(self, scores: np.ndarray, target: Target, prior: float) -> Self:
        """Return the sigmoid of this slope that gives ``scores`` a mean of ``prior``."""
        return type(self)(self.slope, shift_to_mean(self.slope * log_odds(scores), prior, target.weights))

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        return expit(self.slope * log_odds(scores) + self.intercept)


def given_labels(probabilities: np.ndarray, target: Target, prior: float) -> np.ndarray:
    """Update each row's probability by its label. Only a positive can be labelled, and a share of them is."""
    hidden = probabilities * (1 - target.labelled_share / prior)
    unlabeled = (hidden + (1 - probabilities)).clip(min=np.finfo(float).tiny)
    return np.where(target.codes == 1, 1.0, hidden / unlabeled)


def likeliest_prior(held_out: np.ndarray, target: Target) -> float:
    """Fit the labelling rate with the sigmoid: it is where the share of labelled rows levels off."""
    labels = _HeldOutLabels(held_out, target)

    def loss(parameters: np.ndarray) -> float:
        log_slope, intercept, logit_rate = parameters
        penalty = (logit_rate / _SPREAD_OF_LOGIT_RATE) ** 2 / 2
        return labels.loss(log_slope, intercept, expit(logit_rate)) + penalty

    start = [_TYPICAL_LOG_SLOPE, logit(target.labelled_share), 0.0]
    rate = expit(minimize(loss, start, bounds=[_LOG_SLOPES, (None, None), (None, None)]).x[2])
    return max(target.labelled_share, min(float(target.labelled_share / rate), _HIGHEST_PRIOR))


class _HeldOutLabels:
    def __init__(self, held_out: np.ndarray, target: Target) -> None:
        scores = log_odds(held_out)
        self.spread = max(float(scores[target.used].std()), 1e-6)
        self.scores = (scores - scores[target.used].mean()) / self.spread
        self._target = target

    def loss(self, log_slope: float, intercept: float, rate: float) -> float:
        labelled = rate * expit(np.exp(log_slope) * self.scores + intercept)
        own_label = np.where(self._target.codes, labelled, 1 - labelled).clip(min=1e-12)
        return float((log_slope - _TYPICAL_LOG_SLOPE) ** 2 / 2 - self._target.weights @ np.log(own_label))
