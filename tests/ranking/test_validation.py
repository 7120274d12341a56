import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score
from sklearn.naive_bayes import GaussianNB

import adasampling as ada
from adasampling._ranking.validation import deal_folds, figures, ranks_among

scores = st.lists(st.integers(0, 5), min_size=1, max_size=20).map(np.array)


def windows(count, seed=0):
    letters = np.random.default_rng(seed).choice(list("ACDEFGHIKLMNPQRSTVWY"), (count, 13))
    letters[:, 6] = "S"
    return letters


@given(scores, scores)
def test_the_auroc_is_scikit_learns_and_lies_in_its_interval(positives, others):
    auroc, low, high, *_ = figures(ranks_among(positives, others), np.arange(len(positives)), len(others))
    truth = np.repeat([1, 0], [len(positives), len(others)])
    assert auroc == pytest.approx(roc_auc_score(truth, np.r_[positives, others]))
    assert 0 <= low <= auroc <= high <= 1


@given(scores, st.integers(2, 6), st.integers(0, 99))
def test_groups_stay_whole_and_no_fold_is_left_empty(groups, n_folds, seed):
    folds = deal_folds(groups, n_folds, seed)
    assert len(set(zip(groups, folds, strict=True))) == len(set(groups))
    assert len(set(folds)) == min(n_folds, len(set(groups)))


@pytest.mark.parametrize("n_columns", [3, 320])
def test_random_positives_show_no_signal_though_motif_and_signature_learn_from_labels(quick, n_columns):
    rng = np.random.default_rng(0)
    sets = {draw: rng.choice(300, 24, replace=False) for draw in range(10)}
    sequences = [*map("".join, windows(300))]
    rankings = ada.prioritize_sets(rng.normal(size=(300, n_columns)), sets, sequences=sequences, **quick)
    assert np.mean([r.validation["auroc"].iloc[0] for r in rankings.values()]) == pytest.approx(0.5, abs=0.07)
    assert sum("no evidence of signal" in ranking.verdict for ranking in rankings.values()) >= 9


def test_groups_keep_near_copies_from_vouching_for_each_other(quick):
    rng = np.random.default_rng(0)
    protein = np.arange(400) // 4
    X = rng.normal(size=(100, 30))[protein] + rng.normal(size=(400, 30)) / 20
    leaky, honest = (ada.prioritize(X, range(48), groups=g, **quick | {"cv": 4}) for g in (None, protein))
    assert leaky.validation["auroc"].iloc[0] > 0.9
    assert not honest.has_signal


def test_a_background_of_lookalikes_takes_the_signal_away(study, quick):
    ranking = ada.prioritize(study.table, study.known, background=study.hidden, **quick)
    assert (ranking.settings["n_compared"], len(ranking.table), ranking.has_signal) == (20, 200, False)


def test_given_folds_are_followed(study, quick):
    study.table.iloc[:10] *= -1
    kinds_apart = dict(zip(study.known, np.arange(20) // 10, strict=True))
    ranking = ada.prioritize(study.table, study.known, **quick | {"cv": kinds_apart})
    assert ranking.validation["auroc"].iloc[0] < 0.2


class SharpOnAdaptedDraws(GaussianNB):
    """Useless unless its unlabeled rows are high in the last column, where its own weights send the draws."""

    def fit(self, X, y):
        self.adapted_ = X[y == 0, -1].mean() > 0.4
        return super().fit(X[:, :-1], y)

    def predict_proba(self, X):
        high = np.clip(0.5 + X[:, -1] / 2, 0.01, 0.99)
        blind = np.column_stack([high, 1 - high])
        return 0.1 * blind + 0.9 * super().predict_proba(X[:, :-1]) if self.adapted_ else blind


def test_rounds_are_used_only_where_held_out_positives_favour_them(study, monkeypatch):
    monkeypatch.setattr("adasampling._ranking.learner.ADAPTIVE_ROUNDS", 1)
    options = {"cv": None, "n_estimators": 2, "sample_factor": 10}
    helped, unaffected = (
        ada.prioritize(study.table, study.known + study.hidden, classifier=classifier, **options).settings
        for classifier in (SharpOnAdaptedDraws(), GaussianNB())
    )
    assert (helped["n_rounds"], unaffected["n_rounds"]) == (1, 0)


def test_sequences_alone_find_a_motif_in_any_case_and_padding(quick):
    letters = windows(400)
    letters[:40, [1, 3]] = "R"
    letters[5, -2:] = "_"
    table = pd.DataFrame({"window": [*map("".join, letters)]})
    ranking = ada.prioritize(table, range(20), sequences="window", **quick)
    assert ranking.table.loc[range(20, 40), "rank"].max() < 60
    assert set(ranking.motif.stack().nlargest(2).index) == {(-5, "R"), (-3, "R")}
    lowered = ada.prioritize(table.map(str.lower), range(20), sequences="window", **quick)
    assert lowered.table.equals(ranking.table)


@pytest.mark.parametrize(("window", "problem"), [("ASTA", "odd number"), ("AS(ph)A", "other than letters")])
def test_a_bad_window_names_its_row(study, window, problem):
    with pytest.raises(ada.AdaSamplingError, match=f"row 'G199'.*{problem}"):
        ada.prioritize(study.table, study.known, sequences=["ASA"] * 199 + [window])
