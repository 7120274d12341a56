"""Of rows that are copies, one is learnt from. Whatever leaves that one out then leaves them all out."""

import numpy as np
import pandas as pd

from adasampling._features import first_copies, have_copies
from adasampling._inputs import LabelledMatrix
from adasampling._messages import counted, first_few
from adasampling._notes import Note


def find_stand_ins(matrix: LabelledMatrix, codes: np.ndarray, n_jobs: int | None) -> np.ndarray:
    """For each row, return the labelled copy that stands for it, or else the row itself.

    Where copies disagree, one's label is drawn. Their majority would hide how often labels are wrong.
    """
    stand_ins, rows = np.arange(len(codes)), np.flatnonzero(codes >= 0)
    first = first_copies(matrix.source, rows, wary=False, n_jobs=n_jobs)
    copied = have_copies(first)
    copies = pd.DataFrame({"row": rows, "group": first, "label": codes[rows]})[copied]
    copies["row"] = copies.groupby(["group", "label"])["row"].transform("first")
    drawn = copies.iloc[np.random.default_rng(0).permutation(len(copies))].groupby("group")["row"].first()
    stand_ins[rows[copied]] = drawn[copies["group"]].to_numpy()
    # Every class needs a row to learn from.
    lost = rows[~np.isin(codes[rows], codes[stand_ins[rows]])]
    stand_ins[lost] = lost
    return stand_ins


def copies_notes(ids: pd.Index, codes: np.ndarray, stand_ins: np.ndarray) -> list[Note]:
    if not (n_copied := int(have_copies(stand_ins).sum())):
        return []
    text = (
        f"Copies were held out together: {counted(n_copied, 'labelled row')} each have the measurements of "
        "another, and were learnt from once."
    )
    if len(disputed := ids[np.isin(stand_ins, stand_ins[codes != codes[stand_ins]])]):
        text += f" Of these, {len(disputed):,} have a copy with another label: {first_few(disputed)}."
    return [Note("copies", "remark", text)]
