"""Read labels of any type as class codes, and write codes back in that type."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from adasampling._inputs import LabelledMatrix, row_slices
from adasampling._messages import counted, first_few, quote
from adasampling.errors import AdaSamplingError


@dataclass(frozen=True)
class GivenLabels:
    values: pd.Series
    codes: np.ndarray
    """Classes are numbered as they first appear, so their names cannot affect a result. −1: no label."""
    first_rows: np.ndarray

    def named(self, codes: np.ndarray) -> pd.api.extensions.ExtensionArray:
        return self.values.array.take(self.first_rows[codes])


def read_labels(values: pd.Series) -> GivenLabels:
    codes, found = pd.factorize(values)
    blank = [code for code, label in enumerate(found) if isinstance(label, str) and not label.strip()]
    labelled = (codes >= 0) & ~np.isin(codes, blank)
    _, first, inverse = np.unique(codes[labelled], return_index=True, return_inverse=True)
    codes = np.full(len(values), -1)
    codes[labelled] = inverse
    first_rows = np.flatnonzero(labelled)[first]
    _require_classes(values.iloc[first_rows], int(labelled.sum()))
    return GivenLabels(values, codes, first_rows)


def columns_like(given: GivenLabels, matrix: LabelledMatrix) -> pd.Index:
    """Return the columns of a dense table that have one value for each class, and no value for two."""
    if sparse.issparse(matrix.values):
        return matrix.columns[:0]
    by_class, rows = np.asarray(matrix.values[given.first_rows]), np.flatnonzero(given.codes >= 0)
    alike = np.flatnonzero(np.diff(np.sort(by_class, axis=0), axis=0).all(axis=0))
    for part in row_slices(len(rows), len(alike)):
        block = matrix.values[np.ix_(rows[part], alike)]
        alike = alike[(block == by_class[np.ix_(given.codes[rows[part]], alike)]).all(axis=0)]
    return matrix.columns[alike]


def _require_classes(classes: pd.Series, n_labelled: int) -> None:
    if len(classes) < 2:
        found = f"only one class, {first_few(classes)}" if len(classes) else "no label at all"
        raise AdaSamplingError(f"labels has {found}, and at least two classes are needed.")
    if (twins := classes[classes.astype(str).duplicated(keep=False).to_numpy()]).size:
        raise AdaSamplingError(f"labels has classes that differ only in type: {first_few(twins)}.")
    if len(classes) == n_labelled or len(classes) > max(20, n_labelled / 2):
        row, label = next(iter(classes.items()))
        raise AdaSamplingError(
            f"labels has {len(classes):,} different values among {counted(n_labelled, 'labelled row')} "
            f"(row {quote(row)} has {quote(label)}), so they look like ids or measurements, not classes."
        )
