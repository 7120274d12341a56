"""A pretrained model's weights in place of a fit, for a list that is like the sets that taught them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from adasampling._engine import Member, block_scores
from adasampling._messages import counted
from adasampling._notes import Note
from adasampling._pretrained.model import INTERCEPT, LIST, PREDICTED
from adasampling._random import Stream
from adasampling._ranking.columns import AGAINST, Columns, Learnt, spread_of
from adasampling._registry.contract import Plugin
from adasampling.errors import AdaSamplingError
from adasampling.evidence._protocol import batches

_ROOM_OF_NEGATIVES, _NEGATIVES_FOR_HALF_THE_ROOM = 0.4, 20


@dataclass(frozen=True)
class FixedWeights:
    weights: list[np.ndarray]
    """For each source and then the context. NaN where the model has none, so that the list must teach it."""
    plugin: Plugin
    """``stack``, held to those weights."""
    members: list[Member]
    """The ensemble of every list, if nothing is left to learn."""
    on_sums: list[Member]
    """The same for one column, which is the weighted sum of the others."""

    @classmethod
    def of(cls, columns: Columns, known: np.ndarray, n_negatives: int) -> Self:
        assert columns.predicted is not None
        model, weights = columns.predicted.model, []
        *others, _, _ = zip(columns.sources, next(columns.learn([known[:2]], [0])), strict=True)
        for source, learnt in others:
            stated = model._weights_of(LIST, source.name)
            if len(stated) not in (0, len(learnt.values)):
                raise AdaSamplingError(
                    f"The source {source.name!r} is of another kind than it was in pretraining."
                )
            weights.append(stated if len(stated) else np.full(len(learnt.values), np.nan))
        weights += [model._weights_of(PREDICTED)[:2], np.ones(1)]
        at_base = sum(map(len, weights)) - 1
        weights += [
            np.full(len(each.values), np.nan if each.source == AGAINST else 0) for each in columns.context
        ]
        flat = np.concatenate(weights)
        # A few negatives must not give the list the room to undo what the whole collection taught.
        room = _ROOM_OF_NEGATIVES * n_negatives / (n_negatives + _NEGATIVES_FOR_HALF_THE_ROOM)
        spread, intercept = 0 * flat, model.weights[INTERCEPT]
        spread[at_base + 1 :][np.isnan(spread[at_base + 1 :])] = room
        return cls(
            [own.astype(np.float32) for own in weights],
            _held_to(flat, spread),
            [] if np.isnan(flat).any() else _members(flat, at_base, intercept),
            _members(np.ones(1), 0, intercept),
        )

    def sums(
        self, columns: Columns, sets: Sequence[np.ndarray], wanted: Sequence[int]
    ) -> Iterator[np.ndarray]:
        """Yield the weighted sum of each wanted set's columns. Those of weight 0 are not even learnt."""
        counting = [pair for pair in zip(columns.sources, self.weights, strict=False) if pair[1].any()]
        batched = [(source, weights) for source, weights in counting if source.is_batched]
        # These stay one by one, so that an error falls on the set that caused it.
        streams = [
            (each, own, each.learn_many(sets, wanted)) for each, own in counting if not each.is_batched
        ]
        for batch in batches(wanted, columns.n_rows):
            totals = np.zeros((len(batch), columns.n_rows), np.float32)
            for source, weights in batched:
                used = np.flatnonzero(weights)
                learnt = source.evidence._learn_columns([sets[at] for at in batch], used)
                for weight, values in zip(weights[used], learnt, strict=True):
                    totals += _weighed(values, weight, source.is_log_odds)
            for total in totals:
                for source, weights, stream in streams:
                    total += weights.dot(Learnt.of(0, next(stream), not source.is_log_odds).values)
                yield total

    def scores(self, sums: np.ndarray) -> np.ndarray:
        return block_scores(self.on_sums, sums[:, None])


def _weighed(values: np.ndarray, weight: float, is_log_odds: bool) -> np.ndarray:
    """Standardise and weigh sets × rows in place."""
    if is_log_odds:
        return weight * values
    mean = values.mean(axis=1)
    values -= mean[:, None]
    values *= weight / spread_of(values, mean)[:, None]
    return values


def _held_to(weights: np.ndarray, spread: np.ndarray) -> Plugin:
    return Plugin("adasampling:stack", {"prior": np.array([weights, spread])})


def _members(weights: np.ndarray, at_base: int, intercept: float) -> list[Member]:
    # Two equal rows of either class leave the weights alone, and put even odds where they stand.
    rows = np.zeros((2, len(weights)))
    rows[:, at_base] = -intercept
    fitted = _held_to(weights, 0 * weights).fit(rows, np.arange(2), Stream(1), [np.arange(2)])
    return [Member(fitted, np.empty(0, np.intp))]


def notes_on_pretraining(columns: Columns, positives: np.ndarray | None = None) -> list[Note]:
    """Say what of the model counts for a list, or for the sets of a screen."""
    if columns.predicted is None:
        return []
    noun = columns.predicted.model._words[0]
    if positives is not None and not columns.is_like_the_collection(positives):
        share = f"{columns.n_members(positives):,} of {counted(len(positives), 'positive')}"
        text = f"Only {share} are in any pretrained {noun}, so the weights were learnt for this list"
        text += f", and own {noun}s do not count." if columns.own_sets else "."
        return [Note("pretraining", "remark", text)]
    text = (
        f"The ranking also uses each row's own {noun}s. Validation leaves them out, since they cannot be "
        "tested fairly."
    )
    return [Note("pretraining", "caution", text)] * bool(columns.own_sets)


def own_shifts(columns: Columns, positives: np.ndarray, scores: np.ndarray) -> np.ndarray | None:
    """Return what their own sets add to the rows' log-odds, if they count and say anything of such a list."""
    if columns.own_sets is None or not columns.is_like_the_collection(positives):
        return None
    return columns.own_sets.shifts([positives], log_odds_of(scores)[None])[0]


def shifted(scores: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    return np.where(shifts == 0, scores, expit(log_odds_of(scores) + shifts))


def log_odds_of(scores: np.ndarray) -> np.ndarray:
    return logit(scores.clip(1e-12, 1 - 1e-12))
