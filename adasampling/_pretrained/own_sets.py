"""What a row's own memberships say. They are too close to its label for any validation to judge."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import Protocol

import numpy as np
from scipy import sparse

from adasampling._pretrained.model import OWN
from adasampling._pretrained.sources import Predicted
from adasampling.evidence._annotations import best_terms
from adasampling.evidence._similarity import scaled, times_each

RIDGE = 8
TERMS = ("score", "likeness", "number of sets", "prior", "member")
_SIZE_FLOOR, _LENGTH_FLOOR = 3, 0.01
_TOLERANCE = 1e-4


def set_vectors(members: sparse.csr_array) -> sparse.csr_array:
    """Return a vector for each row that is in any set. A small set counts for more."""
    members = members[np.diff(members.indptr) > 0]
    rarity = 1 / (members.sum(axis=0) + _SIZE_FLOOR)
    lengths = members @ rarity
    return scaled(members, (lengths + _LENGTH_FLOOR * np.median(lengths)) ** -0.5, rarity**0.5)


def _centred(values: np.ndarray) -> np.ndarray:
    return values - values.mean(axis=1, keepdims=True)


class Shifts(Protocol):
    """What is known of some rows themselves, and moves their log-odds after all else is learnt."""

    name: str
    release: str
    rows: np.ndarray

    def shifts(self, sets: Sequence[np.ndarray], log_odds: np.ndarray) -> np.ndarray: ...

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]: ...


class OwnSets:
    """Shifts the log-odds of the rows that are in any set. The order of the others stays as it is."""

    def __init__(self, predicted: Predicted, taken: Collection[str] = ()) -> None:
        self._predicted, self._model = predicted, predicted.model
        self.name, self.rows = f"{predicted.model._words[0]}s", np.flatnonzero(predicted.member >= 0)
        self.name = f"own {self.name}" if self.name in taken else self.name
        self.n_rows, self.release = len(predicted.member), predicted.release

    @cached_property
    def _vectors(self) -> sparse.csr_array:
        return set_vectors(self._model._members)

    def terms(self, positives: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
        """Return ``TERMS`` × rows, with 0 for the rows that are in no set."""
        return self._terms(self._likeness([positives])[0], log_odds)

    def _terms(self, likeness: np.ndarray, log_odds: np.ndarray) -> np.ndarray:
        predicted, found = self._predicted, np.zeros((len(TERMS), len(log_odds)), np.float32)
        found[:, self.rows] = 1
        found[0] *= log_odds
        found[1, self.rows] = likeness[predicted.member[self.rows]]
        found[2] *= np.log1p(predicted.placed(np.diff(self._model._members.indptr)))
        found[3] *= predicted.placed(self._model._prior)
        return found

    def shifts(self, sets: Sequence[np.ndarray], log_odds: np.ndarray) -> np.ndarray:
        """``log_odds`` and the result are sets × rows."""
        weights, pairs = self._model._weights_of(OWN), zip(self._likeness(sets), log_odds, strict=True)
        return np.array([weights @ self._terms(*pair) for pair in pairs])

    def _likeness(self, sets: Sequence[np.ndarray]) -> np.ndarray:
        """Ridge regression of each list on the members' sets, in which each member is left out in turn."""
        targets = np.zeros((len(sets), self._vectors.shape[0]), np.float32)
        for target, positives in zip(targets, sets, strict=True):
            known = self._predicted.member[positives]
            target[known[known >= 0]] = len(positives) * self._predicted._shares(positives)[known >= 0]
        targets = _centred(targets)
        left_out = _centred(targets - self._duals(targets) / self._model._leverage)
        # Tamed, so that a few rows with the same rare sets do not leave the rest at nothing.
        return 2 * np.arcsinh(left_out / (2 * left_out.std(axis=1, keepdims=True) + 1e-12))

    def _duals(self, targets: np.ndarray) -> np.ndarray:
        """Conjugate gradients. SciPy's take one list at a time, and many share a product cheaply."""
        duals, residuals, directions = np.zeros_like(targets), targets.copy(), targets.copy()
        errors = np.vecdot(residuals, residuals)
        enough = _TOLERANCE**2 * errors
        while len(going := np.flatnonzero(errors > enough)):
            direction = directions[going]
            image = _centred(times_each(self._vectors, direction @ self._vectors)) + RIDGE * direction
            step = (errors[going] / np.vecdot(direction, image))[:, None]
            duals[going] += step * direction
            residuals[going] = residual = residuals[going] - step * image
            left = np.vecdot(residual, residual)
            directions[going] = residual + (left / errors[going])[:, None] * direction
            errors[going] = left
        return duals

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        counts, merit = self._predicted.telling_sets(positives)
        own, names = self._predicted.memberships(rows), self._model.sets.tolist()
        owners = np.repeat(np.arange(len(rows)), np.diff(own.indptr))
        others = counts[own.indices].astype(int) - np.isin(rows, positives)[owners]
        texts = best_terms(names, own.indices, owners, others, merit[own.indices] * (others > 0), len(rows))
        noun = self._model._words[0]
        return [
            f"its own {noun}s include {text}" if text else f"has other {noun}s" * (member >= 0)
            for text, member in zip(texts, self._predicted.member[rows].tolist(), strict=True)
        ]
