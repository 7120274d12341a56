"""Errors that depend on the features, and the options that set the strictness."""

import inspect

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_breast_cancer
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

import adasampling as ada
from adasampling._relabel import LabelOptions
from adasampling._relabel.noise_model import strictness
from adasampling._relabel.reference.space import Space


def two_classes(apart):
    rng = np.random.default_rng(0)
    truth, X = np.arange(600) % 2, rng.normal(size=(600, 5))
    X[:, 0] += apart * (truth - 0.5)
    return X, truth, rng


def test_errors_at_a_boundary_are_counted_and_caught():
    X, truth, rng = two_classes(5)
    wrong = (np.abs(X[:, 0]) < 2) & (rng.random(600) < 0.4)
    result = ada.relabel(X, truth ^ wrong)
    assert result.attrs["noise_rate"] == pytest.approx(wrong.mean(), abs=0.02)
    assert result["flagged"][wrong].mean() > 0.9
    assert result["flagged"][~wrong].mean() < 0.02


def test_overlap_is_not_taken_for_errors():
    X, truth, _ = two_classes(2.5)
    assert np.mean((X[:, 0] > 0) != truth) > 0.09
    assert ada.relabel(X, truth)["flagged"].mean() <= 0.01


@pytest.mark.parametrize(("rate", "count"), [(0, 0), (0.05, 9), (0.1, 18), (0.5, 18)])
def test_noise_rate_flags_that_share_but_only_disputed_rows(cells, rate, count):
    result = ada.relabel(cells.table, cells.given, noise_rate=rate, n_estimators=5)
    assert result["flagged"].sum() == result["flagged"][cells.wrong].sum() == count
    assert result.attrs["noise_rate"] == rate


def test_a_shifted_batch_is_moved_back_before_it_is_judged(cells):
    batch = np.arange(180) // 2 % 2
    # The second batch's B cells lie where the first batch's NK/T cells do.
    shifted = (cells.table + np.outer(batch, [-5, 5, 0, 0, 0, 0])).assign(batch=batch)
    assert ada.relabel(shifted, cells.given, batch="batch")["suggested"].tolist() == cells.truth.tolist()


def test_batches_of_one_class_each_keep_their_differences(cells):
    assert (
        ada.relabel(cells.table, cells.given, batch=cells.truth)["flagged"].tolist() == cells.wrong.tolist()
    )


def test_the_same_evidence_weighs_more_in_a_batch_with_many_errors():
    X, truth, rng = two_classes(3)
    sloppy = np.arange(600) >= 300
    labels = truth ^ (sloppy & (rng.random(600) < 0.3))
    X[[0, 300]], labels[[0, 300]] = [0.5, 0, 0, 0, 0], 0
    doubt = ada.fit_labels(X, labels, batch=sloppy).probabilities[1]
    assert doubt[300] > 2 * doubt[0]


def test_another_models_predictions_replace_the_features(cells):
    noise = pd.DataFrame(np.random.default_rng(1).normal(size=(180, 3)), cells.table.index)
    predictions = pd.get_dummies(pd.Series(cells.truth, cells.table.index)) * 0.85 + 0.05
    for form in (predictions.iloc[::-1, ::-1], predictions.to_numpy()):
        result = ada.relabel(noise, cells.given, probabilities=form, n_estimators=2)
        assert result["suggested"].tolist() == cells.truth.tolist()


def test_label_quality_is_low_for_a_class_under_two_wrong_names(cells):
    labels = np.where(cells.truth == "mono", np.array(["B", "NK/T"])[np.arange(180) % 2], cells.truth)
    quality = ada.relabel(cells.table, labels)["label_quality"]
    assert quality[120:].max() < quality[:120].quantile(0.1)


@pytest.mark.parametrize("shape", [(300, 20), (60, 400)])
def test_features_without_signal_change_no_label(shape):
    rng = np.random.default_rng(0)
    X, labels = rng.normal(size=shape), rng.choice(4, shape[0], p=[0.1, 0.2, 0.3, 0.4])
    with pytest.warns(ada.AdaSamplingWarning, match="no label was changed"):
        model = ada.fit_labels(X, labels, noise_rate=0.2)
    assert model.table["suggested"].tolist() == labels.tolist()
    assert not model.has_signal
    assert "chance" in model.verdict
    with pytest.warns(ada.AdaSamplingWarning, match="guesses"):
        assert model.predict(X, batch=False)["confidence"].max() < 0.5


@pytest.mark.parametrize("seed", range(3))
def test_signal_is_found_in_components_with_two_labels_in_five_wrong(seed):
    X, truth = load_breast_cancer(return_X_y=True)
    wrong = np.random.default_rng(seed).permutation(569) < 228
    result = ada.relabel(PCA(20).fit_transform(scale(X)), truth ^ wrong, n_estimators=6)
    assert np.mean(result["suggested"] == truth) > 0.7


def test_the_telling_column_keeps_its_weight_with_two_labels_in_five_wrong():
    X, truth, rng = two_classes(4)
    given = truth ^ (rng.permutation(600) < 240)
    assert Space.fit(X, given).points(X)[:, 0].var() > 0.6


