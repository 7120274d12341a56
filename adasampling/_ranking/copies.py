"""The copies among the positives, in the table and in every source that is a table."""

from dataclasses import replace
from typing import Any

import numpy as np

from adasampling._features import have_copies
from adasampling._messages import counted
from adasampling._notes import Note
from adasampling._ranking.columns import Columns
from adasampling._ranking.rows import Rows
from adasampling.evidence._protocol import Abilities, offers


def with_copies(rows: Rows, columns: Columns, positives: np.ndarray) -> Rows:
    """Rows that are copies in one table leak through it, however they differ in other evidence."""
    known, found = np.unique(positives), []
    tables: list[Any] = [columns.table, *(source.evidence for source in columns.sources)]
    for table in tables:
        if offers(table, Abilities.copies) and have_copies(first := table.copies(known)).any():
            found.append(np.arange(len(rows.ids)))
            found[-1][known] = known[first]
    return replace(rows, copies=tuple(found)) if found else rows


def copies_note(n_copied: int, noun: str) -> Note:
    text = f"Copies were held out together: {counted(n_copied, noun)} each have the measurements of another."
    return Note("copies", "remark", text)


def copies_sentence(noun: str) -> str:
    return f"Known {noun}s that were copies of each other, with equal measurements, were held out together."
