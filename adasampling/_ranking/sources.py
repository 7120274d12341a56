"""Gather a ranking's sources of evidence, match them to the rows, and hold them to the protocol."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from adasampling._inputs import loaded, row_values, stored_under
from adasampling._messages import counted, first_few
from adasampling._pretrained.sources import AnySet, Predicted
from adasampling._ranking.options import listed_sources
from adasampling._ranking.rows import Rows
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError
from adasampling.evidence import Evidence, Network
from adasampling.evidence._motif import Motif, MotifRule
from adasampling.evidence._profile import Profile, ProfileRule
from adasampling.evidence._protocol import Abilities, Batched, offers
from adasampling.evidence._signature import Signature, SignatureRule
from adasampling.evidence._table import CLEAR_DIFFERENCE, PreparedTable

TABLE = "table"
_USUAL_WEIGHT = 0.5
_LEAST_SHARE_MATCHED = 0.05

Rule: TypeAlias = MotifRule | ProfileRule | SignatureRule
"""A few arrays that give new rows their columns. Only our sources have one, since a model holds no code."""


@dataclass(frozen=True)
class Source:
    """A prepared source, with the usual value for whatever it does not state."""

    evidence: Any
    name: str
    covered: np.ndarray
    """Whether it knows each row."""
    weights: np.ndarray
    """The log-odds that a unit of each column is expected to be worth, or one figure for all."""
    is_log_odds: bool
    release: str
    notes: Sequence[str]
    sums_the_table: bool

    @property
    def is_batched(self) -> bool:
        """Whether it is one of ours that learn in batches, and no subclass has changed how."""
        return getattr(type(self.evidence), "learn_many", None) is Batched.learn_many

    def rule(self, positives: np.ndarray) -> Rule | None:
        has_rule = isinstance(self.evidence, Motif | Profile | Signature)
        return self.evidence.freeze(positives) if has_rule else None

    def reasons(self, positives: np.ndarray, rows: np.ndarray) -> list[str]:
        explains = offers(self.evidence, Abilities.reasons)
        return list(self.evidence.reasons(positives, rows)) if explains else [""] * len(rows)

    def giveaways(self, positives: np.ndarray, compared: np.ndarray) -> list[str]:
        """A source that was made from the positives, such as their own subnetwork, knows little else."""
        known = np.count_nonzero(self.covered[positives]) / len(positives)
        others = np.count_nonzero(self.covered & compared) / np.count_nonzero(compared)
        if known - others < CLEAR_DIFFERENCE:
            return (
                list(self.evidence.giveaways(positives)) if offers(self.evidence, Abilities.giveaways) else []
            )
        return [
            f"The source {self.name!r} knows {known:.0%} of the positives, but {others:.0%} of the others."
        ]

    def learn_many(self, sets: Sequence[np.ndarray], wanted: Sequence[int]) -> Iterator[np.ndarray]:
        """Yield columns × rows for each wanted set."""
        one_by_one, n_rows = (self.evidence.learn(sets[at].copy()) for at in wanted), len(self.covered)
        at_once = offers(self.evidence, Abilities.learn_many)
        for learnt in self.evidence.learn_many(sets, wanted) if at_once else one_by_one:
            columns = np.asarray(learnt, dtype=np.float32)
            if columns.ndim not in (1, 2) or len(columns) != n_rows or not columns.size:
                raise AdaSamplingError(
                    f"learn of the source {self.name!r} returned shape {columns.shape}, "
                    f"but must give one value or a few for each of {counted(n_rows, 'row')}."
                )
            if not np.isfinite(columns).all():
                raise AdaSamplingError(
                    f"learn of the source {self.name!r} returned NaN or infinite values. "
                    "A row without evidence gets 0."
                )
            yield columns.reshape(n_rows, -1).T


def prepared_sources(rows: Rows, table: PreparedTable, table_as_source: bool) -> list[Source]:
    """Return the sources that the table and the options imply, then those that were given."""
    options, sources = rows.options, list[Evidence]()
    if table_as_source and len(table.names):
        sources.append(Profile(TABLE, table))
    if table.projection is not None:
        sources.append(Signature(table.clean, table.projection))
    if options["sequences"] is not None:
        windows = row_values(rows.given, options["sequences"], "sequences").astype(object)
        if rows.merged_into is not None:
            windows = windows.groupby(rows.merged_into).first().set_axis(rows.ids)
        sources.append(Motif(windows, options["substrates"]))
    for given in listed_sources(options["evidence"]):
        sources.append(_graph(rows, given) if isinstance(given, str) else copy(given))
    taken = {TABLE} if len(table.names) and not table_as_source else set()
    return [prepared_source(rows, source, _unique(str(source.name), taken)) for source in sources]


def with_pretrained(
    rows: Rows, table: PreparedTable, sources: list[Source]
) -> tuple[list[Source], Predicted | None]:
    """Append a pretrained model's two sources, if it has any weights for evidence."""
    if (model := rows.options["pretrained"]) is None:
        return sources, None
    taken = {source.name for source in sources} | ({TABLE} if len(table.names) else set())
    if lacking := [name for name in model.sources if name not in taken]:
        raise AdaSamplingError(
            f"{argument('pretrained')} was learnt with the source {first_few(lacking, 12)}, which this "
            f"ranking lacks. It has {first_few(sorted(taken), 12)}."
        )
    predicted = Predicted(model, [each.evidence for each in sources if isinstance(each.evidence, Network)])
    added = [prepared_source(rows, predicted, _unique(predicted.name, taken))]
    added.append(prepared_source(rows, any_set := AnySet(predicted), _unique(any_set.name, taken)))
    return [*sources, *added] if model.sources else sources, predicted


