"""Tables that are larger than the sample, in memory and on disk."""

import pickle
import tracemalloc

import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.stats import rankdata

import adasampling as ada
from adasampling._inputs import RowSource

N_ROWS = 1500
KNOWN = [f"c{number}" for number in range(0, 300, 10)]


@pytest.fixture(autouse=True)
def _small_samples_and_blocks(monkeypatch):
    monkeypatch.setattr("adasampling._features.preparation.MOST_ROWS_SAMPLED", 500)
    monkeypatch.setattr("adasampling._inputs.source._BLOCK_ROWS", 400)


def cells(n_columns=6):
    values = np.random.default_rng(0).poisson(0.5, (N_ROWS, n_columns)).astype(np.float32)
    values[:300, :4] += np.random.default_rng(1).gamma(2, 1, (300, 4))
    values[7, 1] = np.nan
    return anndata.AnnData(values, pd.DataFrame(index=[f"c{number}" for number in range(N_ROWS)]))


def opened(adata, form, folder):
    adata = adata.copy()
    adata.X = (
        sparse.csr_matrix(adata.X)
        if "csr" in form
        else sparse.csc_matrix(adata.X)
        if "csc" in form
        else adata.X
    )
    if "zarr" in form:
        adata.write_zarr(path := folder / "a.zarr")
    else:
        adata.write_h5ad(path := folder / "a.h5ad")
    return anndata.experimental.read_lazy(path) if "lazy" in form else anndata.read_h5ad(path, backed="r")


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("form", ["backed", "backed csr", "backed csc", "lazy", "lazy csr", "lazy zarr csr"])
def test_a_file_gives_what_memory_does(quick, tmp_path, form):
    if "lazy" in form:
        pytest.importorskip("xarray")
    adata = cells()
    expected, on_disk = ada.prioritize(adata, KNOWN, **quick), opened(adata, form, tmp_path)
    ranking = ada.prioritize(on_disk, KNOWN, **quick)
    pd.testing.assert_frame_equal(ranking.table, expected.table, check_index_type=False, check_names=False)
    np.testing.assert_allclose(
        ranking.model.predict(on_disk), expected.table["score"][adata.obs_names], atol=1e-6
    )
    assert ranking.table["n_missing"][lambda counts: counts > 0].to_dict() == {"c7": 1}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("n_columns", [6, 310])
@pytest.mark.parametrize("n_sampled", [500, N_ROWS])
def test_a_backed_matrix_is_never_read_whole(quick, tmp_path, monkeypatch, n_columns, n_sampled):
    monkeypatch.setattr("adasampling._features.preparation.MOST_ROWS_SAMPLED", n_sampled)
    backed, sizes, read = opened(cells(n_columns), "backed", tmp_path), [], h5py.Dataset.__getitem__

    def counting(dataset, *args, **kwargs):
        sizes.append(len(block := read(dataset, *args, **kwargs)))
        return block

    monkeypatch.setattr(h5py.Dataset, "__getitem__", counting)
    ranking = ada.prioritize(backed, KNOWN, **quick)
    screen = ada.screen(backed, {"a": KNOWN}, cv=2)
    assert 0 < max(sizes) <= 400
    assert min(ranking.validation["auroc"].iloc[0], screen.validation["auroc"].iloc[0]) > 0.8


def test_held_out_ranks_count_every_row_and_member_ranks_are_scaled_up(quick):
    class FirstColumn:
        def fit(self, X, y):
            return self

        def decision_function(self, X):
            return X[:, 0]

    values = np.random.default_rng(0).normal(size=(N_ROWS, 1)).clip(-2, 2)
    ranking = ada.prioritize(values, range(20), classifier=FirstColumn(), **quick)
    expected = [rankdata(-np.r_[own, values[20:, 0]])[0] for own in values[:20, 0]]
    assert ranking.held_out.iloc[:, 0].tolist() == expected
    assert (ranking.table["rank_low"] - ranking.table["rank"]).abs().max() < 100


def test_a_flag_that_is_constant_in_the_sample_is_kept(quick):
    unsampled = np.setdiff1d(np.arange(N_ROWS), np.random.default_rng(0).choice(N_ROWS, 500, replace=False))
    values = np.random.default_rng(0).normal(size=(N_ROWS, 3))
    values[:, 2] = np.isin(np.arange(N_ROWS), unsampled[:20])
    ranking = ada.prioritize(values, unsampled[:10], **quick)
    assert ranking.table.loc[unsampled[10:20], "rank"].max() <= 20


def test_an_infinite_value_outside_the_sample_is_named(tmp_path):
    adata = cells()
    adata.X[1499, 2] = np.inf
    with pytest.raises(ada.AdaSamplingError, match="row 'c1499', column '2'"):
        ada.prioritize(opened(adata, "backed", tmp_path), KNOWN)


@pytest.fixture(scope="module", params=["backed", "backed csr"])
def source(request, tmp_path_factory):
    return RowSource(opened(cells(), request.param, tmp_path_factory.mktemp("source")).X)


@given(rows=st.lists(st.integers(0, N_ROWS - 1), max_size=8))
def test_any_rows_come_back_in_their_order_also_in_a_worker(source, rows):
    rows, held, values = np.array(rows, dtype=int), np.arange(0, N_ROWS, 2), cells().X
    for each in (source, source.holding(held, source[held])):
        block = pickle.loads(pickle.dumps(each))[rows]
        np.testing.assert_array_equal(block.toarray() if sparse.issparse(block) else block, values[rows])


def test_a_ranking_of_many_holds_little_until_its_table_is_read():
    values = np.random.default_rng(0).normal(size=(20_000, 3))
    sets = {start: range(start, start + 10) for start in range(4)}
    options = {"classifier": "lda", "n_estimators": 1, "n_rounds": 0, "cv": 0}
    ada.prioritize(values, range(5), **options)
    tracemalloc.start()
    rankings = ada.prioritize_sets(values, sets, **options)
    held = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert held / len(sets) < 600_000
    assert rankings[0].table is rankings[0].table
