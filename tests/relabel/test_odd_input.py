"""Labels that mean none, rows that cannot be trusted, and columns that give the labels away."""

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.decomposition import PCA

import adasampling as ada


@pytest.mark.parametrize(
    ("word", "names"), [("Unknown", ["B", "T"]), (-1, [0, 1]), ("unassigned", ["B", "T"])]
)
def test_a_word_for_no_label_brings_a_hint_and_takes_no_rows(word, names):
    truth = np.array(names)[np.arange(200) % 2]
    X = np.random.default_rng(0).normal(size=(200, 3)) + 4 * (np.arange(200) % 2)[:, None]
    labels = np.where(np.arange(200) < 140, word, truth)
    with pytest.warns(ada.AdaSamplingWarning) as caught:
        assert not ada.relabel(X, labels, n_estimators=5)["flagged"][140:].any()
    assert f"set unlabeled={word!r}" in str(caught[0].message)
    result = ada.relabel(X, labels, unlabeled=str(word), n_estimators=5)
    assert result["suggested"].tolist() == truth.tolist()
    assert result["label"].tolist() == labels.tolist()
    assert not result["flagged"].any()


def test_minus_one_beside_one_is_a_class_and_a_misspelt_word_is_named(cells):
    with pytest.warns(ada.AdaSamplingWarning) as caught:
        ada.relabel(cells.table, np.where(cells.truth == "B", -1, 1), unlabeled=["Unknwon"], n_estimators=2)
    assert [str(each.message) for each in caught] == [
        "No row has the label 'Unknwon', which unlabeled names."
    ]


def test_too_many_classes_are_refused():
    with pytest.raises(ada.AdaSamplingError, match=r"501 different values .* the limit is 500"):
        ada.relabel(np.zeros((5010, 2)), np.arange(5010) % 501)


@pytest.mark.parametrize("columns", [slice(None), 0])
def test_wild_rows_do_not_blind_the_rest(cells, columns):
    cells.table.iloc[[1, 61], columns] = -9999
    with pytest.warns(ada.AdaSamplingWarning, match="Set aside 2 rows with extreme values.*'c1', 'c61'"):
        result = ada.relabel(cells.table, cells.given)
    assert result["flagged"].tolist() == cells.wrong.tolist()
    assert result.index[result["novelty"] > 0.5].tolist() == ["c1", "c61"]


def test_a_row_without_measurements_keeps_its_label_or_gets_none(cells):
    cells.table.iloc[[0, 1, 2]], cells.given[2] = np.nan, None
    with pytest.warns(ada.AdaSamplingWarning) as caught:
        result = ada.relabel(cells.table, cells.given).iloc[:3]
    assert "No measurements in 3 rows" in str(caught[-1].message)
    assert result["suggested"].fillna("none").tolist() == ["NK/T", "B", "none"]
    assert result[["label_quality", "novelty"]].isna().all(axis=None)


def test_raw_counts_and_empty_cells_are_pointed_out():
    rng, truth = np.random.default_rng(0), np.arange(90) % 3
    counts = rng.poisson(np.exp(rng.normal(size=(3, 200))[truth] + rng.normal(size=(90, 1))))
    with pytest.warns(ada.AdaSamplingWarning, match="data looks like raw counts"):
        ada.relabel(counts, truth, n_estimators=2)
    normalised = np.log1p(200 * counts / counts.sum(axis=1, keepdims=True))
    normalised[5] = 0
    with pytest.warns(ada.AdaSamplingWarning, match="No measurements in 1 row, .*: 5"):
        model = ada.fit_labels(sparse.csr_array(normalised), truth, n_estimators=2)
    with pytest.warns(ada.AdaSamplingWarning) as caught:
        model.predict(counts)
    assert "rows look like raw counts, and were brought to the reference's scale" in str(caught[0].message)


CODES = np.arange(180) // 60


@pytest.mark.parametrize(
    ("column", "how"),
    [
        (np.where(np.arange(180) % 25, CODES, 1), "repeats the labels"),
        (CODES + np.random.default_rng(0).normal(0, 0.05, 180), "repeats the labels"),
        ((CODES == 2) ^ (np.arange(180) == 7), "repeats the labels"),
        (np.where(CODES == 1, np.arange(180) % 7, np.nan), "is measured, or missing, in one class alone"),
        (np.arange(180), "counts the rows"),
    ],
)
def test_a_column_that_gives_the_labels_away_is_named(cells, column, how):
    with pytest.warns(ada.AdaSamplingWarning) as caught:
        model = ada.fit_labels(cells.table.assign(leak=column), cells.truth, n_estimators=2)
    assert f"The column 'leak' {how}" in str(caught[0].message)
    assert "'leak'" in model.verdict


def test_doubtful_rows_are_unassigned_and_whole_numbers_stay_whole():
    rng, truth = np.random.default_rng(0), np.repeat(range(4), 50)
    X = np.array([[0, 0], [6, 0], [0, 6], [-8, -8]])[truth] + rng.normal(size=(200, 2))
    with pytest.warns(ada.AdaSamplingWarning, match="50 of 50 unlabelled rows are unlike every class"):
        result = ada.relabel(X, truth, unlabeled=3, max_novelty=0.9)
    assert result["suggested"].isna().tolist() == (truth == 3).tolist()
    assert result["suggested"].dtype == pd.Int64Dtype()
    assert result["confidence"][truth == 3].max() < 0.4


def test_a_wide_embedding_is_cut_to_its_leading_components(cells):
    scores = PCA(100).fit_transform(np.c_[cells.table, np.random.default_rng(1).normal(size=(180, 100))])
    adata = anndata.AnnData(obs=pd.DataFrame(index=cells.table.index), obsm={"X_pca": scores})
    result = ada.relabel(adata, cells.given, use_rep="X_pca", n_components=5)
    assert result["suggested"].tolist() == cells.truth.tolist()


@pytest.mark.filterwarnings("ignore:Kept the labels")
def test_labels_that_are_spelt_nearly_alike_are_named(cells):
    labels = [*np.array(cells.given, dtype=str)]
    labels[3:6] = ["Mono", "B ", "B "]
    with pytest.warns(ada.AdaSamplingWarning, match="only in case or spaces.*'B ', .*'Mono'"):
        model = ada.fit_labels(cells.table, labels, n_estimators=2)
    assert "np.str_" not in model.verdict