def _graph(rows: Rows, key: str) -> Network:
    adata, slot = rows.given.anndata, f"{rows.given.axis}p"
    if adata is None:
        raise AdaSamplingError(
            f"evidence can name a graph, such as {key!r}, only in the {slot} of an AnnData. "
            "For a file, use evidence.Network(read_network(path))."
        )
    ids = None if rows.merged_into is None else rows.given.rows
    graph = loaded(stored_under(getattr(adata, slot), key, f"data.{slot}"))
    return Network(graph, name=key, ids=ids, verb="next to")


def _unique(name: str, taken: set[str]) -> str:
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name} {number}"
    taken.add(unique)
    return unique


def prepared_source(rows: Rows, source: Any, name: str) -> Source:
    covered = np.broadcast_to(True, len(rows.ids))
    if getattr(source, "ids", None) is not None:
        source.ids = _respelt(rows, pd.Index(source.ids, tupleize_cols=False), name)
        covered = rows.ids.isin(source.ids)
    returned = source.prepare(rows.ids)
    source = returned if hasattr(returned, "learn") else source
    return Source(
        source,
        name,
        covered=np.asarray(source.covered() if offers(source, Abilities.covered) else covered, dtype=bool),
        weights=np.asarray(getattr(source, "weights", _USUAL_WEIGHT), dtype=np.float32),
        is_log_odds=getattr(source, "is_log_odds", False),
        release=str(getattr(source, "release", None) or ""),
        notes=getattr(source, "notes", ()),
        sums_the_table=isinstance(source, Profile | Signature),
    )


def _respelt(rows: Rows, ids: pd.Index, name: str) -> pd.Index:
    """Return a source's ids as the rows spell them. Those that are no row stay as they are."""
    if ids.equals(rows.ids):
        return ids
    if len(ids) and ids.dtype == rows.ids.dtype == object and ids.isin(rows.ids).all():
        return ids
    found = rows.matcher.match(ids).found
    if not found or len(found) < _LEAST_SHARE_MATCHED * min(len(ids), len(rows.ids)):
        hint = f" For human genes, {argument('aliases', 'hgnc')} translates between kinds of id."
        hint *= rows.options["aliases"] is None
        raise AdaSamplingError(
            f"The source {name!r} shares {len(found):,} of its {counted(len(ids), 'id')} with the rows. "
            f"Its ids begin {first_few(ids[:3])}, and the rows' {first_few(rows.ids[:3])}.{hint}"
        )
    return pd.Index([found.get(given, given) for given in ids.tolist()], dtype=object, tupleize_cols=False)
