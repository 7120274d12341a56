"""Which positives are held out together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from adasampling._messages import counted, first_few, quote
from adasampling._notes import Note
from adasampling._ranking.copies import copies_note
from adasampling._ranking.positives import FEWEST_TO_VALIDATE, NEVER_HELD_OUT, PositiveSet
from adasampling._ranking.rows import Rows
from adasampling._ranking.validation import deal_folds
from adasampling.errors import AdaSamplingError


def with_folds(rows: Rows, sets: Sequence[PositiveSet], seed: int) -> list[PositiveSet]:
    """Deal the folds of these sets together, so that a row held out of one is held out of all."""
    cv = rows.options["cv"]
    sets = [replace(own, groups=rows.groups_of(own.rows)) for own in sets] if rows.copies else sets
    known = np.unique(np.concatenate([own.rows for own in sets]))
    if isinstance(cv, Mapping | pd.Series):
        fold_of = _given_folds(rows, cv, known)
        return [_checked_folds(rows, replace(own, folds=fold_of[own.rows])) for own in sets]
    if not cv:
        return list(sets)
    places = [np.searchsorted(known, own.rows) for own in sets]
    folds = deal_folds(rows.groups_of(known), cv, seed, places)
    return [_dealt(rows, replace(own, folds=folds[at])) for own, at in zip(sets, places, strict=True)]


def _dealt(rows: Rows, own: PositiveSet) -> PositiveSet:
    n_groups = len(np.unique(own.groups))
    if n_groups >= FEWEST_TO_VALIDATE and np.ptp(own.folds):
        return replace(_noting_copies(rows, own), validated=True)
    found = counted(len(own.rows), "positive")
    found += f" in {counted(n_groups, 'group')}" if n_groups < len(own.rows) else ""
    text = f"Too few to validate: {found}, where {FEWEST_TO_VALIDATE} are needed."
    text += " Copies, which have equal measurements, count as one." * bool(rows.n_copied(own.rows))
    return replace(own, notes=[*own.notes, Note("folds", "warning", text)])


def _noting_copies(rows: Rows, own: PositiveSet) -> PositiveSet:
    n_copied = rows.n_copied(own.rows)
    return replace(own, notes=[*own.notes, copies_note(n_copied, "positive")]) if n_copied else own


def _given_folds(rows: Rows, cv: Mapping[Any, Any] | pd.Series, positives: np.ndarray) -> np.ndarray:
    found, fold_of, wanted = rows.match(cv.keys()).found, dict[Any, Any](), set(rows.ids[positives])
    for given, fold in cv.items():
        if not pd.api.types.is_scalar(fold):
            raise AdaSamplingError("cv must map each positive's id to one fold, such as a number.")
        if given not in found or pd.isna(fold):
            continue
        if fold_of.setdefault(found[given], fold) != fold and found[given] in wanted:
            raise AdaSamplingError(f"cv gives {quote(found[given])} two different folds.")
    named, folds = rows.rows_of(list(fold_of)), np.full(len(rows.ids), NEVER_HELD_OUT)
    folds[named] = pd.factorize(pd.Series([fold_of[known] for known in rows.ids[named]], dtype=object))[0]
    return folds


def _checked_folds(rows: Rows, own: PositiveSet) -> PositiveSet:
    ids, texts = rows.ids[own.rows], []
    always_known = ids[own.folds == NEVER_HELD_OUT]
    if len(always_known) == len(ids):
        raise AdaSamplingError(f"cv gives a fold to none of the {counted(len(ids), 'positive')}.")
    if not np.ptp(own.folds):
        raise AdaSamplingError("cv puts every positive in one fold, which leaves none to learn from.")
    if len(always_known):
        texts.append(
            f"cv gives no fold to {counted(len(always_known), 'positive')}, which every fold learns from: "
            f"{first_few(always_known)}."
        )
    if (split := _parted(own.folds, own.groups)).any():
        texts.append(
            f"cv parts positives of one group, which flatters the validation: {first_few(ids[split])}."
        )
    if any(_parted(own.folds, codes[own.rows]).any() for codes in rows.copies):
        texts[-1] += " Copies, which have equal measurements, are one group."
    else:
        own = _noting_copies(rows, own)
    notes = [Note("folds", "warning", text) for text in texts]
    return replace(own, validated=True, notes=[*own.notes, *notes])


def _parted(folds: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return pd.Series(folds).groupby(groups).transform("nunique").to_numpy() > 1
