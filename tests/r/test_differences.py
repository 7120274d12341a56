"""Each way in which we differ from R, in the order of docs/r.md, and other bad input."""

import random

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import adasampling as ada
from adasampling import AdaSamplingError, AdaSamplingWarning

CLASSIC = ["svm", "knn", "logit", "lda", "wKNN"]


@pytest.fixture
def call(study):
    def run(**changes):
        usual = {"Ps": study.known, "Ns": study.rest, "train_mat": study.table, "test_mat": study.table}
        return ada.adaSample(**usual | {"classifier": "lda"} | changes)

    return run


def test_unknown_names_are_counted_and_shown(call, study):
    with pytest.raises(AdaSamplingError, match=r"Ps has 2 names not found.*'x', 'y'"):
        call(Ps=[*study.known, "x", "y"])


@pytest.mark.parametrize(("extra", "where"), [("G0", "more than once in Ps"), ("G20", "in both Ps and Ns")])
def test_a_name_given_twice_is_used_twice(call, study, extra, where):
    with pytest.warns(AdaSamplingWarning, match=f"{where}.*'{extra}'"):
        assert not call(Ps=[*study.known, extra]).equals(call())


@pytest.mark.parametrize("argument", ["train_mat", "test_mat"])
@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_an_unusable_value_is_located(call, study, argument, value):
    damaged = study.table.copy()
    damaged.loc["G7", "noise"] = value
    with pytest.raises(AdaSamplingError, match=f"{argument} has .* in row 'G7', column 'noise'"):
        call(**{argument: damaged})


def test_columns_are_aligned_by_name(call, study):
    pd.testing.assert_frame_equal(call(test_mat=study.table.iloc[:, ::-1]), call())


@pytest.mark.parametrize("renamed", [{"up": "raised"}, {"up": "UP", "down": "Down"}])
def test_a_renamed_column_does_not_send_the_others_by_position(call, study, renamed):
    with pytest.warns(AdaSamplingWarning, match="is taken for 'up'"):
        pd.testing.assert_frame_equal(
            call(test_mat=study.table.iloc[:, ::-1].rename(columns=renamed)), call()
        )


def test_renamed_columns_among_reordered_ones_are_refused(call, study):
    with pytest.raises(AdaSamplingError, match="'b', 'a' in place of 'up', 'down'"):
        call(test_mat=study.table.iloc[:, ::-1].rename(columns={"up": "a", "down": "b"}))


def test_other_column_names_go_by_position(call, study):
    with pytest.warns(AdaSamplingWarning, match="matched by position"):
        pd.testing.assert_frame_equal(call(test_mat=study.table.add_prefix("x")), call())


@pytest.mark.parametrize("classifier", CLASSIC)
def test_one_feature_works(call, study, classifier):
    single = study.table[["up"]]
    P = call(train_mat=single, test_mat=single, classifier=classifier)["P"]
    assert P[study.hidden].mean() > P.iloc[40:].mean() + 0.3


@pytest.mark.filterwarnings("ignore::adasampling.AdaSamplingWarning")
@pytest.mark.parametrize("classifier", CLASSIC)
def test_one_positive_works(call, classifier):
    np.testing.assert_allclose(call(Ps=["G0"], classifier=classifier).sum(axis=1), 1)


def test_classifier_names(call):
    pd.testing.assert_frame_equal(call(classifier="LDA"), call())
    with pytest.raises(AdaSamplingError, match=r"Unknown classifier 'qda'.*knn.*lda"):
        call(classifier="qda")


def test_lda_ignores_a_constant_column_and_warns_once(call, study):
    padded = study.table.assign(flat=0.1)
    with pytest.warns(AdaSamplingWarning, match="constant") as raised:
        result = call(train_mat=padded, test_mat=padded, C=4, n_jobs=2)
    assert len(raised) == 1
    pd.testing.assert_frame_equal(result, call(C=4))


def test_a_reversed_svm_names_the_remedy(call, study):
    with pytest.warns(AdaSamplingWarning, match="reversed.*rbf-svm"):
        call(Ps=study.known[:2], classifier="svm", C=5)


@pytest.mark.parametrize("C", [0, 2.5, -1, "3"])
def test_the_ensemble_size_is_a_whole_number(call, C):
    with pytest.raises(AdaSamplingError, match="C must be a whole number"):
        call(C=C)


