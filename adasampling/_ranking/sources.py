"""Gather a ranking's sources of evidence, match them to the rows, and hold them to the protocol."""

from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adasampling._inputs import loaded, row_values, stored_under
from adasampling._messages import counted, first_few
from adasampling._ranking.table import Table
from adasampling._spelling import argument
from adasampling.errors import AdaSamplingError
from adasampling.evidence import Evidence, Network
from adasampling.evidence._columns import CLEAR_DIFFERENCE, Columns
from adasampling.evidence._motif import Motif
from adasampling.evidence._profile import Profile
from adasampling.evidence._signature import Signature

TABLE = "table"
_USUAL_WEIGHT = 0.5
_LEAST_SHARE_MATCHED = 0.05


@dataclass(frozen=True)
class Source:
    """A prepared source. Its optional members are reached through ``ask``."""

    evidence: Any
    name: str
    n_rows: int
    covered: np.ndarray
    """Whether it knows each row."""

    def ask(self, member: str, *arguments: Any, default: Any = None) -> Any:
        return getattr(self.evidence, member)(*arguments) if self.offers(member) else default

    def offers(self, member: str) -> bool:
        return hasattr(self.evidence, member)

    @property
    def weights(self) -> np.ndarray:
        """The log-odds that a unit of each column is expected to be worth, or one figure for all."""
        return np.asarray(getattr(self.evidence, "weights", _USUAL_WEIGHT), dtype=np.float32)

    def giveaways(self, positives: np.ndarray, compared: np.ndarray) -> list[str]:
        """A source that was made from the positives, such as their own subnetwork, knows little else."""
        known, others = self.covered[positives].mean(), self.covered[compared].mean()
        if known - others < CLEAR_DIFFERENCE:
            return list(self.ask("giveaways", positives, default=()))
        return [
            f"The source {self.name!r} knows {known:.0%} of the positives, but {others:.0%} of the others."
        ]

    def learn_many(self, sets: Sequence[np.ndarray], wanted: Sequence[int]) -> Iterator[np.ndarray]:
        """Yield columns × rows for each wanted set."""
        one_by_one = (self.evidence.learn(sets[at].copy()) for at in wanted)
        for learnt in self.ask("learn_many", sets, wanted, default=one_by_one):
            columns = np.asarray(learnt, dtype=np.float32)
            if columns.ndim not in (1, 2) or len(columns) != self.n_rows or not columns.size:
                raise AdaSamplingError(
                    f"learn of the source {self.name!r} returned shape {columns.shape}, "
                    f"but must give one value or a few for each of {counted(self.n_rows, 'row')}."
                )
            if not np.isfinite(columns).all():
                raise AdaSamplingError(
                    f"learn of the source {self.name!r} returned NaN or infinite values. "
                    "A row without evidence gets 0."
                )
            yield columns.reshape(self.n_rows, -1).T


def prepared_sources(table: Table, columns: Columns, table_as_source: bool) -> list[Source]:
    """Return the sources that the table and the options imply, then those that were given."""
    options, sources = table.options, list[Evidence]()
    if table_as_source and len(columns.names):
        sources.append(Profile(TABLE, columns))
    if columns.projection is not None:
        sources.append(Signature(columns.clean, columns.projection))
    if options.sequences is not None:
        windows = row_values(table.given, options.sequences, "sequences").astype(object)
        if table.merged_into is not None:
            windows = windows.groupby(table.merged_into).first().set_axis(table.ids)
        sources.append(Motif(windows, options.substrates))
    sources += [_graph(table, given) if isinstance(given, str) else copy(given) for given in options.sources]
    taken = {TABLE} if len(columns.names) and not table_as_source else set()
    return [_prepared(table, source, _unique(str(source.name), taken)) for source in sources]


def _graph(table: Table, key: str) -> Network:
    adata, slot = table.given.anndata, f"{table.given.axis}p"
    if adata is None:
        raise AdaSamplingError(
            f"evidence can name a graph, such as {key!r}, only in the {slot} of an AnnData. "
            "For a file, use evidence.Network(read_network(path))."
        )
    ids = None if table.merged_into is None else table.given.rows
    return Network(
        loaded(stored_under(getattr(adata, slot), key, f"data.{slot}")), name=key, ids=ids, verb="next to"
    )


def _unique(name: str, taken: set[str]) -> str:
    unique, number = name, 1
    while unique in taken:
        number += 1
        unique = f"{name} {number}"
    taken.add(unique)
    return unique


def _prepared(table: Table, source: Any, name: str) -> Source:
    covered = np.broadcast_to(True, len(table.ids))
    if getattr(source, "ids", None) is not None:
        source.ids = _respelt(table, pd.Index(source.ids, tupleize_cols=False), name)
        covered = table.ids.isin(source.ids)
    returned = source.prepare(table.ids)
    source = returned if hasattr(returned, "learn") else source
    covered = source.covered() if hasattr(source, "covered") else covered
    return Source(source, name, len(table.ids), np.asarray(covered, dtype=bool))


def _respelt(table: Table, ids: pd.Index, name: str) -> pd.Index:
    """Return a source's ids as the rows spell them. Those that are no row stay as they are."""
    if ids.equals(table.ids):
        return ids
    found = table.matcher.match(ids).found
    if not found or len(found) < _LEAST_SHARE_MATCHED * min(len(ids), len(table.ids)):
        translate = f" For human genes, {argument('aliases', 'hgnc')} translates between kinds of id."
        raise AdaSamplingError(
            f"The source {name!r} shares {len(found):,} of its {counted(len(ids), 'id')} with the rows. "
            f"Its ids begin {first_few(ids[:3])}, and the rows' {first_few(table.ids[:3])}."
            + translate
            * (table.options.aliases is None)
        )
    return pd.Index([found.get(given, given) for given in ids.tolist()], dtype=object, tupleize_cols=False)
