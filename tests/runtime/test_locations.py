"""A matrix on disk stays the same matrix in another folder and in another process."""

import pickle
from pathlib import Path

import anndata
import h5py
import joblib
import numpy as np
import pytest
import zarr
from scipy import sparse

import adasampling as ada
from adasampling._inputs import as_matrix, densified

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
VALUES = np.random.default_rng(0).normal(size=(5000, 3))
OPENERS = {
    "backed": lambda: anndata.read_h5ad("a.h5ad", backed="r"),
    "writable": lambda: anndata.read_h5ad("a.h5ad", backed="r+"),
    "lazy": lambda: anndata.experimental.read_lazy("a.h5ad"),
    "lazy zarr": lambda: anndata.experimental.read_lazy("a.zarr"),
    "zarr": lambda: in_zarr(zarr.open_group("a.zarr", mode="r")["X"]),
}


def in_zarr(node):
    return anndata.io.sparse_dataset(node) if isinstance(node, zarr.Group) else node


@pytest.fixture(params=[np.asarray, sparse.csr_matrix])
def other_folder(request, tmp_path, monkeypatch):
    """Holds another experiment under the names that the working directory uses."""
    (other := tmp_path / "other").mkdir()
    for folder, values in ((tmp_path, VALUES), (other, -VALUES)):
        adata = anndata.AnnData(request.param(values))
        adata.write_h5ad(folder / "a.h5ad")
        adata.write_zarr(folder / "a.zarr")
    monkeypatch.chdir(tmp_path)
    return other


def travelled(source):
    return pickle.loads(pickle.dumps(source))


@pytest.mark.parametrize("form", OPENERS)
def test_a_relative_name_keeps_its_meaning_in_another_folder(other_folder, monkeypatch, form):
    source = as_matrix(OPENERS[form](), stream=True).source
    sent_before = pickle.dumps(source)
    monkeypatch.chdir(other_folder)
    for each in (source, pickle.loads(sent_before), travelled(source)):
        np.testing.assert_array_equal(densified(each[10:20]), VALUES[10:20])
    np.testing.assert_array_equal(densified(travelled(each)[10:20]), VALUES[10:20])


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="only Linux tells where an open file is")
def test_an_open_file_is_found_though_the_folder_changed_before_the_call(other_folder, monkeypatch):
    backed = OPENERS["backed"]()
    monkeypatch.chdir(other_folder)
    source = travelled(as_matrix(backed, stream=True).source)
    np.testing.assert_array_equal(densified(source[10:20]), VALUES[10:20])


@pytest.mark.parametrize("replaced", ["before sending", "after sending"])
def test_another_file_under_the_same_full_path_is_refused(other_folder, replaced):
    source = as_matrix(OPENERS["backed"](), stream=True).source
    sent = pickle.dumps(source)
    with h5py.File(other_folder / "a.h5ad", "r+") as file:
        file["more"] = np.arange(1000)
    (other_folder / "a.h5ad").replace("a.h5ad")
    received = travelled(source) if replaced == "before sending" else pickle.loads(sent)
    with pytest.raises(ada.AdaSamplingError, match="does not lead to the file that was opened"):
        received[10:20]


def test_processes_read_a_file_that_is_open_for_writing_with_its_latest_changes(tmp_path, quick):
    anndata.AnnData(VALUES).write_h5ad(tmp_path / "a.h5ad")
    backed = anndata.read_h5ad(tmp_path / "a.h5ad", backed="r+")
    model = ada.prioritize(backed, backed.obs_names[:20], **quick).model
    backed.X[7] = 5.0
    with joblib.parallel_config(backend="loky", n_jobs=2):
        spread = model.predict(backed)
    assert spread.equals(model.predict(backed, n_jobs=1))
