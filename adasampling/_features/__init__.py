"""Preparing a table's columns, for ranking and relabelling alike. Nothing here looks at a label."""

from adasampling._features.cleaning import Cleaned, cleaned_columns, dense_columns
from adasampling._features.components import principal_components
from adasampling._features.moments import column_extremes, column_moments, column_sums, double_blocks

__all__ = [
    "Cleaned",
    "cleaned_columns",
    "column_extremes",
    "column_moments",
    "column_sums",
    "dense_columns",
    "double_blocks",
    "principal_components",
]
