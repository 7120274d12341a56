"""A pretrained model's weights in place of a fit, for a list that is like the sets that taught them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logit

from adasampling._engine import Member
from adasampling._messages import counted
from adasampling._notes import Note
from adasampling._pretrained.model import INTERCEPT, LIST, PREDICTED
from adasampling._random import Stream
from adasampling._ranking.columns import AGAINST, Columns, Learnt
from adasampling._registry.contract import Plugin
from adasampling.errors import AdaSamplingError

# A list of which fewer are in any set is of another kind, such as a protein family among phenotypes.
_LEAST_SHARE_OF_MEMBERS = 2 / 3


@dataclass(frozen=True)
class FixedWeights:
    weights: list[np.ndarray]
    """For each source and then the context. NaN where the model has none, so that the list must teach it."""
    plugin: Plugin
    """``stack``, held to those weights."""
    members: list[Member]
    """The ensemble of every list, if nothing is left to learn."""

    @classmethod
    def of(cls, columns: Columns, known: np.ndarray) -> Self:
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
        plugin, members = Plugin("adasampling:stack", {"prior": np.array([flat, 0 * flat])}), []
        if not np.isnan(flat).any():
            # Two equal rows of either class leave the weights alone, and put even odds where they stand.
            rows = np.zeros((2, len(flat)))
            rows[:, at_base] = -model.weights[INTERCEPT]
            fitted = plugin.fit(rows, np.arange(2), Stream(1), [np.arange(2)])
            members = [Member(fitted, np.empty(0, np.intp))]
        return cls([own.astype(np.float32) for own in weights], plugin, members)

    def log_odds(self, learnt: list[Learnt]) -> np.ndarray:
        """Return, but for the intercept, what the members would, in a fraction of their time."""
        total = np.zeros(learnt[0].values.shape[1], np.float32)
        for weights, each in zip(self.weights, learnt, strict=True):
            if weights.any():
                total += weights.dot(each.values)
        return total


def is_like_the_collection(columns: Columns, positives: np.ndarray) -> bool:
    predicted = columns.predicted
    n_members = 0 if predicted is None else np.count_nonzero(predicted.member[positives] >= 0)
    return bool(n_members and n_members >= _LEAST_SHARE_OF_MEMBERS * len(positives))


def notes_on_pretraining(columns: Columns, positives: np.ndarray | None = None) -> list[Note]:
    """Say what of the model counts for a list, or for the sets of a screen."""
    if columns.predicted is None:
        return []
    noun = columns.predicted.model._words[0]
    if positives is not None and not is_like_the_collection(columns, positives):
        n_members = np.count_nonzero(columns.predicted.member[positives] >= 0)
        text = (
            f"Only {n_members:,} of {counted(len(positives), 'positive')} are in any pretrained {noun}, so "
        )
        text += "the weights were learnt for this list" + f", and own {noun}s do not count" * bool(
            columns.own_sets
        )
        return [Note("pretraining", "remark", f"{text}.")]
    text = (
        f"The validation, forecast and cuts describe the ranking without each row's own {noun}s. "
        f"Cross-validation cannot judge those, and they do not order the rows that have none."
    )
    return [Note("pretraining", "caution", text)] * bool(columns.own_sets)


def own_shifts(columns: Columns, positives: np.ndarray, scores: np.ndarray) -> np.ndarray | None:
    """Return what their own sets add to the rows' log-odds, if they count and say anything of such a list."""
    if columns.own_sets is None or not is_like_the_collection(columns, positives):
        return None
    return columns.own_sets.shifts(positives, log_odds_of(scores))


def shifted(scores: np.ndarray, shifts: np.ndarray) -> np.ndarray:
    return np.where(shifts == 0, scores, expit(log_odds_of(scores) + shifts))


def log_odds_of(scores: np.ndarray) -> np.ndarray:
    return logit(scores.clip(1e-12, 1 - 1e-12))
