"""A motif score for sequence windows, learnt from the known substrates."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._io.sites.substrates import as_pairs
from adasampling._messages import counted, listed
from adasampling._spelling import argument
from adasampling._types import Substrates
from adasampling.errors import AdaSamplingError
from adasampling.evidence._motif_model import MotifModel, indicators, is_tyrosine
from adasampling.evidence._protocol import Query
from adasampling.evidence._windows import CORE, MISSING, RESIDUES, Relatives, checked_windows, encoded

_FOLDS, _FOLDS_OF_MANY_SETS, _FEW_SETS = 20, 5, 10
_SETS_AT_ONCE = 64
_RESIDUES_NAMED = 3
# Both are log-odds.
_WORTH_NAMING, _DEMANDED = 0.15, 1.0


@dataclass(frozen=True)
class MotifRule:
    log_odds: np.ndarray
    """Classes × positions × residues."""

    def columns(self, query: Query) -> np.ndarray:
        if query.windows is None:
            raise AdaSamplingError("The model has a motif, so the query needs sequences.")
        codes = encoded(checked_windows(query.windows), self.log_odds.shape[1])
        return indicators(codes) @ self.log_odds.reshape(-1, 1)


class Motif:
    """The windows of a table, aligned on their central residues. Its one column is a log-odds.

    ``substrates`` are known windows from outside the table, which lend their strength to every set that
    resembles them. No row is scored with the help of its own protein's windows, or of its look-alikes.
    """

    name = "motif"
    is_log_odds = True
    weights = (1.0,)

    def __init__(self, windows: pd.Series, substrates: Substrates | None = None) -> None:
        self._windows, self._substrates = windows, substrates

    def prepare(self, ids: pd.Index) -> None:
        windows = checked_windows(self._windows)
        self._n_rows, width = len(windows), max(1, *map(len, windows))
        self._covered = (encoded(windows, width) != MISSING).any(axis=1)
        if not self._covered.any():
            raise AdaSamplingError("sequences holds no amino acids.")
        self.notes = _notes(windows, self._covered)
        outside, self._lenders = self._outside()
        if self._lenders:
            width = min(width, CORE)
        windows += outside["window"].tolist()
        self._weights = np.ones(len(windows))
        self._codes = encoded(windows, width)
        self._model = MotifModel(self._codes)
        self.relatives = Relatives([*ids, *outside["site"]], windows)
        self._near_outside = self.relatives.of(np.arange(self._n_rows, len(windows)))

    def weigh(self, weights: np.ndarray) -> None:
        self._weights = np.r_[weights, self._weights[len(weights) :]]

    def covered(self) -> np.ndarray:
        return self._covered

    def learn(self, positives: np.ndarray) -> np.ndarray:
        return next(self.learn_many([positives], [0]))

    def learn_many(self, sets: Sequence[np.ndarray], wanted: Sequence[int]) -> Iterator[np.ndarray]:
        """Sets share strength, so a row that any of them holds is scored without it and its relatives."""
        members = self._members(sets)
        rows = np.flatnonzero((members.sum(axis=0) > 0) | self._near_outside)
        n_folds = _FOLDS if members.shape[0] <= _FEW_SETS else _FOLDS_OF_MANY_SETS
        folds = self.relatives.groups(rows) % n_folds
        models = [(slice(self._n_rows), self._model.fit(members, wanted))]
        for held_out in (rows[folds == fold] for fold in np.unique(folds)):
            others = sparse.diags_array(np.isin(np.arange(members.shape[1]), held_out, invert=True) * 1.0)
            models.append((held_out[held_out < self._n_rows], self._model.fit(members @ others, wanted)))
        for start in range(0, len(wanted), _SETS_AT_ONCE):
            scores = np.empty(
                (self._n_rows, len(wanted[start : start + _SETS_AT_ONCE])), np.float32, order="F"
            )
            for scored, log_odds in models:
                scores[scored] = self._model.scores(log_odds[start : start + _SETS_AT_ONCE], scored)
            yield from scores.T[:, :, None]

    def beside(self, sets: Sequence[np.ndarray]) -> Self:
        """Return a motif whose ``freeze`` and ``table`` borrow from these sets, as ``learn_many`` does."""
        motif = copy(self)
        motif._lenders = [*sets, *self._lenders]
        return motif

    def freeze(self, positives: np.ndarray) -> MotifRule:
        return MotifRule(self._model.fit(self._members([positives]), [0])[0])

    def table(self, positives: np.ndarray) -> pd.DataFrame:
        """Return what each residue adds to the positives' mean score, by position from the centre."""
        heights = self._model.contributions(self.freeze(positives).log_odds, positives)
        positions = pd.Index(np.arange(len(heights)) - len(heights) // 2, name="position")
        return pd.DataFrame(heights, positions, list(RESIDUES))

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        """Name the residues that fit best, and the one that the motif demands most if it is lacking."""
        log_odds, codes = self.freeze(positives).log_odds, self._codes[rows]
        centre, positions = codes.shape[1] // 2, np.arange(codes.shape[1])
        log_odds = np.pad(log_odds, [(0, 0), (0, 0), (0, 1)])  # for a missing residue
        log_odds[:, centre] = 0
        gains = log_odds[is_tyrosine(codes).astype(int)[:, None], positions, codes]
        heights = self._model.contributions(log_odds[:, :, :MISSING], positives)
        key, demanded = np.unravel_index(heights.argmax(), heights.shape)

        def named(code: int, position: int) -> str:
            return f"{RESIDUES[code]} at {position - centre:+}".replace("-", "−")

        texts = []
        for own, gain in zip(codes, gains, strict=True):
            best = [
                at for at in np.argsort(-gain, kind="stable")[:_RESIDUES_NAMED] if gain[at] > _WORTH_NAMING
            ]
            parts = [f"has {listed([named(own[at], at) for at in best])}"] if best else []
            if heights.max() > _DEMANDED and own[key] != MISSING and gain[key] <= 0:
                parts.append(f"lacks {named(int(demanded), int(key))}")
            texts.append("; ".join(parts))
        return texts

    def _outside(self) -> tuple[pd.DataFrame, list[np.ndarray]]:
        """Return the outside windows, which follow the table's rows, and each kinase's places among them."""
        if self._substrates is None:
            return pd.DataFrame(columns=["site", "window"]), []
        pairs = as_pairs(self._substrates).dropna(subset="window")
        if pairs.empty:
            raise AdaSamplingError(
                f"{argument('substrates')} holds no windows, from which a motif is learnt."
            )
        places = pd.Series(self._n_rows + pd.factorize(pairs["window"])[0])
        by_kinase = places.groupby(pairs["kinase"].to_numpy()).unique()
        return pairs.drop_duplicates("window"), list(by_kinase)

    def _members(self, sets: Sequence[np.ndarray]) -> sparse.csr_array:
        sets = [*sets, *self._lenders]
        starts, rows = np.cumsum([0, *map(len, sets)]), np.concatenate(sets).astype(np.intp)
        counts = np.concatenate(
            [weights / weights.max(initial=0) for weights in map(self._weights.take, sets)]
        )
        return sparse.csr_array((counts, rows, starts), (len(sets), len(self._near_outside)))


def _notes(windows: list[str], covered: np.ndarray) -> list[str]:
    notes = []
    if not covered.all():
        notes.append(f"Scored {counted(int((~covered).sum()), 'row')} with no sequence as a neutral motif.")
    middles = pd.Series([window[len(window) // 2] for window in windows if window])
    # Other modifications have other residues, but one or two of them.
    if max(middles.isin(list("STY")).mean(), middles.value_counts(normalize=True).head(2).sum()) < 0.5:
        notes.append(
            "Most sequences have no S, T or Y in the middle, so they may not be aligned on their sites. "
            "Centre them, or write the site's residue in lower case."
        )
    return notes
