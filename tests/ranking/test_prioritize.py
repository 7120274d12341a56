import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.naive_bayes import GaussianNB

import adasampling as ada
from adasampling import AdaSamplingError, AdaSamplingWarning


def test_the_defaults_find_hidden_positives_and_say_why(study):
    ranking = ada.prioritize(study.table, study.known)
    table = ranking.table
    assert table["rank"].tolist() == list(range(1, 201))
    assert table["score"].is_monotonic_decreasing
    assert set(table.index[table["known"]]) == set(table["held_out_rank"].dropna().index) == set(study.known)
    assert (table["rank_low"] <= table["rank_high"]).all()
    candidates = table[~table["known"]].head(20)
    assert candidates.index.isin(study.hidden).sum() >= 17
    assert candidates["top_features"].str.match(r"up \(high\)|down \(low\)").all()
    assert set(ranking.importance.index[:2]) == {"up", "down"}
    assert ranking.validation.index.tolist() == ["blend", "bagging baseline"]
    assert ranking.has_signal
    assert "held-out AUROC" in ranking.settings["n_rounds_reason"]


def test_jobs_change_nothing_and_the_seed_does(study, quick):
    tables = [
        ada.prioritize(study.table, study.known, **quick | changes).table
        for changes in ({}, {"n_jobs": 2}, {"random_state": 1})
    ]
    assert tables[0].equals(tables[1])
    assert not tables[0].equals(tables[2])


def test_a_list_a_mask_and_a_column_are_the_same(study, quick):
    mask = study.table.index.isin(study.known)
    expected = ada.prioritize(study.table, study.known[::-1], **quick).table
    marked = study.table.assign(marked=mask)
    for data, positives in [(study.table, mask), (marked, "marked"), (marked, marked["marked"])]:
        assert ada.prioritize(data, positives, **quick).table.equals(expected)


@pytest.mark.parametrize("container", [pd.DataFrame, sparse.csr_array])
def test_gaps_are_filled_and_useless_columns_named(study, quick, container):
    gapped = study.table.assign(flat=1.0, void=np.nan).set_axis(range(200))
    gapped.loc[[3, 50], "up"] = gapped.loc[50, "noise"] = np.nan
    data = container(gapped.to_numpy())
    with pytest.warns(AdaSamplingWarning) as raised:
        ranking = ada.prioritize(data, range(20), **quick)
    assert "Filled 3 missing values in 2 rows" in str(raised[-1].message)
    assert ranking.left_out == {"text": [], "empty": [5], "constant": [4]}
    assert ranking.table["n_missing"][lambda counts: counts > 0].to_dict() == {3: 1, 50: 2}
    filled = ada.prioritize(gapped.fillna(gapped.median()).iloc[:, :4], range(20), **quick)
    assert ranking.table["score"].equals(filled.table["score"])
    assert np.isnan(data.toarray() if sparse.issparse(data) else data).sum().sum() == 203


def test_unmatched_positives_are_reported(study, quick):
    with pytest.warns(AdaSamplingWarning) as raised:
        ranking = ada.prioritize(study.table, [*study.known, " g21", "01-Mar"], **quick)
    assert (ranking.unmatched, ranking.matched) == (["01-Mar"], {" g21": "G21"})
    assert "spreadsheet" in str(raised[-1].message)


@pytest.mark.parametrize(
    ("positives", "message"),
    [
        (["x", "y"], "0 of the 2 ids"),
        (["up"], "other axis"),
        ([], "positives is empty"),
        ([1] * 20 + [0] * 180, "Pass it as booleans"),
        ([f"G{number}" for number in range(200)], "nothing left to rank"),
    ],
)
def test_unusable_positives(study, positives, message):
    with pytest.raises(AdaSamplingError, match=message):
        ada.prioritize(study.table, positives)


@pytest.mark.parametrize("count", [1, 4])
def test_too_few_positives_are_ranked_but_not_validated(study, count):
    with pytest.warns(AdaSamplingWarning, match=f"Too few to validate: {count} positive"):
        ranking = ada.prioritize(study.table, study.known[:count], n_estimators=3)
    assert ranking.validation.empty
    assert ranking.verdict.startswith("Not validated")
    assert ranking.table.loc[study.hidden, "rank"].median() < 60


def test_repeated_ids_need_a_rule(study, quick):
    repeated = study.table.rename({"G199": "G0"})
    with pytest.raises(AdaSamplingError, match="1 repeated id: 'G0'"):
        ada.prioritize(repeated, study.known)
    assert ada.prioritize(repeated, study.known, duplicates="keep", **quick).table["known"].sum() == 21
    for rule in ("first", "mean", "median", "max", "sum"):
        by_hand = repeated.groupby(level=0, sort=False).agg(rule)
        merged = ada.prioritize(repeated, study.known, duplicates=rule, **quick)
        assert merged.table.equals(ada.prioritize(by_hand, study.known, **quick).table)


def test_a_wide_table_is_ranked_alike_dense_or_sparse(quick):
    counts = np.random.default_rng(0).poisson(0.1, (300, 500)).astype(float)
    counts[:40, :30] += np.random.default_rng(1).poisson(0.7, (40, 30))
    dense, thin = (ada.prioritize(X, range(20), **quick) for X in (counts, sparse.csr_array(counts)))
    np.testing.assert_allclose(dense.table["score"].sort_index(), thin.table["score"].sort_index(), atol=1e-5)
    assert dense.table.loc[range(20, 40), "rank"].max() < 60
    assert (dense.importance.index[:20] < 30).all()


def test_any_classifier_can_be_chosen_and_privileged_selects_spupil(study, quick):
    chosen = ada.prioritize(study.table, study.known, classifier=GaussianNB(), **quick)
    implied = ada.prioritize(study.table, study.known, privileged=study.table[["up"]][::-1], **quick)
    assert [ranking.validation.index[0] for ranking in (chosen, implied)] == ["GaussianNB", "spupil"]
    assert min(ranking.validation["auroc"].iloc[0] for ranking in (chosen, implied)) > 0.85


def test_one_unusable_set_does_not_lose_the_others(study, quick):
    sets = {"first": study.known, "lost": ["x"], "second": study.hidden}
    with pytest.warns(AdaSamplingWarning, match="Set 'lost' was left out: 0 of the 1"):
        rankings = ada.prioritize_sets(study.table, sets, **quick)
    assert list(rankings) == ["first", "second"]
    assert rankings["second"].table.equals(ada.prioritize(study.table, study.hidden, **quick).table)