@pytest.mark.parametrize("classifier", CLASSIC)
def test_columns_are_p_and_n_for_any_number_of_jobs(call, study, classifier):
    serial, parallel = (call(classifier=classifier, C=4, n_jobs=n_jobs) for n_jobs in (1, 2))
    assert serial.columns.tolist() == ["P", "N"]
    assert serial.index.equals(study.table.index)
    assert serial.equals(parallel)


@pytest.mark.parametrize("container", [np.array, sparse.csr_array, sparse.csc_matrix])
def test_rows_without_names_go_by_position_or_mask(call, study, container):
    X, mask = container(study.table.to_numpy()), np.arange(200) < 20
    for Ps, Ns in [(mask, ~mask), (range(20), range(20, 200))]:
        np.testing.assert_allclose(call(Ps=Ps, Ns=Ns, train_mat=X, test_mat=X), call())


def test_anndata_goes_by_name(call, study):
    adata = anndata.AnnData(study.table)
    np.testing.assert_allclose(call(train_mat=adata, test_mat=adata), call())


def test_whole_number_row_names_are_names(call, study):
    numbered = study.table.set_axis(range(1199, 999, -1))
    result = call(Ps=numbered.index[:20], Ns=numbered.index[20:], train_mat=numbered, test_mat=numbered)
    np.testing.assert_array_equal(result, call())


def test_the_benchmark_applies_the_sample_factor(study):
    noisy, truth = np.arange(200) < 20, np.arange(200) < 40
    usual, smaller = (ada.adaSvmBenchmark(study.table, noisy, truth, 1, 2, factor) for factor in (1, 0.5))
    assert usual.iloc[:2].equals(smaller.iloc[:2])
    assert not usual.iloc[2:].equals(smaller.iloc[2:])


def test_global_state_and_inputs_are_untouched(call, study):
    def state():
        return random.getstate(), str(np.random.get_state()), study.table.to_csv()  # noqa: NPY002

    before = state()
    for classifier in CLASSIC:
        call(classifier=classifier)
    assert state() == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"Ps": []}, "Ps is empty"),
        ({"Ns": []}, "Ns is empty"),
        ({"Ps": {"G0", "G1"}}, "a set has none"),
        ({"classifier": "wKNN", "weights": [1, 2]}, "2 values.*4 feature columns"),
        ({"classifier": "wKNN", "weights": [1, -2, 1, 1]}, "negative value, -2.0, at position 1"),
        ({"sampleFactor": 0.01}, "draws no row"),
        ({"n_jobs": 0}, "n_jobs cannot be 0"),
        ({"test_mat": np.ones((2, 3))}, "test_mat has 3 columns, but train_mat has 4"),
        ({"train_mat": "genes.csv"}, "read_table reads a file"),
    ],
)
def test_bad_arguments(call, changes, message):
    with pytest.raises(AdaSamplingError, match=message):
        call(**changes)


def test_repeated_row_names_and_text_columns_are_named(call, study):
    with pytest.raises(AdaSamplingError, match=r"1 repeated row name.*'G5'"):
        call(train_mat=study.table.rename({"G6": "G5"}))
    with pytest.raises(AdaSamplingError, match="not numeric: 'kind'"):
        call(train_mat=study.table.assign(kind="kinase"))


def test_sampling_weights_cannot_all_be_zero(study):
    with pytest.raises(AdaSamplingError, match="pos_probs is all zero"):
        ada.singleIter(study.known, study.rest, study.table, pos_probs=np.zeros(20))


def test_weighted_knn_breaks_ties_by_row_and_sorts_its_classes():
    train = np.array([[0, 0], [0, 0], [0, 0], [1, 9]])
    assert ada.weightedKNN(train, [[0, 0]], list("cbad"), k=2).iloc[0].to_dict() == {
        "a": 0,
        "b": 0.5,
        "c": 0.5,
        "d": 0,
    }
    assert ada.weightedKNN(train, [[1, 0]], list("cbad"), k=1, weights=[1, 0])["d"][0] == 1


def test_weighted_knn_orders_categories_as_levels():
    classes = pd.Categorical(["bg", "sub"], ["sub", "bg"])
    assert ada.weightedKNN([[0], [1]], [[0]], classes, k=1).columns.tolist() == ["sub", "bg"]
