"""The rows to rank and their ids, for any number of sets of positives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from adasampling._ids import IdMatcher, Matches, current_names, dates_among
from adasampling._inputs import LabelledMatrix, as_matrix, row_values
from adasampling._messages import counted, first_few
from adasampling._ranking.duplicates import merge_repeats, shared_codes
from adasampling._ranking.options import Options
from adasampling._types import Data
from adasampling.errors import AdaSamplingError


@dataclass(frozen=True)
class Table:
    given: LabelledMatrix
    matrix: LabelledMatrix
    """One row for each that is ranked. Where repeated ids are merged, there are fewer than were given."""
    merged_into: np.ndarray | None
    options: Options
    hints: bool = True
    """Whether to look for what would match more ids, which is too slow for thousands of sets."""

    @cached_property
    def ids(self) -> pd.Index:
        return self.matrix.rows

    @cached_property
    def matcher(self) -> IdMatcher:
        return IdMatcher(self.ids, self.options.aliases)

    def match(self, wanted: Iterable[Any]) -> Matches:
        """Indexing millions of ids by their spellings is costly, so it waits until an id needs it."""
        given = pd.Index(list(dict.fromkeys(wanted)), dtype=object, tupleize_cols=False)
        plain = self.ids.is_unique and self.ids.nlevels == 1 and not given.hasnans
        if plain and ((places := self.ids.get_indexer(given)) >= 0).all():
            found = dict(zip(given, self.ids[places], strict=True))
            return Matches(found, how=dict.fromkeys(found, "exact"))
        return self.matcher.match(given)

    def rows_of(self, ids: Sequence[Any]) -> np.ndarray:
        if self.ids.is_unique and self.ids.nlevels == 1:
            return np.unique(self.ids.get_indexer(pd.Index(ids, tupleize_cols=False)))
        return np.flatnonzero(self.ids.isin(ids))

    def merged(self, given_rows: np.ndarray) -> np.ndarray:
        return given_rows if self.merged_into is None else self.merged_into[given_rows]

    @cached_property
    def first_rows(self) -> np.ndarray | slice:
        """For each row, the first given row that went into it."""
        return slice(None) if self.merged_into is None else np.unique(self.merged_into, return_index=True)[1]

    @cached_property
    def groups(self) -> np.ndarray | None:
        if self.options.groups is None:
            return None
        return shared_codes(row_values(self.given, self.options.groups, "groups").iloc[self.first_rows])

    @cached_property
    def cautions(self) -> list[str]:
        if self.ids.dtype.kind in "iuf" or not (dates := dates_among(self.ids)):
            return []
        return [
            f"The table has {counted(len(dates), 'id')} like a symbol that a spreadsheet turned into a date: "
            f"{first_few(dates, 30)}."
        ]

    @property
    def remarks(self) -> list[str]:
        n_merged, rule = self.given.n_rows - self.matrix.n_rows, self.options.duplicates
        return (
            [f"Merged {counted(n_merged, 'row')} into others of the same id, by {rule!r}."]
            if n_merged
            else []
        )


def read_rows(data: Data | None, sets: Iterable[object], options: Options) -> Table:
    """A column that holds positives, groups or the like is no feature."""
    annotations = (
        options.background,
        options.negatives,
        options.candidates,
        options.sequences,
        options.groups,
    )
    given = as_matrix(
        pd.DataFrame(index=_ids_in_evidence(options)) if data is None else data,
        name="data",
        axis=options.axis,
        layer=options.layer,
        use_rep=options.use_rep,
        exclude=(*sets, *annotations),
        skip_text=True,
        stream=options.duplicates in ("error", "keep"),
    )
    return Table(given, *merge_repeats(given, options.duplicates), options)


def uses_hgnc(options: Options) -> bool:
    return isinstance(options.aliases, str)


def _ids_in_evidence(options: Options) -> pd.Index:
    """Return every id of every source. Another spelling of an earlier source's id is no new row."""
    ids = pd.Index([], dtype=object)
    for source in options.sources:
        own = pd.Index(getattr(source, "ids", ()), dtype=object, tupleize_cols=False).dropna()
        if uses_hgnc(options):
            symbols = current_names(own)["symbol"].to_numpy()
            own = pd.Index(np.where(pd.isna(symbols), own, symbols), dtype=object)
        elif len(ids):
            own = pd.Index(IdMatcher(ids, options.aliases).match(own).unmatched, dtype=object)
        ids = ids.append(own).unique()
    if ids.empty:
        raise AdaSamplingError("Without data, the rows are the ids in the evidence, and there are none.")
    return ids.rename("id")
