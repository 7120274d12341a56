import anndata
import h5py
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.mark.parametrize("lazy_bytes", [0, 10**9])
@pytest.mark.parametrize("layout", [np.asarray, sparse.csr_matrix])
@pytest.mark.parametrize(
    ("stored", "expected"),
    [(None, (None, None)), ("lzf", ("lzf", None)), (7, ("gzip", 7)), ("zarr", ("gzip", 4))],
)
def test_an_output_is_compressed_as_its_input_was(
    run, study, monkeypatch, lazy_bytes, layout, stored, expected
):
    monkeypatch.setattr("adasampling._io.tables.h5ad.LAZY_BYTES", lazy_bytes)
    adata = anndata.AnnData(layout(study.table.to_numpy()), pd.DataFrame(index=study.table.index))
    if stored == "zarr":
        adata.write_zarr(name := "in.zarr")
    else:
        adata.write_h5ad(name := "in.h5ad", compression=stored)
    run(f"rank {name} --positives known.txt --classifier lda --ensemble 1 --rounds 0 --cv 0 -o out.h5ad")
    with h5py.File("out.h5ad") as file:
        for part in ("X" if layout is np.asarray else "X/data", "obs/adasampling_score"):
            assert (file[part].compression, file[part].compression_opts) == expected
    assert (anndata.read_h5ad("out.h5ad").X != adata.X).sum() == 0
