"""Four views of a row's class: the members', the neighbours', and a straight and a curved regression's."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy import linalg

from adasampling._relabel.noise import Noise
from adasampling._relabel.novelty import reach_of
from adasampling._relabel.posterior import Pooling, as_view, pooled, posterior
from adasampling._relabel.sampling import sample_of_each
from adasampling._relabel.space import Neighbours, Space, group_means, squared_distances, whitening
from adasampling.numerics import rbf_kernel

_PASSES = 5
_LEAST_VOTE = 0.02
# Turns a regression on class indicators into about the log odds.
_REGRESSION_SCALE = 6
_LINEAR_PENALTY = 2
_MOST_LANDMARKS = 700
_MOST_ROWS_KEPT = 2000
_FEWEST_KEPT_OF_A_CLASS = 20


@dataclass(frozen=True)
class HeldOut:
    """What is known of the rows that were learnt from. No view of a row has seen its label."""

    points: np.ndarray
    neighbours: Neighbours
    claims: np.ndarray
    evidence: np.ndarray
    noise: Noise


@dataclass(frozen=True)
class Judge:
    space: Space
    points: np.ndarray
    """Some of the reference's rows, which the next three arrays describe."""
    codes: np.ndarray
    beliefs: np.ndarray
    reach: np.ndarray
    landmarks: np.ndarray
    straight: np.ndarray
    curved: np.ndarray
    pooling: Pooling
    centres: np.ndarray
    whitening: np.ndarray
    has_signal: bool

    @classmethod
    def fit(
        cls, space: Space, features: Any, codes: np.ndarray, votes: np.ndarray, signal: bool
    ) -> tuple[Self, HeldOut]:
        """Start from the members' held-out ``votes``. Each pass learns the other views from the last one's
        corrected labels, so that wrong labels stop vouching for each other.
        """
        points, given = space.points(features), np.eye(votes.shape[1])[codes]
        neighbours = Neighbours.among(points)
        landmarks = points[sample_of_each(codes, _MOST_LANDMARKS, 2)]
        straight = _Ridge(points, _LINEAR_PENALTY * np.eye(points.shape[1]))
        curved = _Ridge(rbf_kernel(points, landmarks, 1), rbf_kernel(landmarks, landmarks, 1))

        def views_of(beliefs: np.ndarray) -> np.ndarray:
            regressions = straight.held_out(beliefs), curved.held_out(beliefs)
            return _views(votes, neighbours.vote(beliefs), *regressions)

        views = as_view(votes)[None]
        pooling, noise = pooled(views, codes)
        beliefs = given
        for number in range(_PASSES if signal else 0):
            beliefs = posterior(pooling.evidence(views), noise.transitions.T[codes])
            views = views_of(beliefs)
            pooling, noise = pooled(views, codes, pooling if number else None)
        if not signal:
            views = views_of(given)
            pooling = Pooling(np.zeros(len(views)), np.log(given.mean(axis=0)))

        kept = sample_of_each(codes, _MOST_ROWS_KEPT, _FEWEST_KEPT_OF_A_CLASS)
        among_kept = neighbours if len(kept) == len(codes) else Neighbours.among(points[kept])
        likeliest = np.unique(beliefs.argmax(axis=1), return_inverse=True)[1]
        judge = cls(
            space=space,
            points=points[kept],
            codes=codes[kept],
            beliefs=beliefs[kept],
            reach=reach_of(among_kept),
            landmarks=landmarks,
            straight=straight.coefficients(beliefs),
            curved=curved.coefficients(beliefs),
            pooling=pooling,
            centres=group_means(points, likeliest),
            whitening=whitening(points, likeliest),
            has_signal=signal,
        )
        return judge, HeldOut(points, neighbours, curved.held_out(beliefs), pooling.evidence(views), noise)

    def claims(self, points: np.ndarray) -> np.ndarray:
        """Return the curved regression's value for each class. Far from all rows, none is near 1."""
        claims = np.empty((len(points), self.curved.shape[1]))
        # The exponential is several times as fast in single precision.
        for rows, squares in squared_distances(points, self.landmarks, "float32"):
            claims[rows] = np.exp(-np.abs(squares)) @ self.curved[:-1]
        return claims + self.curved[-1]

    def evidence(
        self, points: np.ndarray, neighbours: Neighbours, votes: np.ndarray, claims: np.ndarray
    ) -> np.ndarray:
        """Return the probability of each class for new rows."""
        straight = points @ self.straight[:-1] + self.straight[-1]
        evidence = self.pooling.evidence(_views(votes, neighbours.vote(self.beliefs), straight, claims))
        # No error among so many rows does not show that there will never be one.
        return (len(self.points) * evidence + 1 / evidence.shape[1]) / (len(self.points) + 1)


def _views(votes: np.ndarray, nearby: np.ndarray, straight: np.ndarray, curved: np.ndarray) -> np.ndarray:
    regressions = _REGRESSION_SCALE * straight, _REGRESSION_SCALE * curved
    return np.array([as_view(votes), np.log(nearby + _LEAST_VOTE), *regressions])


class _Ridge:
    """Ridge regression on one design for any targets, with leave-one-out values in closed form."""

    def __init__(self, design: np.ndarray, penalty: np.ndarray) -> None:
        design = np.column_stack([design, np.ones(len(design))])
        system = design.T @ design + linalg.block_diag(penalty, 0)
        system[np.diag_indices_from(system)] += 1e-6  # equal landmarks would make it singular
        self._factor = linalg.cholesky(system, lower=True)
        self._whitened = linalg.solve_triangular(self._factor, design.T, lower=True)
        self._leverage = np.einsum("ij,ij->j", self._whitened, self._whitened)[:, None]

    def coefficients(self, targets: np.ndarray) -> np.ndarray:
        """The last row is the intercept."""
        return linalg.solve_triangular(self._factor, self._whitened @ targets, lower=True, trans="T")

    def held_out(self, targets: np.ndarray) -> np.ndarray:
        fitted = self._whitened.T @ (self._whitened @ targets)
        return (fitted - self._leverage * targets) / np.maximum(1 - self._leverage, 1e-6)
