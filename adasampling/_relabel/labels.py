"""Read labels of any type as class codes, and write codes back in that type."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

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
    try:
        codes, found = pd.factorize(values)
    except TypeError as error:
        raise AdaSamplingError(f"labels must be single values, such as text or integers: {error}.") from None
    blank = [code for code, label in enumerate(found) if isinstance(label, str) and not label.strip()]
    labelled = (codes >= 0) & ~np.isin(codes, blank)
    _, first, inverse = np.unique(codes[labelled], return_index=True, return_inverse=True)
    codes = np.full(len(values), -1)
    codes[labelled] = inverse
    first_rows = np.flatnonzero(labelled)[first]
    _require_classes(values.iloc[first_rows], int(labelled.sum()))
    return GivenLabels(values, codes, first_rows)


def _require_classes(classes: pd.Series, n_labelled: int) -> None:
    if len(classes) < 2:
        found = f"only one class, {first_few(classes)}" if len(classes) else "no label at all"
        raise AdaSamplingError(f"labels has {found}, and at least two classes are needed.")
    if len(classes) == n_labelled or len(classes) > max(20, n_labelled / 2):
        row, label = next(iter(classes.items()))
        raise AdaSamplingError(
            f"labels has {len(classes):,} different values among {counted(n_labelled, 'labelled row')} "
            f"(row {quote(row)} has {quote(label)}), so they look like ids or measurements, not classes."
        )
