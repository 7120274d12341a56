"""Preparing a table's columns, for ranking and relabelling alike. Nothing here looks at a label."""

from adasampling._features.cleaning import Cleaning
from adasampling._features.components import principal_components
from adasampling._features.copies import first_copies, have_copies, joined_groups
from adasampling._features.moments import column_extremes, column_moments, column_sums
from adasampling._features.preparation import MOST_ROWS_SAMPLED, Preparation, Survey
from adasampling._features.scaling import Evening, Projection

__all__ = [
    "MOST_ROWS_SAMPLED",
    "Cleaning",
    "Evening",
    "Preparation",
    "Projection",
    "Survey",
    "column_extremes",
    "column_moments",
    "column_sums",
    "first_copies",
    "have_copies",
    "joined_groups",
    "principal_components",
]
