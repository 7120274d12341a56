"""The matrix that a classifier sees: the table's columns, then those learnt from evidence, then context."""

from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd

from adasampling._inputs import as_privileged
from adasampling._messages import first_few
from adasampling._notes import Note
from adasampling._pretrained.own_sets import OwnSets, Shifts
from adasampling._pretrained.sources import AnySet, Predicted
from adasampling._ranking.rows import Rows
from adasampling._ranking.sources import TABLE, Rule, Source, prepared_sources, with_pretrained
from adasampling.errors import AdaSamplingError
from adasampling.evidence._motif import Motif
from adasampling.evidence._protocol import Abilities, offers
from adasampling.evidence._table import PreparedTable

CONTEXT, AGAINST = -1, -2
# A learnt score sums up many measurements, so a usual one gets a feature weight of 4 and a column 1.
_FEATURE_WEIGHT_OF_A_LOG_ODD = 8
# A list of which fewer are in any set is of another kind, such as a protein family among phenotypes.
_LEAST_SHARE_OF_MEMBERS = 2 / 3


@dataclass(frozen=True)
class Learnt:
    """Some standardised columns. Context is no evidence in itself, but helps to weigh it."""

    source: int
    """Its place among the sources, or ``CONTEXT``, or ``AGAINST`` for the likeness to negatives."""
    values: np.ndarray
    """Columns × rows."""
    mean: np.ndarray
    spread: np.ndarray
    rule: Rule | None = None
    """For new rows, if the values are not tied to ids."""

    @classmethod
    def of(cls, source: int, values: np.ndarray, standardise: bool = True) -> Self:
        if not standardise:
            return cls(source, values, np.zeros(len(values), np.float32), np.ones(len(values), np.float32))
        mean = values.mean(axis=1)
        centred = values - mean[:, None]
        spread = spread_of(centred, mean)
        centred /= spread[:, None]
        return cls(source, centred, mean, spread)


def spread_of(centred: np.ndarray, mean: np.ndarray) -> np.ndarray:
    spread = np.sqrt(np.vecdot(centred, centred) / centred.shape[1])
    # What is left of a constant column is rounding, which must not be blown up.
    spread[spread <= 1e-5 * np.abs(mean)] = np.inf
    return spread


