"""The fully labelled tables on which a benchmark runs."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from adasampling import datasets
from adasampling._inputs import as_matrix, binary_labels, class_labels, row_values, stored_under
from adasampling._messages import first_few, quote
from adasampling.errors import AdaSamplingError

_BUNDLED = {
    "Breast": (datasets.brca, "malignant"),
    "Ionosphere": (datasets.ionosphere, "bad"),
    "Sonar": (datasets.sonar, "rock"),
    "WDBC": (datasets.wdbc, "malignant"),
    "Pima": (datasets.pima, "diabetic"),
}
DATASETS = tuple(_BUNDLED)


@dataclass(frozen=True)
class LabelledRows:
    """Features, and which rows are truly positive."""

    values: Any
    truth: np.ndarray
    pos_label: Any


def bundled_table(name: str) -> LabelledRows:
    load, pos_label = _BUNDLED[name]
    return labelled_table(load(), "cla", pos_label)


def labelled_table(
    data: Any, labels: Any, pos_label: Any, layer: str | None = None, use_rep: str | None = None
) -> LabelledRows:
    """With ``pos_label``, every other class is negative."""
    if labels is None:
        raise AdaSamplingError("data needs labels: a column's name, or the true class of each row.")
    if isinstance(labels, str) and isinstance(data, pd.DataFrame):
        stored_under(data, labels, "data", "column ")
    matrix = as_matrix(data, name="data", layer=layer, use_rep=use_rep, exclude=[labels]).require_finite()
    values = row_values(matrix, labels, "labels")
    if (missing := values.index[values.isna()]).size:
        raise AdaSamplingError(
            f"Every row needs its true class, but labels has none for {first_few(missing)}."
        )
    classes, codes = class_labels(values)
    if pos_label is None:
        if len(classes) > 2:
            raise AdaSamplingError(f"Say with pos_label which of {first_few(classes)} marks the positives.")
        pos_label = classes[binary_labels(values)[1]]
    elif pos_label not in classes.tolist():
        raise AdaSamplingError(f"pos_label is {quote(pos_label)}, but labels holds {first_few(classes)}.")
    return LabelledRows(matrix.values, codes == classes.tolist().index(pos_label), pos_label)