def test_signal_is_found_where_the_class_means_agree():
    X = np.random.default_rng(0).uniform(-1, 1, (300, 2))
    truth, wrong = X.prod(axis=1) > 0, np.arange(300) % 10 == 0
    assert ada.relabel(X, truth ^ wrong)["flagged"][wrong].mean() > 0.6


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"noise_rate": 15}, "noise_rate must be a number from 0 to 1, not 15"),
        ({"max_novelty": "high"}, "max_novelty must be a number"),
        ({"n_estimators": 0}, "n_estimators must be a whole number"),
        ({"batch": [None] + ["a"] * 179}, "batch is missing for 1 row: 'c0'"),
        ({"batch": "a"}, "not batches"),
        ({"probabilities": np.full((180, 2), 0.5)}, "one column for each of the 3 classes"),
        ({"probabilities": np.ones((180, 3))}, "sum to 1, and row 'c0'"),
        ({"use_raw": True}, "needs an AnnData with .raw"),
    ],
)
def test_unusable_options(cells, options, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.relabel(cells.table, cells.given, **options)


def test_tl_relabel_has_the_types_of_the_options_that_it_passes_on():
    _, _, *options = inspect.signature(ada.relabel).parameters.values()
    assert {option.name: option.annotation for option in options} == LabelOptions.__annotations__


@pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
@settings(max_examples=20)
@given(st.lists(st.sampled_from([0, 1, 2, None]), max_size=40), st.integers(1, 4), st.sampled_from([0, 2, 8]))
def test_any_small_table_gives_a_consistent_result(more, width, apart):
    labels = pd.Series([0, 0, 1, *more], dtype="Int64")
    X = (
        np.random.default_rng(0).normal(size=(len(labels), width))
        + apart * labels.fillna(1).to_numpy(int)[:, None]
    )
    model = ada.fit_labels(X, labels, n_estimators=3, n_rounds=1)
    table = model.table
    np.testing.assert_allclose(model.probabilities.sum(axis=1), 1)
    np.testing.assert_allclose(model.confusion.sum(axis=1), 1)
    assert table["flagged"].tolist() == (table["suggested"] != labels).fillna(False).tolist()
    assert table["confidence"].tolist() == [model.probabilities.at[at] for at in table["suggested"].items()]
    assert table["novelty"].between(0, 1).all()
    assert table["label_quality"].dropna().between(0, 1).all()


@pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
@pytest.mark.parametrize("tiny", [[], [2, 2]])
def test_a_few_plain_errors_are_corrected_whatever_tiny_classes_exist(tiny):
    rng, n_classes = np.random.default_rng(0), 4 + len(tiny)
    truth = np.repeat(np.arange(n_classes), [250] * 4 + tiny)
    X = rng.normal(size=(len(truth), 10)) + 8 * np.eye(10)[truth]
    labels, wrong = truth.copy(), rng.choice(1000, 30, replace=False)
    labels[wrong] = (truth[wrong] + rng.integers(1, n_classes, 30)) % n_classes
    assert (ada.relabel(X, labels)["suggested"] == truth)[wrong].sum() >= 27


def test_rows_on_a_bridge_between_classes_are_flagged_less_for_their_mixing(monkeypatch):
    rng, truth = np.random.default_rng(0), np.arange(600) % 2
    X = rng.normal(size=(600, 10))
    X[:, 0] = np.where(rng.random(600) < 0.15, rng.normal(size=600), np.where(truth, 3, -3) + 0.3 * X[:, 0])
    allowing = ada.relabel(X, truth, n_estimators=6)["flagged"].sum()
    monkeypatch.setattr(strictness, "_BOUNDARY_OVERLAP", 0)
    assert allowing + 3 < ada.relabel(X, truth, n_estimators=6)["flagged"].sum()


def test_the_verdict_explains_shares_of_wrong_labels_that_differ(cells):
    X, truth, _ = two_classes(1.5)
    model = ada.fit_labels(X, truth, n_estimators=4)
    doubted = 1 - model.probabilities.to_numpy()[np.arange(600), truth].mean()
    assert f"labelled rows ({model.table['flagged'].mean():.1%})" in model.verdict
    assert f"gives {doubted:.1%}, as in the confusion" in model.verdict
    assert f"can inflate, was {model.settings['noise_rate']:.1%}" in model.verdict
    close = ada.fit_labels(cells.table, cells.given, n_estimators=4).verdict
    assert close.count("%") == 2
    assert "so the two differ a little" in close


def test_probabilities_in_the_wrong_order_are_blamed_and_not_the_features(cells):
    shuffled = np.eye(3)[np.random.default_rng(0).integers(3, size=180)]
    with pytest.warns(ada.AdaSamplingWarning, match="order of their rows and columns"):
        model = ada.fit_labels(cells.table, cells.given, probabilities=shuffled, n_estimators=2)
    assert model.verdict.startswith("The given probabilities do not")
