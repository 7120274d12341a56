"""Hold out known positives, and sum up how well they are found again."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from adasampling._random import Stream

COLUMNS = ["auroc", "auroc_low", "auroc_high", "median_rank", "recall_at_100", "recall_at_500"]
NEVER_HELD_OUT = -1


def deal_folds(groups: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Return each positive's fold. Groups stay whole, and go largest first to the emptiest fold."""
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    fold_of, filled = np.empty(len(sizes), dtype=np.intp), np.zeros(n_folds)
    for group in np.lexsort((Stream(seed).uniforms(len(sizes)), -sizes)):
        fold_of[group] = filled.argmin()
        filled[fold_of[group]] += sizes[group]
    return fold_of[group_of]


def ranks_among(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the rank, from 1, that each score would take among ``others``. Ties count half."""
    ordered = np.sort(others)
    below, not_above = np.searchsorted(ordered, scores), np.searchsorted(ordered, scores, side="right")
    return 1 + len(others) - (below + not_above) / 2


def summarise(ranks: Mapping[str, np.ndarray], groups: np.ndarray, n_compared: int) -> pd.DataFrame:
    """Return one row a method, from the held-out ranks of the positives among ``n_compared`` rows."""
    rows = [
        [
            *_auroc_with_interval(1 - (rank - 1) / n_compared, groups, n_compared),
            np.median(rank),
            np.mean(rank <= 100),
            np.mean(rank <= 500),
        ]
        for rank in ranks.values()
    ]
    return pd.DataFrame(rows, pd.Index(list(ranks), name="method"), COLUMNS, dtype=float)


def _auroc_with_interval(placements: np.ndarray, groups: np.ndarray, n_compared: int) -> tuple[float, ...]:
    """A 95% Wilson interval, which stays within 0 and 1 and does not collapse when all ranks agree."""
    auroc, n = placements.mean(), len(placements)
    by_group = np.bincount(np.unique(groups, return_inverse=True)[1], placements - auroc)
    # A placement's variance, as a share of the most it could be. Chance gives 1/3, and counts as two more.
    observed = np.square(by_group).sum() / n / max(auroc * (1 - auroc), 1e-12)
    dispersion = (len(by_group) * observed + 2 / 3) / (len(by_group) + 1)
    # Folds train on each other's test rows. Without signal, that doubles the variance between positives.
    spread = stdtrit(max(len(by_group) - 1, 1), 0.975) ** 2 * dispersion * (2 / n + 1 / n_compared)
    centre, half = auroc + spread / 2, np.sqrt(spread * auroc * (1 - auroc) + spread**2 / 4)
    return (
        auroc,
        np.clip((centre - half) / (1 + spread), 0, auroc),
        np.clip((centre + half) / (1 + spread), auroc, 1),
    )
