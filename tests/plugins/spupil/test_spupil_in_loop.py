import anndata
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_validate

import adasampling as ada
from adasampling_spupil import SPUPIL, in_loop


@pytest.fixture
def fits(monkeypatch):
    """The regular and privileged rows of every fit that takes place."""
    seen = []
    fit = SPUPIL.fit

    def recording(self, X, y, X_privileged=None):
        seen.append((np.array(X), np.array(X_privileged)))
        return fit(self, X, y, X_privileged)

    monkeypatch.setattr(SPUPIL, "fit", recording)
    return seen


def assert_rows_stayed_together(fits, sample):
    assert fits
    for X, privileged in fits:
        rows = [np.flatnonzero((row == sample.X).all(axis=1)).item() for row in X]
        assert_array_equal(privileged, sample.privileged[rows])


def short_loop():
    return ada.AdaSamplingClassifier("spupil", n_estimators=2, n_rounds=2, random_state=0)


def test_in_the_loop_every_unlabeled_row_is_negative_and_the_classes_weigh_the_same(sample):
    model = in_loop(random_state=0).fit(sample.X, sample.y, sample.privileged)
    assert_array_equal(model.reliable_negative_, sample.y == 0)
    assert model.space_weights_ == {}
    probability = model.predict_proba(sample.X)[:, 1]
    class_means = [probability[sample.y == label].mean() for label in (0, 1)]
    assert np.mean(class_means) == pytest.approx(0.5, abs=0.05)


def test_the_loop_settings_can_be_overridden():
    assert in_loop(reliable_fraction=0.8, C=2).get_params().items() >= {
        ("reliable_fraction", 0.8),
        ("C", 2),
        ("calibration", "balanced"),
    }


def test_adaSample_matches_privileged_rows_by_name(sample, fits):
    ids = pd.Index([f"gene{row}" for row in range(len(sample.y))])
    X, privileged = pd.DataFrame(sample.X, ids), pd.DataFrame(sample.privileged, ids)
    arguments = ids[sample.y == 1], ids[sample.y == 0], X, X, "spupil"
    scores = ada.adaSample(*arguments, privileged=privileged.iloc[::-1])
    assert_rows_stayed_together(fits, sample)
    assert roc_auc_score(sample.truth, scores["P"]) > 0.8
    with pytest.warns(ada.AdaSamplingWarning, match="gene0"):
        ada.adaSample(*arguments, privileged=privileged.iloc[1:])


def test_the_estimator_uses_privileged_features_to_fit_and_not_to_predict(sample, draw):
    new = draw(300, seed=1)
    probability = short_loop().fit(sample.X, sample.y, X_privileged=sample.privileged).predict_proba(new.X)
    assert roc_auc_score(new.truth, probability[:, 1]) > 0.85
    assert np.abs(probability - short_loop().fit(sample.X, sample.y).predict_proba(new.X)).max() > 1e-3


@pytest.mark.parametrize("slot", ["obsm", "layers"])
def test_privileged_features_may_be_named_in_an_anndata(sample, slot):
    privileged = np.tile(sample.privileged, 2)
    adata = anndata.AnnData(sample.X, **{slot: {"assay": privileged}})
    expected = short_loop().fit(sample.X, sample.y, X_privileged=privileged).predict_proba(sample.X)
    assert_allclose(short_loop().fit(adata, sample.y, X_privileged="assay").predict_proba(adata), expected)


def test_threads_leave_the_result_unchanged(sample):
    results = [
        short_loop()
        .set_params(n_jobs=n_jobs)
        .fit(sample.X, sample.y, sample.privileged)
        .predict_proba(sample.X)
        for n_jobs in (1, 2)
    ]
    assert_array_equal(*results)


@pytest.mark.parametrize("make_model", [short_loop, lambda: SPUPIL(random_state=0)], ids=["in loop", "alone"])
def test_privileged_rows_follow_the_folds(sample, fits, make_model):
    params = {"X_privileged": sample.privileged}
    cross_validate(make_model(), sample.X, sample.y, cv=3, params=params, error_score="raise")
    assert len(fits) >= 3
    assert_rows_stayed_together(fits, sample)
