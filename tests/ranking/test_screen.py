import pickle
from collections import Counter
from dataclasses import replace

import anndata
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.naive_bayes import GaussianNB

import adasampling as ada
from adasampling import AdaSamplingError, AdaSamplingWarning
from adasampling._ranking.validation import deal_folds
from adasampling_robust.stack import Stack

IDS = pd.Index([f"G{number}" for number in range(360)])
MODULES = np.arange(360) // 30
SETS = {f"set {at}": IDS[at == MODULES][:12].tolist() for at in range(12)}


@pytest.fixture(scope="module")
def inputs():
    """Twelve modules of 30 genes, of which 12 are known. Most edges stay within a module."""
    rng = np.random.default_rng(0)
    within = rng.integers(0, 30, (1500, 2)) + 30 * rng.integers(0, 12, (1500, 1))
    edges = pd.DataFrame(IDS.to_numpy()[np.vstack([within, rng.integers(0, 360, (600, 2))])])
    return {
        "data": pd.DataFrame(rng.normal(size=(360, 3)), IDS),
        "evidence": [ada.evidence.Network(edges)],
        "cv": 3,
    }


@pytest.fixture(scope="module")
def found(inputs):
    return ada.screen(sets=SETS, n_jobs=1, **inputs)


def test_scores_compare_between_sets(found):
    assert (found.scores.shape, set(found.scores.dtypes)) == ((360, 12), {np.dtype("float32")})
    assert np.mean(found.best["best"] == [f"set {at}" for at in MODULES]) > 0.9
    ordered = np.sort(found.scores.to_numpy(), axis=1)
    np.testing.assert_array_equal(found.best[["score", "runner_up_score"]], ordered[:, [-1, -2]])
    assert found.validation.columns[:6].tolist() == [
        *("n_positives", "auroc", "auroc_low", "auroc_high", "recall_at_100", "has_signal")
    ]
    assert found.validation[["has_signal", "beats_fame"]].all(axis=None)
    assert found.settings["shared"]


def test_a_sets_ranking_has_the_screens_scores_and_validation(found):
    ranking = found["set 3"]
    np.testing.assert_array_equal(ranking.table["score"][IDS], found.scores["set 3"])
    assert ranking.validation["auroc"].iloc[0] == pytest.approx(
        found.validation.loc["set 3", "auroc"], abs=1e-3
    )
    np.testing.assert_allclose(
        ranking.model.predict(pd.DataFrame(0, IDS, range(3))).corr(found.scores["set 3"]), 1, atol=0.05
    )
    with pytest.raises(KeyError, match="There is no set 'nope'"):
        found["nope"]


def test_top_lists_candidates_and_the_network_every_row(found):
    top, network = found.top(4), found.to_network(4)
    scores = found.scores["set 5"]
    assert top[top["set"] == "set 5"]["id"].tolist() == scores.drop(SETS["set 5"]).nlargest(4).index.tolist()
    assert network[network["source"] == "set 5"]["target"].tolist() == scores.nlargest(4).index.tolist()
    assert (len(top), network.columns.tolist()) == (48, ["source", "target", "weight"])


def test_jobs_change_nothing(inputs, found):
    again = ada.screen(sets=SETS, n_jobs=2, **inputs)
    assert again.scores.equals(found.scores)
    assert again.validation.equals(found.validation)


def test_with_a_chosen_classifier_one_set_is_what_prioritize_gives(inputs):
    options = inputs | {"classifier": "lda", "n_estimators": 3, "n_rounds": 0}
    one, ranking = (
        ada.screen(sets={"a": SETS["set 0"]}, **options),
        ada.prioritize(positives=SETS["set 0"], **options),
    )
    np.testing.assert_allclose(one.scores["a"], ranking.table["score"][IDS], atol=1e-6)
    assert one.validation.loc["a", "auroc"] == ranking.validation["auroc"].iloc[0]


def test_overlapping_random_sets_show_no_signal(inputs):
    rng = np.random.default_rng(0)
    usual = rng.choice(IDS, 120, replace=False)
    sets = {draw: rng.choice(usual, 20, replace=False) for draw in range(30)}
    validation = ada.screen(sets=sets, n_jobs=1, **inputs | {"cv": 2}).validation
    assert validation["auroc"].mean() == pytest.approx(0.5, abs=0.06)
    assert validation["has_signal"].sum() <= 2


def test_unusable_sets_are_listed_in_one_warning(inputs):
    sets = {"good": SETS["set 0"], "small": IDS[:2], "large": IDS[:99], "foreign": ["x"], "empty": []}
    with pytest.warns(AdaSamplingWarning, match="Skipped 4 sets") as raised:
        result = ada.screen(sets=sets, max_positives=50, **inputs)
    assert (len(raised), list(result)) == (1, ["good"])
    assert "fewer than min_positives=5" in result.skipped["small"]
    assert "more than max_positives=50" in result.skipped["large"]
    with pytest.raises(AdaSamplingError, match="No set can be ranked"):
        ada.screen(sets={"small": IDS[:2]}, **inputs)


