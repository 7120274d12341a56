"""How unlike every class a row is.

A row of a new class is far from the reference by the standard of the reference's rows there, and by that
of its own neighbours in the query, which are far from it too.
"""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from scipy.special import expit

from adasampling._features import Preparation, Projection, principal_components
from adasampling._messages import counted
from adasampling._notes import Note
from adasampling._relabel.class_model.model import ClassModel, HeldOut
from adasampling._relabel.geometry import N_CLOSEST, Neighbours
from adasampling._relabel.reference.rows import loadings_of, sample_of_each
from adasampling._spelling import advice, argument

# Above this novelty, a row is unlike every class.
NOVEL = 0.5
_SHARE_WORTH_A_WARNING = 0.05
_MOST_PEERS = 1000
# A query does not become new by repeating its rows.
_DENSEST, _DENSEST_OF_OLD_MODELS = 0.4, 0.6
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
_FEWEST_ROWS_FOR_UNSEEN = 20
_UNSEEN_DIRECTIONS = 5
_UNSEEN_WEIGHT = 2
_MOST_DEVIATIONS = 10
_BEYOND_THE_FAMILIAR = 1.25
_WEIGHT_OF_MISFIT, _MISFIT_ALLOWED = 0.5, 0.25
# A batch that was shifted by less is of the reference's study, and by more of another.
_SHIFT_OF_A_STUDY = (0.15, 0.3)


@dataclass(frozen=True)
class Peers:
    """A sample of a query, against which the novelty of all its rows is measured."""

    model: ClassModel
    unseen: Projection | None
    """Onto the directions in which the query varies most beyond the reference's components."""
    origins: np.ndarray
    """Of each batch, along those directions."""
    usual: np.ndarray
    """How far rows of known classes lie from those."""
    places: np.ndarray
    remoteness: np.ndarray
    allowed_misfits: np.ndarray
    misfit_weights: np.ndarray
    """For each batch: how badly a row may correlate with every class's mean, and how much more counts."""

    @classmethod
    def fit(
        cls,
        model: ClassModel,
        preparation: Preparation,
        clean: Any,
        points: np.ndarray,
        batches: np.ndarray,
        shifts: np.ndarray,
        correlations: np.ndarray | None,
    ) -> Self:
        outlook = _Outlook.from_model(model, *model.surroundings(points))
        # More peers than reference rows would lie closer together by their number alone.
        chosen = sample_of_each(batches, min(_MOST_PEERS, len(model.points)), 0)
        unseen = _unseen_directions(preparation, clean[chosen], batches[chosen])
        beyond = _projected(unseen, clean)
        origins, strangeness = np.zeros((len(shifts), beyond.shape[1])), outlook.strangeness
        is_familiar, misfits = np.zeros(len(points), dtype=bool), np.zeros(len(shifts))
        for batch in np.unique(batches):
            # Each batch is centred on its most familiar rows, since half of it may be of a new class.
            own = np.flatnonzero(batches == batch)
            is_familiar[own] = strangeness[own] <= np.median(strangeness[own])
            origins[batch] = np.median(beyond[own[is_familiar[own]]], axis=0)
            misfits[batch] = np.median(_misfit(correlations, len(points))[own[is_familiar[own]]])
        beyond = beyond - origins[batches]
        # The reference varies along unseen directions too, but no more than along its last component.
        usual = model.points[:, -1].std() * model.space.scale[-1]
        # Another study moves each class its own way. The familiar rows show how far.
        familiar = np.quantile(np.abs(beyond[is_familiar]), 0.9, axis=0) * model.allows_for_studies
        usual = np.maximum(usual, _BEYOND_THE_FAMILIAR * familiar)
        beyond = _excess(beyond, usual, model)
        places = np.hstack([points, beyond])
        remoteness = outlook.widened(beyond).remoteness(_nearest_peers(places, places[chosen]))
        # Within one study, the misfit mostly tells of a cell's depth. Across two, it outlasts the distances.
        heaviest = 0 if correlations is None else _WEIGHT_OF_MISFIT
        weights = np.interp(np.linalg.norm(shifts, axis=1), _SHIFT_OF_A_STUDY, (0, heaviest))
        allowed = misfits + _MISFIT_ALLOWED
        return cls(model, unseen, origins, usual, places[chosen], remoteness[chosen], allowed, weights)

    def novelty(
        self,
        clean: Any,
        points: np.ndarray,
        batches: np.ndarray,
        neighbours: Neighbours,
        claims: np.ndarray,
        correlations: np.ndarray | None,
    ) -> np.ndarray:
        beyond = _excess(_projected(self.unseen, clean) - self.origins[batches], self.usual, self.model)
        outlook = _Outlook.from_model(self.model, neighbours, claims).widened(beyond)
        misfit = _misfit(correlations, len(points)) - self.allowed_misfits[batches]
        peers = _nearest_peers(np.hstack([points, beyond]), self.places)
        return outlook.novelty(peers, self.remoteness, np.exp(self.misfit_weights[batches] * misfit))


def held_out_novelty(held_out: HeldOut) -> np.ndarray:
    """The rows that were learnt from are each other's peers."""
    outlook = _Outlook.of(held_out.neighbours, held_out.claims, held_out.neighbours.reach)
    return outlook.novelty(held_out.neighbours, outlook.remoteness(held_out.neighbours))


def damped(evidence: np.ndarray, novelties: np.ndarray) -> np.ndarray:
    """Beyond a novelty of one half, what was learnt says less and less about a row."""
    doubt = 0.99 * np.clip(2 * novelties - 1, 0, 1)[:, None]
    return (1 - doubt) * evidence + doubt / evidence.shape[1]


