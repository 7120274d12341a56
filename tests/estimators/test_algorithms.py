"""What each algorithm draws, and what it reports."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import make_blobs
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import adasampling as ada


def test_samples_hold_every_positive_and_seldom_a_hidden_one(small):
    adapted, uniform = (
        ada.AdaSamplingClassifier(n_rounds=n, n_estimators=8, random_state=0).fit(small.X, small.y)
        for n in (5, 0)
    )
    for rows in adapted.estimators_samples_:
        assert sorted(rows[small.y[rows] == 1]) == list(range(30))
        assert len(rows) == 60
    hidden = small.truth & (small.y == 0)
    assert hidden[adapted.estimators_samples_].sum() < hidden[uniform.estimators_samples_].sum() / 2
    assert adapted.round_scores_[-1, hidden].mean() > adapted.round_scores_[0, hidden].mean()


def test_the_report_matches_the_fit(small):
    model = ada.AdaSamplingClassifier(n_estimators=3, n_rounds=3, random_state=0).fit(small.X, small.y)
    assert (model.n_rounds_, model.stop_reason_) == (3, "n_rounds")
    changes = np.abs(np.diff(model.round_scores_, axis=0, prepend=[small.y])).mean(axis=1)
    np.testing.assert_allclose(model.round_changes_, changes)
    np.testing.assert_allclose(model.sampling_weights_, np.where(small.y, 1, 1 - model.round_scores_[-1]))
    assert np.isnan(model.oob_scores_[:30]).all()
    for row in (40, 100, 149):
        members = zip(model.estimators_, model.estimators_samples_, strict=True)
        unseen = [member.predict_proba(small.X[[row]])[0] for member, rows in members if row not in rows]
        np.testing.assert_allclose(model.oob_scores_[row], np.mean(unseen, axis=0))


def test_tol_stops_at_the_first_small_change(small):
    model = ada.AdaSamplingClassifier(n_estimators=1, n_rounds=50, tol=0.03, random_state=0)
    *earlier, last = model.fit(small.X, small.y).round_changes_
    assert model.stop_reason_ == "tol"
    assert last < 0.03 <= min(earlier)


@pytest.mark.parametrize("seed", range(3))
def test_a_few_labels_never_reverse_the_ranking(seed):
    table = ada.datasets.wdbc()
    truth, X = (table.pop("cla") == "malignant").to_numpy(), table.to_numpy()
    rng = np.random.default_rng(seed)
    for draw in range(20):
        y = np.isin(np.arange(len(X)), rng.choice(np.flatnonzero(truth), 3 + draw % 3, replace=False))
        model = ada.AdaSamplingClassifier(random_state=draw, n_jobs=1).fit(X, y)
        assert roc_auc_score(truth[~y], model.predict_proba(X[~y])[:, 1]) > 0.5


@pytest.mark.parametrize("classifier", ["rbf-svm", "ridge-logit", "wKNN"])
def test_noise_mode_finds_wrong_labels_among_many_classes(classifier):
    X, truth = make_blobs(200, n_features=6, centers=5, random_state=0)
    wrong = np.arange(200) % 5 == 0
    names = np.array(list("abcde"))
    model = ada.AdaSamplingClassifier(classifier, mode="noise", n_estimators=2, n_rounds=3, random_state=0)
    model.fit(X, names[(truth + wrong * (1 + np.arange(200) % 4)) % 5])
    assert model.score(X, names[truth]) > 0.9
    assert roc_auc_score(wrong, -model.sampling_weights_) > 0.9


def test_noise_mode_keeps_a_class_of_one_row(small):
    y = np.where(np.arange(150) == 149, 2, small.truth)
    model = ada.AdaSamplingClassifier(mode="noise", n_estimators=2, n_rounds=2, random_state=0).fit(
        small.X, y
    )
    probabilities = model.predict_proba(small.X)
    assert probabilities.shape == (150, 3)
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)


@pytest.mark.parametrize(
    ("chosen", "message"),
    [
        ({"mode": "other"}, "mode must be one of"),
        ({"n_estimators": 0}, "n_estimators must be"),
        ({"n_rounds": -1}, "n_rounds must be"),
        ({"tol": 0}, "tol must be"),
        ({"sample_factor": 0}, "sample_factor must be"),
        ({"mode": "noise", "threshold": "auto"}, "needs mode='pu'"),
    ],
)
def test_bad_settings_are_named(small, chosen, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.AdaSamplingClassifier(**chosen).fit(small.X, small.y)


def test_bagging_draws_a_bootstrap_without_its_repeats(small):
    model = ada.BaggingPUClassifier("wKNN", random_state=0).fit(small.X, small.y)
    assert all(len(set(rows)) == len(rows) for rows in model.estimators_samples_)
    drawn = np.mean([len(rows) - 30 for rows in model.estimators_samples_])
    assert drawn == pytest.approx(120 * (1 - 1 / np.e), rel=0.05)


@pytest.mark.parametrize("max_samples", [None, 300])
def test_elkan_noto_recovers_the_labelling_rate(gaussians, max_samples):
    data = gaussians(0, 1000, 0.3, labelled=0.4, apart=8)
    model = ada.ElkanNotoClassifier("ridge-logit", max_samples=max_samples, random_state=0)
    model.fit(data.X, data.y)
    assert model.label_frequency_ == pytest.approx(0.4, abs=0.1)
    assert model.score(data.X, data.truth) > 0.95


def test_the_labelling_rate_is_at_least_the_labelled_share(small):
    model = ada.ElkanNotoClassifier(DummyClassifier(strategy="most_frequent")).fit(small.X, small.y)
    assert model.label_frequency_ == small.y.mean()


def test_privileged_rows_follow_their_rows_into_folds(make, small):
    class Checking(LogisticRegression):
        def fit(self, X, y, X_privileged):
            np.testing.assert_array_equal(X_privileged, -X)
            return super().fit(X, y)

    model = make(Checking(), threshold="auto").fit(small.X, small.y, X_privileged=-small.X)
    assert 0 < model.threshold_ < 1


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(
    kind=st.sampled_from([ada.AdaSamplingClassifier, ada.BaggingPUClassifier, ada.ElkanNotoClassifier]),
    counts=st.tuples(st.integers(2, 12), st.integers(2, 12)),
    scale=st.sampled_from([0, 1e-8, 1, 1e8]),
    max_samples=st.integers(2, 30),
)
def test_probabilities_are_valid_and_samples_bounded(kind, counts, scale, max_samples):
    y = np.repeat([0, 1], counts)
    X = scale * np.random.default_rng(max_samples).integers(3, size=(len(y), 2))
    model = kind(max_samples=max_samples, random_state=0, n_jobs=1).fit(X, y)
    probabilities = model.predict_proba(X)
    assert ((probabilities >= 0) & (probabilities <= 1)).all()
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    np.testing.assert_array_equal(model.predict(X), probabilities.argmax(axis=1))
    assert max(map(len, model.estimators_samples_)) <= max_samples