def test_a_set_whose_fit_fails_does_not_lose_the_others(study):
    class Picky(GaussianNB):
        def fit(self, X, y):
            if y.sum() == 7:
                raise ValueError("seven")
            return super().fit(X, y)

    sets = {"first": study.known, "seven": study.hidden[:7], "last": study.hidden}
    with pytest.warns(AdaSamplingWarning, match="seven"):
        assert list(ada.screen(study.table, sets, classifier=Picky(), n_estimators=1, cv=0)) == [
            "first",
            "last",
        ]


def test_ineligible_rows_get_no_score_and_candidates_cut_the_rows(inputs):
    sets = dict(list(SETS.items())[:2])
    result = ada.screen(sets=sets, eligible={"set 0": IDS[:100]}, candidates=IDS[90:110], **inputs)
    assert result.scores.notna().sum().tolist() == [10, 20]
    assert set(result["set 0"].table.index) == set(IDS[90:100])
    assert result.best["runner_up"].isna().sum() == 10
    assert result["set 0"].settings["n_compared"] == 88


def test_too_many_sets_are_refused_at_once(study):
    with pytest.raises(AdaSamplingError, match=r"2,001 sets, and the limit is 2,000\. Use screen"):
        ada.prioritize_sets(study.table, dict.fromkeys(range(2001), study.known))


@given(st.lists(st.sets(st.integers(0, 29), min_size=1), min_size=1, max_size=4), st.integers(0, 99))
def test_sets_without_a_row_in_common_are_each_dealt_evenly(chosen, seed):
    sets = [np.array(sorted(own)) + 30 * at for at, own in enumerate([*chosen, {0}])]
    folds = deal_folds(np.arange(150), 3, seed, sets)
    assert all(np.ptp(np.bincount(folds[own], minlength=3)) <= 1 for own in sets)


@given(st.lists(st.sets(st.integers(0, 19), min_size=1), min_size=2, max_size=12), st.integers(0, 99))
def test_folds_do_not_depend_on_the_order_in_which_shares_are_added(chosen, seed):
    sets = [np.array(sorted(own)) for own in chosen]
    forward, backward = (deal_folds(np.arange(20), 3, seed, order) for order in (sets, sets[::-1]))
    np.testing.assert_array_equal(forward, backward)


def test_nothing_that_sets_learn_together_has_seen_a_held_out_positive(inputs):
    folds, taught, n_labelled = {gene: at % 2 for at, gene in enumerate(IDS)}, [], []

    class Spy:
        name = "spy"

        def prepare(self, ids):
            pass

        def learn(self, positives):
            taught.append(frozenset(positives % 2))
            return np.arange(360) % 7

    class Counting(Stack):
        def shared_params(self, X, y, samples, feature_weights=None, feature_groups=None):
            n_labelled.append(y.sum())
            return super().shared_params(X, y, samples, feature_weights, feature_groups)

    ada.screen(sets=SETS, classifier=Counting(), n_jobs=1, **inputs | {"cv": folds, "evidence": [Spy()]})
    assert n_labelled == [144, 72, 72]
    # In each of the three fits: the union of the sets, each set to teach, and each set for itself.
    assert Counter(taught) == dict.fromkeys(map(frozenset, ([0, 1], [0], [1])), 1 + 2 * len(SETS))


def test_tl_stores_a_screen_that_survives_saving(inputs, tmp_path):
    adata = anndata.AnnData(inputs["data"].rename(columns=str))
    options = {"evidence": inputs["evidence"], "cv": 2}
    sets = {"NK/T": SETS["set 0"], "B": SETS["set 1"]}
    ada.tl.screen(adata, sets, **options)
    adata.write_h5ad(tmp_path / "a.h5ad")
    back, expected = anndata.read_h5ad(tmp_path / "a.h5ad"), ada.screen(inputs["data"], sets, **options)
    np.testing.assert_array_equal(back.obsm["adasampling_scores"], expected.scores)
    assert back.obs["adasampling_best"].tolist() == expected.best["best"].tolist()
    assert back.uns["adasampling"]["screen_obs"]["validation"].index.tolist() == ["NK/T", "B"]


def test_mistakes_in_eligible_are_reported(inputs):
    with pytest.raises(AdaSamplingError, match="eligible names 'A'"):
        ada.screen(sets={"a": SETS["set 0"]}, eligible={"A": IDS}, **inputs)
    with pytest.warns(AdaSamplingWarning, match="Did not find 1 of 101 eligible ids"):
        ada.screen(sets={"a": SETS["set 0"]}, eligible={"a": [*IDS[:100], "x"]}, **inputs)


def test_a_screen_is_a_frozen_record_that_pickles_its_scores_once():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(4000, 1)))
    sets = {None: range(6), **{at: range(at, at + 6) for at in range(200)}}
    found = ada.screen(table, sets, eligible={0: dict.fromkeys(range(99)).keys()}, cv=0, n_jobs=1)
    assert replace(found, notes=["mine"]).notes == ["mine"]
    assert len(pickle.dumps(found)) < 2 * found.scores.to_numpy().nbytes
