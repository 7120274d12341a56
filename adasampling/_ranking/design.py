"""The matrix that a classifier sees: the table's columns, then those learnt from evidence, then context."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from adasampling._inputs import as_privileged
from adasampling._ranking.sources import Source, prepared_sources
from adasampling._ranking.table import Table
from adasampling._registry.contract import Plugin
from adasampling.errors import AdaSamplingError
from adasampling.evidence._columns import Columns
from adasampling.evidence._protocol import Rule

CONTEXT, AGAINST = -1, -2
# A learnt score sums up many measurements, so a usual one gets a feature weight of 4 and a column 1.
_FEATURE_WEIGHT_OF_A_LOG_ODD = 8


@dataclass(frozen=True)
class Part:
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
        spread = np.sqrt(np.vecdot(centred, centred) / values.shape[1])
        # What is left of a constant column is rounding, which must not be blown up.
        spread[spread <= 1e-5 * np.abs(mean)] = np.inf
        centred /= spread[:, None]
        return cls(source, centred, mean, spread)


@dataclass(frozen=True)
class Design:
    """Everything that a fit needs besides its labels. It is prepared once, and sent to a cluster once."""

    columns: Columns
    n_direct: int
    """The prepared columns that the classifier sees itself. 0 if it weighs the table as one source."""
    sources: list[Source]
    privileged: np.ndarray | None
    context: list[Part]
    fame: np.ndarray | None
    """A score for how much the sources know of each row."""

    @classmethod
    def of(cls, table: Table, plugin: Plugin, known: np.ndarray, negatives: np.ndarray) -> Self:
        options, weighs_sources = table.options, "feature_groups" in plugin.extras
        privileged = None
        if options.privileged is not None:
            privileged = as_privileged(options.privileged, table.given)[table.first_rows]
        columns = Columns.of(table.matrix, options.n_jobs, np.union1d(known, negatives))
        sources = prepared_sources(table, columns, weighs_sources)
        if not len(columns.names) and not sources:
            raise AdaSamplingError(
                " ".join(["data has no numeric column that varies.", *columns.survey.notes])
            )
        n_direct = 0 if weighs_sources else columns.prepared.shape[1]
        design = cls(columns, n_direct, sources, privileged, [], None)
        counts = np.array([source.ask("fame") for source in sources if source.offers("fame")], np.float32)
        if len(counts):
            studied = np.vstack([np.log1p(counts), np.sign(counts)])
            context = [Part.of(CONTEXT, studied[np.ptp(studied, axis=1) > 0])]
            fame = Part.of(CONTEXT, studied[: len(counts)]).values.sum(axis=0)
            design = replace(design, context=context, fame=fame)
        return design.knowing(negatives, AGAINST)

    @property
    def n_rows(self) -> int:
        return self.columns.prepared.shape[0]

    @property
    def notes(self) -> list[str]:
        own = (note for source in self.sources for note in getattr(source.evidence, "notes", ()))
        return [*self.columns.survey.notes, *own]

    def learn(self, sets: Sequence[np.ndarray], wanted: Sequence[int]) -> Iterator[list[Part]]:
        """Yield, for each wanted set, a part for each source."""
        streams = [source.learn_many(sets, wanted) for source in self.sources]
        as_given = [getattr(source.evidence, "is_log_odds", False) for source in self.sources]
        for _ in wanted:
            yield [Part.of(at, next(stream), not as_given[at]) for at, stream in enumerate(streams)]

    def beside(self, sets: Sequence[np.ndarray]) -> Self:
        """Tell the sources that share strength about the other sets, for their rules and motifs."""
        sources = [replace(s, evidence=s.ask("beside", sets, default=s.evidence)) for s in self.sources]
        return replace(self, sources=sources)

    def motif(self, rows: np.ndarray) -> pd.DataFrame | None:
        return next((source.ask("table", rows) for source in self.sources if source.name == "motif"), None)

    def frozen(self, parts: list[Part], rows: np.ndarray) -> list[Part]:
        """Give each part that was learnt from these rows the rule for new ones, if its source has one."""
        return [replace(part, rule=self.sources[part.source].ask("freeze", rows)) for part in parts]

    def knowing(self, rows: np.ndarray, kind: int = CONTEXT) -> Self:
        """Add, as context, how much each row resembles some others, such as the known negatives."""
        if len(rows) < 2:
            return self
        parts = self.frozen(next(self.learn([rows], [0])), rows)
        return replace(self, context=[*self.context, *(replace(part, source=kind) for part in parts)])


class Matrix:
    """The design for one set of learnt parts. Rows are put together as they are asked for."""

    def __init__(self, design: Design, parts: list[Part], rows: np.ndarray | None = None) -> None:
        self._design, self._parts, self._rows = design, [*parts, *design.context], rows
        self._widths = [design.n_direct, *(len(part.values) for part in self._parts)]
        self.shape = (design.n_rows if rows is None else len(rows), sum(self._widths))

    @cached_property
    def _kinds(self) -> np.ndarray:
        return np.repeat([CONTEXT, *(part.source for part in self._parts)], self._widths)

    @cached_property
    def groups(self) -> np.ndarray:
        return np.maximum(self._kinds, CONTEXT)

    @cached_property
    def weights(self) -> np.ndarray:
        weights = np.where(self._kinds == AGAINST, _FEATURE_WEIGHT_OF_A_LOG_ODD / 2, 1)
        for at, source in enumerate(self._design.sources):
            weights[self.groups == at] = _FEATURE_WEIGHT_OF_A_LOG_ODD * source.weights
        return weights

    def __getitem__(self, rows: Any) -> np.ndarray:
        rows = rows if self._rows is None else self._rows[rows]
        return self.joined(self._design.columns.prepared[rows] if self._design.n_direct else None, rows)

    def joined(self, direct: np.ndarray | None, rows: slice | np.ndarray) -> np.ndarray:
        """Take the table's own columns from the caller, who reads them once for many matrices."""
        return joined(direct, [part.values[:, rows] for part in self._parts])


def joined(direct: np.ndarray | None, learnt: list[np.ndarray]) -> np.ndarray:
    blocks = [*([] if direct is None else [direct]), *([np.concatenate(learnt).T] if learnt else [])]
    return blocks[0] if len(blocks) == 1 else np.hstack(blocks)