def novelty_notes(novelties: np.ndarray, noun: str, has_uncertain_shifts: bool) -> list[Note]:
    novel = novelties > NOVEL
    verb = "is" if novel.sum() == 1 else "are"
    text = (
        f"{int(novel.sum()):,} of {counted(len(novel), noun)} {verb} unlike every class, with a novelty "
        f"above {NOVEL}, so their suggestions mean little. "
        f"{argument('max_novelty', NOVEL)} leaves them unassigned."
    )
    if has_uncertain_shifts:
        text += (
            " A batch of one class cannot be told from a new class, and looks like this too. So does one "
            "in other units: scale it as the reference was"
            f"{advice(', or try batch=False', '')}."
        )
    return [Note("novelty", "warning", text)] if novel.mean() > _SHARE_WORTH_A_WARNING else []


@dataclass(frozen=True)
class _Outlook:
    """How rows see the reference."""

    reach: np.ndarray
    usual_reach: np.ndarray
    ambiguity: np.ndarray
    densest: float = _DENSEST

    @classmethod
    def of(cls, neighbours: Neighbours, claims: np.ndarray, known_reach: np.ndarray) -> Self:
        """``claims`` says, from about 0 to 1, how strongly each class claims each row."""
        usual = known_reach[neighbours.rows[:, :N_CLOSEST]].mean(axis=1)
        return cls(neighbours.reach, usual, 1 - claims.max(axis=1).clip(0, 1))

    @classmethod
    def from_model(cls, model: ClassModel, neighbours: Neighbours, claims: np.ndarray) -> Self:
        outlook = cls.of(neighbours, claims, model.reach)
        return outlook if model.allows_for_studies else replace(outlook, densest=_DENSEST_OF_OLD_MODELS)

    @property
    def strangeness(self) -> np.ndarray:
        """The remoteness, as far as it can be told without the query's other rows."""
        return self.reach / self.usual_reach + _WEIGHT_OF_AMBIGUITY * self.ambiguity

    def widened(self, unseen: np.ndarray) -> Self:
        """Count each row's distance along directions in which the reference does not vary."""
        return replace(self, reach=np.hypot(self.reach, np.linalg.norm(unseen, axis=1)))

    def remoteness(self, peers: Neighbours) -> np.ndarray:
        """About 1 for an ordinary row."""
        among_peers = peers.reach.clip(self.densest * self.usual_reach) if peers.rows.size else self.reach
        standard = np.minimum(among_peers, self.reach) ** _WEIGHT_OF_PEERS
        standard *= self.usual_reach ** (1 - _WEIGHT_OF_PEERS)
        return self.reach / standard + _WEIGHT_OF_AMBIGUITY * self.ambiguity

    def novelty(self, peers: Neighbours, of_peers: np.ndarray, factors: np.ndarray | float = 1) -> np.ndarray:
        """Average the remoteness of a row and of its peers, and bring it between 0 and 1."""
        remoteness = self.remoteness(peers)
        if peers.rows.size:
            # In a small query even the nearest peers may be of another class.
            close = peers.distances[:, :N_CLOSEST] <= _FARTHEST_PEER * self.reach[:, None]
            theirs = np.minimum(of_peers, _MOST_FROM_A_PEER)[peers.rows[:, :N_CLOSEST]]
            around = np.where(close, theirs, remoteness[:, None]).mean(axis=1)
            remoteness = _OWN_SHARE * remoteness + (1 - _OWN_SHARE) * around
        alone = self.reach / self.usual_reach / _LONE_REACH_OF_ONE_HALF
        return expit(_STEEPNESS * np.log(factors * np.maximum(remoteness / _REMOTENESS_OF_ONE_HALF, alone)))


def _misfit(correlations: np.ndarray | None, n_rows: int) -> np.ndarray:
    return np.zeros(n_rows) if correlations is None else np.log(1.001 - correlations.max(axis=1))


def _nearest_peers(placed: np.ndarray, peers: np.ndarray) -> Neighbours:
    """The nearest peer is left out, since it may be the row itself."""
    found = Neighbours.among(peers, placed, N_CLOSEST + 1)
    return Neighbours(found.rows[:, 1:], found.distances[:, 1:])


def _unseen_directions(preparation: Preparation, clean: Any, batches: np.ndarray) -> Projection | None:
    """The markers of a class that the reference lacks have next to no weight in its components."""
    scaling: Any = preparation.scaling
    if loadings_of(preparation) is None or clean.shape[0] <= _FEWEST_ROWS_FOR_UNSEEN:
        return None
    seen = np.linalg.qr(scaling.loadings)[0]
    rest = scaling.standardised(clean)
    for batch in np.unique(batches):
        rest[batches == batch] -= np.median(rest[batches == batch], axis=0)
    rest = rest.clip(-_MOST_DEVIATIONS, _MOST_DEVIATIONS, out=rest)
    rest -= rest @ seen @ seen.T
    directions = principal_components(rest, _UNSEEN_DIRECTIONS).loadings
    return replace(scaling, loadings=directions)


def _excess(unseen: np.ndarray, usual: np.ndarray, model: ClassModel) -> np.ndarray:
    return (unseen - unseen.clip(-usual, usual)) * _UNSEEN_WEIGHT / np.median(model.space.scale)


def _projected(projection: Projection | None, clean: Any) -> np.ndarray:
    return np.empty((clean.shape[0], 0)) if projection is None else projection.apply(clean)
