import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from scipy import sparse
from sklearn.decomposition import PCA

import adasampling as ada
from adasampling._features import principal_components


def test_wrong_labels_are_corrected_and_right_ones_kept(cells):
    result = ada.relabel(cells.table.assign(type=cells.given), "type")
    assert result.columns.tolist() == [
        "label",
        "suggested",
        "confidence",
        "flagged",
        "label_quality",
        "novelty",
    ]
    assert result.index.equals(cells.table.index)
    assert result["label"].tolist() == cells.given.tolist()
    assert result["suggested"].tolist() == cells.truth.tolist()
    assert result["flagged"].tolist() == cells.wrong.tolist()
    assert result.attrs["noise_rate"] == pytest.approx(0.1, abs=0.05)
    assert not ada.relabel(cells.table, cells.truth)["flagged"].any()


def test_rows_without_a_label_get_a_suggestion_but_no_flag(cells):
    cells.given[[1, 61, 121]] = [None, np.nan, " "]
    unlabelled = ada.relabel(cells.table, cells.given).iloc[[1, 61, 121]]
    assert unlabelled["suggested"].tolist() == ["B", "NK/T", "mono"]
    assert not unlabelled["flagged"].any()


@pytest.mark.filterwarnings("ignore:Kept the labels")
@pytest.mark.parametrize("size", [1, 2, 5])
def test_a_rare_class_is_not_swallowed(cells, size):
    cells.table.iloc[1 : 1 + size, 5] += 7
    cells.given[1 : 1 + size] = "rare"
    assert np.flatnonzero(ada.relabel(cells.table, cells.given)["suggested"] == "rare").tolist() == [
        *range(1, 1 + size)
    ]


def test_a_class_that_nothing_sets_apart_is_kept_with_a_warning(cells):
    cells.given[[1, 61, 121]] = "doubtful"
    with pytest.warns(ada.AdaSamplingWarning, match="Kept the labels of 'doubtful'"):
        assert (ada.relabel(cells.table, cells.given)["suggested"] == "doubtful").sum() == 3


def test_integer_labels_keep_their_type_and_are_no_feature(cells):
    numbered = cells.table.assign(type=10 * pd.factorize(cells.given)[0])
    for labels in ("type", numbered["type"]):
        result = ada.relabel(numbered, labels)
        assert result["suggested"].dtype == numbered["type"].dtype
        assert result["confidence"].equals(ada.relabel(cells.table, cells.given)["confidence"])


def test_wide_matrices_are_reduced_alike_in_every_form(cells):
    rates = np.where(np.arange(400) // 30 == np.arange(180)[:, None] // 60, 1.5, 0.2)
    counts = np.random.default_rng(0).poisson(rates).astype(float)
    dense = ada.relabel(counts, cells.given, n_jobs=1)
    assert (dense.attrs["n_components"], dense["suggested"].tolist()) == (30, cells.truth.tolist())
    other = ada.relabel(sparse.csc_matrix(counts, dtype=np.float32), cells.given, n_jobs=2)
    pd.testing.assert_frame_equal(other, dense, atol=1e-6)


@pytest.mark.parametrize("n_columns", [40, 400])
def test_components_are_those_of_scikit_learn(n_columns):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(150, 3)) * [9, 5, 3] @ rng.normal(size=(3, n_columns)) + rng.normal(
        size=(150, n_columns)
    )
    expected = PCA(3, svd_solver="full").fit_transform(X)
    np.testing.assert_allclose(np.abs(principal_components(X, 3).scores), np.abs(expected), atol=1e-6)


@pytest.mark.parametrize(
    ("labels", "options", "message"),
    [
        (["B"] * 180, {}, "only one class, 'B'"),
        (list(range(180)), {}, "look like ids"),
        (["B", "T"], {}, "2 values, but data has 180 rows"),
        ("type", {}, "has no column 'type'. It has: 'a'"),
        (list("xyz") * 60, {"classifier": "svm"}, "handles two classes, but there are 3"),
    ],
)
def test_unusable_labels(cells, labels, options, message):
    with pytest.raises(ada.AdaSamplingError, match=message):
        ada.relabel(cells.table, labels, **options)


def test_the_plot_counts_every_row():
    result = pd.DataFrame({"label": ["B", "B", "T", None], "suggested": ["B", "B", "B", "T"]})
    ax = ada.pl.label_changes(result, ax=Figure().subplots())
    assert [label.get_text() for label in ax.get_yticklabels()] == ["B", "T", "(no label)"]
    assert {text.get_position(): text.get_text() for text in ax.texts} == {
        (0, 0): "2",
        (0, 1): "1",
        (1, 2): "1",
    }


def test_a_feature_that_repeats_the_labels_is_named(cells):
    with pytest.warns(ada.AdaSamplingWarning, match="'code' repeats the labels"):
        ada.relabel(cells.table.assign(code=pd.factorize(cells.given)[0]), cells.given, n_estimators=3)


def test_a_label_that_is_never_suggested_gets_no_column_in_the_plot():
    ax = ada.pl.label_changes(pd.DataFrame({"label": [*"???ab"], "suggested": [*"aabab"]}))
    assert [tick.get_text() for tick in ax.get_xticklabels()] == ["a", "b"]
    assert [tick.get_text() for tick in ax.get_yticklabels()] == ["a", "b", "?"]
