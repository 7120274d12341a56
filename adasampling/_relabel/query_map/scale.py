"""Put a query on the reference's scale, or say that it is not."""

from dataclasses import replace

import numpy as np

from adasampling._features import Preparation
from adasampling._features.cleaning import ABSENT
from adasampling._notes import Note
from adasampling._relabel.reference.rows import loadings_of


def making_up_for_absent(preparation: Preparation) -> Preparation:
    """Columns that are filled with their averages would pull every component towards 0."""
    loadings, present = loadings_of(preparation), preparation.cleaning.places != ABSENT
    if loadings is None or present.all():
        return preparation
    share = np.square(loadings[present]).sum(axis=0).clip(0.25)
    return replace(preparation, scaling=replace(preparation.scaling, loadings=loadings / share))  # type: ignore[type-var]


def scale_notes(is_counts: bool, reference_is_counts: bool, noun: str) -> list[Note]:
    text = f"The {noun}s look like raw counts, and the reference did not. Normalise them as it was."
    return [Note("scale", "warning", text)] if is_counts and not reference_is_counts else []