@dataclass(frozen=True)
class Columns:
    """Everything that a fit needs besides its labels. It is prepared once, and sent to a cluster once."""

    table: PreparedTable
    n_direct: int
    """The table's columns that the classifier sees itself. 0 if it weighs the table as one source."""
    sources: list[Source]
    privileged: np.ndarray | None
    predicted: Predicted | None
    """A pretrained model, laid over the rows. If it serves as evidence, its two sources are the last."""
    own_sets: Shifts | None = None
    context: Sequence[Learnt] = ()
    counts: np.ndarray | None = None
    """Rows × the standardised logarithm of each source's count, and whether that is above 0."""
    count_names: Sequence[tuple[str, str]] = ()
    studied: np.ndarray | None = None
    """How much all sources together know of each row."""
    row_weights: np.ndarray | None = None

    @classmethod
    def of(cls, rows: Rows, known: np.ndarray, negatives: np.ndarray, table_as_source: bool) -> Self:
        """The ``known`` rows are only kept at hand."""
        privileged = None
        if (given := rows.options["privileged"]) is not None:
            privileged = as_privileged(given, rows.given)[rows.first_rows]
        table = PreparedTable.of(rows.matrix, rows.options["n_jobs"], np.union1d(known, negatives))
        sources, predicted = with_pretrained(rows, table, prepared_sources(rows, table, table_as_source))
        if not len(table.names) and not sources:
            raise AdaSamplingError(" ".join(["data has no numeric column that varies.", *table.survey.notes]))
        n_direct = 0 if table_as_source else table.prepared.shape[1]
        columns = cls(table, n_direct, sources, privileged, predicted)._with_counts()
        if predicted and rows.options["other_sets"]:
            columns = replace(columns, own_sets=OwnSets(predicted, [source.name for source in sources]))
        return replace(columns, context=[*columns.context, *columns.likeness_to(negatives, AGAINST)])

    def _with_counts(self) -> Self:
        counting = [source for source in self.sources if offers(source.evidence, Abilities.fame)]
        if not counting:
            return self
        fame = np.array([source.evidence.fame() for source in counting], np.float32)
        both = np.vstack([np.log1p(fame), np.sign(fame)])
        varies = np.ptp(both, axis=1) > 0
        names = [*compress(((each.name, kind) for kind in ("count", "covered") for each in counting), varies)]
        context = Learnt.of(CONTEXT, both[varies])
        counts = np.ascontiguousarray(context.values.T)
        studied = Learnt.of(CONTEXT, both[: len(fame)]).values.sum(axis=0)
        return replace(self, context=[context], counts=counts, count_names=names, studied=studied)

    @property
    def n_rows(self) -> int:
        return self.table.prepared.shape[0]

    @property
    def any_set(self) -> AnySet | None:
        last = self.sources[-1].evidence if self.sources else None
        return last if isinstance(last, AnySet) else None

    def n_members(self, positives: np.ndarray) -> int:
        """How many of these rows are in any set of a pretrained model."""
        return 0 if self.predicted is None else int(np.count_nonzero(self.predicted.member[positives] >= 0))

    def is_like_the_collection(self, positives: np.ndarray) -> bool:
        return self.n_members(positives) >= max(1, _LEAST_SHARE_OF_MEMBERS * len(positives))

    @cached_property
    def _unmixed_counts(self) -> np.ndarray:
        assert self.counts is not None
        covariance = self.counts.T.astype(float) @ self.counts / self.n_rows
        return np.linalg.solve(covariance + 0.01 * np.eye(len(covariance)), self.counts.T).astype(np.float32)

    def by_counts(self, positives: np.ndarray) -> np.ndarray:
        """Score rows by a linear discriminant of the counts alone. It is fame where no learner is fitted."""
        assert self.counts is not None
        return self.counts[positives].sum(axis=0) @ self._unmixed_counts

    @property
    def notes(self) -> list[Note]:
        notes = [Note("columns", "warning", text) for text in self.table.survey.notes]
        notes += [Note("evidence", "warning", text) for source in self.sources for text in source.notes]
        deaf = [source.name for source in self.sources if not offers(source.evidence, Abilities.weigh)]
        if deaf and self.row_weights is not None:
            notes.append(Note("evidence", "warning", f"The source {first_few(deaf)} takes no weights."))
        if self.table.projection is not None:
            sizes = f"{len(self.table.names):,} columns to {self.table.prepared.shape[1]}"
            text = f"Reduced {sizes} principal components and a signature of the positives."
            notes.append(Note("columns", "remark", text))
        return notes

    def weighed(self, weights: np.ndarray) -> Self:
        """Return columns in which each positive counts by the weight of its row."""
        sources = [replace(source, evidence=copy(source.evidence)) for source in self.sources]
        predicted = sources[-2].evidence if self.any_set else copy(self.predicted)
        for evidence in (*(source.evidence for source in sources), predicted):
            if offers(evidence, Abilities.weigh):
                evidence.weigh(weights.copy())
        own_sets = self.own_sets
        if isinstance(own_sets, OwnSets) and predicted:
            own_sets = OwnSets(predicted, [source.name for source in sources])
        return replace(self, sources=sources, predicted=predicted, own_sets=own_sets, row_weights=weights)

    def described(self, with_own_sets: bool) -> pd.DataFrame:
        facts = {TABLE: (1.0, "")} if self.n_direct else {}
        facts |= {source.name: (float(source.covered.mean()), source.release) for source in self.sources}
        if self.own_sets and with_own_sets:
            facts[self.own_sets.name] = len(self.own_sets.rows) / self.n_rows, self.own_sets.release
        return pd.DataFrame(facts.values(), pd.Index(list(facts), name="source"), ["coverage", "release"])

    def learn(self, sets: Sequence[np.ndarray], wanted: Sequence[int]) -> Iterator[list[Learnt]]:
        """Yield, for each wanted set, what each source makes of it."""
        streams = [(source.learn_many(sets, wanted), not source.is_log_odds) for source in self.sources]
        for _ in wanted:
            yield [Learnt.of(at, next(stream), scaled) for at, (stream, scaled) in enumerate(streams)]

    def likeness_to(self, rows: np.ndarray, kind: int = CONTEXT) -> list[Learnt]:
        """Return, as context, how much each row resembles some others, such as the known negatives."""
        learnt = self.frozen(next(self.learn([rows], [0])), rows) if len(rows) > 1 else []
        return [replace(each, source=kind) for each in (learnt[:-1] if self.any_set else learnt)]

    def frozen(self, learnt: list[Learnt], rows: np.ndarray) -> list[Learnt]:
        """Give what the sources learnt from these rows the rules for new ones. Context has its own."""
        rules = [source.rule(rows) for source in self.sources]
        return [replace(each, rule=rules[each.source]) if each.source >= 0 else each for each in learnt]

    def beside(self, sets: Iterable[np.ndarray]) -> Self:
        """Tell the motif, which borrows from other sets, about those."""
        sources = list(self.sources)
        for at, source in enumerate(sources):
            if isinstance(source.evidence, Motif):
                sources[at] = replace(source, evidence=source.evidence.beside(list(sets)))
        return replace(self, sources=sources)

    def motif(self, rows: np.ndarray) -> pd.DataFrame | None:
        motifs = [source.evidence for source in self.sources if isinstance(source.evidence, Motif)]
        return motifs[0].table(rows) if motifs else None


class Matrix:
    """The columns for one fit. Rows are put together as they are asked for."""

    def __init__(self, columns: Columns, learnt: Sequence[Learnt], rows: np.ndarray | None = None) -> None:
        self._columns, self._learnt, self._rows = columns, learnt, rows
        self.rows = slice(None) if rows is None else rows
        self._widths = [columns.n_direct, *(len(each.values) for each in learnt)]
        self.shape = (columns.n_rows if rows is None else len(rows), sum(self._widths))

    @cached_property
    def _kinds(self) -> np.ndarray:
        return np.repeat([CONTEXT, *(each.source for each in self._learnt)], self._widths)

    @cached_property
    def groups(self) -> np.ndarray:
        return np.maximum(self._kinds, CONTEXT)

    @cached_property
    def weights(self) -> np.ndarray:
        weights = np.where(self._kinds == AGAINST, _FEATURE_WEIGHT_OF_A_LOG_ODD / 2, 1)
        for at, source in enumerate(self._columns.sources):
            weights[self.groups == at] = _FEATURE_WEIGHT_OF_A_LOG_ODD * source.weights
        return weights

    def __getitem__(self, rows: Any) -> np.ndarray:
        rows = rows if self._rows is None else self._rows[rows]
        return self.joined(self._columns.table.prepared[rows] if self._columns.n_direct else None, rows)

    def joined(self, direct: np.ndarray | None, rows: slice | np.ndarray) -> np.ndarray:
        """Take the table's own columns from the caller, who reads them once for many matrices."""
        return joined(direct, [each.values[:, rows] for each in self._learnt])


def joined(direct: np.ndarray | None, learnt: list[np.ndarray]) -> np.ndarray:
    blocks = [*([] if direct is None else [direct]), *([np.concatenate(learnt).T] if learnt else [])]
    return blocks[0] if len(blocks) == 1 else np.hstack(blocks)
