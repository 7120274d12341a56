"""``sample_weight``, and labels and weights that come with row names."""

import anndata
import numpy as np
import pandas as pd
import pytest

import adasampling as ada
from adasampling._engine import NoiseScheme, PUScheme
from adasampling._random import Stream

NAMES = pd.Index([f"cell{row}" for row in range(150)])
WEIGHTS = 1.0 + np.arange(150) % 3


def scores(model, X, y, weights=None, tested=None):
    return model.fit(X, y, sample_weight=weights).predict_proba(X if tested is None else tested)


@pytest.mark.parametrize("settings", [{}, {"prior": 0.4}, {"threshold": "auto"}], ids=str)
def test_equal_weights_change_nothing_and_zero_leaves_a_row_out(make, small, settings):
    model, kept = make("ridge-logit", **settings), np.arange(150) % 5 > 0
    expected = scores(model, small.X[kept], small.y[kept], tested=small.X), model.threshold_
    spoilt = np.where(kept[:, None], small.X, -small.X)
    np.testing.assert_allclose(scores(model, spoilt, small.y, 0.3 * kept, small.X), expected[0], atol=1e-6)
    assert model.threshold_ == pytest.approx(expected[1], abs=1e-6)
    assert kept[np.concatenate(model.estimators_samples_)].all()


def test_light_wrong_positives_lose_their_pull(make, small):
    wrong = np.arange(150) >= 120
    model = make("ridge-logit")
    plain = scores(model, small.X, small.y | wrong)[60:, 1].mean()
    assert scores(model, small.X, small.y | wrong, np.where(wrong, 0.01, 1))[60:, 1].mean() < plain - 0.1


@pytest.mark.parametrize("noisy", [False, True])
def test_rows_are_drawn_in_proportion_to_their_weights(noisy):
    labels, weights = np.arange(12) // 6, np.tile([0.0, 0.5, 1.5], 4)
    scheme = (
        NoiseScheme(labels, 1, None, row_weights=weights)
        if noisy
        else PUScheme(labels == 1, 1, None, row_weights=weights)
    )
    pools, stream = scheme.pools(np.ones(12)), Stream(1)
    drawn = np.concatenate([pool.sample(stream) for _ in range(1000) for pool in pools])
    np.testing.assert_allclose(np.bincount(drawn) / 1000, weights, rtol=0.12)


def test_elkan_noto_counts_a_heavier_class_as_more_rows(small):
    model = ada.ElkanNotoClassifier("ridge-logit", classifier_params={"C": 10}, random_state=0)
    repeats = 1 + 2 * small.y
    repeated = model.fit(small.X.repeat(repeats, axis=0), small.y.repeat(repeats)).label_frequency_
    assert model.fit(small.X, small.y, sample_weight=repeats).label_frequency_ == pytest.approx(
        repeated, abs=0.04
    )
    assert model.fit(small.X, small.y).label_frequency_ < repeated - 0.15


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        (np.ones(3), "3 values, but needs one for each of 150 rows"),
        (-WEIGHTS, "negative"),
        (np.arange(150) >= 30, "class 1 has 0 rows"),
    ],
)
def test_unusable_weights_are_named(make, small, weights, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        make().fit(small.X, small.y, sample_weight=weights)


@pytest.mark.parametrize("mode", ["pu", "noise"])
def test_named_labels_and_weights_go_by_name(small, mode):
    model = ada.AdaSamplingClassifier("ridge-logit", mode=mode, n_estimators=1, n_rounds=1, random_state=0)
    expected = scores(model, small.X, small.y, WEIGHTS)
    table, y, weights = pd.DataFrame(small.X, NAMES), pd.Series(small.y, NAMES), pd.Series(WEIGHTS, NAMES)
    cells = anndata.AnnData(small.X, pd.DataFrame({"known": y, "weight": weights}))
    for given in [
        (table, y.iloc[::-1], weights.sort_values()),
        (table, pd.concat([pd.Series({"spare": 1}), y]), weights.iloc[::-1].to_dict()),
        (table, y.rename({"cell3": "renamed"}), WEIGHTS),
        (table, y.reset_index(drop=True), WEIGHTS),
        (table.reset_index(drop=True), y, weights),
        (cells, y.iloc[::-1], "weight"),
    ]:
        np.testing.assert_array_equal(scores(model, *given), expected)


def test_names_that_settle_nothing_are_reported(small):
    model = ada.AdaSamplingClassifier("ridge-logit", n_estimators=1, n_rounds=0, random_state=0)
    expected, table = scores(model, small.X, small.y), pd.DataFrame(small.X, NAMES)
    for X, names, message in [
        (table, NAMES.str.upper(), "different row names"),
        (pd.DataFrame(small.X, np.arange(150) * 2), np.arange(150) * 3, "different row names"),
        (pd.DataFrame(small.X), np.arange(150)[::-1], "same row numbers in different orders"),
    ]:
        with pytest.warns(ada.AdaSamplingWarning, match=message):
            np.testing.assert_array_equal(scores(model, X, pd.Series(small.y, names)), expected)
    with pytest.raises(ada.AdaSamplingError, match="not found among the rows of y: 'cell3'"):
        model.fit(table, pd.Series(small.y, NAMES).rename({"cell3": "renamed"}).iloc[::-1])
