"""Move probabilities, in log-odds, to a mean that is known."""

import numpy as np
from scipy.special import expit, logit

# Votes and trees give exactly 0 and 1, which must not outweigh every other score.
_LEAST_PROBABILITY = 1e-6


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    """Return finite log-odds. They rise all the way from 0 to 1, so no two probabilities come to tie."""
    return logit(_LEAST_PROBABILITY + (1 - 2 * _LEAST_PROBABILITY) * probabilities)


def shift_to_mean(odds: np.ndarray, mean: float, weights: np.ndarray) -> float:
    """Return what must be added to log-odds for their probabilities to have this weighted mean."""
    from scipy.optimize import brentq

    wanted = float(np.clip(mean, _LEAST_PROBABILITY, 1 - _LEAST_PROBABILITY))
    ends = logit(wanted) - odds.max() - 1, logit(wanted) - odds.min() + 1
    return float(brentq(lambda shift: np.average(expit(odds + shift), weights=weights) - wanted, *ends))
