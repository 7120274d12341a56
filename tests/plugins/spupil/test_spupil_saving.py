"""The save hook."""

import h5py
import numpy as np
import pandas as pd
import pytest
from anndata.io import read_elem, write_elem
from sklearn.exceptions import NotFittedError

from adasampling import AdaSamplingError
from adasampling_spupil import SPUPIL


@pytest.mark.parametrize("settings", [{}, {"kernel": "linear"}, {"kernel": "linear", "rank": 2}], ids=str)
def test_a_model_read_from_hdf5_predicts_the_same(sample, settings, tmp_path):
    X, y = pd.DataFrame(sample.X, columns=list("abcd")), np.where(sample.y, "known", "other")
    model = SPUPIL(pos_label="known", bandwidth=2, random_state=0, **settings).fit(X, y, sample.privileged)
    with h5py.File(tmp_path / "model.h5", "w") as file:
        write_elem(file, "model", model.to_arrays())
        loaded = SPUPIL.from_arrays(read_elem(file["model"]))
    np.testing.assert_array_equal(loaded.predict_proba(X), model.predict_proba(X))
    assert loaded.predict(X).tolist() == model.predict(X).tolist()
    with pytest.raises(AdaSamplingError, match="same order"):
        loaded.predict(X[list("badc")])


def test_an_unfitted_model_has_no_arrays():
    with pytest.raises(NotFittedError):
        SPUPIL().to_arrays()
