"""The weights that a user gives to the positives."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from adasampling._messages import counted, first_few, quote
from adasampling._ranking.rows import Rows
from adasampling.errors import AdaSamplingError

# In place of 0, so that a fold whose positives all have no weight still has a mean.
_LEAST_WEIGHT = 1e-9


def row_weights(rows: Rows, given: Any, positives: np.ndarray) -> np.ndarray:
    """Return a weight for each row: at most 1 for the positives of any set, and 1 for the others."""
    if not isinstance(given, Mapping | pd.Series):
        raise AdaSamplingError(
            "weights must map each positive's id to a number, as a dictionary or a Series."
        )
    ids, stated = zip(*given.items(), strict=True) if len(given) else ((), ())
    found, by_id = rows.match(ids).found, dict[Any, float]()
    numbers = pd.to_numeric(pd.Series(stated, dtype=object), errors="coerce").to_numpy(float, na_value=np.nan)
    for id, value, number in zip(ids, stated, numbers, strict=True):
        if not 0 <= number < np.inf:
            raise AdaSamplingError(f"weights must be 0 or more, but that of {quote(id)} is {quote(value)}.")
        if id in found and by_id.setdefault(found[id], number) != number:
            raise AdaSamplingError(f"weights gives {quote(found[id])} two different weights.")
    positives = np.unique(positives)
    own = np.array([by_id.get(id, np.nan) for id in rows.ids[positives]])
    if len(lacking := rows.ids[positives[np.isnan(own)]]):
        raise AdaSamplingError(f"weights lacks {counted(len(lacking), 'positive')}: {first_few(lacking)}.")
    if not own.any():
        raise AdaSamplingError("weights are all 0, but at least one positive must weigh more.")
    weights = np.ones(len(rows.ids), np.float32)
    weights[positives] = np.maximum(own / own.max(), _LEAST_WEIGHT)
    return weights
