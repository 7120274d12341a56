"""Hold out known positives, and sum up how well they are found again."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import stdtrit

from adasampling._random import Stream

COLUMNS = ["auroc", "auroc_low", "auroc_high", "median_rank", "recall_at_100", "recall_at_500"]
FAME, PRIOR, LEAST_STUDIED = "fame alone", "prior alone", "least studied"
FEWEST_TO_FORECAST = 15
# In AUROC. Folds train on each other, so equal learners differ by this much more often than they should.
_LEAST_GAIN = 0.005
_WHOLE_SET = 1 << 44


@dataclass(frozen=True)
class HeldOut:
    """How one set's positives fared while they were hidden. There may be none."""

    learners: list[str]
    """The one in use, and then its rivals."""
    ranks: np.ndarray
    """Learners × positives, among ``n_compared`` rows."""
    scores: np.ndarray
    fame_ranks: np.ndarray | None
    studied: np.ndarray | None
    """How much is known of each positive. Both are None unless a source counts that."""
    prior_ranks: np.ndarray | None
    """With a pretrained model: by how much each looks like a member of any set."""
    groups: np.ndarray
    n_compared: int

    @property
    def least_studied(self) -> np.ndarray | None:
        """The positions of the third of the positives that new ones resemble most. Empty if too few."""
        if self.studied is None:
            return None
        count = round(len(self.studied) / 3) if len(self.studied) >= FEWEST_TO_FORECAST else 0
        return np.argsort(self.studied, kind="stable")[:count]

    @property
    def by_method(self) -> dict[str, np.ndarray]:
        ranks = dict(zip(self.learners, self.ranks, strict=True))
        if self.fame_ranks is not None:
            ranks[FAME] = self.fame_ranks
        if self.prior_ranks is not None:
            ranks[PRIOR] = self.prior_ranks
        return ranks if len(self.groups) else {}

    @property
    def beats_fame(self) -> bool:
        return self.fame_ranks is not None and self._beats(self.fame_ranks)

    @property
    def beats_prior(self) -> bool:
        return self.prior_ranks is None or self._beats(self.prior_ranks)

    def _beats(self, rival: np.ndarray) -> bool:
        return beats(self.ranks[0], rival - _LEAST_GAIN * self.n_compared, self.groups)

    def auroc(self, ranks: np.ndarray) -> float:
        return 1 - (ranks.mean() - 1) / self.n_compared if len(ranks) else np.nan

    def figures(self) -> dict[str, float]:
        if not len(self.groups):
            return dict.fromkeys(COLUMNS, np.nan)
        return dict(zip(COLUMNS, figures(self.ranks[0], self.groups, self.n_compared), strict=True))

    def table(self) -> pd.DataFrame:
        rows = {name: figures(ranks, self.groups, self.n_compared) for name, ranks in self.by_method.items()}
        if (third := self.least_studied) is not None and len(third):
            rows[LEAST_STUDIED] = figures(self.ranks[0, third], self.groups[third], self.n_compared)
        return pd.DataFrame(rows.values(), pd.Index(list(rows), name="method"), COLUMNS, dtype=float)


def deal_folds(groups: np.ndarray, n_folds: int, seed: int, sets: Sequence[np.ndarray] = ()) -> np.ndarray:
    """Return each positive's fold. Groups stay whole, and go largest first to the emptiest fold.

    ``sets`` are positions among the positives. Emptiest then means over the sets that hold the group.
    """
    _, group_of, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    order = np.lexsort((Stream(seed).uniforms(len(sizes)), -sizes))
    if len(sets) < 2 and len(sizes) == len(groups):
        return (np.argsort(order) % n_folds)[group_of]
    sets = sets or [np.arange(len(groups))]
    lengths = np.array([len(own) for own in sets])
    places = group_of[np.concatenate(sets)], np.repeat(np.arange(len(sets)), lengths)
    counts = sparse.csr_array((np.ones(lengths.sum(), np.int64), places), (len(sizes), len(sets)))
    # In whole numbers, because the rounding of a product of floats would break ties by the processor.
    shares, fold_of = _WHOLE_SET // lengths, np.empty(len(sizes), dtype=np.intp)
    filled = np.zeros((len(sets), min(n_folds, len(sizes))), dtype=np.int64)
    for group in order:
        own = slice(counts.indptr[group], counts.indptr[group + 1])
        holders = counts.indices[own]
        fold_of[group] = (shares[holders] @ filled[holders]).argmin()
        filled[holders, fold_of[group]] += counts.data[own]
    return fold_of[group_of]


def shuffled(stream: Stream, count: int) -> np.ndarray:
    """Among many draws some are equal, and NumPy's default sort orders those by the processor."""
    return np.argsort(stream.uniforms(count), kind="stable")


def best_first(scores: np.ndarray, rows: np.ndarray | None, most: int | None = None) -> np.ndarray:
    """Order some rows, or all, and keep the best. Ties keep the table's order."""
    if rows is None:
        return np.argsort(-scores, kind="stable")[:most]
    if most and len(rows) > most:
        rows = rows[scores[rows] >= np.partition(scores[rows], -most)[-most]]
    return rows[np.argsort(-scores[rows], kind="stable")[:most]]


def ranks_among(scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the rank, from 1, that each score would take among ``others``. Ties count half."""
    ordered = np.sort(others)
    below, not_above = np.searchsorted(ordered, scores), np.searchsorted(ordered, scores, side="right")
    return 1 + len(others) - (below + not_above) / 2


def figures(ranks: np.ndarray, groups: np.ndarray, n_compared: int) -> list[float]:
    """Return the values of ``COLUMNS``."""
    interval = _auroc_with_interval(1 - (ranks - 1) / n_compared, groups, n_compared)
    return [*interval, *map(float, (np.median(ranks), np.mean(ranks <= 100), np.mean(ranks <= 500)))]


def beats(ranks: np.ndarray, rival: np.ndarray, groups: np.ndarray) -> bool:
    """Whether the same positives rank better than under a rival, by a one-sided paired test at 5%."""
    group_of = np.unique(groups, return_inverse=True)[1]
    gains = np.bincount(group_of, rival - ranks) / np.bincount(group_of)
    if len(gains) < 2:
        return False
    return bool(gains.mean() > stdtrit(len(gains) - 1, 0.95) * gains.std(ddof=1) / np.sqrt(len(gains)))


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
    low, high = (centre - half) / (1 + spread), (centre + half) / (1 + spread)
    return auroc, np.clip(low, 0, auroc), np.clip(high, auroc, 1)
