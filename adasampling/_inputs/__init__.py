"""The one conversion of what users pass in: any container to a labelled matrix, rows and labels."""

from adasampling._inputs.alignment import aligned_columns, as_privileged, feature_weights_for
from adasampling._inputs.conversion import as_matrix, is_anndata, stored_under
from adasampling._inputs.labels import binary_labels, class_labels
from adasampling._inputs.matrix import LabelledMatrix
from adasampling._inputs.rows import as_mask, row_values, select_rows
from adasampling._inputs.source import RowSource, densified, loaded, row_slices, stacked

__all__ = [
    "LabelledMatrix",
    "RowSource",
    "aligned_columns",
    "as_mask",
    "as_matrix",
    "as_privileged",
    "binary_labels",
    "class_labels",
    "densified",
    "feature_weights_for",
    "is_anndata",
    "loaded",
    "row_slices",
    "row_values",
    "select_rows",
    "stacked",
    "stored_under",
]
