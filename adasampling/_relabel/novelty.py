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
# Nor does a query become new by repeating its rows.
_DENSEST = 0.6
_WEIGHT_OF_PEERS = 0.65
_OWN_SHARE = 0.2
# A new class often lies between known ones.
_WEIGHT_OF_AMBIGUITY = 0.3
_REMOTENESS_OF_ONE_HALF = 1.5
# One wild row must not make its neighbours look new.
_MOST_FROM_A_PEER = 3
_FARTHEST_PEER = 1.5
# A row that has no peers like it is new if it lies this many times as far out as usual.
_LONE_REACH_OF_ONE_HALF = 2.7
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
    def of(cls, neighbours: Neighbours, known_reach: np.ndarray, claims: np.ndarray) -> Self:
        """``claims`` says, from about 0 to 1, how strongly each class claims each row."""
        usual = known_reach[neighbours.rows[:, :_NEIGHBOURS]].mean(axis=1)
        return cls(reach_of(neighbours), usual, 1 - claims.max(axis=1).clip(0, 1))

    @property
    def strangeness(self) -> np.ndarray:
        """The remoteness, as far as it can be told without the query's other rows."""
        return self.reach / self.usual_reach + _WEIGHT_OF_AMBIGUITY * self.ambiguity

    def remoteness(self, unseen: np.ndarray, peers: Neighbours) -> np.ndarray:
        """About 1 for an ordinary row. ``unseen`` holds directions in which the reference does not vary."""
        reach = self._whole_reach(unseen)
        among_peers = np.maximum(reach_of(peers), _DENSEST * self.usual_reach) if peers.rows.size else reach
        standard = np.minimum(among_peers, reach) ** _WEIGHT_OF_PEERS * self.usual_reach ** (
            1 - _WEIGHT_OF_PEERS
        )
        return reach / standard + _WEIGHT_OF_AMBIGUITY * self.ambiguity

    def novelty(self, unseen: np.ndarray, peers: Neighbours, of_peers: np.ndarray) -> np.ndarray:
        """Average the remoteness of a row and of its peers, and bring it between 0 and 1."""
        remoteness = self.remoteness(unseen, peers)
        if peers.rows.size:
            # In a small query even the nearest peers may be of another class.
            close = peers.distances[:, :_NEIGHBOURS] <= _FARTHEST_PEER * self._whole_reach(unseen)[:, None]
            theirs = np.minimum(of_peers, _MOST_FROM_A_PEER)[peers.rows[:, :_NEIGHBOURS]]
            around = np.where(close, theirs, remoteness[:, None]).mean(axis=1)
            remoteness = _OWN_SHARE * remoteness + (1 - _OWN_SHARE) * around
        alone = self._whole_reach(unseen) / self.usual_reach / _LONE_REACH_OF_ONE_HALF
        return expit(_STEEPNESS * np.log(np.maximum(remoteness / _REMOTENESS_OF_ONE_HALF, alone)))

    def _whole_reach(self, unseen: np.ndarray) -> np.ndarray:
        return np.hypot(self.reach, np.linalg.norm(unseen, axis=1))


def damped(evidence: np.ndarray, novelties: np.ndarray) -> np.ndarray:
    """Beyond a novelty of one half, what was learnt says less and less about a row."""
    doubt = 0.99 * np.clip(2 * novelties - 1, 0, 1)[:, None]
    return (1 - doubt) * evidence + doubt / evidence.shape[1]
