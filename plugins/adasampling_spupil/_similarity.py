"""Step 1: how much each unlabeled row resembles the positives, and which rows are reliable negatives."""

import math
from dataclasses import dataclass

import numpy as np
from sklearn.metrics import roc_auc_score

from adasampling.numerics import distance_blocks

_MIN_NEIGHBORS = 5
# By default a neighbourhood is just large enough to hold this many labeled rows by chance.
_LABELED_BY_CHANCE = 1.5
_TIE_BREAK_POSITIVES = 5
_STANDARD_ERRORS_ABOVE_CHANCE = 3


@dataclass(frozen=True)
class Similarity:
    """The outcome of step 1. ``positive_weight`` is m⁺: 1 on labeled rows and 0 on reliable negatives."""

    labeled: np.ndarray
    reliable_negative: np.ndarray
    positive_weight: np.ndarray
    space: str | None

    @property
    def ambiguous(self) -> np.ndarray:
        return ~(self.labeled | self.reliable_negative)


def candidate_spaces(
    regular: np.ndarray, privileged: np.ndarray | None, wanted: str
) -> dict[str, np.ndarray]:
    """Return the spaces in which to look for neighbours, in order of preference."""
    if privileged is None:
        return {"regular": regular}
    spaces = {"regular": regular, "joined": np.hstack([regular, privileged]), "privileged": privileged}
    return spaces if wanted == "auto" else {wanted: spaces[wanted]}


def weigh_rows(
    spaces: dict[str, np.ndarray], labeled: np.ndarray, reliable_fraction: float, n_neighbors: int | None
) -> Similarity:
    """Weigh the rows in the space whose neighbourhoods best tell labeled rows from unlabeled ones."""
    if reliable_fraction == 1:
        return Similarity(labeled, ~labeled, labeled.astype(float), space=None)

    n_rows = len(labeled)
    if n_neighbors is None:
        n_neighbors = max(_MIN_NEIGHBORS, math.ceil(_LABELED_BY_CHANCE * n_rows / labeled.sum()))
    n_neighbors = min(n_neighbors, n_rows - 1)
    shares = {name: neighbor_mean(points, labeled, n_neighbors) for name, points in spaces.items()}
    space = _best_space(shares, labeled)
    points, share = spaces[space], shares[space]
    # Rounded, so that the order of a sum does not decide between equal shares.
    evidence = np.round((share + neighbor_mean(points, share, n_neighbors)) / 2, 12)

    unlabeled = np.flatnonzero(~labeled)
    remoteness = _distance_to_nearest(points[unlabeled], points[labeled])
    least_positive_first = unlabeled[np.lexsort((-remoteness, evidence[unlabeled]))]
    reliable_negative = np.zeros(n_rows, dtype=bool)
    reliable_negative[least_positive_first[: max(1, round(reliable_fraction * len(unlabeled)))]] = True

    typical_of_positives = max(evidence[labeled].mean(), np.finfo(float).eps)
    positive_weight = np.minimum(1.0, evidence / typical_of_positives)
    positive_weight[labeled] = 1.0
    positive_weight[reliable_negative] = 0.0
    return Similarity(labeled, reliable_negative, positive_weight, space)


def neighbor_mean(points: np.ndarray, values: np.ndarray, n_neighbors: int) -> np.ndarray:
    """Average ``values`` over each row's nearest other rows.

    Rows tied with the last neighbour all count. Picking among them by position would leak the labels of
    a table that lists its positives first. No neighbour list is kept, as few positives make it huge.
    """
    values_and_ones = np.column_stack([values, np.ones(len(values))])
    totals = np.empty_like(values_and_ones)
    for rows, distances, error in distance_blocks(points, points):
        np.fill_diagonal(distances[:, rows], np.inf)
        radius = np.partition(distances, n_neighbors - 1, axis=1)[:, n_neighbors - 1] + 2 * error
        is_neighbor = np.less_equal(distances, radius[:, None], out=distances)
        totals[rows] = is_neighbor @ values_and_ones
    return totals[:, 0] / totals[:, 1]


def _best_space(shares: dict[str, np.ndarray], labeled: np.ndarray) -> str:
    if len(shares) == 1:
        return next(iter(shares))
    auroc = {name: round(roc_auc_score(labeled, share), 12) for name, share in shares.items()}
    # With few labels, privileged features that say nothing of the class can win by luck. Used alone they
    # would make the reliable negatives a random pick, so they must also clearly beat chance.
    chance_error = math.sqrt((len(labeled) + 1) / (12 * labeled.sum() * (~labeled).sum()))
    if auroc["privileged"] < 0.5 + _STANDARD_ERRORS_ABOVE_CHANCE * chance_error:
        del auroc["privileged"]
    return max(auroc, key=auroc.__getitem__)


def _distance_to_nearest(points: np.ndarray, positives: np.ndarray) -> np.ndarray:
    count = min(_TIE_BREAK_POSITIVES, len(positives))
    mean_distance = np.empty(len(points))
    for rows, squared, _ in distance_blocks(points, positives):
        squared.partition(count - 1, axis=1)
        mean_distance[rows] = np.sqrt(squared[:, :count].clip(min=0)).mean(axis=1)
    return mean_distance
