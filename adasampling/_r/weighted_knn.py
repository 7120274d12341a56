"""``weightedKNN``."""

import numpy as np
import pandas as pd

from adasampling._engine import Engine, Pool, mean_probabilities
from adasampling._inputs import aligned_columns, as_matrix, feature_weights_for, row_values
from adasampling._messages import counted, first_few, whole_number
from adasampling._registry.contract import Plugin
from adasampling._runtime import one_call
from adasampling._types import Data, FeatureWeights, PerRow
from adasampling.errors import AdaSamplingError


@one_call
def weightedKNN(
    train_mat: Data, test_mat: Data, cl: PerRow, k: int = 3, weights: FeatureWeights | None = None
) -> pd.DataFrame:
    """Return each class's share of the ``k`` nearest training rows, one column a class, in sorted order.

    ``cl`` has one class for each row of ``train_mat``; categories sort as R's levels do. The squared distance
    weighs each feature by ``weights`` (all 1 by default), and a tie goes to the earlier training row.
    """
    train = as_matrix(train_mat, name="train_mat").require_finite()
    test = as_matrix(test_mat, name="test_mat").require_finite()
    labels = row_values(train, cl, "cl")
    if labels.isna().any():
        raise AdaSamplingError(f"cl has no class for the rows {first_few(labels.index[labels.isna()])}.")
    if (k := whole_number("k", k)) > train.n_rows:
        raise AdaSamplingError(f"k is {k}, but train_mat has only {counted(train.n_rows, 'row')}.")
    codes, classes = pd.factorize(labels, sort=True)
    plugin = Plugin("adasampling:wKNN", {"k": k})
    engine = Engine(plugin, train.values, feature_weights=feature_weights_for(weights, train, "weights"))
    members = engine.fit([Pool(np.arange(train.n_rows), codes)], [1])
    shares = mean_probabilities(members, aligned_columns(test, train), n_jobs=None)
    return pd.DataFrame(shares, index=test.rows.copy(), columns=list(classes))
