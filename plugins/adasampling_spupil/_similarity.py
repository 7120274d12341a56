"""Step 1: how much each unlabeled row resembles the positives, and which rows are reliable negatives."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax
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
    space_weights: dict[str, float]

    @property
    def ambiguous(self) -> np.ndarray:
        return ~(self.labeled | self.reliable_negative)


def candidate_spaces(
    regular: np.ndarray, privileged: np.ndarray | None, wanted: str
) -> dict[str, np.ndarray]:
    """Return the spaces in which to look for neighbours."""
    if privileged is None:
        return {"regular": regular}
    spaces = {"regular": regular, "joined": np.hstack([regular, privileged]), "privileged": privileged}
    return spaces if wanted == "auto" else {wanted: spaces[wanted]}


def weigh_rows(
    spaces: dict[str, np.ndarray], labeled: np.ndarray, reliable_fraction: float, n_neighbors: int | None
) -> Similarity:
    """Weigh the rows by the share of labeled rows around them, averaged over the spaces."""
    if reliable_fraction == 1:
        return Similarity(labeled, ~labeled, labeled.astype(float), space_weights={})

    n_rows = len(labeled)
    if n_neighbors is None:
        n_neighbors = max(_MIN_NEIGHBORS, math.ceil(_LABELED_BY_CHANCE * n_rows / labeled.sum()))
    n_neighbors = min(n_neighbors, n_rows - 1)
    shares = {name: neighbor_mean(points, labeled, n_neighbors) for name, points in spaces.items()}
    space_weights = _weigh_spaces(shares, labeled)
    evidence = np.zeros(n_rows)
    for name, weight in space_weights.items():
        evidence += weight * (shares[name] + neighbor_mean(spaces[name], shares[name], n_neighbors)) / 2
    # Rounded, so that the order of a sum does not decide between equal shares.
    evidence = evidence.round(12)

    unlabeled = np.flatnonzero(~labeled)
    points = spaces[max(space_weights, key=space_weights.__getitem__)]
    remoteness = _distance_to_nearest(points[unlabeled], points[labeled])
    least_positive_first = unlabeled[np.lexsort((-remoteness, evidence[unlabeled]))]
    reliable_negative = np.zeros(n_rows, dtype=bool)
    reliable_negative[least_positive_first[: max(1, round(reliable_fraction * len(unlabeled)))]] = True

    typical_of_positives = max(evidence[labeled].mean(), np.finfo(float).eps)
    positive_weight = np.minimum(1.0, evidence / typical_of_positives)
    positive_weight[labeled] = 1.0
    positive_weight[reliable_negative] = 0.0
    return Similarity(labeled, reliable_negative, positive_weight, space_weights)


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


def _weigh_spaces(shares: dict[str, np.ndarray], labeled: np.ndarray) -> dict[str, float]:
    """Weigh each space by how well its shares tell labeled rows from unlabeled ones.

    The AUROCs are noisy, so taking only the best space would often take a worse one. A lead of one
    standard error multiplies a weight by e.
    """
    if len(shares) == 1:
        return dict.fromkeys(shares, 1.0)
    standard_error = math.sqrt((len(labeled) + 1) / (12 * labeled.sum() * (~labeled).sum()))
    lead = {
        name: round((roc_auc_score(labeled, share) - 0.5) / standard_error, 9)
        for name, share in shares.items()
    }
    # Noise costs the joined space a little, but alone it would make the reliable negatives a random pick.
    if lead["privileged"] < _STANDARD_ERRORS_ABOVE_CHANCE:
        del lead["privileged"]
    return dict(zip(lead, softmax(list(lead.values())).tolist(), strict=True))


def _distance_to_nearest(points: np.ndarray, positives: np.ndarray) -> np.ndarray:
    count = min(_TIE_BREAK_POSITIVES, len(positives))
    mean_distance = np.empty(len(points))
    for rows, squared, _ in distance_blocks(points, positives):
        squared.partition(count - 1, axis=1)
        mean_distance[rows] = np.sqrt(squared[:, :count].clip(min=0)).mean(axis=1)
    return mean_distance
