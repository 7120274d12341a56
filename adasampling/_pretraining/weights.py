"""Learn from many sets what each column is worth, as a screen does, and keep only those that earn it."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from adasampling._messages import first_few
from adasampling._pretrained.model import INTERCEPT, LIST, OWN, PREDICTED, ROW
from adasampling._pretrained.own_sets import TERMS, OwnSets
from adasampling._ranking.columns import CONTEXT, Columns, Learnt
from adasampling._ranking.sharing import Lessons
from adasampling._ranking.sources import Source
from adasampling._registry.contract import Plugin
from adasampling.errors import AdaSamplingError
from adasampling.evidence._protocol import Abilities, offers

Label: TypeAlias = tuple[str, ...]

# By time, on the Human Phenotype Ontology. A collection's own members cannot teach these.
_USUAL_OWN = (-0.44, 1.0, 0.11, -0.27, 1.1)
_MOST_TABLE_COLUMNS = 12
# A column that is worth less moves hardly any rank, and costs every list as much time as any other.
_LEAST_WEIGHT = 0.02
# Unlabeled rows weigh this many times the positives, since users act on the head of a list.
_RARITY = 40


def labelled_context(
    columns: Columns, members: np.ndarray, prior: np.ndarray
) -> tuple[list[Learnt], list[Label]]:
    """Return the columns that are the same for every list, and their labels. The table's come last."""
    table, pairs = columns.table, zip(columns.sources, columns.likeness_to(members), strict=True)
    likeness = [
        (own, learnt)
        for own, learnt in pairs
        if own.sums_the_table or offers(own.evidence, Abilities.vectors)
    ]
    labels: list[Label] = [(ROW, source, kind) for source, kind in columns.count_names]
    labels += [(ROW, name, f"like any set, {at}") for _, name, at in _labels(likeness)]
    context = [*columns.context, *(learnt for _, learnt in likeness), Learnt.of(CONTEXT, prior[None])]
    labels.append((ROW, "", "prior"))
    if table.projection is None and len(table.names):
        context.append(Learnt.of(CONTEXT, table.prepared[np.arange(columns.n_rows)].T))
        labels += [(ROW, "table's column", str(name)) for name in table.names]
    return context, labels


def list_labels(columns: Columns, rows: np.ndarray) -> list[Label]:
    """The last source is the model's own."""
    labels = _labels(zip(columns.sources, next(columns.learn([rows], [0])), strict=True))
    return [*labels[:-2], *((PREDICTED, "", at) for *_, at in labels[-2:])]


def learnt_weights(lessons: Lessons, labels: list[Label], n_in_table: int) -> pd.Series:
    """Evidence for a list never counts against it, which no explanation could make plain."""
    stack, kept = Plugin("adasampling:stack", {"rarity": _RARITY}), np.ones(len(labels), dtype=bool)
    in_table, weights = np.arange(len(labels)) >= len(labels) - n_in_table, np.zeros(len(labels))
    while True:
        extras = {name: values[kept] for name, values in lessons.extras.items()}
        weights[:] = 0
        shared = stack.shared_params(lessons.X[:, kept], lessons.y, lessons.samples, **extras)
        weights[kept] = shared["prior"][0]
        dropped = (weights < _LEAST_WEIGHT) & (lessons.extras["feature_groups"] != CONTEXT)
        weakest = np.argsort(-np.abs(weights) * in_table, kind="stable")[_MOST_TABLE_COLUMNS:]
        dropped[weakest] |= in_table[weakest]
        if not (dropped & kept).any():
            break
        kept &= ~dropped
    found = pd.Series(weights, _index(labels))[kept | ~in_table]
    # As for any ranking, scores act as if half of all rows were positive.
    odds = [(lessons.X @ weights)[lessons.y == label] for label in (0, 1)]
    found[INTERCEPT] = brentq(lambda shift: sum(expit(own + shift).mean() for own in odds) - 1, -1e3, 1e3)
    return found


def own_weights(
    own_sets: OwnSets, lessons: Lessons | None, known: Sequence[np.ndarray], log_odds: np.ndarray
) -> pd.Series:
    """``lessons`` must be of rows that were added later. ``known`` are the earlier rows of each sample."""
    weights = np.array(_USUAL_OWN)
    if lessons is not None:
        blocks, balance = [], np.empty(len(lessons.y))
        for sample, positives in zip(lessons.samples, known, strict=True):
            rows, scores = lessons.rows[sample], np.zeros(own_sets.n_rows, np.float32)
            scores[rows] = log_odds[sample]
            blocks.append(own_sets.terms(positives, scores)[:, rows].T)
            counts = np.bincount(lessons.y[sample])
            balance[sample] = (min(counts[1], 40) / counts * [_RARITY, 1])[lessons.y[sample]]
        X = np.column_stack([log_odds, np.concatenate(blocks)])
        slope, *shifts = LogisticRegression(max_iter=300).fit(X, lessons.y, balance).coef_[0]
        # With hardly any added row outside the collection, the first slope says nothing.
        weights = np.array(shifts) / slope if slope > 0.25 else weights
    return pd.Series(weights, _index([(OWN, "", term) for term in TERMS]))


def checked_weights(given: object, of_lists: list[Label], of_rows: list[Label]) -> pd.Series:
    """Return an earlier model's weights in the order of today's columns, all of which they must fit."""
    if (
        not isinstance(given, pd.Series)
        or given.index.nlevels != 3
        or given.dtype.kind not in "iuf"
        or not np.isfinite(given).all()
    ):
        raise AdaSamplingError(
            "weights must be those of an earlier model: numbers by part, source and column."
        )
    stated = {tuple(map(str, label)): weight for label, weight in given.items()}
    needed = [*of_lists, INTERCEPT, *((OWN, "", term) for term in TERMS)]
    if lacking := [label for label in needed if label not in stated]:
        raise AdaSamplingError(f"weights lack {first_few(lacking, 3)}. They need the same sources.")
    if extra := sorted(stated.keys() - {*needed, *of_rows}):
        raise AdaSamplingError(f"No column here fits the weights {first_few(extra, 3)}.")
    labels = [label for label in (*of_lists, *of_rows, *needed[len(of_lists) :]) if label in stated]
    return pd.Series([stated[label] for label in labels], _index(labels), dtype=float)


def _labels(pairs: Iterable[tuple[Source, Learnt]]) -> list[Label]:
    return [(LIST, source.name, str(at + 1)) for source, own in pairs for at in range(len(own.values))]


def _index(labels: list[Label]) -> pd.MultiIndex:
    return pd.MultiIndex.from_tuples(labels, names=["part", "source", "column"])
