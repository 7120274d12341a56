"""Word the columns that lift a row, so that "high" holds among the rows and within the row alike."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from adasampling._inputs import densified
from adasampling.evidence._table import PreparedTable

_FEATURES_NAMED = 3
# More than are named, since related columns may come down to one reason.
_FEATURES_TRIED = 10
_ROWS_COMPARED = 500
# In standard deviations.
_CLEARLY = 0.5
_ABOVE_ITS_ROW = 0.25
# Between the first and the last decile of a normal distribution.
_DEVIATIONS_IN_A_SPREAD = 2.56
_LEAST_SHARE_PASSED = 2 / 3
_LEAST_CORRELATION = 0.3
_MOST_SPREAD_RATIO = 4
_FEWEST_RELATED = 3
# A few genes that go together, among thousands, are not one measurement under several conditions.
_LEAST_SHARE_RELATED = 0.02
_THROUGHOUT = 0.8
_WAYS = ("high", "low")


@dataclass(frozen=True)
class _Column:
    name: Hashable
    related: np.ndarray
    """Its own place, and then those of the columns that move with it on a like scale."""
    median: float
    """What fills its gaps, so that a value that was not measured is no reason."""
    deviation: float


def strongest_columns(
    table: PreparedTable, rows: np.ndarray, lifts: np.ndarray, scores: pd.DataFrame | None = None
) -> list[str]:
    """For each row, name the few columns that lift it most, as in ``pLI (high)``.

    ``lifts`` has the table's columns, and then those of ``scores``: standardised scores from other sources.
    """
    n_own, n_tried = len(table.names), min(_FEATURES_TRIED, lifts.shape[1])
    best = np.argpartition(-lifts, n_tried - 1)[:, :n_tried]
    best = np.take_along_axis(best, np.argsort(-np.take_along_axis(lifts, best, 1), kind="stable"), 1)
    lifted = np.take_along_axis(lifts, best, 1) > 1e-9
    words, topics = np.full(best.shape, "", dtype=object), np.full(best.shape, "", dtype=object)
    if len(own := np.unique(best[lifted & (best < n_own)])):
        values, terms = densified(table.clean[rows]), table.terms(rows)
        for column in _surveyed(table, own):
            at = np.nonzero(lifted & (best == column.related[0]))
            cells = np.ix_(at[0], column.related)
            words[at], topics[at] = _worded(column, values[cells], terms[cells], n_own)
    for place, (name, score) in enumerate(() if scores is None else scores.items(), n_own):
        at = np.nonzero(lifted & (best == place))
        words[at] = topics[at] = np.where(score.to_numpy()[at[0]] > 0, f"{name} (high)", f"{name} (low)")
    return [_joined(*row) for row in zip(words.tolist(), topics.tolist(), strict=True)]


def _joined(words: list[str], topics: list[str]) -> str:
    first: dict[str, str] = {}
    for topic, text in zip(topics, words, strict=True):
        if text:
            first.setdefault(topic, text)
    return "; ".join(list(first.values())[:_FEATURES_NAMED])


def _surveyed(table: PreparedTable, columns: np.ndarray) -> Iterator[_Column]:
    cleaning = table.preparation.cleaning
    fills = (cleaning.median - cleaning.shift) / cleaning.unit
    sample = np.sort(table.shuffled[:_ROWS_COMPARED])
    terms = table.terms(table.survey.sample[sample]).astype(np.float32)
    terms -= terms.mean(axis=0)
    terms /= np.linalg.norm(terms, axis=0) + 1e-12
    together = terms[:, columns].T @ terms >= _LEAST_CORRELATION
    together[np.arange(len(columns)), columns] = False
    wanted, deciles = np.union1d(columns, np.flatnonzero(together.any(axis=0))), np.zeros((3, terms.shape[1]))
    values = densified(table.survey.values[sample][:, wanted])
    deciles[:, wanted] = np.quantile(values, [0.1, 0.5, 0.9], axis=0)
    median, spread = deciles[1], deciles[2] - deciles[0]
    fewest = max(_FEWEST_RELATED, _LEAST_SHARE_RELATED * terms.shape[1])
    for column, others in zip(columns.tolist(), map(np.flatnonzero, together), strict=True):
        wider, narrower = (pick(spread[others], spread[column]) for pick in (np.maximum, np.minimum))
        alike = (wider < _MOST_SPREAD_RATIO * narrower) & (np.abs(median[others] - median[column]) < wider)
        related = np.r_[column, others[alike]] if alike.sum() + 1 >= fewest else np.array([column])
        yield _Column(table.names[column], related, fills[column], spread[column] / _DEVIATIONS_IN_A_SPREAD)


def _worded(
    column: _Column, values: np.ndarray, terms: np.ndarray, n_columns: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's words for the column, and their topic, which a row mentions only once."""
    name, median, n_related, is_up = column.name, column.median, len(column.related), terms[:, 0] > 0
    sign = np.where(is_up, 1, -1)
    values, terms = values * sign[:, None], terms * sign[:, None]
    beyond_most = (values[:, 0] > median * sign) & ~np.isclose(values[:, 0], median * sign, 1e-6, 0)
    stands_out, throughout = terms[:, 0] >= _CLEARLY, np.zeros(len(terms), dtype=bool)
    if n_related > 1:
        level = np.median(terms, axis=1)
        # Both as measured and as standardised, since some columns are higher than others in every row.
        stands_out &= terms[:, 0] >= level + _ABOVE_ITS_ROW
        stands_out &= values[:, 0] >= np.median(values, axis=1) + _ABOVE_ITS_ROW * column.deviation
        stands_out &= (values[:, :1] > values[:, 1:]).mean(axis=1) >= _LEAST_SHARE_PASSED
        throughout = ~stands_out & (level >= _CLEARLY) & ((terms > 0).mean(axis=1) >= _THROUGHOUT)
    if 2 * n_related > n_columns:
        shared = [f"{way} throughout {n_related:,} related columns" for way in _WAYS]
    else:
        shared = [f"{name} ({way}, as are {n_related - 1:,} related columns)" for way in _WAYS]
    words = np.select(
        [stands_out, throughout, beyond_most],
        [
            np.where(is_up, f"{name} (high)", f"{name} (low)"),
            np.where(is_up, *shared),
            np.where(is_up, f"{name} (above most rows)", f"{name} (below most rows)"),
        ],
        "",
    )
    return words, np.where(throughout, np.where(is_up, *_WAYS), words)
