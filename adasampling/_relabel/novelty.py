"""How unlike every class a row is.

A row of a new class is far from the reference by the standard of the reference's rows there, and by that
of its own neighbours in the query, which are far from it too.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit

from adasampling._relabel.space import Neighbours

_NEIGHBOURS = 10
# Of a space whose total variance is 1. It keeps repeated rows from making every other row look far.
_LEAST_REACH = 0.05
_OWN_SHARE = 0.2
# A new class often lies between known ones.
_WEIGHT_OF_AMBIGUITY = 0.2
_REMOTENESS_OF_ONE_HALF = 1.5
_STEEPNESS = 8


def reach_of(neighbours: Neighbours) -> np.ndarray:
    return neighbours.distances[:, :_NEIGHBOURS].mean(axis=1) + _LEAST_REACH


@dataclass(frozen=True)
class Outlook:
    """How rows see the reference."""

    reach: np.ndarray
    usual_reach: np.ndarray
    ambiguity: np.ndarray

    @classmethod
    def of(cls, neighbours: Neighbours, known_reach: np.ndarray, beliefs: np.ndarray) -> Self:
        usual = known_reach[neighbours.rows[:, :_NEIGHBOURS]].mean(axis=1)
        return cls(reach_of(neighbours), usual, 1 - neighbours.vote(beliefs).max(axis=1))

    def remoteness(self, unseen: np.ndarray, peers: Neighbours) -> np.ndarray:
        """About 1 for an ordinary row. ``unseen`` holds directions in which the reference does not vary."""
        reach = np.hypot(self.reach, np.linalg.norm(unseen, axis=1))
        among_peers = np.minimum(reach_of(peers), reach) if peers.rows.size else reach
        return reach / np.sqrt(among_peers * self.usual_reach) + _WEIGHT_OF_AMBIGUITY * self.ambiguity


def novelty(remoteness: np.ndarray, peers: Neighbours, of_peers: np.ndarray) -> np.ndarray:
    """Average over a row and its peers, and bring the result between 0 and 1."""
    if peers.rows.size:
        # The median, so that one wild row does not make its neighbours look new.
        around = np.median(of_peers[peers.rows[:, :_NEIGHBOURS]], axis=1)
        remoteness = _OWN_SHARE * remoteness + (1 - _OWN_SHARE) * around
    return expit(_STEEPNESS * np.log(remoteness / _REMOTENESS_OF_ONE_HALF))


def damped(evidence: np.ndarray, novelties: np.ndarray) -> np.ndarray:
    """Beyond a novelty of one half, what was learnt says less and less about a row."""
    doubt = 0.99 * np.clip(2 * novelties - 1, 0, 1)[:, None]
    return (1 - doubt) * evidence + doubt / evidence.shape[1]
