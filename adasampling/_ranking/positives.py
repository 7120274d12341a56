"""One set of positives: its rows, what they are compared with, and what may give them away."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from adasampling._ids import Matches
from adasampling._messages import first_few
from adasampling._notes import Note
from adasampling._ranking.columns import Columns
from adasampling._ranking.rows import Rows
from adasampling._ranking.selection import Roles, find_rows, match_notes
from adasampling._spelling import advice, argument
from adasampling.errors import AdaSamplingError
from adasampling.evidence._table import giveaway_note

FEWEST_TO_VALIDATE = 5
NEVER_HELD_OUT = -1
_MOST_ROWS = 0.5


@dataclass(frozen=True)
class PositiveSet:
    rows: np.ndarray
    matches: Matches
    roles: Roles
    eligible: np.ndarray | None
    """The sorted rows that could be positives at all. None: every row."""
    groups: np.ndarray
    """One for each positive. Those of a group are held out together."""
    folds: np.ndarray
    """One for each positive, from 0, or ``NEVER_HELD_OUT``."""
    notes: list[Note]
    validated: bool = False
    are_examples: bool = False
    """Whether the rows only resemble what is sought, and so stay candidates."""

    @property
    def tested(self) -> np.ndarray:
        """Which positives are held out."""
        return (self.folds != NEVER_HELD_OUT) & self.validated

    @property
    def has_copies(self) -> bool:
        """Whether some positives are copies, and were held out together."""
        return any(note.kind == "copies" for note in self.notes)

    @cached_property
    def tested_folds(self) -> list[int]:
        return np.unique(self.folds[self.tested]).tolist()

    @property
    def known(self) -> np.ndarray:
        return self.rows[:0] if self.are_examples else self.rows

    def known_in(self, fold: int | None) -> np.ndarray:
        """The rows that a fit may know. None stands for the final fit."""
        return self.rows.copy() if fold is None else self.rows[self.folds != fold]

    def held_out_in(self, fold: int | None) -> np.ndarray:
        return self.rows[self.folds == fold]

    def unlabeled(self, among: np.ndarray | None) -> np.ndarray:
        mask = self.roles.mask(among)
        mask[self.known] = mask[self.roles.negatives] = False
        return mask

    def compared(self) -> np.ndarray:
        """A mask of the rows among which held-out positives are ranked. No fit was told their label."""
        return self.unlabeled(self.roles.background) & self.roles.mask(self.eligible)

    def shown(self) -> np.ndarray | None:
        """The sorted rows that the result lists. None: every row."""
        if self.eligible is None or self.roles.candidates is None:
            return self.roles.candidates if self.eligible is None else self.eligible
        return np.intersect1d(self.eligible, self.roles.candidates)


def matched_set(rows: Rows, roles: Roles, positives: Any, eligible: np.ndarray | None) -> PositiveSet:
    found, matches = find_rows(rows, positives, "positives")
    if len(both := np.intersect1d(found, roles.negatives)):
        raise AdaSamplingError(
            f"Both positives and {argument('negatives')} hold {first_few(rows.ids[both])}."
        )
    if eligible is not None and len(outside := np.setdiff1d(found, eligible)):
        raise AdaSamplingError(f"These positives are not eligible: {first_few(rows.ids[outside])}.")
    if len(found) == len(rows.ids):
        raise AdaSamplingError(f"All {len(found):,} rows are positives, so there is nothing left to rank.")
    folds, notes = np.full(len(found), NEVER_HELD_OUT), match_notes(matches, rows)
    if len(found) > _MOST_ROWS * len(rows.ids):
        way_out = advice("Read it with a condition such as where=", "Filter it, as with --list-where ")
        text = f"{len(found):,} of the {len(rows.ids):,} rows are positives. Is the list a table of results?"
        notes.append(Note("ids", "warning", f"{text} {way_out}'padj<0.05'."))
    own = PositiveSet(found, matches, roles, eligible, rows.groups_of(found), folds, notes)
    if not own.compared().any():
        held = "data" if roles.background is None else argument("background")
        raise AdaSamplingError(
            f"{held} holds only known rows, so there is nothing to compare the positives with."
        )
    return own


def with_giveaways(own: PositiveSet, columns: Columns) -> PositiveSet:
    """Note the sources that know none of the positives, and the evidence that knows them too well."""
    notes = list(own.notes)
    if blind := [source.name for source in columns.sources if not source.covered[own.rows].any()]:
        notes.append(Note("evidence", "warning", f"No positive is known to the source {first_few(blind)}."))
    # With fewer positives, a real feature could single them out by chance.
    if len(own.rows) < FEWEST_TO_VALIDATE:
        return replace(own, notes=notes)
    exact, near = columns.table.giveaways(own.rows)
    if len(exact):
        raise AdaSamplingError(
            f"The column {first_few(exact)} marks exactly the positives, which gives the answer away. "
            + advice(
                "Drop it, or give its name as the positives.",
                "Drop it with --drop-column, or give it as --positives-column.",
            )
        )
    found, compared = giveaway_note(near), own.compared()
    found += [text for source in columns.sources for text in source.giveaways(own.rows, compared)]
    doubt = "If that comes from the labels, the validation is far too kind: leave it out."
    return replace(own, notes=[*notes, *(Note("giveaway", "caution", f"{text} {doubt}") for text in found)])
