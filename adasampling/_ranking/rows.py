"""The rows to rank and their ids, for any number of sets of positives."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from adasampling._features import have_copies, joined_groups
from adasampling._ids import IdMatcher, Matches, current_names, dates_among
from adasampling._inputs import LabelledMatrix, as_matrix, row_values
from adasampling._messages import counted, first_few
from adasampling._notes import Note
from adasampling._ranking.duplicates import merge_repeats, shared_codes
from adasampling._ranking.options import Options, listed_sources
from adasampling._types import Data
from adasampling.errors import AdaSamplingError


@dataclass(frozen=True)
class Rows:
    given: LabelledMatrix
    matrix: LabelledMatrix
    """One row for each that is ranked. Where repeated ids are merged, there are fewer than were given."""
    merged_into: np.ndarray | None
    options: Options
    hints: bool
    """Whether to look for what would match more ids, which is too slow for thousands of sets."""
    copies: tuple[np.ndarray, ...] = ()
    """For each table in which positives are copies of each other, a code a row that those share."""

    @cached_property
    def ids(self) -> pd.Index:
        return self.matrix.rows

    @cached_property
    def matcher(self) -> IdMatcher:
        return IdMatcher(self.ids, self.options["aliases"])

    def under(self, options: Options) -> Self:
        """Return the same rows for another call, with the index of their spellings."""
        rows = replace(self, options=options)
        vars(rows).update(matcher=self.matcher, notes=self.notes)
        return rows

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
    def _groups(self) -> np.ndarray | None:
        if self.options["groups"] is None:
            return None
        return shared_codes(row_values(self.given, self.options["groups"], "groups").iloc[self.first_rows])

    def groups_of(self, rows: np.ndarray) -> np.ndarray:
        """Rows stay together if they share a group, share an id and so are one gene, or are copies."""
        groupings = [codes[rows] for codes in (self._groups, *self.copies) if codes is not None]
        if not self.ids.is_unique:
            groupings.append(shared_codes(self.ids[rows]))
        return joined_groups(*groupings) if groupings else np.arange(len(rows))

    def n_copied(self, rows: np.ndarray) -> int:
        """How many of these positives have a copy among them."""
        return int(np.any([have_copies(codes[rows]) for codes in self.copies], axis=0).sum())

    @property
    def uses_hgnc(self) -> bool:
        return isinstance(self.options["aliases"], str)

    @cached_property
    def notes(self) -> list[Note]:
        notes = []
        if self.ids.dtype.kind not in "iufM" and (dates := dates_among(self.ids)):
            found = f"{counted(len(dates), 'id')} like a symbol that a spreadsheet turned into a date"
            notes.append(Note("ids", "warning", f"The table has {found}: {first_few(dates, 30)}."))
        if n_merged := self.given.n_rows - self.matrix.n_rows:
            merged, rule = counted(n_merged, "row"), self.options["duplicates"]
            notes.append(Note("ids", "remark", f"Merged {merged} into others of the same id, by {rule!r}."))
        return notes


def read_rows(data: Data | None, sets: Iterable[object], options: Options, hints: bool) -> Rows:
    """A column that holds positives, groups or the like is no feature."""
    annotations = map(options.get, ("background", "negatives", "candidates", "sequences", "groups"))
    given = as_matrix(
        pd.DataFrame(index=_ids_in_evidence(options)) if data is None else data,
        name="data",
        axis=options["axis"],
        layer=options["layer"],
        use_rep=options["use_rep"],
        exclude=(*sets, *annotations),
        skip_text=True,
        stream=options["duplicates"] in ("error", "keep"),
    )
    return Rows(given, *merge_repeats(given, options["duplicates"]), options, hints)


def _ids_in_evidence(options: Options) -> pd.Index:
    """Return every id of every source. Another spelling of an earlier source's id is no new row."""
    ids = pd.Index([], dtype=object)
    for source in listed_sources(options["evidence"]):
        own = pd.Index(getattr(source, "ids", ()), dtype=object, tupleize_cols=False).dropna()
        if isinstance(options["aliases"], str):
            symbols = current_names(own)["symbol"].to_numpy()
            own = pd.Index(np.where(pd.isna(symbols), own, symbols), dtype=object)
        elif len(ids):
            own = pd.Index(IdMatcher(ids, options["aliases"]).match(own).unmatched, dtype=object)
        ids = ids.append(own).unique()
    if ids.empty:
        raise AdaSamplingError("Without data, the rows are the ids in the evidence, and there are none.")
    return ids.rename("id")
